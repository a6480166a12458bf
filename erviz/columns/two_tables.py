"""Two tables as one scenario, with their columns paired."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from typing import Any

import pandas as pd

from erviz.columns.field import read_distinct
from erviz.columns.inner_parts import taken_out
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.date import AGE, from_age, from_parts
from erviz.columns.like_columns import LIKE_KINDS
from erviz.columns.likeness import WORDED
from erviz.columns.pairing import Pair, pair_columns
from erviz.columns.recognition import PERSONAL, header_words, recognise
from erviz.columns.side import Side
from erviz.columns.signed_amounts import as_one_amount, signs, with_one_sign
from erviz.data import Advice, Columns, InputError, Progress, Scenario, silent
from erviz.data.mentions import Link
from erviz.io.columns import Kinds, as_headers, as_kinds, find_records
from erviz.io.scenarios import scenario_from_table
from erviz.io.source import Notify, warn
from erviz.io.stacking import stack
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table, distinct_headers

Pairing = Mapping[str, str | Sequence[str] | None] | Sequence[tuple[str, str]] | None
_ROLES = ("record", "entity", "group", "count")


def read_pair(
    left: TableSource,
    right: TableSource,
    *,
    pair: Pairing = None,
    one_to_one: bool = False,
    column: Kinds = None,
    ignore: str | Sequence[str] | None = None,
    notify: Notify = warn,
    progress: Progress = silent,
    **reading: Any,
) -> Scenario:
    """Read two tables to be linked. `reading` has the options of `read_table`; see `link`."""
    tables = [read_table(source, progress=progress, **reading) for source in (left, right)]
    for note in (*tables[0].notes, *tables[1].notes):
        notify(note)
    return paired_tables(*tables, pair=pair, one_to_one=one_to_one, column=column, ignore=ignore)


def paired_tables(
    left: Table,
    right: Table,
    *,
    pair: Pairing = None,
    one_to_one: bool = False,
    column: Kinds = None,
    ignore: str | Sequence[str] | None = None,
) -> Scenario:
    """The scenario of two tables that have been read."""
    tables, chosen = (left, right), chosen_pairs(left, right, pair)
    kinds, ignored = (
        _by_side(tables, as_kinds(column)),
        _by_side(tables, dict.fromkeys(as_headers(ignore), "")),
    )
    for k in range(2):
        kinds[k] = {h: "" for found in chosen if all(found) for h in found[k]} | kinds[k]
    roles = [find_records(t, None, None, kinds[k], list(ignored[k])) for k, t in enumerate(tables)]
    if roles[0].ends or roles[1].ends:
        raise InputError("A table of transactions cannot be linked. Give two tables of records.")
    sides = [_side(table, own) for table, own in zip(tables, roles, strict=True)]
    pairs = pair_columns(sides[0], sides[1], chosen)
    if not pairs:
        raise InputError(
            Advice(
                f"No column of {left.name} is like one of {right.name}. {left.listing()} "
                "Say which belong together.",
                "pair",
            )
        )
    stacked = _Stack(tables, roles)
    for found in pairs:
        stacked.add(found, sides)
    return stacked.scenario(pairs, one_to_one)


def chosen_pairs(left: Table, right: Table, pair: Pairing) -> list[Pair]:
    """The user's pairs. Those that share a header are one pair, of several columns."""
    listed = pair.items() if isinstance(pair, Mapping) else pair or ()
    pairs: list[Pair] = []
    for header, others in listed:
        a, b = [left.column(header)], [right.column(h) for h in as_headers(others or None)]
        for earlier in [p for p in pairs if {*p[0]} & {*a} or {*p[1]} & {*b}]:
            pairs.remove(earlier)
            a, b = [*earlier[0], *a], [*earlier[1], *b]
        pairs.append((tuple(dict.fromkeys(a)), tuple(dict.fromkeys(b))))
    return pairs


def _by_side(tables: Sequence[Table], options: Mapping[str, str]) -> list[dict[str, str]]:
    """An option on a header applies in each table that has it."""
    found: list[dict[str, str]] = [{}, {}]
    for header, value in options.items():
        errors = []
        for own, table in zip(found, tables, strict=True):
            try:
                own[table.column(header)] = value
            except InputError as error:
                errors.append(error)
        if len(errors) == len(tables):
            raise InputError(f"{errors[0]} Nor has {tables[1].name}. {tables[1].listing()}")
    return found


def _side(table: Table, roles: Columns) -> Side:
    frame = table.frame[list(roles.evidence)]
    columns = recognise(frame, dict(roles.kinds), roles.name, roles.has_names)
    return Side(frame, {column.header: column for column in columns})


