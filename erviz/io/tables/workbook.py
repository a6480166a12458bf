"""The rows of an xlsx sheet, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from erviz.data import InputError, Progress, limits, silent
from erviz.io.source import File
from erviz.io.tables import headers
from erviz.io.tables.headers import Record
from erviz.io.tables.table import cell_text

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_NEVER_CALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")


class Workbook:
    """An xlsx file, read a row at a time."""

    def __init__(self, file: File) -> None:
        self.file = file
        with self._parsing():
            self._archive = zipfile.ZipFile(io.BytesIO(file.data))
            size = sum(member.file_size for member in self._archive.infolist())
            cure = "Split the workbook, or save the sheet as CSV."
            limits.enforce(size, limits.FILE_BYTES, "bytes, unpacked,", cure, file.name)
            self._book = self._open(data_only=True)
        sheets = sorted(self._book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        self.sheets: list[str] = [sheet.title for sheet in sheets]  # hidden ones come last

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
            if rows := list(islice(self._records(title), headers.LINES_SEARCHED)):
                found = headers.find_header(rows, expected)
                level = sum(found.strength >= step for step in (1, 10, 100))
                visible = self._book[title].sheet_state == "visible"
                ranks[title] = (visible, len(rows) > found.row + 1, level, not level and len(rows))
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def records(self, title: str, progress: Progress = silent) -> list[Record]:
        """Each row that has something in it, with its number."""
        with self._parsing():
            xml = self._archive.read(self._book[title]._worksheet_path)
            merged = [range_boundaries(ref.decode()) for ref in _MERGED.findall(xml)]
        formulas, n_rows = bool(_NEVER_CALCULATED.search(xml)), len(_ROW_END.findall(xml)) or 1
        del xml
        # Parsing that many rows would take minutes. One of them is the header.
        limits.enforce(n_rows - 1, limits.ROWS, "rows", "Split the table.", self.file.name)
        records = []
        for record in self._records(title, formulas):
            records.append(record)
            if len(records) % 2000 == 0:
                progress(min(len(records) / n_rows, 1), "Reading the workbook")
        _fill_down(dict(records), merged)
        return records

    def _records(self, title: str, formulas: bool = False) -> Iterator[Record]:
        """With `formulas`, one that was saved with no result gives its own text, not a blank."""
        with self._parsing():
            sources = _rows(self._open(data_only=False), title) if formulas else repeat(())
            visited = 0
            for line, row in enumerate(_rows(self._book, title), 1):
                cells = [_shown(cell) for cell in row]
                for k, source in enumerate(next(sources)):
                    if source.data_type == "f" and row[k].value is None and row[k].data_type == "n":
                        cells[k] = source.value if isinstance(source.value, str) else "="
                visited += len(cells)
                if visited > limits.CELLS or line > limits.LINES:
                    cure = "Copy just the table to a new workbook."
                    limits.enforce(visited, limits.CELLS, "cells or more", cure, self.file.name)
                    limits.enforce(line, limits.LINES, "lines or more", cure, self.file.name)
                if "".join(cells).strip():
                    while not cells[-1]:
                        cells.pop()
                    yield line, cells

    def _open(self, data_only: bool) -> openpyxl.Workbook:
        stream = io.BytesIO(self.file.data)
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zipfile, zlib, expat and openpyxl each fail in their own ways
            raise InputError(
                f"{self.file.name} is not an xlsx workbook, or is damaged. "
                "Open it in a spreadsheet and save it as xlsx or CSV."
            ) from error


# Styles and extensions that openpyxl cannot keep do not matter to a reader of values.
warnings.filterwarnings("ignore", module="openpyxl")


def _rows(book: openpyxl.Workbook, title: str) -> Iterator[tuple[Any, ...]]:
    book[title].reset_dimensions()  # programs often state a sheet's size wrongly
    return book[title].iter_rows()


def _shown(cell: Any) -> str:
    if isinstance(cell.value, str):
        return unescape(cell.value).encode(errors="replace").decode()
    text = cell_text(cell.value)
    if text.isdigit() and re.fullmatch("0+", cell.number_format or ""):
        return text.zfill(len(cell.number_format))  # 7 in the format 000 is the identifier 007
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
