"""Groupings as arrays of labels."""

import numpy as np

from erviz.trees.blocks import Edges, join_blocks


def components(n: int, pairs: np.ndarray) -> np.ndarray:
    """For each of n nodes, the lowest node that the pairs connect it to."""
    if not len(pairs):
        return np.arange(n)
    ends, other_ends = pairs.T.astype(np.int64)
    return join_blocks(int(n), Edges(ends, other_ends, np.zeros(len(pairs))), most=int(n))


def lowest_members(labels: np.ndarray) -> np.ndarray:
    """Labels in which each cluster is called after its first member."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse]
