"""What the readers of xlsx, xls and ods have in common."""

import io
import zipfile
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Protocol

from erviz.data import limits
from erviz.io.source import File
from erviz.io.tables.cells import Shown
from erviz.io.tables.headers import Record


class Sheet(NamedTuple):
    """A sheet's cells as text. Those that were numbers or dates are `Shown`."""

    records: list[Record]  # only the rows that have something in them
    merged: Sequence[tuple[int, int, int]] = ()  # a place in the rows, a first line and a last
    extras: Sequence[str] = ()  # what it holds besides values


class Book(Protocol):
    """A workbook of any format."""

    sheets: list[str]  # hidden ones come last
    hidden: Collection[str]
    chart_sheets: Sequence[str]

    def read(self, titles: Sequence[str], most: int | None = None) -> list[Sheet]:
        """These sheets. With `most`, the rows after so many may be left out."""


def filled(rows: Iterable[list[str]], first_line: int = 1) -> list[Record]:
    """The rows that have something in them, with their numbers."""
    return [(line, cells) for line, cells in enumerate(rows, first_line) if "".join(cells).strip()]


def unzipped(file: File) -> zipfile.ZipFile:
    """A workbook's archive, unless it is too large unpacked."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    size = sum(member.file_size for member in archive.infolist())
    cure = "Split the workbook, or save the sheet as CSV."
    limits.enforce(size, limits.WORKBOOK_BYTES, "bytes, unpacked,", cure, file.name)
    return archive


def check_extent(name: str, n_cells: int) -> None:
    """Refuse a sheet whose cells lie so far apart that the space between would fill the memory."""
    cure = "Copy just the table to a new workbook."
    limits.enforce(n_cells, limits.WORKBOOK_CELLS, "cells or more", cure, name)


def excel_number(value: float, number_format: str, epoch: datetime) -> Shown:
    """A number of an Excel workbook, which is a date or a time if its format says so."""
    from openpyxl.utils.datetime import from_excel

    is_date, is_span = _is_date_or_span(number_format)
    try:
        return Shown(from_excel(value, epoch, is_span) if is_date else value, number_format)
    except (OverflowError, ValueError):  # a phone number, say, in a column of dates
        return Shown(value)


@lru_cache(maxsize=1024)
def _is_date_or_span(number_format: str) -> tuple[bool, bool]:
    from openpyxl.styles.numbers import is_date_format, is_timedelta_format

    return is_date_format(number_format), is_timedelta_format(number_format)
