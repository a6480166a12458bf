"""The whole result as a picture, beside the ways to check it."""

from functools import partial

import streamlit as st

from erviz.association.answers.dealings import Dealings, dealings
from erviz.association.answers.posterior import Posterior
from erviz.plot import dealings as network
from erviz.plot.entity_map import boxed, entity_map
from erviz.ui.core import charts, derived, error_display, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted
from erviz.ui.desk.audit import audit_card
from erviz.ui.desk.sitting import sit_down
from erviz.ui.resolve.entity_list import open_entity
from erviz.ui.resolve.result import Result
from erviz.ui.resolve.rules import suggested_rules
from erviz.ui.resolve.scrolling import scroll_to

HEIGHT = 300


def whole_result(space: Workspace, shown: Result) -> None:
    """The network, where rows have partners, and the map."""
    posterior = shown.posterior
    with st.container():
        if found := derived.remembered(posterior, ("dealings",), lambda: dealings(posterior)):
            _network(space, posterior, found)
    picture, checks = st.columns([2.2, 1], gap="medium")
    with picture:
        _map(space, shown)
    with checks:
        st.button(
            "Review the doubts",
            key="open-desk",
            type="primary",
            icon=":material/fact_check:",
            on_click=sit_down,
            args=(space, "review"),
            width="stretch",
            help="One question at a time, answered from the keyboard.",
        )
        audit_card(space, posterior)
        with error_display.shown():
            suggested_rules(space, posterior)


def _open(space: Workspace, clicked: list[str]) -> None:
    open_entity(space, clicked[0])
    scroll_to(space, "entity")


def _map(space: Workspace, shown: Result) -> None:
    figure, left_out = derived.remembered(
        shown.posterior,
        ("map",),
        lambda: (
            entity_map(shown.entities, height=HEIGHT),
            int((~boxed(shown.entities)["drawn"]).sum()),
        ),
    )
    alt = "Every entity, by its number of rows and its doubt"
    charts.show(figure, alt=alt, key="map", on_click=partial(_open, space))
    rest = counted(left_out, "entity", "entities")
    st.caption(
        "Each dot is an entity: click one to open it. A box counts its entities, and its shade "
        "shows their share of the rows." + f" Counted but not drawn: {rest}." * bool(left_out)
    )


def _network(space: Workspace, posterior: Posterior, found: Dealings) -> None:
    places = derived.remembered(posterior, ("places",), lambda: network.places(found))
    with st.container(border=True, key="dealings"):
        picture, ranking = st.columns([1.6, 1], gap="medium")
        with ranking:
            st.markdown("**Who the busiest really are**")
            alt = "The entities with the most dealings, and their rank before resolving"
            figure = network.busiest(found, height=HEIGHT + 60)
            charts.show(figure, alt=alt, key="busiest", on_click=partial(_open, space))
            st.caption("The solid part is the busiest spelling, which is all that showed before.")
        with picture:
            share = st.slider(
                "**Draw the aliases together** into entities",
                0,
                100,
                step=5,
                format="%d%%",
                **kept.widget("drawn-together", 0),
            )
            figure = network.drawing_together(found, places, share / 100, height=HEIGHT + 20)
            alt = "Who deals with whom: aliases, coloured by their entity"
            charts.show(figure, alt=alt, key="together", on_click=partial(_open, space), live=True)
            rest = counted(found.entities_left_out, "entity", "entities")
            st.caption(
                "The busiest entities, a colour each, and their main partners in grey."
                + f" Left out: {rest} and {counted(found.aliases_left_out, 'alias', 'aliases')}."
                * bool(found.aliases_left_out)
            )
