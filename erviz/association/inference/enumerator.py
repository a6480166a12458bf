"""The compiled search through every grouping of up to 14 nodes, with sets of nodes as bit masks."""

from math import exp, inf
from typing import NamedTuple

import numpy as np

from erviz.association.kernel import by_reference, inner, kernel
from erviz.association.model.factor import Factor, Scratch, log_factor
from erviz.association.model.network import CORRECTED, Network, tabulated
from erviz.association.model.subproblem import Graph, LinkSums, add_items, log_network

# Entries of `Sums.totals`. Weights are relative to exp(SCALE).
SCALE, MASS, SCORE_MASS, SQUARED_MASS, MASS_ABOVE, FLOOR, BAR = range(7)
# Entries of `Sums.counts`.
DEPTH, N_SEEN, N_KEPT, N_ABOVE = range(4)


class Subsets(NamedTuple):
    """What is known of each set of nodes before the search."""

    log_factor: np.ndarray  # (2^m,)
    fixed_edges: np.ndarray  # (2^m,) how many fixed clusters the set links to
    size: np.ndarray  # (2^m,)
    linked: np.ndarray  # (m,) the earlier nodes that each node links to
    barred: np.ndarray  # (m,) the nodes that it may not join


class Path(NamedTuple):
    """The grouping of the nodes placed so far, kept so that the search can pause and resume."""

    labels: np.ndarray  # (n_nodes,) −1 for a free node that is not placed
    members: np.ndarray  # (m,) by cluster
    adjacent: np.ndarray  # (m,) by cluster, as a mask of clusters
    gained: np.ndarray  # (m,) by depth: the clusters that the placing made adjacent
    n_clusters: np.ndarray  # (m,) by depth, before the placing
    n_edges: np.ndarray
    log_factors: np.ndarray
    leaves: np.ndarray  # (m,) the score of the last node in each cluster
    order: np.ndarray  # room for `log_network`
    strength: np.ndarray


class Sums(NamedTuple):
    """What the search adds up."""

    totals: np.ndarray
    counts: np.ndarray
    by_subset: np.ndarray  # (2^m,) the mass of the groupings with that cluster
    by_size: np.ndarray  # (m + 1,) the mass of those with that many clusters
    kept_scores: np.ndarray  # the groupings that score above FLOOR
    kept_labels: np.ndarray  # four bits a node


@kernel
def tabulate(graph: Graph, factor: Factor, work: Scratch, subsets: Subsets) -> None:
    """Fill in the cluster factor of every set that may be a cluster."""
    graph, factor, work = by_reference(graph), by_reference(factor), by_reference(work)
    for subset in range(1, len(subsets.log_factor)):
        n_items, degree, barred = np.int64(0), 0.0, 0
        for node in range(len(subsets.barred)):
            if subset >> node & 1:
                n_items = add_items(graph, node, work.items, n_items)
                degree += graph.degree[node]
                barred |= subsets.barred[node]
        if not barred & subset:
            subsets.log_factor[subset] = log_factor(factor, work, n_items, degree)


@inner
def _rescale(sums: Sums, scale: float) -> None:
    totals = sums.totals
    if totals[MASS] > 0:
        shrink = exp(totals[SCALE] - scale)
        totals[SCORE_MASS] = (totals[SCORE_MASS] + (totals[SCALE] - scale) * totals[MASS]) * shrink
        totals[MASS] *= shrink
        totals[MASS_ABOVE] *= shrink
        totals[SQUARED_MASS] *= shrink * shrink
        for k in range(len(sums.by_subset)):
            sums.by_subset[k] *= shrink
        for k in range(len(sums.by_size)):
            sums.by_size[k] *= shrink
    totals[SCALE] = scale


@inner
def _log_corrected(graph: Graph, network: Network, path: Path, edges: LinkSums) -> float:
    m, k, cluster = len(path.order), 0, 0
    while k < m:
        for node in range(m):
            if path.labels[node] == cluster:
                path.order[k] = node
                k += 1
        cluster += 1
    return log_network(
        graph, network, labels=path.labels, order=path.order, edges=edges, strength=path.strength
    )


