"""Inference in rounds, for a large file whose groups tie its blocks together.

In a round every tile is visited once, with the other tiles held as the round before left them.
That is Gibbs sampling of whole knots, but for the tiles moving at the same time. Only sums and a
bounded number of draws outlive a round. Nothing depends on how many workers there are.
"""

from math import ceil, sqrt

import numpy as np
from scipy.sparse import csr_array

from erviz.association.inference.enumeration import bell
from erviz.association.inference.sampler import CHAINS, Samples, steps_by_node
from erviz.association.inference.visit import KNOT, Found, Visit, visit
from erviz.association.model.subproblem import Subproblem
from erviz.association.model.tiles import Tile, knots, tiles
from erviz.data import Progress, silent
from erviz.parallel.tasks import anywhere
from erviz.trees.labels import lowest_members

WARM_ROUNDS, CHAIN_ROUNDS = 2, 2  # that are not counted, and that each chain then makes
ROUND_STEPS = 1.8e6  # or twice the least; what the least leaves goes to the knots in doubt
NODE_STEPS = 2000  # the most that one of those takes, for each of its nodes
FEWEST_SWEEPS = 6  # of a knot in a round
FEW_GROUPINGS = 250  # so few are always enumerated
FEWEST_TILES, LEAST_TILE, MOST_TILE = 6, 500, 20_000  # the last two in steps a sweep
MOST_CELLS = 4e6  # of the draws that are kept
FEWEST_DRAWS, MOST_DRAWS = 40, 2000


class _Layout:
    """A model's knots, numbered tile after tile, and the work that each one is given."""

    def __init__(self, model: Subproblem) -> None:
        self.knot_of = np.unique(knots(model), return_inverse=True)[1]
        self.steps = np.bincount(self.knot_of, steps_by_node(model))
        self.sizes = np.bincount(self.knot_of)
        _, first, sizes = np.unique(model.blocks, return_index=True, return_counts=True)
        log_bells = np.log([bell(n) for n in range(16)])[sizes.clip(max=15)]
        log_groupings = np.bincount(self.knot_of[first], log_bells)
        self.groupings = np.exp(log_groupings.clip(max=20)).round().astype(np.int64)

        tile_steps = np.clip(self.steps.sum() / FEWEST_TILES, LEAST_TILE, MOST_TILE)
        self._cuts = np.flatnonzero(np.diff(np.cumsum(self.steps) // tile_steps)) + 1
        order = np.lexsort([model.blocks, self.knot_of])
        self.tiles = list(tiles(model, np.split(order, np.cumsum(self.sizes)[self._cuts - 1])))

    def plans(self, doubt: np.ndarray, effort: float, afresh: bool) -> list[np.ndarray]:
        """Each tile's knots. The sweeps that an error needs grow as the `doubt`, 4p(1 − p)."""
        wanted = NODE_STEPS * self.sizes / self.steps * doubt
        work = (wanted * self.steps)[self.groupings > FEW_GROUPINGS].sum()
        least = FEWEST_SWEEPS * self.steps.sum()
        spare = max(ROUND_STEPS - least, least)
        wanted *= spare / max(work, spare)
        sweeps = np.ceil(effort * np.maximum(wanted, FEWEST_SWEEPS)).astype(np.int64).clip(2)
        plan = np.zeros(len(sweeps), KNOT)
        plan["enumerated"] = self.groupings <= np.maximum(sweeps * self.sizes, FEW_GROUPINGS)
        plan["n_rows"] = np.where(plan["enumerated"], self.groupings, sweeps)
        plan["warm_up"] = afresh * np.maximum(sweeps // 3, np.minimum(sweeps, FEWEST_SWEEPS))
        plan["high"] = np.cumsum(self.sizes)
        plan["low"] = plan["high"] - self.sizes
        plans = np.split(plan, self._cuts)
        for own in plans:
            own["high"] -= own["low"][0]
            own["low"] -= own["low"][0]
        return plans

    def doubt(self, together: csr_array) -> np.ndarray:
        """For each knot, the highest 4p(1 − p) of these pair probabilities."""
        pairs, doubt = together.tocoo(), np.zeros(len(self.sizes))
        np.maximum.at(doubt, self.knot_of[pairs.row], 4 * pairs.data * (1 - pairs.data))
        return doubt


def solve_rounds(
    model: Subproblem,
    seed: int,
    effort: float = 1.0,
    progress: Progress = silent,
) -> Samples:
    """Pair probabilities and draws for a model under the degree-corrected term."""
    m, layout, n_counted = len(model), _Layout(model), CHAINS * CHAIN_ROUNDS
    n_draws = ceil(np.clip(MOST_CELLS / m, FEWEST_DRAWS, MOST_DRAWS) / n_counted)
    labels, doubt = np.arange(len(model.graph.unseen)), np.zeros(len(layout.sizes))
    labels[:m] = lowest_members(model.start * m + np.unique(model.blocks, return_inverse=True)[1])
    draws, alone = np.empty((n_counted, n_draws, m), np.int32), np.zeros(m)
    together: list[csr_array] = []
    for turn in range(-WARM_ROUNDS, n_counted):
        is_counted, afresh = turn >= 0, turn > 0 and turn % CHAIN_ROUNDS == 0
        strength = model.strengths(labels)[labels]
        seeds = np.random.default_rng([seed, turn + WARM_ROUNDS])
        visits = [
            Visit(
                part,
                plan,
                lowest_members(labels[nodes]),
                strength[nodes],
                afresh,
                n_draws * is_counted,
                int(seeds.integers(2**32)),
            )
            for (part, nodes), plan in zip(
                layout.tiles, layout.plans(doubt, effort, afresh), strict=True
            )
        ]
        results: list[tuple[Tile, Found]] = []
        for tile, found in zip(layout.tiles, anywhere(visit, visits), strict=True):
            done = turn + WARM_ROUNDS + len(results) / len(visits)
            progress(done / (WARM_ROUNDS + n_counted), "Sampling groupings")
            results.append((tile, found))
            free = tile.nodes[: len(tile.model)]
            labels[free] = free[found.labels]
            if is_counted:
                draws[turn][:, free] = free[found.draws]
                alone[free] += found.alone / n_counted
        together.append(_matrix(results, m))
        since = together[1:] or together  # the first round began with singletons all round it
        doubt = layout.doubt(sum(since[1:], since[0]) / len(since))
    return _summary(together[WARM_ROUNDS:], draws.reshape(-1, m), alone.clip(0, 1))


def _matrix(results: list[tuple[Tile, Found]], m: int) -> csr_array:
    a, b = np.concatenate([tile.nodes[found.pairs] for tile, found in results]).T
    return csr_array((np.concatenate([found.probability for _, found in results]), (a, b)), (m, m))


def _summary(rounds: list[csr_array], draws: np.ndarray, alone: np.ndarray) -> Samples:
    """Each round is a batch, and their differences give the standard errors."""
    a, b = sum(rounds[1:], rounds[0]).sorted_indices().nonzero()
    means = np.array([together[a, b] if len(a) else [] for together in rounds]).clip(0, 1)
    error = means.std(axis=0, ddof=1) / sqrt(len(rounds))
    spread = np.ptp(means.reshape(CHAINS, CHAIN_ROUNDS, len(a)).mean(axis=1), axis=0)
    pairs = np.column_stack([a, b]).astype(np.int64)
    return Samples(draws, pairs, means.mean(axis=0), error.round(12), spread.round(12), alone)
