"""The mutation model p(y | x), and its re-estimation from weighted pairs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from erviz.data import Progress, silent
from erviz.parallel.threads import each
from erviz.text.transducer.lattice import Tables, align_pairs
from erviz.text.transducer.moves import EDITS_SHAPE, SHAPE
from erviz.text.transducer.start_values import start_edits, start_moves
from erviz.text.transducer.texts import Texts

_BACKOFF = 50.0  # the pseudocount that each distribution takes from the next coarser one
_CELLS_A_CALL = 500_000  # few enough that the pairs of one E-step keep several threads busy


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each move and each edit was made, or is expected to have been."""

    moves: np.ndarray = field(default_factory=lambda: np.zeros(SHAPE))
    edits: np.ndarray = field(default_factory=lambda: np.zeros(EDITS_SHAPE))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.moves + other.moves, self.edits + other.edits)


@dataclass(frozen=True, eq=False)
class Transducer:
    """A model's start values, smoothed with counts. The M-step is to build one from new counts."""

    model: str
    counts: Counts = field(default_factory=Counts)

    @cached_property
    def tables(self) -> Tables:
        """Moves back off from the next character to its place alone, then to the start values."""
        by_place = _smooth(self.counts.moves.sum(axis=1), start_moves(self.model))
        moves = _smooth(self.counts.moves, by_place[:, None])
        edits = self.counts.edits + start_edits(self.model)
        totals = edits.sum(axis=2) + _BACKOFF
        return Tables(moves.ravel(), edits / totals[..., None], _BACKOFF / totals)

    def log_ratios(
        self, texts: Texts, parents: np.ndarray, children: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        """ln(p(child | parent) / ∏ q) for each pair of texts, summed over all alignments."""
        return self._align(texts, parents, children, np.zeros(0), progress)[0]

    def expected_counts(
        self,
        texts: Texts,
        parents: np.ndarray,
        children: np.ndarray,
        weights: np.ndarray,
        progress: Progress = silent,
    ) -> Counts:
        """The moves and edits that turn parents into children, by forward-backward."""
        return self._align(texts, parents, children, weights, progress)[1]

    def _align(
        self,
        texts: Texts,
        parents: np.ndarray,
        children: np.ndarray,
        weights: np.ndarray,
        progress: Progress,
    ) -> tuple[np.ndarray, Counts]:
        lengths = np.diff(texts.starts)
        order = np.lexsort((lengths[children], parents))  # lanes of one length end together
        cells = np.cumsum(lengths[parents[order]] * lengths[children[order]])
        chunks = np.split(order, np.flatnonzero(np.diff(cells // _CELLS_A_CALL)) + 1)
        tables = self.tables

        def align(chunk: np.ndarray) -> tuple[np.ndarray, Counts]:
            own = Counts()
            ratios = align_pairs(
                texts,
                tables,
                parents=parents[chunk].astype(np.int64),
                children=children[chunk].astype(np.int64),
                weights=weights[chunk] if len(weights) else weights,
                move_counts=own.moves.ravel(),
                edit_counts=own.edits,
            )
            return ratios, own

        result, counts, done = np.empty(len(order)), Counts(), 0
        # The chunks are added up in their order, so the number of threads changes no digit.
        for chunk, (ratios, own) in zip(chunks, each(align, chunks), strict=True):
            result[chunk], done = ratios, done + len(chunk)
            counts = counts + own if len(weights) else counts
            progress(done / max(len(order), 1), "Aligning names")
        return result, counts


def _smooth(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return (counts + _BACKOFF * prior) / (counts.sum(axis=-1, keepdims=True) + _BACKOFF)
