"""Tables and other results, as bytes and as files that are never left half written."""

import codecs
import io
import os
import re
import secrets
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from erviz.data import InputError, limits

TABLE_SUFFIXES = (".csv", ".xlsx")

_FORMULA = r"\s*[=+\-@]"
_HARMLESS = r"\s*(-+|[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?)\s*"  # a dash or a number
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def csv_bytes(table: pd.DataFrame, raw: bool = False) -> bytes:
    """Comma-separated UTF-8 with a byte-order mark.

    Unless `raw`, text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    if not raw:
        headers = _defused(pd.Series(table.columns, dtype=object))
        table = pd.concat([_defused(column) for _, column in table.items()], axis=1)
        table = table.set_axis(list(headers), axis=1)
    stream = io.BytesIO()
    stream.write(codecs.BOM_UTF8)  # twice as fast as the codec that would add it
    table.to_csv(stream, index=False, encoding="utf-8", lineterminator="\r\n")
    return stream.getvalue()


def xlsx_bytes(table: pd.DataFrame) -> bytes:
    """A workbook of one sheet, in which text is always text."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    cure = "Write CSV instead."
    limits.enforce(len(table), limits.XLSX_ROWS, "rows in an xlsx sheet", cure)
    for header, column in table.items():
        longest = column.astype("str").str.len().max()
        limits.enforce(longest, limits.XLSX_CELL_CHARACTERS, f"characters in {header!r}", cure)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("erviz")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if not text.startswith(("=", "#")):  # openpyxl takes these for formulas and errors
            return text or None
        forced = WriteOnlyCell(sheet, text)
        forced.data_type = "s"
        return forced

    stream = io.BytesIO()
    try:
        sheet.append([cell(str(header)) for header in table.columns])
        for row in table.itertuples(index=False, name=None):
            sheet.append([cell(value) for value in row])
        book.save(stream)
    except OSError as error:  # openpyxl builds the sheet in a temporary file
        raise InputError(f"Cannot make the workbook: {error.strerror}. Free some space.") from None
    return stream.getvalue()


def table_bytes(table: pd.DataFrame, path: str | os.PathLike[str], raw: bool = False) -> bytes:
    """The table as xlsx if `path` ends so, and otherwise as CSV."""
    return xlsx_bytes(table) if Path(path).suffix.lower() == ".xlsx" else csv_bytes(table, raw)


def write_table(table: pd.DataFrame, path: str | os.PathLike[str], raw: bool = False) -> None:
    """Write `table_bytes` to `path`."""
    write_bytes(table_bytes(table, path, raw), path)


def check_target(path: str | os.PathLike[str], suffixes: Collection[str] = ()) -> None:
    """Refuse a path that cannot be written, before the long work that would fill it."""
    path = Path(path)
    try:
        if path.is_dir() or not path.resolve().parent.is_dir():
            fault = "it is a folder" if path.is_dir() else "there is no such folder"
            raise InputError(f"Cannot write {path}: {fault}. Choose another path.")
    except OSError as error:
        raise _unwritable(path, error) from None
    if suffixes and path.suffix.lower() not in suffixes and not _is_stream(path):
        raise InputError(f"Cannot write {path}. End its name with {' or '.join(suffixes)}.")


def write_bytes(data: bytes, path: str | os.PathLike[str]) -> None:
    """Replace the file in one step, so that an interrupt or a full disk leaves the old one."""
    check_target(path)
    target = Path(path).resolve()
    draft = target.with_name(f".erviz-{secrets.token_hex(6)}.tmp")
    try:
        if _is_stream(Path(path)):
            Path(path).write_bytes(data)
            return
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(Path(path), error) from None


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"Cannot write {path}: {error.strerror}. Close it in other programs, free some space or "
        "choose another path. Any old file is as it was."
    )


def _defused(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    text = column.astype("str")
    runs = text.str.match(_FORMULA)
    return text.mask(runs & ~text.str.fullmatch(_HARMLESS), "'" + text) if runs.any() else text
