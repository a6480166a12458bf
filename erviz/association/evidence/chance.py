"""How likely a stranger is to have a value as near to a given one as another value is.

Entities are counted, never rows, so a value that one entity repeats stays rare.
"""

import numpy as np

from erviz.association.evidence.comparison import Comparison
from erviz.columns.field import Field
from erviz.kernels.compiler import cached
from erviz.trees.labels import distinct

BELIEF = 5.0  # the kind's rarity weighs as much as this many values of the file
OUTSIDERS = 20  # entities with other values, without which all is common in a very short table
LISTED = 12  # the entities that hold a commoner value are counted, not told apart


def chances(field: Field, comparison: Comparison, labels: np.ndarray, is_alone: bool) -> np.ndarray:
    """For each related pair of values, the share of other entities that are at least as near.

    `labels` has each row's entity. `is_alone` says that the table has next to no other field.
    """
    filled, n = field.codes >= 0, len(labels)
    value, entity = np.divmod(
        distinct(field.codes[filled].astype(np.int64) * n + labels[filled]), n
    )
    holders = np.bincount(value, minlength=len(field.values))
    starts = np.append(0, holders.cumsum())
    levels = len(comparison.usual)
    near = _entities_near(
        comparison.start, comparison.relative, comparison.level, starts, entity, levels, n
    )
    entities = max(int(np.count_nonzero(np.bincount(entity))), 1)

    # Good–Turing: how many strangers to expect near a value that the file shows none near.
    once, twice = holders @ (near == 1), holders @ (near == 2)
    expected = min(max(entities * field.kind.rarity, field.least_strangers), 1)
    unseen = np.minimum((twice + BELIEF * expected) / (once + BELIEF), 1)
    unseen = np.sqrt(unseen * unseen[0])
    others, usual = near - 2, comparison.usual
    if not field.kind.graded:  # then a stranger must stand to it in the very same way
        others[:, 1:], usual = np.diff(near) - 1, np.diff(usual, prepend=0)
    least = field.kind.floor * usual * (np.arange(levels) > 0)
    nearness = np.linspace(1, 0, levels, dtype=np.float32)
    unseen = np.maximum(unseen, entities * field.kind.rarity / 10).astype(np.float32)
    if is_alone:  # beside other fields, which it repeats in part, this would count it twice
        unseen = unseen / field.originality[:, None] ** nearness
    shares = (np.maximum(others, 0) + unseen) / np.float32(entities + OUTSIDERS)
    shares = np.maximum(
        np.maximum(shares, least, dtype=np.float32), field.known_shares[:, None], dtype=np.float32
    )
    one, other = (
        shares[side, comparison.level] for side in (comparison.value, comparison.relative)
    )
    return np.minimum(np.sqrt(one * other, dtype=float), 1)


@cached()
def _entities_near(
    start: np.ndarray,
    relative: np.ndarray,
    level: np.ndarray,
    held_start: np.ndarray,
    holder: np.ndarray,
    n_levels: int,
    n_rows: int,
) -> np.ndarray:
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
