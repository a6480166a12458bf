"""The transducer composed with one parent: a weighted graph whose paths spell every child.

Each arc writes one character or none, so one forward, one backward and one Viterbi pass serve
every move of both models. Arcs that write nothing are listed before any arc out of their target.
"""

from typing import NamedTuple

import numpy as np

from erviz.kernels.compiler import cached, compiled
from erviz.text.transducer.moves import EFFECTS, SHAPE, SLOTS, UNCHANGED, Move, Place, State, Writes
from erviz.text.transducer.texts import SPACE, Texts

START, FINAL = 0, 1  # nodes
SOURCE, TARGET, WRITER, PARAMETER, READ_FROM, READ_LENGTH = range(6)  # columns of `arcs`
NO_PARAMETER = -1  # on an arc that only carries on the move before it
_, _, N_STATES, N_MOVES = SHAPE
# These allocate nothing, and counting references to their arguments would take most of their time.
_helper = compiled(_nrt=False)


class Automaton(NamedTuple):
    arcs: np.ndarray  # (n_arcs, 6); PARAMETER is a flat index into the moves' probabilities
    weights: np.ndarray  # (n_arcs,)
    writers: np.ndarray  # (n_writers, 2), a Writes and the character that it depends on
    sizes: np.ndarray  # (3,), the arcs, writers and nodes in use


@cached(is_linked=True)
def compose(texts: Texts, parent: int, moves: np.ndarray) -> Automaton:
    """Build the graph of text `parent`, given the probabilities of the moves."""
    first, end = texts.starts[parent], texts.starts[parent + 1]
    spans = texts.variant_spans[first:end]
    most = 3 * (80 * (end - first + 1) + spans[:, 1].sum() - spans[:, 0].sum())
    graph = Automaton(
        np.empty((most, 6), dtype=np.int64),
        np.empty(most),
        np.zeros((3 * (end - first) + 40, 2), dtype=np.int64),  # the first writes nothing
        np.array([0, 1, 2]),
    )
    codes = texts.codes[first:end]
    for order in range(Move.KEEP_ORDER.value, N_MOVES):
        parameter = (np.int64(texts.order_places[parent]) * SLOTS * N_STATES) * N_MOVES + order
        if moves[parameter] == 0:
            continue
        shift = 0
        if order == Move.FIRST_WORD_LAST:
            shift = _next_space(codes, shift) + 1
        while order == Move.LAST_WORD_FIRST and _next_space(codes, shift) + 1 < len(codes):
            shift = _next_space(codes, shift) + 1
        nodes = np.full((len(codes) + 1, N_STATES), -1)
        # The paper's model has no state for the beginning.
        plain = texts.places[first] == Place.INSIDE
        entry = _node(graph, nodes, 0, State.COPIED.value if plain else State.BEGIN.value)
        _arc(graph, START, entry, 0, parameter, moves[parameter], read=(shift, 0))
        for position in range(len(codes) + 1):
            _add_position(
                graph, nodes, texts, first=first, position=position, shift=shift, moves=moves
            )
    n_arcs, n_writers, _ = graph.sizes
    return Automaton(
        graph.arcs[:n_arcs], graph.weights[:n_arcs], graph.writers[:n_writers], graph.sizes
    )


