"""The model numbers inside a product's name, where one character tells two products apart."""

import re
import string
from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz.distance import LCSseq

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, folded
from erviz.text.variants import VARIANTS

MOST_CODES = 3  # of one cell, the longest
_MEASURE = re.compile(r"\d+(x\d+)?[a-z]{1,4}|\d{1,5}")  # 120gb, 1080p, 2004


class Codes(Kind):
    """The words of a text that mix digits and letters, however they are hyphenated."""

    name = "codes"
    levels = (
        Level("the same", 0.55, close=True),
        Level("the same in one of them", 0.20, close=True),
        Level("one a part of the other", 0.12, close=True),
        Level("one a shortening of the other", 0.05),
        Level("the same but for the ending", 0.02, sibling=True),
        Level("a character apart", 0.005, slip=True, sibling=True),
    )
    new = 0.1
    rarity = 1e-5
    floor = 0.05
    own = True

    def read(self, cells: Sequence[str]) -> list[str]:
        return [" ".join(sorted(_codes(cell))) for cell in cells]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        padded = [[*value.split(), *[""] * MOST_CODES][:MOST_CODES] for value in values]
        table, unrelated = np.array(padded, object), len(self.levels)
        levels = np.full((len(u), MOST_CODES, MOST_CODES), unrelated, np.int8)
        for i, j in product(range(MOST_CODES), repeat=2):
            both = np.flatnonzero((table[u, i] != "") & (table[v, j] != ""))
            spelt = Spelt(table.ravel(), u[both] * MOST_CODES + i, v[both] * MOST_CODES + j)
            within = spelt.scores(LCSseq.similarity) == spelt.shorter
            levels[both, i, j] = first_true(
                [
                    spelt.edits == 0,
                    spelt.begins() | spelt.ends(),
                    within & (spelt.shorter >= 5),
                    spelt.head >= np.maximum(spelt.shorter - 2, 6),
                    spelt.within(1, 5),
                ]
            )
        # Two colours of one model share its code, and each has a longer one of its own.
        shared = levels == 1
        is_own = ~shared.any(axis=2, keepdims=True) & ~shared.any(axis=1, keepdims=True)
        of_own = np.where(is_own, levels, unrelated).min(axis=(1, 2))
        return np.where(of_own < unrelated, of_own, levels.min(axis=(1, 2)))


def _codes(cell: str) -> list[str]:
    words = {folded(word).replace(" ", "") for word in cell.split() if any(map(str.isdigit, word))}
    codes = (word for word in words if 4 <= len(word) <= 30 and not _is_plain(word))
    return sorted(codes, key=lambda word: (-len(word), word))[:MOST_CODES]


def _is_plain(word: str) -> bool:
    """Whether it is a measure, or a colour run together with a size, as in "Navy/10"."""
    return bool(_MEASURE.fullmatch(word)) or word.rstrip(string.digits) in VARIANTS[0]
