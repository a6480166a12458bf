"""Bringing into view what a click has opened elsewhere on the page."""

from uuid import uuid4

import streamlit as st

from erviz.ui.core.state import Workspace


def scroll_to(space: Workspace, key: str) -> None:
    """Ask for the container with this key to be shown, once it is drawn."""
    space.view["scroll"] = key


def scroll_if_asked(space: Workspace, key: str) -> None:
    """Call this after drawing the container."""
    if space.view.get("scroll") == key:
        del space.view["scroll"]
        script = f'document.querySelector(".st-key-{key}").scrollIntoView({{block: "center"}})'
        with st.container(key="unseen-scroll"):  # a script that has not changed would not run
            st.html(f"<script>{script} // {uuid4()}</script>", unsafe_allow_javascript=True)
