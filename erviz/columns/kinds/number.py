"""Amounts and measurements."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, share, words
from erviz.data.numbers import readings

MONEY = words(
    "amount price total subtotal value cost sum net gross debit credit paid betrag preis summe "
    "gesamt gesamtpreis einzelpreis netto brutto soll haben umsatz"
)
# One number, with a currency or a unit on either side.
_AROUND = r"(?:[^\w+−-]|[A-Z]{3}\b|[A-Z]{3}(?=\d))*?"
_WRITTEN = re.compile(
    rf"(?P<before>{_AROUND}[+−-]?{_AROUND})(?P<digits>\.?\d(?:[\d.,'’ ]*\d)?(?:[eE][+-]?\d+)?)"
    r"(?:[.,]-+)?(?P<after>\W*(?:[A-Za-z]{1,3}\W*)?)"
)
_OWED = re.compile(r"[−-]\W*$|\b(DR|Dr)\b")
_NEARNESS = (0.002, 0.01, 0.04, 0.12)


class Number(Kind):
    """Two numbers are near when few of the column's others lie between them."""

    name = "number"
    headers = MONEY | words("weight height age length salary gewicht alter")
    levels = (
        Level("the same", 0.70, close=True),
        Level("all but equal", 0.08, close=True),
        Level("very near", 0.08),
        Level("near", 0.08),
        Level("fairly near", 0.06),
    )
    rarity = 1e-3
    floor = 1.0
    placeholders = True
    _scale: np.ndarray | None = None  # a whole column's numbers, in order

    def fits(self, cells: Sequence[str]) -> float:
        return share(_readings, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return self.fits(cells) > 0.9

    def read(self, cells: Sequence[str]) -> list[str]:
        found = [_readings(cell) for cell in cells]
        marks = Counter(mark for values in found for mark in values)
        point = "," if marks[","] > marks["."] else "."
        return [repr(x.get(point, max(x.values())) + 0.0) if x else "" for x in found]

    def among(self, values: np.ndarray) -> "Number":
        kind = copy(self)
        kind._scale = np.sort(values.astype(float))
        return kind

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        numbers = values.astype(float)
        scale = np.sort(numbers) if self._scale is None else self._scale
        rank = scale.searchsorted(numbers)
        between = np.abs(rank[u] - rank[v]).clip(1) / len(scale)
        # A short column has too few numbers for their ranks to say much.
        ratio = np.abs(numbers[u] - numbers[v]) / (np.abs(numbers[u]) + np.abs(numbers[v]))
        gap = between if len(scale) >= 50 else np.minimum(between, ratio)
        return first_true(gap <= most for most in _NEARNESS)


def _readings(cell: str) -> dict[str, float]:
    """Accounts write a negative number as -12, 12-, (12) or 12 DR."""
    if len(cell) >= 40 or not (found := _WRITTEN.fullmatch(cell)):
        return {}
    before, after = found["before"], found["after"]
    is_negative = "-" in before or "−" in before or "(" in before or _OWED.search(after)
    values = readings(found["digits"]).items()
    return {mark: -value if is_negative else value for mark, value in values if value < 1e300}
