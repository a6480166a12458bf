"""A table or a plain list, as a bag of names."""

from collections.abc import Sequence

import pandas as pd

from erviz.data import Columns, InputError, NameList, Progress, limits, silent
from erviz.io.columns import as_headers, find_names
from erviz.io.mentions import build_mentions
from erviz.io.source import Notify, warn
from erviz.io.tables.headers import key
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table

_YES = {"1", "1.0", "true", "t", "yes", "y", "x", "wahr", "vrai"}
_NO = {"0", "0.0", "false", "f", "no", "n", "", "falsch", "faux"}


def read_names(
    source: TableSource | list[str] | tuple[str, ...] | pd.Series,
    *,
    name_column: str | Sequence[str] | None = None,
    split: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    notify: Notify = warn,
    progress: Progress = silent,
) -> NameList:
    """Read `name[,count][,entity][,is_canonical]`, or one name a line.

    `source` is a path, a file object, a DataFrame or a list of names. The options are those of
    `read_scenario`.

    Examples
    --------
    >>> read_names(["Barack Obama", "Obama, Barack"]).counts
    (1, 1)
    """
    if isinstance(source, list | tuple | pd.Series):
        source = pd.DataFrame({"name": pd.Series(list(source), dtype=object)})
    table = read_table(
        source,
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        header_line=header_line,
        expected=as_headers(name_column),
        progress=progress,
    )
    name = find_names(table, name_column)
    if not name_column and key(name[0]) != "name":
        table = table.noted(f"{table.name}: took the names from {' and '.join(map(repr, name))}.")
    entity = table.find("entity")
    columns = Columns(name, count=table.find("count"), entity=None if entity in name else entity)
    mentions = build_mentions(table, columns, split)
    distinct = len(set(mentions.names) - {""})
    limits.enforce(
        distinct, limits.PHYLOGENY_NAMES, "distinct names", "Split the list.", table.name
    )
    names = NameList(
        table=mentions.table,
        names=tuple(mentions.names),
        counts=(1,) * len(mentions) if split else tuple(table.counts(columns.count).tolist()),
        entities=tuple(mentions.entities) if mentions.columns.entity else None,
        canonical=None if split else _canonical(table),
        originals=mentions.originals,
    )
    for note in table.notes:
        notify(note)
    return names


def _canonical(table: Table) -> tuple[bool, ...] | None:
    header = table.find("iscanonical")
    if header is None:
        return None
    words, known = [cell.casefold() for cell in table.cells(header)], _YES | _NO
    for row, word in enumerate(words):
        if word not in known:
            raise InputError(f"{table.place(row)}: is_canonical is {word[:40]!r}. Make it 1 or 0.")
    return tuple(word in _YES for word in words)
