"""Lists in a cell: co-authors, classes, tags."""

import re
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, folded, share, words
from erviz.columns.placeholders import says_nothing
from erviz.text.vectors import cosines, incidence, tf_idf

_DIVIDER = re.compile(r"[;|\n]|\*\*|::")


class Items(Kind):
    """A set of items in any order. One rare item in common says much, however long the lists."""

    name = "list"
    headers = words("coauthor coauthors coinventors tags keywords classes")
    levels = (
        Level("the same", 0.25, close=True),
        Level("nearly the same items", 0.15, close=True),
        Level("many items in common", 0.20),
        Level("several items in common", 0.20),
        Level("an item or two in common", 0.15),
        Level("few items in common", 0.05),
    )
    rarity = 1e-5
    floor = 0.05

    def shows(self, cells: Sequence[str]) -> bool:
        divided = [_DIVIDER.split(cell) for cell in cells if _DIVIDER.search(cell)]
        short = share(lambda item: len(item.split()) <= 6, [x for items in divided for x in items])
        return len(divided) > 0.3 * len(cells) and short > 0.8

    def read(self, cells: Sequence[str]) -> list[str]:
        plain = share(_DIVIDER.search, cells) < 0.1
        lists = (cell.split(",") if plain else _DIVIDER.split(cell) for cell in cells)
        return [" ".join(sorted({*map(_item, items)} - {""})) for items in lists]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        lists = [value.split() for value in values]
        keys = np.array([item for items in lists for item in items], object)
        vectors = tf_idf(incidence(np.cumsum([0, *map(len, lists)]), keys))
        cosine = cosines(vectors, u, v)
        return first_true(cosine > least for least in (0.8, 0.5, 0.25, 0.08, 0))


def _item(text: str) -> str:
    """Its words in any order. Initials after the first are too often left out to count."""
    parts = [] if says_nothing(text) else folded(text).split()
    long = [word for word in parts if len(word) > 1]
    return "_".join(sorted(long if len(long) > 1 else parts))
