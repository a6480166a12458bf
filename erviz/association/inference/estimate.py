"""What enumeration or sampling found, in terms of units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array, triu

from erviz.association.build.problem import Problem
from erviz.association.inference.enumeration import Enumeration
from erviz.association.inference.point_estimate import least_loss
from erviz.association.inference.sampler import Samples
from erviz.association.model.subproblem import Subproblem
from erviz.trees.labels import distinct, lowest_members


@dataclass(frozen=True, eq=False)
class Estimate:
    """Pair probabilities, draws and one grouping. Tied units go by the lowest of them."""

    ties: np.ndarray  # (n_units,)
    pairs: np.ndarray  # (n_pairs, 2) the lower unit first; any other pair has probability 0
    probability: np.ndarray
    error: np.ndarray
    spread: np.ndarray  # between chains
    alone: np.ndarray  # (n_units,)
    grouping: np.ndarray  # (n_units,) the lowest unit of each one's cluster
    columns: np.ndarray  # the units that `draws` covers; the others are always alone
    draws: np.ndarray  # (n_draws, n_columns) the column of the lowest cluster mate
    weights: np.ndarray  # (n_draws,) probabilities; under enumeration, of the best groupings

    @classmethod
    def of_cores(
        cls, cores: np.ndarray, parts: Sequence[tuple[np.ndarray, "Estimate"]], n_draws: int
    ) -> "Estimate":
        """Put together the estimates of some sets of units. Any other core stands alone."""
        grouping, alone = cores.copy(), (np.bincount(cores)[cores] == 1).astype(float)
        pairs, columns = [np.zeros((0, 2), np.int64)], [np.zeros(0, np.int64)]
        numbers, draws = [np.zeros((3, 0))], [np.zeros((n_draws, 0), np.int32)]
        for units, part in parts:
            grouping[units], alone[units] = units[part.grouping], part.alone
            pairs.append(units[part.pairs])
            numbers.append(np.array([part.probability, part.error, part.spread]))
            draws.append(part.draws + np.int32(sum(map(len, columns))))
            columns.append(units[part.columns])
        probability, error, spread = np.hstack(numbers)
        return cls(
            ties=cores,
            pairs=np.concatenate(pairs),
            probability=probability,
            error=error,
            spread=spread,
            alone=alone,
            grouping=grouping,
            columns=np.concatenate(columns),
            draws=np.hstack(draws),
            weights=np.full(n_draws, 1 / n_draws),
        )

    def untied(self, ties: np.ndarray) -> "Estimate":
        """The same estimate in terms of finer `ties`: what it tied beyond them is certain."""
        n, own = len(ties), distinct(ties)
        numbered = self._symmetric(np.arange(2.0, len(self.pairs) + 2), 1.0)
        upper = triu(numbered[own][:, own], 1, format="coo")
        place = upper.data.astype(np.int64) - 1
        pairs = np.column_stack([own[upper.row], own[upper.col]])
        is_divided = np.bincount(self.ties[own], minlength=n) > 1
        columns = own[(self._column_of[own] >= 0) | is_divided[self.ties[own]]]
        column = np.zeros(n, np.int32)
        column[columns] = np.arange(len(columns))
        was = self._column_of[columns]
        draws = np.tile(column[self.ties[columns]], (len(self.draws), 1))
        renumbered, open_, was = column[self.columns], np.flatnonzero(was >= 0), was[was >= 0]
        for row, earlier in zip(draws, self.draws, strict=True):
            row[open_] = renumbered[earlier[was]]
        return replace(
            self,
            ties=ties,
            pairs=pairs,
            probability=np.append(1.0, self.probability)[place],
            error=np.append(0.0, self.error)[place],
            spread=np.append(0.0, self.spread)[place],
            columns=columns,
            draws=draws,
        )

    @cached_property
    def matrix(self) -> csr_array:
        """Pair probabilities between all units, with ones on the diagonal."""
        return self._symmetric(self.probability, 1.0)

    @cached_property
    def error_matrix(self) -> csr_array:
        """Their standard errors."""
        return self._symmetric(self.error, 0.0)

    @cached_property
    def _column_of(self) -> np.ndarray:
        column = np.full(len(self.ties), -1)
        column[self.columns] = np.arange(len(self.columns))
        return column[self.ties]

    def drawn(self, units: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The cluster, as its lowest unit, of each of `units` in each of the draws."""
        draws, column = self.draws[rows], self._column_of[units]
        labels = np.tile(self.ties[units], (len(draws), 1))
        labels[:, column >= 0] = self.columns[draws[:, column[column >= 0]]]
        return labels

    def spliced(self, parts: Sequence[tuple[np.ndarray, "Estimate"]]) -> "Estimate":
        """A copy in which each part's estimate replaces this one's for the units of its mask.

        What this one said of a pair that a mask cuts is dropped.
        """
        stays = ~np.any([mask for mask, _ in parts], axis=0)
        every = [(stays, self), *parts]
        ties, alone, grouping = self.ties.copy(), self.alone.copy(), self.grouping.copy()
        columns: list[np.ndarray] = []
        draws = []
        for mask, part in every:
            ties[mask], alone[mask] = part.ties[mask], part.alone[mask]
            grouping[mask] = part.grouping[mask]
            kept = mask[part.columns]
            moved = (np.cumsum(kept) - 1 + sum(map(len, columns))).astype(np.int32)
            rows = slice(None) if part is self else _evenly(part.weights, len(self.draws))
            draws.append(moved[_among(part.draws[rows], kept)])
            columns.append(part.columns[kept])
        own = [stays[self.pairs].all(axis=1), *(mask[x.pairs].any(axis=1) for mask, x in parts)]
        pairs, probability, error, spread = (
            np.concatenate([getattr(x, name)[at] for at, (_, x) in zip(own, every, strict=True)])
            for name in ("pairs", "probability", "error", "spread")
        )
        return Estimate(
            ties,
            pairs,
            probability,
            error,
            spread,
            alone,
            grouping,
            np.concatenate(columns),
            np.hstack(draws),
            self.weights,
        )

    def _symmetric(self, values: np.ndarray, diagonal: float) -> csr_array:
        every = np.arange(len(self.ties))
        a, b = self.pairs.T
        entries = np.concatenate([values, values, np.full(len(every), diagonal)])
        places = np.concatenate([a, b, every]), np.concatenate([b, a, every])
        matrix = coo_array((entries, places), shape=(len(every), len(every))).tocsr()
        return matrix if (self.ties == every).all() else matrix[self.ties][:, self.ties]


