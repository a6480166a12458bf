"""The table of a workbook, whichever of the three formats it has."""

import importlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile, zip_longest

import numpy as np
import pyarrow as pa

from erviz.data import Advice, InputError, Progress, limits
from erviz.io.source import File
from erviz.io.tables import headers
from erviz.io.tables.cells import Shown
from erviz.io.tables.grid import Grid
from erviz.io.tables.sheets import Book, Sheet
from erviz.io.tables.table import Table, check_size
from erviz.io.tables.tidying import Tidier

_ROWS_TO_CHOOSE_BY = 300


def open_book(file: File) -> Book:
    """The workbook, with no sheet read yet."""
    with _parsing(file):  # each format's libraries load only when it is met
        return importlib.import_module(f"erviz.io.tables.{file.format}").Workbook(file)


def read_workbook(
    file: File,
    wanted: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    """The table of the `wanted` sheet, or else of the likeliest."""
    book = open_book(file)
    with _parsing(file):
        titles = _likely(book, expected) if wanted is None else [_called(file, book, wanted)]
    if not titles:
        raise InputError(f"{file.name} is empty. Choose a workbook that has data in it.")
    progress(0.1, "Reading the workbook")
    with _parsing(file):
        [sheet] = book.read(titles[:1])
    progress(0.7, "Reading the workbook")
    name = f"{file.name}, sheet {titles[0]!r}" if len(book.sheets) > 1 else file.name
    table = replace(_table(name, sheet, header_line, expected), sheet=titles[0])
    if extras := [*sheet.extras, *["merged cells"] * bool(sheet.merged)]:
        table = table.lacking(f"{name} has {' and '.join(extras)}, which a result does not keep.")
    if others := ", ".join(map(repr, titles[1:])):
        note = f"{file.name}: read the sheet {titles[0]!r}, and not {others}. Choose another."
        table = table.noted(Advice(note, "sheet"))
    return table


def _called(file: File, book: Book, wanted: str) -> str:
    """The sheet with this title, in any case, or with this number."""
    by_number = {str(n): title for n, title in enumerate(book.sheets, 1)}
    by_title = {title.strip().casefold(): title for title in book.sheets}
    if title := (by_number | by_title).get(str(wanted).strip().casefold()):
        return title
    choices = ", ".join(map(repr, book.sheets))
    raise InputError(f"{file.name} has no sheet {wanted!r}. Choose from {choices}.")


def _likely(book: Book, expected: Collection[str]) -> list[str]:
    """The sheets that hold a table, the likeliest first."""
    if len(book.sheets) < 2:
        return book.sheets
    ranks = {}
    for title, sheet in zip(book.sheets, book.read(book.sheets, _ROWS_TO_CHOOSE_BY), strict=True):
        if rows := sheet.records[: headers.LINES_SEARCHED]:
            found = headers.find_header(rows, expected)
            level = sum(found.strength >= step for step in (1, 10, 100))
            has_body = len(rows) > found.row + 1
            ranks[title] = (title not in book.hidden, has_body, level, not level and len(rows))
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _table(name: str, sheet: Sheet, header_line: int | None, expected: Collection[str]) -> Table:
    _fill_down(dict(sheet.records), sheet.merged)
    rows = [cells for _, cells in sheet.records]
    check_size(name, len(rows) - 1, max(map(len, rows), default=0))
    # An empty margin on the left is no part of the table.
    columns = list(dropwhile(lambda cells: not any(cells), zip_longest(*rows, fillvalue="")))
    cells = pa.table(
        {str(k): pa.array(texts, pa.large_string()) for k, texts in enumerate(columns)}
    )
    lines = np.array([line for line, _ in sheet.records], int)
    grid = Grid(cells, np.full(len(lines), len(columns)), lines)
    typed = {k: texts for k, texts in enumerate(columns) if Shown in set(map(type, texts))}
    return Tidier(name, "row", grid, header_line, expected).table(typed)


def _fill_down(rows: dict[int, list[str]], merged: Sequence[tuple[int, int, int]]) -> None:
    """A cell merged over several rows belongs to each of them."""
    budget = limits.LINES
    for column, top, bottom in merged:
        budget -= max(bottom - top, 0)
        if budget < 0 or not 0 <= column < len(rows.get(top, ())):
            continue
        for line in range(top + 1, bottom + 1):
            if cells := rows.get(line):
                cells.extend([""] * (column + 1 - len(cells)))
                cells[column] = rows[top][column]


@contextmanager
def _parsing(file: File) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each library fails in its own way, and Rust's is no Exception
        raise InputError(
            f"{file.name} is not an {file.format} workbook, or is damaged or locked with a "
            "password. Open it in a spreadsheet and save it as xlsx or CSV."
        ) from error
