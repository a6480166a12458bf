"""The one reader of tables: CSV, TSV, plain lists, xlsx, Parquet and DataFrames."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from erviz.data import Advice, InputError, Progress, limits, silent
from erviz.data.cell_types import ColumnTypes, cell_types, with_cell_types
from erviz.io.source import File, FileSource, load
from erviz.io.tables import headers
from erviz.io.tables.arrow_columns import series_texts
from erviz.io.tables.delimited import WHOLE_LINE, TextTable, count_lines, open_text
from erviz.io.tables.regular import fewest_rows, regular_columns
from erviz.io.tables.table import Table, distinct_headers
from erviz.io.tables.tidying import Gatherer, check_size

TableSource: TypeAlias = FileSource | pd.DataFrame

_GUESSES = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman"}
_OPENING_BYTES = 2_000_000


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

    The frame remembers which of its cells were numbers or dates: see `erviz.data.cell_types`.

    Parameters
    ----------
    source
        A path, a file object or a DataFrame. The contents tell the format, not the name.
    sheet, encoding, separator, header_line
        Each is found from the file unless given. Line 0 means a list with no header.
    expected
        Headers that the caller will look for. They help to find the sheet and the header.
    may_be_empty
        Accept a header with no rows below it.
    """
    if isinstance(source, pd.DataFrame):
        return _with_empty_axes_noted(_from_frame(source, may_be_empty), expected)
    file = load(source)
    if file.is_parquet:
        from erviz.io.tables.parquet import read_parquet

        table = read_parquet(file, progress)
    elif file.is_zip:
        table = _from_workbook(file, sheet, header_line, expected, progress)
    else:
        table = _from_text(file, encoding, separator, header_line, expected, progress)
    if file.uploaded:
        check_upload_size(table)
    if table.frame.empty and not may_be_empty:
        raise InputError(f"{table.name} has a header and is otherwise empty. Add rows below it.")
    return _with_empty_axes_noted(table if file.is_parquet else table.without_footer(), expected)


def check_upload_size(table: Table) -> None:
    """Refuse a table that is too large for the app."""
    cure = "Split the table, or use the command line."
    limits.enforce(len(table.frame), limits.UPLOAD_ROWS, "rows in the app", cure, table.name)
    limits.enforce(table.frame.size, limits.UPLOAD_CELLS, "cells in the app", cure, table.name)


def sheet_names(source: FileSource, charts: bool = False) -> list[str]:
    """A workbook's sheets, with `charts` those that hold only a chart; none for other files."""
    file = load(source)
    if not file.is_zip:
        return []
    from erviz.io.tables.workbook import Workbook

    book = Workbook(file)
    return book.sheets + book.chart_sheets * charts


def _with_empty_axes_noted(table: Table, expected: Collection[str]) -> Table:
    """In a table of positions, an empty axis is left out, which may not be what was meant."""
    for header in table.matching(headers.LATER_AXES) if "x" in expected else ():
        if not any(table.cells(header)):
            table = table.noted(
                f"{table.name}: the column {header!r} is empty, so the positions have one "
                "dimension fewer. Fill it in if they should have it."
            )
    return table


def _from_frame(frame: pd.DataFrame, may_be_empty: bool) -> Table:
    name = "The table"
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty and not may_be_empty:
        raise InputError(f"{name} is empty. Give one that has rows.")
    check_size(name, *frame.shape)
    texts, types, earlier = {}, {}, cell_types(frame)
    for k, header in enumerate(distinct_headers([str(header) for header in frame.columns])):
        try:
            texts[header], types[header] = series_texts(frame.iloc[:, k])
        except UnicodeError:
            raise InputError(f"{name} has broken text in {header!r}. Decode it again.") from None
    types |= {header: column for header, column in earlier.items() if header in types}
    frame = with_cell_types(pd.DataFrame(texts), types)
    return Table(name, frame, np.arange(1, len(frame) + 1), "row")


