"""What each model believes about mutations before it has seen any."""

from functools import cache

import numpy as np

from erviz.strings.moves import EDITS_SHAPE, Move, Place, State

C = dict(
    edit=0.02,
    e_edit=0.15,
    e_copy=0.3,
    e_stay=0.3,
    drop_first=0.1,
    drop=0.1,
    drop_last=0.1,
    drop_trade=0.2,
    drop_init=0.3,
    skip=0.3,
    add_first=0.1,
    add=0.1,
    add_last=0.1,
    again=0.2,
    replace=0.02,
    cut=0.01,
    complete=0.01,
    complete_init=0.3,
    initial=0.03,
    acr=0.005,
    acr_go=3.0,
    variant=0.05,
    variant_light=0.2,
    order=0.05,
    order2=0.025,
    double=0.2,
    first_edit=1.0,
    space_del=1.0,
    vowel=1.0,
    sim=50.0,
    ins_prior=30.0,
    e_word=1.0,
    post_edit=1.0,
    e_cut=1.0,
)
_ALIKE = (
    "aeiouy",
    "ijy",
    "ckq",
    "csz",
    "fvw",
    "uvw",
    "dt",
    "bp",
    "bv",
    "gj",
    "gh",
    "gk",
    "mn",
    "xsk",
    "jzh",
)


def _extended_weights(place: Place, state: State) -> dict[Move, float]:
    if place < Place.END:
        orders = {Move.KEEP_ORDER: 1.0}
        if place == Place.TWO_WORDS:
            orders[Move.LAST_WORD_FIRST] = C["order"]
        if place == Place.MORE_WORDS:
            orders |= {Move.LAST_WORD_FIRST: C["order2"], Move.FIRST_WORD_LAST: C["order2"]}
        return orders if state == State.BEGIN else {}
    between_words = place == Place.END or place >= Place.INITIAL
    at_space = place in (Place.SPACE, Place.SPACE_AFTER_INITIAL)
    if state == State.ADDING:
        return {}
    if (
        not between_words
        and state not in (State.COPIED, State.EDITING)
        and not (at_space and state == State.DROPPED)
    ):
        return {}
    if state == State.ACRONYM:
        if place == Place.END:
            return {Move.END_ACRONYM: 1}
        w = {Move.END_ACRONYM: 1.0, Move.ACRONYM: C["acr_go"], Move.DROP: 0.1}
        if place >= Place.LIGHT_WORD:
            w[Move.SKIP] = 2 * C["acr_go"]
        return w
    editing = state == State.EDITING
    edit = C["e_edit"] if editing else C["edit"] * (C["first_edit"] if between_words else 1)
    if state in (State.DROPPED, State.ADDED):
        edit *= C["post_edit"]
    add = {State.BEGIN: C["add_first"], State.ADDED: C["again"], State.DROPPED: C["replace"]}.get(
        state, C["add_last"] if place == Place.END else C["add"]
    )
    if editing:
        add *= C["e_word"]
    if place == Place.END:
        return {Move.STOP: 1, Move.INSERT: edit, Move.ADD: add}
    w = {Move.COPY: 1.0, Move.SUBSTITUTE: edit, Move.DELETE: edit, Move.INSERT: edit}
    if editing:
        w |= {Move.COPY: C["e_copy"], Move.COPY_IN_REGION: C["e_stay"]}
    cut = C["e_cut"] if editing else 1
    if at_space:
        w[Move.DELETE] *= C["space_del"]
        if state == State.DROPPED:
            return {Move.COPY: 1.0}
        w[Move.COMPLETE] = (
            C["complete_init"] if place == Place.SPACE_AFTER_INITIAL else C["complete"] * cut
        )
    elif not between_words:
        w[Move.CUT] = C["cut"] * cut
        if place == Place.DOUBLED:
            w[Move.DELETE] = C["double"]
    else:
        w[Move.ADD] = add
        w[Move.ACRONYM] = C["acr"]
        if place != Place.INITIAL:
            w[Move.INITIAL] = C["initial"]
        if place.name.endswith("VARIANTS"):
            w[Move.VARIANT] = C["variant_light"] if place >= Place.TRADE_WORD else C["variant"]
        if place >= Place.LIGHT_WORD:
            w[Move.SKIP] = C["skip"]
        else:
            drop = (
                C["drop_trade"]
                if place >= Place.TRADE_WORD
                else C["drop_last"]
                if place >= Place.LAST_WORD
                else C["drop_init"]
                if place == Place.INITIAL
                else C["drop_first"]
                if state == State.BEGIN
                else C["drop"]
            )
            w[Move.DROP] = {State.ADDED: C["replace"], State.DROPPED: C["again"]}.get(
                state, drop * (C["e_word"] if editing else 1)
            )
    return w


def _paper_weights(place: Place, state: State) -> dict[Move, float]:
    if place == Place.FIXED_ORDER and state == State.BEGIN:
        return {Move.KEEP_ORDER: 1}
    if place not in (Place.INSIDE, Place.END) or state not in (State.COPIED, State.EDITING):
        return {}
    edit = 0.15 if state == State.EDITING else 0.02
    if place == Place.END:
        return {Move.STOP: 1, Move.INSERT: edit}
    copies = (
        {Move.COPY: 0.3, Move.COPY_IN_REGION: 0.3} if state == State.EDITING else {Move.COPY: 1}
    )
    return copies | dict.fromkeys((Move.SUBSTITUTE, Move.DELETE, Move.INSERT), edit)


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
    for letters in _ALIKE:
        codes = [ord(letter) for letter in letters]
        substitutions[np.ix_(codes, codes)] += 1 / (len(codes) - 1)
    np.fill_diagonal(substitutions, 0)
    substitutions *= C["sim"] / np.maximum(substitutions.sum(axis=1, keepdims=True), 1)
    for code in range(ord("a"), ord("z") + 1):
        insertions[code, code] += C["ins_prior"] / 2
        for letter in "aeiouyh":
            insertions[code, ord(letter)] += C["ins_prior"] * C["vowel"] / 14
    return counts
