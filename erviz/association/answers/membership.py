"""Which of a result's distinct aliases stands for each of the user's mentions."""

import numpy as np

from erviz.association.answers.posterior import Posterior


def distinct_of_mentions(posterior: Posterior) -> np.ndarray:
    """For each mention, its place in `posterior.distinct`; −1 for a blank name."""
    units = posterior._solution.references.unit_of_mention
    return np.zeros(0, np.int64) if units is None else units


def mentions_of(posterior: Posterior, alias: str) -> np.ndarray:
    """The positions of the mentions that an alias stands for."""
    unit = posterior._solution.references.unit(alias)
    return np.flatnonzero(distinct_of_mentions(posterior) == unit)
