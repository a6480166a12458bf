"""How a scenario file records which cells of its table of text were numbers or dates.

For each such column it has the `types`, the `usual` one, and for each text that ever has another
(by its hash) the type at each occurrence.
"""

import base64
import datetime
import json
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.data.originals import Original, Originals
from erviz.io.tables.arrow_columns import NOT_CONVERTIBLE, arrow_kind
from erviz.io.tables.cells import Shown, cell_text, kind_of, unmasked, value_of


class _Type(NamedTuple):
    kind: str = "text"  # or number, decimal, boolean, date, datetime, time, duration
    number_format: str = ""  # in a workbook
    storage: str = ""  # the Arrow type of the whole column, if it has one


_TEXT, _NULL = _Type(), _Type(storage="null")


def cell_types(table: pd.DataFrame, originals: Originals) -> str:
    """The record, which is "" if every cell was text."""
    record, typed = {}, originals.typed(table)
    for header in (header for header in table if header in originals.columns):
        types, codes = _types(typed[header])
        if types != [_TEXT]:
            usual, keys = int(np.bincount(codes).argmax()), _keys(table[header])
            others = {
                str(key): codes[rows[:1] if len(set(codes[rows])) == 1 else rows].tolist()
                for key, rows in _rows_by_key(keys, keys[codes != usual]).items()
            }
            record[header] = {"types": types, "usual": usual, "others": others}
    return json.dumps(record) if record else ""


def recorded_originals(table: pd.DataFrame, record: str) -> Originals:
    """The values that the record describes. A damaged one leaves every cell text."""
    try:
        return Originals(
            {
                header: Original(table[header], _values(table[header], entry))
                for header, entry in json.loads(record or "{}").items()
                if header in table.columns
            }
        )
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        return Originals()


def _types(values: pd.Series) -> tuple[list[_Type], np.ndarray]:
    if isinstance(values.dtype, pd.ArrowDtype) or values.dtype.kind != "O":
        with suppress(*NOT_CONVERTIBLE):
            stored = pa.array(values).type
            if (kind := arrow_kind(stored)) != "text":
                packed = base64.b64encode(pa.schema([("", stored)]).serialize()).decode()
                return [_Type(kind, storage=packed)], np.zeros(len(values), int)
    known: dict[_Type, int] = {}
    cells = (
        _NULL if missing else _Type(kind_of(value_of(cell)), getattr(cell, "number_format", ""))
        for cell, missing in zip(values, values.isna(), strict=True)
    )
    codes = np.array([known.setdefault(cell, len(known)) for cell in cells])
    return list(known), codes


def _values(cells: pd.Series, entry: dict[str, Any]) -> pd.Series:
    types = [_Type(*map(str, fields)) for fields in entry["types"]]
    codes = np.full(len(cells), entry["usual"], np.int32)
    others = {int(key): listed for key, listed in entry["others"].items()}
    for key, rows in _rows_by_key(_keys(cells), np.array(list(others), np.uint64)).items():
        codes[rows] = others[key] if len(others[key]) == len(rows) else others[key][0]
    if len(types) == 1 and types[0].kind != "text" and types[0].storage:
        with suppress(*NOT_CONVERTIBLE, OSError):
            return _in_arrow(cells, types[0])
    pairs = list(zip(cells.tolist(), codes.tolist(), strict=True))
    values = {(text, code): _cell(text, types[code]) for text, code in set(pairs)}
    return pd.Series([values[pair] for pair in pairs], dtype=object)


def _in_arrow(cells: pd.Series, cell_type: _Type) -> pd.Series:
    stored = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(cell_type.storage)))[0].type
    try:
        array = pa.array(cells.mask(cells == "")).cast(stored)
    except NOT_CONVERTIBLE:  # Arrow parses most of its own types, but not all
        array = pa.array([value_of(_cell(text, cell_type) or None) for text in cells], stored)
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


def _cell(text: str, cell_type: _Type) -> str | None:
    """Text that is no value of its type stays text."""
    if cell_type == _NULL and not text:
        return None
    try:
        value = _PARSERS[cell_type.kind](text, cell_type.number_format)
    except (ArithmeticError, KeyError, ValueError):
        return text
    return Shown(value, cell_type.number_format, text)


def _number(text: str, number_format: str) -> int | float:
    digits = unmasked(text, number_format)
    value = int(digits) if digits.lstrip("-").isdigit() else float(digits)
    if cell_text(value, number_format) != text or value != value:
        raise ValueError
    return value


def _datetime(text: str, _: str) -> datetime.datetime:
    finer = re.search(r"\.\d{7}", text)  # than Python's own microseconds
    return pd.Timestamp(text) if finer else datetime.datetime.fromisoformat(text)


_PARSERS: dict[str, Callable[[str, str], Any]] = {
    "number": _number,
    "decimal": lambda text, _: Decimal(text),
    "boolean": lambda text, _: {"TRUE": True, "FALSE": False}[text],
    "datetime": _datetime,
    "date": lambda text, _: datetime.date.fromisoformat(text),
    "time": lambda text, _: datetime.time.fromisoformat(text),
    "duration": lambda text, _: pd.Timedelta(text or "no duration"),
}


def _keys(cells: pd.Series) -> np.ndarray:
    return pd.util.hash_pandas_object(cells, index=False).to_numpy()


def _rows_by_key(keys: np.ndarray, wanted: np.ndarray) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    rows = np.flatnonzero(np.isin(keys, wanted))
    for key, row in zip(keys[rows].tolist(), rows.tolist(), strict=True):
        found.setdefault(key, []).append(row)
    return found
