"""A few records as the scenario: the built-in tables, pasting, and the table to type into."""

import pandas as pd
import streamlit as st
from streamlit import column_config

from erviz.data import Partition, Scenario, limits, natural_key
from erviz.examples.puzzles import PUZZLES, puzzle
from erviz.examples.typed_records import (
    GROUP,
    NUMBERS,
    cells_of,
    is_typed,
    pasted_records,
    with_cells,
)
from erviz.plot import style
from erviz.ui.core import error_display, jobs, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.explorer import built_in
from erviz.ui.explorer.scenario_tables import Delta, editor

WANTED = "records-wanted"
ROW_HEIGHT, HEADER_HEIGHT = 30, 38
BLANK_ROWS = 2  # in sight below the last record
GROUP_HELP = "Rows with the same word here appeared together, as on one shipment or one paper."


def ask_for(name: str | None) -> None:
    """Have `open_wanted` open a built-in table. None takes that back."""
    kept.put(WANTED, name)


def open_wanted(space: Workspace) -> None:
    """Open the table that was asked for. The first one waits for the town's rates to be learnt."""
    if name := kept.get(WANTED):
        label = "Learning from a simulated town"
        if scenario := jobs.run("puzzle", name, lambda _: puzzle(name), label=label):
            jobs.forget("puzzle")
            ask_for(None)
            space.open(scenario)
            st.rerun()


def picker(space: Workspace) -> None:
    """The built-in tables, and a box to paste one into."""
    titles = {name: entry.title for name, entry in PUZZLES.items()}
    title = space.scenario.title if is_typed(space.scenario) else ""
    showing = built_in.showing(space.scenario, titles, puzzle)
    st.selectbox(
        "Table",
        titles,
        format_func=titles.__getitem__,
        placeholder=title or "Pick a table",
        label_visibility="collapsed",
        width=220,
        **bound("puzzle", kept.get(WANTED) or showing, ask_for),
    )

    def paste() -> None:
        with error_display.kept("paste"):
            space.open(pasted_records(st.session_state["pasted"]))
            st.session_state["paste"] = False  # closes the box, which lies over the heatmap

    with (
        st.popover("Paste", icon=":material/content_paste:", key="paste", on_change="rerun"),
        st.form("paste-form", border=False),
    ):
        st.text_area(
            f"A line of headers and up to {limits.TYPED_RECORDS} rows, from a spreadsheet or CSV",
            placeholder="name,born,phone\nIda Quill,1990-04-02,555-201-7744",
            height=200,
            key="pasted",
        )
        st.caption("These rows go into the page's address, so paste nothing private.")
        st.form_submit_button("Use these records", type="primary", on_click=paste)
        error_display.show_kept("paste")


def record_editor(space: Workspace) -> None:
    """The records, and blank rows up to the limit. A row keeps its number whatever is edited."""
    columns = dict.fromkeys(cells_of(space.scenario), column_config.TextColumn())
    columns["_index"] = column_config.TextColumn("", disabled=True, width=36)
    columns[GROUP] = column_config.TextColumn("group", width=60, help=GROUP_HELP)
    shown = min(int(max(space.scenario.aliases, key=int)) + BLANK_ROWS, len(NUMBERS))
    options = {"num_rows": "fixed", "hide_index": False, "row_height": ROW_HEIGHT}
    height = ROW_HEIGHT * shown + HEADER_HEIGHT
    editor(space, "Records", _every_row, with_record_edits, columns, height=height, **options)


def partner_switch(space: Workspace) -> None:
    """Whether the network term counts, where some rows have partners."""
    if space.scenario.links():
        st.toggle(
            "Partners count as evidence",
            help="Rows that deal with the same partner are likelier to be one. Switched off, "
            "a link only keeps its two rows apart.",
            **bound(
                "partners",
                space.scenario.parameters.network != "none",
                lambda is_on: space.set_parameters(network=None if is_on else "none"),
            ),
        )


def _every_row(scenario: Scenario) -> pd.DataFrame:
    cells = cells_of(scenario)
    headers = [*cells.columns.drop(GROUP, errors="ignore"), GROUP]
    return cells.reindex(NUMBERS, columns=headers, fill_value="")


def with_record_edits(base: Scenario, delta: Delta) -> Scenario:
    """The scenario after the edits made to its records."""
    cells = _every_row(base)
    for row, edited in delta["edited_rows"].items():
        for header in edited.keys() & set(cells.columns):
            cells.loc[NUMBERS[row], header] = edited[header] or ""
    return with_cells(base, cells)


def grouped_rows(
    scenario: Scenario, grouping: Partition | None, reference: Partition | None, height: int
) -> None:
    """The records with each cluster's rows together, in its colour."""
    cells = cells_of(scenario)
    colours = style.cluster_colours(grouping, reference) if grouping else {}
    if grouping:
        clusters = sorted(grouping.clusters, key=lambda cluster: min(map(natural_key, cluster)))
        cells = cells.loc[[row for cluster in clusters for row in cluster]]

    def tint(row: pd.Series) -> list[str]:
        colour = colours.get(row.name, style.GREY)
        shade = f"background-color: {style.translucent(colour, 0.3)}"
        return [shade * (colour != style.GREY)] * len(row)

    st.dataframe(
        cells.style.apply(tint, axis=1),
        column_config={"_index": column_config.TextColumn("", width=36), GROUP: "group"},
        row_height=ROW_HEIGHT,
        height=min(height, ROW_HEIGHT * len(cells) + HEADER_HEIGHT),
        alt="The records, with the rows of one cluster together and in one colour",
    )
