"""Run inference for one scenario under any assumptions, redoing as little as possible."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from erviz.association.build.problem import Outline, Problem
from erviz.association.build.references import References
from erviz.association.inference.blockwise import solve_blocks, solve_region
from erviz.association.inference.enumeration import (
    Enumeration,
    affordable,
    bell,
    enumerate_model,
)
from erviz.association.inference.estimate import Estimate, summarise
from erviz.association.inference.linked import cores_around, solve_linked
from erviz.association.inference.regions import Regions, moved_units
from erviz.association.inference.sampler import ALLOWANCE, sample
from erviz.association.inference.small_blocks import MOST_NODES
from erviz.association.model.constraints import Constraints
from erviz.association.model.subproblem import Subproblem, focus
from erviz.data import Assumption, InputError, Progress, limits
from erviz.data.progress import part
from erviz.trees.labels import distinct

LARGE = 100  # with more movable names than this, an assumption is worked out near where it acts
LOCAL_ALLOWANCE = ALLOWANCE / 12
REMEMBERED = 200
MOST_COUNTED = 1e300  # groupings; a reader of JSON could not hold a much larger number


@dataclass(frozen=True, eq=False)
class Solution:
    """A problem under its assumptions, and what was found."""

    problem: Problem
    constraints: Constraints
    estimate: Estimate
    model: Subproblem | None = None  # these two are set when every grouping was visited
    enumeration: Enumeration | None = None
    in_blocks: bool = False  # `model` is a product of blocks, and each was enumerated on its own

    @property
    def exact(self) -> bool:
        """Whether nothing was sampled."""
        return self.enumeration is not None or self.in_blocks

    @property
    def references(self) -> References:
        """The user's names for the units."""
        return self.constraints.references


class Built(NamedTuple):
    """A scenario's problem, the user's names for its units, and any warnings."""

    problem: Problem
    references: References
    warnings: list[str]


# Builds a problem in which the named records are units of their own.
Build = Callable[[frozenset[str], Progress], Built]


