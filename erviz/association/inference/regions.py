"""The part of a large file that an assumption can be expected to move."""

import numpy as np
import pandas as pd

from erviz.association.build.problem import Problem
from erviz.association.inference.estimate import Estimate
from erviz.association.model.constraints import Constraints
from erviz.trees.labels import components

NEIGHBOURS = 60  # the most units taken along in each step outwards
STRONG = 0.25
CLEARLY, LEAST_MOVE = 3, 0.002  # a move counts when it is this many standard errors, and this more


class Regions:
    """Finds regions from the run with no assumptions, so that no order of edits can matter.

    A region is made of whole components: sets of units that the run's draws connect. No draw has
    a cluster that spans two components, so a region's draws can be replaced on their own.
    Faint doubts connect most of a file, and so only the stronger ones count.
    """

    def __init__(self, problem: Problem, plain: Estimate) -> None:
        self._components = components(len(problem), _connecting(plain, problem))
        self._sizes = np.bincount(self._components, minlength=len(problem))
        self._alike, self._linked = (
            self._components[problem.candidates],
            self._components[problem.links],
        )
        self._movable = np.zeros(len(problem), bool)
        self._movable[self._alike] = True

    def of(self, constraints: Constraints) -> list[tuple[np.ndarray, Constraints]]:
        """Masks of units that do not overlap, each with the assumptions that act in it."""
        reached = {x: self._reach(pairs) for x, pairs in constraints.pairs.items()}
        joins = [(found[0], part) for found in reached.values() for part in found]
        region = components(len(self._components), np.array(joins))
        acting: dict[int, dict] = {}
        for assumption, pairs in constraints.pairs.items():
            acting.setdefault(region[reached[assumption][0]], {})[assumption] = pairs
        return [
            (region[self._components] == leader, Constraints(constraints.references, pairs))
            for leader, pairs in sorted(acting.items())
        ]

    def _reach(self, units: np.ndarray) -> np.ndarray:
        """The components of these units, of their look-alikes, and of their partners and theirs."""
        own = np.unique(self._components[units])
        partners = self._beside(own, self._linked)
        return np.concatenate(
            [own, self._beside(own, self._alike), partners, self._beside(partners, self._alike)]
        )

    def _beside(self, parts: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """The likeliest other movable components that `pairs` join to these: NEIGHBOURS units."""
        inside = np.zeros(len(self._components), bool)
        inside[parts] = True
        found = pd.unique(pairs[inside[pairs[:, 0]] | inside[pairs[:, 1]]].ravel())
        found = found[self._movable[found] & ~inside[found]]
        return found[np.cumsum(self._sizes[found].clip(max=NEIGHBOURS // 10)) <= NEIGHBOURS]


def moved_units(
    problem: Problem, plain: Estimate, before: Estimate, after: Estimate, constraints: Constraints
) -> np.ndarray:
    """A mask of the components that hold an assumption's units, or a pair that it clearly moved."""
    n = len(plain.ties)
    noise = before.error_matrix.power(2) + after.error_matrix.power(2)
    excess = (abs(after.matrix - before.matrix) - CLEARLY * noise.sqrt()).tocoo()
    moved = np.concatenate(
        [excess.row[excess.data > LEAST_MOVE], *map(np.ravel, constraints.pairs.values())]
    )
    tied = np.column_stack([np.arange(n), after.ties])
    parts = components(n, np.concatenate([_connecting(plain, problem), after.pairs, tied]))
    return np.isin(parts, parts[moved])


def _connecting(estimate: Estimate, problem: Problem) -> np.ndarray:
    grouped = np.column_stack([np.arange(len(problem)), estimate.grouping])
    return np.concatenate([estimate.pairs[estimate.probability > STRONG], grouped])
