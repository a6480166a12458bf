"""How the values of one field stand to each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from erviz.association.evidence.spellings import Spellings
from erviz.columns.field import Field
from erviz.columns.kinds.text import FAINTEST, Text
from erviz.columns.overlap import NO_CONTRAST, Overlap
from erviz.data.workings import Arrays, are_places
from erviz.trees.labels import components, distinct

EVERY_PAIR = 150  # with no more values than this, all their pairs are compared
SAMPLED_ROWS = 200  # whose pairs show how near two strangers usually are
ONE_TEXT = 0.8  # the least score of two forms of one text
BY_LUCK = 2  # of those pairs may be near by luck, or be one entity's


@dataclass(frozen=True, eq=False)
class Comparison:
    """The related pairs among one field's values, each way round and each value with itself."""

    start: np.ndarray  # (n_values + 1,) where each value's entries begin
    relative: np.ndarray
    level: np.ndarray  # for text, that follows from what is learnt of the words
    usual: np.ndarray  # (n_levels,) the share of all pairs of rows that are at least so near
    overlap: Overlap | None = None  # for text,
    pair: np.ndarray | None = None  # and each entry's place there, or −1 for a value with itself
    spellings: Spellings | None = None  # for a whole name

    @cached_property
    def value(self) -> np.ndarray:
        """The value that each entry belongs to."""
        return np.repeat(np.arange(len(self.start) - 1, dtype=np.int32), np.diff(self.start))

    @cached_property
    def forms(self) -> np.ndarray:
        """For each value, a number that it shares with those that are plainly forms of it."""
        if self.overlap is None:
            return np.arange(len(self.start) - 1)
        likeness = self.overlap.at_first
        is_one = (likeness.contrast == NO_CONTRAST) & (likeness.score > ONE_TEXT)
        pairs = np.column_stack([self.overlap.u, self.overlap.v])[is_one]
        return components(len(self.start) - 1, pairs)


def compare(field: Field, pairs: np.ndarray) -> Comparison:
    """Compare the values that the pairs of rows have."""
    n, unrelated = len(field.values), len(field.kind.levels)
    u, v = np.triu_indices(n, 1) if n <= EVERY_PAIR else _value_pairs(field, pairs)
    if isinstance(field.kind, Text):
        overlap = Overlap(field.values, u, v)
        overlap.keep(overlap.at_first.score > FAINTEST / 2)
        start, relative, pair = _entries(n, overlap.u, overlap.v)
        unknown = np.zeros(len(pair), np.int8)
        return Comparison(start, relative, unknown, np.zeros(unrelated), overlap, pair)
    x, y = _some_pairs(field)
    level, chance = np.split(field.levels(np.append(u, x), np.append(v, y)), [len(u)])
    hits = np.bincount(chance, minlength=unrelated + 1)[:unrelated] - BY_LUCK
    related = level < unrelated
    start, relative, pair = _entries(n, u[related], v[related])
    usual = hits.clip(0).cumsum() / max(len(chance), 1)
    return Comparison(start, relative, np.append(level[related], np.int8(0))[pair], usual)


def as_arrays(comparison: Comparison) -> Arrays:
    """The related pairs, their levels and `usual`: all that `from_arrays` needs."""
    if overlap := comparison.overlap:
        return overlap.u, overlap.v, np.zeros(len(overlap.u), np.int8), comparison.usual
    once = comparison.value < comparison.relative
    return (
        comparison.value[once],
        comparison.relative[once],
        comparison.level[once],
        comparison.usual,
    )


def are_sound(
    field: Field, u: np.ndarray, v: np.ndarray, level: np.ndarray, usual: np.ndarray
) -> bool:
    """Whether `as_arrays` could have given these for this field."""
    n, n_levels = len(field.values), len(field.kind.levels)
    if not (are_places(u, n) and are_places(v, n) and are_places(level, n_levels)):
        return False
    is_once = len(distinct(u.astype(np.int64) * n + v)) == len(level) and (u < v).all()
    return bool(is_once) and len(usual) == n_levels and usual.dtype == float


def from_arrays(
    field: Field, u: np.ndarray, v: np.ndarray, level: np.ndarray, usual: np.ndarray
) -> Comparison:
    """A comparison that was made before."""
    start, relative, pair = _entries(len(field.values), u, v)
    levels = np.append(level, 0).astype(np.int8)[pair]
    if isinstance(field.kind, Text):
        return Comparison(start, relative, levels, usual, Overlap(field.values, u, v), pair)
    return Comparison(start, relative, levels, usual)


def _value_pairs(field: Field, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n, a, b = len(field.values), field.codes[pairs[:, 0]], field.codes[pairs[:, 1]]
    two = (a >= 0) & (b >= 0) & (a != b)
    a, b = a[two], b[two]
    return np.divmod(distinct(np.minimum(a, b).astype(np.int64) * n + np.maximum(a, b)), n)


def _some_pairs(field: Field) -> tuple[np.ndarray, np.ndarray]:
    """All pairs among some rows' codes. They are picked by a hash of the value and of how often it
    has come before, so that a row more or less in the table leaves the rest of the pick alone."""
    counts = np.bincount(field.codes[field.codes >= 0], minlength=len(field.values))
    codes = np.arange(len(counts)).repeat(counts)
    turn = np.arange(len(codes)) - (counts.cumsum() - counts)[codes]
    keys = pd.util.hash_array(field.values, categorize=False)[codes] + turn.astype(np.uint64)
    keys = pd.util.hash_array(keys)
    picked = codes[np.argpartition(keys, min(SAMPLED_ROWS, len(keys) - 1))[:SAMPLED_ROWS]]
    first, second = np.triu_indices(len(picked), 1)
    picked.sort()
    return picked[first], picked[second]


def _entries(n: int, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    every, pair = np.arange(n), np.arange(len(u), dtype=np.int32) + 2
    ends = np.concatenate([u, v, every]), np.concatenate([v, u, every])
    matrix = csr_array((np.concatenate([pair, pair, np.ones(n, np.int32)]), ends), (n, n))
    matrix.sort_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data - 2
