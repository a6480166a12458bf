"""A table as an xlsx workbook, in which text is text and a number or a date is one again."""

import datetime
import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from erviz.data import InputError, Progress, limits, silent
from erviz.data.cell_types import TEXT, CellType, ColumnTypes, cell_types
from erviz.io.drafts import unwinding_on_termination
from erviz.io.tables.arrow_columns import distinct_values
from erviz.io.tables.cells import cell_text, type_of

if TYPE_CHECKING:
    from openpyxl.worksheet._write_only import WriteOnlyWorksheet

# What XML cannot hold or would turn into a line feed, and text that already looks like an escape.
_ESCAPED = re.compile(
    r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])"
)
_ESCAPE_LENGTH = len("_x000D_")
_DIGITS_KEPT = 15  # by a spreadsheet
_CELLS_AT_ONCE = 10_000
_CURE = "Write CSV or Parquet instead."
_FORMATS = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss"}


class _Spaces(str):
    """Spaces alone. openpyxl marks spaces as ones to keep only if `strip` leaves something."""

    def strip(self, chars: str | None = None) -> str:
        return "kept"


def cut_to_fit(text: str) -> str:
    """The text, or its beginning if it is too long for a cell. For one that is only looked at."""
    most = limits.XLSX_CELL_CHARACTERS
    return text if _length(text) <= most else text[: most // _ESCAPE_LENGTH - 1] + "…"


def check_fits_workbook(table: pd.DataFrame, merged: bool = False) -> None:
    """Refuse a longer cell than xlsx can hold, or more rows unless they are yet to be `merged`."""
    if not merged:
        limits.enforce(len(table), limits.XLSX_ROWS, "rows in an xlsx sheet", _CURE)
    most = limits.XLSX_CELL_CHARACTERS
    for header, column in table.items():
        limits.enforce(_length(str(header)), most, "characters in an xlsx header", _CURE)
        if pd.api.types.is_numeric_dtype(column):
            continue
        texts = column.astype("str")
        for row in np.flatnonzero(texts.str.len().fillna(0) > most // _ESCAPE_LENGTH):
            text = texts.iloc[row]
            place = (
                f"Row {row + 1:,} below the header, column {str(header)[:40]!r} ({text[:30]!r}…)"
            )
            limits.enforce(_length(text), most, "characters in an xlsx cell", _CURE, place)


def xlsx_bytes(table: pd.DataFrame, progress: Progress = silent) -> bytes:
    """A workbook of one sheet."""
    import openpyxl  # slow to load

    check_fits_workbook(table)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("erviz")
    sheet.freeze_panes = "A2"
    types, stream = cell_types(table), io.BytesIO()
    columns = [_values(cells, types.get(str(header))) for header, cells in table.items()]
    _fit_widths(sheet, table, types)
    step = max(_CELLS_AT_ONCE // max(table.shape[1], 1), 1)
    with unwinding_on_termination():  # openpyxl builds the sheet in a temporary file
        try:
            sheet.append([_cell(sheet, str(header), TEXT) for header in table.columns])
            for number, row in enumerate(zip(*columns, strict=True)):
                if number % step == 0:
                    progress(0.95 * number / len(table), "Writing the workbook")
                sheet.append([_cell(sheet, *cell) for cell in row])
            book.save(stream)
        except OSError as error:
            message = f"Cannot make the workbook: {error.strerror}. Free some space."
            raise InputError(message) from None
        finally:
            _discard(sheet)
    return stream.getvalue()


def _values(cells: pd.Series, types: ColumnTypes | None) -> Iterator[tuple[Any, CellType]]:
    if types is None:
        for value, missing in zip(cells, cells.isna(), strict=True):
            yield None if missing else value, TEXT
    else:
        values, places, codes = distinct_values(cells, types)
        for place in places:
            yield values[place], types.types[codes[place]]


def _cell(sheet: "WriteOnlyWorksheet", value: Any, cell_type: CellType) -> Any:
    kind = type_of(value).kind
    if kind == "boolean":
        return bool(value)
    if kind == "text" or not _fits(value, kind, from_workbook=bool(cell_type.number_format)):
        text = _escaped(cell_text(value))
        if text.isspace():
            cell = _forced(sheet, text, "s")
            cell._value = _Spaces(text)
            return cell
        # openpyxl takes these for formulas and errors.
        return _forced(sheet, text, "s") if text.startswith(("=", "#")) else text or None
    if kind in ("number", "decimal"):
        cell = _forced(sheet, cell_text(value), "n")  # openpyxl would round the last digit
    else:
        cell = _forced(sheet, value, "d")
    if kind == "datetime" and " " not in cell_text(value):
        kind = "date"
    if (number_format := cell_type.number_format or _FORMATS.get(kind, "General")) != "General":
        cell.number_format = number_format
    return cell


def _fits(value: Any, kind: str, from_workbook: bool) -> bool:
    """Whether a spreadsheet can hold the value. One that it would alter is written as text."""
    if kind in ("number", "decimal"):
        if isinstance(value, float | np.floating):
            return math.isfinite(value)
        exact = Decimal(str(value))
        digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0")
        small = exact.is_finite() and exact.adjusted() < 308
        return from_workbook or (small and len(digits) <= _DIGITS_KEPT)
    if isinstance(value, datetime.date) and value.year < 1900 and not from_workbook:
        return False
    return getattr(value, "tzinfo", None) is None


def _forced(sheet: "WriteOnlyWorksheet", value: Any, data_type: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, value)
    cell.data_type = data_type
    return cell


def _fit_widths(
    sheet: "WriteOnlyWorksheet", table: pd.DataFrame, types: dict[str, ColumnTypes]
) -> None:
    """A spreadsheet shows ##### for a date or a formatted number that its column cannot fit."""
    from openpyxl.utils import get_column_letter

    for k, (header, cells) in enumerate(table.head(1000).items(), 1):
        longest = max(len(str(text)) for text in [header, *cells])
        formats = [one.number_format for one in types[str(header)].types] if header in types else []
        spelt_out = 12 * any("mmm" in text for text in formats) + 6 * any("#" in t for t in formats)
        sheet.column_dimensions[get_column_letter(k)].width = (
            min(max(longest + spelt_out, 8), 40) + 2
        )


def _discard(sheet: "WriteOnlyWorksheet") -> None:
    """Remove the temporary file of a sheet that was not saved. openpyxl would wait until exit."""
    if sheet._writer is not None:
        with suppress(Exception):
            sheet.close()
        with suppress(OSError, ValueError):
            sheet._writer.cleanup()


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _length(text: str) -> int:
    """As the file holds it: escaped, and in UTF-16, where an emoji counts twice."""
    return len(_escaped(text).encode("utf-16-le", "replace")) // 2
