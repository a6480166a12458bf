"""Keeping the ids of an earlier result, and what has changed since."""

import pandas as pd
import streamlit as st

import erviz
from erviz.io.source import File
from erviz.ui.core import derived, error_display, uploads
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted
from erviz.ui.resolve import steps
from erviz.ui.resolve.entity_list import open_entity
from erviz.ui.resolve.result import Result
from erviz.upkeep.stable_ids import CHANGES

MOST_LISTED = 1_000
MEANINGS = {
    "new": "Entities that have none of the earlier rows. Each gets a fresh id.",
    "split": "Parts that left an earlier entity. Its largest part keeps the id.",
    "merged": "Earlier ids whose rows joined a larger entity.",
    "gone": "Earlier ids that have no row left. They are never given again.",
    "grew": "Entities that kept their id and gained rows.",
    "shrank": "Entities that kept their id and lost rows.",
    "changed": "Entities that kept their id, and both gained and lost rows.",
}


def earlier_result_uploader(space: Workspace) -> None:
    """Take the ids of an exported result, or the ids and the work of a saved session."""

    def follow(file: File) -> None:
        steps.start(
            space,
            "Finding the earlier rows",
            lambda scenario, progress, notify: erviz.resolve(
                scenario, previous=file, notify=notify, progress=progress
            ),
            f"The entities keep the ids of {file.name}.",
        )

    st.markdown(
        "Give the table that you exported last time, and the entities keep their ids. "
        "A saved session also brings its answers and what was learnt."
    )
    uploads.uploader("previous", "An earlier result or session", on_upload=follow)
    error_display.show_kept("previous")


def changes(space: Workspace, shown: Result) -> None:
    """What is new, merged, split and gone, if the result follows an earlier one."""
    posterior = shown.posterior
    if not (posterior.scenario.ids and posterior.scenario.ids.last_time):
        return
    table = derived.worked_out(
        posterior, ("id changes",), lambda _: _named(shown), label="Comparing with last time"
    )
    if table is None:
        return
    counts = table.drop_duplicates(["change", "counted"])["change"].value_counts()
    with st.container(border=True, key="last-time"):
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.markdown("**Since last time**", width="content")
            for change in CHANGES:
                number = f"{counts.get(change, 0):,}"
                st.metric(change.capitalize(), number, help=MEANINGS[change], width="content")
        if table.empty:
            st.caption("Every entity has the id and the rows that it had.")
            return
        with st.expander(f"The {counted(len(table), 'change')}", type="compact"):
            _listed(space, table)


def _named(shown: Result) -> pd.DataFrame:
    table, entities = shown.posterior.id_changes(), shown.entities.set_index("cluster")
    aliases = table["cluster"].map(entities["alias"])
    is_lost = table["change"].isin(["merged", "gone"])
    return table.assign(alias=aliases, counted=table["previous"].where(is_lost, table["cluster"]))


def _listed(space: Workspace, table: pd.DataFrame) -> None:
    key = f"id-changes-{space.revision}"

    def chosen() -> None:
        for alias in table["alias"].iloc[st.session_state[key].selection.rows].dropna():
            open_entity(space, alias)

    st.dataframe(
        table[["change", "cluster", "previous", "canonical"]].head(MOST_LISTED),
        column_config={"cluster": "id now", "previous": "id before", "canonical": "name"},
        hide_index=True,
        row_height=30,
        placeholder="",
        key=key,
        on_select=chosen,
        selection_mode="single-row",
        alt="The entities that differ from the earlier result",
    )
    rest = len(table) - MOST_LISTED
    st.caption(
        "Tick a row to open its entity."
        + f" Left out: {rest:,}, which **Export** has." * (rest > 0)
    )
