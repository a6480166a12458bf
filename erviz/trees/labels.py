"""Groupings as arrays of labels, and graphs as arrays of pairs."""

import numpy as np
import pandas as pd

from erviz.kernels.compiler import cached
from erviz.trees.blocks import join_in_order


def components(
    n: int, pairs: np.ndarray, most: int | None = None, sizes: np.ndarray | None = None
) -> np.ndarray:
    """For each of n nodes, the lowest node that the pairs connect it to.

    A pair is passed over if the earlier ones have brought its two ends to more than `most` nodes,
    of which each counts as one, or as its place in `sizes` says.
    """
    if not len(pairs):
        return np.arange(n)
    ends, other_ends = pairs.T.astype(np.int64, order="C")
    sizes = np.ones(n, np.int64) if sizes is None else sizes.astype(np.int64)
    return join_in_order(sizes, ends, other_ends, int(most or n))


def lowest_members(labels: np.ndarray) -> np.ndarray:
    """Labels in which each cluster is called after its first member."""
    numbers = pd.factorize(labels)[0]
    return _firsts(numbers)[numbers]


def first_of_each(keys: np.ndarray) -> np.ndarray:
    """Where each distinct key first stands, in ascending order."""
    return _firsts(pd.factorize(keys)[0])


def distinct(keys: np.ndarray) -> np.ndarray:
    """As `np.unique` for keys from 0, which hashes and is several times slower on many."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) != 0]


def stable_order(keys: np.ndarray) -> np.ndarray:
    """As a stable `np.argsort` of 32-bit integers. Sorting values is many times faster."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & (2**32 - 1)


def distinct_pairs(pairs: np.ndarray) -> np.ndarray:
    """Each pair of two nodes once, where it first stands, with the lower node first."""
    low, high = np.minimum(*pairs.T), np.maximum(*pairs.T)
    two = np.flatnonzero(low != high)
    kept = two[first_of_each(low[two].astype(np.int64) << 32 | high[two])]
    return np.column_stack([low[kept], high[kept]])


def adjacency(n: int, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the nodes below n: where each one's neighbours begin, those, and their pairs' rows."""
    ends = pairs.ravel()
    start, order = _by_node(int(n), ends.astype(np.int32, copy=False))
    return start, ends[order ^ 1], order >> 1


def _firsts(numbers: np.ndarray) -> np.ndarray:
    """`numbers` were given out in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


@cached()
def _by_node(n: int, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    start = np.zeros(n + 2, np.int64)
    for node in ends:
        if node < n:
            start[node + 2] += 1
    for node in range(n):
        start[node + 2] += start[node + 1]
    order = np.empty(start[-1], np.int64)
    for at, node in enumerate(ends):
        if node < n:
            order[start[node + 1]] = at
            start[node + 1] += 1
    return start[:-1], order
