"""Finding one's way among the trees, and the picture of the one in hand."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from erviz.plot.forest import MOST_NAMES, forest
from erviz.ui import charts
from erviz.ui.names.growing import Grove
from erviz.ui.text import counted

LISTS = {"trees": "Trees", "edges": "Doubtful edges"}
MOST_ROWS = 50_000  # sent to the browser; a search reaches the rest
_HEIGHT = 316


def picker(
    table: pd.DataFrame,
    columns: dict,
    key: str,
    alt: str,
    on_pick: Callable[[pd.Series], object],
    most: int = _HEIGHT,
) -> None:
    """A sortable table in which a click, or an arrow key, on any cell picks that row."""

    def picked() -> None:
        cells = st.session_state[key].selection.cells
        if cells and cells[0][0] < len(table):
            on_pick(table.iloc[cells[0][0]])

    st.dataframe(
        table[list(columns)].head(MOST_ROWS),
        column_config=columns,
        hide_index=True,
        height=min(most, 28 * len(table) + 36),
        row_height=28,
        placeholder="",
        key=key,
        alt=alt,
        on_select=picked,
        selection_mode="single-cell",
    )
    if len(table) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {len(table):,}. Search to reach the others.")


def chance(label: str, about: str) -> object:
    """A column of probabilities."""
    return st.column_config.NumberColumn(label, format="percent", step=0.01, width=62, help=about)


def navigator(grove: Grove) -> None:
    """A search box over a list of the trees, or of the edges with the least certain first."""

    def searched() -> None:
        if query := st.session_state["find"].strip():
            for name in grove.phylogeny.search(query)["name"].head(1):
                grove.select(name)

    query = st.text_input(
        "Search for a name",
        key="find",
        placeholder="Search for a name",
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=200,
        on_change=searched,
    ).strip()
    name = st.column_config.TextColumn("Name", width=130)
    if query:
        found = _search(grove, query)
        st.caption(f"{counted(len(found), 'name')} found. Clear the box to see every tree.")
        tree = st.column_config.NumberColumn("Tree", width=50)
        if len(found):
            columns = {"name": name, "cluster": tree}
            picker(found, columns, "found", "Names found", lambda row: grove.select(row["name"]))
        return
    listed = st.segmented_control(
        "List",
        LISTS,
        default="trees",
        required=True,
        format_func=LISTS.__getitem__,
        key="listed",
        label_visibility="collapsed",
        width="stretch",
        persist_state="session",
    )
    if listed == "trees":
        columns = {
            "root": st.column_config.TextColumn("Root", width=110),
            "names": st.column_config.NumberColumn("Names", width=56),
            "weakest": chance("Weakest", "The probability of the tree's least certain edge."),
        }
        picker(
            grove.trees,
            columns,
            "tree-list",
            "The trees",
            lambda row: grove.select_tree(row["cluster"]),
        )
    elif len(grove.edges):
        columns = {
            "name": name,
            "probability": chance("Chance", "The probability that this is the name's parent."),
            "parent": st.column_config.TextColumn("Parent", width=130),
        }
        picker(
            grove.edges,
            columns,
            "edge-list",
            "Edges, least certain first",
            lambda row: grove.select(row["name"]),
        )
    else:
        st.caption("Every name stands alone, so there is no edge.")


def _search(grove: Grove, query: str) -> pd.DataFrame:
    known, found = st.session_state.get("search-result", (None, None))
    if known != (grove, query):
        _, found = st.session_state["search-result"] = (grove, query), grove.phylogeny.search(query)
    return found


def picture(grove: Grove) -> None:
    """The whole forest if it is small, and otherwise the selected tree."""
    clusters = grove.trees["cluster"].tolist()
    if len(grove.names) > MOST_NAMES:
        stepper("tree", clusters, grove.cluster, grove.select_tree)
        clusters = [grove.cluster]
    charts.show(
        forest(grove.phylogeny, clusters, selected=grove.selected, width=330),
        alt="Family trees of names. The buttons beside them step through the edges.",
        key="forest",
        on_click=lambda data: grove.select(data[0]),
    )


def legend() -> None:
    """How to read the picture."""
    st.caption(
        "**Click any edge or name** to see its edits. An edge's percentage and width are the "
        "chance of that very parent, which can be low though the tree is right. A larger dot is "
        "a more frequent name, and ◇ is a new entity."
    )


def stepper(noun: str, items: list, current: object, select: Callable) -> None:
    """Where `current` stands among `items`, with buttons for the one before and the one after."""
    place = items.index(current)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"**{noun.capitalize()} {place + 1:,}** of {len(items):,}", width="stretch")
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(
                label,
                key=f"{label.lower()}-{noun}",
                disabled=len(items) == 1,
                on_click=select,
                args=(items[(place + step) % len(items)],),
            )
