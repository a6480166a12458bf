"""Inference for a large table whose rows are linked, so that no block can be solved on its own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.association.build.problem import Outline, Problem
from erviz.association.inference.enumeration import affordable, enumerate_model
from erviz.association.inference.estimate import Estimate, summarise
from erviz.association.inference.outline import FAINT
from erviz.association.inference.rounds import solve_rounds
from erviz.association.inference.search import Search
from erviz.association.model.subproblem import focus
from erviz.data import Progress
from erviz.trees.labels import components, distinct_pairs, first_of_each, lowest_members

OVERTURNED = 10.0  # log odds of the columns that shared partners may yet make up for


def widened(outline: Outline, search: Search) -> Outline:
    """An outline that leaves the network room to decide what the columns alone would settle.

    Rows with the same cells may have other partners, so each gets its own offers.
    """
    labels, pairs, original = search.labels, search.pairs, search.cells.original
    (own, joining), n = search.odds(), len(labels)
    outside = labels[pairs[:, 0]] != labels[pairs[:, 1]]
    best = np.maximum(own, 0)
    np.maximum.at(best, pairs[outside], joining[outside])
    behind = joining - best[pairs]
    is_torn = np.zeros(n, bool)
    is_torn[pairs[outside[:, None] & (behind > -FAINT)]] = True
    is_loose = is_torn[original] & (original != np.arange(n))
    cores = lowest_members(np.where(is_loose, np.arange(n) + n, outline.cores))

    is_open = (behind > -OVERTURNED) | (search.merging() > -OVERTURNED)[:, None]
    row, other = pairs[is_open].astype(np.int64), pairs[:, ::-1][is_open]
    # One member stands for each cluster on offer: the likeliest among those of its largest core.
    order = np.argsort(-np.bincount(cores)[cores[other]], kind="stable")
    order = order[cores[row[order]] != cores[other[order]]]
    order = np.sort(order[first_of_each(row[order] << 32 | labels[other[order]])])
    offers = pd.DataFrame({"original": row[order], "other": other[order]})
    offers = offers.merge(pd.DataFrame({"original": original, "row": np.arange(n)}))
    repeats = np.column_stack([np.arange(n), original])
    # The outline's own pairs keep each cluster connected, which one offer a row need not.
    found = np.concatenate([offers[["row", "other"]].to_numpy(), outline.pairs, repeats])
    return Outline(outline.start, cores, found[found[:, 0] != found[:, 1]])


def solve_linked(
    problem: Problem, ties: np.ndarray, rows: np.ndarray, progress: Progress
) -> Estimate:
    """The estimate when the outline's cores are parted only where a link lies within one."""
    assert problem.outline is not None
    n, (_, cores, pairs) = len(problem), problem.outline
    cores = _tied_cores(problem, cores, ties)
    pairs = distinct_pairs(cores[pairs])
    problem = replace(problem, candidates=pairs, blocks=components(n, pairs)[cores])
    model, parameters = focus(problem, cores, problem.movable(cores)), problem.parameters
    found = (
        enumerate_model(model, progress=progress)
        if not len(model) or affordable(model)
        else solve_rounds(model, parameters.seed, parameters.effort, progress)
    )
    return summarise(problem, model, cores, rows, found).untied(ties)


def cores_around(
    problem: Problem, ties: np.ndarray, region: np.ndarray, named: np.ndarray
) -> np.ndarray:
    """The cores within a region, less the units that an assumption has `named`."""
    assert problem.outline is not None
    every = np.arange(len(problem))
    is_loose = ~region | np.isin(every, named)
    cores = lowest_members(np.where(is_loose, every + len(every), problem.outline.cores))
    return _tied_cores(problem, cores, ties)


def _tied_cores(problem: Problem, cores: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """The cores together with the ties. A core that would then hold a link is dissolved."""
    every = np.arange(len(problem))
    cores = components(len(every), np.column_stack([np.append(cores, ties), np.tile(every, 2)]))
    a, b = cores[problem.links.T]
    return np.where(np.isin(cores, a[a == b]), ties, cores)
