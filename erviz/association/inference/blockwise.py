"""Inference block by block, for a problem in which no link ties one block to another.

Small blocks are enumerated, and the others sampled, each with a seed from its own contents. They
go to the workers in batches that do not depend on how many workers there are.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from erviz.association.build.problem import Outline, Problem
from erviz.association.inference.estimate import Estimate, summarise
from erviz.association.inference.sampler import (
    FEWEST_SWEEPS,
    Samples,
    sample,
    steps_a_sweep,
)
from erviz.association.inference.small_blocks import MOST_NODES, enumerate_blocks
from erviz.association.model.subproblem import focus
from erviz.data import Progress, silent
from erviz.data.progress import part
from erviz.data.texts import arrow_text, caseless
from erviz.parallel.tasks import anywhere, has_cluster
from erviz.parallel.threads import n_threads
from erviz.trees.labels import components, distinct, distinct_pairs, lowest_members

BATCH = 2000  # units
ROW_SWEEPS = 2e5  # a block's sweeps, times the rows of the file
MOST_SWEEPS, LEAST_SWEEPS = 4000, 16
EASY_ROWS = 50  # a larger cluster makes each move dearer, and its block gets fewer sweeps
REGION_SWEEPS = 200
MOST_REOPENED = 24  # units of a cluster that an assumption names
MOST_CELLS = 5e6  # of the draws that are kept
MOST_DRAWS, FEWEST_DRAWS = 2000, 40
NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class _Batch:
    problem: Problem  # its units stand block after block
    cores: np.ndarray
    rows: np.ndarray
    keys: np.ndarray  # a hash of each unit's name
    sweeps: float
    n_draws: int


def solve_blocks(
    problem: Problem,
    outline: Outline,
    ties: np.ndarray,
    rows: np.ndarray,
    names: np.ndarray,
    progress: Progress,
    most_sweeps: float = MOST_SWEEPS,
) -> Estimate:
    """The estimate when the outline's cores, which hold the `ties`, are never parted.

    Each unit has a number of `rows`, and one of the `names`, from which its block's seed is made.
    """
    n, cores = len(problem), outline.cores
    pairs = distinct_pairs(cores[outline.pairs])
    blocks = components(n, pairs)[cores]
    is_open = np.bincount(blocks[distinct(cores)], minlength=n)[blocks] > 1
    is_whole = ~is_open & (cores != ties)
    is_whole = np.isin(cores, cores[is_whole])
    n_draws = int(
        np.clip(MOST_CELLS / max((is_open | is_whole).sum(), 1), FEWEST_DRAWS, MOST_DRAWS)
    )
    sweeps = float(np.clip(ROW_SWEEPS / rows.sum(), LEAST_SWEEPS, most_sweeps))
    chunks = list(_chunks(np.flatnonzero(is_open), blocks))

    def batches(numbers: list[int]) -> Iterator[_Batch]:
        own = [chunks[k] for k in numbers]
        for units, piece in zip(own, problem.parts(own, pairs, blocks), strict=True):
            own_cores, keys = lowest_members(cores[units]), _keys(names[units])
            yield _Batch(piece, own_cores, rows[units], keys, sweeps, n_draws)

    stays = np.array([_stays(units, len(chunks)) for units in chunks], bool)
    away, here = np.flatnonzero(~stays).tolist(), np.flatnonzero(stays).tolist()
    sent, kept = anywhere(_solve, batches(away)), batches(here)
    order = here + away  # the spare threads begin on the others meanwhile
    done = np.cumsum([0, *(len(chunks[k]) for k in order)]) / max(is_open.sum(), 1)
    solved: dict[int, Estimate] = {}
    for k, first, last in zip(order, done, done[1:], strict=False):
        progress(first, "Weighing the doubtful rows")
        solved[k] = _solve(next(kept), part(progress, first, last)) if stays[k] else next(sent)
    found = [(units, solved[k]) for k, units in enumerate(chunks)]
    return Estimate.of_cores(cores, found, n_draws).untied(ties)


def solve_region(
    problem: Problem,
    ties: np.ndarray,
    units: np.ndarray,
    named: np.ndarray,
    rows: np.ndarray,
    names: np.ndarray,
    progress: Progress,
) -> Estimate:
    """The estimate for some `units` alone. Around the `named` ones nothing is taken as settled."""
    assert problem.outline is not None
    n, (start, cores, pairs) = len(problem), problem.outline
    is_small = np.bincount(start, minlength=n)[start] <= MOST_REOPENED
    reopened = np.isin(start, start[named]) & is_small
    reopened[named] = True
    cores = lowest_members(np.where(reopened, np.arange(n) + n, cores)[units])
    own, every = lowest_members(ties[units]), np.arange(len(units))
    cores = components(len(units), np.column_stack([np.append(cores, own), np.tile(every, 2)]))
    # A reopened row may return to its cluster, though its candidates there were reopened too.
    loose = np.flatnonzero(reopened)
    near = problem.candidates[reopened[problem.candidates].any(axis=1)]
    pairs = np.concatenate([near, pairs, np.column_stack([loose, start[loose]])])
    [piece] = problem.parts([units], pairs, problem.blocks)
    outline = Outline(piece.start, cores, piece.candidates)
    rows, names = rows[units], names[units]
    found = solve_blocks(piece, outline, own, rows, names, progress, REGION_SWEEPS)
    return Estimate.of_cores(ties, [(units, found)], len(found.draws))


def _chunks(units: np.ndarray, blocks: np.ndarray) -> Iterator[np.ndarray]:
    units = units[np.argsort(blocks[units], kind="stable")]
    firsts = np.flatnonzero(np.diff(blocks[units], prepend=-1))
    cuts = firsts[np.flatnonzero(np.diff(firsts // BATCH)) + 1]
    yield from (chunk for chunk in np.split(units, cuts) if len(chunk))


def _stays(units: np.ndarray, n_batches: int) -> bool:
    """Whether a batch is solved by the job's own thread, which can show progress within it."""
    return not has_cluster() and (n_batches == 1 or n_threads() == 1 or len(units) > 2 * BATCH)


