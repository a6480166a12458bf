"""The part of a long table that is learnt from."""

import numpy as np

from erviz.association.inference.shards import NEVER_CUT, likeliest_first, loose_blocks
from erviz.association.learning.constants import LONG, SAMPLE_ROWS
from erviz.association.learning.weighing import Weights

FAINT = -4.0  # log odds, of one entity or of kin, that keep no two rows together
MOST_JOINED = 30
ALWAYS = 0.02  # of the sample, past which a block would sway the prior if it stood for several


def worth_of_rows(weights: Weights, labels: np.ndarray, tied: np.ndarray) -> np.ndarray:
    """How many rows of the table each one stands for, which is 0 outside the sample.

    Whole blocks are taken, so that a row comes with its entity, its rivals and its kin. Those with
    a `tied` pair always are.
    """
    n = len(labels)
    every = np.count_nonzero(weights.cells.original == np.arange(n)) // SAMPLE_ROWS
    if every * SAMPLE_ROWS < LONG:
        return np.ones(n, np.int64)
    scores = np.maximum(weights.odds, weights.kin_odds.clip(max=NEVER_CUT))
    near = np.flatnonzero(scores > FAINT)
    pairs = weights.pairs[near[likeliest_first(scores[near])]]
    firm = np.concatenate([np.column_stack([np.arange(n), labels]), tied])
    blocks = loose_blocks(n, firm, pairs, MOST_JOINED)
    sizes = np.bincount(blocks, minlength=n)
    # Sample systematically by block size, so that large and small blocks are both represented.
    ranked = np.argsort(sizes, kind="stable")
    worth = np.zeros(n, np.int64)
    worth[ranked[every // 2 :: every]] = every
    worth[sizes > ALWAYS * SAMPLE_ROWS] = worth[blocks[tied.ravel()]] = 1
    return worth[blocks]