@kernel
def visit_groupings(
    graph: Graph,
    network: Network,
    subsets: Subsets,
    path: Path,
    edges: LinkSums,
    sums: Sums,
    pause_at: int,
) -> bool:
    """Go on until done, until `pause_at` groupings are seen or until the kept ones fill up."""
    graph, network, path = by_reference(graph), by_reference(network), by_reference(path)
    edges, sums = by_reference(edges), by_reference(sums)
    labels, members, adjacent, leaves = path.labels, path.members, path.adjacent, path.leaves
    totals, counts, factors, fixed = (
        sums.totals,
        sums.counts,
        subsets.log_factor,
        subsets.fixed_edges,
    )
    last, depth = len(members) - 1, counts[DEPTH]
    while depth >= 0:
        if counts[N_SEEN] >= pause_at or counts[N_KEPT] + last >= len(sums.kept_scores):
            counts[DEPTH] = depth
            return False
        bit, n, barred = 1 << depth, path.n_clusters[depth], subsets.barred[depth]
        near = 0  # the clusters that this node links to
        for node in range(depth):
            near |= (subsets.linked[depth] >> node & 1) << labels[node]

        if depth < last:
            c = labels[depth]
            if c >= 0:  # take the node out again
                members[c] ^= bit
                adjacent[c] ^= path.gained[depth]
                for other in range(n):
                    adjacent[other] ^= (path.gained[depth] >> other & 1) << c
            c += 1
            while c < n and members[c] & barred:
                c += 1
            if c > n:
                labels[depth] = -1
                depth -= 1
                continue
            before, gained = members[c], near & ~adjacent[c]
            labels[depth], members[c], path.gained[depth] = c, before | bit, gained
            adjacent[c] |= gained
            for other in range(n):
                adjacent[other] |= (gained >> other & 1) << c
            new_edges = subsets.size[gained] + fixed[before | bit] - fixed[before]
            path.n_clusters[depth + 1] = max(n, c + 1)
            path.n_edges[depth + 1] = path.n_edges[depth] + new_edges
            path.log_factors[depth + 1] = (
                path.log_factors[depth] + factors[before | bit] - factors[before]
            )
            depth += 1
            continue

        # The last node: score each place for it, then add them up in one go.
        best = -inf
        for c in range(n + 1):
            before, score = members[c], -inf
            if not before & barred:
                score = path.log_factors[last] + factors[before | bit] - factors[before]
                if network.kind == CORRECTED:
                    labels[last] = c
                    score += _log_corrected(graph, network, path, edges)
                else:
                    new_edges = subsets.size[near & ~adjacent[c]] + fixed[before | bit]
                    n_edges = path.n_edges[last] + new_edges - fixed[before]
                    score += tabulated(network, max(n, c + 1), n_edges)
                counts[N_SEEN] += 1
            leaves[c], best = score, max(best, score)
        if best > totals[SCALE] + 20:
            _rescale(sums, best)
        mass = 0.0
        for c in range(n + 1):
            score, weight = leaves[c], 0.0
            if score - totals[SCALE] > -60:
                weight = exp(score - totals[SCALE])
                mass += weight
                totals[SCORE_MASS] += weight * (score - totals[SCALE])
                totals[SQUARED_MASS] += weight * weight
                sums.by_subset[members[c] | bit] += weight
                sums.by_size[max(n, c + 1)] += weight
            if score > totals[BAR]:
                counts[N_ABOVE] += 1
                totals[MASS_ABOVE] += weight
            if score > totals[FLOOR]:
                packed = c << 4 * last
                for node in range(last):
                    packed |= labels[node] << 4 * node
                sums.kept_scores[counts[N_KEPT]] = score
                sums.kept_labels[counts[N_KEPT]] = packed
                counts[N_KEPT] += 1
            leaves[c] = weight
        if mass > 0:
            totals[MASS] += mass
            for c in range(n):
                sums.by_subset[members[c]] += mass - leaves[c]
        depth -= 1
    return True
