"""Tables that have types of their own: a DataFrame, or whatever offers an Arrow stream."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.data import InputError, Progress, limits, silent
from erviz.data.originals import Original, Originals
from erviz.io.tables.arrow_columns import series_texts
from erviz.io.tables.table import Table, check_size, distinct_headers

NAME = "The table"


@runtime_checkable
class ArrowStream(Protocol):
    """A table of pandas, Polars, Arrow or DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def frame_table(frame: pd.DataFrame, name: str = NAME, progress: Progress = silent) -> Table:
    """The frame as text. An index that has a name is read as a column too."""
    check_size(name, *frame.shape)
    index, n_levels = frame.index, frame.index.nlevels * any(frame.index.names)
    frame = frame.reset_index(drop=not n_levels, allow_duplicates=True)
    headers, texts, originals = distinct_headers(list(map(str, frame.columns))), {}, {}
    for k, header in enumerate(headers):
        progress(k / len(headers), "Reading the table")
        values = frame.iloc[:, k]
        try:
            texts[header] = series_texts(values)
        except UnicodeError:
            raise InputError(f"{name} has broken text in {header!r}. Decode it again.") from None
        if values.dtype != texts[header].dtype or values.hasnans:
            originals[header] = Original(texts[header], values)
    kept = Originals(originals, index, tuple(headers[:n_levels]))
    return Table(name, pd.DataFrame(texts), np.arange(1, len(frame) + 1), "row", originals=kept)


def streamed_frame(source: ArrowStream) -> pd.DataFrame:
    """All the rows of a stream."""
    try:
        reader = pa.RecordBatchReader.from_stream(source)
        batches = list(within_limits(reader, NAME))
    except pa.ArrowException as error:
        raise InputError(f"Cannot read this {type(source).__name__} as a table: {error}") from None
    return arrow_frame(pa.Table.from_batches(batches, reader.schema))


def within_limits(batches: Iterable[pa.RecordBatch], name: str) -> Iterator[pa.RecordBatch]:
    """The batches, until they are too many rows or bytes."""
    n_rows = size = 0
    for batch in batches:
        n_rows, size = n_rows + len(batch), size + sum(map(_unpacked_bytes, batch.columns))
        check_size(name, n_rows, batch.num_columns, " or more")
        cure = "Split the table, or drop columns that you do not need."
        limits.enforce(size, limits.PARQUET_BYTES, "bytes or more, unpacked,", cure, name)
        yield batch


def arrow_frame(table: pa.Table) -> pd.DataFrame:
    """The table with its Arrow types, and with the index of the DataFrame that it was made from."""
    names = table.column_names
    levels = (table.schema.pandas_metadata or {}).get("index_columns", [])
    stored = [k for k, name in enumerate(names) if name in levels]
    columns = {k: _series(column) for k, column in enumerate(table.columns) if k not in stored}
    frame = pd.DataFrame(columns).set_axis([names[k] for k in columns], axis=1)
    if stored:
        index = table.select(stored).to_pandas().index
        return frame.set_axis(index.rename(None) if index.name == "__null_dask_index__" else index)
    for level in (level for level in levels if isinstance(level, dict)):
        index = pd.RangeIndex(level["start"], level["stop"], level["step"], name=level["name"])
        if len(index) == len(frame):  # rows may have been dropped since pandas described them
            return frame.set_axis(index)
    return frame


def _series(column: pa.ChunkedArray) -> pd.Series:
    if (stored := _without_views(column.type)) != column.type:
        column = pa.chunked_array([column.to_pylist()], stored) if stored.num_fields else column
        column = column.cast(stored)
    if stored in (pa.string(), pa.large_string()) and not column.null_count:
        return pd.Series(pd.array(column, dtype="str"))
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def _without_views(stored: pa.DataType) -> pa.DataType:
    """Polars stores text as views, from which Arrow cannot pick rows."""
    if pa.types.is_dictionary(stored) and stored.value_type == pa.string_view():
        return pa.dictionary(pa.int32(), pa.large_string(), stored.ordered)
    if pa.types.is_map(stored):
        parts = (stored.key_field, stored.item_field)
        return pa.map_(*(part.with_type(_without_views(part.type)) for part in parts))
    if hasattr(stored, "value_field"):
        item = stored.value_field.with_type(_without_views(stored.value_type))
        return stored if item == stored.value_field else pa.large_list(item)
    if pa.types.is_struct(stored):
        return pa.struct([part.with_type(_without_views(part.type)) for part in stored])
    views = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return next((plain for view, plain in views.items() if view == stored), stored)


def _unpacked_bytes(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        size = column.dictionary.get_total_buffer_size()
        return size * len(column) // max(len(column.dictionary), 1)
    has_views = column.type != _without_views(column.type)
    return column.get_total_buffer_size() if has_views else column.nbytes
