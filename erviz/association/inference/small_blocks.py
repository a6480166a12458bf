"""The exact posterior of many small blocks at once, when no link ties one block to another.

The posterior is then a product over clusters, so the sum Z over the groupings of a set of nodes
follows from the sums of its subsets: Z(S) = Σ w(T) · Z(S − T), over the T that hold S's first node.
"""

from math import exp, inf, lgamma, log
from typing import NamedTuple

import numpy as np

from erviz.association.kernel import by_reference, inner, kernel
from erviz.association.model.factor import Factor, Scratch, log_factor
from erviz.association.model.network import CORRECTED
from erviz.association.model.subproblem import Graph, Subproblem, add_items

MOST_NODES = 8
VANISHING = -40.0  # ln of a share that no sum would notice; `exp` is slow far below it


class Exact(NamedTuple):
    """What is found for each node, in terms of the nodes of its block, which stand together."""

    together: np.ndarray  # (n_nodes, MOST_NODES) with each of the block's nodes
    alone: np.ndarray
    draws: np.ndarray  # (n_draws, n_nodes) the lowest cluster mate


def enumerate_blocks(
    model: Subproblem, bounds: np.ndarray, seeds: np.ndarray, n_draws: int
) -> Exact:
    """`bounds` has each block's first node and the one after its last."""
    m = len(model)
    found = Exact(np.zeros((m, MOST_NODES)), np.zeros(m), np.zeros((n_draws, m), np.int32))
    sums = np.zeros((2, 2**MOST_NODES))
    corrected = model.network.kind == CORRECTED
    _enumerate(model.graph, model.factor, model.scratch(), corrected, bounds, seeds, sums, found)
    return found


@inner
def _log_weight(
    graph: Graph, factor: Factor, work: Scratch, corrected: bool, first: int, subset: int
) -> float:
    n_items, degree = np.int64(0), 0.0
    for k in range(MOST_NODES):
        if subset >> k & 1:
            node = first + k
            for other in graph.partner[graph.link_start[node] : graph.link_start[node + 1]]:
                if first <= other < first + MOST_NODES and subset >> (other - first) & 1:
                    return -inf
            n_items = add_items(graph, node, work.items, n_items)
            degree += graph.degree[node]
    return log_factor(factor, work, n_items, degree) + (lgamma(degree) if corrected else 0.0)


@inner
def _log_sum(weights: np.ndarray, totals: np.ndarray, nodes: int) -> float:
    lowest = nodes & -nodes
    top, total, others = weights[lowest] + totals[nodes ^ lowest], 1.0, nodes ^ lowest
    while others:
        term = weights[others | lowest] + totals[nodes ^ lowest ^ others]
        if term > top:
            top, total = term, total * exp(top - term) + 1
        elif term - top > VANISHING:
            total += exp(term - top)
        others = (others - 1) & (nodes ^ lowest)
    return top + log(total)


@inner
def _draw(
    weights: np.ndarray, totals: np.ndarray, nodes: int, first: int, labels: np.ndarray
) -> None:
    while nodes:
        lowest, left = nodes & -nodes, np.random.random()
        others = nodes ^ lowest
        while others:
            share = weights[others | lowest] + totals[nodes ^ lowest ^ others] - totals[nodes]
            left -= exp(share) if share > VANISHING else 0.0
            if left < 0:
                break
            others = (others - 1) & (nodes ^ lowest)
        leader = -1
        for k in range(MOST_NODES):
            if (others | lowest) >> k & 1:
                leader = first + k if leader < 0 else leader
                labels[first + k] = leader
        nodes ^= others | lowest


@kernel
def _enumerate(
    graph: Graph,
    factor: Factor,
    work: Scratch,
    corrected: bool,
    bounds: np.ndarray,
    seeds: np.ndarray,
    sums: np.ndarray,
    found: Exact,
) -> None:
    graph, factor, work = by_reference(graph), by_reference(factor), by_reference(work)
    weights, totals = sums[0], sums[1]
    for block in range(len(bounds)):
        first, n = bounds[block, 0], bounds[block, 1] - bounds[block, 0]
        every = (1 << n) - 1
        for subset in range(1, every + 1):
            weights[subset] = _log_weight(graph, factor, work, corrected, first, subset)
            totals[subset] = _log_sum(weights, totals, subset)
        for subset in range(1, every + 1):
            chance = exp(weights[subset] + totals[every ^ subset] - totals[every])
            for a in range(n):
                if subset == 1 << a:
                    found.alone[first + a] = chance
                for b in range(a + 1, n if subset >> a & 1 else 0):
                    found.together[first + a, b] += chance * (subset >> b & 1)
        np.random.seed(seeds[block])
        for draw in range(len(found.draws)):
            _draw(weights, totals, every, first, found.draws[draw])
