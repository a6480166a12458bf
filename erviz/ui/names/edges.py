"""One edge, or any two strings: the alignment, and the child's other possible parents."""

import streamlit as st

from erviz.data import limits
from erviz.plot.alignment import describe, edit_alignment
from erviz.plot.style import percent
from erviz.text.transducer.alignment import Alignment
from erviz.ui.core import charts, connection, error_display, kept
from erviz.ui.core.text import literal
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.widgets import chance, picker, stepper

NEW = "◇ a new entity"
_ENDS = {"parent": "Mr. Robert Kennedy", "child": "Mr. Bobby Kenedy"}


def edge(viewed: ForestView, noun: str, route: list[str]) -> None:
    """The selected name's edge or, once one is picked from the table, that from a rival parent."""
    child, fitted = viewed.selected, viewed.phylogeny
    stepper("edge", route, child, viewed.select, label=noun)

    parents = fitted.parents(child)
    is_shown = parents["chosen"] if viewed.rival is None else parents["parent"] == viewed.rival
    row = parents[is_shown].iloc[0]
    verdict = percent(row["probability"]) + ("" if row["chosen"] else ", not in the tree")
    if viewed.truly_one(row["parent"], child) is False:
        verdict += " :orange-badge[labelled as two entities]"
    st.markdown(f"**{literal(row['parent'] or NEW)}** → **{literal(child)}**&nbsp;·&nbsp;{verdict}")
    if row["parent"]:
        _aligned(
            fitted.align(row["parent"], child),
            "alignment",
            columns=16 if connection.is_narrow() else 18,
        )
    else:
        st.caption(
            "Here the name is made up afresh, so there is nothing to align. "
            "If it has other possible parents, pick one below to see those edits."
        )

    marks = parents["chosen"].map({True: "✓ ", False: ""})
    table = parents.assign(label=marks + parents["parent"].replace("", NEW))
    columns = {
        "label": st.column_config.TextColumn("Possible parents", width=200),
        "probability": chance("Chance", "The probability of that parent. ✓ is in the tree."),
        "cluster": st.column_config.NumberColumn("Tree", width=45),
    }

    def picked(parent: str) -> None:
        if viewed.selected == child:  # or the click was on the table of the edge before
            viewed.rival = parent

    picker(
        table,
        columns,
        "parents",
        "The name's possible parents",
        picked,
        about=(viewed, child),
        current=row["parent"],
        gives="parent",
        rows=7,
    )
    st.caption("Click a parent to see its edits. Any under 0.1% are left out.")


def any_two(viewed: ForestView) -> None:
    """Two boxes, and the alignment of whatever is typed in them."""

    def swap() -> None:
        parent, child = (kept.get(name, start) for name, start in _ENDS.items())
        kept.put("parent", child)
        kept.put("child", parent)

    def box(name: str) -> str:
        shown = kept.widget(name, _ENDS[name])
        return st.text_input(name.capitalize(), max_chars=limits.NAME_CHARACTERS, **shown) or ""

    with st.container(horizontal=True, vertical_alignment="bottom"):
        parent = box("parent")
        st.button("Swap", icon=":material/swap_horiz:", on_click=swap)
        child = box("child")
    with error_display.shown():
        aligned = viewed.phylogeny.align(parent, child)
        _aligned(aligned, "any-two", columns=16 if connection.is_narrow() else 32)
        with st.expander("The steps as a table", icon=":material/table:"):
            st.dataframe(aligned.table(), hide_index=True, alt="Each step of the alignment")


def _aligned(aligned: Alignment, key: str, columns: int) -> None:
    edits = [step.operation for step in aligned.steps if step.parent != step.child]
    alt = f"Parent over child. Edits: {', '.join(edits) or 'none'}."
    charts.show(edit_alignment(aligned, columns=columns), alt=alt, key=key)
    st.caption(f"Parent over child, with each step's probability below. {describe(aligned)}")
