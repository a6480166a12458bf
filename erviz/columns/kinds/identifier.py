"""Numbers and codes that were given out: accounts, passports, articles."""

import re
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import (
    Kind,
    Level,
    Spelt,
    code,
    consecutive,
    first_true,
    share,
    words,
)

# The headers of the numbers that an authority gives to one person or firm for life.
OFFICIAL = words(
    "ssn soc social passport national nino ni nhs mrn tax taxid tin vat ein utr duns lei orcid "
    "licence license registration reg crn charity bsn dni nif cpf cnpj siren siret npi abn kvk ust "
    "ustid ustidnr uid steuer steuerid steuernummer steuernr umsatzsteuer handelsregister hrb "
    "registernummer handelsregisternummer sozialversicherungsnummer"
)
LIFELONG = OFFICIAL | words("iban isbn issn ean upc gtin doi")
_SUM = re.compile(r"\W*[\d,. ]+([.,]\d\d\W*|%)")  # as under the header "VAT"


class Identifier(Kind):
    """Letters and digits, however they are spaced, and without leading zeros."""

    name = "identifier"
    headers = LIFELONG | words("id no nr num number code ref reference key sku account uuid nummer")
    levels = (
        Level("the same", 0.90, close=True),
        Level("a character apart", 0.07, close=True, slip=True),
        Level("two characters apart", 0.03, slip=True),
    )
    rarity = 1e-5
    floor = 1.0
    placeholders = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: _is_a_code(cell) and not _SUM.fullmatch(cell), cells)

    def shows(self, cells: Sequence[str]) -> bool:
        lengths = np.array([len(cell) for cell in cells])
        even = np.mean(lengths == np.median(lengths)) > 0.7 and np.median(lengths) >= 5
        is_mixed = share(lambda cell: " " not in cell and not cell[:1].isdigit(), cells) > 0.3
        codes = share(lambda cell: _is_a_code(cell) and not {*".,"} & {*cell}, cells)
        return bool(even or (is_mixed and np.median(lengths) >= 6)) and codes > 0.8

    def read(self, cells: Sequence[str]) -> list[str]:
        codes = (code(cell).lstrip("0") for cell in cells)
        return ["" if len(text) > 5 and len(set(text)) == 1 else text for text in codes]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        levels = first_true([spelt.within(1, 4), spelt.within(2, 7)])
        near = np.flatnonzero(levels < len(self.levels))
        u, v, valid = u[near], v[near], np.zeros(len(values), bool)
        checked = np.union1d(u, v)
        valid[checked] = [self.is_valid(value) for value in values[checked]]
        levels[near[consecutive(values, u, v) | (valid[u] & valid[v])]] = len(self.levels)
        return levels

    def is_valid(self, value: str) -> bool:
        """Whether a value's check digits show that it has no slip."""
        return False


def _is_a_code(cell: str) -> bool:
    return len(cell) <= 40 and 3 * sum(map(str.isdigit, cell)) >= len(cell)
