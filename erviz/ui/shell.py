"""What surrounds every page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

STATIC = Path(__file__).parent / "static"


def run(page: StreamlitPage) -> None:
    """Draw the frame, then the page."""
    st.set_page_config(f"{page.title} · erviz", str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(STATIC / "app.css")
    page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    yield
