"""Finding one's way among the trees, and the picture of the one in hand."""

import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from erviz.plot.forest import MOST_NAMES, name_trees
from erviz.ui.core import charts, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.text import counted
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.widgets import chance, picker, stepper

LISTS = {"trees": "Trees", "edges": "Doubtful edges"}


def navigator(viewed: ForestView) -> None:
    """A search box over a list of the trees, or of the edges with the least certain first."""

    def searched(text: str) -> None:
        kept.put("names-search", (viewed.bag.identity, text.strip()))
        if text.strip():
            for name in viewed.search(text.strip())["name"].head(1):
                viewed.select(name)

    query = _query(viewed)
    st.text_input(
        "Search for a name",
        placeholder="Search for a name",
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=200,
        **bound("find", query, searched),
    )
    if query:
        _found(viewed, query)
        return
    listed = st.segmented_control(
        "List",
        LISTS,
        required=True,
        format_func=LISTS.__getitem__,
        label_visibility="collapsed",
        width="stretch",
        **kept.widget("names-listed", "trees"),
    )
    doubted = viewed.bag.identity if listed == "edges" else None
    if doubted and doubted != kept.get("names-doubted") and len(viewed.edges):
        viewed.select(viewed.edges["name"].iloc[0])  # the list was just opened
    kept.put("names-doubted", doubted)
    (_trees if listed == "trees" else _edges)(viewed)


def route(viewed: ForestView) -> tuple[str, list[str]]:
    """What Next steps through: the doubtful edges while they are listed, or else the picture's."""
    if kept.get("names-listed") == "edges" and not _query(viewed) and len(viewed.edges):
        return "Doubtful edge", viewed.edges["name"].tolist()
    return "Edge", viewed.names_in_view()


def _query(viewed: ForestView) -> str:
    identity, query = kept.get("names-search", (None, ""))
    return query if identity == viewed.bag.identity else ""


def _found(viewed: ForestView, query: str) -> None:
    found = viewed.search(query)
    st.caption(f"{counted(len(found), 'name')} found. Clear the box to see every tree.")
    columns = {"name": TextColumn("Name", width=150), "cluster": NumberColumn("Tree", width=55)}
    if len(found):
        picker(
            found,
            columns,
            "found",
            "Names found",
            viewed.select,
            about=(viewed, query),
            current=viewed.selected,
        )


def _trees(viewed: ForestView) -> None:
    columns = {
        "root": TextColumn("Root", width=100),
        "names": NumberColumn("Names", width=56),
        "weakest": chance("Weakest", "The probability of the tree's least certain edge."),
    }
    picker(
        viewed.trees,
        columns,
        "trees",
        "The trees",
        viewed.select_tree,
        gives="cluster",
        about=viewed,
        current=viewed.cluster,
    )


def _edges(viewed: ForestView) -> None:
    if viewed.edges.empty:
        st.caption("Every name stands alone, so there is no edge.")
        return
    columns = {
        "probability": chance("Chance", "The probability of the name's parent."),
        "name": TextColumn("Edge into", width=140),
    }
    picker(
        viewed.edges,
        columns,
        "edges",
        "Edges, least certain first",
        viewed.select,
        about=viewed,
        current=viewed.selected,
    )


def picture(viewed: ForestView) -> None:
    """The whole forest if it is small, and otherwise the selected tree."""
    if not viewed.is_small:
        stepper("tree", viewed.trees["cluster"].tolist(), viewed.cluster, viewed.select_tree)
    names = viewed.names_in_view()
    if len(names) > MOST_NAMES:
        starts = names[::MOST_NAMES]
        stepper("part", starts, starts[names.index(viewed.selected) // MOST_NAMES], viewed.select)
    charts.show(
        name_trees(
            viewed.phylogeny, viewed.clusters_in_view(), selected=viewed.selected, width=330
        ),
        alt="Family trees of names. The buttons beside them step through the edges.",
        key="forest",
        on_click=lambda data: viewed.select(data[0]),
    )


def legend() -> None:
    """How to read the picture."""
    st.caption(
        "**Click any edge or name** to see its edits. An edge's percentage and width are the "
        "chance of that very parent, which can be low though the tree is right. A larger dot is "
        "a more frequent name, and ◇ is a new entity."
    )
