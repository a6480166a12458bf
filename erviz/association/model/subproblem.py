"""The part of a problem that is free to move, laid out for the kernels."""

from dataclasses import dataclass, replace
from math import inf, lgamma, log
from typing import NamedTuple

import numpy as np

from erviz.association.build.problem import Problem
from erviz.association.kernel import by_reference, inner, kernel
from erviz.association.model.factor import Factor, Scratch, factor_of, log_factor, scratch
from erviz.association.model.network import (
    CORRECTED,
    FLAT,
    TABLE_HEIGHT,
    TABLE_WIDTH,
    Network,
    network_term,
    tabulated,
)
from erviz.trees.labels import adjacency, distinct, lowest_members


class Graph(NamedTuple):
    """Nodes and their links. The free nodes come first, then the fixed clusters they link to."""

    item_start: np.ndarray  # (n_free + 1,) where each node's items begin
    items: np.ndarray
    degree: np.ndarray  # (n_free,) d
    link_start: np.ndarray  # (n_free + 1,)
    partner: np.ndarray
    weight: np.ndarray
    unseen: np.ndarray  # (n_nodes,) the part of g that these links do not account for


class LinkSums(NamedTuple):
    """Room to add up the links from one cluster to each other cluster."""

    n_links: np.ndarray  # (n_nodes,) zero between calls
    weight: np.ndarray  # (n_nodes,)
    touched: np.ndarray  # (n_nodes,) the clusters that have any link


@dataclass(frozen=True, eq=False)
class Subproblem:
    """The posterior over groupings of the free nodes, given the rest."""

    graph: Graph
    factor: Factor
    network: Network
    node_of: np.ndarray  # (n_units,) the unit's free node, or −1
    blocks: np.ndarray  # (n_free,)
    candidates: np.ndarray  # pairs of free nodes
    start: np.ndarray  # (n_free,) the grouping that a sampler starts from

    def __len__(self) -> int:
        return len(self.blocks)

    def scratch(self) -> Scratch:
        """Room to compute this model's cluster factors in."""
        return scratch(self.factor, len(self.graph.items))

    def edges(self) -> LinkSums:
        """Room to add up this model's links in."""
        n = len(self.graph.unseen)
        return LinkSums(np.zeros(n, np.int64), np.zeros(n), np.zeros(n, np.int64))

    def private_network(self) -> Network:
        """The network term with a table that no other thread can spoil."""
        if self.network.kind in (FLAT, CORRECTED):  # these have no use for it
            return self.network._replace(table=np.zeros((1, 2)))
        fits = len(self) < TABLE_HEIGHT and len(self.graph.partner) < TABLE_WIDTH
        return self.network if fits else self.network._replace(table=np.zeros((2**17, 2)))

    def using(self, *, evidence: bool, network: bool) -> "Subproblem":
        """The model with the alias prior and only the named parts."""
        unshared = self.factor.unshared or (self.network.kind == CORRECTED and not network)
        flat = self.network._replace(kind=FLAT, table=np.zeros((1, 2)))
        return replace(
            self,
            factor=self.factor._replace(with_evidence=evidence, unshared=unshared),
            network=self.network if network else flat,
        )

    def under(self, problem: Problem) -> "Subproblem":
        """The same nodes and links, with another problem's parameters."""
        old, parameters = self.network, problem.parameters
        network = network_term(
            _term_name(problem),
            parameters,
            old.transactions,
            old.outside_clusters,
            old.outside_edges,
        )
        return replace(self, factor=factor_of(problem), network=network)

    def strengths(self, labels: np.ndarray) -> np.ndarray:
        """g of each cluster, at its label, when the free and the fixed nodes have these labels."""
        strength, order = np.zeros(len(labels)), np.argsort(labels[: len(self)], kind="stable")
        _strengths(self.graph, labels, order, self.edges(), strength)
        return strength

    def log_score(self, labels: np.ndarray) -> float:
        """ln of the unnormalised posterior of a grouping of the free nodes."""
        return float(self.log_scores(lowest_members(labels)[None])[0])

    def log_scores(self, draws: np.ndarray) -> np.ndarray:
        """`log_score` of each row of `draws`, where a label is the cluster's lowest node."""
        n_nodes, scores = len(self.graph.unseen), np.zeros(len(draws))
        labels = np.tile(np.arange(n_nodes), (len(draws), 1))
        labels[:, : len(self)] = draws
        orders = np.argsort(draws, kind="stable")
        room = self.edges(), np.zeros(n_nodes), self.scratch()
        _log_scores(self.graph, self.factor, self.private_network(), labels, orders, *room, scores)
        return np.where((self.blocks[draws] == self.blocks).all(axis=1), scores, -inf)


