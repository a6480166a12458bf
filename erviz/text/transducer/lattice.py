"""Forward, backward and Viterbi passes of children through a parent's automaton.

The children of one parent go through eight at a time, one to a lane. Each character's probability
is divided by the language model's, which gives the ratio p(y | x) / ∏ q that the phylogeny needs.
"""

from typing import NamedTuple

import numpy as np

from erviz.kernels.compiler import cached, compiled
from erviz.text.transducer.automaton import (
    FINAL,
    PARAMETER,
    SOURCE,
    START,
    TARGET,
    WRITER,
    Automaton,
    compose,
)
from erviz.text.transducer.moves import SLOTS, Writes
from erviz.text.transducer.simd import LANES, add_product
from erviz.text.transducer.texts import SPACE, Texts

_RESCALE_EVERY = 8  # characters; the ratios of long names would overflow


class Tables(NamedTuple):
    """A transducer's probabilities."""

    moves: np.ndarray  # flat, of moves.SHAPE
    edits: np.ndarray  # moves.EDITS_SHAPE
    backoff: np.ndarray  # (2, SLOTS), what each row of `edits` leaves to `Texts.fresh`


class Children(NamedTuple):
    """Up to LANES children side by side, with one more row than the longest has characters."""

    lengths: np.ndarray  # (LANES,), -1 in an idle lane
    codes: np.ndarray  # (rows, LANES)
    inverse: np.ndarray  # (rows, LANES), 1 / q, or 0 past a child's end
    fresh: np.ndarray  # (rows, LANES)


@cached()
def align_pairs(
    texts: Texts,
    tables: Tables,
    parents: np.ndarray,
    children: np.ndarray,
    weights: np.ndarray,
    move_counts: np.ndarray,
    edit_counts: np.ndarray,
) -> np.ndarray:
    """Return ln(p(child | parent) / ∏ q) for each pair. Pairs come sorted by parent.

    Unless `weights` is empty, also add each pair's expected counts, so weighted, to the last two.
    """
    result = np.empty(len(parents))
    counting = len(weights) > 0
    low = 0
    while low < len(parents):
        parent = parents[low]
        graph = compose(texts, parent, tables.moves)
        while low < len(parents) and parents[low] == parent:
            high = low + 1
            while high < min(low + LANES, len(parents)) and parents[high] == parent:
                high += 1
            batch = _batch(texts, children[low:high])
            mass = np.empty(((len(batch.codes) + 1 if counting else 2) * graph.sizes[2], LANES))
            scales = _forward(graph, tables, batch, mass=mass, result=result[low:high])
            if counting:
                shares = weights[low:high]
                _backward(
                    graph,
                    tables,
                    batch,
                    mass=mass,
                    scales=scales,
                    shares=shares,
                    move_counts=move_counts,
                    edit_counts=edit_counts,
                )
            low = high
    return result


@compiled(error_model="numpy")
def _batch(texts: Texts, children: np.ndarray) -> Children:
    starts, lengths = texts.starts, np.full(LANES, -1)
    longest = 0
    for lane, child in enumerate(children):
        lengths[lane] = starts[child + 1] - starts[child]
        longest = max(longest, lengths[lane])
    codes = np.zeros((longest + 1, LANES), dtype=np.int64)
    inverse, fresh = np.zeros(codes.shape), np.zeros(codes.shape)
    for lane, child in enumerate(children):
        for j in range(lengths[lane]):
            at = starts[child] + j
            codes[j, lane], fresh[j, lane] = texts.codes[at], texts.fresh[at]
            inverse[j, lane] = 1 / texts.root[at]
    return Children(lengths, codes, inverse, fresh)


@compiled(forceinline=True)
def _fill_ratios(
    writers: np.ndarray, tables: Tables, batch: Children, j: int, ratios: np.ndarray
) -> None:
    """Set ratios[writer, lane] to p(writer writes character j of that lane's child) / q."""
    _, codes, inverse, fresh = batch
    _, edits, backoff = tables
    for writer in range(len(writers)):
        writes, given = writers[writer, 0], writers[writer, 1]
        if writes == Writes.SAME:
            for lane in range(LANES):
                ratios[writer, lane] = inverse[j, lane] * (codes[j, lane] == given)
        elif writes == Writes.NOTHING:
            for lane in range(LANES):
                ratios[writer, lane] = 1.0
        elif writes >= Writes.NEW_LETTER:
            for lane in range(LANES):
                fits = (codes[j, lane] == SPACE) == (writes == Writes.NEW_SPACE)
                ratios[writer, lane] = fits & (inverse[j, lane] > 0)
        else:
            kind, row = writes - Writes.SUBSTITUTE.value, given if given < SLOTS else 0
            left = backoff[kind, row]
            for lane in range(LANES):
                learnt = edits[kind, row, np.uint64(codes[j, lane] * (codes[j, lane] < SLOTS))]
                ratios[writer, lane] = (learnt + left * fresh[j, lane]) * inverse[j, lane]


