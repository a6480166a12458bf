"""Uploads that outlast a reload. Streamlit's own last only as long as their widget."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from erviz.data import limits
from erviz.io.source import File, load
from erviz.ui.core import error_display, kept
from erviz.ui.core.text import literal


def uploader(
    name: str, label: str, *, on_upload: Callable[[File], object] | None = None, **options: Any
) -> File | None:
    """Keep the file that is given here as the value `name`, or else hand it to `on_upload`.

    It takes any type of file, since the readers can say what is wrong with one, and it cannot.
    """
    receive = on_upload or (lambda file: kept.put(name, file))
    _widget(name, label, lambda upload: receive(_file(upload)), options)
    return kept.get(name)


def several(
    name: str, label: str, on_upload: Callable[[list[File]], object], **options: Any
) -> None:
    """As `uploader`, for any number of files that are given at once."""
    options["accept_multiple_files"] = True
    _widget(name, label, lambda uploads: on_upload(list(map(_file, uploads))), options)


def held(files: File | Sequence[File], label: str, on_remove: Callable[[], None], key: str) -> None:
    """The names of kept files, with a button that drops them."""
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        for file in [files] if isinstance(files, File) else files:
            st.markdown(f":material/description: {literal(file.name)}")
        st.button(label, key=key, on_click=on_remove)


def _file(upload: Any) -> File:
    cure = "Split the file, or use the command line."
    limits.enforce(upload.size, limits.UPLOAD_BYTES, "bytes in the app", cure, upload.name)
    return load(upload, uploaded=True)


def _widget(
    name: str, label: str, receive: Callable[[Any], object], options: dict[str, Any]
) -> None:
    rounds = st.session_state.setdefault("upload-rounds", {})
    turn = rounds.setdefault(name, 0)
    key = f"{name}-round-{turn}"

    def received() -> None:
        # If a file comes while the page is still running, Streamlit reports it again at the next
        # click. Starting on it anew would drop that click, and any choices made.
        if rounds[name] == turn and (upload := st.session_state[key]) not in (None, []):
            rounds[name] += 1  # a new key is the only way to empty the widget
            with error_display.kept(name):
                receive(upload)

    with st.container(key=name, width=options.get("width", "stretch")):
        st.file_uploader(label, key=key, on_change=received, **options)