def focus(problem: Problem, labels: np.ndarray, free: np.ndarray) -> Subproblem:
    """Make one node of the units with each label, and let only the `free` units' nodes move.

    A label is one of its cluster's units.
    """
    n = len(problem)
    degrees, unlinked = problem.degrees, np.zeros(n)
    if problem.corrected:
        # Such a unit adds 1 to both d and g, or next to nothing where sizes have their own prior.
        unlinked = (degrees == 0) * (1e-3 if problem.learnt_newcomers and degrees.any() else 1.0)
    ends, weights = labels[problem.links], problem.weights
    near = free[problem.links[:, 0]] | free[problem.links[:, 1]]
    leaders = distinct(labels[free])
    partners = np.setdiff1d(ends[near], leaders)
    nodes = np.concatenate([leaders, partners])
    node = np.full(n, -1)
    node[nodes] = np.arange(len(nodes))

    far = ~near & (weights > 0)
    if problem.corrected:  # only the partners' g matters
        far &= (node[ends[:, 0]] >= 0) | (node[ends[:, 1]] >= 0)
    keys, edge = np.unique(ends[far].min(1) * n + ends[far].max(1), return_inverse=True)
    mean_weight = np.bincount(edge, weights[far]) / np.bincount(edge)
    unseen = np.bincount(
        np.concatenate([keys // n, keys % n, labels]),
        np.concatenate([mean_weight, mean_weight, unlinked]),
        n,
    )

    node_of = np.where(free, node[labels], -1)
    units = np.flatnonzero(free)
    units = units[np.argsort(node_of[units], kind="stable")]
    link_start, partner, link = adjacency(len(leaders), node[ends[near]])
    graph = Graph(
        np.searchsorted(node_of[units], np.arange(len(leaders) + 1)),
        units,
        np.bincount(labels, degrees + unlinked, n)[leaders].astype(float),
        link_start,
        partner,
        weights[near][link],
        unseen[nodes].astype(float),
    )
    network = network_term(
        _term_name(problem),
        problem.parameters,
        (degrees.sum() + unlinked.sum()) / 2,
        int(np.count_nonzero(np.bincount(labels[~free], degrees[~free]))),
        len(keys),
    )
    candidates = node_of[problem.candidates]
    usable = (candidates >= 0).all(axis=1) & (candidates[:, 0] != candidates[:, 1])
    return Subproblem(
        graph=graph,
        factor=factor_of(problem),
        network=network,
        node_of=node_of,
        blocks=problem.blocks[leaders],
        candidates=candidates[usable],
        start=lowest_members(problem.start[leaders]),
    )


def _term_name(problem: Problem) -> str:
    return "flat" if problem.is_flat else str(problem.parameters.network)


@inner
def add_links(graph: Graph, labels: np.ndarray, node: int, edges: LinkSums, n_touched: int) -> int:
    """Add a node's links to `edges`. Return how many clusters are now touched."""
    for link in range(graph.link_start[node], graph.link_start[node + 1]):
        if graph.weight[link] > 0:
            other = labels[graph.partner[link]]
            if edges.n_links[other] == 0:
                edges.touched[n_touched] = other
                edges.weight[other] = 0.0
                n_touched += 1
            edges.n_links[other] += 1
            edges.weight[other] += graph.weight[link]
    return n_touched


@inner
def add_items(graph: Graph, node: int, items: np.ndarray, n_items: int) -> int:
    """Append a node's items. Return how many there now are."""
    for k in range(graph.item_start[node], graph.item_start[node + 1]):
        items[n_items] = graph.items[k]
        n_items += 1
    return n_items


@inner
def cluster_graph(
    graph: Graph, labels: np.ndarray, order: np.ndarray, edges: LinkSums, strength: np.ndarray
) -> tuple[int, int, float]:
    """Fill `strength` with g. Return the numbers of clusters and edges, and the edges' weight.

    `order` lists the free nodes cluster by cluster. With a link inside a cluster, all are −1.
    """
    n_free = len(order)
    for node in range(len(labels)):
        strength[node] = 0.0
    for node in range(len(labels)):
        strength[labels[node]] += graph.unseen[node]
    n_clusters, n_edges, total, n_touched, valid = 0, 0, 0.0, np.int64(0), True
    for k in range(n_free):
        node, cluster = order[k], labels[order[k]]
        for link in range(graph.link_start[node], graph.link_start[node + 1]):
            valid &= labels[graph.partner[link]] != cluster
        n_touched = add_links(graph, labels, node, edges, n_touched)
        if k + 1 == n_free or labels[order[k + 1]] != cluster:
            for other in edges.touched[:n_touched]:
                if other > cluster:  # true of every fixed cluster
                    mean = edges.weight[other] / edges.n_links[other]
                    strength[cluster] += mean
                    strength[other] += mean
                    total += mean
                    n_edges += 1
                edges.n_links[other] = 0
            n_clusters, n_touched = n_clusters + 1, np.int64(0)
    return (n_clusters, n_edges, total) if valid else (-1, -1, -1.0)


@kernel
def _strengths(
    graph: Graph, labels: np.ndarray, order: np.ndarray, edges: LinkSums, strength: np.ndarray
) -> None:
    cluster_graph(by_reference(graph), labels, order, by_reference(edges), strength)


@inner
def log_network(
    graph: Graph,
    network: Network,
    labels: np.ndarray,
    order: np.ndarray,
    edges: LinkSums,
    strength: np.ndarray,
) -> float:
    """ln of the network term. The degree-corrected one is (2t)^−E₀ · ∏ Γ(g)."""
    n_clusters, n_edges, weight = cluster_graph(graph, labels, order, edges, strength)
    if n_clusters < 0:
        return -inf
    if network.kind != CORRECTED:
        return tabulated(network, n_clusters, n_edges)
    total = -weight * log(max(2 * network.transactions, 1.0))
    for g in strength:
        if g > 0:
            total += lgamma(g)
    return total


@kernel
def _log_scores(
    graph: Graph,
    factor: Factor,
    network: Network,
    draws: np.ndarray,
    orders: np.ndarray,
    edges: LinkSums,
    strength: np.ndarray,
    work: Scratch,
    scores: np.ndarray,
) -> None:
    graph, factor, work = by_reference(graph), by_reference(factor), by_reference(work)
    network, edges = by_reference(network), by_reference(edges)
    for draw in range(len(draws)):
        labels, order = draws[draw], orders[draw]
        scores[draw] = log_network(graph, network, labels, order, edges, strength)
        n_items, degree = np.int64(0), 0.0
        for k in range(len(order)):
            n_items = add_items(graph, order[k], work.items, n_items)
            degree += graph.degree[order[k]]
            if k + 1 == len(order) or labels[order[k + 1]] != labels[order[k]]:
                scores[draw] += log_factor(factor, work, n_items, degree)
                n_items, degree = np.int64(0), 0.0
