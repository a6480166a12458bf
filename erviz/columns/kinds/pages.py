"""The pages of an article."""

import re
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, words

_RANGE = re.compile(r"(?i)(\d{1,9})(?: ?(?:[-–—]+|to) ?[a-z]?(\d{1,9}))?")


class Pages(Kind):
    """The first and the last page, so that 787-95 is 787-795."""

    name = "pages"
    headers = words("pages page pp pagination seiten seite")
    levels = (
        Level("the same", 0.85, close=True),
        Level("the same first page", 0.12, close=True),
        Level("the same last page", 0.03, close=True),
    )
    new = 0.1
    rarity = 1e-3

    def fits(self, cells: Sequence[str]) -> float:
        ranges = [found for cell in cells if len(cell) < 30 and (found := _RANGE.search(cell))]
        return len(ranges) / len(cells) * (sum(bool(x[2]) for x in ranges) > 0.3 * len(ranges))

    def read(self, cells: Sequence[str]) -> list[str]:
        return [_range(*found.groups()) if (found := _RANGE.search(c)) else "" for c in cells]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        first, last = np.array([(x.split()[0], x.split()[-1]) for x in values], object).T
        is_range = first != last
        return first_true([first[u] == first[v], (last[u] == last[v]) & is_range[u] & is_range[v]])


def _range(first: str, last: str | None) -> str:
    last = first[: -len(last)] + last if last else first
    return first if first == last else f"{first} {last}"
