"""The user's names for the units that inference groups."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.data import InputError, Mentions, Partition
from erviz.text.normalise import fold

MOST_LISTED = 8


@dataclass(frozen=True, eq=False)
class References:
    """Aliases, spellings and record ids, and the unit or units that each one means."""

    aliases: tuple[str, ...]  # where a spelling is several units, its record ids stand for it
    unit_of_alias: np.ndarray
    leaders: np.ndarray  # (n_units,) the alias that stands for each unit
    names: np.ndarray  # (n_units,) its best spelling
    preference: np.ndarray  # (n_units,) a cluster is called after its unit with the most
    rows: np.ndarray  # (n_units,)
    mentions: Mentions | None = None
    unit_of_mention: np.ndarray | None = None  # −1 for a blank name
    entities: np.ndarray | None = None  # (n_units,) for records: what a spelling's rows fall into

    @cached_property
    def _by_alias(self) -> dict[str, int]:
        return dict(zip(self.aliases, self.unit_of_alias.tolist(), strict=True))

    @cached_property
    def _folded(self) -> np.ndarray:
        assert self.mentions is not None
        codes, names = pd.factorize(self.mentions.names)
        return np.array([fold(name) or name for name in names], object)[codes]

    def find(self, name: str) -> np.ndarray:
        """The units that an alias, a spelling or a record id means; none if it is unknown.

        Among records, a spelling that several entities bear means the one with the most rows.
        """
        return self._by_entity(name)[0]

    def ambiguity(self, name: str) -> str | None:
        """A warning, if a spelling was taken for one of the several entities that bear it."""
        meant, *others = self._by_entity(name)
        if not others:
            return None
        listed = ", ".join(repr(self.leaders[units[0]]) for units in others[:MOST_LISTED])
        more = f" and {len(others) - MOST_LISTED:,} more" * (len(others) > MOST_LISTED)
        return (
            f"{name!r} is the name of {len(others) + 1:,} entities, and was taken for the largest, "
            f"{self.leaders[meant[0]]!r}. For another, give its record id: {listed}{more}."
        )

    def _by_entity(self, name: str) -> list[np.ndarray]:
        units = self._bearing(name)
        if self.entities is None or len(units) < 2:
            return [units]
        sizes = np.bincount(self.entities, self.rows)[self.entities[units]]
        units = units[np.argsort(-sizes, kind="stable")]
        found = pd.Series(units).groupby(self.entities[units], sort=False)
        return [group.to_numpy() for _, group in found]

    def _bearing(self, name: str) -> np.ndarray:
        name = str(name)
        for alias in (name, name.strip()):
            if alias in self._by_alias:
                return np.array([self._by_alias[alias]])
        if self.mentions is None or self.unit_of_mention is None:
            return np.zeros(0, np.int64)
        rows = self.mentions.names == name.strip()
        if not rows.any():
            rows = self.mentions.record_ids == name.strip()
        if not rows.any():  # an id that an earlier release made, or one with its file's place
            side, _, rest = name.strip().partition(":")
            in_file = self.mentions.sides + 1 == (int(side[:9]) if side.isdecimal() else 0)
            rows = self.mentions.name_ids == name.strip()
            rows |= self.mentions.content_ids == name.strip()
            rows |= in_file & (self.mentions.record_ids == rest)
        if not rows.any():
            rows = self._folded == fold(name)
        return np.setdiff1d(self.unit_of_mention[rows], [-1])

    def units(self, name: str) -> np.ndarray:
        """As `find`, but an unknown name is an error."""
        found = self.find(name)
        if not len(found):
            kind = "alias" if self.mentions is None else "spelling or record id"
            raise InputError(f"Unknown {kind} {name!r}. Write it as the data does.")
        return found

    def unit(self, name: str) -> int:
        """The one unit that a name means. Of a spelling's several, the one with the most rows."""
        found = self.units(name)
        return int(found[self.rows[found].argmax()])

    def unit_array(self, names: Iterable[str]) -> np.ndarray:
        """`unit` of each name."""
        return np.array([self.unit(name) for name in names], np.int64)

    def known_units(self, names: Iterable[str]) -> np.ndarray:
        """`unit` of each name that is written as here, and −1 for any other."""
        known = self._by_alias
        if self.mentions is not None and self.unit_of_mention is not None:
            units = self.unit_of_mention.tolist()
            known = dict(zip(self.mentions.record_ids, units, strict=True))
            known |= dict(zip(self.mentions.names, units, strict=True)) | self._by_alias
        return np.array([known.get(name, -1) for name in names], np.int64)

    def label(self, unit: int) -> str:
        """A unit's spelling, with its record id where the spelling alone would not say which."""
        name, leader = self.names[unit], self.leaders[unit]
        return leader if leader.startswith(name) else f"{name} ({leader})"

    def partition(self, labels: np.ndarray) -> Partition:
        """The grouping of the aliases in which units have these labels."""
        return Partition.from_labels(self.aliases, labels[self.unit_of_alias].tolist())

    def labels(self, partition: Partition, rest: np.ndarray | None = None) -> np.ndarray | None:
        """Each unit's cluster, or None if the partition parts what is one by construction.

        With `rest`, a unit that the partition leaves out follows the first of its mates there.
        """
        labels, whole = np.full(len(self.rows), -1), True
        for alias, label in partition.labels.items():
            for unit in np.union1d(self.units(alias), self._bearing(alias)):
                whole &= labels[unit] in (-1, label)
                labels[unit] = label
        if rest is not None:
            listed, followed = np.flatnonzero(labels >= 0), np.arange(len(rest)) + len(partition)
            first = listed[np.unique(rest[listed], return_index=True)[1]]
            followed[rest[first]] = labels[first]
            labels = np.where(labels < 0, followed[rest], labels)
        if (labels < 0).any():
            missing = self.leaders[labels.argmin()]
            raise InputError(f"The grouping leaves out {missing!r}. Put every alias in a cluster.")
        return labels if whole else None
