"""Telephone numbers."""

import re
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, share, words

_EXTENSION = re.compile(r"(?i)(?<=\d)\W*(x|ext|extension|#)\W*\d+$|(?<=\d{7})\.0$")
_WRITTEN = re.compile(r"\+\d[\d ().\-/]{7,18}|\(?\d{2,5}[) .\-/]{1,2}\d{3,4}[ .\-]\d{3,4}")


class Phone(Kind):
    """One number, however it is spaced or prefixed."""

    name = "phone"
    headers = words(
        "phone telephone tel mobile cell cellphone fax telefon telefono telefone telefoon "
        "telefonnummer telefoonnummer handy mobil movil celular portable 电话 電話"
    )
    levels = (
        Level("the same", 0.88, close=True),
        Level("the same but for an area code", 0.04, close=True),
        Level("a digit apart", 0.06, close=True),
        Level("two digits apart", 0.02),
    )
    new = 0.25
    rarity = 1e-6
    describes = placeholders = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: 6 <= sum(map(str.isdigit, cell)) <= 20, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(_WRITTEN.fullmatch, cells) > 0.5

    def read(self, cells: Sequence[str]) -> list[str]:
        numbers = map(_national, cells)
        return ["" if len(set(n[-7:])) < 2 or n in "1234567890" else n for n in numbers]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        return first_true(
            [spelt.ends() & (spelt.shorter >= 6), spelt.within(1, 6), spelt.within(2, 7)]
        )


def _national(cell: str) -> str:
    digits = cell.encode().translate(None, b" ()-./+").decode()
    if not digits.isdecimal() or ".0" in cell:  # the slow way, which most numbers do not need
        digits = re.sub(r"\D", "", _EXTENSION.sub("", cell))
    if cell.lstrip("('").startswith(("+", "00")):
        from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as countries

        digits = digits.lstrip("0")
        prefix = next((n for n in (1, 2, 3) if int(digits[:n] or 0) in countries), 0)
        return digits[prefix:].lstrip("0")
    # North America's trunk prefix is 1, and that of most other countries 0.
    return digits[1:] if len(digits) == 11 and digits[0] == "1" else digits.lstrip("0")
