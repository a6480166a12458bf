"""The buttons above a page of the explorer."""

import re

import streamlit as st

from erviz.io.formats.scenario_file import scenario_bytes
from erviz.ui.core import error_display, sharing
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal


def toolbar(space: Workspace) -> None:
    """Which scenario this is, and ways to change, undo, save and share it."""
    scenario = space.scenario
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        size = counted(len(scenario.aliases), "alias", "aliases")
        st.markdown(f"**{literal(scenario.title or 'Your scenario')}** · {size}", width="stretch")
        if st.button("Change", icon=":material/edit:", key="change-scenario"):
            st.switch_page("pages/home.py")
        history_buttons(space)
        save_button(space)
        sharing.share_button()


def history_buttons(space: Workspace) -> None:
    """Undo and Redo."""
    for label, step, possible in (
        ("Undo", space.undo, space.can_undo),
        ("Redo", space.redo, space.can_redo),
    ):
        icon = f":material/{label.lower()}:"
        key = f"{space.name}-{label.lower()}"
        st.button(label, icon=icon, key=key, on_click=step, disabled=not possible)


def save_button(space: Workspace) -> None:
    """Download one file with the data, parameters, assumptions, notes and seed."""
    scenario = space.scenario
    stem = re.sub(r"\W+", "-", scenario.title.lower()).strip("-")[:60] or "scenario"

    def saved() -> None:
        with error_display.kept("save"):
            scenario_bytes(scenario)  # a download cannot say why it failed
            space.mark_saved()

    st.download_button(
        "Save",
        lambda: scenario_bytes(scenario),
        f"{stem}.json",
        "application/json",
        key=f"{space.name}-save",
        icon=":material/download:",
        type="primary" if space.unsaved and scenario.uploaded else "secondary",
        on_click=saved,
    )
    error_display.show_kept("save")