def summarise(
    problem: Problem,
    model: Subproblem,
    ties: np.ndarray,
    rows: np.ndarray,
    found: Enumeration | Samples,
) -> Estimate:
    """Put what was found for a model's nodes in terms of units with these numbers of `rows`."""
    columns = distinct(ties[model.node_of >= 0])
    if isinstance(found, Enumeration):
        pairs = np.argwhere(np.triu(found.together, 1) > 0)
        probability = found.together[pairs[:, 0], pairs[:, 1]]
        error = spread = np.zeros(len(pairs))
        draws, weights, lonely = found.labels, np.exp(found.log_prob), found.alone
    else:
        pairs, probability, error, spread = (
            found.pairs,
            found.probability,
            found.error,
            found.spread,
        )
        draws, weights = found.labels, np.full(len(found.labels), 1 / len(found.labels))
        lonely = found.alone

    sizes = np.bincount(ties, rows, len(ties))[columns]
    chosen = least_loss(sizes, pairs, probability)
    grouping, alone = np.arange(len(ties)), np.ones(len(ties))
    grouping[columns], alone[columns] = columns[chosen], lonely
    alone *= np.bincount(ties, minlength=len(ties)) == 1
    grouping = lowest_members(grouping[ties])
    return Estimate(
        ties, columns[pairs], probability, error, spread, alone, grouping, columns, draws, weights
    )


def _among(draws: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The kept columns. A cluster that was called after another column takes its first kept one."""
    draws = np.compress(kept, draws, axis=1)
    row, column = np.nonzero(~kept[draws])
    first = lowest_members(row * len(kept) + draws[row, column])
    draws[row, column] = np.flatnonzero(kept)[column[first]]
    return draws


def _evenly(weights: np.ndarray, n: int) -> np.ndarray:
    """n draws in proportion to their weights, in an order that says nothing."""
    total = np.cumsum(weights)
    rows = np.searchsorted(total, (np.arange(n) + 0.5) / n * total[-1])
    return np.random.default_rng(len(weights)).permutation(rows)
