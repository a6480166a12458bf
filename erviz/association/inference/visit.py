"""One visit to a tile: each knot in turn is enumerated or sampled, with all else held fixed."""

from dataclasses import dataclass
from math import exp, inf
from typing import NamedTuple

import numpy as np

from erviz.association.inference.chain import Chain, begin, detach, gain, load, merge, singletons
from erviz.association.inference.moves import Proposals, sweep_nodes
from erviz.association.kernel import by_reference, inner, kernel, record_type
from erviz.association.model.subproblem import Subproblem
from erviz.trees.labels import adjacency

NEGLIGIBLE = 1e-12
KNOT = record_type(
    [
        ("low", np.int64),  # its first node,
        ("high", np.int64),  # and the one after its last
        ("enumerated", np.bool_),
        ("warm_up", np.int64),  # sweeps that are not counted
        ("n_rows", np.int64),  # the sweeps that are, or a bound on the number of groupings
        ("first_row", np.int64),
        ("first_cell", np.int64),
    ]
)


@dataclass(frozen=True, eq=False)
class Visit:
    """A worker's task. A knot's nodes stand together, block after block."""

    model: Subproblem
    knots: np.ndarray  # of KNOT
    labels: np.ndarray  # (n_nodes,) the present grouping of the free and the fixed nodes
    strength: np.ndarray  # (n_nodes,) g of each one's cluster, over the whole file
    afresh: bool  # whether a sampled knot starts again from singletons
    n_draws: int
    seed: int


class Found(NamedTuple):
    """What a visit found, for the tile's free nodes."""

    pairs: np.ndarray  # (n_pairs, 2)
    probability: np.ndarray
    alone: np.ndarray
    draws: np.ndarray  # (n_draws, n_free) the lowest cluster mate
    labels: np.ndarray  # the same, for the grouping that the visit left


class _History(NamedTuple):
    """The groupings met, knot after knot, and room to enumerate them in."""

    next_mate: np.ndarray  # a row of cells for each: every node's next higher mate, or −1
    weights: np.ndarray  # (n_rows,)
    blocks: np.ndarray  # (n_free,)
    mate: np.ndarray  # (n_free + 1,) the first node of the cluster that each node is trying
    score: np.ndarray  # (n_free + 1,) ln of the odds of the choices before each node


def visit(task: Visit) -> Found:
    """The pair probabilities within each knot, given the grouping of all the others."""
    model, m, knots = task.model, len(task.model), task.knots.copy()
    rows, cells = knots["n_rows"], knots["n_rows"] * (knots["high"] - knots["low"])
    knots["first_row"], knots["first_cell"] = np.cumsum(rows) - rows, np.cumsum(cells) - cells
    history = _History(
        np.empty(cells.sum(), np.int32),
        np.zeros(rows.sum()),
        model.blocks,
        np.zeros(m + 1, np.int64),
        np.zeros(m + 1),
    )
    state = singletons(model)
    state.labels[m:] = task.labels[m:]
    start, candidate, _ = adjacency(m, model.candidates)
    room = np.zeros(m + 1, np.int64), np.zeros(m, bool), np.zeros(m)
    proposals = Proposals(start, candidate, *room, task.labels[:m], np.ones(m))
    labels, draws = np.zeros(m, np.int32), np.zeros((task.n_draws, m), np.int32)
    _visit(state, proposals, knots, task.strength, task.afresh, task.seed, history, draws, labels)

    n, needed = -1, 2 * len(model.candidates) + 4 * m
    while needed > n:
        n = needed
        found = Found(np.empty((n, 2), np.int64), np.empty(n), np.zeros(m), draws, labels)
        needed = _tally(knots, history, found)
    return found._replace(pairs=found.pairs[:needed], probability=found.probability[:needed])


@inner
def _offset(knot: np.record, row: int) -> int:
    """What to add to a node for its cell in one of the knot's rows."""
    return knot.first_cell + row * (knot.high - knot.low) - knot.low


@inner
def _write(state: Chain, latest: np.ndarray, history: _History, knot: np.record, row: int) -> None:
    """Write the knot's present grouping as a row. `latest` is working space."""
    offset = _offset(knot, row)
    for node in range(knot.low, knot.high):
        latest[node] = -1
    for node in range(knot.high - 1, knot.low - 1, -1):
        history.next_mate[offset + node] = latest[state.labels[node]]
        latest[state.labels[node]] = node


@inner
def _read(history: _History, knot: np.record, row: int, labels: np.ndarray) -> None:
    """Turn a row into each node's lowest cluster mate."""
    offset = _offset(knot, row)
    for node in range(knot.low, knot.high):
        labels[node] = node
    for node in range(knot.low, knot.high):
        if history.next_mate[offset + node] >= 0:
            labels[history.next_mate[offset + node]] = labels[node]