@compiled(error_model="numpy")
def _forward(
    graph: Automaton, tables: Tables, batch: Children, mass: np.ndarray, result: np.ndarray
) -> np.ndarray:
    """Fill `mass`, a run of nodes for each character, wrapping round. Return each run's divisor."""
    arcs, weights, writers, sizes = graph
    n_nodes = sizes[2]
    scales, log_scale = np.ones((len(batch.codes) + 1, LANES)), np.zeros(LANES)
    ratios = np.empty((len(writers), LANES))
    _clear(mass, 0, n_nodes)
    mass[START] = 1.0
    for j in range(len(batch.codes)):
        now, following = j * n_nodes % len(mass), (j + 1) * n_nodes % len(mass)
        _clear(mass, following, n_nodes)
        _fill_ratios(writers, tables, batch, j, ratios)
        for arc in range(len(arcs)):
            writer = arcs[arc, WRITER]
            target = (following if writer else now) + arcs[arc, TARGET]
            add_product(
                mass, target, weights[arc], (ratios, mass), (writer, now + arcs[arc, SOURCE])
            )
        for lane in range(len(result)):
            if batch.lengths[lane] == j:
                result[lane] = np.log(mass[now + FINAL, lane]) + log_scale[lane]
        if (j + 1) % _RESCALE_EVERY == 0:
            column, scale = mass[following : following + n_nodes], scales[j + 1]
            scale[:] = 1e-100  # so that an empty lane divides safely
            for node in range(n_nodes):
                add_product(scales, j + 1, 1.0, (column,), (node,))
            for lane in range(len(result)):
                log_scale[lane] += np.log(scale[lane])
                shrink = 1 / scale[lane]
                for node in range(n_nodes):
                    column[node, lane] *= shrink
    return scales


@compiled(error_model="numpy")
def _backward(
    graph: Automaton,
    tables: Tables,
    batch: Children,
    mass: np.ndarray,
    scales: np.ndarray,
    shares: np.ndarray,
    move_counts: np.ndarray,
    edit_counts: np.ndarray,
) -> None:
    """Add forward · weight · backward / p(y | x), times each child's share, to the counts."""
    arcs, weights, writers, sizes = graph
    n_nodes = sizes[2]
    back, used = np.zeros((2 * n_nodes, LANES)), np.zeros((len(arcs), LANES))
    ratios, written = np.empty((len(writers), LANES)), np.empty((len(writers), LANES))
    for j in range(len(batch.codes) - 1, -1, -1):
        now, following, column = j % 2 * n_nodes, (j + 1) % 2 * n_nodes, j * n_nodes
        _clear(back, now, n_nodes)
        _clear(written, 0, len(writers))
        _fill_ratios(writers, tables, batch, j, ratios)
        for lane in range(len(shares)):
            if batch.lengths[lane] == j and mass[column + FINAL, lane] > 1e-250:
                back[now + FINAL, lane] = shares[lane] / mass[column + FINAL, lane]
            shrink = 1 / scales[j + 1, lane]
            for writer in range(1, len(writers)):
                ratios[writer, lane] *= shrink
        for arc in range(len(arcs) - 1, -1, -1):
            source, writer, weight = arcs[arc, SOURCE], arcs[arc, WRITER], weights[arc]
            target = (following if writer else now) + arcs[arc, TARGET]
            add_product(back, now + source, weight, (ratios, back), (writer, target))
            path = (writer, target, column + source)
            add_product(used, arc, weight, (ratios, back, mass), path)
            add_product(written, writer, weight, (ratios, back, mass), path)
        for writer in range(len(writers)):
            kind, given = writers[writer, 0] - Writes.SUBSTITUTE.value, writers[writer, 1]
            if 0 <= kind < len(edit_counts) and given < SLOTS:
                for lane in range(len(shares)):
                    if batch.codes[j, lane] < SLOTS:
                        edit_counts[kind, given, batch.codes[j, lane]] += written[writer, lane]
    for arc in range(len(arcs)):
        if arcs[arc, PARAMETER] >= 0:
            for lane in range(len(shares)):
                move_counts[arcs[arc, PARAMETER]] += used[arc, lane]


@compiled(forceinline=True)
def _clear(rows: np.ndarray, first: int, count: int) -> None:
    for row in range(count):
        for lane in range(LANES):
            rows[np.uint64(first + row), lane] = 0.0


@cached(error_model="numpy")
def viterbi(graph: Automaton, texts: Texts, tables: Tables, child: int) -> list[tuple[int, float]]:
    """The most probable path that spells `child`, from its end: each arc and its probability."""
    arcs, weights, writers, sizes = graph
    batch = _batch(texts, np.full(1, child))
    best = np.full((len(batch.codes) + 1, sizes[2]), -np.inf)
    came_by, came_with = np.zeros(best.shape, dtype=np.int64), np.zeros(best.shape)
    ratios = np.empty((len(writers), LANES))
    best[0, START] = 0.0
    for j in range(len(batch.codes)):
        _fill_ratios(writers, tables, batch, j, ratios)
        for arc in range(len(arcs)):
            writer, target = arcs[arc, WRITER], arcs[arc, TARGET]
            step = weights[arc] * ratios[writer, 0]
            if writer and step:
                step /= batch.inverse[j, 0]
            score, column = best[j, arcs[arc, SOURCE]] + np.log(step), j + (writer > 0)
            if score > best[column, target]:
                best[column, target] = score
                came_by[column, target], came_with[column, target] = arc, step
    path = []
    node, j = FINAL, batch.lengths[0]
    while node != START:
        arc = came_by[j, node]
        path.append((arc, came_with[j, node]))
        node, j = arcs[arc, SOURCE], j - (arcs[arc, WRITER] > 0)
    return path
