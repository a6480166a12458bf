"""The questions most worth answering, one at a time."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit import column_config

from erviz.association.answers import user_rows
from erviz.association.answers.membership import mentions_of
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.questions import Shift
from erviz.association.answers.record_rows import has_columns
from erviz.plot import style
from erviz.ui.core import derived, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.whatif.assumptions import assume
from erviz.ui.whatif.why import two_rows

LISTED = 8
ROWS_A_SIDE = 3
SIDES = ("first", "second")
INFORMATION = (
    "How much doubt the answer is expected to remove, added over all pairs of rows. "
    "Settling one even chance is one bit."
)


def questions(space: Workspace, posterior: Posterior) -> None:
    """The best question with what each answer would change, and those that follow it."""
    skipped: set[frozenset[str]] = space.view.setdefault("skipped", set())
    k = LISTED * (2 + len(skipped) // LISTED)
    ranked = derived.worked_out(
        posterior, ("questions", k), lambda _: posterior.questions(k), label="Ranking the questions"
    )
    if ranked is None:
        return
    open_ = [q for q in ranked.itertuples() if frozenset((q.a, q.b)) not in skipped][:LISTED]
    if not open_:
        st.success("Nothing is left to ask: every other pair is all but certain.")
        if len(ranked):
            st.button("Ask the skipped questions again", on_click=skipped.clear)
        return
    first = open_[0]
    a, b = (f"**{literal(posterior.label(alias))}**" for alias in (first.a, first.b))
    chance = "" if posterior.exact else "about "
    chance += literal(style.percent(first.probability))
    with st.container(key="question"):
        st.markdown(f"Are {a} and {b} the same? The data says {chance}.")
        _rows(posterior, first.a, first.b)

    def answer(kind: str) -> None:
        assume(space, kind, first.a, first.b)
        space.select_pair(first.a, first.b)

    yes, no = st.columns(2)
    for column, label, kind, moves in (
        (yes, "Yes, the same", "same", first.if_same),
        (no, "No, different", "different", first.if_different),
    ):
        column.button(label, key=f"answer-{kind}", on_click=answer, args=(kind,), width="stretch")
        column.caption(_consequences(posterior, moves))
    with st.container(horizontal=True):
        pair = frozenset((first.a, first.b))
        st.button("I cannot tell: skip", key="skip", on_click=skipped.add, args=(pair,))
        st.button("Show why", key="ask-why", on_click=_explain, args=(space, first.a, first.b))
    _ranking(space, posterior, pd.DataFrame(open_))


def _explain(space: Workspace, a: str, b: str) -> None:
    space.select_pair(a, b)
    kept.put("whatif-tab", "Why?")


def _consequences(posterior: Posterior, moves: Sequence[Shift]) -> str:
    lines = [
        literal(f"{posterior.label(a)} and {posterior.label(b)}: ")
        + f" **{literal(style.percent(before))} → {literal(style.percent(after))}**"
        for a, b, before, after in moves
    ]
    return "  \n".join(["Would also move:", *lines]) if lines else "Would settle just this pair."


def _rows(posterior: Posterior, a: str, b: str) -> None:
    """A few of the user's rows for each side, which is what an answer rests on."""
    mentions = posterior.scenario.mentions
    if mentions is None:
        return
    if has_columns(posterior):
        two_rows(posterior, a, b, posterior.compare(a, b))
        return
    sides = derived.remembered(
        posterior, ("sides", a, b), lambda: [mentions_of(posterior, x) for x in (a, b)]
    )
    shown = [k for side in sides for k in side[:ROWS_A_SIDE]]
    table = mentions.table.iloc[mentions.rows[shown]]
    if mentions.columns.entity:  # that is the answer
        table = table.drop(columns=mentions.columns.entity)
    table = user_rows.with_co_mentions(posterior, table)
    table.index = [
        order for order, side in zip(SIDES, sides, strict=True) for _ in side[:ROWS_A_SIDE]
    ]
    st.dataframe(table, row_height=28, key=f"sides-{a}-{b}", alt="Rows of the two names")
    if rest := sum(map(len, sides)) - len(shown):
        st.caption(f"Left out: {counted(rest, 'more row')} of these two.")


def _ranking(space: Workspace, posterior: Posterior, ranked: pd.DataFrame) -> None:
    key = f"questions-{space.revision}-{len(space.view['skipped'])}"

    def chosen() -> None:
        for row in st.session_state[key].selection.rows:
            _explain(space, ranked["a"][row], ranked["b"][row])

    with st.expander(f"The {counted(len(ranked), 'best question')}, ranked", type="compact"):
        st.dataframe(
            ranked[["a", "b"]]
            .map(posterior.label)
            .assign(probability=100 * ranked["probability"], information=ranked["information"]),
            column_config={
                "a": "Is",
                "b": "the same as",
                "probability": column_config.NumberColumn("Chance", format="%.0f%%"),
                "information": column_config.NumberColumn("Bits", format="%.1f", help=INFORMATION),
            },
            hide_index=True,
            key=key,
            on_select=chosen,
            selection_mode="single-row",
            alt="Questions, the most informative first",
        )
        st.caption(f"Bits: {INFORMATION[0].lower()}{INFORMATION[1:]} Tick a row to see why.")
