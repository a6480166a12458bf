"""The one way to find a row again in a newer export: for ids, assumptions, picks and sheets.

A row is found by the columns that describe it, by an id under which the rows are alike, and last
by the model. Each step takes only the rows that the steps before it left.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from erviz.data import Scenario
from erviz.data.result_table import PREFIX
from erviz.upkeep.exports import COMPANY, LASTING, Exports, Roles

NOWHERE = -1
CLEAR_ODDS = 5  # the odds needed that no stranger in the table has the same cells by chance
MOST_HOLDERS = 20  # a value that more rows have is no reason to compare them
_NOT_CELLS = {"file", "entity"}  # a file may be renamed, and a row labelled later

# Takes earlier rows, and the places of some present ones. Gives the pairs that are surely one
# entity, as two arrays of places among those.
Judge = Callable[[pd.DataFrame, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Found:
    """For each earlier row, the present row that it is, or `NOWHERE`."""

    rows: np.ndarray
    sure: np.ndarray  # False for one of several rows that nothing tells apart

    @property
    def surely(self) -> np.ndarray:
        """`rows`, less those that are too doubtful to carry a decision."""
        return np.where(self.sure, self.rows, NOWHERE)


def rows_of(scenario: Scenario) -> tuple[pd.DataFrame, Roles]:
    """A scenario's rows, and what their columns mean."""
    if scenario.mentions is None:
        return pd.DataFrame({"alias": scenario.aliases}, dtype="str"), Roles(("alias",))
    table, columns = scenario.mentions.table, scenario.mentions.columns
    names = (*columns.name, *columns.ends)
    used = {*names, *columns.evidence, columns.group, columns.record}
    return table, Roles(
        names, columns.record, columns.group, tuple(h for h in table if h not in used)
    )


def shared_headers(before: pd.DataFrame, now: pd.DataFrame) -> dict[str, str]:
    """The earlier header of each present column whose cells can be compared."""
    earlier = {_plain(header): header for header in before}
    shared = [header for header in now if _plain(header) in earlier]
    return {
        h: earlier[_plain(h)] for h in shared if _plain(h) not in _NOT_CELLS or now.shape[1] == 1
    }


def find_rows(
    before: pd.DataFrame, now: pd.DataFrame, roles: Roles, judge: Judge | None = None
) -> Found:
    """Find the rows of `before`, which may be few, in `now`. No present row is taken twice."""
    if before is now or before.equals(now):
        return Found(np.arange(len(now)), np.ones(len(now), bool))
    shared = shared_headers(before, now)
    if not (shared and len(before) and len(now)):
        return Found(np.full(len(before), NOWHERE), np.zeros(len(before), bool))
    before = before[list(shared.values())].set_axis(list(shared), axis=1)
    search = _Search(Exports(before, now[list(shared)], roles))
    search.by_every_cell()
    search.by_id()
    search.by_most_cells()
    if judge:
        search.by_model(before, judge)
    return Found(np.where(search.found < 0, NOWHERE, search.found - len(before)), search.sure)


def _plain(header: str) -> str:
    plain = header.strip().lstrip("'").casefold()
    return "file" if plain.replace(PREFIX, "") == "file" else plain


