"""The prior on groupings: K · s! · μ(s) for a cluster of s distinct rows, with μ learnt.

K counts the entities, and μ is the smoothed distribution of their sizes. When two tables are
linked it also learns how an entity's rows divide between them.
"""

from math import comb

import numpy as np
import scipy

from erviz.association.build.records import Records
from erviz.association.evidence.cells import MOST_MIXED
from erviz.association.evidence.vocabulary import SMALLEST_FILE
from erviz.association.kernel import RULED_OUT
from erviz.association.learning import constants as c
from erviz.data.learnt import Learnt
from erviz.data.mentions import Link

Shapes = tuple[tuple[int, int, float], ...]


def shapes_of(size: np.ndarray, right: np.ndarray, entities: np.ndarray) -> Shapes:
    """How many `entities` have each number of rows, and each number of those from side 1."""
    keys, key = np.unique(size << 32 | right, return_inverse=True)
    totals = np.bincount(key, entities).round(3)
    listed = zip((keys >> 32).tolist(), (keys & 2**32 - 1).tolist(), totals.tolist(), strict=True)
    return tuple(shape for shape in listed if shape[2])


def first_shapes(side: np.ndarray, link: Link | None) -> Shapes:
    """What is expected of a table before it has been read."""
    sizes = np.arange(1, 200)
    tail = sizes**-c.SIZE_TAIL / (sizes ** (1 - c.SIZE_TAIL)).sum()  # entities for each row
    if link is None:
        return shapes_of(sizes, 0 * sizes, 1.8 * len(side) * tail)
    left, right = np.bincount(side, minlength=2).tolist()
    both = max(c.LINKED_AT_FIRST * min(left, right), 1)
    shapes = (1, 0, max(left - both, 1)), (1, 1, max(right - both, 1)), (2, 1, both)
    if link.one_to_one:
        return shapes
    # Either table may be a list, in which many rows of the other are looked up.
    return *shapes, (3, 1, both / 10), (3, 2, both / 10), (4, 1, both / 20), (4, 3, both / 20)


def rival_priors(learnt: Learnt, side: np.ndarray, link: Link | None) -> np.ndarray:
    """The odds that two entities are strangers, close kin and loose kin, against strangers."""
    pairs = max(learnt.entities, c.FEW_ENTITIES) ** 2 / 2
    if link and link.one_to_one:  # only pairs across the tables are weighed
        pairs = float(np.bincount(side, minlength=2).clip(c.FEW_ENTITIES / 2).prod())
    kin = learnt.kin_pairs / pairs * np.array([learnt.close_share, 1 - learnt.close_share])
    return np.append(1, kin)


def fewest_entities(records: Records) -> int:
    """A table with fewer is taken for a part of one with so many, as its values' rarities are."""
    return SMALLEST_FILE if records.is_whole.any() else c.FEW_ENTITIES


def joining_odds(log_sizes: np.ndarray) -> np.ndarray:
    """ln of the prior odds that 0, 1, 2... rows are one entity, against each being its own."""
    sizes = np.arange(len(log_sizes))
    return log_sizes + scipy.special.gammaln(sizes.clip(1)) - sizes * log_sizes[1]


def prior_tables(
    shapes: Shapes, most: int, link: Link | None, of_names: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """`log_sizes` up to `most` rows, and `log_mix`."""
    listed = np.array([shape for shape in shapes if shape[2]])
    (size, right), entities = listed[:, :2].astype(int).T, listed[:, 2]
    sizes = np.arange(1, most + 2)
    tail = sizes**-c.SIZE_TAIL / (sizes**-c.SIZE_TAIL).sum()
    expected = max(c.SIZE_BELIEF, c.FEW_ENTITIES - entities.sum()) * tail
    if of_names:  # the rest of the list that a short one is taken for has few spellings a name
        brief = np.exp(-scipy.special.gammaln(sizes + 1)) / sizes
        expected += max(SMALLEST_FILE - entities.sum(), 0) * brief
    for s in np.unique(size):
        near = sizes[max(s // 8 - 1, 0) : 8 * s]
        spread = np.exp(-0.5 * (np.log(near / s) / (0.5 if s > 4 else 0.1)) ** 2) / near
        expected[near - 1] += entities[size == s].sum() * spread / max(spread.sum(), 1e-300)
    mix = np.zeros((MOST_MIXED + 1, MOST_MIXED + 1))
    if link is not None:
        mix = _log_mix(size, right, entities, expected, link.one_to_one)
    # Of the s!, all but s goes to the (s − 1)! ways in which the rows can pick their parents.
    return np.append(0, np.log(expected * sizes)), mix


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
