"""The buttons above a page of the explorer."""

import streamlit as st

from erviz.examples.typed_records import is_typed
from erviz.ui.core import sharing
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.explorer import hidden_truth
from erviz.ui.whatif.handover import save_button


def toolbar(space: Workspace) -> None:
    """Which scenario this is, and ways to change, undo, save and share it."""
    scenario = space.scenario
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        noun = ("record", "records") if is_typed(scenario) else ("alias", "aliases")
        size = counted(len(scenario.aliases), *noun)
        st.markdown(f"**{literal(scenario.title or 'Your scenario')}** · {size}", width="stretch")
        hidden_truth.switch(space)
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
