"""Where a scenario comes from: the choice of source, the examples and the simulator."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from erviz.association.model.simulator import DIMENSIONS, simulate
from erviz.data import Scenario
from erviz.data.edits import EDITED
from erviz.examples.puzzles import PUZZLES
from erviz.examples.scenarios import EXAMPLES, example
from erviz.examples.typed_records import is_typed
from erviz.ui.canvas.live.component import MOST_ALIASES
from erviz.ui.core import error_display, kept, simulations
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.explorer import built_in, records, settings

SOURCES = {
    "example": "Pick an example",
    "simulate": "Simulate",
    "records": "Records",
    "load": "Load files",
}
BUILT_IN = {entry.title for entry in EXAMPLES.values()} | {
    entry.title for entry in PUZZLES.values()
}
BLANK = "blank"
GRAPHS = {"erdos-renyi": "Even (Erdős–Rényi)", "barabasi-albert": "Hubs (Barabási–Albert)"}
WORLD = {"objects": 7, "edge_probability": 0.3, "rate": 2.5, "concentration": 1, "sigma": 0.5}
FOLDED = {"seed": 1, "discount": 0, "dimensions": 2, "graph": "erdos-renyi"}
ANALYSIS = ("network", "prior", "newcomers", "method", "effort")  # a new world keeps these
ASSUMED = ("sigma", "concentration", "discount")  # the posterior depends on these too


def chooser(space: Workspace) -> str:
    """The switch between the sources. A world or a table opens by itself if nothing is lost."""

    def switched(source: str) -> None:
        is_free = not has_own_work(space)
        if source == "simulate" and is_free:
            _simulate(space)
        opens = source == "records" and is_free and not is_typed(space.scenario)
        records.ask_for(next(iter(PUZZLES)) if opens else None)

    usual = "records" if is_typed(space.scenario) else "example"
    return st.segmented_control(
        "Source",
        SOURCES,
        required=True,
        format_func=SOURCES.__getitem__,
        label_visibility="collapsed",
        **kept.widget("source", usual, among=SOURCES, linked=True, on_change=switched),
    )


def has_own_work(space: Workspace) -> bool:
    """Whether the scenario holds anything that a new world would not."""
    scenario = space.scenario
    if _is_simulated(scenario):
        changed = scenario.title.endswith(EDITED) or bool(scenario.notes)
    else:
        changed = space.unsaved or scenario.title not in BUILT_IN
    return bool(scenario.aliases and (changed or scenario.uploaded or scenario.assumptions))


def example_picker(space: Workspace) -> None:
    """The built-in scenarios, and a blank canvas."""
    titles = {name: entry.title for name, entry in EXAMPLES.items()}
    showing = built_in.showing(space.scenario, titles, example)
    titles[BLANK] = "A blank canvas"

    def picked(name: str | None) -> None:
        if name:
            blank = (
                Scenario()
                if is_typed(space.scenario)
                else Scenario(parameters=space.scenario.parameters)
            )
            space.open(blank if name == BLANK else example(name))

    st.selectbox(
        "Example",
        titles,
        format_func=titles.__getitem__,
        placeholder=space.scenario.title or "Your own drawing",
        label_visibility="collapsed",
        width=290,
        **bound("example", showing, picked),
    )


def simulator(space: Workspace) -> None:
    """Every parameter of the generative model. A change draws a new world, unless work would go."""
    world = _world(space)

    def change(name: str, value: Any) -> None:
        if not has_own_work(space):
            _simulate(space, **{name: value})
        elif name in ASSUMED and space.scenario.mentions is None:
            with error_display.kept("simulator"):
                space.set_parameters(**{name: value})
        else:
            kept.put("next-world", kept.get("next-world", {}) | {name: value})

    def binding(name: str) -> dict[str, Any]:
        return bound(f"world-{name}", world[name], partial(change, name))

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
    if has_own_work(space):
        weighed = (
            "σ and θ weigh it again, and the other" if space.scenario.mentions is None else "These"
        )
        st.caption(f"Your work stays. {weighed} settings wait for **Draw a world**.")
    error_display.show_kept("simulator")


def another_world_button(space: Workspace) -> None:
    """Simulate again with the next seed or, over other work, with the settings as they stand."""
    simulated = _is_simulated(space.scenario) and not has_own_work(space)
    st.button(
        f"Next seed ({_world(space)['seed'] + 1})" if simulated else "Draw a world",
        icon=":material/casino:",
        type="secondary" if simulated else "primary",
        help=None if simulated else "It takes this scenario's place. Undo brings that back.",
        key="next-seed",
        on_click=lambda: _simulate(space, seed=_world(space)["seed"] + simulated),
    )


def anchors(space: Workspace) -> np.ndarray | None:
    """Where each alias's object lies, if another σ would do no more than scale their distances."""
    scenario, world = space.scenario, _world(space)
    if scenario.world is None or has_own_work(space) or len(scenario.aliases) > MOST_ALIASES:
        return None
    if simulations.recipe(scenario) != world:
        return None
    if _analysed_like(scenario, simulate(**world)).parameters != scenario.parameters:
        return None
    return np.array(scenario.world.positions)[list(scenario.world.owners)]


def _is_simulated(scenario: Scenario) -> bool:
    return scenario.title.startswith("Simulated") and scenario.parameters.objects is not None


def _world(space: Workspace) -> dict[str, Any]:
    """The simulator's arguments. Those that the scenario has are the scenario's."""
    scenario = space.scenario
    world = WORLD | FOLDED | simulations.latest()
    if _is_simulated(scenario):
        world |= {"seed": scenario.parameters.seed, "dimensions": scenario.positions.shape[1]}
    in_force = {name: getattr(scenario.parameters, name) for name in (*WORLD, "discount")}
    world |= simulations.recipe(scenario) or {}
    world |= {name: value for name, value in in_force.items() if value is not None}
    if has_own_work(space):
        return world | kept.get("next-world", {})
    revision, refused = kept.get("refused-world", (None, None))
    return refused if revision == space.revision else world


def _simulate(space: Workspace, **changes: Any) -> None:
    world = _world(space) | changes
    # Refused values stay on the sliders, since the cure may be to move another one.
    kept.put("refused-world", (space.revision, world))
    with error_display.kept("simulator"):
        space.open(_analysed_like(space.scenario, simulations.run(world)))
        kept.drop("next-world")


def _analysed_like(old: Scenario, new: Scenario) -> Scenario:
    if is_typed(old):  # records offer no choice of network term
        return new
    choices = {name: getattr(old.parameters, name) for name in ANALYSIS}
    return new.replace(parameters=replace(new.parameters, **choices))
