"""The shards' results, beside the rows that they came from."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from erviz.association.answers.resolving import resolve
from erviz.association.answers.user_rows import mention_results
from erviz.data import InputError, Parameters, limits
from erviz.data.result_table import result_prefix
from erviz.io.output_folder import writing
from erviz.io.scenarios import read_scenario
from erviz.io.tables.parquet import parquet_bytes
from erviz.io.tables.parquet_parts import Part
from erviz.parallel.shuffle import TO
from erviz.partitioned.reading import ROW
from erviz.partitioned.shards import Findings, in_order


def addressed(results: pd.DataFrame, earlier_entities: int, starts: np.ndarray) -> pd.DataFrame:
    """A shard's results with ids of their own, addressed to the parts that begin at `starts`."""
    to = (starts.searchsorted(results[ROW], "right") - 1).astype(np.int32)
    return results.assign(cluster=results["cluster"] + earlier_entities, **{TO: to})


def write_part(part: Part, results: pd.DataFrame, path: Path, target: Path) -> None:
    """The part's rows as they are stored, and then their results."""
    table, results = part.read(), in_order(results).drop(columns=ROW)
    prefix = result_prefix(table.column_names, results.columns)
    for name, column in results.items():
        table = table.append_column(f"{prefix}{name}", pa.array(column))
    with writing(target):
        pq.write_table(table.combine_chunks(), path)


def write_whole(
    parts: list[Part], how: dict[str, Any], parameters: Parameters, path: Path, target: Path
) -> tuple[Findings, list[str]]:
    """Resolve and write a table on one worker, as in memory."""
    if (n := parts[-1].rows.stop) > limits.ROWS:
        raise InputError(
            f"{parts[0].folder.name}: {n:,} rows is past the limit of {limits.ROWS:,} for names "
            "alone, groups and transactions, which one worker must hold whole. Split the table."
        )
    notes: list[str] = []
    scenario = read_scenario(pa.concat_tables(map(Part.read, parts)), **how, notify=notes.append)
    posterior = resolve(scenario.replace(parameters=parameters), workers=1)
    with writing(target):
        path.write_bytes(parquet_bytes(posterior.table()))
    return Findings.of(posterior, mention_results(posterior)), notes
