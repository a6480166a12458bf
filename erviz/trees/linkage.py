"""Group types into entities by average linkage, and choose where to stop.

The components of the best tree will not do: one short name, such as a bare surname, chains together
everyone who bears it.
"""

from collections.abc import Sequence

import numpy as np

from erviz.data import Progress, silent
from erviz.kernels.compiler import cached
from erviz.trees.blocks import Edges, dense_blocks, join_blocks
from erviz.trees.penalties import costs, doubts, find_conflicts, is_short

MARGIN = 1.0  # a pair this far under the threshold is as bad as no candidate
_LOWEST, _HIGHEST = -4.0, 8.0  # thresholds
_LEAST_LOG_ODDS = 2.0  # in a short list, where ln N asks for almost nothing
_OFFSET, _SLOPE = -1.5, 3.5  # of the threshold, against the log odds that a type starts a cluster
_UNRELATED = -40.0  # even a short list looks for no conflict in a weaker pair
_CERTAIN = 1e9  # the affinity of two names that are labelled as one entity


class Linkage:
    """The clusters of one list, at any threshold t on the strength of a pair.

    The affinity of two types is max(0, s - t + 1), with s taken the stronger way round and less the
    cost of any conflict. Groups merge while their mean affinity is at least 1.
    """

    def __init__(
        self,
        texts: Sequence[str],
        strengths: Edges,
        entities: np.ndarray | None = None,
        progress: Progress = silent,
    ) -> None:
        """`entities` numbers the types whose entity is known, with -1 for the rest."""
        self._n = len(texts)
        self._entities = entities
        pairs, pair_of_edge = _undirected(strengths, self._n)
        if entities is not None:
            labelled = entities[pairs.parents]
            pairs.values[(labelled >= 0) & (labelled == entities[pairs.children])] = _CERTAIN
        relevant = pairs.values > (_UNRELATED if is_short(self._n) else _LOWEST - MARGIN)
        conflicts = np.zeros(len(pairs), dtype=int)
        examined = relevant & (pairs.values < _CERTAIN)
        conflicts[examined] = find_conflicts(texts, pairs.where(examined), progress)
        # For each of `strengths`, so that the probabilities of parents agree with the clusters.
        against = doubts(conflicts, pairs.values, self._n)
        self.penalties = (costs(conflicts) + against)[pair_of_edge]

        pairs = pairs.valued(pairs.values - costs(conflicts)).where(relevant)
        self._pairs, self._against = pairs, against[relevant]
        blocks = join_blocks(self._n, pairs.where(pairs.values > _LOWEST - MARGIN))
        self._dense = list(dense_blocks(blocks, pairs))

    def affinities(self, threshold: float) -> Edges:
        """For each pair, the lower type first, by how much it is over the threshold.

        One far under it stands at −MARGIN, as a pair that is no candidate does.
        """
        excess = np.maximum(self._pairs.values - threshold, -MARGIN)
        return self._pairs.valued(excess - self._against)

    def clusters(self, threshold: float) -> np.ndarray:
        """Each type's cluster, named after its first type."""
        labels = np.arange(self._n)
        affinities = self.affinities(threshold).values + MARGIN
        for names, numbers, cells in self._dense:
            affinity = np.zeros((len(names), len(names)))
            affinity[cells] = affinity.T[cells] = affinities[numbers]
            if self._entities is not None:
                known = self._entities[names]
                affinity[np.outer(known >= 0, known >= 0) & (known != known[:, None])] = -np.inf
            labels[names] = names[average_linkage(affinity, MARGIN)]
        return labels

    def threshold(self, progress: Progress = silent) -> float:
        """Iterate from the share of types that start a cluster: few variants call for caution."""
        threshold, lowest = 0.0, max(_LOWEST, _LEAST_LOG_ODDS - np.log(self._n))
        for step in range(5):
            progress(step / 5, "Grouping names")
            found = len(np.unique(self.clusters(threshold)))
            odds = (found + 1) / (self._n - found + 1)
            threshold = float(np.clip(_OFFSET + _SLOPE * np.log(odds), lowest, _HIGHEST))
        return threshold


def _undirected(edges: Edges, n: int) -> tuple[Edges, np.ndarray]:
    """Each pair once, with the larger of its two values, and the number of each edge's pair."""
    keys = np.minimum(edges.parents, edges.children) * n + np.maximum(edges.parents, edges.children)
    keys, pair = np.unique(keys, return_inverse=True)
    values = np.full(len(keys), -np.inf)
    np.maximum.at(values, pair, edges.values)
    return Edges(keys // n, keys % n, values), pair


@cached()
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
