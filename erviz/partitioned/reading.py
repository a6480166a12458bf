"""How a long table is read: decided once on a sample, and then applied to every part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.columns.field import Field
from erviz.columns.new_rows import NewRowReader
from erviz.columns.reading import TableReading, read_columns
from erviz.data import Mentions, Scenario
from erviz.data.texts import arrow_text
from erviz.io.scenarios import read_scenario
from erviz.io.tables.frames import arrow_frame, frame_table
from erviz.io.tables.parquet_parts import Part

ROW = "row"  # a row's number, counted through the whole folder
OF_ONE_NAME = 20  # rows that one part adds to the sample


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a table's rows as a scenario. Each worker reads its fields once, and keeps them."""

    scenario: Scenario
    notes: tuple[str, ...]

    def __reduce__(self) -> tuple:
        """A field that has been sent can no longer read new rows."""
        return Sample, (self.scenario, self.notes)

    @property
    def mentions(self) -> Mentions:
        """The rows, and their columns' roles."""
        assert self.scenario.mentions is not None
        return self.scenario.mentions

    @cached_property
    def reading(self) -> TableReading:
        """What the columns were taken for."""
        return read_columns(self.mentions, whole=False)

    @property
    def fields(self) -> tuple[Field, ...]:
        """Those that are weighed. A frame of values has a column "0", "1"... for each."""
        return self.reading.fields

    @property
    def name_columns(self) -> dict[str, str]:
        """What the headers of the name are called in a frame of values."""
        return {header: f"name {k}" for k, header in enumerate(self.mentions.columns.name)}

    @cached_property
    def reader(self) -> NewRowReader:
        """Reads any rows as the sample's were read."""
        return NewRowReader(self.mentions, self.reading.columns, self.fields)


def sample_of(tables: Sequence[pa.Table], how: Mapping[str, Any]) -> Sample:
    """`how` has keywords of `read_scenario`."""
    notes: list[str] = []
    scenario = read_scenario(pa.concat_tables(tables), **how, notify=notes.append)
    return Sample(scenario, tuple(notes))


def is_divisible(sample: Sample) -> bool:
    """Whether blocks can be solved apart. Groups and transactions would tie them together."""
    roles = sample.mentions.columns
    return not (roles.ends or roles.group) and sample.reading.has_columns


def sampled_rows(part: Part, first: Sample, n: int) -> pa.Table:
    """A part's `n` rows for the sample. All parts pick the same names, so duplicates come too."""
    table = part.read()
    cells = _texts(table)
    names = (cells[header].str.strip().str.lower() for header in first.name_columns)
    keys = pd.util.hash_pandas_object(pd.concat(names, axis=1), index=False)
    is_surplus = keys.groupby(keys).cumcount() >= OF_ONE_NAME
    return table.take(np.sort(np.lexsort([keys, is_surplus])[:n]))


def values_of(part: Part, sample: Sample) -> pd.DataFrame:
    """Each row's number, its name as written, and its value in each field."""
    cells = _texts(part.read())
    stripped = {h: cells[h].str.strip().to_numpy(object) for h in sample.reader.columns}
    values = enumerate(sample.reader.values(stripped))
    return pd.DataFrame(
        {ROW: np.arange(part.rows.start, part.rows.stop)}
        | {own: cells[header] for header, own in sample.name_columns.items()}
        | {str(k): pd.array(own, "str") for k, own in values}
    )


def hashed(values: Any, salt: int) -> np.ndarray:
    """64 bits for each text, which are the same on every worker, and 0 for a blank."""
    encoded = arrow_text(values).dictionary_encode()
    texts = encoded.dictionary.to_numpy(zero_copy_only=False)
    keys = pd.util.hash_array(texts, hash_key=f"{salt:016}", categorize=False)
    return (keys * (texts != ""))[encoded.indices.to_numpy()]


def _texts(table: pa.Table) -> pd.DataFrame:
    return frame_table(arrow_frame(table)).frame
