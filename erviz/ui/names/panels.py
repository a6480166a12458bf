"""The page's smaller panels: downloads, what was learnt, and adding names."""

import streamlit as st

from erviz.io.output import csv_bytes, xlsx_bytes
from erviz.plot import learning
from erviz.ui.core import charts, error_display
from erviz.ui.names import reading, tree_fitting
from erviz.ui.names.edges import NEW
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.widgets import chance, picker

_ADDING = {"added-text": "Type", "added-file": "Upload"}


def downloads(viewed: ForestView) -> None:
    """Every export. Each is made only when its button is pressed."""
    rows, fitted = (viewed.original or viewed).phylogeny, viewed.phylogeny
    files = {
        "Your rows with their parents, CSV": ("names.csv", lambda: csv_bytes(rows.table())),
        "Your rows with their parents, Excel": ("names.xlsx", lambda: xlsx_bytes(rows.table())),
        "The added rows, CSV": ("added-names.csv", lambda: csv_bytes(fitted.table())),
        "The trees, Newick": ("trees.nwk", lambda: fitted.newick().encode()),
        "One row a tree, CSV": ("trees.csv", lambda: csv_bytes(viewed.trees)),
        "One row an edge, CSV": ("edges.csv", lambda: csv_bytes(viewed.edges)),
        "The learnt edits, CSV": ("edits.csv", lambda: csv_bytes(fitted.edits())),
        "The model, to upload later": ("name-model.json", fitted.to_bytes),
    }
    with st.popover("Download", icon=":material/download:"):
        for label, (name, make) in files.items():
            if viewed.original or name != "added-names.csv":
                st.download_button(label, make, name, on_click="ignore", width="stretch")


def learnt(viewed: ForestView) -> None:
    """The EM curve, and the moves and edits that EM found in this list."""
    fitted = viewed.phylogeny
    curve, moves, edits = st.columns(3, gap="medium")
    with curve:
        st.markdown("**The list becomes more probable**")
        charts.show(learning.em_curve(fitted), alt="Log-likelihood by round of EM", key="em")
        st.caption("Each round weighs all possible trees, then learns from their edges' edits.")
    with moves:
        st.markdown("**How these names change**")
        charts.show(
            learning.moves(fitted), alt="Each move's probability, before and after", key="moves"
        )
        st.caption("A short list moves the start values only a little.")
    with edits:
        st.markdown("**The commonest character edits**")
        if fitted.edits().empty:
            st.caption("No character edit was found in these names.")
        else:
            charts.show(learning.edits(fitted), alt="Expected counts of edits", key="edits")
            st.caption("An edit counts by the probability of the edges that use it.")


def adding(viewed: ForestView) -> None:
    """Attach new names to the trees as they stand."""
    st.markdown(
        "Each new name takes its most probable parent, or starts a tree. Nothing is learnt again "
        "and no edge moves. To add names another day, download the model and upload it then."
    )
    given, results = st.columns(2, gap="medium")
    with given, error_display.shown():
        way = st.segmented_control(
            "Way to add names",
            _ADDING,
            default="added-text",
            required=True,
            format_func=_ADDING.__getitem__,
            key="adding",
            label_visibility="collapsed",
        )
        if way == "added-text":
            bag = reading.pasted(way, "New names, one a line", "Attach", "Barak Obamma\nJoe Biden")
        else:
            bag = reading.uploaded(way, "A list of new names")
        if bag and bag is not st.session_state.get("last-added"):
            st.session_state["last-added"] = bag
            tree_fitting.add_names(viewed, bag.names)
            st.rerun()
    if viewed.original:
        with results:
            _added(viewed)


def _added(viewed: ForestView) -> None:
    def show(name: str) -> None:
        viewed.select(name)
        st.session_state["view"] = "Trees"

    added = viewed.names[viewed.names.index.isin(viewed.phylogeny.rows.names)].reset_index()
    columns = {
        "name": st.column_config.TextColumn("Added name"),
        "parent": st.column_config.TextColumn("Parent"),
        "parent_probability": chance("Chance", "The probability of that parent."),
        "cluster": st.column_config.NumberColumn("Tree", width=50),
    }
    added["parent"] = added["parent"].replace("", NEW)
    picker(added, columns, "added", "The added names and their parents", show, about=viewed)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a name to see it in its tree.", width="stretch")
        st.button("Remove them", on_click=tree_fitting.add_names, args=(viewed, None))
