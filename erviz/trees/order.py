"""An order of a graph's nodes in which each comes after the one that it is best joined to."""

import numpy as np

from erviz.kernels.compiler import cached
from erviz.trees.blocks import find_leader
from erviz.trees.labels import adjacency


def tree_ranks(n: int, pairs: np.ndarray) -> np.ndarray:
    """Each node's place in a walk of the heaviest forest. The `pairs` come with the heaviest first.

    >>> tree_ranks(4, np.array([[3, 1], [0, 2], [1, 2], [0, 3]])).tolist()
    [3, 1, 2, 0]
    """
    forest = pairs[_in_forest(int(n), pairs.astype(np.int32, copy=False))].astype(np.int32)
    start, near, _ = adjacency(n, forest)
    return _walk(start, near, np.append(forest[:, 0], np.arange(n)))


@cached()
def _in_forest(n: int, pairs: np.ndarray) -> np.ndarray:
    leader, taken = np.arange(n), np.zeros(len(pairs), np.bool_)
    for k in range(len(pairs)):
        a, b = find_leader(leader, pairs[k, 0]), find_leader(leader, pairs[k, 1])
        leader[max(a, b)], taken[k] = min(a, b), a != b
    return taken


@cached()
def _walk(start: np.ndarray, near: np.ndarray, roots: np.ndarray) -> np.ndarray:
    rank, queue = np.full(len(start) - 1, -1, np.int32), np.empty(len(start), np.int64)
    done = n = 0
    for root in roots:
        if rank[root] < 0:
            rank[root], queue[n], n = n, root, n + 1
        while done < n:
            for other in near[start[queue[done]] : start[queue[done] + 1]]:
                if rank[other] < 0:
                    rank[other], queue[n], n = n, other, n + 1
            done += 1
    return rank
