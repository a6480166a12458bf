"""The odds that a new row belongs to a saved entity: the ratio of two clusters' weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from erviz.association.answers.match_index import RowIndex
from erviz.association.answers.match_values import Related, SavedField
from erviz.association.build.records import Records
from erviz.association.evidence.cells import Cells, CellScratch, cell_scratch, log_rows
from erviz.association.evidence.subsets import of_fields, of_rows, ranges
from erviz.association.evidence.values import BLANK, UNRELATED, Values, entries_of, rival_ratios
from erviz.association.kernel import by_reference, kernel
from erviz.association.learning.constants import LINKED_AT_FIRST
from erviz.association.learning.weighing import Weights, holding
from erviz.data.learnt import Learnt
from erviz.parallel.threads import each
from erviz.trees.labels import distinct

MOST_ROWS = 40  # of an entity's distinct rows are weighed, and the one that is most alike


class Candidates(NamedTuple):
    """Pairs of a new row and a saved entity, in the order of the new rows."""

    new: np.ndarray
    row: np.ndarray  # the entity's row that is most alike, among the records
    log_odds: np.ndarray  # against the new row's being nobody saved
    values: Values
    pairs: np.ndarray  # `new` and `row`, as rows of `values`


class SavedEntities:
    """A table's records under a frozen model, in the clusters that `labels` gives them."""

    def __init__(
        self, records: Records, learnt: Learnt, weights: Weights, labels: np.ndarray
    ) -> None:
        self.records, self.weights, self.labels = records, weights, labels
        held = holding(records, labels)
        self._index = RowIndex(records.fields, labels)
        self._fields = list(
            each(
                lambda k: SavedField(records, k, learnt.fields[k], held(k)),
                range(len(learnt.fields)),
            )
        )
        # Rows that repeat another of their entity add nothing to its weight.
        entity, self._members = np.divmod(distinct(labels << 32 | records.original), 2**32)
        self._start = np.append(0, np.bincount(entity).cumsum())
        self._log_lift = _log_lift(weights.cells.log_sizes, np.diff(self._start))

    def candidates(self, values: Sequence[np.ndarray]) -> Candidates:
        """Weigh new rows, each by itself. `values` has each field's value for each of them."""
        new, row = self._index.nearest(values)
        if not len(new):
            return Candidates(
                new, row, np.zeros(0), self.weights.values, np.zeros((0, 2), np.int32)
            )
        start, members = self._members_near(row)
        saved, members = np.unique(members, return_inverse=True)
        asking = np.repeat(new, np.diff(start))
        both = self._values(values, saved, asking, members)
        cells = self._cells(both, saved, np.column_stack([asking + len(saved), members]))
        log_odds = np.empty(len(new))
        _joining(cells, cell_scratch(cells), new + len(saved), start, members, log_odds)
        alike = saved.searchsorted(self.records.original[row])
        return Candidates(
            new, row, log_odds + self._log_lift, both, np.column_stack([new + len(saved), alike])
        )

    def _members_near(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of each of these rows' entities, and where each entity's begin."""
        first = self._start[self.labels[rows]]
        sizes = np.minimum(self._start[self.labels[rows] + 1] - first, MOST_ROWS)
        bounds = np.column_stack([first, first + sizes]).ravel()
        places = ranges(bounds, 2 * np.arange(len(rows)))[1]
        owner = np.append(np.repeat(np.arange(len(rows)), sizes), np.arange(len(rows)))
        members = np.append(self._members[places], self.records.original[rows])
        owner, members = np.divmod(distinct(owner << 32 | members), 2**32)
        return np.append(0, np.bincount(owner).cumsum()), members

    def _values(
        self, values: Sequence[np.ndarray], saved: np.ndarray, new: np.ndarray, members: np.ndarray
    ) -> Values:
        """The `saved` rows and then the new ones, of which `new` are compared with `members`."""
        whole, own = self.weights.values, of_rows(self.weights.values, saved)
        held = np.unique(whole.codes[saved])
        held, n = held[held >= 0], len(values[0])
        filled = np.column_stack(values) != ""
        codes = np.where(filled, len(held) + np.arange(filled.size).reshape(-1, n).T, -1)
        entries, vague = [], [own.vague]
        for k, (field, texts) in enumerate(zip(self._fields, values, strict=True)):
            others = field.field.codes[saved][members]
            asked = filled[new, k] & (others >= 0)
            vague.append(np.zeros(n, bool))
            if asked.any():
                vague[-1][filled[:, k]] = field.field.kind.vague(texts[filled[:, k]])
                found = field.related(
                    texts, *np.divmod(distinct(new[asked] << 32 | others[asked]), 2**32)
                )
                relative = held.searchsorted(found.relative + self.records.offsets[k])
                entries.append(found._replace(row=k * n + found.row, relative=relative))
        # No value may be without an entry, so each new one has one for itself.
        every = np.arange(filled.size)
        entries.append(
            Related(
                every,
                every + len(held),
                np.zeros(len(every), np.int8),
                np.ones((len(every), 2), np.float32),
            )
        )
        value, relative, level, rarity = map(np.concatenate, zip(*entries, strict=True))
        order = np.argsort(value, kind="stable")
        return own._replace(
            codes=np.vstack([own.codes, codes]).astype(np.int32),
            vague=np.concatenate(vague),
            start=np.append(own.start, own.start[-1] + np.bincount(value).cumsum()),
            relative=np.append(own.relative, relative[order]).astype(np.int32),
            level=np.append(own.level, level[order]),
            rarity=np.vstack([own.rarity, rarity[order]]),
        )

    def _cells(self, values: Values, saved: np.ndarray, pairs: np.ndarray) -> Cells:
        """Each new row comes after all the saved ones, so their own factors cancel in a ratio."""
        whole, lasts, priors = self.weights.cells, self.weights.lasts, self.weights.priors
        n = len(values.codes)
        pairs = np.column_stack(np.divmod(distinct(pairs[:, 0] << 32 | pairs[:, 1]), 2**32))
        all_new = np.where(values.codes >= 0, UNRELATED, BLANK).astype(np.int32)
        rank = np.append(whole.rank[saved], np.full(n - len(saved), len(whole.rank)))
        return whole._replace(
            original=np.arange(n, dtype=np.int32),
            rank=rank.astype(np.int32),
            side=np.zeros(n, np.int8),  # a new row is of neither of two linked tables
            log_mix=np.zeros_like(whole.log_mix),
            marks=np.zeros((n, 0), np.int32),
            barred=whole.barred[:0],
            lasting=of_fields(values, lasts),
            near_start=np.append(0, np.bincount(pairs[:, 0], minlength=n).cumsum()),
            near=pairs[:, 1].astype(np.int32),
            rivals=(rival_ratios(values, entries_of(values, pairs), ~lasts) * priors).astype(
                np.float32
            ),
            unlike=(rival_ratios(values, all_new, ~lasts) * priors).astype(np.float32),
        )


def _log_lift(log_sizes: np.ndarray, sizes: np.ndarray) -> float:
    """A list that holds nobody twice says nothing of how often a row that is looked up is in it.

    So the prior odds of being some saved entity are raised to those that `link` starts from.
    """
    before = sizes.clip(max=len(log_sizes) - 2)
    odds = sizes @ np.exp(log_sizes[before + 1] - log_sizes[before] - log_sizes[1])
    return max(float(np.log(LINKED_AT_FIRST / (1 - LINKED_AT_FIRST) / odds)), 0.0)


@kernel
def _joining(
    cells: Cells,
    work: CellScratch,
    new: np.ndarray,
    start: np.ndarray,
    members: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    cells, work = by_reference(cells), by_reference(work)
    for k in range(len(new)):
        n = start[k + 1] - start[k]
        for at in range(n):
            work.rows[at] = members[start[k] + at]
        apart = log_rows(cells, work, n, n > 0)
        work.rows[n] = new[k]
        together = log_rows(cells, work, n + 1, n > 0)
        work.rows[0] = new[k]
        log_odds[k] = together - apart - log_rows(cells, work, np.int64(1), n > 0)
