"""The exact posterior of a small model, by visiting every grouping."""

from dataclasses import dataclass
from functools import cache
from math import comb, inf, log, prod

import numpy as np

from erviz.association.inference import enumerator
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
        return Enumeration(
            log_total=0.0,
            n_compatible=1,
            entropy_bits=0.0,
            collision=1.0,
            together=np.ones((0, 0)),
            alone=np.ones(0),
            by_size=np.ones(1),
            labels=np.zeros((1, 0), np.int64),
            log_prob=np.zeros(1),
            n_above=0,
            mass_above=0.0,
        )
    network = model.private_network()
    subsets, path, edges = _subsets(model), _path(model), model.edges()
    most = most_groupings(model)
    room = 2 * min(keep, most) + 4 * KEPT
    sums = enumerator.Sums(
        totals=np.array([-inf, 0, 0, 0, 0, -inf, bar]),
        counts=np.zeros(4, np.int64),
        by_subset=np.zeros(2**m),
        by_size=np.zeros(m + 1),
        kept_scores=np.zeros(room),
        kept_labels=np.zeros(room, np.int64),
    )
    done = False
    while not done:
        seen = sums.counts[enumerator.N_SEEN]
        progress(seen / most, "Weighing every grouping")
        done = enumerator.visit_groupings(
            model.graph,
            network,
            subsets=subsets,
            path=path,
            edges=edges,
            sums=sums,
            pause_at=seen + STRIDE,
        )
        _keep_best(sums, keep)
    return _summary(sums, m)


def _holds(m: int) -> np.ndarray:
    return np.arange(2**m)[:, None] >> np.arange(m) & 1


def _subsets(model: Subproblem) -> enumerator.Subsets:
    m, graph = len(model), model.graph
    node, bits = np.repeat(np.arange(m), np.diff(graph.link_start)), 1 << np.arange(m)
    linked, barred = np.zeros((2, len(graph.unseen)), np.int64)
    np.bitwise_or.at(barred, graph.partner, bits[node])
    np.bitwise_or.at(linked, graph.partner, bits[node] * (graph.weight > 0))
    every = np.arange(2**m)
    masks, repeats = np.unique(linked[m:], return_counts=True)
    subsets = enumerator.Subsets(
        log_factor=np.zeros(2**m),
        fixed_edges=(every[:, None] & masks > 0) @ repeats,
        size=np.bitwise_count(every).astype(np.int64),
        linked=linked[:m],
        barred=barred[:m] | (model.blocks[:, None] != model.blocks) @ bits,
    )
    enumerator.tabulate(graph, model.factor, model.scratch(), subsets)
    return subsets


def _path(model: Subproblem) -> enumerator.Path:
    m, labels = len(model), np.arange(len(model.graph.unseen))
    labels[:m] = -1
    return enumerator.Path(
        labels=labels,
        members=np.zeros(m, np.int64),
        adjacent=np.zeros(m, np.int64),
        gained=np.zeros(m, np.int64),
        n_clusters=np.zeros(m, np.int64),
        n_edges=np.zeros(m, np.int64),
        log_factors=np.zeros(m),
        leaves=np.zeros(m),
        order=np.zeros(m, np.int64),
        strength=np.zeros(len(labels)),
    )


def _keep_best(sums: enumerator.Sums, keep: int) -> None:
    order = np.argsort(-sums.kept_scores[: sums.counts[enumerator.N_KEPT]], kind="stable")[:keep]
    n = sums.counts[enumerator.N_KEPT] = len(order)
    sums.kept_scores[:n], sums.kept_labels[:n] = sums.kept_scores[order], sums.kept_labels[order]
    if n == keep:
        sums.totals[enumerator.FLOOR] = sums.kept_scores[n - 1]


def _summary(sums: enumerator.Sums, m: int) -> Enumeration:
    totals, n_kept = sums.totals, sums.counts[enumerator.N_KEPT]
    mass = float(totals[enumerator.MASS])
    log_total = float(totals[enumerator.SCALE]) + log(mass)
    by_subset, holds = sums.by_subset / mass, _holds(m).astype(float)
    labels = (sums.kept_labels[:n_kept, None] >> 4 * np.arange(m) & 15).astype(np.int8)
    return Enumeration(
        log_total=log_total,
        n_compatible=int(sums.counts[enumerator.N_SEEN]),
        entropy_bits=max(0.0, float(log(mass) - totals[enumerator.SCORE_MASS] / mass) / log(2)),
        collision=float(totals[enumerator.SQUARED_MASS] / mass**2),
        together=np.einsum("sa,sb->ab", holds * by_subset[:, None], holds).clip(0, 1),
        alone=by_subset[1 << np.arange(m)].clip(0, 1),
        by_size=sums.by_size / mass,
        labels=(labels[:, :, None] == labels[:, None, :]).argmax(axis=2),
        log_prob=np.minimum(sums.kept_scores[:n_kept] - log_total, 0),
        n_above=int(sums.counts[enumerator.N_ABOVE]),
        mass_above=float(totals[enumerator.MASS_ABOVE] / mass),
    )
