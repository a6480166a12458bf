"""The page's smaller panels: downloads, what was learnt, and adding names."""

import streamlit as st

from erviz.io.output import csv_bytes, xlsx_bytes
from erviz.plot import learning
from erviz.ui import charts, problems
from erviz.ui.names import growing, reading
from erviz.ui.names.edges import NEW
from erviz.ui.names.grove import Grove
from erviz.ui.names.widgets import chance, picker

_ADDING = {"added-text": "Type", "added-file": "Upload"}


def downloads(grove: Grove) -> None:
    """Every export. Each is made only when its button is pressed."""
    rows, fitted = (grove.original or grove).phylogeny, grove.phylogeny
    files = {
        "Your rows with their parents, CSV": ("names.csv", lambda: csv_bytes(rows.table())),
        "Your rows with their parents, Excel": ("names.xlsx", lambda: xlsx_bytes(rows.table())),
        "The added rows, CSV": ("added-names.csv", lambda: csv_bytes(fitted.table())),
        "The trees, Newick": ("trees.nwk", lambda: fitted.newick().encode()),
        "One row a tree, CSV": ("trees.csv", lambda: csv_bytes(grove.trees)),
        "One row an edge, CSV": ("edges.csv", lambda: csv_bytes(grove.edges)),
        "The learnt edits, CSV": ("edits.csv", lambda: csv_bytes(fitted.edits())),
        "The model, to upload later": ("name-model.json", fitted.to_bytes),
    }
    with st.popover("Download", icon=":material/download:"):
        for label, (name, make) in files.items():
            if grove.original or name != "added-names.csv":
                st.download_button(label, make, name, on_click="ignore", width="stretch")


def learnt(grove: Grove) -> None:
    """The EM curve, and the moves and edits that EM found in this list."""
    fitted = grove.phylogeny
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


def adding(grove: Grove) -> None:
    """Attach new names to the trees as they stand."""
    st.markdown(
        "Each new name takes its most probable parent, or starts a tree. Nothing is learnt again "
        "and no edge moves. To add names another day, download the model and upload it then."
    )
    given, results = st.columns(2, gap="medium")
    with given, problems.shown():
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
            growing.add_names(grove, bag.names)
            st.rerun()
    if grove.original:
        with results:
            _added(grove)


def _added(grove: Grove) -> None:
    def show(name: str) -> None:
        grove.select(name)
        st.session_state["view"] = "Trees"

    added = grove.names[grove.names.index.isin(grove.phylogeny.rows.names)].reset_index()
    columns = {
        "name": st.column_config.TextColumn("Added name"),
        "parent": st.column_config.TextColumn("Parent"),
        "parent_probability": chance("Chance", "The probability of that parent."),
        "cluster": st.column_config.NumberColumn("Tree", width=50),
    }
    added["parent"] = added["parent"].replace("", NEW)
    picker(added, columns, "added", "The added names and their parents", show, about=grove)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a name to see it in its tree.", width="stretch")
        st.button("Remove them", on_click=growing.add_names, args=(grove, None))
