"""What a user should be told before relying on a result."""

from collections.abc import Sequence

import numpy as np

from erviz.association.inference.estimate import Estimate
from erviz.association.inference.solver import Solution
from erviz.data import Advice

DOUBTFUL = 0.05  # a pair at least this far from 0 and from 1
TOO_FAR_APART = 0.2


def disagreement(estimate: Estimate) -> float:
    """The highest chain's estimate less the lowest one's, averaged over the doubtful pairs."""
    doubtful = np.abs(estimate.probability - 0.5) <= 0.5 - DOUBTFUL
    return float(estimate.spread[doubtful].mean()) if doubtful.any() else 0.0


def warnings(solution: Solution, idle: Sequence[str]) -> list[str]:
    """Sentences about the model's blind spots here, and about chains that disagree."""
    found, problem = [], solution.problem
    if idle:
        listed = ", ".join(map(repr, idle[:5])) + (f" and {len(idle) - 5:,} more" * (len(idle) > 5))
        found.append(
            "The paper's model knows an alias only through its transactions, so those with none "
            f"are kept alone: {listed}."
        )
    if problem.parameters.network == "exact" and problem.degrees.max(initial=0) == 1:
        found.append(
            "Every alias occurs in just one transaction, so the exact sum over the number of "
            "objects diverges. This is its limit, in which every alias is an object of its own."
        )
    if (gap := disagreement(solution.estimate)) > TOO_FAR_APART:
        found.append(
            Advice(
                f"The chains disagree by {gap:.2f} on a typical doubtful pair, so those "
                "probabilities are rough. For better ones, run longer.",
                "effort",
                4,
            )
        )
    return found
