"""Rows that repeat each other in nearly every cell.

Until there is a grouping they count as one holder of their values. Otherwise all that a very large
entity has would look common, and its rows would never be joined.
"""

from collections.abc import Sequence

import numpy as np

from erviz.association.evidence.comparison import Comparison
from erviz.columns.field import Field
from erviz.data import Columns
from erviz.parallel.threads import each, spans
from erviz.trees.labels import components

FEWEST_EQUAL = 3  # fields, in which near copies agree
LONG = 5  # the originality of a text of four words is more
SAME_TEXT = 2  # the last level at which two long texts have nearly the same words
FEWEST_ROWS = 100  # in a shorter table, what most rows say may be one household
PAIRS_A_TASK = 200_000


def near_copies(
    fields: Sequence[Field], comparisons: Sequence[Comparison], pairs: np.ndarray, roles: Columns
) -> np.ndarray:
    """A label for each set of such rows. Only the `pairs` are looked at."""
    codes = list(map(_with_long_texts_as_one, fields, comparisons))

    def alike(span: slice) -> np.ndarray:
        first, second = pairs[span].T
        equal, filled, telling = np.zeros((3, len(first)), np.int16)
        is_named_alike = np.ones(len(first), bool)
        for field, own in zip(fields, codes, strict=True):
            a, b = own[first], own[second]
            agree = np.flatnonzero((a == b) & (a >= 0))
            equal[agree] += 1
            # One long text says as much as several fields.
            telling[agree[field.originality[a[agree]] > LONG]] += FEWEST_EQUAL
            filled += (a >= 0) & (b >= 0)
            if field.headers[0] in roles.name:
                is_named_alike &= a == b
        is_enough = (equal + telling >= FEWEST_EQUAL) & (equal >= 0.8 * filled)
        return pairs[span][is_named_alike & is_enough]

    found = list(each(alike, spans(len(pairs), PAIRS_A_TASK)))
    return components(len(codes[0]), np.concatenate(found))


def _with_long_texts_as_one(field: Field, comparison: Comparison) -> np.ndarray:
    if field.originality.max() <= LONG:
        return field.codes
    slips = np.column_stack([comparison.value, comparison.relative])[comparison.level <= SAME_TEXT]
    return np.append(components(len(field.values), slips), -1)[field.codes]


def prevailing_rows(fields: Sequence[Field]) -> np.ndarray:
    """If most rows say the same of who they are, which rows say some of that.

    They count as one holder in every round, since there are too few others to show that their
    values are rare. Each row that was left out would pass for one more stranger who has them.
    """
    telling = [field for field in fields if field.kind.describes or field.kin_share < 1]
    usual = [f for f in telling if 2 * np.sum(f.codes == 0) > np.sum(f.codes >= 0)]
    varied = [field for field in telling if field not in usual]
    n, is_varied = len(fields[0].codes), any(field.kin_share < 1 for field in varied)
    if n < FEWEST_ROWS or is_varied or len(usual) < FEWEST_EQUAL * max(len(varied), 1):
        return np.zeros(n, bool)
    codes = np.array([field.codes for field in usual])
    return 4 * (codes == 0).sum(axis=0) >= (codes >= 0).sum(axis=0).clip(1)
