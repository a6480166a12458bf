"""Postal codes."""

import re
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import (
    Kind,
    Level,
    Spelt,
    code,
    first_true,
    share,
    words,
)

_LETTERED = re.compile(
    r"(?i)[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{4} [a-z]{2}|\d{5}-\d{4}"
)


class Postcode(Kind):
    """A code with any spacing, and with or without the zeros that a spreadsheet drops."""

    name = "postcode"
    headers = words(
        "zip zipcode postcode postal postalcode plz postleitzahl cp cap cep postnr 邮编"
    )
    levels = (
        Level("the same", 0.84, close=True),
        Level("one a part of the other", 0.02, close=True),
        Level("a character apart", 0.09, close=True, slip=True),
        Level("of one district", 0.05),
    )
    new = 0.2
    rarity = 1e-3
    describes = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: len(cell) <= 12 and any(map(str.isdigit, cell)), cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(_LETTERED.fullmatch, cells) > 0.6

    def read(self, cells: Sequence[str]) -> list[str]:
        codes = (code(re.sub(r"^(\d{4,5})-\d{4}$", r"\1", cell)).lstrip("0") for cell in cells)
        return ["" if text == "99999" else text for text in codes]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        return first_true([spelt.begins() & (spelt.head >= 3), spelt.within(1, 3), spelt.head >= 3])
