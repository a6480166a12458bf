"""Parquet files, read as text with its types, and written with them."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from erviz.data import InputError, Progress, limits, silent
from erviz.data.cell_types import cell_types, with_cell_types
from erviz.io.source import File
from erviz.io.tables.arrow_columns import arrow_column, arrow_texts
from erviz.io.tables.table import Table, distinct_headers
from erviz.io.tables.tidying import check_size

_ROWS_AT_ONCE = 20_000  # so that a small file that unpacks to gigabytes is stopped early
_GROUP_ROWS = 250_000
_UNNAMED_INDEX = "__index_level_"  # pandas' row numbers


def read_parquet(file: File, progress: Progress = silent) -> Table:
    """The table of a Parquet file."""
    try:
        columns = _columns(file, progress)
        headers = distinct_headers(columns.column_names)
        texts, types = {}, {}
        for k, (header, column) in enumerate(zip(headers, columns.columns, strict=True)):
            progress(0.5 + 0.5 * k / len(headers), "Reading the table")
            texts[header], types[header] = arrow_texts(column)
    except (InputError, MemoryError):
        raise
    except (pa.ArrowException, OSError, OverflowError, ValueError, LookupError) as error:
        raise InputError(
            f"{file.name} is a Parquet file that is cut short, damaged or encrypted. "
            "Copy or export it again."
        ) from error
    nested = [
        h for h, c in zip(headers, columns.columns, strict=True) if pa.types.is_nested(c.type)
    ]
    notes = tuple(
        f"{file.name}: {h!r} holds lists or structs, which became JSON text." for h in nested
    )
    frame = with_cell_types(pd.DataFrame(texts), types)
    return Table(file.name, frame, np.arange(1, len(frame) + 1), "row", notes=notes, left_out=notes)


def parquet_bytes(table: pd.DataFrame, progress: Progress = silent) -> bytes:
    """A Parquet file in which a column that came as numbers or dates has its type again."""
    types, columns = cell_types(table), []
    for k, (header, cells) in enumerate(table.items()):
        progress(0.2 * k / table.shape[1], "Writing the table")
        columns.append(arrow_column(cells, types.get(str(header))))
    whole, stream = pa.Table.from_arrays(columns, list(map(str, table.columns))), io.BytesIO()
    with pq.ParquetWriter(stream, whole.schema) as writer:
        for start in range(0, max(len(whole), 1), _GROUP_ROWS):
            progress(0.2 + 0.8 * start / max(len(whole), 1), "Writing the table")
            # In one piece, or the file's pages would depend on how the rows were read.
            writer.write_table(whole.slice(start, _GROUP_ROWS).combine_chunks())
    return stream.getvalue()


def _columns(file: File, progress: Progress) -> pa.Table:
    parquet = pq.ParquetFile(pa.BufferReader(file.data))
    schema, n_rows = parquet.schema_arrow, parquet.metadata.num_rows
    check_size(file.name, n_rows, len(schema))
    batches, size, done = [], 0, 0
    for batch in parquet.iter_batches(_ROWS_AT_ONCE):
        batch.validate(full=True)  # Arrow does not check that strings are UTF-8 as it reads
        batches.append(batch)
        size, done = size + sum(map(_unpacked_bytes, batch.columns)), done + len(batch)
        cure = "Split the file, or drop columns that you do not need."
        limits.enforce(size, limits.PARQUET_BYTES, "bytes or more, unpacked,", cure, file.name)
        progress(0.5 * min(done / max(n_rows, 1), 1), "Reading the table")
    kept = [k for k, name in enumerate(schema.names) if not name.startswith(_UNNAMED_INDEX)]
    return pa.Table.from_batches(batches, schema).select(kept)


def _unpacked_bytes(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return column.dictionary.nbytes * len(column) // max(len(column.dictionary), 1)
    return column.nbytes
