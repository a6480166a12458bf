"""Lesson 7: how many groupings there are, and a sampler's walk among them."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

import numpy as np

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.association.inference.enumeration import bell
from erviz.data import Partition, Progress, Scenario, silent

LISTED_A_SECOND = 10**9
YEAR = 365.25 * 24 * 3600
UNIVERSE_AGE = 13.8e9 * YEAR
STEPS = 4000


def listing_seconds(aliases: int) -> float:
    """How long it takes to list every grouping, at a billion a second."""
    return bell(aliases) / LISTED_A_SECOND


def hopeless_aliases() -> int:
    """The fewest aliases whose groupings could not have been listed since the Big Bang."""
    return next(m for m in count(1) if listing_seconds(m) > UNIVERSE_AGE)


@dataclass(frozen=True, eq=False)
class Walk:
    """The groupings that one chain visited, in order, beside the exact posterior."""

    exact: Posterior
    visited: tuple[Partition, ...]

    def visits(self, steps: int) -> Counter[Partition]:
        """How often each grouping came up in the first steps."""
        return Counter(self.visited[:steps])

    def worst_pair_error(self, steps: int) -> float:
        """The largest gap between a pair's share of the first steps and its exact probability."""
        together = np.zeros((len(self.exact.aliases),) * 2)
        for grouping, times in self.visits(steps).items():
            labels = [grouping.labels[alias] for alias in self.exact.aliases]
            together += times * np.equal.outer(labels, labels)
        return float(np.abs(together / steps - self.exact.pairs().to_numpy()).max())


def walk(scenario: Scenario, progress: Progress = silent) -> Walk:
    """Resolve a small scenario both ways."""
    sampled = resolve(scenario, method="sampled", progress=progress)
    return Walk(resolve(scenario, method="exact"), tuple(sampled.walk(STEPS)))