class Solver:
    """A scenario's problem, with the results that later assumptions can start from."""

    def __init__(
        self, build: Build, progress: Progress, loose: frozenset[str] = frozenset()
    ) -> None:
        self._build = build
        self.problem, self.references, self.warnings = build(loose, progress)
        _check_parameters(self.problem)
        self._plain: Solution | None = None
        self._regions: Regions | None = None
        self._local: LRUCache[bytes, Estimate] = LRUCache(REMEMBERED)
        self._loosened: dict[frozenset[str], Solver] = {}  # only the latest

    def solve(self, assumptions: Sequence[Assumption], progress: Progress) -> Solution:
        """The result under the active assumptions. Their order does not matter."""
        loose = self._records_to_loosen(assumptions)
        if not loose:
            return self._solve(assumptions, progress)
        if (solver := self._loosened.get(loose)) is None:
            solver = Solver(self._build, part(progress, 0, 0.3), loose)
            self._loosened, progress = {loose: solver}, part(progress, 0.3, 1)
        return solver._solve(assumptions, progress)

    def _records_to_loosen(self, assumptions: Sequence[Assumption]) -> frozenset[str]:
        """The rows that an assumption may part from their unit, and so need units of their own."""
        references, units = self.references, self.references.units
        if references.mentions is None:
            return frozenset()
        weighed = np.diff(self.problem.cells.item_start)  # distinct rows

        def must_part(x: Assumption, name: str) -> bool:
            if weighed[references.unit(name)] > 1:
                return True
            is_within = x.kind == "different" and np.array_equal(units(x.a), units(x.b))
            return is_within and x.a != x.b and self.problem.parameters.namesakes

        parted = (x for x in assumptions if x.active and x.kind != "same")
        return frozenset(name for x in parted for name in (x.a, x.b) if must_part(x, name))

    def _solve(self, assumptions: Sequence[Assumption], progress: Progress) -> Solution:
        constraints = Constraints.of(self.references, assumptions)
        if not constraints.pairs:
            self._plain = self._plain or self._whole(constraints, progress)
            return self._plain
        movable = self.problem.movable(np.arange(len(self.problem)))
        if self.references.mentions is None or np.count_nonzero(movable) <= LARGE:
            return self._whole(constraints, progress)
        problem, _ = constraints.apply(self.problem)
        unassumed = self._solve((), progress)
        if unassumed.in_blocks and problem.separable:  # this is as quick, and stays exact
            return self._whole(constraints, progress)
        plain = unassumed.estimate
        self._regions = self._regions or Regions(self.problem, plain)
        parts = [
            self._within(region, local, plain, progress)
            for region, local in self._regions.of(constraints)
        ]
        return Solution(problem, constraints, plain.spliced(parts))

    def _whole(self, constraints: Constraints, progress: Progress) -> Solution:
        problem, ties = constraints.apply(self.problem)
        movable, parameters = problem.movable(ties), problem.parameters
        by_blocks = partial(
            solve_blocks,
            problem,
            ties=ties,
            rows=self.references.rows,
            names=self.references.names,
            progress=progress,
        )
        is_auto = parameters.method == "auto"
        is_in_blocks = is_auto and problem.separable and _has_small_blocks(problem, ties)
        is_large = movable.sum() > LARGE and not is_in_blocks and parameters.method != "exact"
        if problem.outline and problem.corrected and is_large:
            if problem.separable:
                return Solution(problem, constraints, by_blocks(problem.outline))
            estimate = solve_linked(problem, ties, self.references.rows, progress)
            return Solution(problem, constraints, estimate)
        model = focus(problem, ties, movable)
        if parameters.method == "exact":
            cure = "Choose the method 'auto' or 'sampled'."
            limits.enforce(len(model), limits.EXACT_ALIASES, "aliases to enumerate", cure)
        if {"exact": True, "sampled": not len(model), "auto": affordable(model)}[parameters.method]:
            found = enumerate_model(model, progress=progress)
            estimate = summarise(problem, model, ties, self.references.rows, found)
            solution = Solution(problem, constraints, estimate, model, found)
        elif is_auto and problem.outline and problem.separable:
            estimate = by_blocks(Outline(problem.start, ties, problem.candidates))
            solution = Solution(problem, constraints, estimate)
            solution = replace(solution, model=model, in_blocks=True) if is_in_blocks else solution
        else:
            samples = sample(model, [parameters.seed], parameters.effort, progress)
            estimate = summarise(problem, model, ties, self.references.rows, samples)
            solution = Solution(problem, constraints, estimate)
        _check_objects(problem, model, estimate)
        return solution

    def _within(
        self, region: np.ndarray, constraints: Constraints, plain: Estimate, progress: Progress
    ) -> tuple[np.ndarray, Estimate]:
        """The units of a region that its assumptions move, and the estimate for them.

        Holding the rest fixed shifts the region's edge a little, assumption or not. So the region
        is also run without them, and only what differs between the two runs is taken.
        """
        named = np.unique(np.concatenate(list(constraints.pairs.values())))
        after = self._local_run(region, named, constraints, plain, progress)
        before = self._local_run(region, named, Constraints(self.references, {}), plain, progress)
        return moved_units(self.problem, plain, before, after, constraints), after

    def _local_run(
        self,
        region: np.ndarray,
        named: np.ndarray,
        constraints: Constraints,
        plain: Estimate,
        progress: Progress,
    ) -> Estimate:
        """Infer one region again, with the rest held at the grouping found without assumptions."""
        kinds = ("same", "different", "linked", "unlinked")
        arrays = [np.flatnonzero(region), *map(constraints.of_kind, kinds)]
        contents = b"|".join(array.tobytes() for array in arrays)
        key = contents + named.tobytes()
        if (estimate := self._local.get(key)) is not None:
            return estimate
        problem, ties = constraints.apply(self.problem)
        rows, names = self.references.rows, self.references.names
        if problem.separable:
            estimate = solve_region(problem, ties, arrays[0], named, rows, names, progress)
        else:
            nodes = cores_around(problem, ties, region, named)
            free = region & problem.movable(nodes)
            model = focus(problem, np.where(region, nodes, plain.grouping), free)
            seed = [problem.parameters.seed, zlib.crc32(contents)]
            found = (
                enumerate_model(model, progress=progress)
                if affordable(model, share=0.1)
                else sample(model, seed, problem.parameters.effort, progress, LOCAL_ALLOWANCE)
            )
            estimate = summarise(problem, model, nodes, rows, found).untied(ties)
        self._local[key] = estimate
        return estimate


def _has_small_blocks(problem: Problem, ties: np.ndarray) -> bool:
    """Whether `solve_blocks` enumerates every block, and the groupings can be counted."""
    sizes = np.bincount(problem.blocks[distinct(ties)])
    if sizes.max(initial=0) > MOST_NODES:
        return False
    return bool(np.log([bell(n) for n in range(MOST_NODES + 1)])[sizes].sum() < log(MOST_COUNTED))


def _check_parameters(problem: Problem) -> None:
    p = problem.parameters
    if p.network == "known" and None in (p.objects, p.edge_probability, p.rate):
        raise InputError(
            "The network term 'known' needs the number of objects, the edge probability and the "
            "rate. Give all three, or choose another term."
        )
    if p.network == "exact":
        cure = "Choose another network term."
        limits.enforce(
            len(problem), limits.POSITIONED_ALIASES, "aliases under the exact term", cure
        )


def _check_objects(problem: Problem, model: Subproblem, estimate: Estimate) -> None:
    objects = problem.parameters.objects
    if problem.parameters.network == "known" and objects is not None:
        drawn = estimate.draws[estimate.weights > 0]
        n_clusters = (drawn == np.arange(len(model))).sum(axis=1).max()
        if n_clusters + model.network.outside_clusters > objects:
            raise InputError(
                f"No way was found to group these aliases into {objects:,} objects without a "
                "transaction inside one. Raise the number of objects, or choose another term."
            )
