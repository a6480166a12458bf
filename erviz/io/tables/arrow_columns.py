"""Typed columns, of a DataFrame or a Parquet file, as text with its types; and back to Arrow."""

import base64
import datetime
import json
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.data.cell_types import TEXT, CellType, ColumnTypes
from erviz.io.tables.cells import cell_text, cell_value, type_of

_KINDS = {
    "number": lambda stored: pa.types.is_integer(stored) or pa.types.is_floating(stored),
    "decimal": pa.types.is_decimal,
    "boolean": pa.types.is_boolean,
    "datetime": pa.types.is_timestamp,
    "date": pa.types.is_date,
    "time": pa.types.is_time,
    "duration": pa.types.is_duration,
}
_NOT_CONVERTIBLE = (pa.ArrowException, ArithmeticError, TypeError, ValueError)
_NULL = CellType(storage="null")  # among text, where it differs from ""


def series_texts(column: pd.Series) -> tuple[pd.Series, ColumnTypes]:
    """A DataFrame's column as text, and what its cells were."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype != object:
        with suppress(*_NOT_CONVERTIBLE):
            array = pa.table({"": pa.array(column)}).column(0)
            if not isinstance(array.type, pa.BaseExtensionType):  # such as pandas' periods
                return arrow_texts(array)
    values = column.astype(object).where(column.notna(), None).tolist()
    types = ColumnTypes.of([_NULL if value is None else type_of(value) for value in values])
    return pd.Series([cell_text(value) for value in values], dtype="str"), types


def arrow_texts(array: pa.ChunkedArray) -> tuple[pd.Series, ColumnTypes]:
    """An Arrow column as text, and what its cells were. Lists and structs become JSON."""
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    kind = next((kind for kind, test in _KINDS.items() if test(array.type)), "text")
    if kind != "text":
        types = ColumnTypes.uniform(CellType(kind, storage=_packed(array.type)), len(array))
    else:
        types = ColumnTypes((TEXT, _NULL), array.is_null().to_numpy().astype(np.int32))
        types = types if array.null_count else ColumnTypes.uniform(TEXT, len(array))
    return pd.Series(pd.array(_texts(array, kind).fill_null(""), dtype="str")), types


def distinct_values(
    cells: pd.Series, types: ColumnTypes
) -> tuple[list[Any], np.ndarray, list[int]]:
    """A column's distinct values, each row's place among them, and the code of each one's type."""
    codes, texts = pd.factorize(cells, use_na_sentinel=False)
    places, pairs = pd.factorize(codes.astype(np.int64) * len(types.types) + types.codes)
    text_of, type_codes = np.divmod(pairs, len(types.types))
    found = zip(texts.fillna("").take(text_of).tolist(), type_codes.tolist(), strict=True)
    values = [cell_value(text, types.types[code]) for text, code in found]
    return values, places, type_codes.tolist()


def arrow_column(cells: pd.Series, types: ColumnTypes | None) -> pa.Array | pa.ChunkedArray:
    """A column for Parquet, which is text unless one type holds every cell unchanged."""
    if types is None:
        try:
            return pa.array(cells, from_pandas=True)
        except _NOT_CONVERTIBLE:
            return pa.array(cells.astype("str"), from_pandas=True)
    blank = (cells == "").to_numpy()
    filled = {types.types[code] for code in np.unique(types.codes[~blank])} or set(types.types)
    if all(one.kind != "text" for one in filled):
        with suppress(*_NOT_CONVERTIBLE):
            return _typed(cells, types, {one.storage for one in filled})
    was_text = np.array([one == TEXT for one in types.types])[types.codes]
    return pa.array(cells.mask(blank & ~was_text), from_pandas=True).cast(pa.string())


def _typed(cells: pd.Series, types: ColumnTypes, storages: set[str]) -> pa.Array:
    """The column in the type that it came in, or else in one that suits all of its values."""
    stored = _unpacked(storages.pop()) if len(storages) == 1 else None
    if stored is not None:
        with suppress(*_NOT_CONVERTIBLE):  # Arrow parses most of its own types, far faster
            return pa.array(cells.mask(cells == ""), from_pandas=True).cast(stored)
    values, places, _ = distinct_values(cells, types)
    values = [None if value == "" else value for value in values]
    if stored is None and any(isinstance(value, datetime.date) for value in values):
        values = _one_sort_of_date(values)
    typed = pa.array(values, stored).take(places)
    again, _ = arrow_texts(pa.chunked_array([typed]))
    spelt_freely = pa.types.is_duration(typed.type) or pa.types.is_decimal(typed.type)
    if not spelt_freely and (again.array != cells.array).any():
        raise ValueError("A code would lose its zeros, or a time its zone.")
    return typed


def _one_sort_of_date(values: list[Any]) -> list[Any]:
    """Days, if none has a time: a workbook does not tell the two apart."""
    moments = [
        datetime.datetime.combine(v, datetime.time()) if type(v) is datetime.date else v
        for v in values
    ]
    if any(v is not None and " " in cell_text(v) for v in moments):
        return moments
    return [v.date() if isinstance(v, datetime.datetime) else v for v in moments]


def _texts(array: pa.ChunkedArray, kind: str) -> pa.ChunkedArray:
    stored = array.type
    if pa.types.is_nested(stored):
        texts = [None if value is None else _json(value) for value in array.to_pylist()]
        return pa.chunked_array([texts], pa.large_string())
    if pa.types.is_integer(stored) or kind in ("text", "date"):
        with suppress(pa.ArrowException):
            if not isinstance(stored, pa.BaseExtensionType):
                return array.cast(pa.large_string())
    if kind == "text":  # bytes that are no text, and UUIDs
        texts = [v.hex() if isinstance(v, bytes) else cell_text(v) for v in array.to_pylist()]
        return pa.chunked_array([texts], pa.large_string())
    if stored == pa.float16():
        array = array.cast(pa.float32())
    distinct = array.unique().drop_null()
    if pa.types.is_floating(stored):  # numpy writes a float32 without the digits of a float64
        numbers = distinct.to_numpy()
        values = numbers.tolist() if stored == pa.float64() else map(float, numbers.astype(str))
        texts = [cell_text(value) if value == value else "" for value in values]
    else:
        try:
            texts = [cell_text(value) for value in distinct.to_pylist()]
        except OverflowError:  # past the year 9999, as a database's "infinity" is
            return array.cast(pa.large_string())
    places = pc.index_in(array, distinct)
    return pa.chunked_array([texts], pa.large_string()).take(places)


def _json(value: Any) -> str:
    def plain(part: Any) -> str:
        return part.hex() if isinstance(part, bytes) else cell_text(part)

    return json.dumps(value, ensure_ascii=False, default=plain)


def _packed(stored: pa.DataType) -> str:
    return base64.b64encode(pa.schema([("", stored)]).serialize()).decode()


def _unpacked(storage: str) -> pa.DataType | None:
    try:
        return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(storage)))[0].type
    except (*_NOT_CONVERTIBLE, LookupError, OSError):
        return None
