"""The prior on groupings: K · s! · μ(s) for a cluster of s rows, with μ learnt.

K counts the entities, and μ is the smoothed distribution of their sizes. When two tables are
linked it also learns how an entity's rows divide between them.
"""

from math import comb, log

import numpy as np

from erviz.association.evidence.cells import MOST_MIXED
from erviz.association.kernel import RULED_OUT
from erviz.data.mentions import Link

Shapes = tuple[tuple[int, int, int], ...]
BELIEF = 10  # the power law below weighs as much as this many entities
FEW_ENTITIES = 60  # and in a shorter table it makes up the difference
TAIL = 2.5
VARIED_FROM, SLOPE, MOST_VARIETY = 16, 0.5, 1.6  # by the size of a typical row's entity
LINKED_AT_FIRST = 0.3  # of the smaller table


def shapes_of(labels: np.ndarray, count: np.ndarray, side: np.ndarray, worth: np.ndarray) -> Shapes:
    """How many entities have each number of rows, and each number of those from side 1.

    An entity counts as many times as the `worth` of the row that it is called after.
    """
    size, right = (np.bincount(labels, x).astype(np.int64) for x in (count, count * side))
    leaders = np.flatnonzero(size * worth[: len(size)])
    keys, entities = np.unique(
        (size << 32 | right)[leaders].repeat(worth[leaders]), return_counts=True
    )
    return tuple(
        zip((keys >> 32).tolist(), (keys & 2**32 - 1).tolist(), entities.tolist(), strict=True)
    )


def first_shapes(side: np.ndarray, link: Link | None) -> Shapes:
    """What is expected of a table before it has been read."""
    if link is None:
        return tuple((s, 0, round(0.75 * len(side) * s**-TAIL)) for s in range(1, 200))
    left, right = np.bincount(side, minlength=2).tolist()
    both = max(round(LINKED_AT_FIRST * min(left, right)), 1)
    return (1, 0, left - both), (1, 1, right - both), (2, 1, both)


def variety(shapes: Shapes) -> float:
    """What every field's power is multiplied by, and ln s! divided by. It is 1 in most tables.

    An entity of hundreds of rows has its periods and its branches. Each field would charge it for
    mixing them, while the prior pays that back only once, so both are tempered.
    """
    size, _, entities = np.array(shapes, float).T
    typical = (size * entities) @ np.log(size) / (size @ entities)
    return float(np.clip(1 + SLOPE * (typical - log(VARIED_FROM)), 1, MOST_VARIETY))


def prior_tables(shapes: Shapes, most: int, link: Link | None) -> tuple[np.ndarray, np.ndarray]:
    """`log_sizes` up to `most` rows, and `log_mix`."""
    size, right, entities = np.array([shape for shape in shapes if shape[2]]).T
    sizes = np.arange(1, most + 2)
    tail = sizes**-TAIL / (sizes**-TAIL).sum()
    expected = max(BELIEF, FEW_ENTITIES - entities.sum()) * tail
    for s in np.unique(size):
        near = sizes[max(s // 8 - 1, 0) : 8 * s]
        spread = np.exp(-0.5 * (np.log(near / s) / (0.5 if s > 4 else 0.1)) ** 2) / near
        expected[near - 1] += entities[size == s].sum() * spread / max(spread.sum(), 1e-300)
    expected *= entities.sum() / expected.sum()
    log_orders = np.log(sizes).cumsum()  # ln s!
    log_orders[1:] = log(2) + (log_orders[1:] - log(2)) / variety(shapes)
    mix = np.zeros((MOST_MIXED + 1, MOST_MIXED + 1))
    if link is not None:
        mix = _log_mix(size, right, entities, expected, link.one_to_one)
    return np.append(0, np.log(expected) + log_orders), mix


def _log_mix(
    size: np.ndarray,
    right: np.ndarray,
    entities: np.ndarray,
    expected: np.ndarray,
    one_to_one: bool,
) -> np.ndarray:
    """How much commoner each division is than if every row took its table by chance."""
    share = (right @ entities + 1) / (size @ entities + 2)
    seen, by_chance = np.zeros((2, MOST_MIXED + 1, MOST_MIXED + 1))
    np.add.at(seen, (np.minimum(size - right, MOST_MIXED), np.minimum(right, MOST_MIXED)), entities)
    for s in range(1, min(len(expected), 100) + 1):
        r = np.arange(s + 1)
        ways = np.array([float(comb(s, k)) for k in range(s + 1)])
        chance = ways * share**r * (1 - share) ** (s - r)
        np.add.at(
            by_chance,
            (np.minimum(s - r, MOST_MIXED), np.minimum(r, MOST_MIXED)),
            expected[s - 1] * chance,
        )
    # Even when every row has found a partner, a few may truly have none.
    least = np.minimum(by_chance, 0.5)
    least[1, 0] = least[0, 1] = 0.5 + 0.02 * seen[1, 1]
    mix = np.log((np.maximum(seen, least) + 1e-9) / (by_chance + 1e-9))
    if one_to_one:
        mix[2:] = mix[:, 2:] = RULED_OUT
    return mix
