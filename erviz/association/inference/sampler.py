"""Several chains on threads, run until they agree or their allowance of work is spent."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from erviz.association.inference.chain import Chain, singletons
from erviz.association.inference.moves import Proposals, find_doubts, run_sweeps
from erviz.association.kernel import kernel
from erviz.association.model.subproblem import Subproblem
from erviz.data import Progress, silent
from erviz.data.parameters import RANGES
from erviz.kernels.compiler import cached
from erviz.parallel.threads import each, n_threads
from erviz.trees.labels import adjacency

CHAINS = 4
TOLERANCE = 0.002  # on the largest standard error of a pair probability
SMALL = 40  # models with up to this many nodes may work SMALL_BONUS times as long
SMALL_BONUS = 12
ALLOWANCE = 6e6  # steps for one chain; counted, not timed, so that a seed fixes the result
FEW_LINKS = 40  # of a node; with more, as on a paper of hundreds, reading them is most of the work
STEPS_A_CALL = 4e5
FEWEST_SWEEPS = 48
FIRST_LOOK = 250  # sweeps, after which a list of names stops if its errors are already small
MOST_CELLS = 5e7  # of all samples together
BATCHES = 8  # for each chain, each of at least FEWEST_SWEEPS / 2 sweeps
CHEAP_ROWS = 2  # a node in a cluster of so few moves in every sweep,
DOUBTFUL_ROWS = 200  # as does one whose doubt is its cluster's rows over this


@dataclass(frozen=True, eq=False)
class Samples:
    """Draws from the posterior of a model's free nodes."""

    labels: np.ndarray  # (n_samples, m), chain after chain; a label is the lowest member
    pairs: np.ndarray  # (n_pairs, 2) that some draw joined
    probability: np.ndarray  # (n_pairs,)
    error: np.ndarray  # standard errors, from the means of batches
    spread: np.ndarray  # the highest chain's estimate less the lowest one's
    alone: np.ndarray  # (m,) the probability that each node is alone


class _Chain:
    def __init__(self, state: Chain, offers: Proposals, seed: Sequence[int]) -> None:
        self.state, self.seeds = state, np.random.default_rng(seed)
        room = offers.listed.copy(), offers.flag.copy(), offers.odds.copy()
        self.proposals = Proposals(offers.start, offers.candidate, *room, *offers[-2:])

    def advance(self, samples: np.ndarray) -> None:
        run_sweeps(self.state, self.proposals, int(self.seeds.integers(2**32)), samples)


def _attention(model: Subproblem, chain: _Chain) -> np.ndarray:
    """How often each node is to move. A move costs as much as the clusters on offer have rows, so
    for a given error the work is least if nodes move as often as √(doubt / rows)."""
    graph, cells = model.graph, model.factor.cells
    if not len(cells.rank):
        return np.ones(len(model))
    distinct = np.append(0, (cells.original[cells.item_rows] == cells.item_rows).cumsum())
    of_items = np.diff(distinct[cells.item_start])[graph.items]
    own = np.add.reduceat(of_items, graph.item_start[:-1]).clip(1).astype(float)
    size, doubts = np.bincount(model.start, own)[model.start], np.zeros(len(model))
    if size.max() > CHEAP_ROWS:
        find_doubts(chain.state, chain.proposals, own, size, doubts)
    np.maximum.at(size, model.candidates, size[model.candidates[:, ::-1]])
    return np.maximum(CHEAP_ROWS / size, np.sqrt(DOUBTFUL_ROWS * doubts / size))


