"""Greedy agglomeration: Bhattacharya and Getoor's, and its twin for pair probabilities."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process, utils

from erviz.data import InputError, Progress, Scenario, limits, natural_key, silent
from erviz.data.numbered import is_numbered
from erviz.dendrogram.result import Dendrogram, Merge


def agglomerate(
    scenario: Scenario, alpha: float = 0.2, *, progress: Progress = silent
) -> Dendrogram:
    """Merge the cheapest two clusters again and again, as Bhattacharya and Getoor do.

    A merge costs (1 − α) · distance + α · (1 − Jaccard index of the clusters that the two deal
    with). Distance is the mean over pairs of aliases, divided by the largest between any two; for
    names it is the edit distance of their sorted words, and for typed records the mean of that
    over the cells that both fill. Clusters that share a transaction never merge.

    Parameters
    ----------
    scenario
        The aliases and the transactions between them.
    alpha
        α, the weight of the network, from 0 to 1.

    Examples
    --------
    >>> import erviz
    >>> print(agglomerate(erviz.example(), alpha=0.2).cut(0.3))
    {1} {2, 9} {3} {4, 5} {6, 7, 8}
    """
    if not isinstance(alpha, Real) or not 0 <= alpha <= 1:
        raise InputError(f"The weight of the network (α) is {alpha!r}. Make alpha from 0 to 1.")
    _check_size(len(scenario.aliases))
    index = {alias: k for k, alias in enumerate(scenario.aliases)}
    linked = np.zeros((len(index), len(index)), bool)
    for source, target, _ in scenario.links():
        linked[index[source], index[target]] = linked[index[target], index[source]] = True
    return _greedy(scenario.aliases, _scaled_distances(scenario), linked, float(alpha), progress)


def likeness(scenario: Scenario) -> pd.DataFrame:
    """A score for each pair that looks at nothing else: 1 − the distance of `agglomerate`."""
    _check_size(len(scenario.aliases))
    aliases = list(scenario.aliases)
    return pd.DataFrame(1 - _scaled_distances(scenario), index=aliases, columns=aliases)


def from_pairs(pairs: pd.DataFrame, impossible: pd.DataFrame | None = None) -> Dendrogram:
    """Average linkage on a square table of pair probabilities; a merge costs 1 − probability.

    Clusters that hold an `impossible` pair between them never merge.
    """
    aliases = tuple(pairs.index)
    _check_size(len(aliases))
    distance = np.clip(1 - pairs.loc[:, pairs.index].to_numpy(float), 0, 1)
    linked = np.zeros(distance.shape, bool)
    if impossible is not None:
        linked = impossible.loc[pairs.index, pairs.index].to_numpy(bool)
    return _greedy(aliases, distance, linked, 0.0, silent)


def _check_size(n_aliases: int) -> None:
    cure = "Use part of the data, such as one entity's neighbourhood."
    limits.enforce(n_aliases, limits.DENDROGRAM_ALIASES, "aliases in a dendrogram", cure)


def _scaled_distances(scenario: Scenario) -> np.ndarray:
    distance = _distances(scenario)
    return distance / (distance.max(initial=0) or 1)


def _distances(scenario: Scenario) -> np.ndarray:
    if scenario.mentions is None:
        return np.linalg.norm(scenario.positions[:, None] - scenario.positions, axis=2)
    if not is_numbered(scenario.mentions):
        return _edit_distances(scenario.aliases)
    mentions = scenario.mentions
    rows = [mentions.names.tolist().index(alias) for alias in scenario.aliases]
    total, shared = np.zeros((2, len(rows), len(rows)))
    for header in mentions.columns.evidence:
        cells = mentions.table[header].str.strip().to_numpy(object)[rows]
        both = np.outer(cells != "", cells != "")
        total += both * _edit_distances(cells)
        shared += both
    return np.where(shared > 0, total / np.maximum(shared, 1), 1)


def _edit_distances(texts: Iterable[str]) -> np.ndarray:
    names = [utils.default_process(text) or text for text in texts]
    return 1 - process.cdist(names, names, scorer=fuzz.token_sort_ratio, dtype=np.float64) / 100


def _greedy(
    aliases: tuple[str, ...],
    distance: np.ndarray,
    linked: np.ndarray,
    alpha: float,
    progress: Progress,
) -> Dendrogram:
    # Ties go to the first pair, so sort: the order of the input must not matter.
    order = np.array(sorted(range(len(aliases)), key=lambda k: natural_key(aliases[k])), int)
    graph = _ClusterGraph(distance[np.ix_(order, order)], linked[np.ix_(order, order)], alpha)
    members: list[tuple[str, ...]] = [(aliases[k],) for k in order]
    merges: list[Merge] = []
    height = 0.0
    while len(merges) < len(aliases) - 1:
        progress(len(merges) / len(aliases), "Merging clusters")
        a, b = sorted(divmod(int(graph.cost.argmin()), len(aliases)))
        cost = float(graph.cost[a, b])
        if cost == np.inf:
            break
        height = max(height, cost)
        merges.append(Merge(members[a], members[b], cost, height))
        members[a] += members[b]
        graph.merge(a, b)
    return Dendrogram(aliases, tuple(merges))


class _ClusterGraph:
    """The cost of merging each two clusters. A cluster lives in the row of its first alias."""

    def __init__(self, distance: np.ndarray, linked: np.ndarray, alpha: float) -> None:
        self.distance, self.linked, self.alpha = distance, linked, alpha
        self.size = np.ones(len(distance))
        self.shared = linked.astype(float) @ linked  # common partners; the diagonal is the degree
        self.cost = np.empty(distance.shape)
        self._price(np.arange(len(distance)))

    def merge(self, a: int, b: int) -> None:
        size, distance, linked, shared = self.size, self.distance, self.linked, self.shared
        mean = (size[a] * distance[a] + size[b] * distance[b]) / (size[a] + size[b])
        distance[a] = distance[:, a] = mean
        size[a], size[b] = size[a] + size[b], 0
        self.cost[b] = self.cost[:, b] = np.inf

        of_a, of_b = np.flatnonzero(linked[a]), np.flatnonzero(linked[b])
        linked[a] = linked[:, a] = linked[a] | linked[b]
        linked[b] = linked[:, b] = False
        partners = np.flatnonzero(linked[a])
        for partners_of_one, change in ((of_a, -1), (of_b, -1), (partners, 1)):
            shared[np.ix_(partners_of_one, partners_of_one)] += change
        shared[a] = shared[:, a] = linked[partners].sum(axis=0)
        # No other cluster's partners have changed.
        self._price(np.append(partners, a))

    def _price(self, rows: np.ndarray) -> None:
        degree, shared = self.shared.diagonal(), self.shared[rows]
        jaccard = shared / np.maximum(degree[rows, None] + degree - shared, 1)
        cost = (1 - self.alpha) * self.distance[rows] + self.alpha * (1 - jaccard)
        cost[self.linked[rows] | (self.size == 0)] = np.inf
        cost[np.arange(len(rows)), rows] = np.inf
        self.cost[rows], self.cost[:, rows] = cost, cost.T
