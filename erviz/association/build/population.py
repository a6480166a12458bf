"""How many people bear each name, judged from how its rows fall into components.

One person has a few components whatever their name. Namesakes add components in proportion to how
common the name is. So the components among a spelling's rows are taken to follow Ewens's formula
with the concentration `own + population · P(name)`, and both unknowns are fitted to the file.
"""

from math import log
from typing import NamedTuple

import numpy as np
import scipy

FEWEST_ROWS = 5  # a spelling with fewer rows in company says too little
FEWEST_SPELLINGS = 20  # with fewer that say enough, the usual population is assumed
USUAL_POPULATION = 2e4
CONVINCING = 5.0  # ln of the likelihood ratio at which the file plainly shows namesakes

# A file counts too few names to tell the rare from the very rare, so shares are drawn together.
TEMPERING, COMMON_SHARE = 0.75, 5e-4


class Population(NamedTuple):
    """The estimate, and whether the file is clearly better explained with namesakes."""

    size: float
    is_evident: bool


def log_namesakes(population: float, log_shares: np.ndarray) -> np.ndarray:
    """ln of how many of the population are expected to bear names with these shares."""
    return log(population) + TEMPERING * log_shares + (1 - TEMPERING) * log(COMMON_SHARE)


def estimate_population(
    log_shares: np.ndarray, n_components: np.ndarray, n_rows: np.ndarray
) -> Population:
    """Fit the population to each spelling's numbers of components and of rows in company."""
    telling = n_rows >= FEWEST_ROWS
    if not telling.any():
        return Population(USUAL_POPULATION, False)
    shares, components, rows = np.exp(log_shares[telling]), n_components[telling], n_rows[telling]

    def cost(logs: np.ndarray) -> float:
        """−ln of the likelihood for ln `own` and, if it is given, ln `population`."""
        theta = np.exp(logs[0]) + np.exp(logs[1:]).sum() * shares
        return float(
            (
                scipy.special.gammaln(theta + rows)
                - scipy.special.gammaln(theta)
                - components * np.log(theta)
            ).sum()
        )

    start, bounds = [0.0, log(1e6)], [(-10.0, 10.0), (log(100), log(1e10))]
    without, fitted = (scipy.optimize.minimize(cost, start[:k], bounds=bounds[:k]) for k in (1, 2))
    # Two digits are all that the fit supports.
    size = float(f"{np.exp(fitted.x[1]):.2g}") if len(rows) >= FEWEST_SPELLINGS else None
    return Population(size or USUAL_POPULATION, bool(without.fun - fitted.fun > CONVINCING))
