"""Any kind of input file, as a scenario."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from erviz.data import Advice, Columns, InputError, Progress, Scenario, silent
from erviz.io.columns import as_headers, find_columns, suggest_group
from erviz.io.mentions import build_mentions
from erviz.io.positions import positioned_scenario
from erviz.io.source import Notify, load, warn
from erviz.io.tables import headers
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table

ALIAS_HEADERS = ("alias", "x")


def read_scenario(
    source: TableSource,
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
) -> Scenario:
    """Read a scenario file, or a table of mentions, names or transactions.

    Parameters
    ----------
    source
        A path, a file object or a DataFrame. Tables are CSV, TSV or xlsx.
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
    if not isinstance(source, pd.DataFrame):
        source = load(source)
        if source.is_json:
            from erviz.io.formats.scenario_file import read_scenario_file

            if aliases is not None or name_column or group_column or split:
                raise InputError(
                    f"{source.name} is a scenario file, which already holds its aliases and "
                    "columns. Leave out the options for them."
                )
            return read_scenario_file(source, encoding)
    read = partial(read_table, encoding=encoding, separator=separator, progress=progress)
    chosen = as_headers(name_column) + as_headers(group_column)
    if aliases is not None and (chosen or split):
        raise InputError("With positions, names are not read. Leave out the options for columns.")
    expected = chosen if aliases is None else headers.ENDS[0]
    table = read(source, sheet=sheet, header_line=header_line, expected=expected)
    if aliases is None:
        columns = find_columns(table, name_column, group_column)
        scenario = scenario_from_table(table, columns, split)
        notes = [*table.notes, *_remarks(table, columns, bool(name_column), bool(split))]
    else:
        positions = read(aliases, expected=ALIAS_HEADERS)
        scenario = positioned_scenario(table, positions, decimal)
        notes = [*table.notes, *positions.notes]
    for note in notes:
        notify(note)
    return scenario


def scenario_from_table(table: Table, columns: Columns, split: str | None = None) -> Scenario:
    """The scenario of a table of names whose columns are settled."""
    return Scenario.from_mentions(build_mentions(table, columns, split), uploaded=True)


def _remarks(table: Table, columns: Columns, name_chosen: bool, split: bool) -> Iterator[str]:
    """What the user may want to do differently."""
    if columns.ends:
        source, target = (table.frame[end].str.strip() for end in columns.ends)
        for row in np.flatnonzero((source == target) & (source != ""))[:1]:
            yield (
                f"{table.place(row)}: {source.iloc[row]!r} deals with itself, which is read as two "
                "entities with one name. Remove such transactions if they are not."
            )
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
