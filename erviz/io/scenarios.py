"""Any kind of input file, as a scenario."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from erviz.data import Advice, Columns, InputError, Progress, Scenario, silent
from erviz.io.columns import (
    Kinds,
    Party,
    as_headers,
    as_kinds,
    find_columns,
    find_records,
    suggest_group,
    with_party,
)
from erviz.io.mentions import build_mentions
from erviz.io.parties import chosen_parties, find_parties
from erviz.io.positions import positioned_scenario
from erviz.io.source import File, Notify, warn
from erviz.io.stacking import stack
from erviz.io.tables import headers
from erviz.io.tables.reader import TableSource, in_memory, read_table
from erviz.io.tables.table import Table

ALIAS_HEADERS = ("alias", "x")


def read_scenario(
    source: TableSource | Sequence[TableSource],
    aliases: TableSource | None = None,
    *,
    name_column: str | Sequence[str] | None = None,
    group_column: str | None = None,
    split: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    notify: Notify = warn,
    progress: Progress = silent,
    column: Kinds = None,
    ignore: str | Sequence[str] | None = None,
    names_only: bool = False,
    party: Party | None = None,
) -> Scenario:
    """Read a scenario file, or a table of records, mentions, names or transactions.

    Parameters
    ----------
    source
        A path, a file object, a DataFrame, or anything with `__arrow_c_stream__`, as Polars,
        Arrow and DuckDB have. docs/files.md lists the formats.
        The tables in a list are stacked, with a column `file`.
    aliases
        A table `alias,x[,y[,z]][,entity]` of positions for a table `source,target[,count]`.
    name_column, group_column
        Headers to use in place of `name` and `group_id`. Several name columns are joined.
    split
        What divides the names in a cell that lists a whole group, such as ";".
    sheet, encoding, separator, decimal, header_line
        Each is found from the file unless given. `sheet` and `header_line` apply to `source`.
    notify
        Called with a sentence for whatever was skipped or assumed. The default is a warning.
    column, ignore
        Every column is evidence, of a kind that is recognised. `column` maps headers to their
        kinds, or to None just to make them evidence, and `ignore` leaves headers out.
    names_only
        Use the name and the groups alone.
    party
        The columns that describe the entity, as in `{"customer": ["name", "email"]}`. The others
        are passed through. With several parties, each row is a transaction between them, and all
        draw on one pool of ids. Headers such as `shipper_name` and `consignee_name` need no option.

    Raises
    ------
    InputError
        If the file is unreadable, ambiguous or past a limit.

    Examples
    --------
    >>> import io
    >>> read_scenario(io.StringIO("name;group_id\\nLee, Ann;1\\nBo Wu;1")).aliases
    ('Bo Wu', 'Lee, Ann')
    """
    sources = list(source) if isinstance(source, list | tuple) else [source]
    files = list(map(in_memory, sources))  # type: ignore[arg-type]
    chosen = as_headers(name_column) + as_headers(group_column) + list(as_kinds(column))
    has_options = bool(chosen or split or ignore or party)
    for file in files:
        if isinstance(file, File) and file.is_json:
            if aliases is not None or has_options or len(files) > 1:
                raise InputError(
                    f"{file.name} is a scenario file, which already holds its aliases and "
                    "columns. Leave out the options for them, and any other file."
                )
            return _saved(file, encoding, names_only)
    if not files or (aliases is not None and len(files) > 1):
        raise InputError("Give at least one table, and with positions just one of transactions.")
    if aliases is not None and has_options:
        raise InputError("With positions, names are not read. Leave out the options for columns.")
    if (column or party) and (names_only or split):
        raise InputError(
            "Only names are read here, so no other column can be. Leave one option out."
        )
    read = partial(read_table, encoding=encoding, separator=separator, progress=progress)
    expected = chosen if aliases is None else headers.ENDS[0]
    tables = [read(file, sheet=sheet, header_line=header_line, expected=expected) for file in files]
    del sources, files, file  # a large file's bytes
    if aliases is None:
        table, file_header, names = stack(tables)
        ignored, is_open = [*as_headers(ignore), *as_headers(file_header)], not (party or split)
        if party and len(party) > 1:
            if name_column or group_column or ignore:
                raise InputError("The parties list their own columns. Leave out the other options.")
            columns = chosen_parties(table, party, column)
        elif (
            is_open
            and not (name_column or group_column)
            and (found := find_parties(table, column, ignored))
        ):
            columns = replace(found, evidence=()) if names_only else found
        elif names_only or split:
            columns = find_columns(table, name_column, group_column)
        else:
            if party:
                column, others = with_party(table, party, column)
                ignored += [h for h in others if h not in map(table.column, chosen)]
            columns = find_records(table, name_column, group_column, column, ignored)
        scenario = scenario_from_table(
            table, replace(columns, file=file_header, files=names), split
        )
        notes = [*table.notes, *_remarks(table, columns, bool(name_column), bool(split))]
    else:
        positions = read(aliases, expected=ALIAS_HEADERS)
        scenario = positioned_scenario(tables[0], positions, decimal)
        notes = [*tables[0].notes, *positions.notes]
    pa.default_memory_pool().release_unused()  # the models allocate elsewhere
    for note in notes:
        notify(note)
    return scenario


def _saved(file: File, encoding: str | None, names_only: bool) -> Scenario:
    from erviz.io.formats.scenario_file import read_scenario_file

    scenario = read_scenario_file(file, encoding)
    if not names_only or (mentions := scenario.mentions) is None or not mentions.columns.evidence:
        return scenario
    columns = replace(mentions.columns, evidence=(), kinds=(), link=None)
    return scenario.replace(mentions=replace(mentions, columns=columns))


def scenario_from_table(table: Table, columns: Columns, split: str | None = None) -> Scenario:
    """The scenario of a table of names whose columns are settled."""
    return Scenario.from_mentions(build_mentions(table, columns, split), uploaded=True)


def _remarks(table: Table, columns: Columns, name_chosen: bool, split: bool) -> Iterator[str]:
    """What the user may want to do differently."""
    if columns.parties:
        listed = " and ".join(columns.roles)
        yield Advice(f"{table.name}: each row names the parties {listed}. Choose others.", "party")
        return
    if columns.ends:
        source, target = (table.frame[end].str.strip() for end in columns.ends)
        for row in np.flatnonzero((source == target) & (source != ""))[:1]:
            yield (
                f"{table.place(row)}: {source.iloc[row]!r} deals with itself, which is read as two "
                "entities with one name. Remove such transactions if they are not."
            )
        return
    if not columns.has_names:
        return
    used = " and ".join(map(repr, columns.name))
    parts = table.matching(headers.GIVEN_NAMES | headers.FAMILY_NAMES)
    if not name_chosen and (headers.key(columns.name[0]) != "name" or len(parts) == 1):
        yield Advice(f"{table.name}: took the names from {used}. Choose others.", "name_column")
    if split:
        return
    for row in np.flatnonzero(table.frame[columns.name[0]].str.strip().str.contains("\n"))[:1]:
        yield Advice(
            f"{table.place(row)}: a name runs over several lines. If those are rows, remove the "
            "stray quotation marks; if they are names, divide them.",
            "split",
            "\n",
        )
    if group := suggest_group(table, columns):
        yield Advice(
            f"{table.name}: if {group!r} says who appeared together, name it.", "group_column"
        )
    if table.frame[columns.name[0]].head(1000).str.contains(";", regex=False).mean() > 0.3:
        yield Advice(
            f"{table.name}: if cells of {used} list several names, divide them.", "split", ";"
        )
