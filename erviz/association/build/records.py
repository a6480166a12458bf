"""A table made ready for learning: its rows in a fixed order, compared in every field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.association.build.preference import Traits, traits_of
from erviz.association.candidates.blocking import candidates
from erviz.association.candidates.comparison import (
    Comparison,
    are_sound,
    as_arrays,
    compare,
    from_arrays,
)
from erviz.association.candidates.groups import (
    check_group_sizes,
    circles,
    has_co_mention,
    row_pairs,
)
from erviz.association.candidates.names import bearers, compare_names
from erviz.association.candidates.partners import through_partners
from erviz.columns.expectations import is_name
from erviz.columns.field import Field, numbered_together, sharpest_first
from erviz.data import InputError, Mentions, Parameters, Progress
from erviz.data.progress import part
from erviz.data.workings import Arrays, Workings, are_places
from erviz.parallel.tasks import anywhere
from erviz.trees.labels import distinct_pairs, first_of_each, lowest_members


@dataclass(frozen=True, eq=False)
class Records:
    """The rows that have any evidence. Their order follows from their cells, not from the file.

    Of the rows that have the very same cells, only the first is compared and learnt from.
    """

    mentions: Mentions
    order: np.ndarray  # each row's place in the user's table
    fields: tuple[Field, ...]
    comparisons: tuple[Comparison, ...]
    original: np.ndarray  # the first row that has the same cells as each
    pairs: np.ndarray  # the candidates
    apart: np.ndarray  # pairs of rows that share a group
    marks: np.ndarray  # (n_rows, n_rules) no entity has two marks in a column; −1 for none
    circle: np.ndarray  # the first row with the same whole name and a partner in common
    population: float | None  # from which whole names were drawn, if that is known

    def __len__(self) -> int:
        return len(self.order)

    @property
    def times(self) -> float:
        """How many times as long the whole table is, if these rows are a shard."""
        return self.fields[0].times

    @cached_property
    def is_original(self) -> np.ndarray:
        """Which rows repeat no other."""
        return self.original == np.arange(len(self))

    @property
    def is_one_cell(self) -> bool:
        """Whether only their partners could tell apart two rows with one value."""
        return len(self.fields) == 1 and self.mentions.columns.link is None

    @cached_property
    def weights(self) -> np.ndarray:
        """How many rows each stands for. A `count` is of how often a whole name occurred."""
        return self.mentions.weights[self.order] if self.is_whole.any() else np.ones(len(self))

    def bundled(self, labels: np.ndarray, partners: np.ndarray | None = None) -> np.ndarray:
        """`Cells.bundled`, when the rows with one label are weighed as one.

        Where each label has a weight of `partners`, those count for its rows in company.
        """
        if not self.is_whole.any():
            return np.zeros(0)
        if partners is None:
            return np.bincount(labels, self.weights)[labels]
        is_lone = ~has_co_mention(self.mentions.groups[self.order])
        return (partners + np.bincount(labels, self.weights * is_lone)).clip(1)[labels]

    @cached_property
    def is_whole(self) -> np.ndarray:
        """Which field is a whole name, if one is."""
        return np.array([field.kind.is_whole for field in self.fields])

    @cached_property
    def is_bare(self) -> np.ndarray:
        """Which rows have nothing but a name, where others have more."""
        return _bare(self.mentions, self.fields)

    def bare_last(self, rank: np.ndarray) -> np.ndarray:
        """In a linked table, a bare row copies a fuller one, and never the reverse."""
        if not len(self.apart):
            return rank
        return np.argsort(np.lexsort([rank, self.is_bare])).astype(rank.dtype)

    @cached_property
    def side(self) -> np.ndarray:
        """1 for the rows of the second of two linked tables."""
        return _sides(self.mentions)[self.order]

    @cached_property
    def traits(self) -> Traits:
        """Those of the spellings of the names."""
        return traits_of(self.mentions.spellings)

    @cached_property
    def vague(self) -> np.ndarray:
        """For each value of all the fields, whether it only hints at a fuller one."""
        return np.concatenate([field.kind.vague(field.values) for field in self.fields])

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each field's values begin, when all are numbered together."""
        return np.cumsum([0, *(len(field.values) for field in self.fields)])

    @cached_property
    def codes(self) -> np.ndarray:
        """(n_rows, n_fields) the values so numbered, and −1 for a blank."""
        return numbered_together(self.fields)

    @cached_property
    def start(self) -> np.ndarray:
        """Where each value's entries begin."""
        return np.append(0, np.concatenate([np.diff(c.start) for c in self.comparisons]).cumsum())

    @cached_property
    def relative(self) -> np.ndarray:
        """The other value of each entry."""
        shifted = zip(self.comparisons, self.offsets.tolist(), strict=False)
        return np.concatenate([c.relative + k for c, k in shifted])


