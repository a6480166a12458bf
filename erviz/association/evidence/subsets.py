"""Smaller stand-ins for a table's cells."""

import numpy as np
import pandas as pd

from erviz.association.evidence.cells import Cells
from erviz.trees.labels import adjacency

MOST_ROWS = 500  # an item of twice as many is thinned to about so many


def subset(cells: Cells, items: np.ndarray) -> Cells:
    """The cells of some items alone, small enough to send to a worker."""
    if not len(cells.codes):
        return cells
    item_start, places = _ranges(cells.item_start, items)
    rows = cells.item_rows[places]
    values, codes = np.unique(np.append(-1, cells.codes[rows]), return_inverse=True)
    start, relative, excess = _among(cells.start, cells.relative, cells.excess, values[1:])
    kin_start, kin, kin_cost = _among(cells.kin_start, cells.kin, cells.kin_cost, rows)
    return cells._replace(
        item_start=item_start,
        item_rows=np.arange(len(rows), dtype=np.int32),
        codes=(codes[1:] - 1).reshape(len(rows), -1).astype(np.int32),
        times=cells.times[rows],
        side=cells.side[rows],
        vague=cells.vague[values[1:]],
        start=start,
        relative=relative,
        excess=excess,
        kin_start=kin_start,
        kin=kin,
        kin_cost=kin_cost,
        log_sizes=cells.log_sizes[: cells.times[rows].sum() + 1],
    )


def thinned(cells: Cells) -> Cells:
    """With a giant item standing as some of its rows, since each move beside it weighs them all.

    Each of those counts for the ones that follow it, and the first has the kin of them all.
    """
    sizes = np.diff(cells.item_start)
    if sizes.max(initial=0) < 2 * MOST_ROWS:
        return cells
    n, rows = len(cells.codes), cells.item_rows
    firsts, step = cells.item_start[:-1].repeat(sizes), (sizes // MOST_ROWS).clip(1).repeat(sizes)
    kept = np.flatnonzero((np.arange(len(rows)) - firsts) % step == 0)
    times, heir = cells.times.copy(), np.arange(n, dtype=np.int32)
    times[rows[kept]] = np.add.reduceat(cells.times[rows], kept)
    heir[rows] = np.where(step > 1, rows[firsts], rows)
    a, b = heir.repeat(np.diff(cells.kin_start)), heir[cells.kin]
    kin_start, kin, pair = adjacency(n, np.column_stack([a, b])[a < b])
    return cells._replace(
        item_start=np.searchsorted(kept, cells.item_start),
        item_rows=rows[kept],
        times=times,
        kin_start=kin_start,
        kin=kin,
        kin_cost=cells.kin_cost[a < b][pair],
    )


def _ranges(start: np.ndarray, picked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the picked lists begin once they are put together, and the places of their entries."""
    lengths = start[picked + 1] - start[picked]
    ends = np.append(0, lengths.cumsum())
    return ends, np.arange(ends[-1]) + np.repeat(start[picked] - ends[:-1], lengths)


def _among(
    start: np.ndarray, other: np.ndarray, data: np.ndarray, picked: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ends, places = _ranges(start, picked)
    renumbered = pd.Index(picked).get_indexer(other[places])
    kept = renumbered >= 0
    return np.append(0, kept.cumsum())[ends], renumbered[kept].astype(np.int32), data[places[kept]]
