"""What surrounds every page."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

import erviz
from erviz.ui.core import sharing
from erviz.ui.core.workers import Job

STATIC = Path(__file__).parent / "static"

# A click needs the interpreter lock many times, and waits this long each time for a busy job.
LOCK_SECONDS = 0.0005


def run(page: StreamlitPage) -> None:
    """Draw the frame, keep the link in step with the scenario, and run the page."""
    st.set_page_config(f"{page.title} · erviz", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(STATIC / "app.css")
    sharing.restore()
    sharing.publish()
    sharing.guard_unsaved_work()
    page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Load the first page's kernels while the browser is still opening."""
    sys.setswitchinterval(LOCK_SECONDS)
    stopping = threading.Event()
    Job("warm-up", lambda progress: erviz.resolve(erviz.example(), progress=progress), stopping)
    yield
    stopping.set()
