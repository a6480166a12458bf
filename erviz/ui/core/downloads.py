"""Files that hold what was typed just before the click.

Streamlit's download button asks for the file of the last run, while the text box that the click
has left starts the next. So here a click only asks, and the run that follows makes the file.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from erviz.data import InputError, Progress
from erviz.io.output import table_bytes
from erviz.ui.core import jobs
from erviz.ui.core.text import literal, message

_SCRIPT = (Path(__file__).parent / "static" / "download.js").read_text(encoding="utf-8")
PIECE_BYTES = 50_000_000  # Streamlit refuses a message of more than 200 MB


@dataclass(frozen=True, eq=False)
class Download:
    """A file to `write`, and what to do once the browser has it."""

    name: str
    write: Callable[[Progress], bytes]
    on_delivery: Callable[[], object] = lambda: None
    token: str = field(default_factory=lambda: uuid4().hex)
    received: set[int] = field(default_factory=set)  # the pieces that the browser has


def button(label: str, prepare: Callable[[], Download], **options: Any) -> None:
    """A button whose `prepare` is called after every change that came with the click."""
    st.button(label, on_click=lambda: _asked().append(prepare), **options)


def table_button(label: str, name: str, table: Callable[[], pd.DataFrame], **options: Any) -> None:
    """Download a table in the format that `name` ends on."""

    def write(progress: Progress) -> bytes:
        return table_bytes(table(), name, progress=progress)

    button(label, lambda: Download(name, write), **options)


def apostrophe_note(cell: str | None) -> None:
    """Say that CSV will alter cells such as this one, if there is one."""
    if cell:
        st.caption(
            f"In CSV, a cell such as “{literal(cell[:30])}” gets an apostrophe in front, so that a "
            "spreadsheet does not run it as a formula. Excel and Parquet keep it as it is."
        )


def deliver() -> None:
    """Make the first file that was asked for, and hand it to the browser."""
    asked = _asked()
    asked[:] = [x if isinstance(x, Download) else x() for x in asked]
    if not isinstance(download := next(iter(asked), None), Download):
        return

    def finish() -> None:
        asked.remove(download)
        jobs.forget("download")

    try:
        data = jobs.run(
            "download", download.token, download.write, label="Writing the file", on_cancel=finish
        )
    except InputError as error:
        finish()
        st.toast(message(error), icon=":material/error:", duration="infinite")
        return
    if data is None:
        return
    piece, n_pieces = len(download.received), max(math.ceil(len(data) / PIECE_BYTES), 1)

    def delivered() -> None:
        download.received.add(piece)
        if len(download.received) == n_pieces and download in asked:
            finish()
            download.on_delivery()

    mount = st.components.v2.component("erviz_download", js=_SCRIPT)
    heading = f"{download.token}/{piece}/{n_pieces}/{download.name}\n".encode()
    mount(
        key=f"unseen-{download.token}-{piece}",
        data=heading + data[piece * PIECE_BYTES : (piece + 1) * PIECE_BYTES],
        on_done_change=delivered,
    )


def _asked() -> list[Download | Callable[[], Download]]:
    return st.session_state.setdefault("downloads", [])
