"""A quick search for one good grouping of a table's rows, to learn from and to start from.

A row that joins a cluster is weighed as the cluster's latest, which costs little however large
the cluster is. Two clusters that merge are weighed exactly, unless one is a giant. A long table is
searched in shards, which share no cluster and so can be worked on at once.
"""

from collections.abc import Callable
from functools import partial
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
from erviz.association.inference.shards import divided, likeliest_first, shard_rows
from erviz.association.kernel import by_reference, inner, kernel
from erviz.parallel.threads import each, together
from erviz.trees.labels import adjacency, lowest_members

MOST_MEMBERS = 200  # of a larger cluster, only so many and the row's own candidates are looked at
GIANT, DWARFED = 1000, 20  # a cluster of so many rows takes in one so much smaller row by row
LIKELY = -4.0  # log odds of a pair whose clusters are tried for a merge


class Clusters(NamedTuple):
    """A grouping as linked lists. A cluster's entries stand at its label."""

    labels: np.ndarray
    after: np.ndarray  # the next row of the same cluster, or −1
    before: np.ndarray
    first: np.ndarray  # (n_rows,) by cluster, −1 if it is empty
    size: np.ndarray
    right: np.ndarray  # its rows from side 1
    score: np.ndarray  # its log weight, or NaN where that has not been worked out
    shard: np.ndarray  # (n_rows,) that of the row, and of the cluster with its number


class Shard(NamedTuple):
    """Some rows, which only join each other, and room for one thread to work on them."""

    number: int
    rows: np.ndarray
    near_start: np.ndarray  # of all rows: the others that each may join, the likeliest first
    near: np.ndarray
    tried: np.ndarray  # keys of merges that were refused
    asked: np.ndarray  # (n_rows,) by cluster, 1 + the last row that was offered it
    members: np.ndarray


