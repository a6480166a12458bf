"""The exact posterior of a small model, by visiting every grouping."""

from dataclasses import dataclass
from functools import cache
from math import comb, inf, log, prod

import numpy as np

from erviz.association.inference import enumerator as w
from erviz.association.model.network import CORRECTED
from erviz.association.model.subproblem import Subproblem
from erviz.data import Progress, limits, silent

KEPT = 1000
STRIDE = 2_000_000  # groupings between two reports of progress
AFFORDABLE_STEPS = 4e8


@dataclass(frozen=True, eq=False)
class Enumeration:
    """Sums over all groupings of a model's free nodes, and the most probable of them."""

    log_total: float
    n_compatible: int
    entropy_bits: float
    collision: float  # Σ P²
    together: np.ndarray  # (m, m) pair probabilities
    alone: np.ndarray  # (m,)
    by_size: np.ndarray  # (m + 1,) the probability of each number of clusters
    labels: np.ndarray  # (n_kept, m) the lowest cluster mate; the most probable grouping first
    log_prob: np.ndarray  # (n_kept,)
    n_above: int  # the groupings that score above the bar,
    mass_above: float  # and their probability


@cache
def bell(n: int) -> int:
    """The number of partitions of n things."""
    return 1 if n == 0 else sum(comb(n - 1, k) * bell(k) for k in range(n))


def most_groupings(model: Subproblem) -> int:
    """How many groupings there would be if no link forbade any."""
    return prod(bell(int(size)) for size in np.unique(model.blocks, return_counts=True)[1])


def affordable(model: Subproblem, share: float = 1.0) -> bool:
    """Whether enumeration takes no more than this share of a few seconds."""
    if len(model) > limits.EXACT_ALIASES:
        return False
    steps = 1
    if model.network.kind == CORRECTED:  # it reads every link for each grouping
        steps = len(model.graph.partner) + len(model.graph.unseen) + len(model) ** 2 // 4
    return steps * most_groupings(model) <= share * AFFORDABLE_STEPS


def enumerate_model(
    model: Subproblem, *, keep: int = KEPT, bar: float = inf, progress: Progress = silent
) -> Enumeration:
    """Visit every compatible grouping, and keep the best `keep`."""
    m = len(model)
    if m == 0:
        only = np.zeros((1, 0), np.int64)
        return Enumeration(
            0.0, 1, 0.0, 1.0, np.ones((0, 0)), np.ones(0), np.ones(1), only, np.zeros(1), 0, 0.0
        )
    network = model.private_network()
    subsets, path, edges = _subsets(model), _path(model), model.edges()
    most = most_groupings(model)
    room = 2 * min(keep, most) + 4 * KEPT
    sums = w.Sums(
        np.array([-inf, 0, 0, 0, 0, -inf, bar]),
        np.zeros(4, np.int64),
        np.zeros(2**m),
        np.zeros(m + 1),
        np.zeros(room),
        np.zeros(room, np.int64),
    )
    done = False
    while not done:
        seen = sums.counts[w.N_SEEN]
        progress(seen / most, "Weighing every grouping")
        done = w.walk(model.graph, network, subsets, path, edges, sums, seen + STRIDE)
        _keep_best(sums, keep)
    return _summary(sums, m)


def _holds(m: int) -> np.ndarray:
    return np.arange(2**m)[:, None] >> np.arange(m) & 1


def _subsets(model: Subproblem) -> w.Subsets:
    m, graph = len(model), model.graph
    node, bits = np.repeat(np.arange(m), np.diff(graph.link_start)), 1 << np.arange(m)
    linked, barred = np.zeros((2, len(graph.unseen)), np.int64)
    np.bitwise_or.at(barred, graph.partner, bits[node])
    np.bitwise_or.at(linked, graph.partner, bits[node] * (graph.weight > 0))
    every = np.arange(2**m)
    masks, repeats = np.unique(linked[m:], return_counts=True)
    subsets = w.Subsets(
        np.zeros(2**m),
        (every[:, None] & masks > 0) @ repeats,
        np.bitwise_count(every).astype(np.int64),
        linked[:m],
        barred[:m] | (model.blocks[:, None] != model.blocks) @ bits,
    )
    w.tabulate(graph, model.factor, model.scratch(), subsets)
    return subsets


def _path(model: Subproblem) -> w.Path:
    m, labels = len(model), np.arange(len(model.graph.unseen))
    labels[:m] = -1
    members, adjacent, gained, n_clusters, n_edges, order = np.zeros((6, m), np.int64)
    scores, leaves = np.zeros((2, m))
    strength = np.zeros(len(labels))
    return w.Path(
        labels, members, adjacent, gained, n_clusters, n_edges, scores, leaves, order, strength
    )


def _keep_best(sums: w.Sums, keep: int) -> None:
    order = np.argsort(-sums.kept_scores[: sums.counts[w.N_KEPT]], kind="stable")[:keep]
    n = sums.counts[w.N_KEPT] = len(order)
    sums.kept_scores[:n], sums.kept_labels[:n] = sums.kept_scores[order], sums.kept_labels[order]
    if n == keep:
        sums.totals[w.FLOOR] = sums.kept_scores[n - 1]


def _summary(sums: w.Sums, m: int) -> Enumeration:
    totals, n_kept = sums.totals, sums.counts[w.N_KEPT]
    mass = float(totals[w.MASS])
    log_total = float(totals[w.SCALE]) + log(mass)
    by_subset, holds = sums.by_subset / mass, _holds(m).astype(float)
    labels = (sums.kept_labels[:n_kept, None] >> 4 * np.arange(m) & 15).astype(np.int8)
    return Enumeration(
        log_total,
        int(sums.counts[w.N_SEEN]),
        max(0.0, float(log(mass) - totals[w.SCORE_MASS] / mass) / log(2)),
        float(totals[w.SQUARED_MASS] / mass**2),
        np.einsum("sa,sb->ab", holds * by_subset[:, None], holds).clip(0, 1),
        by_subset[1 << np.arange(m)].clip(0, 1),
        sums.by_size / mass,
        (labels[:, :, None] == labels[:, None, :]).argmax(axis=2),
        np.minimum(sums.kept_scores[:n_kept] - log_total, 0),
        int(sums.counts[w.N_ABOVE]),
        float(totals[w.MASS_ABOVE] / mass),
    )
