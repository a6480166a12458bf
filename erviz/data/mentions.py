"""A user's table of records or names, and which of its columns mean what."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.data import limits
from erviz.data.numbers import whole_count
from erviz.data.originals import Originals
from erviz.data.row_names import row_names
from erviz.data.texts import arrow_text, caseless, joined, ranked, ranks
from erviz.data.workings import FEWEST_ROWS, MOST_ROWS, Workings

RESULT_HEADERS = {"cluster", "canonical", "confidence"}
MERGED_HEADERS = {"cluster", "rows", "conflicts"}
_MADE_ID = re.compile(r"\]( #\d+)?$")
_CELLS_AT_ONCE = 100_000


def earlier_results(headers: Iterable[str]) -> list[str]:
    """Those of the headers that an earlier run added."""
    keys = {header: header.strip().casefold() for header in headers}
    found = [own for own in (RESULT_HEADERS, MERGED_HEADERS) if own <= set(keys.values())]
    added = {"highest_id"}.union(*found) if found else set()
    if found and {("confidence", "household"), ("rows", "household")} & {*pairwise(keys.values())}:
        added.add("household")
    for role in {key.removesuffix("cluster") for key in keys.values() if key.endswith("_cluster")}:
        if (own := {role + name for name in RESULT_HEADERS}) <= set(keys.values()):
            added |= own
    return [header for header, key in keys.items() if key in added or key.startswith("erviz_")]


@dataclass(frozen=True)
class Link:
    """Two tables stacked to be linked. Each side lists (header as written, header in the stack)."""

    left: tuple[tuple[str, str], ...]
    right: tuple[tuple[str, str], ...]
    pairs: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]  # headers that say the same
    one_to_one: bool = False  # neither table holds an entity twice


@dataclass(frozen=True)
class Parties:
    """The parties that each row names, such as a shipper and a consignee."""

    names: tuple[str, ...]
    traits: tuple[str, ...]  # what is said of a party: its name, its address
    headers: tuple[tuple[str, ...], ...]  # for each party, that of each trait, or ""
    naming: tuple[str, ...] = ()  # the traits that make its name

    @property
    def listed(self) -> dict[str, list[str]]:
        """Each party's headers, as the option `party` gives them."""
        return {x: [*filter(None, own)] for x, own in zip(self.names, self.headers, strict=True)}

    @property
    def trait_of(self) -> dict[str, str]:
        """What each of the parties' headers says."""
        return {h: t for own in self.headers for h, t in zip(own, self.traits, strict=True) if h}


def one_above_the_other(table: pd.DataFrame, parties: Parties) -> pd.DataFrame:
    """A row for each party of each row, and a column for each trait."""
    blank = pd.Series("", table.index, "str")
    parts = (
        pd.DataFrame(
            {t: table[h] if h else blank for t, h in zip(parties.traits, own, strict=True)}
        )
        for own in parties.headers
    )
    return pd.concat(parts, ignore_index=True)


@dataclass(frozen=True)
class Columns:
    """Headers, exactly as the table writes them. A table has either `name` or `ends`."""

    name: tuple[str, ...] = ()  # several are joined with spaces
    ends: tuple[str, ...] = ()  # the source and target of named transactions, or each party's name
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
    parties: Parties | None = None

    @property
    def roles(self) -> tuple[str, ...]:
        """What each of the `ends` is called in a result."""
        return self.parties.names if self.parties else ("source", "target")[: len(self.ends)]


