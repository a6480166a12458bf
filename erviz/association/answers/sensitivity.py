"""How a pair's probability depends on each parameter."""

from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.association.answers.explanation import forbidding
from erviz.association.answers.pair_subproblem import around, is_whole
from erviz.association.build.problem import Problem
from erviz.association.inference.enumeration import enumerate_model
from erviz.association.inference.solver import Solution
from erviz.association.model.subproblem import focus
from erviz.data import Progress
from erviz.data.parameters import RANGES

# A plausible value lies within this factor of the present one.
PLAUSIBLE = {
    "sigma": 2,
    "concentration": 3,
    "mean_degree": 3,
    "edge_probability": 2,
    "rate": 2,
    "newcomers": 5,
    "population": 10,
}
STEPS = np.linspace(-1, 1, 7)


def sensitivity(solution: Solution, a: int, b: int, progress: Progress) -> pd.DataFrame:
    """The pair's probability over a plausible range of each parameter that the model uses."""
    ties = solution.estimate.ties
    certain = 1.0 if ties[a] == ties[b] else 0.0 if forbidding(solution, a, b) else None
    problem, labels, free = around(solution, a, b)
    model = focus(problem, labels, free)

    def probability(name: str, value: float) -> float:
        if certain is not None:
            return certain
        changed = replace(problem, parameters=problem.parameters.updated(**{name: value}))
        if name == "population" and (present := problem.parameters.population):
            # The more people bear a name, the less two equal ones say.
            log_repeat = problem.cells.log_repeat - np.log(value / present)
            changed = replace(changed, cells=problem.cells._replace(log_repeat=log_repeat))
        found = enumerate_model(model.under(changed), keep=1)
        return float(found.together[model.node_of[a], model.node_of[b]])

    names, rows = _in_use(problem), []
    for k, name in enumerate(names):
        present, (_, _, low, high) = getattr(problem.parameters, name), RANGES[name]
        curve = []
        for j, step in enumerate(STEPS):
            progress((k + j / len(STEPS)) / len(names), "Varying the parameters")
            value = float(np.clip(present * PLAUSIBLE[name] ** step, low, high))
            curve.append((value, probability(name, value)))
        now = curve[len(STEPS) // 2][1] > 0.5
        rows += [
            (name, value, p, step == 0, (p > 0.5) != now)
            for step, (value, p) in zip(STEPS, curve, strict=True)
        ]
    table = pd.DataFrame(rows, columns=["parameter", "value", "probability", "present", "flips"])
    return table.assign(conditional=not is_whole(solution, a, b))


def _in_use(problem: Problem) -> list[str]:
    network = problem.parameters.network
    used = {
        "sigma": len(problem.positions) > 0,
        "concentration": True,
        "mean_degree": network in ("paper", "exact"),
        "edge_probability": network == "known",
        "rate": network == "known",
        "newcomers": problem.corrected,
        "population": problem.parameters.population is not None
        and len(np.unique(problem.cells.original[problem.cells.item_rows])) < len(problem),
    }
    return [name for name, is_used in used.items() if is_used]
