"""What the model of records makes of each pair when it sees no third row."""

from functools import partial

import numpy as np
import pandas as pd
import scipy

from erviz.association.answers.posterior import Posterior
from erviz.association.evidence.cells import log_weight
from erviz.data import limits


def pair_scores(posterior: Posterior) -> pd.DataFrame:
    """Fellegi and Sunter's match probability under the posterior's rates, by record id.

    It is the pair's odds of being one entity against two, with every other row left alone. A pair
    that was never a candidate scores 0, and a row with no evidence is left out.
    """
    fitted = posterior._records
    records, weights = fitted.records, fitted.weights
    cure = "Use part of the data."
    limits.enforce(len(records), limits.SQUARE_ALIASES, "rows in a square table", cure)
    scores = np.eye(len(records))
    a, b = weights.pairs.T
    # The screening odds take a pair in either order, and an entity's weight in just one.
    odds, weigh = weights.odds.copy(), partial(log_weight, weights.cells)
    alone = np.array([weigh(np.array([row])) for row in range(len(records))])
    offered = weights.pairs[weights.offered]
    odds[weights.offered] = [weigh(pair) for pair in offered] - alone[offered].sum(axis=1)
    scores[a, b] = scores[b, a] = scipy.special.expit(odds)
    original = records.original
    repeated = scipy.special.expit(weights.cells.log_repeat[original])
    scores = np.where(original == original[:, None], repeated, scores[original][:, original])
    np.fill_diagonal(scores, 1)
    ids = records.mentions.record_ids[records.order]
    return pd.DataFrame(scores, index=ids, columns=ids)
