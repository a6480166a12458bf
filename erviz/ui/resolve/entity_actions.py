"""Accept an entity, take a row out of it, split it, or merge it with a rival."""

from collections.abc import Callable, Sequence

import streamlit as st

from erviz.association.answers import decisions
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption
from erviz.plot.cell_edits import clipped
from erviz.ui.core import derived
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

MOST_RIVALS = 8


def entity_actions(space: Workspace, posterior: Posterior, near: Neighbourhood) -> None:
    """The buttons for the neighbourhood's first entity."""
    own, *rivals = derived.remembered(
        posterior, ("members", near), lambda: _entities(posterior, near)
    )
    if len(own) > decisions.MOST_MEMBERS:
        return

    def decide(assumptions: list[Assumption]) -> None:
        if tuple(assumptions) != space.scenario.assumptions:
            space.edit(assumptions=assumptions)

    def join(*places: int) -> None:
        decide(decisions.grouping(posterior, space.scenario.assumptions, places))

    if len(own) > 1:
        meaning = "Assume that all its rows are one entity."
        st.button("Accept", key="accept-entity", on_click=join, args=own, help=meaning)
        split_menu(space, posterior, own, decide)
    if rivals:
        with st.popover("Merge with", key="merge-entity"):
            for k, rival in enumerate(rivals):
                label = _label(posterior, rival[0]) + f" and {len(rival) - 1:,} more" * (
                    len(rival) > 1
                )
                st.button(label, key=f"merge-with-{k}", on_click=join, args=(*own, *rival))


def split_menu(
    space: Workspace,
    posterior: Posterior,
    entity: Sequence[int],
    decide: Callable[[list[Assumption]], object],
    title: str = "Split",
) -> None:
    """Choose one row to take out, or several to split off as an entity of their own."""
    with st.popover(title):
        chosen = st.pills(
            "Which rows do not belong?",
            entity,
            format_func=lambda place: _label(posterior, place),
            selection_mode="multi",
            key=f"split-rows--{entity[0]}-{space.revision}",
        )
        rest = [place for place in entity if place not in chosen]

        def split() -> None:
            earlier = space.scenario.assumptions
            if len(chosen) == 1:
                decide(decisions.taking_out(posterior, earlier, chosen[0], entity))
            else:
                decide(decisions.grouping(posterior, earlier, chosen, rest))

        label = f"Split these {len(chosen)} from the other {counted(len(rest), 'row')}"
        st.button(
            label if len(chosen) > 1 else "Take it out",
            key=f"split--{entity[0]}-{space.revision}",
            type="primary",
            disabled=not (chosen and rest),
            on_click=split,
        )


def _entities(posterior: Posterior, near: Neighbourhood) -> list[list[int]]:
    """The members of the first entity, and then of each rival that it could merge with."""
    firsts = {near.grouping.labels[alias]: alias for alias in reversed(near.aliases)}
    aliases = sorted(firsts.values(), key=near.aliases.index)[: MOST_RIVALS + 1]
    own, *rivals = (decisions.members(posterior, decisions.place_of(posterior, x)) for x in aliases)
    small = (x for x in rivals if max(len(x), len(own)) <= decisions.MOST_MEMBERS)
    return [own, *(x for x in small if decisions.may_merge(posterior, [*own, *x]))]


def _label(posterior: Posterior, place: int) -> str:
    mentions = posterior.scenario.mentions
    assert mentions is not None
    name, record = mentions.names[place], mentions.record_ids[place]
    return literal(record if record.startswith(name[:60]) else f"{clipped(name, 60)} ({record})")
