"""A typed column as text, and any column as Arrow."""

import datetime
import json
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.io.tables.cells import cell_text, value_of

_KINDS = {
    "number": lambda stored: pa.types.is_integer(stored) or pa.types.is_floating(stored),
    "decimal": pa.types.is_decimal,
    "boolean": pa.types.is_boolean,
    "datetime": pa.types.is_timestamp,
    "date": pa.types.is_date,
    "time": pa.types.is_time,
    "duration": pa.types.is_duration,
}
NOT_CONVERTIBLE = (pa.ArrowException, ArithmeticError, TypeError, ValueError)


def arrow_kind(stored: pa.DataType) -> str:
    """As `kind_of`, for the values of an Arrow type."""
    return next((kind for kind, test in _KINDS.items() if test(stored)), "text")


def series_texts(column: pd.Series) -> pd.Series:
    """A column as text, indexed from 0. A missing value is ""."""
    if column.dtype == pd.StringDtype(na_value=np.nan):
        return column.fillna("").reset_index(drop=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype != object:
        with suppress(*NOT_CONVERTIBLE):
            return _arrow_texts(pa.table({"": pa.array(column)}).column(0))
    values = column.astype(object).where(column.notna(), None).tolist()
    return pd.Series([cell_text(value) for value in values], dtype="str")


def arrow_column(cells: pd.Series) -> pa.Array | pa.ChunkedArray:
    """A column for Parquet, which is text unless one type holds every cell unchanged."""
    if isinstance(cells.dtype, pd.StringDtype):
        return pa.array(cells).cast(pa.string())
    with suppress(*NOT_CONVERTIBLE):
        typed = _one_type(cells) if cells.dtype == object else pa.array(cells, from_pandas=True)
        # Parquet cannot hold the categories of intervals that `pandas.cut` makes.
        if not isinstance(getattr(typed.type, "value_type", None), pa.BaseExtensionType):
            return typed
    return pa.array(series_texts(cells).mask(cells.isna().to_numpy())).cast(pa.string())


def _arrow_texts(array: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    return pd.Series(pd.array(_texts(array).fill_null(""), dtype="str"))


def _one_type(cells: pd.Series) -> pa.Array:
    values = [value_of(cell) for cell in cells.where(cells.notna(), None)]
    if all(isinstance(value, str | None) for value in values):
        return pa.array(values, pa.string())
    values = [None if isinstance(value, str) and not value else value for value in values]
    if any(isinstance(value, datetime.date) for value in values):
        values = _one_sort_of_date(values)
    typed = pa.array(values)
    is_spelt_one_way = arrow_kind(typed.type) not in ("text", "duration", "decimal")
    if is_spelt_one_way and not _arrow_texts(pa.chunked_array([typed])).equals(series_texts(cells)):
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


def _texts(array: pa.ChunkedArray) -> pa.ChunkedArray:
    stored, kind = array.type, arrow_kind(array.type)
    if getattr(stored, "extension_name", "").startswith("pandas."):  # a period is a count of them
        return pa.chunked_array([pa.array(array.to_pandas().astype("str"), pa.large_string())])
    if pa.types.is_nested(stored):
        texts = [None if value is None else json_text(value) for value in array.to_pylist()]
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
    if kind == "decimal" and stored.bit_width < 128:  # few of Arrow's functions take these
        array = array.cast(pa.decimal128(stored.precision, stored.scale))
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


def json_text(value: Any) -> str:
    """A list or an object, as the text of one cell."""

    def plain(part: Any) -> str:
        return part.hex() if isinstance(part, bytes) else cell_text(part)

    return json.dumps(value, ensure_ascii=False, default=plain)
