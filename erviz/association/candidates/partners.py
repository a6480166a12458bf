"""Rows that are worth comparing because of whom they deal with, however unlike they look."""

import numpy as np
import pandas as pd

from erviz.columns.field import Field
from erviz.trees.labels import distinct_pairs

NEAREST = 6  # rows on either side, among those with one partner and one first letter


def through_partners(name: Field, original: np.ndarray, together: np.ndarray) -> np.ndarray:
    """Pairs of original rows whose names begin alike, and whose partners have one name.

    `together` has the pairs of rows that share a group. This is how "SM" meets "Stokes Metals".
    """
    together = together[(name.codes[together] >= 0).all(axis=1)]
    row, partner = original[together.ravel()], name.codes[together[:, ::-1].ravel()]
    letter = pd.factorize(np.array([value[:1] for value in name.values], object))[0]
    key = pd.factorize(partner.astype(np.int64) << 32 | letter[name.codes[row]])[0]
    key, row = np.divmod(np.unique(key << 32 | row), 2**32)
    pairs = [
        np.column_stack([row[:-step], row[step:]])[key[:-step] == key[step:]]
        for step in range(1, NEAREST + 1)
    ]
    return distinct_pairs(np.concatenate(pairs))
