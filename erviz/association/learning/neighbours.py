"""How many entities have a value near each value of a field."""

from typing import NamedTuple

import numpy as np

from erviz.kernels.compiler import cached

LISTED = 12  # the entities that hold a commoner value are counted, not told apart


class Holders(NamedTuple):
    """Each value's relatives, as in a `Comparison`, and the entities that hold it."""

    start: np.ndarray
    relative: np.ndarray
    held_start: np.ndarray
    holder: np.ndarray
    n_rows: int


@cached()
def entities_near(holders: Holders, level: np.ndarray, n_levels: int) -> np.ndarray:
    """(n_values, n_levels) the entities with a value at least so near, its own among them."""
    start, relative, held_start, holder, n_rows = holders
    near = np.zeros((len(start) - 1, n_levels), np.float32)
    met_for, met_at = np.full(n_rows, -1, np.int32), np.zeros(n_rows, np.int8)
    for value in range(len(near)):
        for at in range(start[value], start[value + 1]):
            low, high = held_start[relative[at]], held_start[relative[at] + 1]
            if high - low > LISTED:
                near[value, level[at]] += high - low
                continue
            for entity in holder[low:high]:
                if met_for[entity] == value:
                    if met_at[entity] <= level[at]:
                        continue
                    near[value, met_at[entity]] -= 1
                met_for[entity], met_at[entity] = value, level[at]
                near[value, level[at]] += 1
        for k in range(1, n_levels):
            near[value, k] += near[value, k - 1]
    return near


@cached()
def rivals_near(
    holders: Holders,
    score: np.ndarray,
    steepness: np.ndarray,
    crowd: float,
    is_equal: np.ndarray,
    is_sibling: np.ndarray,
) -> np.ndarray:
    """For each entry, the entities that score as high with its value, less the pair's own.

    One that scores less counts in part: the less, the further it falls short. Together those
    count as no more than a `crowd`. Where an entry `is_equal`, one that `is_sibling` does not
    count: a full range of colours and sizes is no sign that two things have the same title.
    """
    start, relative, held_start, holder, n_rows = holders
    rivals, met_for = np.zeros(len(score)), np.full(n_rows, -1, np.int32)
    added = np.zeros(len(start))
    for value in range(len(start) - 1):
        order = start[value] + np.argsort(-score[start[value] : start[value + 1]])
        nearer = 0.0
        for k, at in enumerate(order):
            low, high = held_start[relative[at]], held_start[relative[at] + 1]
            added[k] = high - low if high - low > LISTED else 0
            for entity in holder[low : high if high - low <= LISTED else low]:
                added[k] += met_for[entity] != value
                met_for[entity] = value
            nearer += added[k]
            if relative[at] == value or low == high:
                own = min(high - low, 2)
            else:
                own = 1 + (holder[low] != holder[min(held_start[value], len(holder) - 1)])
            rivals[at] = max(nearer - own, 0)
        further = plain = 0.0
        for k in range(len(order) - 1, 0, -1):
            at, above = order[k], order[k - 1]
            part, most = np.exp(steepness[value] * (score[at] - score[above])), max(added[k], crowd)
            further = min(further + added[k], most) * part
            plain = min(plain + added[k] * (not is_sibling[at]), most) * part
            rivals[above] += plain if is_equal[above] else further
    return rivals
