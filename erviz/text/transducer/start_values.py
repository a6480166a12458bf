"""What each model believes about mutations before it has seen any."""

from functools import cache

import numpy as np

from erviz.text.transducer.moves import EDITS_SHAPE, Move, Place, State

Weights = dict[Move, float]  # relative to a copy outside an edit region

_ALIKE = "aeiouy ijy ckq csz fvw uvw dt bp bv gj gh gk mn xsk jzh"  # letters that often swap
_SUBSTITUTIONS = 50.0  # the pseudocount that a letter shares among those alike
_INSERTIONS = 15.0  # for doubling the last letter, and as much for all of _SLIPPED_IN
_SLIPPED_IN = "aeiouyh"
_REPLACE = 0.02  # a word for another: add after drop, or drop after add
_AGAIN = 0.2  # a second word added or dropped


def _character_weights(place: Place, state: State) -> Weights:
    """The slides' moves. Edits are more probable inside an edit region, which a copy may end."""
    edit = 0.15 if state == State.EDITING else 0.02
    if place == Place.END:
        return {Move.STOP: 1, Move.INSERT: edit}
    edits = dict.fromkeys((Move.SUBSTITUTE, Move.DELETE, Move.INSERT), edit)
    if state == State.EDITING:
        return edits | {Move.COPY: 0.3, Move.COPY_IN_REGION: 0.3}
    return edits | {Move.COPY: 1}


def _paper_weights(place: Place, state: State) -> Weights:
    if place == Place.FIXED_ORDER and state == State.BEGIN:
        return {Move.KEEP_ORDER: 1}
    if place in (Place.INSIDE, Place.END) and state in (State.COPIED, State.EDITING):
        return _character_weights(place, state)
    return {}


def _extended_weights(place: Place, state: State) -> Weights:
    if place < Place.END:
        return _order_weights(place) if state == State.BEGIN else {}
    if Place.END < place < Place.INITIAL:
        return _weights_within_word(place, state)
    if state == State.ACRONYM:
        return _acronym_weights(place)
    return {} if state == State.ADDING else _weights_between_words(place, state)


def _order_weights(place: Place) -> Weights:
    turns = {
        Place.TWO_WORDS: {Move.LAST_WORD_FIRST: 0.05},
        Place.MORE_WORDS: {Move.LAST_WORD_FIRST: 0.025, Move.FIRST_WORD_LAST: 0.025},
    }
    return {Move.KEEP_ORDER: 1, **turns.get(place, {})}


def _weights_within_word(place: Place, state: State) -> Weights:
    if state == State.DROPPED and place >= Place.SPACE:  # the word was cut short
        return {Move.COPY: 1}
    if state not in (State.COPIED, State.EDITING):
        return {}
    special = {
        Place.INSIDE: {Move.CUT: 0.01},
        Place.DOUBLED: {Move.CUT: 0.01, Move.DELETE: 0.2},
        Place.SPACE: {Move.COMPLETE: 0.03},
        Place.SPACE_AFTER_INITIAL: {Move.COMPLETE: 0.3},
    }
    return _character_weights(place, state) | special[place]


def _acronym_weights(place: Place) -> Weights:
    if place == Place.END:
        return {Move.END_ACRONYM: 1}
    weights = {Move.END_ACRONYM: 1, Move.ACRONYM: 3, Move.DROP: 0.1}
    return weights | {Move.SKIP: 6} if place >= Place.LIGHT_WORD else weights


def _weights_between_words(place: Place, state: State) -> Weights:
    weights = _character_weights(place, state)
    weights[Move.ADD] = {State.ADDED: _AGAIN, State.DROPPED: _REPLACE}.get(state, 0.1)
    if place == Place.END:
        return weights
    weights[Move.ACRONYM] = 0.005
    if place != Place.INITIAL:
        weights[Move.INITIAL] = 0.03
    if place.name.endswith("VARIANTS"):
        weights[Move.VARIANT] = 0.2 if place >= Place.TRADE_WORD else 0.05
    if place >= Place.LIGHT_WORD:
        weights[Move.SKIP] = 0.3
    else:
        usual = 0.3 if place == Place.INITIAL else 0.2 if place >= Place.TRADE_WORD else 0.1
        weights[Move.DROP] = {State.DROPPED: _AGAIN, State.ADDED: _REPLACE}.get(state, usual)
    return weights


@cache
def start_moves(model: str) -> np.ndarray:
    """Probabilities by place, state and move. A state that cannot occur at a place has none."""
    weights_at = _paper_weights if model == "paper" else _extended_weights
    table = np.zeros((len(Place), len(State), len(Move)))
    for place in Place:
        for state in State:
            weights = weights_at(place, state)
            for move, weight in weights.items():
                table[place, state, move] = weight / sum(weights.values())
    return table


@cache
def start_edits(model: str) -> np.ndarray:
    """Pseudocounts of substitutions and insertions."""
    counts = np.zeros(EDITS_SHAPE)
    if model == "paper":
        return counts
    substitutions, insertions = counts
    for letters in _ALIKE.split():
        codes = [ord(letter) for letter in letters]
        substitutions[np.ix_(codes, codes)] += 1 / (len(codes) - 1)
    np.fill_diagonal(substitutions, 0)
    substitutions *= _SUBSTITUTIONS / np.maximum(substitutions.sum(axis=1, keepdims=True), 1)
    for code in range(ord("a"), ord("z") + 1):
        insertions[code, code] += _INSERTIONS
        for letter in _SLIPPED_IN:
            insertions[code, ord(letter)] += _INSERTIONS / len(_SLIPPED_IN)
    return counts
