"""The one reader of tables, whatever their format."""

from collections.abc import Collection
from typing import TypeAlias

import pandas as pd

from erviz.data import Advice, InputError, Progress, limits, silent
from erviz.io.source import File, FileSource, decoded, load
from erviz.io.tables import headers
from erviz.io.tables.delimited import read_delimited
from erviz.io.tables.frames import ArrowStream, frame_table, streamed_frame
from erviz.io.tables.json_lines import read_json_lines
from erviz.io.tables.ris import read_ris
from erviz.io.tables.table import Table
from erviz.io.tables.workbook import open_book, read_workbook

TableSource: TypeAlias = FileSource | pd.DataFrame | ArrowStream


def in_memory(source: TableSource) -> File | pd.DataFrame:
    """A source in memory, where it can be read more than once."""
    if isinstance(source, pd.DataFrame):
        return source
    return streamed_frame(source) if isinstance(source, ArrowStream) else load(source)


def read_table(
    source: TableSource,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    expected: Collection[str] = (),
    progress: Progress = silent,
    may_be_empty: bool = False,
) -> Table:
    """Read a table as text, past any title, empty rows and repeated headers.

    `Table.originals` keeps the cells that were numbers or dates, and a DataFrame's index.

    Parameters
    ----------
    source
        A path, a file object, a DataFrame or anything with `__arrow_c_stream__`. The contents
        tell a file's format, not its name.
    sheet, encoding, separator, header_line
        Each is found from the file unless given. Line 0 means a list with no header.
    expected
        Headers that the caller will look for. They help to find the sheet and the header.
    may_be_empty
        Accept a header with no rows below it.
    """
    file = in_memory(source)
    if isinstance(file, pd.DataFrame):
        table = frame_table(file)
        if table.frame.empty and not may_be_empty:
            raise InputError(f"{table.name} is empty. Give one that has rows.")
        return _with_empty_axes_noted(table, expected)
    if file.is_parquet:
        from erviz.io.tables.parquet import read_parquet

        table = read_parquet(file, progress)
    elif file.is_workbook:
        table = read_workbook(file, sheet, header_line, expected, progress).without_footer()
    else:
        table = _from_text(file, encoding, separator, header_line, expected, progress)
    if file.uploaded:
        check_upload_size(table)
    if table.frame.empty and not may_be_empty:
        raise InputError(f"{table.name} has a header and is otherwise empty. Add rows below it.")
    return _with_empty_axes_noted(table, expected)


def check_upload_size(table: Table) -> None:
    """Refuse a table that is too large for the app."""
    cure = "Split the table, or use the command line."
    limits.enforce(len(table.frame), limits.UPLOAD_ROWS, "rows in the app", cure, table.name)
    limits.enforce(table.frame.size, limits.UPLOAD_CELLS, "cells in the app", cure, table.name)


def sheet_names(source: FileSource, charts: bool = False) -> list[str]:
    """A workbook's sheets, with `charts` those that hold only a chart; none for other files."""
    file = load(source)
    if not file.is_workbook:
        return []
    book = open_book(file)
    return [*book.sheets, *(book.chart_sheets if charts else ())]


def _with_empty_axes_noted(table: Table, expected: Collection[str]) -> Table:
    """In a table of positions, an empty axis is left out, which may not be what was meant."""
    for header in table.matching(headers.LATER_AXES) if "x" in expected else ():
        if not any(table.cells(header)):
            table = table.noted(
                f"{table.name}: the column {header!r} is empty, so the positions have one "
                "dimension fewer. Fill it in if they should have it."
            )
    return table


def _from_text(
    file: File,
    encoding: str | None,
    separator: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    if file.is_json:
        raise InputError(
            f"{file.name} is JSON, not a table. Save the table as CSV, xlsx or JSON Lines."
        )
    text, guess = decoded(file, encoding)
    if file.format == "jsonl":
        table = read_json_lines(file.name, text, progress)
    elif file.format == "ris":
        table = read_ris(file.name, text, progress)
    elif file.format == "bibtex":
        from erviz.io.tables.bibtex import read_bibtex  # slow to load

        table = read_bibtex(file.name, text, progress)
    else:
        table = read_delimited(file.name, text, separator, header_line, expected, progress)
        table = table.without_footer()
    if guess:
        note = (
            f"{file.name}: read as {guess}, since it is not UTF-8. "
            "If letters look wrong, name its encoding, such as cp1250 or mac_roman."
        )
        table = table.noted(Advice(note, "encoding"))
    return table
