"""Moving rows between a cluster's partitions, by Dask's own shuffle, which spills to disk."""

from collections.abc import Sequence
from typing import Any

TO = "to"  # the column that says which partition a row goes to

Remote = Any  # a Dask future, or a delayed call


def later(work: Any, *arguments: Any) -> Remote:
    """A call that is made when another needs it, and whose result is not kept."""
    import dask

    return dask.delayed(work, pure=False)(*arguments)


def shuffled(frames: Sequence[Remote], types: dict[str, Any], n: int) -> list[Remote]:
    """`n` partitions of the frames, whose columns have these `types`, and then `TO`.

    The order of the rows in a partition is left to chance.
    """
    import dask.dataframe as dd
    import pandas as pd

    empty = pd.DataFrame({k: pd.Series(dtype=own) for k, own in (types | {TO: "int32"}).items()})
    table = dd.from_delayed(list(frames), empty, verify_meta=False)
    return table.set_index(TO, divisions=[*range(n), n], shuffle_method="p2p").to_delayed()