def compared_records(
    mentions: Mentions,
    fields: Sequence[Field],
    progress: Progress,
    marks: np.ndarray | None = None,
    given: Parameters | None = None,
) -> Records:
    """Find the candidates, and compare their values. `marks` has a row for each mention."""
    progress(0.0, "Finding rows that look alike")
    if not any(field.values.size for field in fields):
        raise InputError("The table has nothing to compare. Fill in a cell.")
    order = _in_order(mentions, fields)
    fields = [field.rows(order) for field in fields]
    marks = np.zeros((len(order), 0), np.int32) if marks is None else marks[order].astype(np.int32)
    check_group_sizes(mentions.groups[order])

    link = mentions.columns.link
    whole, given = next((f for f in fields if f.kind.is_whole), None), given or Parameters()
    circle = np.arange(len(order))
    by_partners = circles(whole.codes, mentions.groups[order]) if whole else circle
    if whole and given.network != "none":
        circle = by_partners
        fields = [field if field is whole else _as_most_have_it(field, circle) for field in fields]
    sharp = sharpest_first(fields)
    keys = [*(field.codes for field in sharp), *marks.T]
    if whole and len(fields) > 1:
        keys.append(np.where(np.bincount(circle)[circle] > 1, circle, -1))
    original = _originals(mentions, order, keys)
    apart = distinct_pairs(np.column_stack(row_pairs(mentions.groups[order])))
    if len(apart):  # only its partners can place such a row, so each is weighed on its own
        original = np.where(_bare(mentions, fields), np.arange(len(order)), original).astype(
            np.int32
        )
    rows = np.flatnonzero(original == np.arange(len(order))).astype(np.int32)
    sides = [np.full(len(rows), -1, np.int8)] * (not link or not link.one_to_one)
    # A table's own rows resemble each other, and would crowd out the other's.
    sides += [_sides(mentions)[order[rows]]] * bool(link)
    found, more, population = {}, [np.zeros((0, 2), np.int64)], None
    if whole:
        found[whole], population = compare_names(
            whole, mentions, order, by_partners, given.population, progress
        )
        more.append(bearers(whole.codes[rows], np.bincount(original)[rows], found[whole]))
    names = [field for field in sharp if field.headers[0] in mentions.columns.name]
    if names and len(apart) and len(fields) > 1:
        more.append(np.searchsorted(rows, through_partners(names[0], original, apart)))
    pairs = distinct_pairs(np.concatenate(more)).astype(np.int32)
    if others := [field for field in sharp if field is not whole]:
        once = [field.rows(rows) for field in sharp]
        pairs, compared = _compared_once(once, sides, pairs, mentions.workings, rows, progress)
        found |= zip(others, compared, strict=True)
    compared_fields = tuple(fields), tuple(found[field] for field in fields)
    return Records(
        mentions,
        order,
        *compared_fields,
        original,
        rows[pairs],
        apart,
        marks,
        circle.astype(np.int32),
        population,
    )