def _keys(names: np.ndarray) -> np.ndarray:
    return np.array([zlib.crc32(name.encode()) for name in caseless(arrow_text(names)).to_pylist()])


def _solve(batch: _Batch, progress: Progress = silent) -> Estimate:
    problem = batch.problem
    seed = problem.parameters.seed
    model = focus(problem, batch.cores, np.ones(len(problem), bool))
    edges = np.flatnonzero(np.diff(model.blocks, prepend=-1, append=-1))
    bounds = np.column_stack([edges[:-1], edges[1:]])
    firsts = np.flatnonzero(np.diff(problem.blocks, prepend=-1))
    seeds = (np.add.reduceat(batch.keys, firsts) + zlib.crc32(str(seed).encode())) % 2**32
    is_small = np.diff(edges) <= MOST_NODES

    exact = enumerate_blocks(model, bounds[is_small], seeds[is_small], batch.n_draws)
    a, k = np.nonzero(exact.together > NEGLIGIBLE)
    pairs = [np.column_stack([a, np.repeat(edges[:-1], np.diff(edges))[a] + k])]
    numbers = [np.array([exact.together[a, k].clip(0, 1), 0.0 * a, 0.0 * a])]
    large = np.split(np.arange(len(problem)), firsts[1:]) if not is_small.all() else []
    large = [large[block] for block in np.flatnonzero(~is_small)]
    parts = problem.parts(large, problem.candidates, problem.blocks)
    for units, piece, (first, last), own in zip(
        large, parts, bounds[~is_small], seeds[~is_small], strict=True
    ):
        block = focus(piece, batch.cores[units] - units[0], np.ones(len(units), bool))
        read = np.diff(piece.cells.item_start)
        sweeps = batch.sweeps / max(np.bincount(piece.start, read).max() / EASY_ROWS, 1)
        effort = problem.parameters.effort * min(sweeps / FEWEST_SWEEPS, 1)
        allowance = max(sweeps, FEWEST_SWEEPS) * steps_a_sweep(block)
        shown = part(progress, first / len(model), last / len(model))
        drawn = sample(block, [int(own)], effort, shown, allowance, shared=len(units) > BATCH)
        rows = np.random.default_rng(own).permutation(
            np.linspace(0, len(drawn.labels) - 1, batch.n_draws)
        )
        exact.draws[:, first:last] = drawn.labels[rows.round().astype(int)] + first
        exact.alone[first:last] = drawn.alone
        pairs.append(drawn.pairs + first)
        numbers.append(np.array([drawn.probability, drawn.error, drawn.spread]))
    probability, error, spread = np.hstack(numbers)
    samples = Samples(exact.draws, np.concatenate(pairs), probability, error, spread, exact.alone)
    return summarise(problem, model, batch.cores, batch.rows, samples)
