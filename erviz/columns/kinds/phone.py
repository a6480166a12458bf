"""Telephone numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, Spelt, consecutive, first_true, share, words

_EXTENSION = re.compile(r"(?i)(?<=\d)\W*(x|ext\w*|dw|#)\W*\d+\W*$|(?<=\d{7})\.0$")
_WRITTEN = re.compile(
    r"\+\d[\d ().\-/]{7,18}|\(?\d{2,5}[) .\-/]{1,2}\d{3,4}[ .\-]\d{3,4}"
    r"|\(?0[1-9]\d{1,3}[) /-]{1,3}\d{5,8}"
)


class Phone(Kind):
    """One number, however it is spaced or prefixed."""

    name = "phone"
    headers = words(
        "phone telephone tel mob mobile cell cellphone fax telefon telefono telefone telefoon "
        "telefonnummer telefoonnummer handy festnetz landline telefax rufnummer mobiltelefon "
        "mobilnummer handynummer mobil movil celular portable 电话 電話"
    )
    levels = (
        Level("the same", 0.88, close=True),
        Level("the same but for an area code", 0.04, close=True),
        Level("a digit apart", 0.06, close=True, slip=True),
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
        numbers = _national_numbers(cells)
        return ["" if len(set(n[-7:])) < 2 or n in "1234567890" else n for n in numbers]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        levels = first_true(
            [spelt.ends() & (spelt.shorter >= 6), spelt.within(1, 6), spelt.within(2, 7)]
        )
        return np.where(consecutive(values, u, v), len(self.levels), levels)


def _national_numbers(cells: Sequence[str]) -> list[str]:
    """Each number without its country code or trunk prefix.

    The column's numbers in international form say which country the others are from.
    """
    digits = [_digits(cell) for cell in cells]
    abroad = {
        k: _international(digits[k].lstrip("0"))
        for k, cell in enumerate(cells)
        if cell.lstrip("('").startswith(("+", "＋", "00"))
    }
    countries = Counter(country for country, _ in abroad.values()).most_common(1)
    home, known = countries[0][0] if countries else 1, {number for _, number in abroad.values()}
    written = {number.lstrip("0") for number in digits} | known

    def national(number: str) -> str:
        if len(number) == 11 and number[0] == "1" and number not in known:  # North America's prefix
            return number[1:] if home == 1 or number[1:] in written else number
        return number if number in known else _local(number, home)

    return [abroad[k][1] if k in abroad else national(number) for k, number in enumerate(digits)]


def _digits(cell: str) -> str:
    digits = cell.encode().translate(None, b" ()-./+").decode()
    if digits.isascii() and digits.isdecimal() and ".0" not in cell:
        return digits
    from phonenumbers import normalize_digits_only

    return normalize_digits_only(_EXTENSION.sub("", cell))


def _international(digits: str) -> tuple[int, str]:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as countries

    size = next((n for n in (1, 2, 3) if int(digits[:n] or 0) in countries), 0)
    return int(digits[:size] or 1), digits[size:].lstrip("0")


def _local(digits: str, country: int) -> str:
    """A number less its trunk prefix. Parsing is slow, and most countries do not need it."""
    if country != 1 and (region := _with_unusual_prefix(country)):
        from phonenumbers import NumberParseException, national_significant_number, parse

        with suppress(NumberParseException):
            digits = national_significant_number(parse(digits, region))
    return digits.lstrip("0")


@cache
def _with_unusual_prefix(country: int) -> str:
    """A country code's region, unless its trunk prefix is just a 0."""
    from phonenumbers import PhoneMetadata, region_code_for_country_code

    region = region_code_for_country_code(country)
    rules = PhoneMetadata.metadata_for_region(region)
    is_usual = not rules or (
        rules.national_prefix == "0" and not rules.national_prefix_transform_rule
    )
    return "" if is_usual else region
