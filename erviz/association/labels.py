"""Groupings as arrays of labels."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def components(n: int, pairs: np.ndarray) -> np.ndarray:
    """For each of n nodes, the lowest node that the pairs connect it to."""
    if not len(pairs):
        return np.arange(n)
    graph = coo_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(n, n))
    return lowest_members(connected_components(graph, directed=False)[1])


def lowest_members(labels: np.ndarray) -> np.ndarray:
    """Labels in which each cluster is called after its first member."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse]
