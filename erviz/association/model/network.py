"""The network terms. Equation numbers are those of Ferry, Lo and Seaquist.

The paper's three depend only on n₀, the number of clusters, and E₀, the number of linked pairs of
clusters, so their values are kept in a table. The degree-corrected term needs the cluster graph.
"""

from functools import lru_cache
from math import exp, expm1, inf, lgamma, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.kernel import RULED_OUT, inner
from erviz.association.model.series import Arguments, log_rising, peak_of, sum_of
from erviz.data import Parameters

PAPER, EXACT, KNOWN, CORRECTED, FLAT = range(5)
KINDS = {
    "paper": PAPER,
    "exact": EXACT,
    "known": KNOWN,
    "degree-corrected": CORRECTED,
    "none": CORRECTED,  # with no links
    "flat": FLAT,  # where the cluster factor holds the whole prior
}
# Below these, each (n₀, E₀) has a slot to itself, so threads can share a table.
TABLE_HEIGHT, TABLE_WIDTH = 32, 256


class Network(NamedTuple):
    """One network term and its constants."""

    kind: int
    transactions: float  # t
    mean_degree: float  # δ
    objects: float  # n
    edge_probability: float  # p
    rate: float  # λ
    outside_clusters: int  # what n₀ and E₀ owe to aliases that the model leaves out
    outside_edges: int
    table: np.ndarray  # (slots, 2): a key for (n₀, E₀), and the value there


def network_term(
    name: str, parameters: Parameters, transactions: float, clusters: int, edges: int
) -> Network:
    """The term called `name`, with `clusters` and `edges` held fixed outside the model."""
    known = name == "known"  # the other terms leave n, p and λ out, and so share more tables
    constants = (
        KINDS[name],
        float(transactions),
        parameters.mean_degree,
        known * float(parameters.objects or 0),
        known * (parameters.edge_probability or 0.0),
        known * (parameters.rate or 0.0),
        int(clusters),
        int(edges),
    )
    return Network(*constants, _shared_table(constants))


@lru_cache(maxsize=256)
def _shared_table(constants: tuple[float, ...]) -> np.ndarray:
    return np.zeros((TABLE_HEIGHT * TABLE_WIDTH, 2))


@inner
def _log_phi(n: float, args: Arguments) -> float:
    """ln φ(n), above (12)."""
    clusters, edges, delta, _ = args
    return (
        log_rising(n - clusters + 1, clusters - 1)
        + log_rising(delta, edges)
        - log_rising(n * (n + 1) / 2 - edges, delta + edges)
        + log_rising(n, delta)
    )


@inner
def _log_silent(k: float, args: Arguments) -> float:
    """What the graphs with k silent edges add to F(n) of (11), relative to φ(n)."""
    n, edges, delta, transactions = args
    unlinked = n * (n - 1) / 2 - edges
    if k > unlinked:
        return -inf
    if n < 1e4:
        rest = log_rising(unlinked - k + 1, n - 1) - log_rising(unlinked + 1, n - 1)
    else:
        rest = (n - 1) * log1p(-k / (unlinked + n / 2))
    ways = log_rising(k + 1, delta + edges - 1) - lgamma(delta + edges)
    return ways + rest - transactions * log1p(k / edges)


_sum_silent = sum_of(_log_silent, far=inf)


@inner
def _log_f(n: float, args: Arguments) -> float:
    """ln F(n) of (11), less the factor Γ(t) / E₀^t."""
    _, edges, delta, transactions = args
    return _log_phi(n, args) + _sum_silent(0.0, (n, edges, delta, transactions))


_peak_phi = peak_of(_log_phi)
_sum_phi = sum_of(_log_phi, far=1e14)
_sum_f = sum_of(_log_f, far=1e14)


@inner
def log_term(
    kind: int,
    clusters: float,
    edges: float,
    t: float,
    delta: float,
    n: float,
    p: float,
    rate: float,
) -> float:
    """ln of the `paper` (13), `exact` (10) or `known` (9) term, up to a constant."""
    if kind == FLAT or edges == 0:
        return 0.0
    if kind == KNOWN:
        log_q = max(log1p(expm1(-rate) * p), log(p) - rate)
        excess = max(clusters - n, 0)
        # Each cluster too many costs more than any evidence, which leads a chain to n₀ ≤ n.
        ways = log_rising(n - clusters + excess + 1, clusters - excess) + 1e5 * RULED_OUT * excess
        return ways + edges * (log(p) - rate - log_q)
    args = (clusters, edges, delta, t)
    if kind == EXACT:
        if clusters == 2 * t:  # the sum diverges, and in the limit this grouping takes all
            return -RULED_OUT
        return _sum_f(clusters, args) - t * log(edges)
    n = _peak_phi(clusters, args)
    silent = (edges + delta - 1) * exp((1 - t) / edges) / (n * (n + 1) / 2 - edges - 1)
    log_rho = (n * (n - 1) / 2 - edges) * log1p(silent)  # (12)
    return _sum_phi(clusters, args) + log_rho - t * log(edges)


@inner
def tabulated(network: Network, clusters: int, edges: int) -> float:
    """`log_term` for the model's own clusters and edges, computed on first use."""
    slot = (clusters * TABLE_WIDTH + edges) & (len(network.table) - 1)
    key = clusters * 2.0**30 + edges + 1
    if network.table[slot, 0] != key:
        network.table[slot, 1] = log_term(
            network.kind,
            float(clusters + network.outside_clusters),
            float(edges + network.outside_edges),
            network.transactions,
            network.mean_degree,
            network.objects,
            network.edge_probability,
            network.rate,
        )
        network.table[slot, 0] = key
    return network.table[slot, 1]
