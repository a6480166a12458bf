"""Moving rows between a cluster's partitions, by Dask's own shuffle, which spills to disk."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.parallel.threads import spans

TO = "to"  # the column that says which partition a row goes to
_ROWS = "rows"
FEW_FRAMES, MOST_AT_ONCE = 8, 8

Remote = Any  # a Dask future, or a delayed call


def later(work: Any, *arguments: Any) -> Remote:
    """A call that is made when another needs it, and whose result is not kept."""
    import dask

    return dask.delayed(work, pure=False)(*arguments)


def shuffled(
    frames: Sequence[Remote], types: dict[str, Any], n: int, are_large: bool = False
) -> list[Remote]:
    """`n` partitions of the frames, whose columns have these `types`, and then `TO`.

    The order of the rows in a partition is left to chance. Dask spends a microsecond on each row
    that it moves, so all of a frame's rows for one partition travel as one. It also spends
    time on each such parcel, so many frames are packed a few at once, unless they `are_large`.
    """
    import dask.dataframe as dd

    empty = pd.DataFrame({k: pd.Series(dtype=own) for k, own in types.items()})
    schema = pa.Schema.from_pandas(empty, preserve_index=False)
    step = 1 if are_large else min(len(frames) // FEW_FRAMES + 1, MOST_AT_ONCE)
    parcels = [later(_packed, frames[own], schema) for own in spans(len(frames), step)]
    table = dd.from_delayed(parcels, _packed([empty.assign(**{TO: 0})], schema), verify_meta=False)
    table = table.set_index(TO, divisions=[*range(n), n], shuffle_method="p2p")
    return [later(_unpacked, own, schema) for own in table.to_delayed()]


def _packed(frames: Sequence[pd.DataFrame], schema: pa.Schema) -> pd.DataFrame:
    frame = pd.concat(frames, ignore_index=True)
    to = frame[TO].to_numpy()
    sizes = np.bincount(to)
    order = np.argsort(to.astype(np.min_scalar_type(len(sizes))), kind="stable")  # a radix sort
    table = pa.Table.from_pandas(frame, schema, preserve_index=False, nthreads=1).take(order)
    batches, places, ends = (
        table.combine_chunks().to_batches(),
        np.flatnonzero(sizes),
        sizes.cumsum(),
    )
    parcels = [batches[0][ends[k] - sizes[k] : ends[k]].serialize().to_pybytes() for k in places]
    return pd.DataFrame({_ROWS: pd.array(parcels, pd.ArrowDtype(pa.large_binary())), TO: places})


def _unpacked(parcels: pd.DataFrame, schema: pa.Schema) -> pd.DataFrame:
    batches = [pa.ipc.read_record_batch(pa.py_buffer(own), schema) for own in parcels[_ROWS]]
    return pa.Table.from_batches(batches, schema).to_pandas(use_threads=False)