def _from_workbook(
    file: File,
    sheet: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    from erviz.io.tables.workbook import Workbook, type_shown  # openpyxl is slow to load

    book = Workbook(file)
    titles = [book.sheet_called(sheet)] if sheet is not None else book.likely_sheets(expected)
    if not titles:
        raise InputError(f"{file.name} is empty. Choose a workbook that has data in it.")
    name = f"{file.name}, sheet {titles[0]!r}" if len(book.sheets) > 1 else file.name
    records = book.records(titles[0], progress)
    # An empty margin on the left is no part of the table.
    margin = min((next(k for k, c in enumerate(cells) if c) for _, cells in records), default=0)
    width = max((len(cells) for _, cells in records), default=0) - margin
    check_size(name, len(records), width)
    for _, cells in records:
        cells[:] = cells[margin:] + [""] * (width + margin - len(cells))
    rows = Gatherer(name, "row", records[: headers.LINES_SEARCHED * 3], header_line, expected)
    table = replace(rows.table(records), sheet=titles[0])
    by_line = dict(records)
    kept = [by_line[line] for line in table.lines.tolist()]
    types = {
        header: ColumnTypes.of([type_shown(cells[k]) for cells in kept])
        for k, header in enumerate(distinct_headers(rows.header))
        if header in table.frame.columns
    }
    table = replace(table, frame=with_cell_types(table.frame, types))
    if extras := book.extras(titles[0]):
        table = table.lacking(f"{name} has {' and '.join(extras)}, which a result does not keep.")
    if len(titles) > 1:
        others = ", ".join(map(repr, titles[1:]))
        table = table.noted(
            Advice(
                f"{file.name}: read the sheet {titles[0]!r}, and not {others}. Choose another.",
                "sheet",
            )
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
    if header_line == 0:
        separator = separator or "none"

    def opened(data: bytes) -> tuple[TextTable, Gatherer]:
        text, sample = open_text(replace(file, data=data), encoding, separator, expected)
        return text, Gatherer(file.name, "line", sample, header_line, expected)

    _check_rows_early(file.data, opened)
    text, rows = opened(file.data)
    progress(0, "Reading the table")
    if text.n_lines - rows.first_line >= limits.ROWS:
        _check_rows(text, rows)
    if columns := regular_columns(text, rows.first_line, rows.header, progress):
        table = rows.table_of(columns, rows.first_line + np.arange(len(columns[0])))
    else:
        n_lines = max(text.n_lines, 1)
        table = rows.table(
            text.records(), lambda line: progress(min(line / n_lines, 1), "Reading the table")
        )
    for note in text.skipped:
        table = table.noted(note).lacking(note)
    if encoding is None and text.encoding in _GUESSES:
        note = (
            f"{file.name}: read as {_GUESSES[text.encoding]}, since it is not UTF-8. "
            "If letters look wrong, name its encoding, such as cp1250 or cp1251."
        )
        table = table.noted(Advice(note, "encoding"))
    return replace(table, separator=text.separator.replace(WHOLE_LINE, ""))


def _check_rows_early(data: bytes, opened: Callable[[bytes], tuple[TextTable, Gatherer]]) -> None:
    """Decoding is most of the wait for a long file, and rows in UTF-8 can be counted without it."""
    if len(data) <= _OPENING_BYTES or count_lines(data) <= limits.ROWS:
        return
    opening = data[: data.rfind(b"\n", 0, _OPENING_BYTES) + 1]
    try:
        text, rows = opened(opening)
    except InputError:  # the whole file will show whether there is a fault
        return
    if opening.endswith(text.utf8):
        _check_rows(replace(text, utf8=data), rows)


def _check_rows(text: TextTable, rows: Gatherer) -> None:
    fewest = fewest_rows(text, rows.first_line, rows.header)
    check_size(text.name, fewest, len(rows.header), " or more")
