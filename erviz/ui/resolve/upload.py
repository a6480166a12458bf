"""From an uploaded file to a scenario. Nothing replaces the present one until it is confirmed."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from erviz.data import Mentions, Progress, Scenario
from erviz.examples.mentions import authors
from erviz.io.formats.scenario_file import read_scenario_file
from erviz.io.scenarios import scenario_from_table
from erviz.io.source import File, load
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.table import Table
from erviz.ui.core import error_display, jobs, reading, state
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.explorer.loading import TABLES
from erviz.ui.resolve.columns import confirm_columns
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.whatif import handover


def opener(space: Workspace) -> bool:
    """The uploader and, once it holds a file, the steps to open it. True while they are shown."""
    round_ = st.session_state.setdefault("uploads", 0)  # a new key is the only way to empty it
    row = st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key="resolve-upload"
    )
    with row:
        upload = st.file_uploader(
            "A table of names, or a saved session",
            [*TABLES, "json"],
            key=f"file-{round_}",
            label_visibility="collapsed",
            width=260,
        )
        if upload is None:
            st.caption(
                "Drop in a spreadsheet of names (CSV, TSV or xlsx), or a saved session. A column "
                "that says who appeared together helps. No labels or thresholds are needed.",
                width="stretch",
            )
            if space.scenario.uploaded:
                _back_to_the_example(space)
            return False
        st.button("Keep what was open", key="drop-upload", on_click=_close)
    with st.container(border=True, key="confirm"), error_display.shown(CONTROLS):
        file = _loaded(upload)
        if file is not None and file.is_json:
            _open_session(space, file, upload.file_id)
        elif file is not None:
            _open_table(space, file, upload.file_id)
        return True
    st.caption("Nothing was changed. What you had open is below.")
    return False


def _back_to_the_example(space: Workspace) -> None:
    label = "Back to the example"
    with st.popover(label) if space.unsaved else st.container(width="content"):
        label = "Leave it anyway" if _warn_of_unsaved_work(space) else label
        st.button(label, on_click=lambda: space.open(authors()))


def _close() -> None:
    st.session_state["uploads"] += 1
    for slot in ("file", "sheets", "table", "session", "scenario"):
        jobs.forget(f"upload-{slot}")


def _loaded(upload: UploadedFile) -> File | None:
    return jobs.run("upload-file", upload.file_id, lambda _: load(upload), label="Reading")


def _open_session(space: Workspace, file: File, identity: str) -> None:
    saved = jobs.run(
        "upload-session", identity, lambda _: read_scenario_file(file), label="Opening the session"
    )
    if saved is None:
        return
    if saved.mentions is None:
        st.info("This session has positions, not names. The other pages show those.")
        if st.button("Open it under Associations", type="primary"):
            _close()
            state.open_in_explorer(saved, "associations")
        return
    if _warn_of_unsaved_work(space) and not st.button("Open it anyway", type="primary"):
        return
    space.open(saved.replace(uploaded=True, title=saved.title or file.name))
    _close()
    st.rerun()


def _warn_of_unsaved_work(space: Workspace) -> bool:
    if unsaved := space.unsaved and space.scenario.uploaded:
        title = literal(space.scenario.title)
        st.warning(f"Your work on **{title}** is not saved. **Save** it first, to keep it.")
    return unsaved


def _open_table(space: Workspace, file: File, identity: str) -> None:
    table = _table(file, identity)
    if table is None:
        return
    present = space.scenario
    earlier = present.mentions if present.uploaded else None
    columns, split = confirm_columns(table, earlier)
    _warn_of_unsaved_work(space)
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            f"Resolve {counted(len(table.frame), 'row')}",
            type="primary",
            key="confirm-columns",
            disabled=not (columns.name or columns.ends),
        )
        carry = bool(present.uploaded and (present.assumptions or present.notes)) and st.checkbox(
            f"This is a newer export: keep my {counted(len(present.assumptions), 'assumption')}, "
            "settings and notes",
            value=_is_newer_export(table, earlier),
            key="carry-over",
        )
    request = table, columns, split
    if pressed:
        jobs.forget("upload-scenario")
        st.session_state["confirmed"] = request
    if st.session_state.get("confirmed") != request:
        return

    def build(progress: Progress) -> Scenario:
        return scenario_from_table(table, columns, split).replace(title=file.name)

    if scenario := jobs.run("upload-scenario", request, build, label="Reading the names"):
        del st.session_state["confirmed"]
        space.open(scenario)
        if carry:
            handover.apply_saved(space, present, amend=True)
        _close()
        st.rerun()


def _is_newer_export(table: Table, earlier: Mentions | None) -> bool:
    """Whether the table has most of the earlier one's names, in the same column."""
    if earlier is None:
        return False
    header = (earlier.columns.name or earlier.columns.ends)[0]
    return header in table.frame and bool(
        earlier.table[header].isin(table.frame[header]).mean() > 0.5
    )


def _table(file: File, identity: str) -> Table | None:
    """The file's table, under controls for what may have been misread."""
    sheets = jobs.run("upload-sheets", identity, lambda _: sheet_names(file), label="Reading")
    if sheets is None:
        return None
    how: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown("#### Confirm the columns", width="stretch", anchors=False)
        if len(sheets) > 1:
            how["sheet"] = st.selectbox(
                "Sheet", sheets, index=None, placeholder=reading.AUTOMATIC, key="sheet", width=200
            )
        if not file.is_zip:
            how["encoding"] = reading.encoding_choice("encoding")
            how["separator"] = reading.separator_choice("separator")
        how["header_line"] = st.number_input(
            "Header line",
            min_value=0,
            value=None,
            placeholder=reading.AUTOMATIC,
            help="The line that names the columns. 0 is a plain list with no header.",
            key="header-line",
            width=170,
        )
    return jobs.run(
        "upload-table",
        (identity, *how.items()),
        lambda progress: read_table(file, **how, progress=progress),
        label="Reading the table",
    )
