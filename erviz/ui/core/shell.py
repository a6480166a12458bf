"""What surrounds every page."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

import erviz
from erviz.ui.core import connection, downloads, kept, sharing, state
from erviz.ui.core.workers import Job

STATIC = Path(__file__).parent / "static"

# A click needs the interpreter lock many times, and waits this long each time for a busy job.
LOCK_SECONDS = 0.0005
SWEEP_SECONDS = 5


def run(page: StreamlitPage) -> None:
    """Find the tab's work, draw the frame, keep the link in step, and run the page."""
    st.set_page_config(f"{page.title} · erviz", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(STATIC / "app.css")
    greeting = connection.greeting()
    if greeting is None:
        return
    connection.forget_button(greeting.key)
    with st.container(key="notices"):
        connection.lost_work_notice()
        sharing.restore(greeting.followed_link)
        sharing.announce_work_set_aside()
        downloads.deliver()
    sharing.publish()
    for space in state.workspaces().values():
        kept.at_stake(space.name, None if sharing.holds(space) else space.at_stake)
    connection.report(unsaved=sharing.has_unsaved_work())
    page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Load the first page's kernels while the browser is still opening, and tidy up after tabs."""
    sys.setswitchinterval(LOCK_SECONDS)
    stopping = threading.Event()
    Job("warm-up", lambda progress: erviz.resolve(erviz.example(), progress=progress), stopping)
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()
    stopping.set()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        await asyncio.to_thread(connection.TABS.sweep)
