"""Numbers and codes that were given out: accounts, passports, articles."""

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

# The headers of identifiers that stay with an entity for life.
LIFELONG = words(
    "ssn soc social passport national nino nhs tax taxid vat ein duns lei orcid iban licence "
    "license isbn issn ean upc gtin bsn dni nif cpf cnpj siren siret npi"
)


class Identifier(Kind):
    """Letters and digits, however they are spaced, and without leading zeros."""

    name = "identifier"
    headers = LIFELONG | words("id no nr num number code ref reference key sku account uuid nummer")
    levels = (
        Level("the same", 0.90, close=True),
        Level("a character apart", 0.07, close=True),
        Level("two characters apart", 0.03),
    )
    rarity = 1e-5
    floor = 1.0
    placeholders = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(_is_a_code, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        lengths = np.array([len(cell) for cell in cells])
        even = np.mean(lengths == np.median(lengths)) > 0.7 and np.median(lengths) >= 5
        return bool(even) and share(lambda cell: _is_a_code(cell) and "." not in cell, cells) > 0.8

    def read(self, cells: Sequence[str]) -> list[str]:
        codes = (code(cell).lstrip("0") for cell in cells)
        return ["" if len(text) > 5 and len(set(text)) == 1 else text for text in codes]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        return first_true([spelt.within(1, 4), spelt.within(2, 7)])


def _is_a_code(cell: str) -> bool:
    return len(cell) <= 40 and 3 * sum(map(str.isdigit, cell)) >= len(cell)
