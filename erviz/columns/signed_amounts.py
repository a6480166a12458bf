"""A signed amount, which another table writes in two columns of debits and credits."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from erviz.columns.field import read_distinct
from erviz.columns.kinds import KINDS

SHARED = 0.1  # of the smaller table's sums are in the other, if the two are about the same payments
_SIGNS = ((-1, 1), (1, -1), (1, 1), (-1, -1))


def signs(two: Sequence[pd.Series], amounts: pd.Series) -> tuple[int, int] | None:
    """The signs that turn two columns into the `amounts`, if a row fills only one of them."""
    first, second = map(_numbers, two)
    if np.mean((first != 0) & (second != 0)) > 0.02 or not (first.any() and second.any()):
        return None
    known = np.setdiff1d(_numbers(amounts), [0])
    shared = [len(np.intersect1d(a * first + b * second, known)) for a, b in _SIGNS]
    fewest = SHARED * min(len(known), len(first))
    return _SIGNS[np.argmax(shared)] if max(shared) > fewest else None


def with_one_sign(left: pd.Series, right: pd.Series) -> list[pd.Series] | None:
    """Two columns of amounts, rewritten if one table turns the signs round or leaves them out."""
    a, b = _numbers(left), _numbers(right)
    ways = (a, b), (a, -b), (np.abs(a), np.abs(b))
    shared = [len(np.setdiff1d(np.intersect1d(x, y), [0])) for x, y in ways]
    best = next(k for k, n in enumerate(shared) if n >= 0.8 * max(shared))
    return (
        [_written(x, cells) for x, cells in zip(ways[best], (left, right), strict=True)]
        if best
        else None
    )


def as_one_amount(columns: Sequence[pd.Series], signs: Sequence[int]) -> pd.Series:
    """The columns' sum with these signs, or a blank where none has a number."""
    total = np.array(signs) @ np.array([_numbers(cells) for cells in columns])
    return _written(total, columns[0])


def _written(numbers: np.ndarray, like: pd.Series) -> pd.Series:
    return pd.Series([repr(x) if x else "" for x in numbers.tolist()], like.index, "str")


def _numbers(cells: pd.Series) -> np.ndarray:
    read = read_distinct(cells.str.strip(), KINDS["number"].read)
    return np.where(read == "", 0, read).astype(float)
