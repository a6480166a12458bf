"""An entity of a table of records: its rows aligned, and which cell was copied from which."""

import streamlit as st

from erviz.association.answers import record_rows
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.plot.cell_tables import MOST_COLUMNS, rows_table
from erviz.plot.copies import copy_tree
from erviz.ui.core import charts, derived, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted
from erviz.ui.resolve import merging

MOST_ROWS = 40


def aligned_rows(space: Workspace, posterior: Posterior, near: Neighbourhood) -> None:
    """The entity's merged record, its rows and its rivals', with their differences marked."""
    found = derived.remembered(
        posterior, ("aligned", near), lambda: record_rows.aligned(posterior, near, MOST_ROWS)
    )
    merged = None
    if found.rows["own"].sum() > 1:
        merged = merging.record(space, posterior, found.rows["cluster"].iloc[0])
    with st.container(key="aligned"):
        st.html(rows_table(found, merged))
    if merged:
        merging.picker(space, posterior, found, merged)
    unseen = {"row": found.left_out, "column": max(len(found.columns) - MOST_COLUMNS, 0)}
    left_out = [counted(number, noun) for noun, number in unseen.items() if number]
    st.caption(
        "What differs is marked; another format is no difference. Placeholders, and the headers of "
        "columns that are not evidence, are in italics."
        + f" Left out: {' and '.join(left_out)}."
        * bool(left_out)
    )


def copies(posterior: Posterior, alias: str) -> None:
    """The tree of copies in a column that the visitor chooses."""
    trees = derived.remembered(
        posterior,
        ("cells", alias),
        lambda: {c: posterior.copies(alias, c) for c in posterior.learnt()["column"]},
    )
    sizes = {column: len(tree) for column, tree in trees.items()}
    fullest = max(trees, key=lambda column: ((trees[column]["parent"] != "").sum(), sizes[column]))
    column = st.selectbox(
        "Column",
        sizes,
        format_func=lambda column: f"{column} ({counted(sizes[column], 'value')})",
        label_visibility="collapsed",
        width=300,
        **kept.widget("copies-column", fullest, among=sizes),
    )
    alt = "The column's cells, each under the one that it was copied from"
    charts.show(copy_tree(posterior, alias, column), alt=alt, key="copies")
    st.caption(
        "Each cell hangs under the one that it was likeliest copied from, with that chance and the "
        "edits. A blue one starts a tree of its own, as a new address does."
    )
