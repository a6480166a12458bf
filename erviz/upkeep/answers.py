"""A review sheet that comes back filled in, however a spreadsheet has saved it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from erviz.data import Assumption, InputError, Scenario
from erviz.io.review_sheet import asked_rows
from erviz.io.tables.headers import key
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table

_KINDS = {"yes": "same", "same": "same", "no": "different", "different": "different"}
_TICKS = {"true": "same", "1": "same", "false": "different", "0": "different"}
_NEEDED = ("a", "b", "answer")
# What a spreadsheet makes of an id that it takes for a long number, a time or a date.
_RETYPED = re.compile(r"[\d.,]+e\+?\d+|\d{16,}|\d+[:/.-][\d:/. apm-]+|\d+-\w{3}|\w{3}-\d+", re.I)
_MOST_NAMED = 10


@dataclass(frozen=True, eq=False)
class Answers:
    """Assumptions from review sheets, each with the places that say it."""

    places: dict[Assumption, list[str]]

    def where(self, assumptions: Iterable[Assumption]) -> str:
        """The sheet rows behind these assumptions; "" if none came from a sheet."""
        return "; ".join(place for x in assumptions for place in self.places.get(x, ()))

    def contradictions(self) -> Iterator[list[Assumption]]:
        """Each "no" that cannot hold, followed by the fewest "yes" that join its two rows."""
        import networkx as nx

        same = nx.Graph((x.a, x.b, {"answer": x}) for x in self.places if x.kind == "same")
        group = {row: k for k, rows in enumerate(nx.connected_components(same)) for row in rows}
        for x in self.places:
            if x.kind == "different" and x.a in group and group[x.a] == group.get(x.b):
                steps = pairwise(nx.shortest_path(same, x.a, x.b))
                yield [x, *(same.edges[step]["answer"] for step in steps)]

    def check(self) -> None:
        """Refuse answers that contradict each other, naming all the rows to look at."""
        if not self.places:  # networkx is slow to load
            return
        found = [
            f"{self.where([no])} says that {no}, but they are the same by {self.where(chain)}."
            for no, *chain in self.contradictions()
        ]
        if found:
            more = [f"And {len(found) - _MOST_NAMED:,} more."] * (len(found) > _MOST_NAMED)
            cure = "Correct or clear one answer of each contradiction."
            raise InputError(" ".join([*found[:_MOST_NAMED], *more, cure]))


def read_answers(sheets: Sequence[TableSource], scenario: Scenario) -> Answers:
    """The answers in review sheets about this scenario. A blank answer is skipped.

    Raises
    ------
    InputError
        If an answer is neither yes nor no, or is about a row that the scenario lacks.
    """
    places: dict[Assumption, list[str]] = {}
    records = _Records(scenario)
    for source in sheets:
        sheet = read_table(source, expected=_NEEDED, may_be_empty=True)
        a, b, answer = (_column(sheet, name) for name in _NEEDED)
        note = sheet.find("note")
        notes = sheet.cells(note) if note else [""] * len(sheet.frame)
        for row, text in enumerate(sheet.cells(answer)):
            if text:
                kind = _kind(text, sheet.place(row))
                ends = (records.meant(sheet, row, side) for side in (a, b))
                assumption = Assumption(kind, next(ends), next(ends), notes[row])
                places.setdefault(assumption, []).append(sheet.place(row))
    return Answers(places)


def _column(sheet: Table, name: str) -> str:
    if (header := sheet.find(name)) is None:
        raise InputError(
            f"{sheet.name} has no column {name!r}. {sheet.listing()} "
            "Give a review sheet, with the columns a, b and answer."
        )
    return header


def _kind(text: str, place: str) -> str:
    written = text.casefold().strip("'.! ")
    if written in _TICKS:  # a check box, or a column of booleans
        return _TICKS[written]
    for word, kind in _KINDS.items():
        if written and word.startswith(written):
            return kind
    raise InputError(f"{place}: the answer is {text[:40]!r}. Write yes or no, or leave it blank.")


class _Records:
    """Finds the record that a sheet means, though a spreadsheet may have rewritten its id."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    @cached_property
    def rows(self) -> pd.DataFrame:
        return asked_rows(self.scenario)

    @cached_property
    def _loose_ids(self) -> pd.Index:
        return pd.Index(_loosely(self.rows.index.to_series()))

    def meant(self, sheet: Table, row: int, side: str) -> str:
        written = sheet.frame[side].iloc[row].strip()
        loose = _loosely(pd.Series([written], dtype="str")).iloc[0]
        found = self._loose_ids.get_indexer_for([loose])
        found = found[found >= 0]
        if len(found) == 1:
            return str(self.rows.index[found[0]])
        if len(found):  # such as 007 and 7
            closeness = 2 * self._likeness(sheet, row, side, self.rows.iloc[found])
            closeness += (self.rows.index[found] == written) / self.rows.shape[1]
            return str(self.rows.index[found[closeness.argmax()]])
        if written in self.scenario.aliases:
            return written
        if _RETYPED.fullmatch(written):
            likeness = self._likeness(sheet, row, side, self.rows)
            if likeness.max() > 0.5 and np.count_nonzero(likeness == likeness.max()) == 1:
                return str(self.rows.index[likeness.argmax()])
        raise InputError(
            f"{sheet.place(row)}: no row has the record id {written[:60]!r}. "
            "Write the id as the data does, or clear the answer."
        )

    def _likeness(self, sheet: Table, row: int, side: str, rivals: pd.DataFrame) -> np.ndarray:
        """The share of the cells in the sheet that each rival has too."""
        shown = dict(zip(map(key, sheet.frame), _loosely(sheet.frame.iloc[row]), strict=True))
        agreeing = [
            (_loosely(cells) == shown[name]).to_numpy()
            for header, cells in rivals.items()
            if (name := key(f"{key(side)}_{header}")) in shown
        ]
        return np.mean(agreeing, axis=0) if agreeing else np.zeros(len(rivals))


def _loosely(cells: pd.Series) -> pd.Series:
    """Text less what a spreadsheet adds or drops: an apostrophe, a sign and outer zeros."""
    cells = cells.astype("str").str.strip().str.lstrip("'").str.casefold()
    cells = cells.str.replace(r"^\+?0*(\d+)([.,]0+)?$", r"\1", regex=True)
    return cells.str.replace(r"^(\d+[.,]\d*?)0+$", r"\1", regex=True)
