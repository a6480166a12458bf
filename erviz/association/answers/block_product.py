"""Exact answers about whole groupings, when the posterior is a product of enumerated blocks."""

from functools import cached_property, reduce
from math import exp, inf, prod

import numpy as np

from erviz.association.answers.top_groupings import ROUNDING, Associations
from erviz.association.inference.enumeration import Enumeration, bell, enumerate_model
from erviz.association.model.tiles import tiles
from erviz.data import Partition, limits
from erviz.trees.labels import lowest_members

MOST_LEVELS = 20_000  # distinct probabilities above a grouping; past this, near ones are pooled


class BlockProduct(Associations):
    """A grouping is one choice in each block, and its probability is the product of theirs."""

    @cached_property
    def _blocks(self) -> list[tuple[np.ndarray, Enumeration]]:
        """Each block's columns, and all its groupings."""
        model = self.solution.model
        assert model is not None
        column = np.argsort(model.node_of[self.estimate.columns])
        order = np.argsort(model.blocks, kind="stable")
        chunks = np.split(order, np.flatnonzero(np.diff(model.blocks[order])) + 1)
        return [
            (column[nodes], enumerate_model(tile.model, keep=bell(len(nodes))))
            for nodes, tile in zip(chunks, tiles(model, chunks), strict=True)
        ]

    def n_compatible(self) -> int:
        return prod(found.n_compatible for _, found in self._blocks)

    def entropy_bits(self) -> float:
        return sum(found.entropy_bits for _, found in self._blocks)

    def collision(self) -> float:
        return prod(found.collision for _, found in self._blocks)

    def top(self, k: int) -> list[tuple[Partition, float]]:
        k = max(0, min(k, self.n_compatible()))
        cells = k * len(self._blocks)
        limits.enforce(cells, limits.LISTED_PAIRS, "groupings of blocks to list", "Ask for fewer.")
        log_prob, steps = np.zeros(1), []
        for _, found in self._blocks:
            # With i better choices before it and j here, (i + 1)(j + 1) groupings are as good.
            widths = np.minimum(k // np.arange(1, len(log_prob) + 1), len(found.log_prob))
            before = np.repeat(np.arange(len(log_prob)), widths)
            here = np.arange(len(before)) - np.repeat(np.cumsum(widths) - widths, widths)
            sums = log_prob[before] + found.log_prob[here]
            best = np.argsort(-sums, kind="stable")[:k]
            log_prob = sums[best]
            steps.append((before[best], here[best]))
        draws, at = np.zeros((k, len(self.estimate.columns)), np.int64), np.arange(k)
        for (columns, found), (before, here) in zip(self._blocks[::-1], steps[::-1], strict=True):
            draws[:, columns], at = columns[found.labels[here[at]]], before[at]
        listed = zip(draws, np.exp(log_prob).tolist(), strict=True)
        return [(self._partition(draw), p) for draw, p in listed if p > 0]

    def probability(self, partition: Partition) -> float:
        return exp(self._log_probability(partition))

    def standing(self, partition: Partition) -> tuple[int | None, float]:
        log_p = self._log_probability(partition)
        if exp(log_p) == 0:
            return None, 1.0
        log_best = sum(found.log_prob[0] for _, found in self._blocks)
        room = log_best - log_p - ROUNDING
        # The choices so far that fall short of the best by less than that, by their shortfall.
        shortfall, count, mass = np.zeros(1), np.ones(1), np.ones(1)
        for _, found in self._blocks:
            costs = found.log_prob[0] - found.log_prob
            before, here = np.nonzero(shortfall[:, None] + costs[costs < room] < room)
            shortfall, count = shortfall[before] + costs[here], count[before]
            mass = mass[before] * np.exp(found.log_prob[here])
            if len(shortfall) > MOST_LEVELS:
                level = (shortfall * (MOST_LEVELS / 4 / room)).astype(np.int64)
                sums = np.array([np.bincount(level, x) for x in (shortfall * count, count, mass)])
                total, count, mass = sums[:, sums[1] > 0]
                shortfall = total / count
        return int(count.sum()) + 1, float(mass.sum())

    def _by_size(self) -> np.ndarray:
        return reduce(np.convolve, (found.by_size for _, found in self._blocks))

    def _log_probability(self, partition: Partition) -> float:
        draw = self._as_draw(partition)
        if draw is None:
            return -inf
        total = 0.0
        for columns, found in self._blocks:
            is_it = (found.labels == lowest_members(draw[columns])).all(axis=1)
            if not (is_it.any() and np.isin(draw[columns], columns).all()):
                return -inf
            total += float(found.log_prob[is_it.argmax()])
        return total
