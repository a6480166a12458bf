"""Which rows count as one holder of a value, when its rarity is counted."""

from collections.abc import Sequence

import numpy as np

from erviz.association.candidates.comparison import Comparison
from erviz.columns.field import Field
from erviz.trees.labels import components, lowest_members

FEWEST_ROWS = 100  # in a shorter table, what most rows say may be one household
FEWEST_FIELDS = 3


def by_label(field: Field, comparison: Comparison, grouping: np.ndarray) -> np.ndarray:
    """The grouping, with the rows of one label joined. Otherwise the label of an entity that is
    still in pieces would look common, and the pieces would never be joined."""
    n, rows = len(grouping), np.flatnonzero(field.codes >= 0)
    alike = np.column_stack([rows, rows[lowest_members(comparison.forms[field.codes[rows]])]])
    return components(n, np.concatenate([alike, np.column_stack([grouping, np.arange(n)])]))


def with_majority_as_one(fields: Sequence[Field], grouping: np.ndarray) -> np.ndarray:
    """If most rows say the same of who they are, the grouping with those joined.

    There are then too few others to show that their values are rare.
    """
    telling = [field for field in fields if field.kind.describes or field.is_own]
    usual = [f for f in telling if 2 * np.sum(f.codes == 0) > np.sum(f.codes >= 0)]
    varied = [field for field in telling if field not in usual]
    is_one = len(usual) >= FEWEST_FIELDS * max(len(varied), 1) and not any(f.is_own for f in varied)
    if len(grouping) < FEWEST_ROWS or not is_one:
        return grouping
    codes = np.array([field.codes for field in usual])
    majority = 4 * (codes == 0).sum(axis=0) >= (codes >= 0).sum(axis=0).clip(1)
    return np.where(majority, grouping[majority.argmax()], grouping)
