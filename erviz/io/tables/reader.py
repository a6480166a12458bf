"""The one reader of tables: CSV, TSV, plain lists, xlsx and DataFrames."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from erviz.data import Advice, InputError, Progress, silent
from erviz.io.source import File, FileSource, load
from erviz.io.tables import headers
from erviz.io.tables.delimited import WHOLE_LINE, open_text
from erviz.io.tables.table import Table, cell_text, distinct_headers
from erviz.io.tables.tidying import Gatherer, check_size

TableSource: TypeAlias = FileSource | pd.DataFrame


def read_table(
    source: TableSource,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    expected: Collection[str] = (),
    progress: Progress = silent,
) -> Table:
    """Read a table as text, past any title, empty rows and repeated headers.

    Parameters
    ----------
    source
        A path, a file object or a DataFrame. The contents tell the format, not the name.
    sheet, encoding, separator, header_line
        Each is found from the file unless given. Line 0 means a list with no header.
    expected
        Headers that the caller will look for. They help to find the sheet and the header.
    """
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    file = load(source)
    if file.is_zip:
        table = _from_workbook(file, sheet, header_line, expected, progress)
    else:
        table = _from_text(file, encoding, separator, header_line, expected, progress)
    if table.frame.empty:
        raise InputError(f"{table.name} has a header and is otherwise empty. Add rows below it.")
    return table.without_footer()


def sheet_names(source: FileSource) -> list[str]:
    """The sheets of a workbook; none for any other file."""
    from erviz.io.tables.workbook import Workbook

    file = load(source)
    return Workbook(file).sheets if file.is_zip else []


def _from_frame(frame: pd.DataFrame) -> Table:
    name = "The table"
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError(f"{name} is empty. Give one that has rows.")
    check_size(name, *frame.shape)
    texts = {}
    for k, header in enumerate(distinct_headers([str(header) for header in frame.columns])):
        column = frame.iloc[:, k].reset_index(drop=True)
        if not isinstance(column.dtype, pd.StringDtype):
            column = column.astype(object).where(column.notna(), None).map(cell_text)
        try:
            texts[header] = column.fillna("").astype("str")
        except UnicodeError:
            raise InputError(f"{name} has broken text in {header!r}. Decode it again.") from None
    return Table(name, pd.DataFrame(texts), np.arange(1, len(frame) + 1), "row")


def _from_workbook(
    file: File,
    sheet: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    from erviz.io.tables.workbook import Workbook  # openpyxl is slow to load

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
    text, sample = open_text(file, encoding, separator, expected)
    n_lines = max(file.data.count(b"\n"), file.data.count(b"\r"), 1)
    table = Gatherer(file.name, "line", sample, header_line, expected).table(
        text.records(), lambda line: progress(min(line / n_lines, 1), "Reading the table")
    )
    if encoding is None and text.encoding == "cp1252":
        table = table.noted(
            Advice(
                f"{file.name}: read as Windows-1252. If accents look wrong, "
                "name another encoding, such as utf-8.",
                "encoding",
            )
        )
    return replace(table, separator=text.separator.replace(WHOLE_LINE, ""))
