"""A result's page, for one file or for two that are linked."""

from collections.abc import Callable

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.ui.core import error_display, shell
from erviz.ui.core.state import Workspace
from erviz.ui.desk.audit import audit
from erviz.ui.desk.review import review
from erviz.ui.resolve import header, last_time, learning, matching, result, scoring, steps
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.resolve.opening import Opening
from erviz.ui.resolve.result import Result
from erviz.ui.resolve.whole_result import whole_result
from erviz.ui.whatif.panel import panel

Pair = tuple[str, str]
Counts = Callable[[Result], None]
Switches = Callable[[Workspace, Posterior | None], None]
Browse = Callable[[Workspace, Result], Pair | None]

DESKS = {"review": review, "audit": audit}


def page(
    question: str,
    opening: Opening,
    opener: Callable[[Opening], bool],
    counts: Counts,
    switches: Switches,
    browse: Browse,
) -> None:
    """A desk if one is open, or else the uploader and the result.

    `browse` draws the entities, and gives a pair to ask about.
    """
    if desk := opening.space.view.get("desk"):
        with st.container(key="desk", gap="xsmall"), error_display.shown(CONTROLS):
            DESKS[desk](opening.space)
        return
    st.html(shell.STATIC / "resolve.css")
    st.title(question, anchor=False)
    with st.container():
        confirming = opener(opening)
    if confirming:
        header.file_bar(opening, None)
    else:
        _result(opening, counts, switches, browse)


def _result(opening: Opening, counts: Counts, switches: Switches, browse: Browse) -> None:
    space, bar = opening.space, st.container()
    summary = st.container(horizontal=True, vertical_alignment="center", border=True, key="summary")
    notices = st.container()
    with notices:
        steps.carry_out(space)
    shown = result.latest(space)
    posterior = shown.posterior if shown else None

    with bar:
        header.file_bar(opening, None if shown and shown.outdated else posterior)
    with summary:
        with st.container(horizontal=True, gap="medium", key="counts"):
            if shown:
                counts(shown)
        switches(space, posterior)
        more = header.more_settings_switch()
    with notices:
        header.model_settings(space, posterior, more)
        if shown:
            with st.container(key="caveats"):
                header.caveats(space, shown.posterior)

    with st.container(key="browser"):
        if shown:
            whole_result(space, shown)
            last_time.changes(space, shown)
        pair = browse(space, shown) if shown else None
    panel(space, posterior, pair)
    if shown:
        matching.new_records(space, shown.posterior)
        with st.container(key="learnt"):
            learning.what_was_learnt(space, shown.posterior)
        with st.container(key="truth"):
            scoring.against_the_truth(shown.posterior)
