"""From an uploaded file to a scenario. Nothing replaces the present one until it is confirmed."""

from typing import Any

import streamlit as st

from erviz.data import Progress, Scenario
from erviz.examples.mentions import authors
from erviz.io.formats.scenario_file import read_scenario_file
from erviz.io.scenarios import scenario_from_table
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.table import Table
from erviz.ui.core import error_display, jobs, kept, reading, state, uploads
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.resolve import columns as column_choice
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.whatif import handover


def opener(space: Workspace) -> bool:
    """The uploader and, once it has a file, the steps to open it. True while they are shown."""
    with st.container(horizontal=True, vertical_alignment="center", key="opener"):
        uploads.uploader(
            "resolve-upload",
            "A table of names, or a saved session",
            on_upload=_begin,
            label_visibility="collapsed",
            width=260,
        )
        file = kept.get("upload-file")
        if file is None:
            st.caption(
                "Drop in a table of names (CSV, xlsx or Parquet), or a saved session. A column "
                "that says who appeared together helps. No labels or thresholds are needed.",
                width="stretch",
            )
            if space.scenario.uploaded:
                _back_to_the_example(space)
        else:
            uploads.held(file, "Keep what was open", _close, key="drop-upload")
    error_display.show_kept("resolve-upload")
    if file is None:
        return False
    with st.container(border=True, key="confirm"), error_display.shown(CONTROLS):
        (_open_session if file.is_json else _open_table)(space, file)
        return True
    st.caption("Nothing was changed. What you had open is below.")
    return False


def _back_to_the_example(space: Workspace) -> None:
    label = "Back to the example"
    with st.popover(label) if space.unsaved else st.container(width="content"):
        label = "Leave it anyway" if _warn_of_unsaved_work(space) else label
        st.button(label, on_click=lambda: space.open(authors()))


def _begin(file: File) -> None:
    _close()
    kept.put("upload-file", file)
    kept.at_stake("upload", f"“{file.name}”, which was being opened")


def _close() -> None:
    kept.drop_all("upload-")
    kept.at_stake("upload", None)
    for slot in ("sheets", "table", "session", "scenario"):
        jobs.forget(f"upload-{slot}")


def _open_session(space: Workspace, file: File) -> None:
    saved = jobs.run(
        "upload-session", file, lambda _: read_scenario_file(file), label="Opening the session"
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


def _open_table(space: Workspace, file: File) -> None:
    table = _table(file)
    if table is None:
        return
    present = space.scenario
    earlier = present.mentions if present.uploaded else None
    chosen = column_choice.confirm_columns(table, earlier)
    request = tuple(table.frame), chosen

    def confirm() -> None:
        jobs.forget("upload-scenario")
        kept.put("upload-confirmed", request)

    _warn_of_unsaved_work(space)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Resolve {counted(len(table.frame), 'row')}",
            type="primary",
            key="confirm-columns",
            disabled=not (chosen.columns.name or chosen.columns.ends),
            on_click=confirm,
        )
        carry = False
        if earlier is not None and (present.assumptions or present.notes):
            assumed = counted(len(present.assumptions), "assumption")
            carry = st.checkbox(
                f"This is a newer export: keep my {assumed}, settings and notes",
                **kept.widget("upload-carry", chosen.has_names_of(earlier, table)),
            )
    if kept.get("upload-confirmed") != request:
        return

    def build(progress: Progress) -> Scenario:
        return scenario_from_table(table, *chosen).replace(title=file.name)

    if scenario := jobs.run("upload-scenario", (table, chosen), build, label="Reading the names"):
        space.open(scenario)
        column_choice.remember(table, chosen)
        if carry:
            handover.apply_saved(space, present, amend=True)
        _close()
        st.rerun()


def _table(file: File) -> Table | None:
    """The file's table, under controls for what may have been misread."""
    sheets = jobs.run("upload-sheets", file, lambda _: sheet_names(file), label="Reading")
    if sheets is None:
        return None
    how: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown("#### Confirm the columns", width="stretch", anchors=False)
        if len(sheets) > 1:
            how["sheet"] = reading.sheet_choice("upload-sheet", sheets)
        if not (file.is_zip or file.is_parquet):
            how["encoding"] = reading.encoding_choice("upload-encoding")
            how["separator"] = reading.separator_choice("upload-separator")
        how["header_line"] = reading.header_line_choice("upload-header-line")
    return jobs.run(
        "upload-table",
        (file, *how.items()),
        lambda progress: read_table(file, **how, progress=progress),
        label="Reading the table",
    )
