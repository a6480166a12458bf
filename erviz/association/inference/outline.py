"""What is beyond doubt in a large table, so that the work goes to what is not."""

import numpy as np

from erviz.association.build.problem import Outline
from erviz.association.inference.search import Search
from erviz.trees.labels import components, lowest_members

SURE = 8.0  # log odds: a doubt smaller than 1 in 3,000 is not followed up
# Each move in a large cluster costs as much as it has rows, so only its loosest rows are moved.
LARGE, HUGE, FAIRLY_SURE = 20, 80, 2.0
FAINT = 5.5  # an offer so far behind would seldom be drawn, and would only make blocks larger


def outlined(search: Search) -> tuple[Outline, np.ndarray]:
    """The outline around a search's grouping, and the pairs that an assumption might yet join."""
    labels, pairs = search.labels, search.pairs
    own, joining, merging = search.odds()
    inside = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    rival = np.zeros(len(labels))  # being alone is always on offer
    np.maximum.at(rival, pairs[~inside], joining[~inside])
    sizes = np.bincount(labels)[labels]
    is_large = sizes > LARGE
    is_firm = own - rival > np.where(is_large, np.where(sizes > HUGE, 0.5, FAIRLY_SURE), SURE)
    # A small core needs strong pairs too, or two firm halves would hide the doubt between them.
    strong = pairs[inside & is_firm[pairs].all(axis=1) & (search.scores > SURE / 2)]
    firm = np.flatnonzero(is_firm & is_large)
    whole = np.column_stack([firm, firm[lowest_members(labels[firm])]])
    cores = components(len(labels), np.concatenate([strong, whole]))
    best = np.maximum(own, rival)
    tempting = (joining - best[pairs] > -FAINT).any(axis=1) | (merging > -FAINT)
    # Where a row cannot join until another has left, the pair itself says how likely that is.
    blocked = (joining < -100).any(axis=1) & (search.scores - best[pairs].max(axis=1) > -FAINT)
    possible = inside | tempting | (joining > -SURE).any(axis=1) | (search.scores > -SURE / 2)
    return Outline(labels, cores, pairs[inside | tempting | blocked]), pairs[possible | blocked]