class Search:
    """A grouping that can be improved, under one set of rates."""

    def __init__(
        self, cells: Cells, pairs: np.ndarray, scores: np.ndarray, tied: np.ndarray
    ) -> None:
        """`pairs` may be joined and have these log odds. The `tied` pairs always are."""
        n, likeliest = len(cells.codes), likeliest_first(scores)
        self.cells, self.pairs, self.scores = cells, pairs[likeliest], scores[likeliest]
        self._near, shard = together(
            partial(adjacency, n, self.pairs), partial(shard_rows, n, self.pairs, self.scores, tied)
        )
        self._pinned = np.bincount(tied.ravel(), minlength=n) > 0
        self._rows, rows = divided(shard), np.arange(n, dtype=np.int32)
        self._tried = [np.zeros(2 ** (8 * len(own)).bit_length(), np.int64) for own in self._rows]
        self.clusters = Clusters(
            labels=rows.copy(),
            after=np.full(n, -1, np.int32),
            before=np.full(n, -1, np.int32),
            first=rows,
            size=cells.times.astype(np.int64),
            right=cells.times.astype(np.int64) * cells.side,
            score=np.full(n, np.nan),
            shard=shard,
        )
        self._likely = self._within_shards(self.pairs[: np.count_nonzero(scores > LIKELY)])
        if len(tied):
            self._merge(self._within_shards(tied.astype(np.int32)), -inf, 1)

    @property
    def labels(self) -> np.ndarray:
        """The lowest row of each row's cluster."""
        return lowest_members(self.clusters.labels)

    def merge(self, passes: int = 1) -> None:
        """Try the pairs, the likeliest first, and merge their clusters where that is better."""
        self._merge(self._likely, 0.0, passes)

    def sweep(self, noise: float, seed: int) -> None:
        """Move each row to a cluster drawn from its conditional; with no noise, to the best."""

        def work(shard: Shard) -> None:
            free, own_seed = np.zeros_like(shard.rows), seed * len(self._rows) + shard.number
            _sweep(self.cells, self.clusters, shard, self._pinned, free, noise, own_seed)

        self._in_each_shard(work)

    def odds(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Log odds against staying apart: of each row for its own cluster; of each end of each of
        `pairs` for the other's cluster; and of the two clusters for merging."""
        n, (_, near, pair) = len(self._pinned), self._near
        a, b = self.clusters.labels[self.pairs.T].astype(np.int64)
        sizes = np.bincount(self.clusters.labels)
        several = (a != b) & (sizes[a] > 1) & (sizes[b] > 1)
        keys, key = np.unique(
            (np.minimum(a, b) << 32 | np.maximum(a, b))[several], return_inverse=True
        )
        own, offers, gains = np.zeros(n), np.zeros(len(near)), np.zeros(len(keys))

        def work(shard: Shard) -> None:
            _offers(self.cells, self.clusters, shard, np.zeros(n), own, offers)
            _merging_gains(self.cells, self.clusters, shard, cell_scratch(self.cells), keys, gains)

        self._in_each_shard(work)
        joining, merging = np.empty(self.pairs.shape), np.full(len(a), -inf)
        joining[pair, (self.pairs[pair, 0] == near).astype(int)] = offers
        merging[several] = gains[key]
        return own, joining, merging

    def _merge(self, pairs: list[np.ndarray], least: float, passes: int) -> None:
        def work(shard: Shard) -> None:
            room = cell_scratch(self.cells)
            for _ in range(passes):
                _merge(self.cells, self.clusters, shard, room, pairs[shard.number], least)

        self._in_each_shard(work)

    def _within_shards(self, pairs: np.ndarray) -> list[np.ndarray]:
        a, b = self.clusters.shard[pairs.T]
        inside = pairs[a == b]
        return [inside[own] for own in divided(a[a == b], len(self._rows))]

    def _in_each_shard(self, work: Callable[[Shard], None]) -> None:
        def task(k: int) -> None:
            n = len(self._pinned)
            room = np.zeros(n, np.int32), np.zeros(n + MOST_MEMBERS, np.uint32)
            start, near, _ = self._near
            work(Shard(k, self._rows[k], start, near, self._tried[k], *room))

        list(each(task, range(len(self._rows))))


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
def _members(clusters: Clusters, shard: Shard, row: int, cluster: int) -> tuple[int, int]:
    """List the cluster's other rows. Past MOST_MEMBERS come the row's own candidates among them.

    Return how many there are without those, and with them.
    """
    # A member begins with those next to it, which stand near it in the table too.
    first = row if clusters.labels[row] == cluster else clusters.first[cluster]
    member, seen = first, 0
    while seen < MOST_MEMBERS:
        shard.members[seen] = member
        seen += member != row
        member = clusters.after[member] if clusters.after[member] >= 0 else clusters.first[cluster]
        if member == first:
            return seen, seen
    for other in shard.near[shard.near_start[row] : shard.near_start[row + 1]]:
        shard.members[seen] = other
        seen += clusters.labels[other] == cluster
    return MOST_MEMBERS, seen


@inner
def _joining(cells: Cells, clusters: Clusters, shard: Shard, row: int, cluster: int) -> float:
    """The log odds of a row for the other rows of a cluster, against being alone."""
    size, right = clusters.size[cluster], clusters.right[cluster]
    own, own_right = np.int64(cells.times[row]), np.int64(cells.times[row] * cells.side[row])
    if clusters.labels[row] == cluster:
        size, right = size - own, right - own_right
    odds = log_size_prior(cells, size + own, right + own_right)
    odds -= log_size_prior(cells, size, right) + log_size_prior(cells, own, own_right)
    n_drawn, n_members = _members(clusters, shard, row, cluster)
    codes, start, relative, vague = cells.codes, cells.start, cells.relative, cells.vague
    members, times, scale = shard.members, cells.times, max(size / MOST_MEMBERS, 1.0)
    for field in range(len(cells.log_new)):
        u, pull, filled = codes[row, field], 0.0, 0.0
        last, excess, is_hint = -1, 0.0, False
        for k in range(n_members if u >= 0 else 0):
            v = codes[members[k], field]
            if v >= 0 and v != last:
                last, at = v, entry(start, relative, u, v)
                excess = cells.excess[at] if at >= 0 else 0.0
                # Beside other rows, an initial may stand for another name.
                is_hint = at >= 0 and vague[v] and not vague[u] and size > times[members[k]]
            if v >= 0 and not is_hint:
                weight = times[members[k]] * scale if k < n_drawn else 1.0
                pull, filled = pull + weight * excess, filled + weight
        if filled > 0:
            odds += cells.log_new[field] + log1p(pull / filled) / cells.power[field]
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
def _score(cells: Cells, clusters: Clusters, work: CellScratch, cluster: int) -> float:
    if np.isnan(clusters.score[cluster]):
        n_rows = _listed(clusters, work, cluster, np.int64(0))
        clusters.score[cluster] = log_rows(cells, work, n_rows)
    return clusters.score[cluster]


@inner
def _merging(
    cells: Cells, clusters: Clusters, shard: Shard, work: CellScratch, a: int, b: int
) -> float:
    if clusters.size[a] < clusters.size[b]:
        a, b = b, a
    if clusters.size[a] > max(GIANT, DWARFED * clusters.size[b]):
        gain, row = -_score(cells, clusters, work, b), np.int64(clusters.first[b])
        while row >= 0:
            work.rows[0] = row
            gain += log_rows(cells, work, np.int64(1)) + _joining(cells, clusters, shard, row, a)
            row = np.int64(clusters.after[row])
        return gain
    apart = _score(cells, clusters, work, a) + _score(cells, clusters, work, b)
    n_rows = _listed(clusters, work, b, _listed(clusters, work, a, np.int64(0)))
    return log_rows(cells, work, n_rows) - apart


@kernel
def _merge(
    cells: Cells,
    clusters: Clusters,
    shard: Shard,
    work: CellScratch,
    pairs: np.ndarray,
    least: float,
) -> None:
    cells, clusters = by_reference(cells), by_reference(clusters)
    shard, work = by_reference(shard), by_reference(work)
    for k in range(len(pairs)):
        a, b = np.int64(clusters.labels[pairs[k, 0]]), np.int64(clusters.labels[pairs[k, 1]])
        if a == b:
            continue
        if clusters.size[a] < clusters.size[b] or (clusters.size[a] == clusters.size[b] and a > b):
            a, b = b, a
        # A refused merge is tried again only once either side has grown by a good part.
        growth = int(3 * log(clusters.size[a])) * 64 + int(3 * log(clusters.size[b]))
        key = (a * len(clusters.labels) + b) * 4096 + growth + 1
        slot = (a * 40_503 + b * 9_973 + growth * 7_919) & (len(shard.tried) - 1)
        if shard.tried[slot] == key:
            continue
        shard.tried[slot], row = key, np.int64(clusters.first[b])
        if clusters.after[row] < 0:
            gain = _joining(cells, clusters, shard, row, a)
        else:
            gain = _merging(cells, clusters, shard, work, a, b)
        while gain > least and clusters.first[b] >= 0:
            row = np.int64(clusters.first[b])
            _remove(cells, clusters, row)
            _add(cells, clusters, row, a)


@kernel
def _sweep(
    cells: Cells,
    clusters: Clusters,
    shard: Shard,
    pinned: np.ndarray,
    free: np.ndarray,
    noise: float,
    seed: int,
) -> None:
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
    np.random.seed(seed)
    n_free = 0
    for label in shard.rows:
        if clusters.first[label] < 0:
            free[n_free], n_free = label, n_free + 1
    for row in shard.rows:
        own = shard.near[shard.near_start[row] : shard.near_start[row + 1]]
        if pinned[row] or not len(own):
            continue
        _remove(cells, clusters, row)
        if clusters.first[clusters.labels[row]] < 0:
            free[n_free], n_free = clusters.labels[row], n_free + 1
        clusters.labels[row] = -1
        best, top = np.int64(-1), -noise * log(-log(np.random.random() + 1e-300))
        for other in own:
            cluster = np.int64(clusters.labels[other])
            if clusters.shard[other] == shard.number and shard.asked[cluster] != row + 1:
                shard.asked[cluster] = row + 1
                gain = _joining(cells, clusters, shard, row, cluster)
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
    shard: Shard,
    by_cluster: np.ndarray,
    own: np.ndarray,
    offers: np.ndarray,
) -> None:
    """It changes no cluster, so those of other shards are on offer too."""
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
    for row in shard.rows:
        for at in range(shard.near_start[row], shard.near_start[row + 1]):
            cluster = np.int64(clusters.labels[shard.near[at]])
            if shard.asked[cluster] != row + 1:
                shard.asked[cluster] = row + 1
                by_cluster[cluster] = _joining(cells, clusters, shard, row, cluster)
            offers[at] = by_cluster[cluster]
        home = clusters.labels[row]
        own[row] = by_cluster[home] if shard.asked[home] == row + 1 else 0.0


@kernel
def _merging_gains(
    cells: Cells,
    clusters: Clusters,
    shard: Shard,
    work: CellScratch,
    keys: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Two threads may both fill in a cluster's score, which is the same for both."""
    cells, clusters = by_reference(cells), by_reference(clusters)
    shard, work = by_reference(shard), by_reference(work)
    for k in range(len(keys)):
        if clusters.shard[keys[k] >> 32] == shard.number:
            gains[k] = _merging(cells, clusters, shard, work, keys[k] >> 32, keys[k] & (2**32 - 1))
