"""Parquet files and folders of them, read and written with their types and their index."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from erviz.data import InputError, Progress, silent
from erviz.data.progress import part
from erviz.io.source import File
from erviz.io.tables.arrow_columns import arrow_column
from erviz.io.tables.frames import arrow_frame, frame_table, within_limits
from erviz.io.tables.table import Table, check_size

_ROWS_AT_ONCE = 20_000  # so that a small file that unpacks to gigabytes is stopped early
_GROUP_ROWS = 250_000
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(file: File, progress: Progress = silent) -> Table:
    """The table of a Parquet file, or of a folder's files one above the other."""
    progress(0, "Reading the table")
    with unless_damaged(file.name):
        columns = _folder(file) if file.parts else _columns([file], file.name)[0]
        table = frame_table(arrow_frame(columns), file.name, part(progress, 0.5, 1))
    nested = [field.name for field in columns.schema if pa.types.is_nested(field.type)]
    notes = [f"{file.name}: {h!r} holds lists or structs, which are read as JSON." for h in nested]
    return replace(table, notes=tuple(notes))


def parquet_bytes(table: pd.DataFrame, progress: Progress = silent) -> bytes:
    """A Parquet file in which each column has its type, and from which pandas gets the index."""
    table, columns = table.rename(columns=str), []
    for k, (_, cells) in enumerate(table.items()):
        progress(0.2 * k / table.shape[1], "Writing the table")
        columns.append(arrow_column(cells))
    whole, stream = _for_pandas(pa.table(columns, list(table.columns)), table), io.BytesIO()
    with pq.ParquetWriter(stream, whole.schema) as writer:
        for start in range(0, max(len(whole), 1), _GROUP_ROWS):
            progress(0.2 + 0.8 * start / max(len(whole), 1), "Writing the table")
            # In one piece, or the file's pages would depend on how the rows were read.
            writer.write_table(whole.slice(start, _GROUP_ROWS).combine_chunks())
    return stream.getvalue()


def _for_pandas(columns: pa.Table, table: pd.DataFrame) -> pa.Table:
    """With the index, and a word that whole numbers with blanks among them are not floats."""
    is_repeated = set(table.index.names) & set(table.columns)  # as after set_index(drop=False)
    counts_rows = not any(table.index.names) and table.index.equals(pd.RangeIndex(len(table)))
    nullable = pd.DataFrame(
        {
            name: pd.array([], str(column.type).replace("u", "U").replace("i", "I"))
            for name, column in zip(columns.column_names, columns.columns, strict=True)
            if pa.types.is_integer(column.type) and column.null_count
        }
    )
    described = pa.Schema.from_pandas(nullable, preserve_index=False).pandas_metadata
    if not (is_repeated or counts_rows):
        index = _index_columns(pd.DataFrame(index=table.index))
        for name, column in zip(index.column_names, index.columns, strict=True):
            columns = columns.append_column(name, column)
        described["index_columns"] = index.schema.pandas_metadata["index_columns"]
        described["columns"] += index.schema.pandas_metadata["columns"]
    if not described["columns"]:
        return columns
    return columns.replace_schema_metadata({"pandas": json.dumps(described)})


def _index_columns(levels: pd.DataFrame) -> pa.Table:
    try:
        return pa.Table.from_pandas(levels, preserve_index=True)
    except pa.ArrowException:  # it mixes numbers with text
        return pa.Table.from_pandas(levels.rename(index=str), preserve_index=True)


@contextmanager
def unless_damaged(name: str) -> Iterator[None]:
    """Turn Arrow's complaints about a file into a sentence."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except pa.ArrowNotImplementedError as error:
        raise InputError(f"Cannot read {name}: {error}. Drop that column.") from error
    except (pa.ArrowException, OSError, OverflowError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{name} is a Parquet file that is cut short, damaged or encrypted. "
            "Copy or export it again."
        ) from error


def in_folder(table: pa.Table, path: str) -> pa.Table:
    """A file's rows as a folder's. A step of its path such as `year=2021` gives them that cell."""
    frame = arrow_frame(table)
    frame = frame.reset_index(drop=not any(frame.index.names))
    keys = dict(step.split("=", 1) for step in path.split("/")[:-1] if "=" in step)
    cells = {key: unquote(text).replace(_NO_PARTITION, "") for key, text in keys.items()}
    frame = frame.assign(**{key: cell for key, cell in cells.items() if key not in frame})
    return pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()


def stacked(tables: Iterable[pa.Table], name: str) -> pa.Table:
    """The rows of a folder's files, one above the other."""
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        fault = f"{name}: its files are not one table ({error})."
        raise InputError(f"{fault} Name the files themselves, to stack them.") from None


def _folder(folder: File) -> pa.Table:
    paths = [file.name for file in folder.parts]
    return stacked(list(map(in_folder, _columns(folder.parts, folder.name), paths)), folder.name)


def _columns(files: list[File] | tuple[File, ...], name: str) -> list[pa.Table]:
    """Each file's table. The limits hold for all of them together."""
    parquets = [opened(file) for file in files]
    n_rows = sum(parquet.metadata.num_rows for parquet in parquets)
    check_size(name, n_rows, max(len(parquet.schema_arrow) for parquet in parquets))
    batches: list[list[pa.RecordBatch]] = [[] for _ in files]

    def read() -> Iterator[pa.RecordBatch]:
        for parquet, own in zip(parquets, batches, strict=True):
            for group in range(parquet.num_row_groups):  # a batch cannot span two dictionaries
                for batch in parquet.iter_batches(_ROWS_AT_ONCE, [group]):
                    own.append(batch)
                    yield batch

    for batch in within_limits(read(), name):
        batch.validate(full=True)  # Arrow does not check that strings are UTF-8 as it reads
    return [
        _with_nanoseconds(pa.Table.from_batches(own, parquet.schema_arrow), file, parquet)
        for own, file, parquet in zip(batches, files, parquets, strict=True)
    ]


def opened(file: File | Path, unit: str = "us") -> pq.ParquetFile:
    """In a `unit` of nanoseconds, Spark's dates before 1677 or after 2262 would wrap round."""
    data = file if isinstance(file, Path) else pa.BufferReader(file.data)
    return pq.ParquetFile(data, coerce_int96_timestamp_unit=unit, page_checksum_verification=True)


def _with_nanoseconds(table: pa.Table, file: File, parquet: pq.ParquetFile) -> pa.Table:
    """Timestamps of Spark's kind keep their last digits, in a column where none wraps round."""
    for name in (column.path for column in parquet.schema if column.physical_type == "INT96"):
        if (k := table.schema.get_field_index(name)) >= 0:
            finer = opened(file, "ns").read([name])[0]
            if finer.cast(table[k].type, safe=False).equals(table[k]):
                table = table.set_column(k, name, finer)
    return table
