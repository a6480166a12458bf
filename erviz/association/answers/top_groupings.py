"""Questions about whole groupings, answered from an enumeration or from samples."""

from abc import ABC, abstractmethod
from functools import cached_property
from math import exp, inf

import numpy as np
import pandas as pd

from erviz.association.inference.enumeration import enumerate_model
from erviz.association.inference.solver import Solution
from erviz.data import Partition, limits
from erviz.trees.labels import lowest_members

ROUNDING = 1e-9  # log scores this close are a tie


class Associations(ABC):
    """The distribution over groupings."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.estimate = solution, solution.estimate

    @abstractmethod
    def top(self, k: int) -> list[tuple[Partition, float]]: ...

    @abstractmethod
    def probability(self, partition: Partition) -> float: ...

    @abstractmethod
    def standing(self, partition: Partition) -> tuple[int | None, float]: ...

    @abstractmethod
    def collision(self) -> float: ...

    @abstractmethod
    def _by_size(self) -> np.ndarray:
        """The probability of each number of clusters among the columns."""

    def n_compatible(self) -> int | None:
        """How many groupings there are, if that is known."""
        return None

    def entropy_bits(self) -> float | None:
        """Their entropy, if that is known."""
        return None

    def drawn(self, row: int) -> Partition:
        """One of the draws."""
        return self._partition(self.estimate.draws[row])

    def entity_counts(self) -> pd.Series:
        """The probability of each possible number of entities."""
        mass = self._by_size()
        fixed = np.count_nonzero(np.bincount(self.estimate.ties)) - len(self.estimate.columns)
        index = pd.Index(np.flatnonzero(mass) + fixed, name="entities")
        return pd.Series(mass[mass > 0], index, name="probability")

    def _partition(self, draw: np.ndarray) -> Partition:
        labels, columns = np.arange(len(self.estimate.ties)), self.estimate.columns
        labels[columns] = columns[draw]
        return self.solution.references.partition(labels[self.estimate.ties])

    def _as_draw(self, partition: Partition) -> np.ndarray | None:
        """None if the partition parts tied units, or joins one that is always alone."""
        labels, columns = self.solution.references.labels(partition), self.estimate.columns
        if labels is None:
            return None
        draw, expected = lowest_members(labels[columns]), np.arange(len(labels))
        expected[columns] = columns[draw]
        same = np.array_equal(lowest_members(expected[self.estimate.ties]), lowest_members(labels))
        return draw if same else None


class Enumerated(Associations):
    """Exact answers. Those that reach past the groupings kept take another walk."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        assert solution.model is not None and solution.enumeration is not None
        self.model, self.found = solution.model, solution.enumeration

    def n_compatible(self) -> int:
        return self.found.n_compatible

    def entropy_bits(self) -> float:
        return self.found.entropy_bits

    def top(self, k: int) -> list[tuple[Partition, float]]:
        found, k = self.found, max(0, min(k, self.found.n_compatible))
        if k > len(found.labels):
            limits.enforce(k, limits.LISTED_PAIRS, "groupings to list", "Ask for fewer.")
            found = enumerate_model(self.model, keep=k)
        listed = zip(found.labels[:k], np.exp(found.log_prob[:k]).tolist(), strict=True)
        return [(self._partition(draw), p) for draw, p in listed if p > 0]

    def probability(self, partition: Partition) -> float:
        return exp(self._log_probability(partition))

    def standing(self, partition: Partition) -> tuple[int | None, float]:
        log_p, found = self._log_probability(partition), self.found
        if exp(log_p) == 0:
            return None, 1.0
        above = found.log_prob[found.log_prob > log_p + ROUNDING]
        if len(above) < len(found.log_prob):
            return len(above) + 1, float(np.exp(above).sum())
        found = enumerate_model(self.model, keep=1, bar=log_p + found.log_total + ROUNDING)
        return found.n_above + 1, found.mass_above

    def collision(self) -> float:
        return self.found.collision

    def _by_size(self) -> np.ndarray:
        return self.found.by_size

    def _log_probability(self, partition: Partition) -> float:
        draw = self._as_draw(partition)
        if draw is None or not len(draw):
            return -inf if draw is None else 0.0
        return min(self.model.log_score(draw) - self.found.log_total, 0.0)


class Sampled(Associations):
    """Estimates from how often each grouping was drawn."""

    @cached_property
    def _tally(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each distinct draw's key, first row and count, the most frequent first."""
        keys = self._keys(self.estimate.draws)
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        order = np.lexsort([first, -counts])
        return keys[order], first[order], counts[order]

    def top(self, k: int) -> list[tuple[Partition, float]]:
        _, first, counts = self._tally
        listed = zip(first[: max(k, 0)], counts / counts.sum(), strict=False)
        return [(self.drawn(row), float(share)) for row, share in listed]

    def probability(self, partition: Partition) -> float:
        return self._count(partition) / len(self.estimate.draws)

    def standing(self, partition: Partition) -> tuple[int | None, float]:
        count, counts = self._count(partition), self._tally[2]
        above = counts[counts > count]
        return len(above) + 1 if count else None, float(above.sum() / counts.sum())

    def collision(self) -> float:
        counts, n = self._tally[2].astype(float), len(self.estimate.draws)
        return float(counts @ (counts - 1) / (n * (n - 1)))

    def _by_size(self) -> np.ndarray:
        draws = self.estimate.draws
        return np.bincount((draws == np.arange(draws.shape[1])).sum(axis=1)) / len(draws)

    def _count(self, partition: Partition) -> int:
        draw, (keys, _, counts) = self._as_draw(partition), self._tally
        return 0 if draw is None else int(counts[keys == self._keys(draw[None])[0]].sum())

    @staticmethod
    def _keys(draws: np.ndarray) -> np.ndarray:
        """A 64-bit hash of each draw."""
        factors = np.random.default_rng(0).integers(2**63, size=draws.shape[1])
        return np.einsum("nm,m->n", draws, factors)