@dataclass(frozen=True, eq=False)
class Mentions:
    """References by name. Each array has one entry a mention.

    A row is one mention, or for named transactions two: first every source, then every target.
    """

    table: pd.DataFrame  # all text, indexed from 0
    columns: Columns
    originals: Originals = field(default_factory=Originals)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def workings(self) -> Workings:
        """What slow steps have made of this table under these columns."""
        return Workings(FEWEST_ROWS <= len(self.table) <= MOST_ROWS)

    @property
    def one_a_row(self) -> "Mentions":
        """The same mentions, each with a row of its own. A transaction's parties are a group."""
        return self if self._parties_stacked is None else self._parties_stacked

    @cached_property
    def _parties_stacked(self) -> "Mentions | None":
        """Never the mentions themselves, or only the garbage collector could free them."""
        if (parties := self.columns.parties) is None:
            return None
        table, trait_of = one_above_the_other(self.table, parties), parties.trait_of
        record, group = ("erviz_" + "_" * (x in table) + x for x in ("record", "transaction"))
        table[record] = pd.array(self.record_ids, "str")
        table[group] = pd.array(np.where(self.groups < 0, "", self.groups.astype(str)), "str")
        evidence = tuple(dict.fromkeys(trait_of[header] for header in self.columns.evidence))
        columns = Columns(
            name=parties.naming,
            group=group,
            record=record,
            evidence=evidence,
            kinds=tuple({trait_of[header]: kind for header, kind in self.columns.kinds}.items()),
            has_names=self.columns.has_names,
        )
        return Mentions(table, columns)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of `table` that holds each mention."""
        return np.tile(np.arange(len(self.table)), len(self.columns.ends) or 1)

    @cached_property
    def names(self) -> np.ndarray:
        """Names as written, less the spaces around them."""
        return self.spellings[self.name_codes]

    @property
    def spellings(self) -> np.ndarray:
        """The distinct `names`, sorted. Not one a mention."""
        return self._ranked_names[1]

    @property
    def name_codes(self) -> np.ndarray:
        """The place of each name in `spellings`."""
        return self._ranked_names[0]

    @cached_property
    def name_ranks(self) -> np.ndarray:
        """Sorts the names, whatever their letter case and however their accents are stored."""
        return ranks(caseless(arrow_text(self.spellings)))[self.name_codes]

    @cached_property
    def _ranked_names(self) -> tuple[np.ndarray, np.ndarray]:
        if parties := self.columns.parties:
            columns = Columns(parties.naming, has_names=self.columns.has_names)
            return Mentions(one_above_the_other(self.table, parties), columns)._ranked_names
        if self.columns.ends:
            names = pa.concat_arrays(list(map(self._texts, self.columns.ends)))
        else:
            names, *others = map(self._texts, self.columns.name)
            for part in others:  # the space goes again if either is blank
                names = pc.utf8_trim(joined(names, part, between=" "), " ")
        if self.columns.has_names:
            names = pc.utf8_slice_codeunits(names, 0, limits.NAME_CHARACTERS)
        codes, distinct = ranked(names)
        return codes, distinct.to_numpy(zero_copy_only=False)

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each group, or -1 for none. The order of the rows does not affect it."""
        if self.columns.ends:
            ends = [ranked(self._texts(end))[0] for end in self.columns.ends]
            cells = [ranked(self._texts(header))[0] for header in sorted(self.columns.evidence)]
            groups = np.argsort(np.lexsort([*cells, self.counts[: len(self.table)], *ends]))
            if self.columns.parties:  # a firm that ships to itself is not two firms
                names = np.sort(self.name_ranks.reshape(len(ends), -1), axis=0)
                groups[(names[1:] == names[:-1]).any(axis=0)] = -1
            return groups[self.rows]
        if self.columns.group is None:
            return np.full(len(self), -1)
        codes, ids = ranked(self._texts(self.columns.group))
        return np.where(codes == pc.index(ids, "").as_py(), -1, codes)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many times each mention occurred."""
        if self.columns.count is None:
            return np.ones(len(self), int)
        codes, texts = pd.factorize(self._cells(self.columns.count))
        return np.array([whole_count(text) for text in texts], int)[codes][self.rows]

    @cached_property
    def weights(self) -> np.ndarray:
        """How many rows each stands for. A transaction's count weighs its link, not its names."""
        return np.ones(len(self)) if self.columns.ends else np.maximum(self.counts, 1.0)

    @cached_property
    def entities(self) -> np.ndarray:
        """The truth, for scoring only; "" where there is none."""
        return self._cells(None if self.columns.ends else self.columns.entity)[self.rows]

    def entity_of_spelling(self) -> np.ndarray | None:
        """A label for each of `spellings`, unless a name has none in some row, or has two."""
        if self.columns.ends or self.columns.entity is None:
            return None
        labels = self._texts(self.columns.entity)
        row = np.empty(len(self.spellings), int)
        row[self.name_codes] = self.rows
        agrees = pc.equal(labels, labels.take(row[self.name_codes]))
        fit = pc.and_(agrees, pc.not_equal(labels, "")).to_numpy(zero_copy_only=False)
        is_true = (self.names[~fit] == "").all()
        return labels.take(row).to_numpy(zero_copy_only=False) if is_true else None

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
        codes, names = pd.factorize(self.table[self.columns.file])
        return files.get_indexer(names.to_numpy(object))[codes][self.rows]

    @cached_property
    def record_ids(self) -> np.ndarray:
        """What each mention is called: by its record id, by a unique id column, or by its number.

        An id that two files have gets its file's place before it, as in `2:17`.
        """
        ids, roles = self._cells(self.columns.record), self.columns
        if (blank := ids == "").any():
            taken = {*roles.name, *roles.ends, roles.record, roles.group, roles.count, roles.entity}
            taken |= {roles.file, *earlier_results(self.table.columns)}
            headers = [header for header in self.written_headers if header not in taken]
            sides = self.sides[: len(ids)]
            for side in np.unique(sides[blank]):
                rows = sides == side
                own = headers if blank[rows].all() else []
                names = row_names(self.table.loc[rows, own], own)
                ids[rows & blank] = names[blank[rows]]
        return self._distinct(self._with_ends(ids[self.rows]))

    def present_names(self, names: Iterable[str]) -> dict[str, str]:
        """The record id of each of these names that is one of the `content_ids`."""
        made = {name for name in names if _MADE_ID.search(name)}
        if not made:
            return {}
        made -= {*self.spellings, *self.record_ids}
        rows = np.flatnonzero(pd.Index(self.content_ids, object).isin(made))
        return dict(zip(self.content_ids[rows], self.record_ids[rows], strict=True))

    @cached_property
    def content_ids(self) -> np.ndarray:
        """Like `record_ids`, but made from a row's cells where the table has no `record_id`.

        They break ties, so that the order of the rows has no say. Earlier releases saved them.
        """
        if len(self.columns.evidence) <= len(self.columns.name):
            return self.name_ids
        ids = self._with_ends(self._written_ids())
        blank = np.flatnonzero(ids == "")
        if len(blank):
            rows, row = np.unique(self.rows[blank], return_inverse=True)
            digests = np.array(list(self._digests(rows)), object)[row]
            named = zip(self.names[blank], digests, strict=True)
            ids[blank] = [f"{name[:60]} [{digest}]".lstrip() for name, digest in named]
        return self._distinct(ids)

    @cached_property
    def id_ranks(self) -> np.ndarray:
        """Sorts `content_ids` as `name_ranks` does names, but with no ties."""
        ids = arrow_text(self.content_ids)
        found = ranks(caseless(ids))
        return found if found.max() + 1 == len(ids) else np.argsort(np.lexsort([ranks(ids), found]))

    @cached_property
    def name_ids(self) -> np.ndarray:
        """`content_ids` when names are the only evidence: a made one has the name and its group."""
        ids = self._with_ends(self._written_ids())
        if self.columns.ends:
            beside = np.roll(self.names, len(self.table))
        else:
            beside = self._cells(self.columns.group)
        return self._distinct(np.where(ids == "", self.names + " [" + beside + "]", ids))

    def _digests(self, rows: np.ndarray) -> Iterator[str]:
        """Of the cells of these rows, which are in order, whatever the order of the columns."""
        skipped = {self.columns.entity, self.columns.file, *earlier_results(self.table.columns)}
        table, step = self.table, _CELLS_AT_ONCE // self.table.shape[1]
        columns = [pa.chunked_array(pa.array(table[h])) for h in table if h not in skipped]
        for some in np.split(rows, range(step, len(rows), step)):
            parts = (column[some[0] : some[-1] + 1].take(some - some[0]) for column in columns)
            cells = (pc.utf8_trim_whitespace(part).to_numpy() for part in parts)
            for row in zip(*cells, strict=True):
                yield hashlib.blake2s("\0".join(sorted(filter(None, row))).encode()).hexdigest()[:8]

    def _with_ends(self, ids: np.ndarray) -> np.ndarray:
        if not self.columns.ends:
            return ids
        side = np.repeat(
            np.array([f":{role}" for role in self.columns.roles], "O"), len(self.table)
        )
        return np.where(ids == "", ids, ids + side)

    def _written_ids(self) -> np.ndarray:
        return self._cells(self.columns.record)[self.rows]

    def _distinct(self, ids: np.ndarray) -> np.ndarray:
        if self.columns.file is not None:
            codes = arrow_text(ids).dictionary_encode().indices.to_numpy()
            side = np.empty(len(ids), int)
            side[codes] = self.sides
            shared = np.bincount(codes, side[codes] != self.sides)[codes] > 0
            ids[shared] = (self.sides[shared] + 1).astype(str).astype(object) + ":" + ids[shared]
        if len(set(ids)) < len(ids):
            codes = pd.factorize(ids)[0]
            tied = np.flatnonzero(np.bincount(codes)[codes] > 1)
            cells = (self._texts(h).take(self.rows[tied]) for h in self.columns.evidence)
            keys = [*(ranked(column)[0] for column in cells), self.groups[tied]]
            order = tied[np.lexsort([*keys, self.name_codes[tied]])]
            repeat = pd.Series(order).groupby(codes[order]).cumcount().to_numpy()
            again = order[repeat > 0]
            ids[again] += np.array([f" #{n + 1}" for n in repeat[repeat > 0]], "O")
        return ids

    def _texts(self, column: str) -> pa.Array:
        return arrow_text(self.table[column].str.strip())

    def _cells(self, column: str | None) -> np.ndarray:
        if column is None:
            return np.full(len(self.table), "", dtype=object)
        return self.table[column].str.strip().to_numpy(dtype=object)
