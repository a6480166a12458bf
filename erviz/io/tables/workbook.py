"""The rows of an xlsx sheet, as text."""

import io
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice, repeat
from typing import Any

import openpyxl
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from erviz.data import InputError, Progress, limits, silent
from erviz.data.cell_types import TEXT, CellType
from erviz.io.source import File
from erviz.io.tables import headers
from erviz.io.tables.cells import cell_text, type_of
from erviz.io.tables.headers import Record
from erviz.io.tables.package import Package

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_NEVER_CALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
_EXTRAS = {
    "formulas": "f",
    "comments": "legacyDrawing",
    "charts or pictures": "drawing",
    "links": "hyperlink",
}
_is_date_format = lru_cache(maxsize=1024)(is_date_format)


class _Shown(str):
    """The text of a cell that holds no text."""

    __slots__ = ("cell_type",)
    cell_type: CellType


def type_shown(text: str) -> CellType:
    """The type of the cell that a sheet's record has this text for."""
    return text.cell_type if isinstance(text, _Shown) else TEXT


class Workbook:
    """An xlsx file, read a row at a time."""

    def __init__(self, file: File) -> None:
        self.file = file
        with self._parsing():
            self._archive = Package(file.data)
            size = sum(member.file_size for member in self._archive.infolist())
            cure = "Split the workbook, or save the sheet as CSV."
            limits.enforce(size, limits.WORKBOOK_BYTES, "bytes, unpacked,", cure, file.name)
            self._book = self._open(data_only=True)
        sheets = sorted(self._book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        self.sheets: list[str] = [sheet.title for sheet in sheets]  # hidden ones come last
        self.chart_sheets: list[str] = [sheet.title for sheet in self._book.chartsheets]

    def sheet_called(self, wanted: str) -> str:
        """The sheet with this title, in any case, or with this number."""
        by_number = {str(n): title for n, title in enumerate(self.sheets, 1)}
        by_title = {title.strip().casefold(): title for title in self.sheets}
        if title := (by_number | by_title).get(str(wanted).strip().casefold()):
            return title
        choices = ", ".join(map(repr, self.sheets))
        raise InputError(f"{self.file.name} has no sheet {wanted!r}. Choose from {choices}.")

    def likely_sheets(self, expected: Collection[str]) -> list[str]:
        """The sheets that hold a table, the likeliest first."""
        ranks = {}
        for title in self.sheets:
            if rows := self._next(self._records(title), headers.LINES_SEARCHED):
                found = headers.find_header(rows, expected)
                level = sum(found.strength >= step for step in (1, 10, 100))
                visible = self._book[title].sheet_state == "visible"
                ranks[title] = (visible, len(rows) > found.row + 1, level, not level and len(rows))
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def records(self, title: str, progress: Progress = silent) -> list[Record]:
        """Each row that has something in it, with its number."""
        xml = self._xml(title)
        with self._parsing():
            merged = [range_boundaries(ref.decode()) for ref in _MERGED.findall(xml)]
        formulas, n_rows = bool(_NEVER_CALCULATED.search(xml)), len(_ROW_END.findall(xml)) or 1
        del xml
        # Parsing that many rows would take minutes. One of them is the header.
        most = min(limits.ROWS, limits.XLSX_ROWS)
        limits.enforce(n_rows - 1, most, "rows", "Split the table.", self.file.name)
        records: list[Record] = []
        rows = self._records(title, formulas)
        while batch := self._next(rows, 2000):
            records += batch
            progress(min(len(records) / n_rows, 1), "Reading the workbook")
        _fill_down(dict(records), merged)
        return records

    def extras(self, title: str) -> list[str]:
        """What a sheet holds besides values."""
        tags = set(
            re.findall(rf"<(?:\w+:)?({'|'.join(_EXTRAS.values())})[ />]".encode(), self._xml(title))
        )
        return [extra for extra, tag in _EXTRAS.items() if tag.encode() in tags]

    def _xml(self, title: str) -> bytes:
        with self._parsing():
            return self._archive.read(self._book[title]._worksheet_path)

    def _next(self, rows: Iterator[Record], most: int) -> list[Record]:
        with self._parsing():
            return list(islice(rows, most))

    def _records(self, title: str, formulas: bool = False) -> Iterator[Record]:
        """With `formulas`, one that was saved with no result gives its own text, not a blank."""
        sources = _rows(self._open(data_only=False), title) if formulas else repeat(())
        visited = 0
        for line, row in enumerate(_rows(self._book, title), 1):
            cells = [_shown(cell) for cell in row]
            for k, source in enumerate(next(sources)):
                if source.data_type == "f" and row[k].value is None and row[k].data_type == "n":
                    cells[k] = source.value if isinstance(source.value, str) else "="
            visited += len(cells)
            if visited > limits.WORKBOOK_CELLS or line > limits.LINES:
                cure = "Copy just the table to a new workbook."
                most, name = limits.WORKBOOK_CELLS, self.file.name
                limits.enforce(visited, most, "cells or more", cure, name)
                limits.enforce(line, limits.LINES, "lines or more", cure, name)
            if "".join(cells).strip():
                while not cells[-1]:
                    cells.pop()
                yield line, cells

    def _open(self, data_only: bool) -> openpyxl.Workbook:
        stream = io.BytesIO(self.file.data)
        reader = ExcelReader(stream, read_only=True, data_only=data_only, keep_links=False)
        reader.archive = self._archive
        reader.read()
        reader.wb._date_formats = set()  # it would give #VALUE! for a number too large for a date
        return reader.wb

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                # Styles and extensions that openpyxl cannot keep do not matter to the values.
                warnings.filterwarnings("ignore", module="openpyxl")
                yield
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zipfile, zlib, expat and openpyxl each fail in their own ways
            raise InputError(
                f"{self.file.name} is not an xlsx workbook, or is damaged. "
                "Open it in a spreadsheet and save it as xlsx or CSV."
            ) from error


def _rows(book: openpyxl.Workbook, title: str) -> Iterator[tuple[Any, ...]]:
    book[title].reset_dimensions()  # programs often state a sheet's size wrongly
    return book[title].iter_rows()


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, str):
        if "_x" not in cell.value:
            return cell.value
        # An emoji may be escaped as its two halves.
        return unescape(cell.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    value, number_format = cell.value, cell.number_format or "General"
    if type(value) in (int, float) and _is_date_format(number_format):
        try:
            span = is_timedelta_format(number_format)
            value = from_excel(value, cell.parent.parent.epoch, timedelta=span)
        except (OverflowError, ValueError):
            number_format = "General"
    text = _Shown(cell_text(value, number_format))
    text.cell_type = type_of(value, number_format)
    return text


def _fill_down(rows: dict[int, list[str]], merged: list[tuple[int, int, int, int]]) -> None:
    """A cell merged over several rows belongs to each of them."""
    budget = limits.LINES
    for column, top, _, bottom in merged:
        budget -= bottom - top
        if budget < 0 or len(rows.get(top, ())) < column:
            continue
        for line in range(top + 1, bottom + 1):
            if cells := rows.get(line):
                cells.extend([""] * (column - len(cells)))
                cells[column - 1] = rows[top][column - 1]
