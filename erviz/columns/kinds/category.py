"""One of a limited set of values: a sex, a town, a genre."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, Spelt, differ_in_digits, first_true, words
from erviz.columns.kinds.legible import legible

SEX = words("sex gender geschlecht sexe sexo sesso geslacht")
TOWN = words(
    "city town suburb village municipality locality posttown ort stadt wohnort gemeinde ville "
    "ciudad citta cidade woonplaats plaats gorod"
)
PLACE = TOWN | words(
    "county state province country nationality birthplace place land bundesland geburtsort "
    "pays pais"
)
_SEXES = {
    **dict.fromkeys(("male", "man", "mannlich", "maennlich"), "m"),
    **dict.fromkeys(("female", "woman", "weiblich", "w"), "f"),
    **dict.fromkeys(("u", "unknown"), ""),
}
_SHORT = {"saint": "st", "sankt": "st", "fort": "ft", "mount": "mt"}


class Category(Kind):
    """A value, its slips and its shortenings."""

    name = "category"
    headers = (
        SEX
        | PLACE
        | words(
            "type category kind class genre status region colour color brand "
            "typ kategorie farbe marke"
        )
    )
    levels = (
        Level("the same", 0.86, close=True),
        Level("a slip apart", 0.08, close=True, slip=True),
        Level("one a part of the other", 0.04, close=True),
        Level("a few slips apart", 0.02, slip=True),
    )
    rarity = 1e-2

    def fits(self, cells: Sequence[str]) -> float:
        return float(np.mean([len(cell.split()) <= 4 for cell in cells]) > 0.9)

    def shows(self, cells: Sequence[str]) -> bool:
        return len(set(cells)) <= min(len(cells) / 4, 40) and self.fits(cells) > 0

    def read(self, cells: Sequence[str]) -> list[str]:
        values = [" ".join(_SHORT.get(w, w) for w in legible(cell).split()) for cell in cells]
        values = [value.lstrip("0") or "0" if value.isdecimal() else value for value in values]
        is_sex = "female" in values or "weiblich" in values
        return [_SEXES.get(value, value) for value in values] if is_sex else values

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        levels = first_true(
            [
                spelt.within(1, 3),
                spelt.begins() | (spelt.ends() & (spelt.shorter >= 4)),
                spelt.within(2, 5) | spelt.within(3, 9),
            ]
        )
        return np.where(differ_in_digits(values, u, v), len(self.levels), levels)
