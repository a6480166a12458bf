"""The page's smaller panels: downloads, and what was learnt."""

import streamlit as st

from erviz.io.output import csv_bytes, xlsx_bytes
from erviz.plot import learning
from erviz.ui.core import charts
from erviz.ui.names.forest_view import ForestView


def downloads(viewed: ForestView) -> None:
    """Every export. Each is made only when its button is pressed."""
    added, fitted = viewed.added, viewed.phylogeny
    rows = added.original.phylogeny if added else fitted
    files = {
        "Your rows with their parents, CSV": ("names.csv", lambda: csv_bytes(rows.table())),
        "Your rows with their parents, Excel": ("names.xlsx", lambda: xlsx_bytes(rows.table())),
        "The trees, Newick": ("trees.nwk", lambda: fitted.newick().encode()),
        "One row a tree, CSV": ("trees.csv", lambda: csv_bytes(viewed.trees)),
        "One row an edge, CSV": ("edges.csv", lambda: csv_bytes(viewed.edges)),
        "The learnt edits, CSV": ("edits.csv", lambda: csv_bytes(fitted.edits())),
        "The model, to upload later": ("name-model.json", fitted.to_bytes),
    }
    if added:
        files["The added rows, CSV"] = "added-names.csv", lambda: csv_bytes(added.table)
    with st.popover("Download", icon=":material/download:"):
        for label, (name, make) in files.items():
            st.download_button(label, make, name, on_click="ignore", width="stretch")


def learnt(viewed: ForestView) -> None:
    """The EM curve, and the moves and edits that EM found in this list."""
    fitted = viewed.phylogeny
    curve, moves, edits = st.container(key="learnt").columns(3, gap="medium")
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
