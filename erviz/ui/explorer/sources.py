"""Where a scenario comes from: the choice of source, the examples and the simulator."""

from typing import Any

import streamlit as st

from erviz.association.model.simulator import DIMENSIONS
from erviz.data import Scenario
from erviz.examples.scenarios import EXAMPLES, example
from erviz.ui.core import error_display, simulations
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.explorer import settings

SOURCES = {"example": "Pick an example", "simulate": "Simulate", "load": "Load files"}
BLANK = "blank"
GRAPHS = {"erdos-renyi": "Even (Erdős–Rényi)", "barabasi-albert": "Hubs (Barabási–Albert)"}
WORLD = {"objects": 7, "edge_probability": 0.3, "rate": 2.5, "concentration": 1, "sigma": 0.5}


def chooser(space: Workspace) -> str:
    """The switch between the sources. Turning to the simulator draws a world at once."""

    def switched() -> None:
        if st.session_state["source"] == "simulate":
            _simulate(space)

    return st.segmented_control(
        "Source",
        SOURCES,
        default="example",
        required=True,
        format_func=SOURCES.__getitem__,
        key="source",
        on_change=switched,
        label_visibility="collapsed",
        bind="query-params",
        persist_state="session",
    )


def example_picker(space: Workspace) -> None:
    """The built-in scenarios, and a blank canvas."""
    titles = {name: entry.title for name, entry in EXAMPLES.items()} | {BLANK: "A blank canvas"}
    showing = [name for name, title in titles.items() if title == space.scenario.title]

    def picked(name: str | None) -> None:
        if name:
            space.open(Scenario() if name == BLANK else example(name))

    st.selectbox(
        "Example",
        titles,
        format_func=titles.__getitem__,
        placeholder=space.scenario.title or "Your own drawing",
        label_visibility="collapsed",
        width=350,
        **bound("example", showing[0] if showing else None, picked),
    )


def simulator(space: Workspace) -> None:
    """Every parameter of the generative model. Each change draws the world again."""
    world = _world(space)

    def binding(name: str) -> dict[str, Any]:
        return bound(f"world-{name}", world[name], lambda value: _simulate(space, **{name: value}))

    with st.container(horizontal=True, vertical_alignment="bottom", border=True, key="simulator"):
        for name in WORLD:
            settings.slider(name, world[name], **binding(name))
        with st.popover("More"):
            st.number_input("Seed", min_value=0, **binding("seed"))
            st.segmented_control(
                "Coordinates (r)", DIMENSIONS, required=True, **binding("dimensions")
            )
            st.radio("Network", GRAPHS, format_func=GRAPHS.__getitem__, **binding("graph"))
            settings.slider("discount", world["discount"], **binding("discount"))
    error_display.show_kept("simulator")


def another_world_button(space: Workspace) -> None:
    """Simulate again with the next seed."""
    seed = _world(space)["seed"]
    st.button(
        f"Next seed ({seed + 1})",
        icon=":material/casino:",
        key="next-seed",
        on_click=lambda: _simulate(space, seed=_world(space)["seed"] + 1),
    )


def _world(space: Workspace) -> dict[str, Any]:
    """The simulator's arguments: those last used or, after following a link, the scenario's."""
    if "world" not in st.session_state:
        world = WORLD | {"seed": 1, "discount": 0, "dimensions": 2, "graph": "erdos-renyi"}
        scenario = space.scenario
        if recipe := simulations.recipe(scenario):
            world |= recipe
        elif scenario.title.startswith("Simulated"):
            carried = {name: getattr(scenario.parameters, name, None) for name in world}
            world |= {name: value for name, value in carried.items() if value is not None}
            world["dimensions"] = scenario.positions.shape[1]
        st.session_state["world"] = world
    return st.session_state["world"]


def _simulate(space: Workspace, **changes: Any) -> None:
    # Refused values stay on the sliders, since the cure may be to move another one.
    _world(space).update(changes)
    with error_display.kept("simulator"):
        space.open(simulations.run(_world(space)))
        st.session_state["truth"] = True
