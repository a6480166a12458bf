"""Names that a visitor pastes or uploads."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from erviz.data import NameList, Progress
from erviz.io.names import read_names
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names
from erviz.phylogeny.model_file import read_phylogeny
from erviz.phylogeny.result import Phylogeny
from erviz.ui.core import jobs
from erviz.ui.core.reading import encoding_choice
from erviz.ui.explorer.loading import TABLES


@dataclass(frozen=True, eq=False)
class Bag:
    """Names from any source. A saved model brings its trees with it."""

    title: str
    names: NameList
    description: str = ""
    notes: tuple[str, ...] = ()
    saved: Phylogeny | None = None


def pasted(key: str, label: str, button: str, example: str) -> Bag | None:
    """A box for names. Gives them once they have been submitted and read."""

    def submit() -> None:
        st.session_state[f"{key}-submitted"] = st.session_state[key]
        jobs.forget(key)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_area(label, key=key, placeholder=example, height=130, persist_state="session")
        st.button(button, type="primary", key=f"{key}-submit", on_click=submit)
    text = st.session_state.get(f"{key}-submitted")
    if text is None:
        return None
    file = File("The pasted list", text.encode(errors="replace") + b"\n")
    return jobs.run(
        key, text, lambda progress: _read(file, progress, encoding="utf-8"), label="Reading"
    )


def uploaded(key: str, label: str, models: bool = False) -> Bag | None:
    """An uploader, with a choice of sheet and columns. With `models` it takes saved ones too."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        upload = st.file_uploader(
            label,
            TABLES + ["json"] * models,
            key=key,
            help="One name a line, or a table with `name` and, if you like, `count` and `entity`. "
            "`entity` is the truth, and is used only to score the trees.",
        )
        if upload is None:
            return None
        options = {} if upload.name.lower().endswith(".json") else _options(key, upload)
    if options is None:
        return None
    return jobs.run(
        key,
        (upload.file_id, *options.values()),
        lambda progress: _read(as_file(upload), progress, models, **options),
        label="Reading",
    )


def as_file(upload: UploadedFile) -> File:
    """An upload that several jobs can read at once."""
    return File(upload.name, upload.getvalue())


def _options(key: str, upload: UploadedFile) -> dict[str, Any] | None:
    """How to read a table, or None while its headers are still being read."""
    own, file = f"{key}-{upload.file_id}", as_file(upload)
    sheets = jobs.run(f"{key}-sheets", own, lambda _: sheet_names(file), label="Opening")
    if sheets is None:
        return None
    layout: dict[str, Any] = {"sheet": None}
    if len(sheets) > 1:
        layout["sheet"] = st.selectbox("Sheet", sheets, key=f"{own}-sheet", width=180)
    with st.popover("Layout"):
        layout["header_line"] = st.number_input(
            "Line of the header (0 for none)", 0, value=None, placeholder="Found for you", key=own
        )
        layout["encoding"] = encoding_choice(f"{own}-encoding")
        split = st.text_input("Between names in one cell", placeholder=";", key=f"{own}-split")
    headers = jobs.run(
        f"{key}-headers",
        (own, *layout.values()),
        lambda progress: list(read_table(file, **layout, progress=progress).frame.columns),
        label="Opening",
    )
    if headers is None:
        return None
    columns = []
    if len(headers) > 1:
        columns = st.multiselect(
            "Columns of the name",
            headers,
            placeholder="Found for you",
            key=f"{own}-columns",
            width=240,
        )
    return layout | {"name_column": tuple(columns) or None, "split": split or None}


def _read(file: File, progress: Progress, models: bool = False, **options: Any) -> Bag:
    if models and file.is_json:
        saved = read_phylogeny(file)
        return Bag(
            file.name, saved.rows, notes=("A saved model keeps its own settings.",), saved=saved
        )
    notes: list[str] = []
    names = read_names(file, **options, notify=notes.append, progress=progress)
    return Bag(file.name, names, notes=tuple(notes))
