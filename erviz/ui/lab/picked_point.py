"""The scenario behind a point that was clicked, and the table behind a study."""

import pandas as pd
import streamlit as st

from erviz.data.plurals import counted
from erviz.experiments.baselines import baseline_grouping
from erviz.experiments.methods import NETWORK_TERMS, alpha_of, method_label
from erviz.experiments.summaries import scenario_of, setting_of
from erviz.io.output import csv_bytes
from erviz.plot.network import network
from erviz.plot.style import percent
from erviz.plot.world import world
from erviz.ui.core import charts, state
from erviz.ui.explorer import tree_choices
from erviz.ui.lab import controls

FACTS = {
    "entropy_bits": lambda bits: f"entropy {bits:.1f} bits",
    "truth_probability": lambda p: f"probability of the truth {percent(p)}",
    "f1": lambda f1: f"F1 {f1:.2f}",
    "pair_gap": lambda gap: f"(13) moves a pair by {100 * gap:.1f} percentage points",
}


def pick(row: pd.Series) -> None:
    """From a chart's callback: open the scenario of this row."""
    st.session_state["specimen"] = row
    st.session_state["specimen-waiting"] = True


def show_if_waiting() -> None:
    """From a chart that is still filling in, which runs apart from the page: run the page."""
    if st.session_state.get("specimen-waiting"):
        st.rerun()


def show() -> None:
    """Draw the picked scenario over the page, if there is one."""
    st.session_state["specimen-waiting"] = False
    if (row := st.session_state.get("specimen")) is not None:
        _dialog(row)


def chart_key(name: str) -> str:
    """A key that changes when the dialog closes, so that the same point can be clicked again."""
    return f"{name}-{st.session_state.get('specimens-seen', 0)}"


def offer_table(table: pd.DataFrame, name: str) -> None:
    """A button that saves a study's rows."""
    st.download_button(
        f"Save the table ({counted(len(table), 'row')})",
        lambda: csv_bytes(table),
        f"{name}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _close() -> None:
    st.session_state["specimen"] = None
    st.session_state["specimens-seen"] = st.session_state.get("specimens-seen", 0) + 1


@st.dialog("A scenario from this point", width="large", on_dismiss=_close)
def _dialog(row: pd.Series) -> None:
    scenario = scenario_of(row)
    facts = [say(row[name]) for name, say in FACTS.items() if pd.notna(row.get(name))]
    by = f"{method_label(row['method'])}: " if "method" in row else ""
    estimated = " (estimated by sampling)" if row.get("sampled") else ""
    world_of = controls.described(setting_of(row))
    st.markdown(
        f"**{len(scenario.aliases)} aliases**, with {world_of} {by}{', '.join(facts)}{estimated}."
    )
    seen, hidden = st.columns(2)
    with seen:
        st.caption("What the analyst sees")
        charts.show(network(scenario, height=340), alt="Aliases and transactions", key="seen")
    with hidden:
        st.caption("The hidden truth: objects (squares) and their aliases")
        charts.show(world(scenario, height=340), alt="The hidden objects", key="hidden")
    if st.button("Open in the explorer", type="primary", icon=":material/open_in_new:"):
        _close()
        if row.get("method", NETWORK_TERMS[0]) not in NETWORK_TERMS:
            alpha = alpha_of(row["method"])
            grouping = baseline_grouping(scenario, alpha, setting_of(row))
            tree_choices.open_at(scenario, grouping, alpha)
        state.open_in_explorer(scenario, "associations")
