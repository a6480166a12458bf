"""How new values stand to a saved field's, and how much of a coincidence that is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.build.records import Records
from erviz.association.candidates.comparison import Comparison
from erviz.association.evidence.subsets import ranges
from erviz.association.learning.chance import chances, near_shares
from erviz.association.learning.neighbours import Holders
from erviz.columns.overlap import Overlap
from erviz.data.learnt import FieldRates


class Related(NamedTuple):
    """The entries of some new rows' values, as in `Values`, each row's in ascending order."""

    row: np.ndarray
    relative: np.ndarray  # a code of the saved field
    level: np.ndarray
    rarity: np.ndarray


class SavedField:
    """One field's values, with the counts that say how rare each is. New rows add nothing to it."""

    def __init__(
        self, records: Records, k: int, rates: FieldRates, held: tuple[Holders, int]
    ) -> None:
        self.field, self._comparison, self._rates = records.fields[k], records.comparisons[k], rates
        self._holders, self._entities = held
        self._places = pd.Index(self.field.values, object)
        self._kind, self._shares = self.field.kind.among(self.field.values), np.zeros((0, 0))
        if self._comparison.overlap is None:
            shares = near_shares(self.field, self._comparison, self._holders, self._entities)
            self._shares = np.vstack([shares, shares.min(axis=0)])  # the last is an unseen value's

    def related(self, values: np.ndarray, rows: np.ndarray, codes: np.ndarray) -> Related:
        """Compare each new row's value with some saved ones.

        The pairs of `rows` and `codes` are distinct, in ascending order, and hold no blank.
        """
        asked, u = np.unique(rows, return_inverse=True)
        saved, v = np.unique(codes, return_inverse=True)
        texts, v = np.append(self.field.values[saved], values[asked]), v.astype(np.int32)
        u, own = (u + len(saved)).astype(np.int32), self._places.get_indexer(values[asked])
        field = replace(self.field, values=texts, kind=self._kind)
        is_other = own[u - len(saved)] != codes
        level, overlap, shares = np.zeros(len(u), np.int8), None, None
        if self._comparison.overlap:
            overlap = Overlap(texts, u, v, among=self._comparison.overlap)
        else:
            same, distinct = pd.factorize(texts)  # a kind expects each value once
            level = replace(field, values=distinct).levels(same[u], same[v])
            near = level < len(field.kind.levels)
            rows, codes, u, v = rows[near], codes[near], u[near], v[near]
            level, is_other = level[near], is_other[near]
            shares = self._shares[np.append(saved, own)]
            unseen = len(saved) + np.flatnonzero(own < 0)
            shares[unseen] = np.maximum(
                shares[unseen], field.kind.known_shares(texts[unseen])[:, None]
            )

        # Each value has an entry for itself, after a new one's entries for the saved.
        every = np.arange(len(texts), dtype=np.int32)
        order = np.argsort(np.append(u, every), kind="stable")
        pair = np.append(np.arange(len(u)), np.full(len(texts), -1))[order]
        start = np.append(0, (np.bincount(u, minlength=len(texts)) + 1).cumsum())
        relative, levels = np.append(v, every)[order], np.append(level, np.int8(0))[pair]
        comparison = Comparison(start, relative, levels, self._comparison.usual, overlap, pair)
        holders = self._holders_of(comparison, saved, own)
        found = chances(field, comparison, self._rates, holders, self._entities, shares)
        level, rarity = found.level[pair >= 0], found.rarity[pair >= 0]
        level[~is_other] = 0
        near = level < len(field.kind.levels)
        return Related(rows[near], codes[near], level[near], rarity[near])

    def _holders_of(self, comparison: Comparison, saved: np.ndarray, own: np.ndarray) -> Holders:
        """The saved values' holders, and one more entity for each new row's value."""
        whole = self._holders
        if comparison.overlap is None:  # only their numbers count
            codes = np.append(saved, own)
            counts = np.where(codes < 0, 1, whole.held_start[codes + 1] - whole.held_start[codes])
            start, holder = np.append(0, counts.cumsum()), whole.holder[:0]
        else:
            start, places = ranges(whole.held_start, saved)
            start = np.append(start, start[-1] + 1 + np.arange(len(own)))
            holder = np.append(whole.holder[places], np.full(len(own), whole.n_rows))
        return Holders(comparison.start, comparison.relative, start, holder, whole.n_rows + 1)
