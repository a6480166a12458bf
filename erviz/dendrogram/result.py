"""A sequence of merges, and the groupings that cutting it gives."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.data import InputError, Partition, natural_key


class Merge(NamedTuple):
    """Two clusters becoming one. Costs are not monotone; `height` is their running maximum."""

    left: tuple[str, ...]
    right: tuple[str, ...]
    cost: float
    height: float

    @property
    def cluster(self) -> tuple[str, ...]:
        """The aliases of both sides, sorted."""
        return tuple(sorted(self.left + self.right, key=natural_key))


class Cut(NamedTuple):
    """The grouping that any height from `low` up to, but not including, `high` gives."""

    low: float
    high: float
    partition: Partition


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Merges in the order they were made. Some clusters may never merge, leaving a forest."""

    aliases: tuple[str, ...]
    merges: tuple[Merge, ...]  # each side lists its aliases in leaf order

    @cached_property
    def heights(self) -> tuple[float, ...]:
        """The height of each merge, never decreasing."""
        return tuple(merge.height for merge in self.merges)

    @cached_property
    def leaves(self) -> tuple[str, ...]:
        """The aliases in an order that draws with no crossing."""
        return tuple(alias for tree in self._clusters(len(self.merges)) for alias in tree)

    def cut(self, height: float) -> Partition:
        """The grouping made by the merges at or below `height`."""
        return Partition(self._clusters(bisect_right(self.heights, height)))

    def cuts(self) -> list[Cut]:
        """Every grouping that a cut can give, finest first."""
        lows = sorted({0.0, *self.heights})
        highs = [*lows[1:], inf]
        return [Cut(low, high, self.cut(low)) for low, high in zip(lows, highs, strict=True)]

    def join_heights(self) -> pd.DataFrame:
        """The height at which each two aliases first share a cluster; infinite if they never do."""
        index = {alias: k for k, alias in enumerate(self.aliases)}
        heights = np.full((len(index), len(index)), inf)
        np.fill_diagonal(heights, 0)
        for merge in self.merges:
            left, right = ([index[alias] for alias in side] for side in (merge.left, merge.right))
            heights[np.ix_(left, right)] = heights[np.ix_(right, left)] = merge.height
        return pd.DataFrame(heights, index=list(self.aliases), columns=list(self.aliases))

    def disagreements(self, other: "Dendrogram") -> tuple[Merge, ...]:
        """The merges that make a cluster which `other` never makes, at any height."""
        if set(self.aliases) != set(other.aliases):
            raise InputError("These dendrograms have different aliases. Build both from one set.")
        theirs = {frozenset(merge.left + merge.right) for merge in other.merges}
        return tuple(m for m in self.merges if frozenset(m.left + m.right) not in theirs)

    def _clusters(self, n_merges: int) -> list[tuple[str, ...]]:
        by_first: dict[str, tuple[str, ...]] = {
            alias: (alias,) for alias in sorted(self.aliases, key=natural_key)
        }
        for merge in self.merges[:n_merges]:
            by_first[merge.left[0]] += by_first.pop(merge.right[0])
        return list(by_first.values())