@inner
def _join(state: Chain, node: int, first_mate: int) -> None:
    if first_mate != node:
        load(state, node)
        merge(state, first_mate)


@inner
def _enumerate(state: Chain, knot: np.record, latest: np.ndarray, history: _History) -> None:
    """Walk from singletons through every grouping and back, adding up the odds of the merges."""
    mate, score, blocks = history.mate, history.score, history.blocks
    weights = history.weights[knot.first_row :]
    node, n, best = knot.low, np.int64(0), 0.0
    mate[node], score[node] = node + 1, 0.0
    while node >= knot.low:
        if node == knot.high:
            _write(state, latest, history, knot, n)
            weights[n], best = score[node], max(best, score[node])
            node, n = node - 1, n + 1
            continue
        if state.labels[node] != node:
            detach(state, node)
        mate[node] -= 1
        other, odds = mate[node], 0.0
        if other < knot.low or blocks[other] != blocks[node]:
            node -= 1
            continue
        if other != node:
            load(state, node)
            odds = gain(state, other) if state.labels[other] == other else -inf
            if odds == -inf:
                continue
            merge(state, other)
        mate[node + 1], score[node + 1] = node + 2, score[node] + odds
        node += 1
    knot.n_rows, total = n, 0.0
    for row in range(n):
        weights[row] = exp(weights[row] - best)
        total += weights[row]
    for row in range(n):
        weights[row] /= total


@inner
def _drawn_row(history: _History, knot: np.record) -> int:
    left = np.random.random()
    for row in range(knot.n_rows - 1, 0, -1):  # the walk ends with the most merged
        left -= history.weights[knot.first_row + row]
        if left < 0:
            return row
    return 0


@kernel
def _visit(
    state: Chain,
    proposals: Proposals,
    knots: np.ndarray,
    strength: np.ndarray,
    afresh: bool,
    seed: int,
    history: _History,
    draws: np.ndarray,
    labels: np.ndarray,
) -> None:
    state, proposals, history = by_reference(state), by_reference(proposals), by_reference(history)
    np.random.seed(seed)
    begin(state)
    for node in range(len(labels)):
        _join(state, node, proposals.first_mate[node])
    for node in range(len(labels), len(strength)):  # a fixed cluster has edges beyond the tile
        state.strength[node] = strength[node]
    for k in range(len(knots)):
        knot = knots[k]
        if knot.enumerated or afresh:
            for node in range(knot.high - 1, knot.low, -1):
                detach(state, node)
        if knot.enumerated:
            _enumerate(state, knot, proposals.listed, history)
            for draw in range(len(draws)):
                _read(history, knot, _drawn_row(history, knot), draws[draw])
            _read(history, knot, _drawn_row(history, knot), labels)
            for node in range(knot.low, knot.high):
                _join(state, node, np.int64(labels[node]))
            continue
        for row in range(-knot.warm_up, knot.n_rows):
            sweep_nodes(state, proposals, knot.low, knot.high)
            if row >= 0:
                _write(state, proposals.listed, history, knot, row)
                history.weights[knot.first_row + row] = 1 / knot.n_rows
        for draw in range(len(draws)):
            _read(history, knot, draw * knot.n_rows // len(draws), draws[draw])
        _read(history, knot, knot.n_rows - 1, labels)


@kernel
def _tally(knots: np.ndarray, history: _History, found: Found) -> int:
    """Fill in the pairs as far as there is room, and `alone`. Return the number of pairs."""
    history = by_reference(history)
    n_pairs, mass, met = 0, history.score, history.mate
    for node in range(len(mass)):
        mass[node] = 0.0
    for k in range(len(knots)):
        knot = knots[k]
        weights = history.weights[knot.first_row : knot.first_row + knot.n_rows]
        for row in range(knot.n_rows):
            _read(history, knot, row, met)
            for node in range(knot.low, knot.high):
                if met[node] == node and history.next_mate[_offset(knot, row) + node] < 0:
                    found.alone[node] += weights[row]
        for node in range(knot.low, knot.high):
            n_met = 0
            for row in range(knot.n_rows):
                offset = _offset(knot, row)
                other = history.next_mate[offset + node] if weights[row] > NEGLIGIBLE else -1
                while other >= 0:
                    if mass[other] == 0:
                        met[n_met] = other
                        n_met += 1
                    mass[other] += weights[row]
                    other = history.next_mate[offset + other]
            for other in met[:n_met]:
                if n_pairs < len(found.pairs):
                    found.pairs[n_pairs, 0], found.pairs[n_pairs, 1] = node, other
                    found.probability[n_pairs] = mass[other]
                n_pairs, mass[other] = n_pairs + 1, 0.0
    return n_pairs
