"""Up to a dozen records as a scenario, in which each row is an alias called by its number."""

import io
from collections.abc import Mapping
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pandas as pd

from erviz.association.build.records import compared_records
from erviz.columns.kinds import KINDS
from erviz.columns.reading import read_columns
from erviz.columns.recognition import recognise
from erviz.data import Columns, InputError, Mentions, Scenario, limits, silent
from erviz.data.numbered import is_numbered
from erviz.examples.town import rates_for, town_rates, with_people
from erviz.io.tables.reader import read_table

NUMBER, GROUP = "record_id", "group_id"
NUMBERS = [str(number + 1) for number in range(limits.TYPED_RECORDS)]
_NO_EVIDENCE = ("recordid", "entity", "iscanonical", "count", "file")


def typed_records(
    cells: pd.DataFrame, title: str = "", notes: str = "", people: int | None = None
) -> Scenario:
    """The scenario of a short table, under the rates of a simulated town.

    Its aliases are "1", "2" and so on. Rows with one `group_id` appeared together, so they are
    partners and never one entity. `people` makes the town another size.

    Examples
    --------
    >>> import erviz
    >>> rows = {"name": ["Ida Quill", "Ida Quil", "Tom Ash"], "phone": ["555-201-7744"] * 2 + [""]}
    >>> print(erviz.resolve(typed_records(pd.DataFrame(rows))).best())
    {1, 2} {3}
    """
    table = read_table(cells)
    frame = table.frame.drop(columns=table.matching(_NO_EVIDENCE))
    frame = frame.rename(columns={table.find("groupid"): GROUP})
    larger = "Use “Resolve a file” for a larger table."
    limits.enforce(len(frame), limits.TYPED_RECORDS, "typed records", larger)
    limits.enforce(frame.shape[1], limits.TYPED_COLUMNS, "typed columns", larger)
    kinds = _kinds(frame.drop(columns=GROUP, errors="ignore"))
    roles = Columns(
        name=(NUMBER,),
        record=NUMBER,
        evidence=tuple(kinds),
        kinds=tuple(kinds.items()),
        has_names=False,
    )
    frame.index = pd.Index(NUMBERS[: len(frame)])
    learnt = town_rates() if people is None else with_people(town_rates(), people)
    return _holding(Scenario(title=title, notes=notes, learnt=learnt), frame, roles)


def pasted_records(text: str) -> Scenario:
    """`typed_records` of a header and rows, as copied from a spreadsheet or a CSV file."""
    file = io.BytesIO(text.encode(errors="replace"))
    file.name = "The pasted table"
    return typed_records(read_table(file, encoding="utf-8").frame, "Your own records")


def is_typed(scenario: Scenario) -> bool:
    """Whether a scenario is as `typed_records` makes them, wherever it has been since."""
    mentions, learnt = scenario.mentions, scenario.learnt
    if mentions is None or learnt is None or not is_numbered(mentions):
        return False
    numbers = mentions.table[mentions.columns.record]
    has_rates = bool(learnt.fields) and all(len(rates.copies) > 2 for rates in learnt.fields)
    return has_rates and numbers.is_unique and bool(numbers.isin(NUMBERS).all())


def cells_of(scenario: Scenario) -> pd.DataFrame:
    """The scenario's cells, indexed by the rows' numbers."""
    assert scenario.mentions is not None
    return scenario.mentions.table.set_index(scenario.mentions.columns.record)


def with_cells(scenario: Scenario, cells: pd.DataFrame) -> Scenario:
    """The scenario with other `cells_of`. Rates stay, and assumptions about rows that do."""
    assert scenario.mentions is not None
    return _holding(scenario, cells, scenario.mentions.columns)


def linked(scenario: Scenario, a: str, b: str) -> Scenario:
    """The scenario in which two rows appeared together, and so with each other's partners."""
    cells, groups = cells_of(scenario), _groups(scenario, a, b)
    taken = [group for group in groups[[b, a]] if group]
    unused = next(letter for letter in ascii_uppercase if letter not in set(groups))
    groups[groups.isin(taken) | groups.index.isin([a, b])] = (*taken, unused)[0]
    return with_cells(scenario, cells.assign(**{GROUP: groups}))


def unlinked(scenario: Scenario, a: str, b: str) -> Scenario:
    """The scenario in which the later of two partners has left their group."""
    cells, groups = cells_of(scenario), _groups(scenario, a, b)
    members = groups.index[groups == groups[a]]
    if b in members:
        groups[members if len(members) == 2 else max(a, b, key=int)] = ""
    return with_cells(scenario, cells.assign(**{GROUP: groups}))


def _groups(scenario: Scenario, *rows: str) -> pd.Series:
    cells = cells_of(scenario)
    if not set(rows) <= set(cells.index):
        raise InputError("That row is empty. Fill in a cell before you link it.")
    return cells.reindex(columns=[GROUP], fill_value="")[GROUP].str.strip()


def _kinds(frame: pd.DataFrame) -> Mapping[str, str]:
    """Settled once, so that editing a cell never makes its column another kind."""
    town = {rates.name: rates.kind for rates in town_rates().fields if rates.kind in KINDS}
    return {
        column.header: town.get(column.header, column.kind if column.used else "")
        for column in recognise(frame, {}, list(frame.columns[:1]), has_names=False)
        if column.used or (frame[column.header] == "").all()
    }


def _holding(scenario: Scenario, cells: pd.DataFrame, roles: Columns) -> Scenario:
    table = cells.fillna("").astype("str").rename_axis(roles.record).reset_index()
    if GROUP in table and (table[GROUP] == "").all():
        table = table.drop(columns=GROUP)
    roles = replace(roles, group=GROUP if GROUP in table else None)
    longest = max(map(len, table.to_numpy().ravel()))
    limits.enforce(longest, limits.NAME_CHARACTERS, "characters in a cell", "Shorten it.")
    reading = read_columns(Mentions(table, roles))
    if not reading.has_columns:
        raise InputError("The table has nothing to compare. Fill in a cell.")
    says_something = np.any([field.codes >= 0 for field in reading.fields], axis=0)
    mentions = Mentions(table[says_something].reset_index(drop=True), roles)
    records = compared_records(mentions, read_columns(mentions).fields, silent)
    rows = Scenario.from_mentions(mentions)
    return replace(
        rows,
        learnt=rates_for(records, scenario.learnt),
        assumptions=tuple(x for x in scenario.assumptions if {x.a, x.b} <= {*rows.aliases}),
        parameters=scenario.parameters,
        title=scenario.title,
        notes=scenario.notes,
        uploaded=scenario.uploaded,
    )