def sample(
    model: Subproblem,
    seed: Sequence[int],
    effort: float = 1.0,
    progress: Progress = silent,
    allowance: float | None = None,
    shared: bool = True,
) -> Samples:
    """Sample until every standard error is under TOLERANCE / √effort, or the allowance ends.

    The chains are `shared` among the job's threads, which a very short run does not repay.
    """
    m, tolerance = len(model), TOLERANCE / sqrt(effort)
    steps = steps_a_sweep(model)
    allowance = allowance or ALLOWANCE * (SMALL_BONUS if m <= SMALL else 1)
    most = min(effort * max(allowance / steps, FEWEST_SWEEPS), MOST_CELLS / (CHAINS * m))
    most = max(most, FEWEST_SWEEPS * min(effort, 1), 2 * BATCHES)
    stride = ceil(STEPS_A_CALL / steps)

    threads = min(CHAINS, n_threads()) if shared else 1
    spread = each if threads > 1 else map
    teams = [range(first, CHAINS, threads) for first in range(threads)]
    room = np.zeros(m + 1, np.int64), np.zeros(m, bool), np.zeros(m)
    offers = Proposals(*adjacency(m, model.candidates)[:2], *room, model.start, np.ones(m))
    chains: list[_Chain] = []
    for k in range(CHAINS):
        memory = chains[k - threads].state.memory if k >= threads else None
        chains.append(_Chain(singletons(model, memory), offers, [*seed, k]))
    offers.attention[:] = _attention(model, chains[0])

    def run(team: range, drawn: np.ndarray) -> None:
        for k in team:
            chains[k].advance(drawn[k])

    def advance(sweeps: int, start: float, end: float) -> np.ndarray:
        drawn = np.empty((CHAINS, sweeps, m), np.int32)
        for first in range(0, sweeps, stride):
            progress(start + (end - start) * first / sweeps, "Sampling groupings")
            list(spread(run, teams, [drawn[:, first : first + stride]] * threads))
        return drawn

    target = int(most if most < 8000 else 4000)
    if model.factor.has_size_prior and not model.graph.weight.any():
        target = min(target, FIRST_LOOK)
    advance(min(target // 4, 500), 0.0, 0.2 * target / most)  # to forget the start
    drawn, shown = np.empty((CHAINS, 0, m), np.int32), 0.2 * target / most
    while True:
        start, shown = shown, 1.0 if target >= int(most) else (shown + 1) / 2
        more = advance(target - drawn.shape[1], start, shown)
        drawn = np.concatenate([drawn, more], axis=1)
        samples = _summary(drawn)
        excess = samples.error.max(initial=0) / tolerance
        if excess < 1 or target >= int(most):
            return samples
        target = int(min(most, target * min(1.2 * excess**2, 16)))


def steps_a_sweep(model: Subproblem) -> float:
    """A rough count of the work in a sweep. A step is about as long as weighing one merge."""
    links = np.diff(model.graph.link_start)
    steps = 4 * len(model) + len(model.candidates) + float(links[model.candidates].sum()) / 60
    if len(model.factor.positions):
        return steps
    return steps + max(int(links.sum()) - FEW_LINKS * len(model), 0) / 2


def steps_by_node(model: Subproblem) -> np.ndarray:
    """Each node's part in `steps_a_sweep`, for names."""
    links = np.diff(model.graph.link_start)
    n_candidates = np.bincount(model.candidates.ravel(), minlength=len(model))
    return 4 + n_candidates * (1 / 2 + links / 60) + np.maximum(links - FEW_LINKS, 0) / 2


def _summary(drawn: np.ndarray) -> Samples:
    _, sweeps, m = drawn.shape
    n_batches = int(np.clip(sweeps // FEWEST_SWEEPS * 2, 2, BATCHES))
    size = sweeps // n_batches
    labels = drawn[:, sweeps - size * n_batches :].reshape(-1, m)
    pairs = np.column_stack(np.divmod(np.sort(_joined_pairs(labels)), m))
    counts = np.zeros((len(pairs), CHAINS * n_batches), np.int32)
    _count_together(np.ascontiguousarray(labels.T), pairs, counts)
    means = counts.astype(np.float32) / size
    by_chain = means.reshape(len(pairs), CHAINS, n_batches).mean(axis=2)
    error = means.std(axis=1, ddof=1) / sqrt(CHAINS * n_batches)
    follows = labels != np.arange(m)
    joined = follows.copy()
    joined[np.nonzero(follows)[0], labels[follows]] = True
    probability, spread = counts.sum(axis=1) / len(labels), np.ptp(by_chain, axis=1)
    return Samples(labels, pairs, probability, error, spread, 1 - joined.mean(axis=0))


@cached()
def _joined_pairs(labels: np.ndarray) -> np.ndarray:
    """a · m + b, for the nodes a < b that some draw joins."""
    n, m = labels.shape
    next_mate, latest = np.empty((m, n), np.int32), np.empty(m, np.int32)
    for draw in range(n):
        latest[:] = -1
        for node in range(m - 1, -1, -1):
            next_mate[node, draw], latest[labels[draw, node]] = latest[labels[draw, node]], node
    latest[:], keys = -1, []
    for node in range(m):
        for draw in range(n):
            other = next_mate[node, draw]
            while other >= 0:
                if latest[other] != node:
                    latest[other] = node
                    keys.append(node * m + other)
                other = next_mate[other, draw]
    return np.array(keys, np.int64)


@kernel
def _count_together(history: np.ndarray, pairs: np.ndarray, counts: np.ndarray) -> None:
    """Fill `counts` with how often each pair has equal labels, in each batch of `history`."""
    size = history.shape[1] // counts.shape[1]
    for k in range(len(pairs)):
        for batch in range(counts.shape[1]):
            a = history[pairs[k, 0], batch * size : (batch + 1) * size]
            b = history[pairs[k, 1], batch * size : (batch + 1) * size]
            total = 0
            for draw in range(size):
                total += a[draw] == b[draw]
            counts[k, batch] = total


def effort_for(sweeps: float, aliases: int) -> float:
    """The `effort` at which each chain makes about that many sweeps over aliases with positions."""
    steps = 4 * aliases + aliases**2 / 2
    allowance = ALLOWANCE * (SMALL_BONUS if aliases <= SMALL else 1)
    *_, least, most = RANGES["effort"]
    return min(max(sweeps * steps / allowance, least), most)