class _Search:
    """The steps, and what they have found so far."""

    def __init__(self, exports: Exports) -> None:
        self.exports, lasting = exports, exports.lasting
        self.found = np.full(len(exports.before), NOWHERE)
        self.sure = np.zeros(len(exports.before), bool)
        self.is_free = np.ones(len(exports.before) + len(exports.now), bool)
        # Neither a row number nor the date of the export says anything about a row.
        self.ids = [h for h in exports.ids if lasting[h] >= LASTING and h not in exports.names]
        self.ids.sort(key=lambda header: header != exports.roles.record)
        self.described = [
            h
            for h in exports.headers
            if h in exports.names or (h not in exports.ids and lasting[h] > 0.5)
        ]

    def by_every_cell(self) -> None:
        """Rows that did not change, and then those that changed only their ids."""
        whole = [*self.described, *self.ids]
        self._pair_equal(self.exports.headers, whole, exact=True)
        self._pair_equal(whole, whole, exact=True)
        self._pair_equal(whole, whole)
        for header in self.ids:
            whole = [h for h in whole if h != header]
            self._pair_equal(whole, whole, doubtful=False)

    def by_id(self) -> None:
        """Rows under one id, if they are alike. Stacked files may each have the same ids."""
        for header in self.ids:
            old, new = self._sharing(header)
            agreeing, differing = self._tally(old, new, [h for h in self.ids if h != header])
            likeness = np.fromiter(map(self._likeness_of_names, old, new), float)
            shared = (*self.exports.names, self.exports.roles.group, COMPANY)
            own = [h for h in self.described if h not in shared]
            is_renamed = (
                (likeness > 0) & (differing == 0) & (agreeing > 1) & self._is_clear(own, new)
            )
            is_alike = is_renamed | ((likeness == 1) & (differing <= np.maximum(2, agreeing + 1)))
            self._take_best(old[is_alike], new[is_alike])

    def by_most_cells(self) -> None:
        """Rows that differ in columns which often change, or else in any one cell but who."""
        exports, headers = self.exports, self.described
        open_ = [h for h in headers if not exports.says_who(h)]
        for header in sorted(filter(exports.often_changes, open_), key=exports.lasting.__getitem__):
            headers = [h for h in headers if h != header]
            self._pair_equal(headers, headers, doubtful=False)
        for header in (h for h in open_ if h in headers):
            rest = [h for h in headers if h != header]
            old, new = self._equal(rest)
            if not len(old) or exports.tells_apart(header, rest):
                continue
            is_clear = self._is_clear(rest, new) & self._is_alone(rest, old, new, self._free())
            self._take(old[is_clear], new[is_clear])
        for rest in (self.described, [h for h in headers if h not in exports.roles.ignored]):
            self._pair_equal(rest, rest)

    def by_model(self, before: pd.DataFrame, judge: Judge) -> None:
        """Rows that share a rare value and most of their other cells, and are surely one entity."""
        cells = [h for h in self.described if h != COMPANY]
        if not cells:
            return
        old, new = np.unique(np.hstack([self._sharing(header) for header in cells]), axis=1)
        is_close = self._are_close(old, new)
        old, new = np.unique(old[is_close]), np.unique(new[is_close])
        if len(old):
            a, b = judge(before[cells].iloc[old], new - len(before))
            is_close = self._are_close(old[a], new[b])
            self._take_best(old[a][is_close], new[b][is_close])

    def _free(self) -> tuple[np.ndarray, np.ndarray]:
        before, now = self.exports.before, self.exports.now
        return before[self.is_free[before]], now[self.is_free[now]]

    def _take(self, old: np.ndarray, new: np.ndarray, sure: np.ndarray | bool = True) -> None:
        self.found[old], self.sure[old] = new, sure
        self.is_free[old] = self.is_free[new] = False

    def _take_best(self, old: np.ndarray, new: np.ndarray) -> None:
        """Of pairs that compete for a row, take the one with the most in common."""
        exports = self.exports
        shared = sum(exports.rarity(h, new) * exports.agree(h, old, new) for h in self.described)
        for k in np.argsort(-(shared + np.zeros(len(old))), kind="stable"):
            if self.is_free[old[k]] and self.is_free[new[k]]:
                self._take(old[k], new[k])

    def _equal(self, headers: Sequence[str], exact: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Free rows that agree in these columns. Equal rows are paired in their order."""
        sides = []
        for places in self._free():
            keys = self.exports.keys(headers, places, exact)
            turn = pd.Series(keys).groupby(keys).cumcount().to_numpy(np.uint64)
            sides.append(pd.Series(places, keys + turn))
        old, new = sides[0].align(sides[1], join="inner")
        return old.to_numpy(), new.to_numpy()

    def _pair_equal(
        self,
        headers: Sequence[str],
        trusted: Sequence[str],
        exact: bool = False,
        doubtful: bool = True,
    ) -> None:
        """Pair equal rows. It is the `trusted` columns that must leave no doubt."""
        old, new = self._equal(headers, exact)
        if not (trusted and len(old)):
            return
        exports = self.exports
        sure = self._is_alone(trusted, old, new, (exports.before, exports.now))
        for header in self.ids:  # an id that has gone, and a new one: perhaps a namesake
            sure &= ~exports.differ(header, old, new) | (exports.holders(header, old) > 0)
        sure |= self._is_clear(trusted, new)
        taken = sure | doubtful
        self._take(old[taken], new[taken], sure[taken])

    def _is_alone(
        self, headers: Sequence[str], old: np.ndarray, new: np.ndarray, among: Sequence[np.ndarray]
    ) -> np.ndarray:
        """Whether no other of these earlier or present rows has the cells of each pair."""
        alone = np.ones(len(old), bool)
        for paired, places in zip((old, new), among, strict=True):
            repeats = pd.Index(self.exports.keys(headers, places)).duplicated(keep=False)
            alone &= ~repeats[places.searchsorted(paired)]
        return alone

    def _is_clear(self, headers: Sequence[str], places: np.ndarray) -> np.ndarray:
        """Whether these cells of each row are too rare for a stranger to have. No name is."""
        exports, needed = self.exports, log(len(self.exports.now))
        name, rest = np.zeros(len(places)), np.zeros(len(places))
        for header in headers:
            total = name if header in exports.names else rest
            total += exports.rarity(header, places)
        return name.clip(max=needed) + rest >= needed + log(CLEAR_ODDS)

    def _sharing(self, header: str) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of free rows that have one rare value in this column."""
        sides = []
        for places in self._free():
            rows = pd.DataFrame({"place": places, "code": self.exports.codes[header][places]})
            is_rare = rows.groupby("code")["place"].transform("size") <= MOST_HOLDERS
            sides.append(rows[is_rare & (rows["code"] > 0)])
        pairs = sides[0].merge(sides[1], on="code")
        return pairs["place_x"].to_numpy(), pairs["place_y"].to_numpy()

    def _tally(
        self, old: np.ndarray, new: np.ndarray, ids: Sequence[str] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """In how many columns, names aside, each pair agrees, and in how many it differs."""
        agreeing, differing = np.zeros((2, len(old)), int)
        for header in (h for h in (*self.described, *ids) if h not in self.exports.names):
            agreeing += self.exports.agree(header, old, new)
            differing += self.exports.differ(header, old, new)
        return agreeing, differing

    def _are_close(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        agreeing, differing = self._tally(old, new)
        return agreeing > differing

    def _likeness_of_names(self, old: int, new: int) -> float:
        """The share of the shorter name's words that the other has, but for a slip or an ending."""
        exports = self.exports
        texts = (
            " ".join(exports.values[h][exports.codes[h][place]][:200] for h in exports.names)
            for place in (old, new)
        )
        few, many = sorted(
            (text.replace(",", " ").replace(".", " ").split() for text in texts), key=len
        )
        found = [any(_is_near(word, other) for other in many) for word in few]
        return sum(found) / len(found) if found else 1.0


def _is_near(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a) or OSA.distance(a, b) <= max(len(a), len(b)) // 4
