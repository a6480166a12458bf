"""One of a limited set of values: a sex, a town, a genre."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, folded, words

SEX = words("sex gender geschlecht sexe sexo sesso geslacht")
PLACE = words(
    "city town suburb village municipality county state province country nationality birthplace "
    "place locality ort stadt wohnort ville pays ciudad pais citta cidade woonplaats plaats gorod"
)
_SEXES = {"male": "m", "man": "m", "female": "f", "woman": "f", "w": "f", "u": ""}


class Category(Kind):
    """A value, its slips and its shortenings."""

    name = "category"
    headers = SEX | PLACE | words("type category kind class genre status region colour color")
    levels = (
        Level("the same", 0.86, close=True),
        Level("a slip apart", 0.08, close=True),
        Level("one a part of the other", 0.04, close=True),
        Level("a few slips apart", 0.02),
    )
    rarity = 1e-2

    def fits(self, cells: Sequence[str]) -> float:
        return float(np.mean([len(cell.split()) <= 4 for cell in cells]) > 0.9)

    def shows(self, cells: Sequence[str]) -> bool:
        return len(set(cells)) <= min(len(cells) / 4, 40) and self.fits(cells) > 0

    def read(self, cells: Sequence[str]) -> list[str]:
        values = [folded(cell) for cell in cells]
        return [_SEXES.get(value, value) for value in values] if "female" in values else values

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        return first_true(
            [
                spelt.within(1, 3),
                spelt.begins() | (spelt.ends() & (spelt.shorter >= 4)),
                spelt.within(2, 5) | spelt.within(3, 9),
            ]
        )
