"""How many rows of the whole table have each value. A row carries those of its own values."""

import numpy as np
import pandas as pd

from erviz.parallel.shuffle import TO
from erviz.partitioned.reading import Sample, hashed

COUNT_TYPES = {"value": "uint64", "rows": "int32", "part": "int32"}
TOTAL_TYPES = {"value": "uint64", "rows": "int32"}


def total_of(k: int) -> str:
    """The column that `with_totals` adds for the k-th field."""
    return f"rows {k}"


def of_part(values: pd.DataFrame, sample: Sample, number: int, n: int) -> pd.DataFrame:
    """How many of a part's rows have each value, addressed to that value's partition."""
    keys = np.concatenate(_keys(values, sample))
    keys, rows = np.unique(keys[keys != 0], return_counts=True)
    to = (keys % n).astype(np.int32)
    return pd.DataFrame({"value": keys, "rows": rows, "part": np.int32(number), TO: to})


def totals(counts: pd.DataFrame) -> pd.DataFrame:
    """Those of a partition's values that several rows have, addressed to the parts of those."""
    counts = counts.reset_index(drop=True).rename(columns={"part": TO})
    counts["rows"] = counts.groupby("value", sort=False)["rows"].transform("sum")
    return counts[counts["rows"] > 1]


def with_totals(values: pd.DataFrame, found: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """A part's values, and their `totals`."""
    rows = found.set_index("value")["rows"]
    columns = (rows.reindex(keys, fill_value=1).to_numpy() for keys in _keys(values, sample))
    return values.assign(**{total_of(k): own for k, own in enumerate(columns)})


def _keys(values: pd.DataFrame, sample: Sample) -> list[np.ndarray]:
    return [hashed(values[str(k)], k) for k in range(len(sample.fields))]
