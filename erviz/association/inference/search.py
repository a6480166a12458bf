"""A quick search for one good grouping of a table's distinct rows, to learn from and start from.

Every move is judged by the difference that it makes to the clusters' weights. A long table is
searched in shards, which share no cluster and so can be worked on at once.
"""

from collections.abc import Callable
from math import inf, log
from typing import NamedTuple

import numpy as np

from erviz.association.evidence.cells import (
    Cells,
    CellScratch,
    add_row,
    cell_scratch,
    is_forbidden,
    log_rows,
    log_size_prior,
    log_whole_names,
    put_in_order,
)
from erviz.association.inference.shards import divided, shard_rows
from erviz.association.kernel import RULED_OUT, by_reference, inner, kernel
from erviz.parallel.threads import each
from erviz.trees.labels import lowest_members

# Weighing a cluster costs as much as it has rows. So a few rows join a large one as its latest,
# and are weighed against only their own candidates in it and some other members.
LARGE, DWARFED, SOME_MEMBERS = 64, 8, 16
LIKELY = -6.0  # log odds of a pair whose clusters are tried for a merge
CLEAR_FOR_MOVES = 5.0  # see `Search.odds`


class Offers(NamedTuple):
    """The pairs of rows that may be joined, the likeliest first."""

    cells: Cells
    pairs: np.ndarray
    scores: np.ndarray  # their log odds
    pair: np.ndarray  # the one that each entry of `cells.near` stands for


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
    scores: np.ndarray  # the log odds of each of those pairs
    tried: np.ndarray  # keys of merges that were refused
    asked: np.ndarray  # (n_rows,) by cluster, 1 + the last row that was offered it
    offered: np.ndarray  # and the log odds of that
    movers: np.ndarray  # the rows that a move is about
    work: CellScratch


class Odds(NamedTuple):
    """Log odds against staying apart."""

    own: np.ndarray  # (n_rows,) of each row for the rest of its cluster; 0 if it is alone
    joining: np.ndarray  # (n_pairs, 2) of each end of each pair for the other's cluster


