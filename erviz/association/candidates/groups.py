"""What groups say about their rows: links between units, and circles within a spelling."""

import numpy as np

from erviz.data import limits
from erviz.trees.labels import components

# A spelling in this many groups, and this share of all, is a hub and connects no rows.
HUB_GROUPS, HUB_SHARE = 20, 0.3


def check_group_sizes(groups: np.ndarray) -> None:
    """Refuse groups whose pairs of rows would not fit in memory."""
    sizes = np.bincount(groups[groups >= 0])
    cure = "Check that the group column names papers or shipments, or leave it out."
    limits.enforce(sizes.max(initial=0), limits.GROUP_ROWS, "rows in one group", cure)
    limits.enforce(
        (sizes * (sizes - 1) // 2).sum(), limits.GROUP_PAIRS, "pairs within groups", cure
    )


def has_co_mention(groups: np.ndarray) -> np.ndarray:
    """Which rows share their group with another."""
    return (groups >= 0) & (np.bincount(groups + 1)[groups + 1] > 1)


def row_pairs(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of rows that share a group, once. A negative group is none."""
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    rows = rows[np.argsort(groups[rows], kind="stable")]
    later = np.searchsorted(groups[rows], groups[rows], side="right") - np.arange(len(rows)) - 1
    shift = np.arange(len(rows)) + 1 - (np.cumsum(later) - later)
    return np.repeat(rows, later), rows[np.arange(later.sum()) + np.repeat(shift, later)]


def links(
    units: np.ndarray, groups: np.ndarray, counts: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of units that share a group, and their weights.

    With `counts`, a weight is the number of transactions. Without, a group of n rows gives each
    of its pairs 1 / (n − 1), and a pair that recurs counts once, at its largest weight.
    """
    first, second = row_pairs(groups)
    n = int(units.max(initial=0)) + 1
    keys = np.minimum(units[first], units[second]) * n + np.maximum(units[first], units[second])
    order = np.argsort(keys)
    keys, first = keys[order], first[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    if counts is None:
        sizes = np.bincount(groups[groups >= 0])
        weights = np.maximum.reduceat(1 / (sizes[groups[first]] - 1), starts)
    else:
        weights = np.add.reduceat(counts[first], starts).astype(float)
    return np.column_stack(np.divmod(keys[starts], n)), weights


def pairs_of_members(pairs: np.ndarray, labels: np.ndarray, most: int) -> np.ndarray:
    """For each pair of labels, every pair of places that have those. A negative label is none.

    Of a label with more than `most` places, only the first so many are taken.
    """
    members = np.argsort(labels, kind="stable")[np.count_nonzero(labels < 0) :]
    sizes = np.bincount(labels[members], minlength=pairs.max(initial=0) + 1)
    starts, sizes = sizes.cumsum() - sizes, sizes.clip(max=most)
    n_pairs = sizes[pairs].prod(axis=1)
    a, b = pairs.repeat(n_pairs, axis=0).T
    within = np.arange(len(a)) - (n_pairs.cumsum() - n_pairs).repeat(n_pairs)
    first, second = members[starts[a] + within // sizes[b]], members[starts[b] + within % sizes[b]]
    return np.column_stack([first, second])[(a != b) | (first < second)]


def circles(spellings: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row, the lowest row of its circle. A negative spelling is none.

    Two rows of one spelling are in one circle when their groups share another spelling. A group
    that has a spelling twice joins no circle of it.
    """
    groups, spellings = np.where(spellings < 0, -1, groups), spellings.astype(np.int64).clip(0)
    n = int(spellings.max(initial=0)) + 1
    appearances = np.bincount(spellings[groups >= 0], minlength=n)
    n_groups = np.count_nonzero(np.bincount(groups[groups >= 0]) > 1)
    telling = (appearances < HUB_GROUPS) | (appearances < HUB_SHARE * n_groups)
    first, second = row_pairs(np.where(appearances[spellings] > 1, groups, -1))
    row, partner = np.concatenate([first, second]), spellings[np.concatenate([second, first])]
    is_twice = np.isin(row, row[partner == spellings[row]])
    useful = ~is_twice & telling[partner]
    row, keys = row[useful], spellings[row[useful]] * n + partner[useful]
    order = np.argsort(keys)
    row, same = row[order], np.flatnonzero(np.diff(keys[order]) == 0)
    return components(len(spellings), np.column_stack([row[same], row[same + 1]]))
