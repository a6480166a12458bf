"""What surrounds every page."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from erviz.ui.core import connection, decisions, downloads, kept, sharing, state

STATIC = Path(__file__).parent / "static"
CELL_STYLES = Path(__file__).parents[2] / "plot" / "templates" / "cells.css"  # the report's too


def run(page: StreamlitPage) -> None:
    """Find the tab's work, draw the frame, keep the link in step, and run the page."""
    st.set_page_config(f"{page.title} · erviz", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(STATIC / "app.css")
    st.html(CELL_STYLES)
    greeting = connection.greeting()
    if greeting is None:
        return
    connection.forget_button(greeting.key)
    with st.container(key="notices"):
        connection.lost_work_notice()
        sharing.restore(greeting.visit)
        sharing.announce_work_set_aside()
        if space := state.workspaces().get(page.url_path):
            decisions.offer(space)
        downloads.deliver()
    sharing.publish()
    _report("before")  # the page may stop early
    page.run()
    _report("after")
    for space in state.workspaces().values():
        decisions.keep(space)


def _report(moment: str) -> None:
    for space in state.workspaces().values():
        kept.at_stake(space.name, None if sharing.holds(space) else space.at_stake)
    connection.report(sharing.has_unsaved_work(), moment)