class Search:
    """A grouping that can be improved, under one set of rates."""

    def __init__(self, offers: Offers, tied: np.ndarray) -> None:
        """The `tied` pairs of rows are joined from the start."""
        cells, pairs, scores, pair = offers
        n = len(cells.original)
        self.cells, self.pairs, self.scores = cells, pairs, scores
        self._near, shard = (cells.near_start, cells.near, pair), shard_rows(n, pairs, scores, tied)
        self._near_scores = scores[self._near[2]]
        self._pinned = np.bincount(tied.ravel(), minlength=n) > 0
        self._rows, rows = divided(shard), np.arange(n, dtype=np.int32)
        self._tried = [np.zeros(2 ** (8 * len(own)).bit_length(), np.int64) for own in self._rows]
        self.clusters = Clusters(
            labels=rows.copy(),
            after=np.full(n, -1, np.int32),
            before=np.full(n, -1, np.int32),
            first=rows,
            size=np.ones(n, np.int64),
            right=cells.side.astype(np.int64),
            score=np.full(n, np.nan),
            shard=shard,
        )
        self._likely = self._within_shards(pairs[: np.count_nonzero(scores > LIKELY)])
        if len(tied):
            self._merge(self._within_shards(tied.astype(np.int32)), -inf, 1)

    @property
    def labels(self) -> np.ndarray:
        """The lowest row of each row's cluster. A repeat is alone."""
        return lowest_members(self.clusters.labels)

    def merge(self, passes: int = 1) -> None:
        """Try the pairs, the likeliest first, and merge their clusters where that is better."""
        self._merge(self._likely, 0.0, passes)

    def sweep(self) -> None:
        """Move each row to the cluster that suits it best."""
        self._in_each_shard(
            lambda shard: _sweep(
                self.cells, self.clusters, shard, self._pinned, np.zeros_like(shard.rows)
            )
        )

    def odds(self, clear: float = inf) -> Odds:
        """What each row makes of each cluster that holds one of its candidates.

        Weighing a cluster is slow. So where a row's likeliest pair in it leads or trails the
        row's other choices by more than `clear`, the log odds of that pair stand in.
        """
        _, near, pair = self._near
        own, offers = np.zeros(len(self._pinned)), np.zeros(len(near))
        self._in_each_shard(
            lambda shard: _offers(self.cells, self.clusters, shard, clear, own, offers)
        )
        own[self._pinned] = -RULED_OUT
        joining = np.empty(self.pairs.shape)
        joining[pair, (self.pairs[pair, 0] == near).astype(int)] = offers
        return Odds(own, joining)

    def merging(self) -> np.ndarray:
        """The log odds of merging each pair's clusters, where those are two of several rows."""
        a, b = self.clusters.labels[self.pairs.T].astype(np.int64)
        several = (a != b) & (self.clusters.size[a] > 1) & (self.clusters.size[b] > 1)
        keys, key = np.unique(
            (np.minimum(a, b) << 32 | np.maximum(a, b))[several], return_inverse=True
        )
        gains, merging = np.zeros(len(keys)), np.full(len(a), -inf)
        self._in_each_shard(lambda shard: _gains(self.cells, self.clusters, shard, keys, gains))
        merging[several] = gains[key]
        return merging

    def _merge(self, pairs: list[np.ndarray], least: float, passes: int) -> None:
        def work(shard: Shard) -> None:
            for _ in range(passes):
                _merge(self.cells, self.clusters, shard, pairs[shard.number], least)

        self._in_each_shard(work)

    def _within_shards(self, pairs: np.ndarray) -> list[np.ndarray]:
        a, b = self.clusters.shard[pairs.T]
        inside = pairs[a == b]
        return [inside[own] for own in divided(a[a == b], len(self._rows))]

    def _in_each_shard(self, work: Callable[[Shard], None]) -> None:
        def task(k: int) -> None:
            n, (start, near, _) = len(self._pinned), self._near
            room = np.zeros(n, np.int32), np.zeros(n), np.zeros(n, np.int64)
            own = k, self._rows[k], start, near, self._near_scores, self._tried[k]
            work(Shard(*own, *room, cell_scratch(self.cells)))

        list(each(task, range(len(self._rows))))


@inner
def _move(cells: Cells, clusters: Clusters, row: int, cluster: int) -> None:
    left, after, before = clusters.labels[row], clusters.after[row], clusters.before[row]
    if after >= 0:
        clusters.before[after] = before
    if before >= 0:
        clusters.after[before] = after
    else:
        clusters.first[left] = after
    head = clusters.first[cluster]
    clusters.labels[row], clusters.after[row], clusters.before[row] = cluster, head, -1
    if head >= 0:
        clusters.before[head] = row
    clusters.first[cluster] = row
    for changed, step in ((np.int64(left), -1), (np.int64(cluster), 1)):
        clusters.score[changed] = np.nan
        clusters.size[changed] += step
        clusters.right[changed] += step * cells.side[row]


@inner
def _listed(clusters: Clusters, cluster: int, without: int, most: int, rows: np.ndarray) -> int:
    """Put up to `most` of a cluster's rows in `rows`, and return how many they are."""
    row, n = clusters.first[cluster], 0
    while row >= 0 and n < most:
        rows[n] = row
        row, n = clusters.after[row], n + (row != without)
    return n


@inner
def _score(cells: Cells, clusters: Clusters, work: CellScratch, cluster: int) -> float:
    """Two threads may both fill in a cluster's score, which is the same for both."""
    if np.isnan(clusters.score[cluster]):
        n_rows = _listed(clusters, cluster, np.int64(-1), clusters.size[cluster], work.rows)
        clusters.score[cluster] = log_rows(cells, work, n_rows, n_rows > 0)
    return clusters.score[cluster]


