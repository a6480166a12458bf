"""Free text, and any column that is of no other kind."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, words
from erviz.columns.kinds.legible import legible
from erviz.columns.kinds.measures import with_sizes_in_full
from erviz.columns.overlap import OTHER_NUMBER, OTHER_WORD, Likeness, Overlap

FAINTEST = 0.18  # the least score of two texts that are related at all
SAME_WORDS = 1  # the level


class Text(Kind):
    """Compared word by word: the rare words count most, and those that come and go least."""

    name = "text"
    headers = words("title description comment comments note notes remarks text titel titre titulo")
    levels = (
        Level("the same", 0.36, close=True),
        Level("the same words", 0.22, close=True),
        Level("the same but for a number, size or colour", 0.002, sibling=True),
        Level("the same but for a word", 0.006, sibling=True),
        Level("alike, with other numbers, sizes or colours", 0.004, sibling=True),
        Level("alike, with other words", 0.02, sibling=True),
        Level("nearly the same words", 0.14, close=True),
        Level("one a part of the other", 0.10, close=True),
        Level("mostly the same words", 0.05),
        Level("much alike", 0.04),
        Level("alike", 0.025),
        Level("somewhat alike", 0.02),
        Level("a little alike", 0.013),
    )
    rarity = 1e-5

    def read(self, cells: Sequence[str]) -> list[str]:
        return with_sizes_in_full([legible(cell) for cell in cells])

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        return levels_of(Overlap(values, u, v).at_first)


def levels_of(likeness: Likeness) -> np.ndarray:
    """The level of each pair of different texts."""
    score, is_part = likeness.score, likeness.least_lost == 0
    number, word = likeness.contrast == OTHER_NUMBER, likeness.contrast == OTHER_WORD
    return first_true(
        [
            likeness.most_lost == 0,
            number & (score >= 0.65),
            word & (score >= 0.65),
            number & (score >= 0.42),
            word & (score >= 0.42),
            score >= 0.85,
            is_part & (score >= 0.55),
            score >= 0.7,
            score >= 0.55,
            score >= 0.42,
            score >= 0.3,
            score >= FAINTEST,
        ]
    )
