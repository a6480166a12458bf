"""What is beyond doubt in a large table, so that the work goes to what is not."""

import numpy as np

from erviz.association.build.problem import Outline
from erviz.association.evidence.cells import Cells
from erviz.association.inference.search import Search
from erviz.trees.labels import components

SURE = 7.0  # log odds: a doubt smaller than 1 in 1,000 is not followed up
FAINT = 5.5  # an offer so far behind would seldom be drawn, and would only make blocks larger
CLEAR = 10.0  # see `Search.odds`; a choice that trails by so much is seldom within FAINT
# Each move costs as much as its cluster has distinct rows, so in a giant only a few rows move.
GIANT, LOOSEST = 1000, 20


def outlined(search: Search) -> tuple[Outline, np.ndarray]:
    """The outline around a search's grouping, and the pairs that an assumption might yet join."""
    labels, pairs, scores = search.labels, search.pairs, search.scores
    (own, joining), merging = search.odds(CLEAR), search.merging()
    inside = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    rival = np.zeros(len(labels))  # being alone is always on offer
    np.maximum.at(rival, pairs[~inside], joining[~inside])
    # A core needs sure pairs too, or two firm halves would hide the doubt between them.
    is_sure = (own - rival > SURE)[pairs].all(axis=1) & (scores > SURE - _pull(search)[pairs[:, 0]])
    best = np.maximum(own, rival)
    tempting = (joining - best[pairs] > -FAINT).any(axis=1) | (merging > -FAINT)
    # Where a row cannot join until another has left, the pair itself says how likely that is.
    blocked = (joining < -100).any(axis=1) & (scores - best[pairs].max(axis=1) > -FAINT)
    possible = inside | tempting | (joining > -SURE).any(axis=1) | (scores > -SURE / 2)

    repeats, odds = _repeats(search.cells)
    labels[repeats[odds > 0, 1]] = labels[repeats[odds > 0, 0]]
    tied = [pairs[inside & is_sure], repeats[odds > SURE], _in_giants(search, own - rival)]
    cores = components(len(labels), np.concatenate(tied))
    repeats = repeats[odds > -SURE]
    followed, possible = pairs[inside | tempting | blocked], pairs[possible | blocked]
    outline = Outline(labels, cores, np.concatenate([followed, repeats]))
    return outline, np.concatenate([possible, repeats])


def _in_giants(search: Search, lead: np.ndarray) -> np.ndarray:
    """Pairs that tie all but the loosest rows of each giant cluster."""
    labels, found = search.clusters.labels, [np.zeros((0, 2), np.int64)]
    for label in np.flatnonzero(search.clusters.size > GIANT):
        rows = np.flatnonzero(labels == label)
        rows = rows[np.argsort(lead[rows], kind="stable")[LOOSEST:]]
        found.append(np.column_stack([rows[:-1], rows[1:]]))
    return np.concatenate(found)


def _pull(search: Search) -> np.ndarray:
    """For each row, how much likelier the prior finds one more row in its cluster than a pair."""
    log_sizes, size = search.cells.log_sizes, search.clusters.size[search.clusters.labels]
    steps = np.diff(log_sizes)
    return steps[(size - 1).clip(1, len(steps) - 1)] - steps[1]


def _repeats(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """Each repeat after its original, and its log odds of being with the rest of those."""
    rows = np.flatnonzero(cells.original != np.arange(len(cells.original)))
    original = cells.original[rows]
    odds = cells.log_repeat[original] + np.log(np.bincount(original, minlength=1)[original])
    return np.column_stack([original, rows]).astype(np.int32), odds
