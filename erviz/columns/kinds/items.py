"""Lists in a cell: co-authors, classes, tags."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cache

import numpy as np
import pandas as pd

from erviz.columns.kinds.kind import Kind, Level, first_true, folded, share, words
from erviz.columns.placeholders import says_nothing
from erviz.text.vectors import cosines, incidence, tf_idf

_DIVIDER = re.compile(r"[;|\n]|\*\*|::")
_AND = re.compile(r",? (?:and|und|&) ")
_INITIALS = re.compile(r"(?:[A-Z]{1,3}|(?:[^\W\d_](?:[. -]+|$))+)\.?")
AUTHORS = words("author authors editor editors inventors autor autoren verfasser")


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
    _holders: Counter[str] | None = None  # how many of a whole column's lists have each item
    _lists = 0

    def shows(self, cells: Sequence[str]) -> bool:
        divided = [_DIVIDER.split(cell) for cell in cells if _DIVIDER.search(cell)]
        short = share(lambda item: len(item.split()) <= 6, [x for items in divided for x in items])
        return len(divided) > 0.3 * len(cells) and short > 0.8

    def read(self, cells: Sequence[str]) -> list[str]:
        is_divided = share(_DIVIDER.search, cells) >= 0.1
        lists, item = (_items(cell, is_divided) for cell in cells), cache(_item)
        return [" ".join(sorted({*map(item, items)} - {""})) for items in lists]

    def among(self, values: np.ndarray) -> "Kind":
        kind = copy(self)
        kind._holders, kind._lists = Counter(" ".join(values).split()), len(values)
        return kind

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        lists = [value.split() for value in values]
        keys = np.array([item for items in lists for item in items], object)
        held = incidence(np.cumsum([0, *map(len, lists)]), keys)
        if self._holders is None:
            vectors = tf_idf(held)
        else:
            vectors = tf_idf(
                held, np.array([self._holders[x] + 1 for x in pd.unique(keys)]), self._lists
            )
        cosine = cosines(vectors, u, v)
        return first_true(cosine > least for least in (0.8, 0.5, 0.25, 0.08, 0))


def lists_people(cells: Sequence[str]) -> bool:
    """Whether many of the cells name several people."""
    lists = [_items(cell, bool(_DIVIDER.search(cell))) for cell in cells]
    short = share(lambda item: 2 <= len(item.split()) <= 5, [x for items in lists for x in items])
    return sum(len(items) > 1 for items in lists) > 0.25 * len(cells) and short > 0.7


def _items(cell: str, is_divided: bool) -> list[str]:
    """A comma divides items too, unless it stands in a name, as in "Lee, A. and Wu, Bo"."""
    if is_divided:
        return _DIVIDER.split(cell)
    items: list[str] = []
    chunks = _AND.split(cell)
    for chunk in chunks:
        pieces = [piece.strip() for piece in chunk.split(",") if piece.strip()]
        is_one_name = len(chunks) > 1 and len(pieces) == 2 and " " not in pieces[0]
        for k, piece in enumerate(pieces):
            if k and (is_one_name or _INITIALS.fullmatch(piece)):
                items[-1] += " " + piece
            else:
                items.append(piece)
    return items


def _item(text: str) -> str:
    """Its words in any order. Initials after the first are too often left out to count."""
    if not text.isupper():
        text = re.sub(r"(?<= )([A-Z])[A-Z]{1,2}\b", r"\1", text)  # Lee AB
    parts = [] if says_nothing(text) else folded(text).split()
    long = [word for word in parts if len(word) > 1]
    initials = [word for word in parts if len(word) == 1]
    return "_".join(sorted(long if len(long) > 1 else long + initials[:1]))
