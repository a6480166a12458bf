"""Taps and swipes on every chart, and a menu that closes after a choice."""

from pathlib import Path

import streamlit as st

_SCRIPT = (Path(__file__).parent / "static" / "touch.js").read_text(encoding="utf-8")


def enable() -> None:
    """Give the browser the script. It draws nothing."""
    st.components.v2.component("erviz_touch", js=_SCRIPT)(key="unseen-touch")
