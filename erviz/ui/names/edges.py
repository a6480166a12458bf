"""One edge, or any two strings: the alignment, and the child's other possible parents."""

import streamlit as st

from erviz.data import limits
from erviz.plot.alignment import describe, edit_alignment
from erviz.plot.style import percent
from erviz.text.transducer.alignment import Alignment
from erviz.ui.core import charts, error_display
from erviz.ui.core.text import literal
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.widgets import picker, stepper

NEW = "◇ a new entity"


def edge(viewed: ForestView) -> None:
    """The selected name's edge or, once one is picked from the table, that from a rival parent."""
    child, fitted = viewed.selected, viewed.phylogeny
    stepper("edge", viewed.names_in_view(), child, viewed.select)

    parents = fitted.parents(child)
    about, rival = st.session_state.get("rival", (None, None))
    is_shown = parents["parent"] == rival if about == (viewed, child) else parents["chosen"]
    row = parents[is_shown].iloc[0]
    verdict = percent(row["probability"]) + ("" if row["chosen"] else ", not in the tree")
    if viewed.truly_one(row["parent"], child) is False:
        verdict += " :orange-badge[labelled as two entities]"
    st.markdown(f"**{literal(row['parent'] or NEW)}** → **{literal(child)}**&nbsp;·&nbsp;{verdict}")
    if row["parent"]:
        _aligned(fitted.align(row["parent"], child), "alignment", columns=18)
    else:
        st.caption(
            "Here the name is made up afresh, so there is nothing to align. "
            "If it has other possible parents, pick one below to see those edits."
        )

    table = parents.assign(
        label=parents["parent"].replace("", NEW), mark=parents["chosen"].map({True: "✓", False: ""})
    )
    columns = {
        "label": st.column_config.TextColumn("Possible parents", width=170),
        "probability": st.column_config.ProgressColumn(
            "Chance", format="percent", min_value=0, max_value=1, step=0.001, width=110
        ),
        "cluster": st.column_config.NumberColumn("Tree", width=45),
        "mark": st.column_config.TextColumn("Chosen", width=58),
    }

    def picked(parent: str) -> None:
        st.session_state["rival"] = (viewed, child), parent

    alt = "The name's possible parents"
    picker(table, columns, "parents", alt, picked, about=(viewed, child), gives="parent", rows=7)
    st.caption("Click a parent to see its edits. Any under 0.1% are left out.")


def any_two(viewed: ForestView) -> None:
    """Two boxes, and the alignment of whatever is typed in them."""

    def swap() -> None:
        state = st.session_state
        state["parent"], state["child"] = state["child"], state["parent"]

    st.session_state.setdefault("parent", "Mr. Robert Kennedy")
    st.session_state.setdefault("child", "Mr. Bobby Kenedy")
    box: dict = {"max_chars": limits.NAME_CHARACTERS, "persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        parent = st.text_input("Parent", key="parent", **box)
        st.button("Swap", icon=":material/swap_horiz:", on_click=swap)
        child = st.text_input("Child", key="child", **box)
    with error_display.shown():
        aligned = viewed.phylogeny.align(parent, child)
        _aligned(aligned, "any-two", columns=32)
        with st.expander("The steps as a table", icon=":material/table:"):
            st.dataframe(aligned.table(), hide_index=True, alt="Each step of the alignment")


def _aligned(aligned: Alignment, key: str, columns: int) -> None:
    edits = [step.operation for step in aligned.steps if step.parent != step.child]
    alt = f"Parent over child. Edits: {', '.join(edits) or 'none'}."
    charts.show(edit_alignment(aligned, columns=columns), alt=alt, key=key)
    st.caption(f"Parent over child, with each step's probability below. {describe(aligned)}")
