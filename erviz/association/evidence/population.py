"""How many people bear each name, judged from how its rows fall into circles.

One person has a few circles whatever their name. Namesakes add circles in proportion to how
common the name is. So the circles among a spelling's rows are taken to follow Ewens's formula
with the concentration `own + population · P(name)`, and both unknowns are fitted to the file.
"""

from math import log
from typing import NamedTuple

import numpy as np
import scipy

from erviz.association.evidence.spellings import GIVEN, SURNAME, Spellings, log_name_shares
from erviz.association.evidence.vocabulary import SMALLEST_FILE

FEWEST_ROWS = 5  # a spelling with fewer rows in company says too little
FEWEST_SPELLINGS = 20  # with fewer that say enough, the usual population is assumed
USUAL_POPULATION = 2e4
CONVINCING = 5.0  # ln of the likelihood ratio at which the file plainly shows namesakes

# A file counts too few names to tell the rare from the very rare, so shares are drawn together.
TEMPERING, COMMON_SHARE = 0.75, 5e-4
HANDLE = 25.0  # ln of the ratio for two equal ones


class Population(NamedTuple):
    """The estimate, and whether the file is clearly better explained with namesakes."""

    size: float
    is_evident: bool


def with_namesakes(
    spellings: Spellings, n_circles: np.ndarray, population: float | None, is_evident: bool
) -> Spellings:
    """With what a further row of each spelling is worth, where it may be a namesake's.

    Unless namesakes are evident, a name of one word is taken for a handle, which only one has.
    """
    log_same = spellings.log_same
    if population:
        drawn = TEMPERING * log_name_shares(spellings) + (1 - TEMPERING) * log(COMMON_SHARE)
        among = log(max(len(log_same), SMALLEST_FILE) / population) - drawn
        log_same = np.where(n_circles > 1, among, log_same)
    is_word = (spellings.words[:, [SURNAME, GIVEN]] < 0).any(axis=1)
    return spellings._replace(log_same=np.where(is_word & (not is_evident), HANDLE, log_same))


def estimate_population(
    log_shares: np.ndarray, n_circles: np.ndarray, n_rows: np.ndarray
) -> Population:
    """Fit the population to each spelling's numbers of circles and of rows in company."""
    telling = n_rows >= FEWEST_ROWS
    if not telling.any():
        return Population(USUAL_POPULATION, False)
    shares, circles, rows = np.exp(log_shares[telling]), n_circles[telling], n_rows[telling]

    def cost(logs: np.ndarray) -> float:
        """−ln of the likelihood for ln `own` and, if it is given, ln `population`."""
        theta = np.exp(logs[0]) + np.exp(logs[1:]).sum() * shares
        return float(
            (
                scipy.special.gammaln(theta + rows)
                - scipy.special.gammaln(theta)
                - circles * np.log(theta)
            ).sum()
        )

    start, bounds = [0.0, log(1e6)], [(-10.0, 10.0), (log(100), log(1e10))]
    without, fitted = (scipy.optimize.minimize(cost, start[:k], bounds=bounds[:k]) for k in (1, 2))
    # Two digits are all that the fit supports.
    size = float(f"{np.exp(fitted.x[1]):.2g}") if len(rows) >= FEWEST_SPELLINGS else None
    return Population(size or USUAL_POPULATION, bool(without.fun - fitted.fun > CONVINCING))
