"""Sliders for the rates of typed records. The scenario holds them, so Undo and a link do too."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from erviz.data.learnt import Learnt
from erviz.examples import town
from erviz.ui.core import kept
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace

CHANCES = (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)
PEOPLE = (30, 100, 300, 1_000, 3_000, 10_000, 100_000, 1_000_000)
RELATIVES = (0, 0.01, 0.03, 0.1, 0.3, 1, 2, 4)


def rate_sliders(space: Workspace) -> None:
    """The town's size and kinship, and one column's rates at a time."""
    learnt = space.scenario.learnt
    assert learnt is not None
    size, kin = ("People", "Relatives") if town.is_of_people(learnt) else ("Entities", "Kin")
    fields = {rates.name: rates for rates in learnt.fields}

    def slider(
        key: str, label: str, stops: Sequence, now: float, made: Callable[[Any], Learnt], **how: Any
    ) -> None:
        now = now if isinstance(now, int) else float(f"{now:.3g}")
        widget = bound(f"rate-{key}", now, lambda chosen: space.edit(learnt=made(chosen)))
        st.select_slider(label, sorted({*stops, now}), **widget, **how)

    with st.container(horizontal=True, vertical_alignment="bottom", border=True, key="rates"):
        widget = kept.widget("rated-column", next(iter(fields)), among=[*fields])
        name = st.selectbox("In the column", fields, width=140, **widget)
        slider(
            "change",
            "New values",
            CHANCES,
            town.changes(fields[name]),
            lambda chance: town.with_rates(learnt, name, change=chance),
            format_func=_percent,
            help="How often an entity's next row has an unrelated value here, as after a move (ε).",
        )
        slider(
            "slip",
            "Slips",
            CHANCES,
            town.slips(fields[name]),
            lambda chance: town.with_rates(learnt, name, slip=chance),
            format_func=_percent,
            help="How often a value that stays is written otherwise: a typo, a short form.",
        )
        slider(
            "people",
            size,
            PEOPLE,
            learnt.entities,
            lambda count: town.with_people(learnt, count),
            format_func="{:,}".format,
            help="How many there are in all. Among more, two rows are less likely to be one.",
        )
        slider(
            "relatives",
            kin,
            RELATIVES,
            town.relatives(learnt),
            lambda each: town.with_relatives(learnt, each),
            format_func="{:.2g}".format,
            help="How many others share most cells with an entity: a household, the flats of a "
            "building, the products of a line.",
        )


def _percent(chance: float) -> str:
    return f"{100 * chance:.2g}%"
