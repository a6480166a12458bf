"""The two boxes that choose a pair, and the buttons that assume something of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption
from erviz.data.naming import record_place
from erviz.ui.core import derived, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal
from erviz.ui.whatif.assumptions import assume
from erviz.ui.whatif.picker import alias_picker, leader, shown_name

Pair = tuple[str, str]


def pair_row(space: Workspace, posterior: Posterior, pair: Pair, options: Sequence[str]) -> bool:
    """False if the boxes hold two ways to write one alias, which leaves nothing to explain."""
    memory = f"{space.name}-written-pair"
    about, written = kept.get(memory, (None, None))
    if about != pair or not derived.knows(posterior, *written):
        written = pair
    as_one = leader(posterior, written[0]) == leader(posterior, written[1])

    def pick(side: int, name: str) -> None:
        other = written[1 - side]
        if name == other:  # picking the other one's alias swaps the two
            other = written[side]
        now = (other, name) if side else (name, other)
        a, b = (leader(posterior, name) for name in now)
        space.select_pair(*(pair if a == b else (a, b)))
        kept.put(memory, (space.pair, now))

    def decide(kind: str) -> None:
        if not as_one:
            space.select_pair(*pair)  # or the next most doubtful pair would take its place
            assume(space, kind, *pair)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for side, order in enumerate(("first", "second")):
            alias_picker(
                posterior,
                f"The {order} alias of the pair",
                options,
                written[side],
                key=f"pair-{order}",
                on_pick=partial(pick, side),
            )
        for kind in ("same", "different"):
            st.button(f"Assume {kind}", key=f"assume-{kind}", on_click=decide, args=(kind,))
    if as_one:
        _read_as_one(space, posterior, written)
    return not as_one


def _read_as_one(space: Workspace, posterior: Posterior, written: Pair) -> None:
    a, b = (f"**{literal(shown_name(posterior, name))}**" for name in written)
    rows = derived.remembered(posterior, ("rows of", *written), lambda: _rows(posterior, written))
    cure = "To part them, switch **Namesakes** on and assume that their rows are different."
    st.info(
        f"These are read as one name: {a} and {b}. So they are one entity from the start, and "
        f"there is nothing to weigh or assume. {cure if rows else ''}",
        icon=":material/link:",
    )

    def part(a: str, b: str) -> None:
        scenario = space.scenario
        space.edit(
            parameters=replace(scenario.parameters, namesakes=True),
            assumptions=[*scenario.assumptions, Assumption("different", a, b)],
        )
        space.select_pair(a, b)

    if rows:
        first, second = (literal(shown_name(posterior, row)) for row in rows)
        st.button(f"Part {first} from {second}", key="part-rows", on_click=part, args=rows)


def _rows(posterior: Posterior, written: Pair) -> Pair | None:
    """A record id for each of the two, if they are on two rows."""
    mentions = posterior.scenario.mentions
    if mentions is None:
        return None
    ids = []
    for name in written:
        place = record_place(mentions, name)
        places = np.flatnonzero(mentions.names == name) if place is None else [place]
        ids += mentions.record_ids[places[:1]].tolist()
    return (ids[0], ids[1]) if len(set(ids)) == 2 else None
