"""The posterior's factor for one cluster: the alias prior, times the terms of its evidence."""

from math import lgamma, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.build.problem import Problem
from erviz.association.evidence.cells import (
    Cells,
    CellScratch,
    cell_scratch,
    gather,
    log_rows,
)
from erviz.association.evidence.positions import log_position_evidence
from erviz.association.kernel import inner


class Factor(NamedTuple):
    """What the cluster factor depends on. An item is a unit of the problem."""

    positions: np.ndarray  # (n_items, r), or empty
    sigma: float
    gaussian: bool
    cells: Cells  # or `no_cells`
    concentration: float
    discount: float
    log_newcomers: float  # ln α, or 0 under the paper's terms
    has_size_prior: bool  # whether `cells` holds a learnt prior on the sizes of clusters
    with_evidence: bool = True  # explanations switch the evidence off,
    unshared: bool = False  # and stand Γ(d) in for the degree-corrected Γ(g)


def factor_of(problem: Problem) -> Factor:
    """The cluster factor under the problem's parameters."""
    p, corrected = problem.parameters, problem.corrected
    return Factor(
        positions=problem.positions,
        sigma=p.sigma,
        gaussian=p.prior == "gaussian",
        cells=problem.cells,
        concentration=p.concentration,
        discount=p.discount,
        log_newcomers=log((p.newcomers or 1.0) / (problem.learnt_newcomers or 1.0))
        if corrected
        else 0.0,
        has_size_prior=bool(problem.learnt_newcomers),
        unshared=problem.is_flat,
    )


class Scratch(NamedTuple):
    """Room for one thread to compute factors in."""

    items: np.ndarray  # the cluster's items go here
    cells: CellScratch


def scratch(factor: Factor, n_items: int) -> Scratch:
    """Room for clusters of up to `n_items`."""
    return Scratch(np.zeros(n_items, np.int64), cell_scratch(factor.cells))


@inner
def log_factor(factor: Factor, work: Scratch, n_items: int, degree: float) -> float:
    """ln of the factor for the first `n_items` of `work.items`, with d = `degree`."""
    theta, total = factor.concentration, factor.log_newcomers
    # Eq. (4). A learnt prior takes its place at θ = 1, where it is 1 / d!, and θ tilts that.
    if not (factor.has_size_prior and theta == 1):
        total += lgamma(theta) - lgamma(theta + degree) + factor.has_size_prior * lgamma(1 + degree)
    if factor.discount > 0:
        for k in range(1, n_items):
            total += log1p(k * factor.discount / theta)
    # Sizes must not count twice, so beside their own prior the network is taken given the degrees.
    if factor.unshared != factor.has_size_prior:
        total += lgamma(degree) if factor.unshared else -lgamma(degree)

    items = work.items[:n_items]
    if len(factor.positions) and factor.with_evidence:
        total += log_position_evidence(factor.positions, items, factor.sigma, factor.gaussian)
    if len(factor.cells.original):
        n_rows = gather(factor.cells, work.cells, items)
        total += log_rows(factor.cells, work.cells, n_rows, factor.with_evidence)
    return total
