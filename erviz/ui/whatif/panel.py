"""The panel as a whole, for drawn scenarios and real files alike."""

from collections.abc import Sequence

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import has_columns
from erviz.plot import style
from erviz.ui.core import derived, error_display, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal
from erviz.ui.whatif import handover
from erviz.ui.whatif.assumptions import assumption_list
from erviz.ui.whatif.changes import what_changed
from erviz.ui.whatif.contrast import contrast
from erviz.ui.whatif.data_edits import data_edits
from erviz.ui.whatif.pair_row import pair_row
from erviz.ui.whatif.questions import questions
from erviz.ui.whatif.sensitivity import sensitivity
from erviz.ui.whatif.why import why

TABS = ["Why?", "What to check next", "Two groupings", "Parameters", "Change the data"]
MOST_OPTIONS = 2_000  # past this a picker lists the pair's neighbourhood, and the rest is typed


def panel(
    space: Workspace, posterior: Posterior | None, suggested: tuple[str, str] | None = None
) -> None:
    """Ask about the selected pair, or else the `suggested` one, or else the most doubtful.

    With no posterior the assumptions are still listed, since the fault may lie with one of them.
    """
    if posterior is None and not space.scenario.assumptions:
        return
    _heading(space, posterior)
    asking, knowing = st.columns([1.75, 1], border=True)
    with asking:
        if posterior is None:
            st.caption("This comes back with the result.")
        elif pair := _pair(space, posterior, suggested):
            _ask(space, posterior, pair)
        else:
            st.caption("There is just one alias, so there is no pair to ask about.")
    with knowing:
        _knowledge(space, posterior)
    if posterior is not None:
        with st.container(border=True, key="changes"):
            what_changed(space, posterior)


def _heading(space: Workspace, posterior: Posterior | None) -> None:
    """With a pair selected, app.css holds this at the window's foot until the panel is reached."""
    with st.container(horizontal=True, vertical_alignment="center", key="answer"):
        st.subheader("Why, and what if?", anchor="why", width="content")
        if posterior is not None and space.pair and derived.knows(posterior, *space.pair):
            a, b = (f"**{literal(posterior.label(alias))}**" for alias in space.pair)
            about = "" if posterior.exact else "About "
            chance = literal(style.percent(posterior.pair(*space.pair)))
            st.markdown(f"Are {a} and {b} the same? {about}**{chance}**. [See why](#why)")


def _pair(
    space: Workspace, posterior: Posterior, suggested: tuple[str, str] | None
) -> tuple[str, str] | None:
    for pair in (space.pair, suggested):
        if pair and derived.knows(posterior, *pair):
            return pair
    if len(posterior.distinct) < 2:
        return None
    doubtful = derived.doubtful_pairs(posterior)
    a, b = doubtful.iloc[0][["a", "b"]] if len(doubtful) else posterior.distinct[:2]
    return a, b


def _options(posterior: Posterior, pair: tuple[str, str]) -> Sequence[str]:
    if posterior.scenario.mentions is None:
        return posterior.distinct
    near = derived.neighbourhood(posterior, *pair)
    everyone = posterior.distinct if len(posterior.distinct) <= MOST_OPTIONS else ()
    return [*near.aliases, *near.partners, *everyone]


def _ask(space: Workspace, posterior: Posterior, pair: tuple[str, str]) -> None:
    options = _options(posterior, pair)
    names = TABS[:-1] if has_columns(posterior) else TABS  # a record's links are in its row
    tabs = st.tabs(names, **kept.widget("whatif-tab", TABS[0], among=names))
    views = [
        lambda: why(posterior, *pair),
        lambda: questions(space, posterior),
        lambda: contrast(space, posterior, *pair),
        lambda: sensitivity(space, posterior, *pair),
        lambda: data_edits(space, posterior, pair, options),
    ]
    for name, tab, view in zip(names, tabs, views, strict=False):
        if tab.open:
            with tab, st.container(key="asked"), error_display.shown():
                needs_pair = name in ("Why?", "Parameters")
                has_pair = not needs_pair or pair_row(space, posterior, pair, options)
                error_display.show_kept("picker")
                if has_pair:
                    view()


def _knowledge(space: Workspace, posterior: Posterior | None) -> None:
    # Check again, or a quick second click could undo the opening of the file itself.
    def undo() -> None:
        if space.can_undo_edit:
            space.undo()

    def redo() -> None:
        if space.can_redo_edit:
            space.redo()

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("**Assumptions**", width="stretch")
        for label, step, possible in (
            ("Undo", undo, space.can_undo_edit),
            ("Redo", redo, space.can_redo_edit),
        ):
            st.button(label, key=f"whatif-{label.lower()}", on_click=step, disabled=not possible)
    handover.carried_notice(space)
    assumption_list(space, posterior)
    handover.notes(space)
    with st.container(horizontal=True, gap="xsmall"):
        if posterior is not None:
            handover.report_button(space)
        with st.popover("Apply saved work", key="apply-saved"):
            handover.saved_work_uploader(space)
