"""A quick search for one good grouping of a table's rows, to learn from and to start from.

A row that joins a cluster is weighed as the cluster's latest, which costs little however large
the cluster is. Two clusters that merge are weighed exactly.
"""

from math import inf, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.evidence.cells import (
    BARRED,
    PLAINLY_ONE,
    Cells,
    CellScratch,
    cell_scratch,
    entry,
    log_rows,
    log_size_prior,
)
from erviz.association.kernel import by_reference, inner, kernel
from erviz.association.labels import lowest_members

MOST_MEMBERS = 200  # of a larger cluster, only so many and the row's own candidates are looked at


class Clusters(NamedTuple):
    """A grouping as linked lists. A cluster's entries stand at its label."""

    labels: np.ndarray
    after: np.ndarray  # the next row of the same cluster, or −1
    before: np.ndarray
    first: np.ndarray  # (n_rows,) by cluster, −1 if it is empty
    size: np.ndarray
    right: np.ndarray  # its rows from side 1
    score: np.ndarray  # its log weight, or NaN where that has not been worked out
    asked: np.ndarray  # the last row that was offered it
    tried: np.ndarray  # keys of merges that were refused
    pull: np.ndarray  # (n_fields,)
    filled: np.ndarray


class Search:
    """A grouping that can be improved, under one set of rates."""

    def __init__(
        self, cells: Cells, pairs: np.ndarray, scores: np.ndarray, tied: np.ndarray
    ) -> None:
        """`pairs` may be joined and have these log odds. The `tied` pairs always are."""
        n, n_fields = cells.codes.shape
        rows, none = np.arange(n, dtype=np.int32), np.full(n, -1, np.int32)
        self.cells, self.work = cells, cell_scratch(cells)
        likeliest = np.argsort(-scores, kind="stable")
        self.pairs, self.scores = pairs[likeliest], scores[likeliest]
        self.n_likely = int(np.count_nonzero(scores > -4))
        ends = self.pairs.ravel()
        order = np.argsort(ends, kind="stable")
        self.near = np.searchsorted(ends[order], np.arange(n + 1)), ends[order ^ 1]
        self.clusters = Clusters(
            labels=rows.copy(),
            after=none.copy(),
            before=none.copy(),
            first=rows.copy(),
            size=cells.times.astype(np.int64),
            right=cells.times.astype(np.int64) * cells.side,
            score=np.full(n, np.nan),
            asked=none.copy(),
            tried=np.zeros(2 ** (8 * n).bit_length(), np.int64),
            pull=np.zeros(n_fields),
            filled=np.zeros(n_fields),
        )
        self.pinned = np.bincount(tied.ravel(), minlength=n) > 0
        self._merge(tied.astype(np.int32), -inf)

    @property
    def labels(self) -> np.ndarray:
        """The lowest row of each row's cluster."""
        return lowest_members(self.clusters.labels)

    def merge(self) -> None:
        """Try the pairs, the likeliest first, and merge their clusters where that is better."""
        self._merge(self.pairs[: self.n_likely], 0.0)

    def sweep(self, noise: float, seed: int) -> None:
        """Move each row to a cluster drawn from its conditional; with no noise, to the best."""
        free = np.zeros(len(self.pinned) + 1, np.int32)
        _sweep(self.cells, self.clusters, *self.near, self.pinned, free, noise, seed)

    def odds(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Log odds against staying apart: of each row for its own cluster; of each end of each of
        `pairs` for the other's cluster; and of the two clusters for merging."""
        own, offers = np.zeros(len(self.pinned)), np.zeros(len(self.near[1]))
        _offers(self.cells, self.clusters, *self.near, np.zeros(len(own)), own, offers)
        joining = np.empty(len(offers))
        joining[np.argsort(self.pairs.ravel(), kind="stable")] = offers
        a, b = self.clusters.labels[self.pairs.T].astype(np.int64)
        sizes = np.bincount(self.clusters.labels)
        several = (a != b) & (sizes[a] > 1) & (sizes[b] > 1)
        keys, key = np.unique(
            (np.minimum(a, b) << 32 | np.maximum(a, b))[several], return_inverse=True
        )
        gains, merging = np.zeros(len(keys)), np.full(len(a), -inf)
        _merging_gains(self.cells, self.clusters, self.work, keys, gains)
        merging[several] = gains[key]
        return own, joining.reshape(-1, 2), merging

    def _merge(self, pairs: np.ndarray, least: float) -> None:
        _merge(self.cells, self.clusters, self.work, *self.near, pairs, least)


@inner
def _add(cells: Cells, clusters: Clusters, row: int, cluster: int) -> None:
    head = clusters.first[cluster]
    clusters.labels[row], clusters.after[row], clusters.before[row] = cluster, head, -1
    if head >= 0:
        clusters.before[head] = row
    clusters.first[cluster], clusters.score[cluster] = row, np.nan
    clusters.size[cluster] += cells.times[row]
    clusters.right[cluster] += cells.times[row] * cells.side[row]


@inner
def _remove(cells: Cells, clusters: Clusters, row: int) -> None:
    cluster, after, before = clusters.labels[row], clusters.after[row], clusters.before[row]
    if after >= 0:
        clusters.before[after] = before
    if before >= 0:
        clusters.after[before] = after
    else:
        clusters.first[cluster] = after
    clusters.score[cluster] = np.nan
    clusters.size[cluster] -= cells.times[row]
    clusters.right[cluster] -= cells.times[row] * cells.side[row]


@inner
def _look_at(cells: Cells, clusters: Clusters, row: int, member: int, times: float) -> None:
    for field in range(len(cells.log_new)):
        u, v = cells.codes[row, field], cells.codes[member, field]
        if u >= 0 and v >= 0:
            at = entry(cells.start, cells.relative, u, v)
            has_mates = clusters.size[clusters.labels[member]] > cells.times[member]
            if at >= 0 and cells.vague[v] and not cells.vague[u] and has_mates:
                continue  # that initial may stand for another name
            clusters.filled[field] += times
            if at >= 0:
                clusters.pull[field] += times * cells.excess[at]


@inner
def _joining(cells: Cells, clusters: Clusters, near: np.ndarray, row: int, cluster: int) -> float:
    """The log odds of a row, which is in no cluster or another, for this one against none."""
    size, right = clusters.size[cluster], clusters.right[cluster]
    own, own_right = np.int64(cells.times[row]), np.int64(cells.times[row] * cells.side[row])
    odds = log_size_prior(cells, size + own, right + own_right)
    odds -= log_size_prior(cells, size, right) + log_size_prior(cells, own, own_right)
    clusters.pull[:], clusters.filled[:] = 0.0, 0.0
    member, seen = clusters.first[cluster], 0
    while member >= 0 and seen < MOST_MEMBERS:
        _look_at(cells, clusters, row, member, cells.times[member] * max(size / MOST_MEMBERS, 1.0))
        member, seen = clusters.after[member], seen + 1
    if member >= 0:
        for other in near:
            if clusters.labels[other] == cluster:
                _look_at(cells, clusters, row, other, 1.0)
    for field in range(len(cells.log_new)):
        if clusters.filled[field] > 0:
            mean = log1p(clusters.pull[field] / clusters.filled[field]) / cells.power[field]
            odds += cells.log_new[field] + mean
    kin, is_plain = 0.0, False
    for at in range(cells.kin_start[row], cells.kin_start[row + 1]):
        if clusters.labels[cells.kin[at]] == cluster:
            kin = max(kin, cells.kin_cost[at])
            is_plain |= cells.kin_cost[at] == PLAINLY_ONE
    return odds if is_plain and kin < BARRED else odds - kin


@inner
def _listed(clusters: Clusters, work: CellScratch, cluster: int, n_rows: int) -> int:
    row = clusters.first[cluster]
    while row >= 0:
        work.rows[n_rows] = row
        row, n_rows = clusters.after[row], n_rows + 1
    return n_rows


@inner
def _merging(cells: Cells, clusters: Clusters, work: CellScratch, a: int, b: int) -> float:
    none = np.int64(0)
    for cluster in (a, b):
        if np.isnan(clusters.score[cluster]):
            clusters.score[cluster] = log_rows(cells, work, _listed(clusters, work, cluster, none))
    n_rows = _listed(clusters, work, b, _listed(clusters, work, a, none))
    return log_rows(cells, work, n_rows) - clusters.score[a] - clusters.score[b]


@kernel
def _merge(
    cells: Cells,
    clusters: Clusters,
    work: CellScratch,
    near_start: np.ndarray,
    near: np.ndarray,
    pairs: np.ndarray,
    least: float,
) -> None:
    cells, clusters, work = by_reference(cells), by_reference(clusters), by_reference(work)
    for k in range(len(pairs)):
        a, b = np.int64(clusters.labels[pairs[k, 0]]), np.int64(clusters.labels[pairs[k, 1]])
        if a == b:
            continue
        if clusters.size[a] < clusters.size[b] or (clusters.size[a] == clusters.size[b] and a > b):
            a, b = b, a
        # A refused merge is tried again only once either side has grown by a good part.
        growth = int(3 * log(clusters.size[a])) * 64 + int(3 * log(clusters.size[b]))
        key = (a * len(clusters.labels) + b) * 4096 + growth + 1
        slot = (a * 40_503 + b * 9_973 + growth * 7_919) & (len(clusters.tried) - 1)
        if clusters.tried[slot] == key:
            continue
        clusters.tried[slot], row = key, np.int64(clusters.first[b])
        if clusters.after[row] < 0:
            gain = _joining(cells, clusters, near[near_start[row] : near_start[row + 1]], row, a)
        else:
            gain = _merging(cells, clusters, work, a, b)
        while gain > least and clusters.first[b] >= 0:
            row = np.int64(clusters.first[b])
            _remove(cells, clusters, row)
            _add(cells, clusters, row, a)


@kernel
def _sweep(
    cells: Cells,
    clusters: Clusters,
    near_start: np.ndarray,
    near: np.ndarray,
    pinned: np.ndarray,
    free: np.ndarray,
    noise: float,
    seed: int,
) -> None:
    cells, clusters = by_reference(cells), by_reference(clusters)
    np.random.seed(seed)
    n_free = 0
    for label in range(len(pinned)):
        clusters.asked[label] = -1
        if clusters.first[label] < 0:
            free[n_free], n_free = label, n_free + 1
    for row in range(len(pinned)):
        own = near[near_start[row] : near_start[row + 1]]
        if pinned[row] or not len(own):
            continue
        _remove(cells, clusters, row)
        if clusters.first[clusters.labels[row]] < 0:
            free[n_free], n_free = clusters.labels[row], n_free + 1
        best, top = np.int64(-1), -noise * log(-log(np.random.random() + 1e-300))
        for other in own:
            cluster = np.int64(clusters.labels[other])
            if clusters.asked[cluster] != row:
                clusters.asked[cluster] = row
                gain = _joining(cells, clusters, own, row, cluster)
                gain -= noise * log(-log(np.random.random() + 1e-300))
                if gain > top:
                    best, top = cluster, gain
        if best < 0:
            n_free -= 1
            best = np.int64(free[n_free])
        _add(cells, clusters, row, best)


@kernel
def _offers(
    cells: Cells,
    clusters: Clusters,
    near_start: np.ndarray,
    near: np.ndarray,
    by_cluster: np.ndarray,
    own: np.ndarray,
    offers: np.ndarray,
) -> None:
    cells, clusters = by_reference(cells), by_reference(clusters)
    clusters.asked[:] = -1
    for row in range(len(own)):
        home, listed = np.int64(clusters.labels[row]), near[near_start[row] : near_start[row + 1]]
        _remove(cells, clusters, row)
        for at in range(near_start[row], near_start[row + 1]):
            cluster = np.int64(clusters.labels[near[at]])
            if clusters.asked[cluster] != row:
                clusters.asked[cluster] = row
                by_cluster[cluster] = _joining(cells, clusters, listed, row, cluster)
            offers[at] = by_cluster[cluster]
        own[row] = by_cluster[home] if clusters.asked[home] == row else 0.0
        _add(cells, clusters, row, home)


@kernel
def _merging_gains(
    cells: Cells, clusters: Clusters, work: CellScratch, keys: np.ndarray, gains: np.ndarray
) -> None:
    cells, clusters, work = by_reference(cells), by_reference(clusters), by_reference(work)
    for k in range(len(keys)):
        gains[k] = _merging(cells, clusters, work, keys[k] >> 32, keys[k] & (2**32 - 1))
