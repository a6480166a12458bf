"""A column of weights, sizes or running times, in any mix of units."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, share
from erviz.columns.kinds.measures import Measure, measure_of
from erviz.data.numbers import readings

_CLOCK = re.compile(r"(?:(\d\d?):)?(\d{1,3}):([0-5]\d)")
_SPELT_TIME = re.compile(
    r"(?i)(?:(\d{1,4}) ?h(?:ours?|rs?)? ?)?(?:(\d{1,4}) ?m(?:ins?)? ?(?=\d)|(\d{1,4}) ?mins?)?"
    r"(?:(\d{1,6}) ?s(?:ecs?|ek)?)?"
)
# What a number with no unit may be in, as multiples of the base unit.
_SCALES = {"s": (1, 0.001, 60), "mm": (1, 10, 1000, 25.4)}


class Quantity(Kind):
    """A number of one base unit. Another size is another thing, so only rounding is forgiven."""

    name = "quantity"
    levels = (
        Level("the same", 0.85, close=True),
        Level("the same but for rounding", 0.15, close=True),
    )
    rarity = 1e-2
    floor = 1.0

    def shows(self, cells: Sequence[str]) -> bool:
        either = share(lambda cell: _written(cell) or readings(cell), cells)
        return share(_written, cells) > 0.2 and either > 0.7

    def read(self, cells: Sequence[str]) -> list[str]:
        found = [_written(cell) for cell in cells]
        [(unit, _)] = Counter(x.unit for x in found if x).most_common(1) or [("", 0)]
        usual = np.median([x.number for x in found if x and x.unit == unit] or [1]) or 1

        def bare(cell: str) -> Measure | None:
            """In whichever unit makes it most like the others."""
            scales = _SCALES.get(unit, (1, 1000) if unit else (1,))
            numbers = [x * k for x in readings(cell).values() for k in scales if 0 < x < 1e15]
            nearest = min(numbers, key=lambda number: abs(np.log(number / usual)), default=0)
            return Measure(nearest, unit) if nearest else None

        measures = (x or bare(cell) for x, cell in zip(found, cells, strict=True))
        return [f"{_rounded(x):g} {x.unit}" if x and x.number else "" for x in measures]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        number = np.array([float(value.partition(" ")[0]) for value in values])
        unit = np.array([value.partition(" ")[2] for value in values], object)
        slack = np.where(unit[u] == "s", 2, 0.01 * np.maximum(number[u], number[v]))
        return first_true([(unit[u] == unit[v]) & (np.abs(number[u] - number[v]) <= slack)])


def _written(cell: str) -> Measure | None:
    if found := _CLOCK.fullmatch(cell):
        hours, minutes, seconds = (int(part or 0) for part in found.groups())
    elif cell and (found := _SPELT_TIME.fullmatch(cell)):
        hours, minutes, alone, seconds = (int(part or 0) for part in found.groups())
        minutes += alone
    else:
        return measure_of(cell[:40])
    return Measure(3600 * hours + 60 * minutes + seconds, "s")


def _rounded(measure: Measure) -> float:
    return int(measure.number + 0.05) if measure.unit == "s" else float(f"{measure.number:.4g}")
