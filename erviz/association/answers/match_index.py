"""Which saved entities a new row is worth weighing against."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from erviz.association.candidates.blocking import LONGEST
from erviz.association.evidence.subsets import ranges
from erviz.columns.field import Field, numbered_together
from erviz.kernels.compiler import cached
from erviz.text.vectors import piece_keys

MOST_ENTITIES = 8
BUDGET = 3_000  # saved rows that one new row's search may visit
FEW_FIELDS = 3  # with no more, one slip may spoil all of a row's pieces, so trigrams are used


class RowIndex:
    """The saved rows by the pieces of their words, whichever field holds them."""

    def __init__(self, fields: Sequence[Field], labels: np.ndarray) -> None:
        self._labels, self._finer = labels, len(fields) <= FEW_FIELDS
        starts, keys = self._keys([value for field in fields for value in field.values.tolist()])
        pieces, distinct = pd.factorize(keys)
        self._pieces, codes = pd.Index(distinct), numbered_together(fields)
        ends, places = ranges(starts, codes[codes >= 0])
        bounds = ends[np.append(0, (codes >= 0).sum(axis=1).cumsum())]
        held = np.ones(len(places), bool), pieces[places], bounds
        back = csr_array(held, (len(codes), len(distinct))).tocsc()
        back.sum_duplicates()
        self._start, self._rows = back.indptr.astype(np.int64), back.indices.astype(np.int32)
        self._weight = (1 + np.log((len(codes) + 1) / np.diff(self._start))).astype(np.float32)
        # A long row has many pieces, and would otherwise be everybody's candidate.
        self._scale = np.maximum(np.diff(bounds), 1).astype(np.float32) ** -0.25

    def nearest(self, values: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a new row and a saved one: the most alike of each of a few entities.

        `values` has each field's value for each new row.
        """
        starts, keys = self._keys(np.column_stack(values).ravel().tolist())
        asked = np.ascontiguousarray(starts[:: len(values)]), self._pieces.get_indexer(keys)
        found = _nearest(*asked, self._start, self._rows, self._weight, self._scale, self._labels)
        return np.nonzero(found >= 0)[0], found[found >= 0]

    def _keys(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        return piece_keys([text[:LONGEST] for text in texts], self._finer)


@cached()
def _nearest(
    starts: np.ndarray,
    pieces: np.ndarray,
    back_start: np.ndarray,
    back_rows: np.ndarray,
    weight: np.ndarray,
    scale: np.ndarray,
    labels: np.ndarray,
) -> np.ndarray:
    found, best = np.full((len(starts) - 1, MOST_ENTITIES), -1), np.zeros(MOST_ENTITIES)
    score, seen = np.zeros(len(labels), np.float32), np.empty(BUDGET + 1, np.int32)
    for new in range(len(found)):
        own, kept = pieces[starts[new] : starts[new + 1]], found[new]
        own, left, n_seen, last = own[own >= 0], BUDGET, 0, -1
        sizes = back_start[own + 1] - back_start[own]
        for piece in own[np.argsort(sizes * len(weight) + own)]:  # the rarest first
            low = back_start[piece]
            taken = 0 if piece == last else min(back_start[piece + 1] - low, left)
            left, last = left - taken, piece
            for row in back_rows[low : low + taken]:
                seen[n_seen] = row
                n_seen += score[row] == 0
                score[row] += weight[piece]
        best[:] = 0
        for row in seen[:n_seen]:
            value, score[row] = score[row] * scale[row], 0
            if value <= best[-1]:
                continue
            at = 0  # it takes the place of its entity's row, or else of the last
            while at < MOST_ENTITIES - 1 and (kept[at] < 0 or labels[kept[at]] != labels[row]):
                at += 1
            if value > best[at]:
                while at > 0 and best[at - 1] < value:
                    best[at], kept[at] = best[at - 1], kept[at - 1]
                    at -= 1
                best[at], kept[at] = value, row
    return found
