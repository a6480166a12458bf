"""Which dendrograms are shown and where each is cut. The tab keeps both, and so does a link."""

from contextlib import suppress
from typing import NoReturn

import streamlit as st

from erviz.data import Partition, Scenario
from erviz.ui.core import kept, state
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace

OFFERED = [tenths / 10 for tenths in range(11)]
USUAL = [0.1, 0.2, 0.3]
ALPHA, CUT = "alpha", "cut"


def alphas(label: str) -> list[float]:
    """Draw the choice of α, and give the values in rising order."""
    if (linked := _arrived(ALPHA)) is not None:
        with suppress(ValueError):
            kept.put(ALPHA, sorted({float(text) for text in linked if text} & {*OFFERED}))
    chosen = kept.get(ALPHA, USUAL)
    _publish(ALPHA, [] if chosen == USUAL else [f"{alpha:g}" for alpha in chosen] or [""])
    st.pills(
        label,
        OFFERED,
        selection_mode="multi",
        format_func="{:g}".format,
        label_visibility="collapsed",
        **bound(ALPHA, chosen, lambda picked: kept.put(ALPHA, sorted(picked))),
    )
    return chosen


def cuts(space: Workspace) -> dict[str, int]:
    """The number of clusters at which the visitor left each tree.

    They go when the scenario changes or another grouping is picked, so that the trees follow it.
    """
    if (linked := _arrived(CUT)) is not None:
        with suppress(ValueError):
            cut(space, {name: int(size) for name, size in (text.split("~") for text in linked)})
    made_for, sizes = kept.get(CUT, (None, {}))
    if made_for != (space.revision, space.grouping):
        kept.drop(CUT)
        sizes = {}
    _publish(CUT, [f"{name}~{size}" for name, size in sizes.items()])
    return sizes


def cut(space: Workspace, sizes: dict[str, int]) -> None:
    """Hold the trees at these numbers of clusters."""
    kept.put(CUT, ((space.revision, space.grouping), sizes))


def open_at(scenario: Scenario, grouping: Partition, alpha: float | None) -> NoReturn:
    """Go to the dendrograms, with the tree of `alpha` shown and cut to give `grouping`."""
    space = state.workspace()
    space.open(scenario)
    space.grouping = grouping
    if alpha is not None:
        kept.put(ALPHA, [alpha])
    st.switch_page("pages/dendrograms.py")


def _arrived(name: str) -> list[str] | None:
    """The values in the address, if this session has not yet written its own."""
    values = st.query_params.get_all(name)
    return values if values and f"published-{name}" not in st.session_state else None


def _publish(name: str, values: list[str]) -> None:
    st.session_state[f"published-{name}"] = True
    if not values:
        st.query_params.pop(name, None)
    elif st.query_params.get_all(name) != values:
        st.query_params[name] = values
