"""Two tables as one scenario, with their columns paired."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from erviz.association.evidence.field import read_distinct
from erviz.association.evidence.kinds import KINDS
from erviz.association.evidence.kinds.date import AGE, from_age, from_parts
from erviz.association.evidence.pairing import Pair, Side, pair_columns
from erviz.association.evidence.recognition import PERSONAL, header_words, recognise
from erviz.data import Advice, Columns, InputError, Progress, Scenario, cell_types, silent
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
    tables, chosen = (left, right), _chosen(left, right, pair)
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
    return _stacked(tables, roles, sides, Link((), (), tuple(pairs), one_to_one))


def _chosen(left: Table, right: Table, pair: Pairing) -> list[Pair]:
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
    columns = recognise(frame, dict(roles.kinds), roles.name * roles.has_names)
    return Side(frame, {column.header: column for column in columns})


def _stacked(
    tables: Sequence[Table], roles: Sequence[Columns], sides: Sequence[Side], link: Link
) -> Scenario:
    ours, theirs = (list(table.frame.columns) for table in tables)
    in_stack = distinct_headers([*ours, *theirs, *(", ".join(a) for a, _ in link.pairs)])
    renamed = [
        dict(zip(ours, in_stack, strict=False)),
        dict(zip(theirs, in_stack[len(ours) :], strict=False)),
    ]
    given = {role: [getattr(own, role) for own in roles] for role in _ROLES}
    for a, b in [*given.values(), *((a[0], b[0]) for a, b in link.pairs if len(a) == len(b) == 1)]:
        if a and b:
            renamed[1][b] = renamed[0][a]
    written = [tuple(own.items()) for own in renamed]

    evidence: list[str] = []
    kinds: dict[str, str] = {}
    frames = [table.frame for table in tables]
    for found, joined in zip(link.pairs, in_stack[-len(link.pairs) :], strict=True):
        members = [(k, sides[k].columns[h]) for k in range(2) for h in found[k]]
        if len(members) == 2:
            evidence.append(renamed[0][found[0][0]])
            said = [dict(roles[k].kinds).get(column.header) for k, column in members]
            personal = [column.kind for _, column in members if column.kind in PERSONAL[1:]]
            if personal or said != [None, None]:
                kinds[evidence[-1]] = said[0] or said[1] or "".join(personal[:1])
        elif any(column.kind in PERSONAL[1:] for _, column in members):  # read part by part
            own = {
                renamed[k][c.header]: c.kind if len(found[k]) > 1 else "name" for k, c in members
            }
            evidence += own
            kinds |= own
        else:
            evidence.append(joined)
            for k in range(2):
                cells = _joined(sides[k], found[k])
                frames[k] = cell_types.beside([frames[k], cells.to_frame(joined + "\0")])
                renamed[k][joined + "\0"] = joined
    table, file, files = stack(
        [replace(t, frame=f) for t, f in zip(tables, frames, strict=True)], renamed
    )

    names = [renamed[k][h] for k in range(2) for h in roles[k].name if renamed[k][h] in evidence]
    is_apart = [
        h
        for h in dict.fromkeys(names)
        if h in renamed[0].values() or (h not in renamed[0].values() and kinds.get(h) in PERSONAL)
    ]
    stacked_roles: dict[str, Any] = {
        role: renamed[0][a] if a else b and renamed[1][b] for role, (a, b) in given.items()
    }
    columns = Columns(
        name=tuple(is_apart if kinds.get(next(iter(names), "")) in PERSONAL else names[:1])
        or (evidence[0],),
        evidence=tuple(evidence),
        kinds=tuple(kinds.items()),
        has_names=bool(names) and all(own.has_names for own in roles),
        file=file,
        files=files,
        link=replace(link, left=written[0], right=written[1]),
        **stacked_roles,
    )
    return scenario_from_table(table, columns)


def _joined(side: Side, headers: Sequence[str]) -> pd.Series:
    """Several columns as one: a date's parts, a date and an age, or words in order."""
    columns = [side.frame[header].str.strip().to_numpy(object) for header in headers]
    if len(headers) > 1 and header_words(headers[-1]) & AGE:
        born = columns[0] if len(headers) > 2 else [""] * len(side.frame)
        cells = [*map(from_age, born, read_distinct(columns[-2], KINDS["date"].read), columns[-1])]
    elif side.columns[headers[0]].part == "year":
        cells = [from_parts(*[*row, "", ""][:3]) for row in zip(*columns, strict=True)]
    else:
        cells = [" ".join(filter(None, row)) for row in zip(*columns, strict=True)]
    return pd.Series(cells, side.frame.index, "str")