@inner
def _joining_a_large(cells: Cells, clusters: Clusters, shard: Shard, n: int, cluster: int) -> float:
    """The log weight that the first n `shard.movers` add to a cluster, as its latest rows."""
    work, movers = shard.work, shard.movers[:n]
    size, right, moved = clusters.size[cluster], clusters.right[cluster], 0
    for row in movers:
        moved += cells.side[row]
    if clusters.labels[movers[0]] == cluster:
        size, right = size - n, right - moved
    elif len(cells.barred) or cells.marks.shape[1]:
        n_rows = _listed(clusters, cluster, np.int64(-1), size, work.rows)
        for k in range(n):
            work.rows[n_rows + k] = movers[k]
        if is_forbidden(cells, work, n_rows + n):
            return RULED_OUT
    n_rows = _listed(clusters, cluster, movers[0], np.int64(SOME_MEMBERS), work.rows)
    for row in work.rows[:n_rows]:
        work.inside[row] = 1
    for row in movers:
        for other in shard.near[shard.near_start[row] : shard.near_start[row + 1]]:
            if clusters.labels[other] == cluster and not work.inside[other]:
                work.rows[n_rows], work.inside[other], n_rows = other, 1, n_rows + 1
    for row in work.rows[:n_rows]:
        work.inside[row] = 0
    put_in_order(cells, movers)
    for k, row in enumerate(work.rows[:n_rows]):
        add_row(cells, work, row, k)
    total = log_size_prior(cells, size + n, right + moved) - log_size_prior(cells, size, right)
    for k, row in enumerate(movers):
        total += log(add_row(cells, work, row, size + k))
        work.rows[n_rows + k] = row
    for row in work.rows[: n_rows + n]:
        work.inside[row] = 0
    return total + log_whole_names(cells, work, n_rows + n) - log_whole_names(cells, work, n_rows)


@inner
def _joining(cells: Cells, clusters: Clusters, shard: Shard, row: int, cluster: int) -> float:
    """The log odds of a row for the other rows of a cluster, against being alone."""
    work, size = shard.work, clusters.size[cluster]
    alone = log_size_prior(cells, np.int64(1), np.int64(cells.side[row]))
    if size > LARGE:
        shard.movers[0] = row
        return _joining_a_large(cells, clusters, shard, np.int64(1), cluster) - alone
    score = _score(cells, clusters, work, cluster)
    n_rows = _listed(clusters, cluster, row, size, work.rows)
    if n_rows < size:
        return score - log_rows(cells, work, n_rows, n_rows > 0) - alone if n_rows else 0.0
    work.rows[n_rows] = row
    return log_rows(cells, work, n_rows + 1, n_rows > 0) - score - alone


@inner
def _dwarfs(large: int, small: int) -> bool:
    return large > max(LARGE, DWARFED * small)


@inner
def _merging(cells: Cells, clusters: Clusters, shard: Shard, a: int, b: int) -> float:
    if clusters.size[a] < clusters.size[b]:
        a, b = b, a
    work, nobody, large, small = shard.work, np.int64(-1), clusters.size[a], clusters.size[b]
    apart = _score(cells, clusters, work, b)
    if _dwarfs(large, small):
        _listed(clusters, b, nobody, small, shard.movers)
        return _joining_a_large(cells, clusters, shard, small, a) - apart
    apart += _score(cells, clusters, work, a)
    _listed(clusters, a, nobody, large, work.rows)
    _listed(clusters, b, nobody, small, work.rows[large:])
    return log_rows(cells, work, large + small, small > 0) - apart


@inner
def _at_best(clusters: Clusters, shard: Shard, at: int) -> float:
    """The log odds for the cluster of the candidate `at`, if all its rows were as alike."""
    return shard.scores[at] + log(clusters.size[clusters.labels[shard.near[at]]])


