"""Group types into entities by average linkage, and choose where to stop.

The components of the best tree will not do: one short name, such as "Clinton", chains together
everyone who bears it.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from erviz.data import Progress, silent
from erviz.phylogeny.blocks import Edges, dense_blocks, join_blocks

_MARGIN = 3.0  # a pair this far under the threshold is as bad as no candidate
_WEAKEST = -8.0
_THRESHOLDS = (-5.0, 8.0)
_CERTAIN = 1e9  # the affinity of two names that are labelled as one entity


class Linkage:
    """The clusters of one list, at any threshold t on the strength of a pair."""

    def __init__(
        self, texts: Sequence[str], strengths: Edges, entities: np.ndarray | None = None
    ) -> None:
        """`entities` numbers the types whose entity is known, with -1 for the rest."""
        self._n = len(texts)
        edges = strengths.where(strengths.values > _WEAKEST)
        self.blocks = join_blocks(self._n, edges)
        self._edges = edges
        self._dense = list(dense_blocks(self.blocks, edges))

    def clusters(self, threshold: float) -> np.ndarray:
        """Each type's cluster, named after its first type."""
        labels = np.arange(self._n)
        affinities = np.maximum(self._edges.values - threshold + _MARGIN, 0)
        for names, numbers, cells in self._dense:
            affinity = np.zeros((len(names), len(names)))
            affinity[cells] = affinities[numbers]
            labels[names] = names[average_linkage(np.maximum(affinity, affinity.T), _MARGIN)]
        return labels

    def threshold(self, progress: Progress = silent) -> float:
        """A list with few variants needs more evidence for each: iterate from the share found."""
        threshold = 0.0
        for step in range(5):
            progress(step / 5, "Grouping names")
            found = len(np.unique(self.clusters(threshold)))
            threshold = float(
                np.clip(3 * np.log((found + 1) / (self._n - found + 1)), *_THRESHOLDS)
            )
        return threshold


@njit(nogil=True, cache=True)
def average_linkage(affinity: np.ndarray, least: float) -> np.ndarray:
    """Merge the two groups with the largest mean affinity while that is at least `least`.

    Returns each row's group, named after its first row. Overwrites `affinity`.
    """
    n = len(affinity)
    group, size = np.arange(n), np.ones(n)
    nearest, closeness = np.full(n, -1), np.full(n, -np.inf)
    a = b = -1
    while True:
        best = 0
        for row in range(n):
            # A mean is never above its parts, so only these rows can have a new nearest.
            if size[row] and (row == a or nearest[row] == a or nearest[row] == b):
                closeness[row] = -np.inf
                for other in range(n):
                    if size[other] and other != row and affinity[row, other] > closeness[row]:
                        nearest[row], closeness[row] = other, affinity[row, other]
            if closeness[row] > closeness[best]:
                best = row
        if closeness[best] < least:
            return group
        a, b = min(best, nearest[best]), max(best, nearest[best])
        for row in range(n):
            mean = (size[a] * affinity[a, row] + size[b] * affinity[b, row]) / (size[a] + size[b])
            affinity[a, row] = affinity[row, a] = mean
            if group[row] == b:
                group[row] = a
        size[a] += size[b]
        size[b], closeness[b] = 0, -np.inf
