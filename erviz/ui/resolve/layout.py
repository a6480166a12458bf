"""A result's page, for one file or for two that are linked."""

from collections.abc import Callable

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.ui.core import shell
from erviz.ui.core.state import Workspace
from erviz.ui.resolve import header, last_time, learning, result, scoring, steps
from erviz.ui.resolve.opening import Opening
from erviz.ui.resolve.result import Result
from erviz.ui.whatif.panel import panel

Pair = tuple[str, str]


def heading(question: str) -> None:
    """The page's styles and title."""
    st.html(shell.STATIC / "resolve.css")
    st.title(question, anchor=False)


def result_page(
    opening: Opening,
    counts: Callable[[Result], None],
    switches: Callable[[Workspace, Posterior | None], None],
    browse: Callable[[Workspace, Result], Pair | None],
) -> None:
    """All that is under the uploader. `browse` draws the result, and gives a pair to ask about."""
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
            last_time.changes(space, shown)
        pair = browse(space, shown) if shown else None
    panel(space, posterior, pair)
    if shown:
        with st.container(key="learnt"):
            learning.what_was_learnt(space, shown.posterior)
        with st.container(key="truth"):
            scoring.against_the_truth(shown.posterior)
