"""In a table whose rows have one cell each, the rows of one value that move as one.

Equal spellings are evidence and no proof. They are bundled where the doubt is too small to follow,
or where they appear with the same partner. Any others are weighed one bundle against another.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.build.problem import Outline
from erviz.association.build.records import Records
from erviz.association.candidates.groups import pairs_of_members
from erviz.trees.labels import distinct_pairs, lowest_members

SURE = 9.0  # log odds that a row is with the others of its value
SURE_IN_COMPANY = 3.5  # and with one other, once the groups have told how many bear a name
MOST_BUNDLES = 400  # of one value; past this its smallest are kept together


class Bundles(NamedTuple):
    """Each row's bundle and its original, both as their lowest rows."""

    labels: np.ndarray
    original: np.ndarray
    warnings: list[str]

    def around(self, outline: Outline) -> Outline:
        """With each bundle in one core. A value that has several shares no core with another."""
        is_split = np.bincount(self.original, self.labels != self.original)[self.original] > 0
        cores = np.where(is_split, self.labels + len(is_split), outline.cores[self.original])
        return Outline(outline.start[self.labels], lowest_members(cores), outline.pairs)

    def between(self, pairs: np.ndarray) -> np.ndarray:
        """The pairs among each value's bundles, and between those of two paired rows' values."""
        is_leader = self.labels == np.arange(len(self.labels))
        split = np.unique(self.original[self.labels != self.original])
        pairs = np.vstack([np.column_stack([split, split]), distinct_pairs(self.original[pairs])])
        return pairs_of_members(pairs, np.where(is_leader, self.original, -1), MOST_BUNDLES)


def bundled(records: Records, log_repeat: np.ndarray, namesakes: bool) -> Bundles:
    """The bundles, given the log odds that a row is its original over again."""
    n, original = len(records), records.original.astype(np.int64)
    codes = records.fields[0].codes
    # Where one group has a value twice, any other row of it may be either of the two.
    twice = np.flatnonzero(np.bincount(codes, records.is_original) > 1)
    is_sure = log_repeat + np.log(np.bincount(original)[original]) > SURE
    is_sure |= (log_repeat > SURE_IN_COMPANY) & (records.population is not None)
    is_whole = (is_sure[original] | (not namesakes)) & ~np.isin(codes, twice)
    labels = lowest_members(original << 32 | np.where(is_whole, n, records.circle))
    leaders, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    ranks = pd.Series(-sizes).groupby(original[leaders]).rank("first").to_numpy()
    labels = lowest_members(np.where(ranks[own] >= MOST_BUNDLES, original + n, labels))

    warnings = []
    if len(twice):
        example = records.mentions.names[records.order[np.argmax(codes == twice[0])]]
        others = f" In all, {len(twice):,} spellings do." if len(twice) > 1 else ""
        warnings.append(
            f"{example!r} stands more than once in one group, so it counts as several entities."
            f"{others} If those rows are copies, remove them."
        )
    if crowded := np.count_nonzero(ranks == MOST_BUNDLES + 1):
        warnings.append(
            f"{crowded:,} of the spellings appear with more than {MOST_BUNDLES} unconnected sets "
            "of names. The smallest sets of each were kept together, not weighed one by one."
        )
    return Bundles(labels, original, warnings)
