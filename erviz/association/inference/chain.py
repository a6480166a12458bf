"""A chain's grouping, and the two steps that change it: merge two clusters, detach one node."""

from math import inf, lgamma, log
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.kernel import inlined, inner, record_type
from erviz.association.model.factor import Factor, Scratch, log_factor
from erviz.association.model.network import CORRECTED, FLAT, Network, tabulated
from erviz.association.model.subproblem import (
    Graph,
    LinkSums,
    Subproblem,
    add_items,
    add_links,
    cluster_graph,
)

# A cluster is called after its first node, and its entries stand at that node's index.
CLUSTER = record_type(
    [
        ("next", np.int64),  # the following node of the same cluster, or −1
        ("n_nodes", np.int64),
        ("key", np.int64),  # the xor of the members' `own_key`
        ("own_key", np.int64),
        ("log_factor", np.float64),
        ("own_factor", np.float64),  # that of the node alone
    ]
)
REMEMBERED = record_type([("key", np.int64), ("log_factor", np.float64)])
WAYS = 4  # places in the memory that a key may have, the most lately used first
N_CLUSTERS, N_EDGES, LOADED, N_LOADED = range(4)


class Chain(NamedTuple):
    """Everything that one chain reads and writes."""

    graph: Graph
    factor: Factor
    network: Network
    labels: np.ndarray  # (n_nodes,)
    clusters: np.ndarray  # (n_free,) of CLUSTER
    strength: np.ndarray  # (n_nodes,) g, by cluster
    counts: np.ndarray
    loaded: LinkSums  # the edges of one cluster, against which others are compared
    shared: LinkSums
    work: Scratch
    memory: np.ndarray  # of REMEMBERED: cluster factors, by key


def singletons(model: Subproblem, memory: np.ndarray | None = None) -> Chain:
    """The state in which every node is alone. It has no clusters until `begin`.

    Chains of one model and one thread meet mostly the same clusters, and may share a `memory`.
    """
    m, labels = len(model), np.arange(len(model.graph.unseen))
    clusters = np.zeros(m, CLUSTER)
    clusters["next"], clusters["n_nodes"] = -1, 1
    clusters["key"] = clusters["own_key"] = pd.util.hash_array(labels[:m] + 1) >> 2
    if memory is None:
        memory = np.zeros(2 ** max(min(m, 16), (32 * m).bit_length()), REMEMBERED)
    return Chain(
        model.graph,
        model.factor,
        model.private_network(),
        labels,
        clusters,
        np.zeros(len(labels)),
        np.zeros(4, np.int64),
        model.edges(),
        model.edges(),
        model.scratch(),
        memory,
    )


@inner
def _union_factor(state: Chain, a: int, b: int) -> float:
    """ln of the factor of clusters a and b as one; b may be −1."""
    key = state.clusters[a].key ^ (state.clusters[b].key if b >= 0 else 0)
    memory = state.memory
    first = at = key & (len(memory) - WAYS)
    while memory[at].key != key and at < first + WAYS - 1:
        at += 1
    found = memory[at].log_factor
    if memory[at].key != key:
        n_items, degree = np.int64(0), 0.0
        for node in (a, b):
            while node >= 0:
                n_items = add_items(state.graph, node, state.work.items, n_items)
                degree += state.graph.degree[node]
                node = state.clusters[node].next
        found = log_factor(state.factor, state.work, n_items, degree)
    for k in range(at, first, -1):
        memory[k].key, memory[k].log_factor = memory[k - 1].key, memory[k - 1].log_factor
    memory[first].key, memory[first].log_factor = key, found
    return found


@inner
def begin(state: Chain) -> None:
    """Work out the counts and factors of `singletons`."""
    order = state.labels[: len(state.clusters)]
    found = cluster_graph(state.graph, state.labels, order, state.loaded, state.strength)
    state.counts[N_CLUSTERS], state.counts[N_EDGES], _ = found
    for node in range(len(state.clusters)):
        own = state.clusters[node]
        own.log_factor = own.own_factor = _union_factor(state, node, np.int64(-1))


@inlined
def load(state: Chain, a: int) -> None:
    """Make cluster a the one that `gain` and `merge` act on."""
    for other in state.loaded.touched[: state.counts[N_LOADED]]:
        state.loaded.n_links[other] = 0
    n_touched, node = np.int64(0), a
    while node >= 0:
        n_touched = add_links(state.graph, state.labels, node, state.loaded, n_touched)
        node = state.clusters[node].next
    state.counts[LOADED], state.counts[N_LOADED] = a, n_touched