@inner
def _staying(cells: Cells, clusters: Clusters, shard: Shard, row: int, clear: float) -> float:
    """The log odds of a row for its own cluster. See `Search.odds` for `clear`."""
    home, first = np.int64(clusters.labels[row]), shard.near_start[row]
    at, last = first, shard.near_start[row + 1]
    while at < last and clusters.labels[shard.near[at]] == home:
        at += 1
    rival = max(_at_best(clusters, shard, at), 0.0) if at < last else 0.0
    is_clear = at > first and shard.scores[first] > rival + clear
    shard.asked[home] = row + 1
    shard.offered[home] = (
        shard.scores[first] if is_clear else _joining(cells, clusters, shard, row, home)
    )
    return shard.offered[home]


@inner
def _offer(
    cells: Cells, clusters: Clusters, shard: Shard, row: int, at: int, least: float
) -> float:
    """Those for the cluster of the candidate `at`, or the pair's if it is far from the `least`."""
    cluster = np.int64(clusters.labels[shard.near[at]])
    if shard.asked[cluster] != row + 1:
        shard.asked[cluster], shard.offered[cluster] = row + 1, shard.scores[at]
        if _at_best(clusters, shard, at) > least:
            shard.offered[cluster] = _joining(cells, clusters, shard, row, cluster)
    return shard.offered[cluster]


@kernel
def _merge(cells: Cells, clusters: Clusters, shard: Shard, pairs: np.ndarray, least: float) -> None:
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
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
        if shard.tried[slot] != key:
            shard.tried[slot], gain = key, _merging(cells, clusters, shard, a, b)
            if gain > least:
                score = clusters.score[a] + clusters.score[b] + gain
                is_exact = not _dwarfs(clusters.size[a], clusters.size[b])
                while clusters.first[b] >= 0:
                    _move(cells, clusters, np.int64(clusters.first[b]), a)
                clusters.score[a] = score if is_exact else np.nan


@kernel
def _sweep(
    cells: Cells, clusters: Clusters, shard: Shard, pinned: np.ndarray, free: np.ndarray
) -> None:
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
    n_free = 0
    for label in shard.rows:
        if clusters.first[label] < 0:
            free[n_free], n_free = label, n_free + 1
    for row in shard.rows:
        if pinned[row]:
            continue
        home = best = np.int64(clusters.labels[row])
        top = _staying(cells, clusters, shard, np.int64(row), CLEAR_FOR_MOVES)
        if top < 0:
            best, top = np.int64(-1), 0.0
        for at in range(shard.near_start[row], shard.near_start[row + 1]):
            if clusters.shard[shard.near[at]] == shard.number:
                gain = _offer(cells, clusters, shard, row, at, top - CLEAR_FOR_MOVES)
                if gain > top + 1e-9:
                    best, top = np.int64(clusters.labels[shard.near[at]]), gain
        if best < 0:
            n_free -= 1
            best = np.int64(free[n_free])
        if best != home:
            _move(cells, clusters, row, best)
            if clusters.first[home] < 0:
                free[n_free], n_free = home, n_free + 1


@kernel
def _offers(
    cells: Cells,
    clusters: Clusters,
    shard: Shard,
    clear: float,
    own: np.ndarray,
    offers: np.ndarray,
) -> None:
    """It changes no cluster, so those of other shards are on offer too."""
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
    for row in shard.rows:
        own[row] = _staying(cells, clusters, shard, row, clear)
        for at in range(shard.near_start[row], shard.near_start[row + 1]):
            offers[at] = _offer(cells, clusters, shard, row, at, max(own[row], 0.0) - clear)


@kernel
def _gains(
    cells: Cells, clusters: Clusters, shard: Shard, keys: np.ndarray, gains: np.ndarray
) -> None:
    cells, clusters, shard = by_reference(cells), by_reference(clusters), by_reference(shard)
    for k in range(len(keys)):
        if clusters.shard[keys[k] >> 32] == shard.number:
            gains[k] = _merging(cells, clusters, shard, keys[k] >> 32, keys[k] & (2**32 - 1))
