"""A folder of Parquet files, read a part at a time. Parts do not follow the files' own bounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from erviz.data import InputError, limits
from erviz.io.source import parquet_paths
from erviz.io.tables.parquet import in_folder, opened, stacked, unless_damaged
from erviz.io.tables.table import check_size

PART_BYTES = 50_000_000  # unpacked; long rows make shorter parts
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Part:
    """Some consecutive rows of a folder."""

    folder: Path
    schema: pa.Schema  # that of all the files together
    rows: range  # counted through the whole folder
    spans: tuple[tuple[str, range], ...]  # a file, and some of its own rows

    def read(self) -> pa.Table:
        """The rows, with a null wherever a file lacks a column."""
        tables = [self.schema.empty_table()]
        for name, rows in self.spans:
            with unless_damaged(f"{self.folder.name}/{name}"), opened(self.folder / name) as file:
                table = pa.Table.from_batches(_batches(file, rows), file.schema_arrow)
                table.validate(full=True)
                tables.append(in_folder(_with_counting_index(table, rows), name))
        return stacked(tables, self.folder.name).cast(self.schema)


def parts_of(folder: Path, most_rows: int) -> list[Part]:
    """Parts of about equal length. Only the files' footers are read."""
    sizes, empty, n_bytes = {}, [], 0
    for name in parquet_paths(folder, folder.name):
        with unless_damaged(f"{folder.name}/{name}"), opened(folder / name) as file:
            sizes[name], groups = file.metadata.num_rows, range(file.num_row_groups)
            n_bytes += sum(file.metadata.row_group(k).total_byte_size for k in groups)
            no_rows = _with_counting_index(file.schema_arrow.empty_table(), range(0))
            empty.append(in_folder(no_rows, name))
    schema, n = stacked(empty, folder.name).schema, sum(sizes.values())
    if not n:
        raise InputError(f"{folder.name} has no rows.")
    limits.enforce(n, limits.FOLDER_ROWS, "rows", "Split the table.", folder.name)
    check_size(folder.name, 1, len(schema))
    count = min(max(-(-n // most_rows), -(-n_bytes // PART_BYTES)), n)
    every = (range(k * n // count, (k + 1) * n // count) for k in range(count))
    return [Part(folder, schema, rows, tuple(_spans(sizes, rows))) for rows in every]


def _spans(sizes: dict, rows: range) -> Iterator[tuple]:
    """Those of some pieces, which stand one after the other, that hold any of the rows."""
    first = 0
    for name, size in sizes.items():
        if own := range(max(rows.start - first, 0), min(rows.stop - first, size)):
            yield name, own
        first += size


def _batches(file: pq.ParquetFile, rows: range) -> Iterator[pa.RecordBatch]:
    sizes = {k: file.metadata.row_group(k).num_rows for k in range(file.num_row_groups)}
    for group, own in _spans(sizes, rows):
        first = 0
        for batch in file.iter_batches(_ROWS_AT_ONCE, [group], use_threads=False):
            if first + len(batch) > own.start:
                yield batch[max(own.start - first, 0) : own.stop - first]
            first += len(batch)
            if first >= own.stop:
                break


def _with_counting_index(table: pa.Table, rows: range) -> pa.Table:
    """pandas stores a named index that only counts as its bounds, and not as a column."""
    for level in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(level, dict) and level["name"] not in (None, *table.column_names):
            numbers = pa.array([level["start"] + level["step"] * k for k in rows], pa.int64())
            return table.add_column(0, level["name"], numbers).replace_schema_metadata()
    return table
