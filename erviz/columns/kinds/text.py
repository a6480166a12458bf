"""Free text, and any column that is of no other kind."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, words
from erviz.columns.kinds.legible import legible
from erviz.text.vectors import cosines, numbers, tf_idf, whole_words, words_and_trigrams

PART = 0.45  # the least cosine of a part that is not just a common word


class Text(Kind):
    """Compared by the words and runs of letters that two cells share, the rare ones most."""

    name = "text"
    headers = words("title description comment comments note notes remarks text titel titre titulo")
    levels = (
        Level("the same", 0.40, close=True),
        Level("a slip apart", 0.10, close=True),
        Level("nearly the same words", 0.09, close=True),
        Level("one a part of the other", 0.08, close=True),
        Level("mostly the same words", 0.09),
        Level("alike, with other numbers", 0.02),
        Level("much alike", 0.08),
        Level("alike", 0.06),
        Level("somewhat alike", 0.05),
        Level("a little alike", 0.05),
    )
    rarity = 1e-5
    floor = 0.02

    def read(self, cells: Sequence[str]) -> list[str]:
        return [legible(cell) for cell in cells]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        cosine = cosines(tf_idf(words_and_trigrams(values)), u, v)
        slip = spelt.within(1, 4) | spelt.within(2, 7)
        # Each of two parts of a series has a number that the other lacks.
        agree = np.equal(*_in_common(numbers(values), u, v)[:2])
        shared, fewer, more = _in_common(whole_words(values), u, v)
        is_part = (shared == fewer) | spelt.begins() | spelt.ends()
        return first_true(
            [
                slip & agree,
                ((cosine >= 0.85) & agree) | (shared == more),
                is_part & (cosine >= PART) & agree,
                (cosine >= 0.72) & agree,
                (slip | (cosine >= 0.6)) & ~agree,
                cosine >= 0.6,
                cosine >= 0.48,
                cosine >= 0.36,
                cosine >= 0.24,
            ]
        )

    def originality(self, values: np.ndarray) -> np.ndarray:
        if self.name != "text":  # a long name or address is mostly the usual words
            return super().originality(values)
        return 3.0 ** np.clip([value.count(" ") - 1 for value in values], 0, 5)


def _in_common(
    sets: csr_array, u: np.ndarray, v: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many members each two sets share, and how many the smaller and the larger have."""
    counts = np.diff(sets.indptr)
    return cosines(sets, u, v), np.minimum(counts[u], counts[v]), np.maximum(counts[u], counts[v])
