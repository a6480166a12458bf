"""Web sites."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, share, words

_URL = re.compile(
    r"(?i)(?:https?:/*)?(?:www\d?\.)?((?:[\w-]+\.)+[^\W\d_]{2,})\.?(?::\d+)?"
    r"(/[^\s?#]*)?(?:\?(id=\d+)?\S*|#\S*)?"
)
_PLAINLY = re.compile(r"(?i)https?:|www\.|\S+\.(com|org|net|co\.uk|de|fr|nl|io|eu|example)/?$")
# Hosts whose pages belong to anyone. A host with many pages in the column is taken for one too.
_SHARED = words(
    "facebook fb instagram twitter x linkedin xing youtube tiktok pinterest yelp yell tripadvisor "
    "google linktr etsy ebay amazon github"
)
MANY_PAGES = 8


class Website(Kind):
    """A site is its domain, except on a host that many share, where it is the page."""

    name = "website"
    headers = words("website web site url homepage www domain webseite internet webadresse")
    levels = (
        Level("the same", 0.93, close=True),
        Level("one within the other", 0.03, close=True),
        Level("a slip apart", 0.02, close=True, slip=True),
        Level("the same but for the ending", 0.02),
    )
    new = 0.1
    rarity = 1e-6
    describes = placeholders = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(_URL.fullmatch, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(lambda cell: _PLAINLY.match(cell) and _URL.fullmatch(cell), cells) > 0.6

    def read(self, cells: Sequence[str]) -> list[str]:
        sites, pages = [_site(cell) for cell in cells], defaultdict(set)
        for host, page in sites:
            pages[host].add(page)

        def value(host: str, page: str) -> str:
            if network := next((name for name in host.split(".")[-3:-1] if name in _SHARED), ""):
                return page and network + page
            return host + page if len(pages[host]) >= MANY_PAGES else host

        return [value(*site) for site in sites]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        is_host = np.array(["/" not in value for value in values], bool)
        first = np.array([value.partition(".")[0] for value in values], object)
        rest = np.array([value.partition(".")[2] for value in values], object)
        levels = first_true(
            [
                (rest[u] == values[v]) | (rest[v] == values[u]),
                spelt.within(1, 10),
                (first[u] == first[v]) & (spelt.head >= 5),
            ]
        )
        return np.where(is_host[u] & is_host[v], levels, len(self.levels))


def _site(cell: str) -> tuple[str, str]:
    found = (
        _URL.fullmatch(cell[:2000].lower().split(maxsplit=1)[0].rstrip(",;"))
        if cell.strip()
        else None
    )
    return (found[1], (found[2] or "").rstrip("/") + (found[3] or "")) if found else ("", "")
