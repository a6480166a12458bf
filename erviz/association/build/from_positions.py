"""A problem whose evidence is where the aliases lie."""

import numpy as np
import scipy

from erviz.association.build.problem import Problem
from erviz.association.build.references import References
from erviz.data import Scenario

NEAREST = 20  # every alias may be offered to this many, however far away they are
FAR = 8  # in σ


def position_problem(scenario: Scenario) -> tuple[Problem, References]:
    """Each alias is one unit, and all may join each other."""
    given, n = scenario.parameters, len(scenario.aliases)
    parameters = given.updated(
        network=given.network or "paper",
        newcomers=given.newcomers or default_newcomers(n, given.concentration),
    )
    index = {alias: k for k, alias in enumerate(scenario.aliases)}
    transactions = () if parameters.network == "none" else scenario.transactions
    links = np.array([(index[a], index[b]) for a, b, _ in transactions], np.int64).reshape(-1, 2)
    weights = np.array([times for _, _, times in transactions], float)
    if parameters.degree_corrected:
        weights = np.ones(len(links))  # a repeated pair counts once

    problem = Problem(
        parameters,
        links,
        weights,
        candidates=_candidates(scenario.positions, parameters.sigma),
        blocks=np.zeros(n, np.int64),
        positions=np.array(scenario.positions, order="C"),
    )
    aliases = np.array(scenario.aliases, object)
    preference = problem.degrees - np.arange(n) / max(n, 1)
    return problem, References(
        scenario.aliases, np.arange(n), aliases, aliases, preference, np.ones(n)
    )


def default_newcomers(n_aliases: int, concentration: float) -> float:
    """α of the degree-corrected term for positions, a rule chosen by simulation."""
    return max(n_aliases / (3 * (1 + concentration)), 0.1)


def _candidates(positions: np.ndarray, sigma: float) -> np.ndarray:
    n = len(positions)
    if n < 2:
        return np.zeros((0, 2), np.int64)
    distances = scipy.spatial.distance.pdist(positions)
    order = np.argsort(distances, kind="stable")
    count = max(np.count_nonzero(distances < FAR * sigma), NEAREST * n // 2)
    return np.column_stack(np.triu_indices(n, 1))[order[:count]]