@_helper
def _add_position(
    graph: Automaton,
    nodes: np.ndarray,
    texts: Texts,
    first: int,
    position: int,
    shift: int,
    moves: np.ndarray,
) -> None:
    """Add the arcs that leave `position` of the parent, which is read from `shift` round."""
    length = len(nodes) - 1
    codes = texts.codes[first : first + length]
    at = (position + shift) % length
    place = Place.END.value if position == length else np.int64(texts.places[first + at])
    code = SPACE if position == length else codes[at]
    previous = codes[(at + length - 1) % length]
    rest = _next_space(codes, at) - at
    lengths = (0, 1, rest, rest + 1)  # by Reads
    new_letter = _writer(graph, Writes.NEW_LETTER.value, 0)
    new_space = _writer(graph, Writes.NEW_SPACE.value, 0)
    varying = -1

    for state in range(N_STATES):
        if state == State.BEGIN and nodes[position, state] < 0:
            continue
        row = ((place * SLOTS + (code if code < SLOTS else 0)) * N_STATES + state) * N_MOVES
        for move in range(Move.STOP.value + 1):
            weight = moves[row + move]
            if weight == 0:
                continue
            source = _node(graph, nodes, position, state)
            if move == Move.STOP:
                _arc(graph, source, FINAL, 0, row + move, weight, read=(at, 0))
            elif move == Move.VARIANT:
                varying = _new_node(graph) if varying < 0 else varying
                _arc(graph, source, varying, 0, row + move, weight, read=(at, rest + 1))
            else:
                reads, writes, after = EFFECTS[move, 0], EFFECTS[move, 1], EFFECTS[move, 2]
                read = lengths[reads]
                symbol = previous if writes == Writes.INSERTION else code
                writer = _writer(graph, writes, SPACE if move == Move.END_ACRONYM else symbol)
                target = _node(
                    graph, nodes, position + read, state if after == UNCHANGED else after
                )
                _arc(graph, source, target, writer, row + move, weight, read=(at, read))
                if writes == Writes.NEW_LETTER:
                    target = _node(graph, nodes, position + read, State.ADDED.value)
                    _arc(graph, source, target, new_space, row + move, weight, read=(at, read))

    adding = nodes[position, State.ADDING.value]
    if adding >= 0:
        added = _node(graph, nodes, position, State.ADDED.value)
        _arc(graph, adding, adding, new_letter, NO_PARAMETER, 1.0, read=(at, 0))
        _arc(graph, adding, added, new_space, NO_PARAMETER, 1.0, read=(at, 0))
    if varying >= 0:
        low, high = texts.variant_spans[first + at]
        target = _node(graph, nodes, position + rest + 1, State.COPIED.value)
        _add_variants(graph, varying, target, texts.variants[low:high])


@_helper
def _add_variants(graph: Automaton, source: int, target: int, words: np.ndarray) -> None:
    """Add a chain of arcs that spells each of `words`, all equally probable."""
    n_words = 0
    for code in words:
        n_words += code == SPACE
    node = source
    for code in words:
        following = target if code == SPACE else _new_node(graph)
        weight = 1 / n_words if node == source else 1.0
        _arc(
            graph,
            node,
            following,
            _writer(graph, Writes.SAME.value, code),
            NO_PARAMETER,
            weight,
            read=(0, 0),
        )
        node = source if code == SPACE else following


@_helper
def _next_space(codes: np.ndarray, at: int) -> int:
    while at < len(codes) and codes[at] != SPACE:
        at += 1
    return at


@_helper
def _new_node(graph: Automaton) -> int:
    graph.sizes[2] += 1
    return graph.sizes[2] - 1


@_helper
def _node(graph: Automaton, nodes: np.ndarray, position: int, state: int) -> int:
    if nodes[position, state] < 0:
        nodes[position, state] = _new_node(graph)
    return nodes[position, state]


@_helper
def _writer(graph: Automaton, writes: int, code: int) -> int:
    if writes == Writes.NOTHING or writes >= Writes.NEW_LETTER:
        code = 0
    for writer in range(graph.sizes[1]):
        if graph.writers[writer, 0] == writes and graph.writers[writer, 1] == code:
            return writer
    writer = graph.sizes[1]
    graph.writers[writer, 0] = writes
    graph.writers[writer, 1] = code
    graph.sizes[1] += 1
    return writer


@_helper
def _arc(
    graph: Automaton,
    source: int,
    target: int,
    writer: int,
    parameter: int,
    weight: float,
    read: tuple[int, int],
) -> None:
    read_from, read_length = read
    for column, value in enumerate((source, target, writer, parameter, read_from, read_length)):
        graph.arcs[graph.sizes[0], column] = value
    graph.weights[graph.sizes[0]] = weight
    graph.sizes[0] += 1
