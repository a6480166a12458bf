"""A small model around one pair, with every other cluster held as reported."""

import numpy as np

from erviz.association.build.problem import Problem
from erviz.association.inference.solver import Solution
from erviz.trees.labels import lowest_members

MOST_NODES = 8


def around(solution: Solution, a: int, b: int) -> tuple[Problem, np.ndarray, np.ndarray]:
    """The problem, labels and free units that let a, b and their likeliest mates move.

    Under enumeration that is the whole model, unless the two lie in different blocks.
    """
    problem, estimate = solution.problem, solution.estimate
    ties = estimate.ties
    if solution.enumeration is not None and is_whole(solution, a, b):
        return problem, ties, problem.movable(ties)
    problem = problem.joining_blocks(np.array([[a, b]]))
    block = (problem.blocks == problem.blocks[a]) & problem.movable(ties)
    if len(np.unique(ties[block])) <= MOST_NODES:
        return problem, np.where(block, ties, estimate.grouping), block
    pair = np.isin(ties, ties[[a, b]])
    labels = lowest_members(np.where(pair, ties + len(ties), estimate.grouping))
    closeness = np.zeros(len(ties))
    np.maximum.at(closeness, labels, estimate.matrix[[a, b]].sum(axis=0))
    closeness[labels[[a, b]]] = np.inf
    nearest = np.argsort(-closeness, kind="stable")[:MOST_NODES]
    return problem, labels, np.isin(labels, nearest[closeness[nearest] > 0])


def is_whole(solution: Solution, a: int, b: int) -> bool:
    """Whether `around` holds nothing fixed, so that it gives the pair's own probability."""
    blocks = solution.problem.blocks
    return solution.exact and blocks[a] == blocks[b]
