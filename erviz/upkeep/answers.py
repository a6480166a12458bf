"""A review sheet that comes back filled in, however a spreadsheet has saved it."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from erviz.data import Assumption, InputError, Scenario
from erviz.data.naming import claim
from erviz.io.review_sheet import asked_rows
from erviz.io.source import Notify, warn
from erviz.io.tables.headers import key
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table
from erviz.upkeep.carry_over import Renamed, carried_assumption, formerly
from erviz.upkeep.exports import loosely
from erviz.upkeep.finding import Judge, find_rows, rows_of
from erviz.upkeep.meanings import meanings

_KINDS = {"yes": "same", "same": "same", "no": "different", "different": "different"}
_TICKS = {"true": "same", "1": "same", "false": "different", "0": "different"}
_NEEDED = ("a", "b", "answer")
_DOUBTS = re.compile(
    r"[?\-–—.]*|.*\?|(not |un)(sure|certain|clear|known)|no (idea|clue)|maybe|perhaps"
    r"|(do not|don.?t|cannot|can.?t) (know|tell|say)|skip(ped)?|n/?a|idk|dunno"
)
_RECORD = "\0record"  # the zero byte keeps it from clashing with a user's header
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

        active = [x for x in self.places if x.active]
        same = nx.Graph((x.a, x.b, {"answer": x}) for x in active if x.kind == "same")
        group = {row: k for k, rows in enumerate(nx.connected_components(same)) for row in rows}
        for x in active:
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

    def replacing(self, scenario: Scenario, notify: Notify) -> Scenario:
        """The scenario less its earlier answers to these questions, where they are now others."""
        if not (self.places and scenario.assumptions):
            return scenario
        names = {name for x in (*self.places, *scenario.assumptions) for name in (x.a, x.b)}
        rows = meanings(scenario.mentions, names) if scenario.mentions else {}

        def question(x: Assumption) -> frozenset[object]:
            return frozenset(tuple(rows[name]) if name in rows else name for name in (x.a, x.b))

        answers = {question(x): x for x in self.places}
        kept, reversed_ = [], 0
        for x in scenario.assumptions:
            answer = answers.get(question(x)) if x.kind in _KINDS else None
            if answer is None or x in self.places:
                kept.append(x)
            else:
                reversed_ += x.active and x.kind != answer.kind
        if reversed_:
            notify(f"Earlier answers that the sheet replaces: {reversed_:,}.")
        return scenario.replace(assumptions=kept)


def read_answers(
    sheets: Sequence[TableSource],
    scenario: Scenario,
    notify: Notify = warn,
    judge: Judge | None = None,
) -> Answers:
    """The answers in review sheets about this scenario, or about an earlier export of its rows.

    A blank answer is skipped, and so is a doubt such as "not sure". One whose row is not found
    again is switched off.

    Raises
    ------
    InputError
        If an answer cannot be understood, or has an unknown id and no cells to go by.
    """
    places: dict[Assumption, list[str]] = {}
    for source in sheets:
        sheet = read_table(source, expected=_NEEDED, may_be_empty=True)
        a, b, answer = (_column(sheet, name) for name in _NEEDED)
        note = sheet.find("note")
        notes = sheet.cells(note) if note else [""] * len(sheet.frame)
        kinds = {
            k: _kind(text, sheet.place(k)) for k, text in enumerate(sheet.cells(answer)) if text
        }
        if doubts := sum(kind is None for kind in kinds.values()):
            notify(f"{sheet.name}: answers skipped as not sure: {doubts:,}.")
        if doubts == len(kinds):
            continue
        records = _Records(sheet, (a, b), scenario, judge)
        for row, kind in kinds.items():
            if kind:
                ends = records.meant(row, 0), records.meant(row, 1)
                assumption = carried_assumption(Assumption(kind, "", "", notes[row]), *ends)
                places.setdefault(assumption, []).append(sheet.place(row))
                if not assumption.active:
                    words = claim(scenario.mentions, assumption)
                    notify(f"{sheet.place(row)} no longer matches a row, so switched off: {words}.")
    return Answers(places)


def _column(sheet: Table, name: str) -> str:
    if (header := sheet.find(name)) is None:
        raise InputError(
            f"{sheet.name} has no column {name!r}. {sheet.listing()} "
            "Give a review sheet, with the columns a, b and answer."
        )
    return header


def _kind(text: str, place: str) -> str | None:
    """None for a doubt."""
    written = text.casefold().strip("'.! ")
    if written in _TICKS:  # a check box, or a column of booleans
        return _TICKS[written]
    if _DOUBTS.fullmatch(written[:100]):
        return None
    for word, kind in _KINDS.items():
        if word.startswith(written):
            return kind
    raise InputError(f"{place}: the answer is {text[:40]!r}. Write yes or no, or leave it blank.")


class _Records:
    """The records that a sheet asks about. Its ids may be stale, or rewritten by a spreadsheet."""

    def __init__(
        self, sheet: Table, sides: Sequence[str], scenario: Scenario, judge: Judge | None
    ) -> None:
        self.sheet, self.scenario, self.roles = sheet, scenario, rows_of(scenario)[1]
        now = asked_rows(scenario).rename_axis(_RECORD).reset_index()
        self.ids = now[_RECORD]
        asked = pd.concat([self._shown(side, now) for side in sides], ignore_index=True).fillna("")
        self.asked, self.has_cells = asked, (asked.drop(columns=_RECORD) != "").any(axis=1)
        described = asked[self.has_cells]
        # A sheet does not hold the rest of a row's group.
        roles = replace(self.roles, record=_RECORD, group=None)
        found = find_rows(described.drop_duplicates(), now, roles, judge).surely
        distinct = described.groupby(list(asked), sort=False).ngroup()
        self.found = pd.Series(found[distinct], described.index)

    def meant(self, row: int, side: int) -> Renamed:
        """The present name of one of a question's two rows."""
        place = row + side * len(self.sheet.frame)
        written = self.asked[_RECORD][place]
        if not self.has_cells[place]:
            return Renamed(self._by_id(written, self.sheet.place(row)))
        if self.found[place] >= 0:
            return Renamed(self.ids[self.found[place]])
        name = " ".join(self.asked[h][place] for h in self.roles.names if h in self.asked).strip()
        return formerly(name, self.sheet.place(row) if written.startswith(name) else written)

    def _shown(self, side: str, now: pd.DataFrame) -> pd.DataFrame:
        """One side's ids and cells, under the present headers."""
        frame = self.sheet.frame
        own = {key(header): header for header in frame}
        wanted = {header: key(f"{key(side)}_{header}") for header in now if header != _RECORD}
        cells = {header: frame[own[name]] for header, name in wanted.items() if name in own}
        return pd.DataFrame({_RECORD: frame[side].str.strip(), **cells})

    def _by_id(self, written: str, place: str) -> str:
        if written in self._known:
            return written
        found = np.flatnonzero(self._loose_ids == loosely(pd.Series([written])).iloc[0])
        if len(found):
            return self.ids[found[0]]
        raise InputError(
            f"{place}: no row has the record id {written[:60]!r}. "
            "Write the id as the data does, or clear the answer."
        )

    @cached_property
    def _known(self) -> Container[str]:
        mentions = self.scenario.mentions
        return meanings(mentions, self.asked[_RECORD]) if mentions else self.scenario.aliases

    @cached_property
    def _loose_ids(self) -> pd.Series:
        return loosely(self.ids)
