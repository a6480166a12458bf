"""The entropy of a posterior that was only sampled.

Counting how often groupings recur fails once few do. Chib's identity does not need them to:

    H = E[−ln P(A)] = −ln P(A*) + ln w(A*) − E[ln w(A)]

for any one grouping A*, where w is the unnormalised posterior. P(A*) is a product over its
clusters, each given those before it, and every factor is large enough to estimate.
"""

from math import log

import numpy as np

from erviz.association.answers.posterior import Posterior
from erviz.association.inference.enumeration import enumerate_model
from erviz.association.inference.sampler import CHAINS, effort_for, sample
from erviz.association.model.subproblem import focus
from erviz.trees.labels import lowest_members

SCORED_DRAWS = 120
SMALLEST_SHARE = 0.15  # a smaller one would be too noisy, and flattered by having been picked
ENUMERATED_NODES = 11


def estimate_entropy(posterior: Posterior) -> float:
    """The entropy in bits: exact if the posterior is, and otherwise estimated with more runs."""
    if posterior.entropy_bits is not None:
        return posterior.entropy_bits
    problem, estimate = posterior._solution.problem, posterior._solution.estimate
    seed, sweeps = problem.parameters.seed, posterior.n_samples / CHAINS
    free, labels = problem.movable(estimate.ties), estimate.ties.copy()
    whole = focus(problem, labels, free)

    log_p, draws = 0.0, estimate.draws
    while free.any():
        model = focus(problem, labels, free)
        if len(model) <= ENUMERATED_NODES:
            found = enumerate_model(model, keep=1)
            chosen, settled, share = found.labels[0], np.full(len(model), True), found.log_prob[0]
        else:
            if len(model) < len(whole):
                draws = sample(model, [seed, len(model)], effort_for(sweeps, len(model))).labels
            chosen, settled, share = _common_clusters(draws)
        log_p += share
        units = np.flatnonzero(free)
        units = units[settled[model.node_of[units]]]
        labels[units], free[units] = units[lowest_members(chosen[model.node_of[units]])], False

    spaced = estimate.draws[:: max(len(estimate.draws) // SCORED_DRAWS, 1)]
    log_w = float(whole.log_scores(spaced).mean())
    return max(whole.log_score(labels[estimate.columns]) - log_p - log_w, 0.0) / log(2)


def _common_clusters(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """A draw, a mask of as many of its clusters as often occur together, and ln of how often."""
    _, first, counts = np.unique(draws, axis=0, return_index=True, return_counts=True)
    chosen = draws[first[counts.argmax()]]
    clusters = np.unique(chosen)  # a cluster is called after its lowest node, in every draw
    occurs = np.array([((draws == c) == (chosen == c)).all(axis=1) for c in clusters])
    order = np.argsort(-occurs.sum(axis=1), kind="stable")
    shares = np.logical_and.accumulate(occurs[order]).mean(axis=1)
    left = len(chosen) - np.cumsum(np.bincount(chosen)[clusters[order]])
    needed = np.sum(left >= ENUMERATED_NODES) + 1  # the rest can be enumerated, with no noise
    n = int(np.clip(np.sum(shares >= SMALLEST_SHARE), 1, needed))
    return chosen, np.isin(chosen, clusters[order[:n]]), log(shares[n - 1])