def _compared_once(
    searched: Sequence[Field],
    sides: Sequence[np.ndarray],
    more: np.ndarray,
    workings: Workings,
    rows: np.ndarray,
    progress: Progress,
) -> tuple[np.ndarray, list[Comparison]]:
    """The candidates among these `rows`, with any `more`, and the fields' comparisons."""
    fields = [field for field in searched if not field.kind.is_whole]
    given, found = (rows, *(field.name for field in fields)), []

    def by_field(arrays: Arrays) -> Iterator[tuple[Any, ...]]:
        return zip(fields, *(arrays[k::4] for k in range(4)), strict=True)

    def is_sound(a: np.ndarray, b: np.ndarray, *arrays: np.ndarray) -> bool:
        are_pairs = len(a) == len(b) and are_places(np.append(a, b), len(rows)) and (a < b).all()
        return bool(are_pairs) and all(are_sound(*own) for own in by_field(arrays))

    if known := workings.recall("comparing", given, is_sound):
        return np.column_stack(known[:2]), [from_arrays(*own) for own in by_field(known[2:])]
    pairs = candidates(searched, sides, part(progress, 0, 0.6))
    if len(more):
        pairs = distinct_pairs(np.concatenate([pairs, more]))
    for comparison in anywhere(compare, fields, [pairs] * len(fields)):
        found.append(comparison)
        progress(0.6 + 0.4 * len(found) / len(fields), "Comparing the columns")
    if workings.is_wanted:
        workings.keep("comparing", given, *pairs.T, *chain.from_iterable(map(as_arrays, found)))
    return pairs, found


def _as_most_have_it(field: Field, circle: np.ndarray) -> Field:
    """A circle is one witness, however many rows it has, so they all get its commonest value."""
    keys, uses = np.unique((circle << 32 | field.codes)[field.codes >= 0], return_counts=True)
    keys = keys[np.argsort(-uses, kind="stable")]
    keys, codes = keys[first_of_each(keys >> 32)], np.full(len(circle), -1, np.int32)
    codes[keys >> 32] = keys & (2**32 - 1)
    return replace(field, codes=codes[circle])


def _bare(mentions: Mentions, fields: Sequence[Field]) -> np.ndarray:
    beside = [f.codes < 0 for f in fields if not is_name(f, mentions.columns)]
    return np.all(beside, axis=0) & np.full(len(fields[0].codes), bool(beside))


def _sides(mentions: Mentions) -> np.ndarray:
    return (mentions.sides * (mentions.columns.link is not None)).astype(np.int8)


def _originals(mentions: Mentions, order: np.ndarray, codes: Sequence[np.ndarray]) -> np.ndarray:
    """Rows that cannot be one entity, as two of one group cannot, do not repeat each other."""
    link, keys = mentions.columns.link, _sides(mentions)[order].astype(np.int64)
    if link and link.one_to_one:
        return np.arange(len(order), dtype=np.int32)
    for own in codes:
        keys = pd.factorize(keys * (len(order) + 1) + own + 1)[0]
    groups = mentions.groups[order]
    if (groups >= 0).any():
        turn = pd.Series(keys).groupby([keys, groups]).cumcount().to_numpy()
        keys = keys * len(order) + turn * (groups >= 0)
    return lowest_members(keys).astype(np.int32)


def _in_order(mentions: Mentions, fields: Sequence[Field]) -> np.ndarray:
    """The rows that have any evidence: by name, then by their values, then by id."""
    alphabetical = (np.append(f.alphabetical, -1)[f.codes] for f in sharpest_first(fields))
    names = next((f.codes for f in fields if f.kind.is_whole), mentions.name_ranks)
    keys = [names, *alphabetical, mentions.id_ranks]
    table = pa.table({str(k): key for k, key in enumerate(keys)})
    order = pc.sort_indices(table, [(k, "ascending") for k in table.column_names])
    order = order.to_numpy().astype(np.int64)
    return order[np.any([field.codes >= 0 for field in fields], axis=0)[order]]
