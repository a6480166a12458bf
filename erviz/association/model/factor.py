"""The posterior's factor for one cluster: its evidence times the alias prior."""

from math import lgamma, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.build.problem import REPEATED, SHARED, Problem
from erviz.association.evidence.cells import (
    Cells,
    CellScratch,
    cell_scratch,
    gather,
    log_rows,
)
from erviz.association.evidence.positions import log_position_evidence
from erviz.association.evidence.spellings import Spellings, log_spelling_evidence
from erviz.association.kernel import RULED_OUT, inner


class Factor(NamedTuple):
    """What the cluster factor depends on. An item is a unit of the problem."""

    positions: np.ndarray  # (n_items, r), empty for names
    sigma: float
    gaussian: bool
    spellings: Spellings
    spelling: np.ndarray  # (n_items,) the item's row in `spellings`
    uncounted: np.ndarray  # (n_items,) rows that the item's d does not count
    splitting: np.ndarray  # (n_spellings,) WHOLE, SHARED or REPEATED
    log_namesake_odds: np.ndarray  # (n_spellings,) ln of what α is multiplied by, if it is SHARED
    cells: Cells  # empty for names and positions
    concentration: float
    discount: float
    log_newcomers: float  # ln α, or 0 under the paper's terms
    with_evidence: bool = True  # explanations switch the evidence off,
    unshared: bool = False  # and stand Γ(d) in for the degree-corrected Γ(g)


def factor_of(problem: Problem) -> Factor:
    """The cluster factor under the problem's parameters."""
    p, corrected = problem.parameters, problem.corrected
    return Factor(
        positions=problem.positions,
        sigma=p.sigma,
        gaussian=p.prior == "gaussian",
        spellings=problem.spellings,
        spelling=problem.items,
        uncounted=np.maximum(problem.lone_rows - (problem.degrees == 0), 0) * float(corrected),
        splitting=problem.splitting,
        log_namesake_odds=problem.log_namesake_odds,
        cells=problem.cells,
        concentration=p.concentration,
        discount=p.discount,
        log_newcomers=log((p.newcomers or 1.0) / (problem.learnt_newcomers or 1.0))
        if corrected
        else 0.0,
        unshared=problem.is_flat,
    )


class Scratch(NamedTuple):
    """Room for one thread to compute factors in."""

    items: np.ndarray  # the cluster's items go here
    repeats: np.ndarray  # (n_spellings,) zero between calls
    tally: np.ndarray
    cells: CellScratch


def scratch(factor: Factor, n_items: int) -> Scratch:
    """Room for clusters of up to `n_items`."""
    return Scratch(
        np.zeros(n_items, np.int64),
        np.zeros(len(factor.splitting), np.int64),
        np.zeros((3, n_items), np.int64),
        cell_scratch(factor.cells),
    )


@inner
def log_factor(factor: Factor, work: Scratch, n_items: int, degree: float) -> float:
    """ln of the factor for the first `n_items` of `work.items`, with d = `degree`."""
    if len(factor.cells.original):
        n_rows = gather(factor.cells, work.cells, work.items[:n_items])
        weight = log_rows(factor.cells, work.cells, n_rows, factor.with_evidence)
        # The prior on sizes is in that weight, so the network term is conditional on the degrees.
        return factor.log_newcomers + weight - (0.0 if factor.unshared else lgamma(degree))
    theta = factor.concentration
    total = factor.log_newcomers + lgamma(theta) - lgamma(theta + degree)
    if factor.discount > 0:
        for k in range(1, n_items):
            total += log1p(k * factor.discount / theta)
    if factor.unshared:
        total += lgamma(degree)
    items = work.items
    if len(factor.positions):
        if factor.with_evidence:
            total += log_position_evidence(
                factor.positions, items[:n_items], factor.sigma, factor.gaussian
            )
        return total

    n_distinct, uncounted = 0, 0.0
    for k in range(n_items):
        spelling = factor.spelling[items[k]]
        uncounted += factor.uncounted[items[k]]
        if work.repeats[spelling] == 0:
            items[n_distinct] = spelling
            n_distinct += 1
        work.repeats[spelling] += 1
    # The factor falls about as 1 / d, which gives the often named more spellings. Count every row.
    total -= log1p(uncounted / max(degree, 1.0))
    namesake_odds = 0.0
    for spelling in items[:n_distinct]:
        total += lgamma(work.repeats[spelling])  # Γ(h): a person with many components gains more
        if factor.splitting[spelling] == SHARED:
            namesake_odds = max(namesake_odds, factor.log_namesake_odds[spelling])
        elif factor.splitting[spelling] == REPEATED:
            total += RULED_OUT / 10  # no more entities than one group proves
        work.repeats[spelling] = 0
    if factor.with_evidence:
        total += log_spelling_evidence(factor.spellings, items[:n_distinct], work.tally)
    return total + namesake_odds
