"""The part of a table's cells that some of its rows or fields need."""

import numpy as np
import pandas as pd

from erviz.association.evidence.cells import Cells
from erviz.association.evidence.spellings import Spellings
from erviz.association.evidence.values import Values

OF_EACH = ("words", "marks", "rows", "log_lone", "log_same")  # the arrays with a row a spelling


def subset(cells: Cells, items: np.ndarray) -> Cells:
    """The cells of some items alone, small enough to send to a worker."""
    if not len(cells.original):
        return cells
    item_start, places = ranges(cells.item_start, items)
    own = cells.item_rows[places]
    numbers, rows = pd.factorize(np.append(own, cells.original[own]))
    near_start, near, kept = _among(cells.near_start, cells.near, rows)
    bar_start, barred, _ = _among(cells.bar_start, cells.barred, rows)
    original = np.append(numbers[len(own) :], np.arange(len(own), len(rows)))
    spellings, spelling = of_spellings(cells.spellings, cells.spelling[rows])
    return cells._replace(
        item_start=item_start,
        item_rows=np.arange(len(own), dtype=np.int32),
        original=original.astype(np.int32),
        log_repeat=cells.log_repeat[rows],
        bundled=cells.bundled[rows] if len(cells.bundled) else cells.bundled,
        rank=cells.rank[rows],
        side=cells.side[rows],
        marks=cells.marks[rows],
        bar_start=bar_start,
        barred=barred,
        spelling=spelling,
        spellings=spellings,
        lasting=of_rows(cells.lasting, rows),
        near_start=near_start,
        near=near,
        rivals=cells.rivals[kept],
        unlike=cells.unlike[rows],
        log_sizes=cells.log_sizes[: len(rows) + 1],
    )


def of_spellings(every: Spellings, spelling: np.ndarray) -> tuple[Spellings, np.ndarray]:
    """Only the spellings that some rows have, and each row's place among those."""
    used, place = np.unique(np.append(-1, spelling), return_inverse=True)
    own = {name: getattr(every, name)[used[1:]] for name in OF_EACH}
    type_of = every.aliases.type_of
    aliases = every.aliases._replace(type_of=type_of[used[1:]] if len(type_of) else type_of)
    joining = every.log_joining[: len(used) + 1]
    return every._replace(**own, log_joining=joining, aliases=aliases), (place[1:] - 1).astype(
        np.int32
    )


def of_fields(values: Values, is_kept: np.ndarray) -> Values:
    """Some fields alone, with the same entries. None of them may follow another than these."""
    place = np.append(is_kept.cumsum() - 1, -1).astype(np.int32)
    return values._replace(
        codes=np.ascontiguousarray(values.codes[:, is_kept]),
        rates=values.rates[is_kept],
        stray=values.stray[is_kept],
        follows=place[values.follows[is_kept]],
        is_close=values.is_close[is_kept],
        is_exclusive=values.is_exclusive[is_kept],
    )


def of_rows(values: Values, rows: np.ndarray) -> Values:
    """Some rows' values alone, numbered anew in the same order."""
    held, codes = np.unique(np.append(-1, values.codes[rows]), return_inverse=True)
    start, relative, kept = _among(values.start, values.relative, held[1:])
    return values._replace(
        codes=(codes[1:] - 1).reshape(len(rows), -1).astype(np.int32),
        vague=values.vague[held[1:]],
        start=start,
        relative=relative,
        level=values.level[kept],
        rarity=values.rarity[kept],
    )


def ranges(start: np.ndarray, picked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the picked lists begin once they are put together, and the places of their entries."""
    lengths = start[picked + 1] - start[picked]
    ends = np.append(0, lengths.cumsum())
    return ends, np.arange(ends[-1]) + np.repeat(start[picked] - ends[:-1], lengths)


def _among(
    start: np.ndarray, other: np.ndarray, picked: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The picked nodes' lists of each other, renumbered, and where those entries stood."""
    ends, places = ranges(start, picked)
    numbers = np.zeros(len(start), np.int32)
    numbers[picked] = np.arange(1, len(picked) + 1)
    renumbered = numbers[other[places]] - 1
    kept = renumbered >= 0
    return np.append(0, kept.cumsum())[ends], renumbered[kept], places[kept]
