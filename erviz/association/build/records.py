"""A table made ready for learning: its rows in a fixed order, compared in every field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erviz.association.build.groups import check_group_sizes, row_pairs
from erviz.association.build.preference import Traits, traits_of
from erviz.association.evidence.comparison import Comparison, candidates, compare
from erviz.association.evidence.near_copies import near_copies, prevailing_rows
from erviz.columns.expectations import half_named
from erviz.columns.field import Field, numbered_together, sharpest_first
from erviz.data import Mentions, Progress
from erviz.data.progress import part
from erviz.parallel.tasks import anywhere

MOST_COPIES = 1000  # a larger count weighs no more


@dataclass(frozen=True, eq=False)
class Records:
    """The rows that have any evidence. Their order follows from their cells, not from the file."""

    mentions: Mentions
    order: np.ndarray  # each row's place in the user's table
    fields: tuple[Field, ...]
    comparisons: tuple[Comparison, ...]
    pairs: np.ndarray  # the candidates
    apart: np.ndarray  # pairs of rows that share a group

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def count(self) -> np.ndarray:
        """How many times each row occurred."""
        return self.mentions.counts[self.order].clip(max=MOST_COPIES).astype(np.int32)

    @cached_property
    def side(self) -> np.ndarray:
        """1 for the rows of the second of two linked tables."""
        is_linked = self.mentions.columns.link is not None
        return (self.mentions.sides[self.order] * is_linked).astype(np.int8)

    @cached_property
    def near_copies(self) -> np.ndarray:
        """See `near_copies`."""
        return near_copies(self.fields, self.comparisons, self.pairs, self.mentions.columns)

    @cached_property
    def traits(self) -> Traits:
        """Those of the spellings of the names."""
        return traits_of(self.mentions.spellings)

    @cached_property
    def prevailing(self) -> np.ndarray:
        """See `prevailing_rows`."""
        return prevailing_rows(self.fields)

    @cached_property
    def vague(self) -> np.ndarray:
        """For each value of all the fields, whether it only hints at a fuller one."""
        return np.concatenate([field.kind.vague(field.values) for field in self.fields])

    @cached_property
    def half_named(self) -> np.ndarray:
        """See `half_named`."""
        return half_named(self.fields)

    @property
    def table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What a kernel needs to find how two rows' values stand to each other."""
        return self.codes, self.start, self.relative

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
        """Where each value's relatives begin."""
        return np.append(0, np.concatenate([np.diff(c.start) for c in self.comparisons]).cumsum())

    @cached_property
    def relative(self) -> np.ndarray:
        """The relatives."""
        shifted = zip(self.comparisons, self.offsets.tolist(), strict=False)
        return np.concatenate([c.relative + k for c, k in shifted])

    @cached_property
    def level(self) -> np.ndarray:
        """Their levels."""
        return np.concatenate([comparison.level for comparison in self.comparisons])


def compared_records(mentions: Mentions, fields: Sequence[Field], progress: Progress) -> Records:
    """Find the candidates, and compare their values."""
    progress(0.0, "Finding rows that look alike")
    order = _in_order(mentions, fields)
    fields = [field.rows(order) for field in fields]
    check_group_sizes(mentions.groups[order])

    link = mentions.columns.link
    sides = [np.full(len(order), -1, np.int8)] * (not link or not link.one_to_one)
    # A table's own rows resemble each other, and would crowd out the other's.
    sides += [mentions.sides[order].astype(np.int8)] * bool(link)
    sharp = sharpest_first(fields)
    pairs, found = candidates(sharp, sides, part(progress, 0, 0.6)), {}
    compared = anywhere(compare, sharp, [pairs] * len(sharp))
    for field, comparison in zip(sharp, compared, strict=True):
        found[field] = comparison
        progress(0.6 + 0.4 * len(found) / len(sharp), "Comparing the columns")
    comparisons = tuple(found[field] for field in fields)
    apart = np.column_stack(row_pairs(mentions.groups[order]))
    return Records(mentions, order, tuple(fields), comparisons, pairs, apart)


def _in_order(mentions: Mentions, fields: Sequence[Field]) -> np.ndarray:
    """The rows that have any evidence: by name, then by their values, then by id."""
    keys = [mentions.name_ranks, *(f.codes for f in sharpest_first(fields)), mentions.id_ranks]
    table = pa.table({str(k): key for k, key in enumerate(keys)})
    order = pc.sort_indices(table, [(k, "ascending") for k in table.column_names])
    order = order.to_numpy().astype(np.int64)
    return order[np.any([field.codes >= 0 for field in fields], axis=0)[order]]