class _Stack:
    """Two tables' columns on their way into one table."""

    def __init__(self, tables: Sequence[Table], roles: Sequence[Columns]) -> None:
        self.tables, self.roles = tables, roles
        ours, theirs = (list(table.frame.columns) for table in tables)
        distinct = iter(distinct_headers([*ours, *theirs]))
        # For each side, the header in the stack of each of its own.
        self.headers = [{header: next(distinct) for header in own} for own in (ours, theirs)]
        self.made: list[dict[str, pd.Series]] = [{}, {}]
        self.evidence: list[str] = []
        self.kinds: dict[str, str] = {}
        self.stands_for: dict[str, str] = {}  # the made column that takes a text's place

    def shared(self, left: str | None, right: str | None) -> str | None:
        """Make two columns one, and give its header. Either may be missing."""
        if left and right:
            self.headers[1][right] = self.headers[0][left]
        return self.headers[0][left] if left else right and self.headers[1][right]

    def add(self, pair: Pair, sides: Sequence[Side]) -> None:
        """Make a pair of columns, or of several, evidence."""
        members = [(k, sides[k].columns[header]) for k in range(2) for header in pair[k]]
        parts = [column.kind for _, column in members if column.kind in PERSONAL[1:]]
        kinds = {column.kind for _, column in members}
        cells = [sides[k].frame[column.header] for k, column in members]
        if len(cells) == 2 and kinds == {"number"} and (amounts := with_one_sign(*cells)):
            self._make(", ".join((*pair[0], *pair[1])), amounts, "number")
        elif len(members) == 2:
            self.evidence.append(str(self.shared(pair[0][0], pair[1][0])))
            said = [dict(self.roles[k].kinds).get(column.header) for k, column in members]
            if parts or said != [None, None]:
                self.kinds[self.evidence[-1]] = said[0] or said[1] or "".join(parts[:1])
        elif parts:  # a person's name is read from whichever of these columns a row fills
            for k, column in members:
                self.evidence.append(self.headers[k][column.header])
                self.kinds[self.evidence[-1]] = column.kind if len(pair[k]) > 1 else "name"
        elif "address" in kinds or (len(kinds) == 1 and kinds <= {*LIKE_KINDS}):
            for k, column in members:  # and so is an address, or a set of phones
                self.evidence.append(self.headers[k][column.header])
                self.kinds[self.evidence[-1]] = column.kind
        elif not self._add_whole_and_parts(pair, sides):
            self._make(", ".join(pair[0]), [joined_cells(sides[k], pair[k]) for k in range(2)])

    def _add_whole_and_parts(self, pair: Pair, sides: Sequence[Side]) -> bool:
        """Make an amount evidence with its debit and credit, or a text with the parts it holds."""
        k = int(len(pair[1]) > 1)  # the side that has the parts
        side, headers, [whole, *more] = sides[k], pair[k], pair[1 - k]
        cells, kind = sides[1 - k].frame[whole], sides[1 - k].columns[whole].kind
        parts, order = [side.frame[header] for header in headers], (-1) ** k
        if more or kind not in ("number", "text", "organisation", "name"):
            return False
        if kind == "number":
            if found := len(parts) == 2 and signs(parts, cells):
                amounts = [as_one_amount(parts, found), as_one_amount([cells], [1])]
                self._make(", ".join([whole, *headers]), amounts[::order], kind)
            return bool(found)
        own = [headers[0]]
        for header in sorted(headers[1:], key=lambda h: side.columns[h].kind in WORDED):
            if inner := taken_out(side, header, cells):
                cells, made = inner[1], [side.frame[header], inner[0]][::order]
                self._make(f"{header} (and in {whole})", made, side.columns[header].kind)
            else:
                own.append(header)
        own = [header for header in headers if header in own]
        kind = side.columns[own[0]].kind if len(own) == 1 else "text"
        self._make(", ".join([*own, whole]), [joined_cells(side, own), cells][::order], kind)
        for header in (self.headers[1 - k][whole], *(self.headers[k][h] for h in own)):
            self.stands_for[header] = self.evidence[-1]
        return True

    def _make(self, header: str, cells: Sequence[pd.Series], kind: str = "") -> None:
        """Make evidence of a column that neither table has, from its cells on each side."""
        taken = {*self.headers[0].values(), *self.headers[1].values(), *self.evidence}
        self.evidence.append(header := distinct_headers([*taken, header])[-1])
        for made, own in zip(self.made, cells, strict=True):
            made[header] = own
        if kind:
            self.kinds[header] = kind

    def name(self) -> tuple[str, ...]:
        """The paired columns that name the rows."""
        own = (self.headers[k][header] for k in range(2) for header in self.roles[k].name)
        named = (self.stands_for.get(header, header) for header in own)
        names = [header for header in dict.fromkeys(named) if header in self.evidence]
        personal = [header for header in names if self.kinds.get(header) in PERSONAL]
        return tuple(personal if names[:1] == personal[:1] else names[:1])

    def scenario(self, pairs: Sequence[Pair], one_to_one: bool) -> Scenario:
        """The stacked table, with all that was decided of its columns."""
        roles: dict[str, Any] = {
            role: self.shared(*(getattr(own, role) for own in self.roles)) for role in _ROLES
        }
        tables = []
        for table, headers, made in zip(self.tables, self.headers, self.made, strict=True):
            frame = table.frame.rename(columns=headers).assign(**made)
            tables.append(replace(table, frame=frame, originals=table.originals.renamed(headers)))
        table, file, files = stack(tables, [{h: h for h in x.frame.columns} for x in tables])
        left, right = (tuple(headers.items()) for headers in self.headers)
        columns = Columns(
            name=self.name() or (self.evidence[0],),
            evidence=tuple(self.evidence),
            kinds=tuple(self.kinds.items()),
            has_names=bool(self.name()) and all(own.has_names for own in self.roles),
            file=file,
            files=files,
            link=Link(left, right, tuple(pairs), one_to_one),
            **roles,
        )
        return scenario_from_table(table, columns)


def joined_cells(side: Side, headers: Sequence[str]) -> pd.Series:
    """Several columns as one: a date's parts, a date and an age, or words in order."""
    columns = [side.frame[header].str.strip().to_numpy(object) for header in headers]
    if len(headers) > 1 and header_words(headers[-1]) & AGE:
        born = columns[0] if len(headers) > 2 else [""] * len(side.frame)
        cells = [
            *map(cache(from_age), born, read_distinct(columns[-2], KINDS["date"].read), columns[-1])
        ]
    elif side.columns[headers[0]].part == "year":
        cells = [*map(cache(from_parts), *[*columns, repeat(""), repeat("")][:3])]
    else:
        cells = [" ".join(filter(None, row)) for row in zip(*columns, strict=True)]
    return pd.Series(cells, side.frame.index, "str")
