"""The sampler's moves: Gibbs, split–merge and swap. Each leaves the posterior unchanged."""

from math import exp, inf, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.inference.chain import (
    N_CLUSTERS,
    N_LOADED,
    Chain,
    begin,
    detach,
    gain,
    load,
    merge,
)
from erviz.association.kernel import RULED_OUT, by_reference, inner, kernel

PAIR_MOVES = 0.3  # for each node and sweep
EASY_SIZE = 12  # splits and merges of more nodes cost more, and are tried less often
ALWAYS_WEIGHED = 4  # of the clusters on offer to a name with no link


class Proposals(NamedTuple):
    """Which nodes may be brought together, and room to decide in."""

    start: np.ndarray  # (n_free + 1,)
    candidate: np.ndarray  # for each node, the likeliest first
    listed: np.ndarray  # (n_free,) nodes or clusters
    flag: np.ndarray  # (n_free,) False between moves
    odds: np.ndarray  # (n_free,)
    first_mate: np.ndarray  # (n_free,) the node whose cluster each one starts in
    attention: np.ndarray  # (n_free,) the chance that a sweep gives it its moves


@inner
def _choices(state: Chain, proposals: Proposals, node: int, home: int) -> tuple[int, float]:
    """List the clusters that a detached node may join, and their odds. Return how many they are,
    and the sum of those odds and of the node's staying alone.

    A name with no link has only its spelling to go by, so its later candidates are unlikely. Each
    is weighed only by chance, and then counts for as much more, which keeps the move exact.
    """
    is_lone_name = len(state.factor.cells.spellings.rows) > 0 and state.counts[N_LOADED] == 0
    n, best = 0, 0.0
    for other in proposals.candidate[proposals.start[node] : proposals.start[node + 1]]:
        cluster = state.labels[other]
        if not proposals.flag[cluster]:
            proposals.flag[cluster] = True
            chance = (ALWAYS_WEIGHED / (n + 1)) ** 2 if is_lone_name else 1.0
            odds = -inf
            if chance >= 1:
                odds = gain(state, cluster)
            elif cluster == home or np.random.random() < chance:
                odds = gain(state, cluster) - log(chance)
            proposals.listed[n], proposals.odds[n] = cluster, odds
            best = max(best, proposals.odds[n])
            n += 1
    total = exp(-best)
    for k in range(n):
        proposals.flag[proposals.listed[k]] = False
        proposals.odds[k] = exp(proposals.odds[k] - best) if proposals.odds[k] > -inf else 0.0
        total += proposals.odds[k]
    return n, total


@inner
def _gibbs(state: Chain, proposals: Proposals, node: int) -> None:
    """Draw a node's cluster from those that hold one of its candidates, or leave it alone."""
    on_offer = state.clusters[state.labels[node]].n_nodes == 1
    for other in proposals.candidate[proposals.start[node] : proposals.start[node + 1]]:
        on_offer |= state.labels[other] == state.labels[node]
    if not on_offer:  # the move could not be reversed
        return
    n, total = _choices(state, proposals, node, detach(state, node))
    left = np.random.random() * total
    for k in range(n):
        left -= proposals.odds[k]
        if left < 0:
            merge(state, proposals.listed[k])
            return


@inner
def _split_or_merge(state: Chain, proposals: Proposals, i: int, j: int) -> None:
    """Propose to part i and j, or to join their clusters, by sequential allocation."""
    labels, clusters, others = state.labels, state.clusters, proposals.listed
    splitting = labels[i] == labels[j]
    size = clusters[labels[i]].n_nodes + (0 if splitting else clusters[labels[j]].n_nodes)
    if size == 2 or np.random.random() > (EASY_SIZE / size) ** 2:
        return
    log_uniform = log(1 - np.random.random())
    if not splitting:
        load(state, labels[i])
        if gain(state, labels[j]) < log_uniform:  # the proposal's probability can only lower this
            return

    n = 0
    for node in (labels[i], np.int64(-1) if splitting else labels[j]):
        while node >= 0:
            if node != i and node != j:
                k = int(np.random.random() * (n + 1))  # shuffle as we go
                others[n] = others[k]
                others[k], proposals.flag[node] = node, labels[node] == labels[i]
                n += 1
            node = clusters[node].next
    for node in others[:n]:
        detach(state, node)
    detach(state, j)

    log_proposal = 0.0
    for node in others[:n]:
        load(state, node)
        odds = gain(state, labels[i]) - gain(state, labels[j])
        log_i = min(odds, 0.0) - log1p(exp(-abs(odds)))
        with_i = np.random.random() < exp(log_i) if splitting else proposals.flag[node]
        log_proposal += log_i if with_i else log_i - odds
        proposals.flag[node] = False
        merge(state, labels[i] if with_i else labels[j])
    load(state, labels[i])
    odds = gain(state, labels[j]) + log_proposal
    if (-odds <= log_uniform) if splitting else (odds > log_uniform):
        merge(state, labels[j])


