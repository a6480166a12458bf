"""What a grouping, and the doubt around it, lead one to expect of each pair and each size."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.inference.search import Search
from erviz.association.learning import constants as c
from erviz.association.learning.prior import Shapes, shapes_of
from erviz.association.learning.weighing import Weights
from erviz.trees.labels import first_of_each

NEGLIGIBLE = 1e-3
CLEAR = 7.0  # see `Search.odds`: log odds so far apart leave a negligible doubt


class Expected(NamedTuple):
    """Each count allows for the rows that a sampled one stands for."""

    copied: np.ndarray  # (n, 2) pairs of rows,
    copies: np.ndarray  # and the chance that one is the other's parent
    is_known: np.ndarray  # (n,) whether the user said so
    related: np.ndarray  # (m, 2) pairs of rows,
    kin: np.ndarray  # (m, 2) and how many pairs of close and of loose kin each stands for
    is_close: np.ndarray  # (m,) whether they are most likely close kin
    shapes: Shapes


def expected(weights: Weights, search: Search, worth: np.ndarray, known: np.ndarray) -> Expected:
    """Each row is weighed against the others as they stand, and counts for `worth` rows.

    The `known` pairs are one entity on the user's word.
    """
    labels, side, rank = search.labels, weights.cells.side, weights.cells.rank
    own, joining = (odds.clip(-700, 700) for odds in search.odds(CLEAR))
    size, right = np.bincount(labels)[labels], np.bincount(labels, side).astype(int)[labels]

    # Each row's options: being alone, staying, and each other cluster that is on offer.
    row, other = search.pairs.ravel().astype(np.int64), search.pairs[:, ::-1].ravel()
    inside, offer = labels[row] == labels[other], np.exp(joining.ravel())
    out = np.flatnonzero(~inside & (offer > NEGLIGIBLE**2))
    out = out[first_of_each(row[out] << 32 | labels[other[out]])]
    stay = np.exp(own) * (size > 1)
    total = 1 + stay + np.bincount(row[out], offer[out], len(labels))
    sizes = np.concatenate([np.ones_like(size), size, size[other[out]] + 1])
    rights = np.concatenate([side, right, right[other[out]] + side[row[out]]])
    scale = worth / total
    rows = np.concatenate([scale, stay * scale, offer[out] * scale[row[out]]])
    shapes = shapes_of(sizes[rows > 0], rights[rows > 0], (rows / sizes)[rows > 0])

    # A row's parent in its own cluster is an earlier row. In another cluster it could be any.
    chance = offer / total[row]
    ends = np.flatnonzero((chance > NEGLIGIBLE) & (~inside | (rank[other] < rank[row])))
    share = _shares(row[ends] << 32 | labels[other[ends]], search.scores[ends // 2])
    copies, together = np.zeros(len(row)), np.zeros(len(weights.pairs))
    copies[ends] = chance[ends] * share
    copies = np.maximum(copies[::2], copies[1::2])
    together[weights.offered] = np.maximum(chance[::2], chance[1::2])
    taken = (copies > NEGLIGIBLE) & ~np.isin(search.pairs, known).all(axis=1)
    copied = np.concatenate([known, search.pairs[taken]])
    copies = np.append(np.ones(len(known)), copies[taken] * worth[search.pairs[taken, 0]])
    is_known = np.arange(len(copied)) < len(known)

    likely = np.flatnonzero((weights.kin_odds > c.FAINT_KIN) & (together < 1 - NEGLIGIBLE))
    related, rivals = weights.pairs[likely], weights.rivals[likely].astype(float)
    a, b = labels[related.T]
    # Two entities are one pair of kin, however many of their rows were compared.
    once = _shares(np.minimum(a, b) << 32 | np.maximum(a, b), np.zeros(len(a)))
    count = once * (1 - together[likely]) * worth[related[:, 0]] / rivals.sum(axis=1)
    kin = rivals[:, 1:] * count[:, None]
    is_close = 2 * rivals[:, 1] > rivals.sum(axis=1)
    return Expected(copied, copies, is_known, related, kin, is_close, shapes)


def _shares(keys: np.ndarray, log_weights: np.ndarray) -> np.ndarray:
    group, weights = pd.factorize(keys)[0], np.exp(log_weights.clip(-100, 100))
    return weights / np.bincount(group, weights)[group]
