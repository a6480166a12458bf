"""The page's smaller panels: downloads, and what was learnt."""

import streamlit as st

from erviz.io.output import guarded_cell
from erviz.plot import learning
from erviz.ui.core import charts
from erviz.ui.core.downloads import apostrophe_note, table_button
from erviz.ui.names.forest_view import ForestView


def downloads(viewed: ForestView) -> None:
    """Every export. Each is made only when its button is pressed."""
    added, fitted = viewed.added, viewed.phylogeny
    rows = (lambda: added.table) if added else fitted.table
    tables = {
        "Your rows with their parents, CSV": ("names.csv", rows),
        "Your rows with their parents, Excel": ("names.xlsx", rows),
        "Your rows with their parents, Parquet": ("names.parquet", rows),
        "One row a tree, CSV": ("trees.csv", lambda: viewed.trees),
        "One row an edge, CSV": ("edges.csv", lambda: viewed.edges),
        "The learnt edits, CSV": ("edits.csv", fitted.edits),
    }
    others = {
        "The trees, Newick": ("trees.nwk", lambda: fitted.newick().encode()),
        "The model, to upload later": ("name-model.json", fitted.to_bytes),
    }
    with st.popover("Download", icon=":material/download:"):
        for label, (name, table) in tables.items():
            table_button(label, name, table, width="stretch")
        for label, (name, make) in others.items():
            st.download_button(label, make, name, on_click="ignore", width="stretch")
        apostrophe_note(guarded_cell(added.table if added else fitted.rows.table))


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