@inner
def _place(state: Chain, i: int, cluster_i: int, j: int, cluster_j: int) -> float:
    """Put lone nodes i and j in two clusters (−1: none), where allowed. Return the log odds."""
    total = 0.0
    for node, cluster in ((i, cluster_i), (j, cluster_j)):
        if cluster >= 0:
            load(state, node)
            total += gain(state, cluster)
            if total > -inf:
                merge(state, cluster)
    return total


@inner
def _swap(state: Chain, i: int, j: int) -> None:
    """Propose that i and j trade clusters, which linked nodes cannot do one at a time."""
    if state.labels[i] == state.labels[j]:
        return
    left_i, left_j = detach(state, i), detach(state, j)
    swapped = _place(state, i, left_j, j, left_i)
    detach(state, i)
    detach(state, j)
    if np.random.random() * (1 + exp(_place(state, i, left_i, j, left_j) - swapped)) < 1:
        detach(state, i)
        detach(state, j)
        _place(state, i, left_j, j, left_i)


@inner
def sweep_nodes(state: Chain, proposals: Proposals, low: int, high: int) -> None:
    """Give each node from `low` up to `high` its moves."""
    for node in range(low, high):
        if proposals.attention[node] < 1 and np.random.random() > proposals.attention[node]:
            continue
        first, n = proposals.start[node], proposals.start[node + 1] - proposals.start[node]
        _gibbs(state, proposals, node)
        if n > 0 and state.factor.cells.one_to_one:
            # Two rows that compete for a third are not each other's candidates.
            other = proposals.candidate[first + int(n * np.random.random() ** 2)]
            first, n = (
                proposals.start[other],
                proposals.start[other + 1] - proposals.start[other],
            )
            _swap(state, node, proposals.candidate[first + int(n * np.random.random() ** 2)])
        elif n > 1 and np.random.random() < PAIR_MOVES:
            other = proposals.candidate[first + int(n * np.random.random() ** 2)]
            if np.random.random() < 0.75:
                _split_or_merge(state, proposals, node, other)
            else:
                _swap(state, node, other)


@inner
def _begin_at_start(state: Chain, proposals: Proposals) -> None:
    begin(state)
    for node in range(len(state.clusters)):
        if proposals.first_mate[node] != node:
            load(state, node)
            if gain(state, state.labels[proposals.first_mate[node]]) > RULED_OUT / 2:
                merge(state, state.labels[proposals.first_mate[node]])


@kernel
def find_doubts(
    state: Chain, proposals: Proposals, own: np.ndarray, size: np.ndarray, doubts: np.ndarray
) -> None:
    """For each node of a new chain, the chance that it makes another choice than its likeliest.

    A node has its `own` rows, and starts in a cluster of some `size`. Being joined by fewer rows
    than its own is their move, so for the node it counts as staying alone.
    """
    state, proposals = by_reference(state), by_reference(proposals)
    _begin_at_start(state, proposals)
    for node in range(len(doubts)):
        home = detach(state, node)
        n, total = _choices(state, proposals, node, home)
        alone, best = total, 0.0
        for k in range(n):
            cluster = proposals.listed[k]
            if size[cluster] - own[node] * (cluster == home) >= own[node]:
                alone, best = alone - proposals.odds[k], max(best, proposals.odds[k])
        doubts[node] = max(1 - max(alone, best) / total, 0.0)
        if home >= 0:
            merge(state, home)


@kernel
def run_sweeps(state: Chain, proposals: Proposals, seed: int, samples: np.ndarray) -> None:
    """Sweep once for each row of `samples`, and write there each node's lowest cluster mate."""
    state, proposals = by_reference(state), by_reference(proposals)
    if state.counts[N_CLUSTERS] == 0:
        _begin_at_start(state, proposals)
    np.random.seed(seed)
    n_free = len(state.clusters)
    for sweep in range(len(samples)):
        sweep_nodes(state, proposals, np.int64(0), n_free)
        lowest = proposals.listed
        for node in range(n_free - 1, -1, -1):
            lowest[state.labels[node]] = node
        for node in range(n_free):
            samples[sweep, node] = lowest[state.labels[node]]