@inlined
def _find_shared(state: Chain, b: int) -> int:
    """List the clusters that b and the loaded one both link to; −1 if the two may not merge.

    `shared.weight` gets the weight by which each one's two edges exceed the one they would become.
    """
    graph, loaded, shared, a = state.graph, state.loaded, state.shared, state.counts[LOADED]
    n_shared, node, barred = 0, b, False
    while node >= 0 and not barred:
        for link in range(graph.link_start[node], graph.link_start[node + 1]):
            other = state.labels[graph.partner[link]]
            barred |= other == a
            if loaded.n_links[other] > 0 and graph.weight[link] > 0:
                if shared.n_links[other] == 0:
                    shared.touched[n_shared], shared.weight[other] = other, 0.0
                    n_shared += 1
                shared.n_links[other] += 1
                shared.weight[other] += graph.weight[link]
        node = state.clusters[node].next
    for other in shared.touched[:n_shared]:
        weight_a, weight_b = loaded.weight[other], shared.weight[other]
        n_a, n_b = loaded.n_links[other], shared.n_links[other]
        shared.weight[other] = weight_a / n_a + weight_b / n_b - (weight_a + weight_b) / (n_a + n_b)
        shared.n_links[other] = 0
    return -1 if barred else n_shared


@inner
def gain(state: Chain, b: int) -> float:
    """The log odds of merging the loaded cluster with b, given all the others."""
    n_shared, a = _find_shared(state, b), state.counts[LOADED]
    if n_shared < 0:
        return -inf
    odds = _union_factor(state, a, b) - state.clusters[a].log_factor - state.clusters[b].log_factor
    if state.network.kind == FLAT:
        return odds
    if state.network.kind != CORRECTED:
        n_clusters, n_edges = state.counts[N_CLUSTERS], state.counts[N_EDGES]
        merged = tabulated(state.network, n_clusters - 1, n_edges - n_shared)
        return odds + (merged - tabulated(state.network, n_clusters, n_edges))
    g, saved = state.strength, 0.0
    for other in state.shared.touched[:n_shared]:
        excess = state.shared.weight[other]
        odds += lgamma(g[other] - excess) - lgamma(g[other])
        saved += excess
    if n_shared:
        odds += saved * log(2 * state.network.transactions)
    return odds + lgamma(g[a] + g[b] - saved) - lgamma(g[a]) - lgamma(g[b])


@inlined
def _fuse_edges(state: Chain, b: int, sign: int) -> float:
    """Account for the edges that the loaded cluster and b share, or with sign −1 stop sharing."""
    n_shared, saved = _find_shared(state, b), 0.0
    for other in state.shared.touched[:n_shared]:
        state.strength[other] -= sign * state.shared.weight[other]
        saved += state.shared.weight[other]
    state.counts[N_CLUSTERS] -= sign
    state.counts[N_EDGES] -= sign * n_shared
    return saved


@inner
def merge(state: Chain, b: int) -> None:
    """Move the loaded cluster into b."""
    a, clusters = state.counts[LOADED], state.clusters
    state.strength[b] += state.strength[a] - _fuse_edges(state, b, np.int64(1))
    clusters[b].log_factor = _union_factor(state, a, b)
    clusters[b].key ^= clusters[a].key
    clusters[b].n_nodes += clusters[a].n_nodes
    node = a
    while clusters[node].next >= 0:
        state.labels[node] = b
        node = clusters[node].next
    state.labels[node] = b
    clusters[node].next, clusters[b].next = clusters[b].next, a


@inner
def detach(state: Chain, node: int) -> int:
    """Leave a node alone, and loaded. Return the cluster of those it left, or −1."""
    clusters, old = state.clusters, state.labels[node]
    if clusters[old].n_nodes == 1:
        load(state, node)
        return -1
    rest = clusters[node].next if node == old else old
    member = rest
    while member >= 0:
        state.labels[member] = rest
        if clusters[member].next == node:
            clusters[member].next = clusters[node].next
        member = clusters[member].next
    key, size, strength = clusters[old].key, clusters[old].n_nodes, state.strength[old]
    clusters[rest].key, clusters[rest].n_nodes = key ^ clusters[node].own_key, size - 1
    clusters[node].key, clusters[node].n_nodes, clusters[node].next = clusters[node].own_key, 1, -1
    state.labels[node] = node
    clusters[node].log_factor = clusters[node].own_factor
    clusters[rest].log_factor = (
        clusters[rest].own_factor if size == 2 else _union_factor(state, rest, np.int64(-1))
    )
    load(state, node)
    own = state.graph.unseen[node]
    for other in state.loaded.touched[: state.counts[N_LOADED]]:
        own += state.loaded.weight[other] / state.loaded.n_links[other]
    state.strength[node] = own
    state.strength[rest] = strength - own + _fuse_edges(state, rest, np.int64(-1))
    return rest
