"""The address bar as a link to the present scenario and view.

The link holds the whole scenario, so it opens in any browser and outlasts the server.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

import streamlit as st

from erviz.data import InputError, Partition, Scenario
from erviz.data.numbered import is_numbered
from erviz.examples.scenarios import EXAMPLES, example
from erviz.io.formats.link import pack, unpack
from erviz.ui.core import kept, simulations, state
from erviz.ui.core.text import literal

SCENARIO, PAIR, GROUPING = "scenario", "pair", "grouping"
SIMULATION, EXAMPLE = "simulation", "example"  # how to make data that is too large for a link
MOST_GROUPED = 100  # aliases whose selected grouping goes into the link


@dataclass
class _Trail:
    """The work that began with one link, or with none, as the visitor last had it."""

    scenario: Scenario | None = None
    unsaved: bool = False


def restore(visit: str = "") -> None:
    """Open the scenario that belongs to this `visit`, which is one arrival at the app.

    A reload, Back and Forward return to a visit, whose kept work is newer than its address. A new
    visit opens what its link holds, or else goes on with the present work. Undo takes either back.
    """
    if kept.get("visit") == visit:
        return
    trails: dict[str, _Trail] = kept.value("trails", dict)
    present = trails.get(kept.get("visit"))
    kept.put("visit", visit)
    if visit not in trails:
        opened = _open_link()
        trails[visit] = _Trail() if opened or present is None else present
    elif (trail := trails[visit]) is not present and trail.scenario is not None:
        space = state.workspace()
        space.open(trail.scenario)
        if trail.unsaved:
            space.mark_saved(Scenario())  # no file holds this one
        _select(space)


def _open_link() -> bool:
    """Open what the address holds. True if that is another scenario than the present one."""
    query = st.query_params
    earlier = state.workspaces().get("explorer")
    if not any(name in query for name in (SCENARIO, SIMULATION, EXAMPLE, PAIR, GROUPING)):
        return False
    try:
        scenario = unpack(query[SCENARIO]) if SCENARIO in query else example()
        if SIMULATION in query:
            scenario = simulations.with_data(scenario, simulations.rerun(query[SIMULATION]))
        elif EXAMPLE in query:
            named = example(query[EXAMPLE])
            scenario = simulations.with_data(scenario, named) if SCENARIO in query else named
    except InputError as error:
        st.warning(literal(error), icon=":material/link_off:")
        return False
    space = state.workspace(start=lambda: scenario)
    if is_other := earlier is not None and _link(earlier.scenario) != _packed(scenario):
        space.open(scenario)
    _select(space)
    return is_other


def _select(space: state.Workspace) -> None:
    """Select the pair and the grouping that the address names."""
    query, aliases = st.query_params, space.scenario.aliases
    pair = query.get_all(PAIR)
    if len(pair) == 2 and set(pair) <= set(aliases):
        space.select_pair(*pair)
    labels = query.get(GROUPING, "").split("-")
    if GROUPING in query and len(labels) == len(aliases):
        space.grouping = Partition.from_labels(aliases, labels)


def publish() -> None:
    """Bring the address bar up to date, and what Back would return to."""
    space = state.workspace()
    trail = kept.get("trails")[kept.get("visit")]
    trail.scenario, trail.unsaved = space.scenario, space.unsaved
    link = _link(space.scenario)
    wanted: dict[str, list[str]] = {
        name: [] for name in (SCENARIO, SIMULATION, EXAMPLE, PAIR, GROUPING)
    }
    if link is not None:
        wanted |= {name: [value] for name, value in link.items() if value != _example_token()}
        wanted[PAIR] = list(space.pair or ())
        if space.grouping is not None and len(space.scenario.aliases) <= MOST_GROUPED:
            labels = space.grouping.labels
            wanted[GROUPING] = ["-".join(str(labels[alias]) for alias in space.scenario.aliases)]
    for name, values in wanted.items():
        if st.query_params.get_all(name) != values:
            if values:
                st.query_params[name] = values
            else:
                del st.query_params[name]


def holds(space: state.Workspace) -> bool:
    """Whether the address holds this workspace's scenario."""
    return space is state.workspace() and _link(space.scenario) is not None


def has_unsaved_work() -> bool:
    """Whether closing the tab would lose changes that neither a file nor the link holds."""
    return any(
        space.unsaved
        and (not holds(space) if space is state.workspace() else space.scenario.uploaded)
        for space in state.workspaces().values()
    )


def announce_work_set_aside() -> None:
    """Say once that another scenario took the place of unsaved work."""
    shared = state.workspace()
    if shared.set_aside is not None:
        title, shared.set_aside = literal(shared.set_aside.title), None
        st.toast(f"Your work on **{title}** is not saved. Undo brings it back.", duration="long")


def share_button() -> None:
    """A button that shows the link, or says why there is none."""
    scenario = state.workspace().scenario
    panel = st.popover("Share", icon=":material/link:", key="share", on_change="rerun")
    if not panel.open:
        return
    if is_from_a_file(scenario):
        panel.markdown("Data from a file never goes into a link. **Save** it and send the file.")
    elif _link(scenario) is None:
        panel.markdown("This scenario is too large for a link. **Save** it and send the file.")
    else:
        query = urlencode({name: st.query_params.get_all(name) for name in st.query_params}, True)
        panel.markdown("This link holds the scenario and the view.")
        panel.code(f"{st.context.url}?{query}".rstrip("?"), language=None, width=420)


def is_from_a_file(scenario: Scenario) -> bool:
    """Whether the scenario holds a visitor's table, which never goes into a link."""
    return scenario.uploaded or not (scenario.mentions is None or is_numbered(scenario.mentions))


def _link(scenario: Scenario) -> dict[str, str] | None:
    """The scenario as a link's parameters, or None if it is from a file or too large."""
    packed, link = st.session_state.get("link", (None, None))
    if packed is not scenario:
        _, link = st.session_state["link"] = scenario, _packed(scenario)
    return link


def _packed(scenario: Scenario) -> dict[str, str] | None:
    if is_from_a_file(scenario):
        return None
    with suppress(InputError):
        return {SCENARIO: pack(scenario)}
    # Link by the recipe only if the data will not fit: another numpy may draw other numbers.
    if origin := _origin(scenario):
        with suppress(InputError):
            return origin | {SCENARIO: pack(simulations.without_data(scenario))}
    return None


def _origin(scenario: Scenario) -> dict[str, str] | None:
    """The link parameter from which the scenario's data can be made again, if there is one."""
    if recipe := simulations.recipe(scenario):
        return {SIMULATION: json.dumps(recipe, separators=(",", ":"))}
    names = {entry.title: name for name, entry in EXAMPLES.items()}
    return {EXAMPLE: names[scenario.title]} if scenario.title in names else None


@cache
def _example_token() -> str:
    return pack(example())
