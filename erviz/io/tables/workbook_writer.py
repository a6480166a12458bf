"""A table as an xlsx workbook, in which text is text and a number or a date is one again.

openpyxl makes the workbook and its styles. The rows are joined in Arrow, since a library that
takes one cell at a time, as it and XlsxWriter do, needs longer than resolving them.
"""

import datetime
import io
import math
import re
import zipfile
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.data import InputError, Progress, limits, silent
from erviz.data.texts import arrow_text, joined, stored
from erviz.io.tables.arrow_columns import series_texts
from erviz.io.tables.cells import Shown, cell_text, kind_of, value_of

# Given openpyxl's empty sheet, it may lay it out. For any header, it returns the `style_id` of
# each cell of that column, the header's first.
Look = Callable[[Any], Mapping[str, np.ndarray]]

# What XML cannot hold or would turn into a line feed, and text that already looks like an escape.
_ESCAPED = re.compile(
    r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])"
)
_MAY_NEED_ESCAPES = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x"
_ESCAPE_LENGTH = len("_x000D_")
_DIGITS_KEPT = 15  # by a spreadsheet
_CELLS_AT_ONCE = 200_000
_CURE = "Write CSV or Parquet instead."
_FORMATS = {
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "time": "h:mm:ss",
    "duration": "[hh]:mm:ss",
}
_SHEET = "xl/worksheets/sheet1.xml"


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
        texts = series_texts(column)
        for row in np.flatnonzero(texts.str.len() > most // _ESCAPE_LENGTH):
            text = texts.iloc[row]
            place = (
                f"Row {row + 1:,} below the header, column {str(header)[:40]!r} ({text[:30]!r}…)"
            )
            limits.enforce(_length(text), most, "characters in an xlsx cell", _CURE, place)


def xlsx_bytes(table: pd.DataFrame, progress: Progress = silent, look: Look | None = None) -> bytes:
    """A workbook of one sheet."""
    import openpyxl  # slow to load
    from openpyxl.utils import get_column_letter

    check_fits_workbook(table)
    sheet = openpyxl.Workbook().active
    sheet.title, sheet.freeze_panes = "erviz", "A2"

    @cache
    def style(number_format: str) -> int:
        cell = openpyxl.cell.Cell(sheet)
        cell.number_format = number_format
        return cell.style_id

    columns = {}
    for k, (header, cells) in enumerate(table.items(), 1):
        progress(0.3 * k / table.shape[1], "Writing the workbook")
        columns[get_column_letter(k)] = (str(header), *_column(str(header), cells, style))
        sheet.column_dimensions[get_column_letter(k)].width = _width(str(header), cells.head(1000))
    styles, last = look(sheet) if look else {}, [*"A", *columns][-1] + str(len(table) + 1)
    stream, step = io.BytesIO(), max(_CELLS_AT_ONCE // max(len(columns), 1), 1)
    size = sum(contents.nbytes + 40 * len(contents) for *_, contents in columns.values())
    is_huge = size > zipfile.ZIP64_LIMIT
    with (
        _saved(sheet.parent) as empty,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        for name in (name for name in empty.namelist() if name != _SHEET):
            archive.writestr(name, empty.read(name))
        xml = re.sub(r'(?<=<dimension ref=")[^"]*', f"A1:{last}", empty.read(_SHEET).decode())
        before, after = re.split(r"<sheetData ?/>|<sheetData></sheetData>", xml)
        with archive.open(_SHEET, "w", force_zip64=is_huge) as part:
            part.write(f"{before}<sheetData>".encode())
            for start in range(0, len(table) + 1, step):
                progress(0.3 + 0.7 * start / (len(table) + 1), "Writing the workbook")
                rows = np.arange(start, min(start + step, len(table) + 1))
                line, cells = _digits(rows + 1), []
                for letter, (header, own_styles, contents) in columns.items():
                    ids = styles.get(header, own_styles)[rows]
                    cells.append(_cells(letter, line, ids, contents.slice(start, step)))
                part.write(stored(joined('<row r="', line, '">', *cells, "</row>"))[0].tobytes())
            part.write(f"</sheetData>{after}".encode())
    return stream.getvalue()


def _saved(book: Any) -> zipfile.ZipFile:
    stream = io.BytesIO()
    try:
        book.save(stream)
    except OSError as error:  # openpyxl goes by way of a temporary file
        raise InputError(f"Cannot make the workbook: {error.strerror}. Free some space.") from None
    return zipfile.ZipFile(stream)


def _cells(letter: str, line: pa.Array, styles: np.ndarray, contents: pa.Array) -> pa.Array:
    """Some of a column's cells as XML. A blank one is left out, unless it has a style."""
    style = joined('" s="', _digits(styles), '"') if styles.any() else '"'
    cells = joined(f'<c r="{letter}', line, style, contents.fill_null(">"), "</c>")
    return pc.if_else(pc.or_(contents.is_valid(), pa.array(styles > 0)), cells, "")


def _column(header: str, cells: pd.Series, style: Callable[[str], int]) -> tuple[Any, pa.Array]:
    """From the header down, each cell's style, and its XML from its type on. A blank has none."""
    texts = pa.concat_arrays(
        [pa.array([header], pa.large_string()), arrow_text(series_texts(cells))]
    )
    contents, styles = _text_contents(texts), np.zeros(len(texts), int)
    in_arrow = getattr(cells.dtype, "pyarrow_dtype", None)
    if isinstance(cells.dtype, pd.StringDtype) or isinstance(in_arrow, pa.BaseExtensionType):
        return styles, contents
    # A mixed column may hold 7 beside "7", so there the text does not tell the value.
    keys = np.array(list(map(id, cells))) if cells.dtype == object else texts[1:].to_pandas()
    codes = pd.factorize(keys)[0]
    first = np.unique(codes, return_index=True)[1]
    written = texts.take(first + 1).to_pylist()
    try:
        found = list(map(_typed_content, cells.iloc[first].tolist(), written))
    except OverflowError:  # a date past the year 9999
        return styles, contents
    styles[1:] = np.array([style(number_format) for number_format, _ in found], int)[codes]
    typed = pa.array([None, *(xml for _, xml in found)], pa.large_string())
    return styles, pc.coalesce(typed.take(np.append(0, codes + 1)), contents)


def _text_contents(texts: pa.Array) -> pa.Array:
    odd = pc.match_substring_regex(texts, _MAY_NEED_ESCAPES)
    escaped = pa.array(list(map(_escaped, texts.filter(odd).to_pylist())), texts.type)
    texts = pc.replace_with_mask(texts, odd, escaped)
    for mark, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        texts = pc.replace_substring(texts, mark, entity)
    is_spaced = pc.match_substring_regex(texts, r"^\s|\s$|\n")
    tag = pc.if_else(is_spaced, '<t xml:space="preserve">', "<t>").cast(texts.type)
    contents = joined(' t="inlineStr"><is>', tag, texts, "</t></is>")
    return pc.if_else(pc.equal(texts, ""), None, contents)


def _typed_content(cell: Any, text: str) -> tuple[str, str | None]:
    """A cell's number format and XML; or no XML, if it is to be text."""
    from openpyxl.utils.datetime import to_excel

    value = value_of(cell)
    kind = kind_of(value) if text else "text"
    if kind == "boolean":
        return "General", f' t="b"><v>{int(value)}</v>'
    if kind == "text" or not _fits(value, kind, from_workbook=isinstance(cell, Shown)):
        return "General", None
    if kind in ("number", "decimal"):
        digits = cell_text(value) if isinstance(cell, Shown) else text
    else:
        digits = to_excel(pd.Timedelta(value) if kind == "duration" else value)
    kind = "date" if kind == "datetime" and " " not in text else kind
    own = getattr(cell, "number_format", "General")
    return _FORMATS.get(kind, "General") if own in ("", "General") else own, f"><v>{digits}</v>"


def _fits(value: Any, kind: str, from_workbook: bool) -> bool:
    """Whether a spreadsheet can hold the value. One that it would alter is written as text."""
    if kind in ("number", "decimal"):
        if isinstance(value, float | np.floating):
            return math.isfinite(value)
        if abs(value) < 10**_DIGITS_KEPT and kind == "number":
            return True
        exact = Decimal(str(value))
        digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0")
        small = exact.is_finite() and exact.adjusted() < 308
        return from_workbook or (small and len(digits) <= _DIGITS_KEPT)
    if isinstance(value, datetime.date) and value.year < 1900 and not from_workbook:
        return False
    return getattr(value, "tzinfo", None) is None


def _width(header: str, cells: pd.Series) -> int:
    """A spreadsheet shows ##### for a date or a formatted number that its column cannot fit."""
    longest = max(map(len, [header, *series_texts(cells)]))
    shown = [cell for cell in cells if isinstance(cell, Shown)] if cells.dtype == object else []
    formats = "".join({cell.number_format for cell in shown})
    return min(max(longest + 12 * ("mmm" in formats) + 6 * ("#" in formats), 8), 40) + 2


def _digits(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.large_string())


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _length(text: str) -> int:
    """As the file holds it: escaped, and in UTF-16, where an emoji counts twice."""
    return len(_escaped(text).encode("utf-16-le", "replace")) // 2
