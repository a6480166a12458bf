"""The posterior by brute force, straight from the formulas. It imports nothing from erviz."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from math import exp, lgamma, log, log1p

import numpy as np


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [(items[0],), *rest]
        for k, cluster in enumerate(rest):
            yield [*rest[:k], (items[0], *cluster), *rest[k + 1 :]]


def posterior(aliases, links, log_factor, log_network):
    """The probability of each partition, as a frozenset of frozensets."""
    scores, log_factor = {}, cache(log_factor)
    for clusters in partitions(list(aliases)):
        label = {alias: k for k, cluster in enumerate(clusters) for alias in cluster}
        if all(label[a] != label[b] for a, b in links):
            edges = defaultdict(list)
            for (a, b), weight in links.items():
                edges[frozenset((label[a], label[b]))].append(weight)
            score = log_network(clusters, edges) + sum(map(log_factor, clusters))
            scores[frozenset(map(frozenset, clusters))] = score
    top = max(scores.values())
    return normalised({partition: exp(score - top) for partition, score in scores.items()})


def normalised(weights):
    total = sum(weights.values())
    return {partition: weight / total for partition, weight in weights.items()}


def joins(partition, a, b):
    return any(a in cluster and b in cluster for cluster in partition)


def conditioned(probabilities, same=(), different=()):
    return normalised(
        {
            partition: p
            for partition, p in probabilities.items()
            if all(joins(partition, *pair) for pair in same)
            and not any(joins(partition, *pair) for pair in different)
        }
    )


def pair_matrix(probabilities, aliases):
    place, matrix = {alias: k for k, alias in enumerate(aliases)}, np.zeros((len(aliases),) * 2)
    for partition, p in probabilities.items():
        for cluster in partition:
            for a, b in combinations(cluster, 2):
                matrix[place[a], place[b]] += p
    return matrix + matrix.T + np.eye(len(aliases))


def degree(cluster, links):
    return sum(weight for pair, weight in links.items() for alias in pair if alias in cluster)


def log_alias_prior(n_aliases, d, theta, discount=0.0):
    """Pitman–Yor's partition function, less the factors that every partition has."""
    new = sum(log(theta + k * discount) for k in range(n_aliases)) - n_aliases * log(theta)
    return new + lgamma(theta) - lgamma(theta + d)


def log_positions(points, sigma):
    """Each coordinate of a cluster is N(0, σ²I + 11ᵀ)."""
    covariance = sigma**2 * np.eye(len(points)) + 1
    spread = np.sum(points * np.linalg.solve(covariance, points))
    return -(spread + points.shape[1] * np.linalg.slogdet(covariance)[1]) / 2


def known_network(n, p, rate):
    """Eq. (9) of Ferry, Lo and Seaquist."""
    log_q = log1p(p * (exp(-rate) - 1))

    def term(clusters, edges):
        ways = lgamma(n + 1) - lgamma(n - len(clusters) + 1)
        return ways + len(edges) * (log(p) - rate) + (n * (n - 1) / 2 - len(edges)) * log_q

    return term


def corrected_posterior(aliases, links, log_evidence, alpha, theta=1.0, lone=1.0):
    """(2t)^−E₀ · ∏ α · Γ(g) · evidence · Γ(θ) / Γ(θ + d)."""
    unlinked = {alias for alias in aliases if not degree([alias], links)}
    ends = 2 * sum(links.values()) + lone * len(unlinked)

    def log_factor(cluster):
        d = degree(cluster, links) + lone * len(unlinked.intersection(cluster))
        return log(alpha) + log_evidence(cluster) + log_alias_prior(len(cluster), d, theta)

    def log_network(clusters, edges):
        mean = {edge: sum(weights) / len(weights) for edge, weights in edges.items()}
        strengths = [
            sum(w for edge, w in mean.items() if k in edge)
            + lone * len(unlinked.intersection(cluster))
            for k, cluster in enumerate(clusters)
        ]
        return sum(map(lgamma, strengths)) - sum(mean.values()) * log(ends)

    return posterior(aliases, links, log_factor, log_network)


def group_links(groups):
    links = Counter()
    for group in groups:
        for pair in combinations(sorted(group), 2):
            links[pair] = max(links[pair], 1 / (len(group) - 1))
    return links
