"""Which rows of a spelling may be different entities."""

from dataclasses import dataclass
from math import log

import numpy as np
import pandas as pd

from erviz.association.factor import CROWDED, REPEATED, WHOLE
from erviz.association.groups import circles, in_company
from erviz.association.population import estimate_population, log_bearers
from erviz.data import Parameters

FEWEST_BEARERS = 0.05  # a name that fewer are expected to bear stays whole
MOST_UNITS = 400  # of one spelling; past this its smallest circles are kept together


@dataclass(frozen=True, eq=False)
class Split:
    """A file's rows divided into units."""

    unit_of_row: np.ndarray  # units are numbered in the order of their spellings
    splitting: np.ndarray  # (n_spellings,)
    population: float  # as given, or else estimated
    n_suspect: int  # spellings that look like several people, where the file shows namesakes
    n_pooled: int  # spellings with more circles than MOST_UNITS


def split_spellings(
    spelling: np.ndarray,
    groups: np.ndarray,
    loose: np.ndarray,
    log_shares: np.ndarray,
    given: Parameters,
) -> Split:
    """Divide rows into units. The `loose` rows are to be told apart from their circles."""
    n_spellings, rows = len(log_shares), np.arange(len(spelling))
    accompanied = in_company(groups)
    copies = pd.Series(rows).groupby(
        np.where(accompanied, groups * n_spellings + spelling, -1 - rows)
    )
    repeated = copies.transform("size").to_numpy() > 1
    circle = circles(spelling, groups, ~repeated)
    n_circles = np.bincount(spelling[(circle == rows) & accompanied], minlength=n_spellings)
    n_rows = np.bincount(spelling[accompanied], minlength=n_spellings)

    estimate = estimate_population(log_shares, n_circles, n_rows)
    population = given.population or estimate.size
    bearers = log_bearers(population, log_shares)

    splitting = np.full(n_spellings, WHOLE)
    splitting[spelling[repeated]] = REPEATED
    if given.namesakes:
        splitting[(n_circles > 1) & (bearers > log(FEWEST_BEARERS))] = CROWDED
    circle = np.where(splitting[spelling] == WHOLE, -1, circle)
    circle[(splitting[spelling] == REPEATED) & ~accompanied] = -1  # nothing tells these apart
    circle, n_pooled = _pooled(spelling, circle, copies.cumcount().to_numpy())
    if loose.any():
        splitting[spelling[loose]] = CROWDED
        circle[loose] = rows[loose]

    _, unit_of_row = np.unique(spelling * 3 * len(rows) + circle, return_inverse=True)
    n_suspect = int(((n_circles > 1) & (bearers > 0)).sum()) * estimate.is_evident
    return Split(unit_of_row, splitting, population, n_suspect, n_pooled)


def _pooled(spelling: np.ndarray, circle: np.ndarray, copy: np.ndarray) -> tuple[np.ndarray, int]:
    """Keep each spelling's largest circles. Pool the rest, but never two rows of one group."""
    split = np.flatnonzero(circle >= 0)
    leaders, inverse, sizes = np.unique(circle[split], return_inverse=True, return_counts=True)
    ranks = pd.Series(-sizes).groupby(spelling[leaders]).rank(method="first").to_numpy()
    pooled = split[ranks[inverse] > MOST_UNITS]
    crowded = np.unique(spelling[pooled])
    pooled = np.union1d(
        pooled, np.flatnonzero(np.isin(spelling, np.intersect1d(crowded, spelling[copy > 0])))
    )
    circle[pooled] = -1 - copy[pooled]
    return circle, len(crowded)
