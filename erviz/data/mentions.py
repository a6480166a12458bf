"""A user's table of records or names, and which of its columns mean what."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.data.numbers import whole_count

RESULT_HEADERS = {"cluster", "canonical", "confidence"}
MERGED_HEADERS = {"cluster", "rows", "conflicts"}


def earlier_results(headers: Iterable[str]) -> list[str]:
    """Those of the headers that an earlier run added."""
    keys = {header: header.strip().casefold() for header in headers}
    found = [own for own in (RESULT_HEADERS, MERGED_HEADERS) if own <= set(keys.values())]
    added = {"highest_id"}.union(*found) if found else set()
    return [header for header, key in keys.items() if key in added or key.startswith("erviz_")]


@dataclass(frozen=True)
class Link:
    """Two tables stacked to be linked. Each side lists (header as written, header in the stack)."""

    left: tuple[tuple[str, str], ...]
    right: tuple[tuple[str, str], ...]
    pairs: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]  # headers that say the same
    one_to_one: bool = False  # neither table holds an entity twice


@dataclass(frozen=True)
class Columns:
    """Headers, exactly as the table writes them. A table has either `name` or `ends`."""

    name: tuple[str, ...] = ()  # several are joined with spaces
    ends: tuple[str, ...] = ()  # the source and target of named transactions
    group: str | None = None
    record: str | None = None
    count: str | None = None  # whole numbers; a blank cell is 1
    entity: str | None = None
    evidence: tuple[str, ...] = ()  # the name's among them; with none, only names and groups count
    kinds: tuple[tuple[str, str], ...] = ()  # those that the user chose; "" leaves the kind open
    has_names: bool = True  # False if `name` is only the most telling column of words
    file: str | None = None  # says which of `files` each row came from
    files: tuple[str, ...] = ()
    link: Link | None = None


@dataclass(frozen=True, eq=False)
class Mentions:
    """References by name. Each array has one entry a mention.

    A row is one mention, or for named transactions two: first every source, then every target.
    """

    table: pd.DataFrame  # all text, indexed from 0
    columns: Columns

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of `table` that holds each mention."""
        return np.tile(np.arange(len(self.table)), len(self.columns.ends) or 1)

    @cached_property
    def names(self) -> np.ndarray:
        """Names as written, less the spaces around them."""
        if self.columns.ends:
            return np.concatenate([self._cells(end) for end in self.columns.ends])
        parts = [self._cells(column) for column in self.columns.name]
        if len(parts) == 1:
            return parts[0]
        return np.array([" ".join(filter(None, words)) for words in zip(*parts, strict=True)], "O")

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each group, or -1 for none. The order of the rows does not affect it."""
        if self.columns.ends:
            ends = [pd.factorize(self._cells(end), sort=True)[0] for end in self.columns.ends]
            return np.argsort(np.lexsort([self.counts[: len(self.table)], *ends]))[self.rows]
        ids = self._cells(self.columns.group)
        return np.where(ids == "", -1, pd.factorize(ids, sort=True)[0])

    @cached_property
    def counts(self) -> np.ndarray:
        """How many times each mention occurred."""
        codes, texts = pd.factorize(self._cells(self.columns.count))
        return np.array([whole_count(text) for text in texts], int)[codes][self.rows]

    @cached_property
    def entities(self) -> np.ndarray:
        """The truth, for scoring only; "" where there is none."""
        return self._cells(None if self.columns.ends else self.columns.entity)[self.rows]

    @property
    def written_headers(self) -> list[str]:
        """The table's headers, less those of any columns that were made to link two tables."""
        link = self.columns.link
        own = {self.columns.file, *(h for _, h in (*link.left, *link.right))} if link else None
        return [header for header in self.table if own is None or header in own]

    @cached_property
    def sides(self) -> np.ndarray:
        """The place of each mention's file among the files."""
        if self.columns.file is None:
            return np.zeros(len(self), np.int64)
        files = pd.Index(self.columns.files, object)
        return files.get_indexer(self.table[self.columns.file].to_numpy(object))[self.rows]

    @cached_property
    def record_ids(self) -> np.ndarray:
        """A distinct id for each mention.

        Without one from the table it is made from the row's cells, not its number, so that an
        assumption still finds its row in a newer export. An id that two files have gets its file's
        place before it, as in `2:17`.
        """
        if len(self.columns.evidence) <= len(self.columns.name):
            return self.name_ids
        ids = self._written_ids()
        blank = np.flatnonzero(ids == "")
        if len(blank):
            skipped = {self.columns.entity, self.columns.file, *earlier_results(self.table.columns)}
            cells = [self._cells(h)[blank] for h in self.table.columns if h not in skipped]
            texts = ("\0".join(sorted(filter(None, row))) for row in zip(*cells, strict=True))
            digests = (hashlib.blake2s(x.encode(errors="replace")).hexdigest()[:8] for x in texts)
            named = zip(self.names[blank], digests, strict=True)
            ids[blank] = [f"{name[:60]} [{digest}]".lstrip() for name, digest in named]
        return self._distinct(ids)

    @cached_property
    def name_ids(self) -> np.ndarray:
        """`record_ids` when names are the only evidence: a made one has the name and its group."""
        ids = self._written_ids()
        if self.columns.ends:
            side = np.repeat(np.array([":source", ":target"], "O"), len(self.table))
            ids = np.where(ids == "", ids, ids + side)
            beside = np.roll(self.names, len(self.table))
        else:
            beside = self._cells(self.columns.group)
        return self._distinct(np.where(ids == "", self.names + " [" + beside + "]", ids))

    def _written_ids(self) -> np.ndarray:
        return self._cells(self.columns.record)[self.rows]

    def _distinct(self, ids: np.ndarray) -> np.ndarray:
        if self.columns.file is not None:
            shared = pd.Series(self.sides).groupby(ids).transform("nunique").to_numpy() > 1
            ids[shared] = (self.sides[shared] + 1).astype(str).astype(object) + ":" + ids[shared]
        if len(set(ids)) < len(ids):
            cells = [self._cells(header) for header in self.columns.evidence] + [self.names]
            keys = [pd.factorize(column, sort=True)[0] for column in cells]
            order = np.lexsort([*keys[:-1], self.groups, keys[-1]])
            repeat = pd.Series(ids[order]).groupby(ids[order]).cumcount().to_numpy()
            again = order[repeat > 0]
            ids[again] += np.array([f" #{n + 1}" for n in repeat[repeat > 0]], "O")
        return ids

    def _cells(self, column: str | None) -> np.ndarray:
        if column is None:
            return np.full(len(self.table), "", dtype=object)
        return self.table[column].str.strip().to_numpy(dtype=object)
