"""Cells that stand in for a value which nobody knew."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erviz.trees.labels import distinct

_WORDS = (
    r"n\W?a|n\W?k|nan|nat|null|none|nil|unknown|unk|missing|blank|empty|tb[acd]|x{3,}"
    r"|not (known|given|available|applicable|provided|stated|specified)|no (data|value)"
    r"|unbekannt|k\. ?a|inconnue?|desconocid[oa]|onbekend|#(value|ref|name)"
)
_NOTHING = re.compile(rf"(?i)[\W_]*({_WORDS})?[\W_]*")
FEWEST_NAMES = 5
TIMES_THE_USUAL = 8


def says_nothing(cell: str) -> bool:
    """Whether a cell is blank, or says that its value is not known.

    >>> [says_nothing(cell) for cell in ("N/A", " -- ", "Nadia")]
    [True, True, False]
    """
    return len(cell) < 20 and _NOTHING.fullmatch(cell) is not None


def saying_something(cells: pa.Array) -> np.ndarray:
    """Which of many cells do not `says_nothing`. Arrow settles most of those that are ASCII."""
    could = pc.match_substring_regex(
        cells, f"(?i)^(.{{0,19}}[^ -~]|[^a-z0-9]*({_WORDS})?[^a-z0-9]*$)"
    )
    said = ~could.to_numpy(zero_copy_only=False)
    said[~said] = [not says_nothing(cell) for cell in cells.filter(~said).to_pylist()]
    return said


def too_common(codes: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The codes that far more names share than share any ordinary value of the column.

    If most of a code's rows have one name, the others are that name's variants.
    """
    filled, n = codes >= 0, names.max(initial=0) + 1
    bearers = np.bincount(distinct(codes[filled].astype(np.int64) * n + names[filled]) // n)
    if len(bearers) < 2 * FEWEST_NAMES:
        return np.zeros(0, np.int64)
    usual = np.quantile(bearers, 0.9)
    least = max(FEWEST_NAMES, TIMES_THE_USUAL * usual, 0.02 * bearers.sum())
    common = np.flatnonzero(bearers >= least)
    rows_by_name = (np.bincount(names[codes == code]) for code in common)
    return common[np.array([2 * rows.max() <= rows.sum() for rows in rows_by_name], bool)]
