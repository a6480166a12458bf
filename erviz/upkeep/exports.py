"""Two exports of one table side by side, and which of their columns last from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.columns.kinds.date import BIRTH
from erviz.columns.recognition import BOOKKEEPING, header_words

COMPANY = "\0company"  # a made column: the other names in a row's group
LASTING = 0.9  # a column can be relied on if this share of the rows keep their cell
SIBLINGS = 0.1  # a column tells rows apart if this share of them differ in nothing else
MOST_SEEDS = 5_000
_CODE = r"\D{0,12}\d+|[0-9a-f-]{12,}|[a-z0-9]*\d[a-z0-9]*"


@dataclass(frozen=True)
class Roles:
    """What is known of the present table's headers."""

    names: tuple[str, ...] = ()
    record: str | None = None
    group: str | None = None
    ignored: tuple[str, ...] = ()  # no evidence, by the user's choice


def loosely(cells: pd.Series) -> pd.Series:
    """Text less what a spreadsheet adds or drops: an apostrophe, case, a sign and outer zeros."""
    cells = cells.astype("str").str.lstrip("' \t\r\n").str.rstrip().str.lower()
    cells = cells.str.replace("\r", "").str.replace(r"^\+?0*(\d+)([.,]0+)?$", r"\1", regex=True)
    return cells.str.replace(r"^(\d+[.,]\d*?)0+$", r"\1", regex=True)


class Exports:
    """The earlier rows, and then the present ones. A *place* counts through both."""

    def __init__(self, before: pd.DataFrame, now: pd.DataFrame, roles: Roles) -> None:
        self.roles, self.headers = roles, list(now)
        self.before, self.now = np.arange(len(before)), len(before) + np.arange(len(now))
        self.names = [header for header in roles.names if header in now]
        self.written: dict[str, np.ndarray] = {}  # a number for each cell, as it was written
        self.codes: dict[str, np.ndarray] = {}  # the same, read loosely; 0 for a blank
        self.values: dict[str, pd.Index] = {}
        for header in now:
            cells = pd.concat([before[header], now[header]], ignore_index=True)
            self.written[header], texts = pd.factorize(cells)
            codes, self.values[header] = pd.factorize(loosely(pd.Series(texts.insert(0, ""))))
            self.codes[header] = codes[1:][self.written[header]]
        if roles.group in self.codes and self.names:
            self.written[COMPANY] = self.codes[COMPANY] = self._company(self.codes[roles.group])
            self.headers.append(COMPANY)

    def keys(self, headers: Sequence[str], places: np.ndarray, exact: bool = False) -> np.ndarray:
        """A number for each row, which is equal where the rows agree in all these columns."""
        keys = np.zeros(len(places), np.uint64)
        for header in headers:
            codes = (self.written if exact else self.codes)[header][places]
            keys = pd.util.hash_array(keys + pd.util.hash_array(codes + 1))
        return keys

    def agree(self, header: str, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """Whether each pair of rows has one value, which is no blank."""
        return (self.codes[header][old] == self.codes[header][new]) & (self.codes[header][old] > 0)

    def differ(self, header: str, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        """Whether each pair of rows has two values, neither of them blank."""
        a, b = self.codes[header][old], self.codes[header][new]
        return (a != b) & (a > 0) & (b > 0)

    def holders(self, header: str, places: np.ndarray) -> np.ndarray:
        """How many of the present rows have each of these rows' cells."""
        return self._counts[header][self.codes[header][places]]

    def rarity(self, header: str, places: np.ndarray) -> np.ndarray:
        """−ln of the chance that a stranger has each of these rows' cells. 0 for a blank."""
        shares = self.holders(header, places).clip(1) / len(self.now)
        return -np.log(shares) * (self.codes[header][places] > 0)

    def once_in_both(self, headers: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The earlier and present rows that agree in these columns, where no other row does."""
        sides = []
        for places in (self.before, self.now):
            rows = pd.Series(places, self.keys(headers, places))
            is_filled = np.any([self.codes[header][places] > 0 for header in headers], axis=0)
            sides.append(rows[~rows.index.duplicated(keep=False) & is_filled])
        old, new = sides[0].align(sides[1], join="inner")
        return old.to_numpy(), new.to_numpy()

    @cached_property
    def ids(self) -> list[str]:
        """The columns that give each row a code of its own, whatever their headers."""
        return [h for h in self.values if h == self.roles.record or self._numbers_the_rows(h)]

    @cached_property
    def lasting(self) -> dict[str, float]:
        """For each column, the share of the rows that keep their cell in it."""
        old, new = self._seeds()
        found = {}
        for header in self.headers:
            kept, changed = self.agree(header, old, new).sum(), self.differ(header, old, new).sum()
            found[header] = kept / (kept + changed) if changed else 1.0
        return found

    def often_changes(self, header: str) -> bool:
        """Whether many rows have changed in this column, or it says when a row was written."""
        return self.lasting[header] < LASTING or not header_words(header).isdisjoint(BOOKKEEPING)

    def tells_apart(self, header: str, others: Sequence[str]) -> bool:
        """Whether many rows differ from another in just this column, as a building's flats do."""
        rows = self.now[self.codes[header][self.now] > 0]
        with_it, without = (pd.unique(self.keys(x, rows)) for x in ([header, *others], others))
        return len(with_it) - len(without) > SIBLINGS * len(rows)

    def says_who(self, header: str) -> bool:
        """Whether another value in this column may well mean another person, such as a relative."""
        return header in self.names or not header_words(header).isdisjoint(BIRTH)

    @cached_property
    def _counts(self) -> dict[str, np.ndarray]:
        return {h: np.bincount(c[self.now], minlength=c.max() + 1) for h, c in self.codes.items()}

    def _numbers_the_rows(self, header: str) -> bool:
        counts, values = self._counts[header][1:], self.values[header][1:]
        if self.says_who(header) or header == self.roles.group or not counts.any():
            return False
        is_unique = np.count_nonzero(counts) >= 0.95 * counts.sum()
        return is_unique and values[:: len(values) // 1000 + 1].str.fullmatch(_CODE).mean() > 0.95

    def _seeds(self) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of rows that are plainly one row, found with no help from an id.

        They have all their other cells in common, or they alone share a value in the column whose
        pairs the other columns bear out best.
        """
        described = [h for h in self.headers if h not in self.ids or h in self.names]
        best, most = np.zeros((2, 0), int), -1.0
        for headers in filter(None, [self.names, *([h] for h in described)]):
            pairs = np.array(self.once_in_both(headers))
            step = pairs.shape[1] // MOST_SEEDS + 1
            old, new = pairs[:, ::step]
            others = (h for h in described if h not in headers)
            support = step * sum(self.rarity(h, new) @ self.agree(h, old, new) for h in others)
            if support > most:
                best, most = pairs, support
        if described:
            best = np.hstack([best, self.once_in_both(described)])
        old, new = best[:, np.unique(best[1], return_index=True)[1]]
        return old, new

    def _company(self, groups: np.ndarray) -> np.ndarray:
        places = np.arange(len(groups))
        own, groups = self.keys(self.names, places), 2 * groups + (places >= len(self.before))
        totals = np.zeros(groups.max() + 1, np.uint64)
        np.add.at(totals, groups, own)
        others = np.where(groups > 1, totals[groups] - own, np.uint64(0))
        return pd.factorize(np.append(np.uint64(0), others))[0][1:]
