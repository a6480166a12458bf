"""Uploads that outlast a reload. Streamlit's own last only as long as their widget."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from erviz.io.source import File, load
from erviz.ui.core import error_display, kept
from erviz.ui.core.text import literal


def uploader(
    name: str, label: str, *, on_upload: Callable[[File], object] | None = None, **options: Any
) -> File | None:
    """Keep the file that is given here as the value `name`, or else hand it to `on_upload`.

    It takes any type of file, since the readers can say what is wrong with one, and it cannot.
    """
    rounds = st.session_state.setdefault("upload-rounds", {})
    key = f"{name}-round-{rounds.setdefault(name, 0)}"

    def received() -> None:
        if (upload := st.session_state[key]) is not None:
            rounds[name] += 1  # a new key is the only way to empty the widget
            with error_display.kept(name):
                file = load(upload)
                on_upload(file) if on_upload else kept.put(name, file)

    with st.container(key=name, width=options.get("width", "stretch")):
        st.file_uploader(label, key=key, on_change=received, **options)
    return kept.get(name)


def held(file: File, label: str, on_remove: Callable[[], None], key: str) -> None:
    """The name of a kept file, with a button that drops it."""
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.markdown(f":material/description: {literal(file.name)}")
        st.button(label, key=key, on_click=on_remove)
