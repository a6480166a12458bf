"""The address bar as a link to the present scenario and view, and a warning where it cannot be.

The link holds the whole scenario, so the server stores nothing and a reload loses nothing.
"""

from contextlib import suppress
from functools import cache
from urllib.parse import urlencode

import streamlit as st

from erviz.data import InputError, Partition, Scenario
from erviz.examples.scenarios import example
from erviz.io.link import pack, unpack
from erviz.ui import state
from erviz.ui.text import literal

SCENARIO, PAIR, GROUPING = "scenario", "pair", "grouping"
MOST_GROUPED = 100  # aliases whose selected grouping goes into the link

_WARN_ON_LEAVING = """
export default function ({data}) {
  window.onbeforeunload = data.unsaved ? event => event.preventDefault() : null
}
"""


def restore() -> None:
    """On a visitor's first page, open what their link holds."""
    if st.session_state.get("arrived"):
        return
    st.session_state["arrived"] = True
    query = st.query_params
    try:
        scenario = unpack(query[SCENARIO]) if SCENARIO in query else example()
    except InputError as error:
        st.warning(literal(error), icon=":material/link_off:")
        return
    space = state.workspace(start=lambda: scenario)
    pair = query.get_all(PAIR)
    if len(pair) == 2 and set(pair) <= set(scenario.aliases):
        space.select_pair(*pair)
    labels = query.get(GROUPING, "").split("-")
    if GROUPING in query and len(labels) == len(scenario.aliases):
        space.grouping = Partition.from_labels(scenario.aliases, labels)


def publish() -> None:
    """Bring the address bar up to date."""
    space = state.workspace()
    token = _token(space.scenario)
    wanted: dict[str, list[str]] = {SCENARIO: [], PAIR: [], GROUPING: []}
    if token is not None:
        wanted[SCENARIO] = [token] if token != _example_token() else []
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


def guard_unsaved_work() -> None:
    """Have the browser ask before it leaves changes that neither a file nor the link holds."""
    shared = state.workspace()
    unsaved = any(
        space.unsaved
        and (_token(space.scenario) is None if space is shared else space.scenario.uploaded)
        for space in state.workspaces().values()
    )
    mount = st.components.v2.component("erviz_unsaved_work", js=_WARN_ON_LEAVING)
    mount(key="unseen-guard", data={"unsaved": unsaved})


def share_button() -> None:
    """A button that shows the link, or says why there is none."""
    scenario = state.workspace().scenario
    panel = st.popover("Share", icon=":material/link:", key="share", on_change="rerun")
    if not panel.open:
        return
    if scenario.uploaded or scenario.mentions is not None:
        panel.markdown("Data from a file never goes into a link. **Save** it and send the file.")
    elif _token(scenario) is None:
        panel.markdown("This scenario is too large for a link. **Save** it and send the file.")
    else:
        query = urlencode({name: st.query_params.get_all(name) for name in st.query_params}, True)
        panel.markdown("This link holds the scenario and the view. Nothing is kept on the server.")
        panel.code(f"{st.context.url}?{query}".rstrip("?"), language=None, width=420)


def _token(scenario: Scenario) -> str | None:
    """The scenario as part of a link, or None if it is from a file or too large."""
    packed, token = st.session_state.get("link-token", (None, None))
    if packed is not scenario:
        token = None
        if not scenario.uploaded and scenario.mentions is None:
            with suppress(InputError):
                token = pack(scenario)
        st.session_state["link-token"] = scenario, token
    return token


@cache
def _example_token() -> str:
    return pack(example())
