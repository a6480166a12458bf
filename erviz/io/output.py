"""Tables and other results, as bytes and as files that are never left half written."""

import codecs
import io
import os
import secrets
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.data import InputError, Progress, silent
from erviz.data.texts import arrow_text, joined, stored
from erviz.io.drafts import unwinding_on_termination
from erviz.io.source import STANDARD_STREAM, expanded
from erviz.io.tables.arrow_columns import series_texts
from erviz.io.tables.ris import ris_bytes
from erviz.io.tables.workbook_writer import xlsx_bytes
from erviz.io.targets import MERGED_SUFFIXES, AnyPath, check_target, is_stream

# Spelt out, since \s is only ASCII to Arrow's regular expressions.
_SPACE = "[\t-\r\x1c- \x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]*"
_FORMULA = rf"^{_SPACE}[=+\-@]"
_MAY_OPEN_A_FORMULA = np.array([not bytes([first]).isalnum() for first in range(256)])
# A dash or a number.
_HARMLESS = rf"^{_SPACE}(-+|[+-][0-9.,]*[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?){_SPACE}$"
_CELLS_AT_ONCE = 500_000


def csv_bytes(table: pd.DataFrame, raw: bool = False, progress: Progress = silent) -> bytes:
    """Comma-separated UTF-8 with a byte-order mark.

    Unless `raw`, text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    stream = io.BytesIO()
    stream.write(codecs.BOM_UTF8)
    stream.write(_csv_lines(pd.DataFrame([list(map(str, table.columns))]), raw))
    step = max(_CELLS_AT_ONCE // max(table.shape[1], 1), 1)
    for start in range(0, len(table), step):
        progress(start / len(table), "Writing the table")
        stream.write(_csv_lines(table.iloc[start : start + step], raw))
    return stream.getvalue()


def table_bytes(
    table: pd.DataFrame, path: AnyPath, raw: bool = False, progress: Progress = silent
) -> bytes:
    """The table as xlsx, Parquet or RIS if `path` ends so, and otherwise as CSV."""
    suffix = Path(path).suffix.lower()
    if suffix == ".parquet":
        from erviz.io.tables.parquet import parquet_bytes

        return parquet_bytes(table, progress)
    table = with_index_as_columns(table)
    if suffix == ".ris":
        return ris_bytes(table)
    if suffix == ".xlsx":
        return xlsx_bytes(table, progress)
    data = csv_bytes(table, raw, progress)
    return data.removeprefix(codecs.BOM_UTF8) if str(path) == STANDARD_STREAM else data


def with_index_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The table indexed from 0. An index is dropped if it only numbers rows or repeats a column."""
    if any(table.index.names):
        is_needed = not set(table.index.names) <= set(table.columns)
    else:
        is_needed = len(table) > 0 and table.index.inferred_type != "integer"
    return table.reset_index(drop=not is_needed, allow_duplicates=True)


def guarded_cell(table: pd.DataFrame) -> str | None:
    """A header or a cell that gets an apostrophe in CSV, if any does."""
    for cells in (table.columns.to_series(), *(column for _, column in table.items())):
        texts = arrow_text(series_texts(cells))
        suspects = texts.filter(pc.match_substring_regex(texts, _FORMULA))
        for cell in suspects.filter(pc.not_equal(_defused(suspects), suspects))[:1]:
            return cell.as_py()
    return None


def write_table(
    table: pd.DataFrame, path: AnyPath, raw: bool = False, progress: Progress = silent
) -> None:
    """Save a result table as the command line does: as CSV, xlsx, Parquet or RIS, by its suffix.

    A number or a date is written as one in xlsx and Parquet. The index is written too, unless it
    only numbers the rows. An existing file is replaced only once the new one is whole.

    Parameters
    ----------
    raw
        In CSV, put no apostrophe before text that a spreadsheet would run as a formula.

    Raises
    ------
    InputError
        If the path is read-only or a workbook of several sheets, or the format cannot hold a cell.
    """
    check_target(path, MERGED_SUFFIXES)
    write_bytes(table_bytes(table, path, raw, progress), path)


def write_bytes(data: bytes, path: AnyPath) -> None:
    """Replace the file in one step, so that an interrupt or a full disk leaves the old one."""
    if str(path) == STANDARD_STREAM:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    check_target(path)
    target = expanded(path).resolve()
    draft = target.with_name(f".erviz-{secrets.token_hex(6)}.tmp")
    try:
        if is_stream(expanded(path)):
            expanded(path).write_bytes(data)
            return
        with unwinding_on_termination():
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
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Close it in other programs, free some space "
            "or choose another path. Any old file is as it was."
        ) from None


def _csv_lines(rows: pd.DataFrame, raw: bool) -> bytes:
    """What `to_csv` writes, many times faster. Arrow's own writer would quote every text."""
    columns = [_csv_cells(column, raw) for _, column in rows.items()]
    if not columns:
        return b"\r\n" * len(rows)
    if len(columns) == 1:  # an empty line would be no row
        columns = [_rewritten(columns[0], "^$", _quoted)]
    lines = joined(*columns[:-1], joined(columns[-1], "\r\n"), between=",")
    return stored(lines)[0].tobytes()


def _csv_cells(column: pd.Series, raw: bool) -> pa.Array:
    if column.dtype == np.int64:
        return pa.array(column).cast(pa.large_string())
    if column.dtype == np.float64:  # formatting is slow, and probabilities repeat
        codes, bits = pd.factorize(column.to_numpy().view(np.int64))
        texts = [repr(x) if x == x else "" for x in bits.view(np.float64).tolist()]
        return pa.array(texts, pa.large_string()).take(codes)
    cells = arrow_text(column.astype("str") if column.dtype == bool else series_texts(column))
    if pd.api.types.is_numeric_dtype(column):
        return cells
    # Most columns have nothing to rewrite, which their bytes show far sooner than a pattern.
    data, bounds = stored(cells)
    first, text = data[bounds[:-1][np.diff(bounds) > 0]], data.tobytes()
    if not raw and _MAY_OPEN_A_FORMULA[first].any():
        cells = _rewritten(cells, _FORMULA, _defused)
    if any(mark in text for mark in b'",\r\n'):
        cells = _rewritten(cells, '[",\r\n]', _quoted)
    return cells


def _rewritten(cells: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    found = pc.match_substring_regex(cells, pattern)
    if not found.true_count:
        return cells
    return pc.replace_with_mask(cells, found, change(cells.filter(found)))


def _defused(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(cells, _HARMLESS), cells, joined("'", cells))


def _quoted(cells: pa.Array) -> pa.Array:
    return joined('"', pc.replace_substring(cells, '"', '""'), '"')
