"""Leaving last time's entities as they were, unless their rows or the evidence have changed.

A few more rows shift every learnt rate a little, and with it the calls that were close. Without
this, entities that no new row has touched would merge and split from month to month.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import triu

from erviz.association.inference.solver import Solution
from erviz.data import Scenario
from erviz.data.cluster_ids import NO_ID
from erviz.trees.labels import components, lowest_members

OVERRULED = 0.05  # last time's word on a pair stands while it has at least this probability


def steadied(solution: Solution, scenario: Scenario) -> Solution:
    """The solution, reporting last time's grouping wherever that is still a fair call."""
    unit, estimate = solution.references.unit_of_mention, solution.estimate
    if scenario.ids is None or (last_time := scenario.ids.last_time) is None or unit is None:
        return solution
    now, n = estimate.grouping, len(estimate.grouping)
    unit, ids = unit[unit >= 0], last_time.clusters[unit >= 0]
    had = np.full(n, NO_ID)
    had[unit] = ids
    is_touched = (had == NO_ID) | np.isin(had, list(dict(last_time.departed)))
    is_touched[unit[had[unit] != ids]] = True
    before = lowest_members(np.where(had == NO_ID, had.max() + 1 + np.arange(n), had))

    pairs = triu(estimate.matrix, 1, format="coo")
    a, b, chance = pairs.row, pairs.col, pairs.data
    was_one, is_one = before[a] == before[b], now[a] == now[b]
    is_touched[a[is_one & ~was_one & (chance > 1 - OVERRULED)]] = True
    # The matrix leaves out what is impossible, so count the parted pairs that are still possible.
    possible = np.bincount(before[a[was_one & ~is_one & (chance >= OVERRULED)]], minlength=n)
    part = lowest_members(before * n + now)
    parted = np.bincount(before, np.bincount(before)[before] - np.bincount(part)[part], n) / 2
    is_touched |= possible < parted

    every = np.arange(n)
    together = components(n, np.column_stack([np.tile(every, 2), np.append(before, now)]))
    grouping = np.where(np.bincount(together, is_touched)[together] > 0, now, before)
    return replace(solution, estimate=replace(estimate, grouping=grouping))
