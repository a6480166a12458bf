"""Which rows of a spelling may be different entities."""

from dataclasses import dataclass
from math import log

import numpy as np
import pandas as pd

from erviz.association.build.groups import co_mention_components, has_co_mention
from erviz.association.build.name_cells import NameCells
from erviz.association.build.population import estimate_population, log_namesakes
from erviz.association.build.problem import REPEATED, SHARED, WHOLE
from erviz.association.evidence.spellings import (
    GIVEN,
    SURNAME,
    Spellings,
    log_lone_evidence,
    log_name_shares,
)
from erviz.data import Parameters

FEWEST_NAMESAKES = 0.05  # a name that fewer of the population are expected to bear stays whole
FEWEST_IN_THE_FILE = 0.002  # unless so many of the file's own entities are,
MOST_PIECES = 12  # and it is in no more pieces than this
MOST_UNITS = 400  # of one spelling; past this its smallest components are kept together


@dataclass(frozen=True, eq=False)
class Split:
    """A file's rows divided into units."""

    unit_of_row: np.ndarray  # units are numbered in the order of their spellings
    splitting: np.ndarray  # (n_spellings,)
    population: float | None  # as given, or else estimated from the groups, if they can tell
    is_evident: bool  # whether the groups plainly show namesakes
    n_pooled: int  # spellings with more components than MOST_UNITS


def split_spellings(
    cells: NameCells,
    loose: np.ndarray,
    evidence: Spellings,
    newcomers: float,
    given: Parameters,
    are_transactions: bool,
) -> Split:
    """Divide rows into units. The `loose` rows are to be told apart from their components."""
    spelling, groups, log_shares = cells.spelling, cells.groups, log_name_shares(evidence)
    n_spellings, rows = len(log_shares), np.arange(len(spelling))
    co_mentioned = has_co_mention(groups)
    copies = pd.Series(rows).groupby(
        np.where(co_mentioned, groups * n_spellings + spelling, -1 - rows)
    )
    repeated = copies.transform("size").to_numpy() > 1
    component = co_mention_components(spelling, groups, ~repeated)
    n_components = np.bincount(spelling[(component == rows) & co_mentioned], minlength=n_spellings)
    n_rows = np.bincount(spelling[co_mentioned], minlength=n_spellings)

    estimate = estimate_population(log_shares, n_components, n_rows)
    # Each partner in a transaction makes a component, so there those say little by themselves.
    can_tell = estimate.is_evident or (co_mentioned.any() and not are_transactions)
    population = given.population or (estimate.size if can_tell else None)

    splitting = np.full(n_spellings, WHOLE)
    splitting[spelling[repeated]] = REPEATED
    if given.namesakes:
        n_pieces = np.bincount(spelling[(component == rows) & ~cells.nobody], minlength=n_spellings)
        is_common = log(newcomers) + log_lone_evidence(evidence) > log(FEWEST_IN_THE_FILE)
        is_shared = is_common & (n_pieces > 1) & (n_pieces <= MOST_PIECES) & (splitting == WHOLE)
        if population:
            is_borne = log_namesakes(population, log_shares) > log(FEWEST_NAMESAKES)
            is_shared |= is_borne & (n_components > 1)
        if not (estimate.is_evident or given.population):  # one word is often a firm or a handle
            is_shared &= (evidence.words[:, [SURNAME, GIVEN]] >= 0).all(axis=1)
        splitting[is_shared] = SHARED
    component = np.where(splitting[spelling] == WHOLE, -1, component)
    component[(splitting[spelling] == REPEATED) & ~co_mentioned] = -1  # nothing tells these apart
    component, n_pooled = _pooled(spelling, component, copies.cumcount().to_numpy())
    if loose.any():
        splitting[spelling[loose]] = SHARED
    alone = loose | cells.nobody
    component[alone] = rows[alone]

    _, unit_of_row = np.unique(spelling * 3 * len(rows) + component, return_inverse=True)
    return Split(unit_of_row, splitting, population, estimate.is_evident, n_pooled)


def _pooled(
    spelling: np.ndarray, component: np.ndarray, copy: np.ndarray
) -> tuple[np.ndarray, int]:
    """Keep each spelling's largest components. Pool the rest, but never two rows of one group."""
    split = np.flatnonzero(component >= 0)
    leaders, inverse, sizes = np.unique(component[split], return_inverse=True, return_counts=True)
    ranks = pd.Series(-sizes).groupby(spelling[leaders]).rank(method="first").to_numpy()
    pooled = split[ranks[inverse] > MOST_UNITS]
    crowded = np.unique(spelling[pooled])
    pooled = np.union1d(
        pooled, np.flatnonzero(np.isin(spelling, np.intersect1d(crowded, spelling[copy > 0])))
    )
    component[pooled] = -1 - copy[pooled]
    return component, len(crowded)
