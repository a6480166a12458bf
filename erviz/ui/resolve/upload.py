"""From one or more uploaded files to the scenario of one table."""

from collections.abc import Sequence

import streamlit as st

from erviz.data import InputError, Progress, Scenario
from erviz.io.scenarios import scenario_from_table
from erviz.io.source import File
from erviz.io.stacking import stack
from erviz.io.tables.reader import check_upload_size
from erviz.io.tables.table import Table
from erviz.ui.core import error_display, jobs, kept, uploads
from erviz.ui.core.text import counted, literal
from erviz.ui.resolve import columns as column_choice
from erviz.ui.resolve.columns import Stacked
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.resolve.examples import ONE_TABLE
from erviz.ui.resolve.opening import Opening, table_of

PREFIX = "upload"


def opener(opening: Opening) -> bool:
    """The uploader and, once it has files, the steps to open them. True while they are shown."""
    files = list(opening.files.values())
    with st.container(horizontal=True, vertical_alignment="center", key="opener"):
        uploads.several(
            "resolve-upload",
            "One or more tables, or a saved session",
            lambda given: opening.hold(dict(enumerate(given))),
            label_visibility="collapsed",
            width=260,
        )
        if files or opening.reread:
            uploads.held(files, "Keep what was open", opening.close, key="drop-upload")
        else:
            st.caption(
                "Drop in one or more tables (CSV, a workbook, Parquet, JSON Lines, RIS or "
                "BibTeX), or a saved session. Every "
                "column counts as evidence. No labels, rules or thresholds are needed.",
                width="stretch",
            )
            opening.examples(ONE_TABLE)
    error_display.show_kept("resolve-upload")
    if not (files or opening.reread):
        return False
    with st.container(border=True, key="confirm"), error_display.shown(CONTROLS):
        if len(files) == 1 and files[0].is_json:
            opening.session(files[0])
        elif stacked := _read(opening, files) if files else _open_table(opening):
            _confirm(opening, stacked)
        return True
    st.caption("Nothing was changed. What you had open is below.")
    return False


def _read(opening: Opening, files: Sequence[File]) -> Stacked | None:
    for file in files:
        if file.is_json:
            raise InputError(
                f"{file.name} is a saved session, which holds its rows. Give it alone."
            )
    headings = ["#### Confirm the columns"]
    if len(files) > 1:
        st.markdown(headings[0], anchors=False)
        headings = [f"**{literal(file.name)}**" for file in files]
    found = [opening.table(place, heading) for place, heading in enumerate(headings)]
    tables = tuple(table for table in found if table is not None)
    if len(tables) < len(files):
        return None
    return jobs.run(f"{PREFIX}-stack", tables, lambda _: _stacked(tables), label="Stacking")


def _stacked(tables: Sequence[Table]) -> Stacked:
    table, file, names = stack(tables)
    check_upload_size(table)
    return Stacked(table, file, names)


def _open_table(opening: Opening) -> Stacked:
    st.markdown("#### Confirm the columns", anchors=False)
    mentions, title = opening.reread, opening.space.scenario.title
    assert mentions is not None
    table = kept.value(
        f"{PREFIX}-open-table", lambda: table_of(title, mentions.table, mentions.originals)
    )
    return Stacked(table, mentions.columns.file, mentions.columns.files)


def _confirm(opening: Opening, stacked: Stacked) -> None:
    present, table, files = opening.space.scenario, stacked.table, opening.files
    earlier = present.mentions if present.uploaded else None
    chosen = column_choice.confirm_columns(stacked, earlier, opening.reread)
    title = files[0].name if len(files) == 1 else table.name

    def build(progress: Progress) -> Scenario:
        return scenario_from_table(table, *chosen).replace(title=title)

    if opening.confirm(
        f"Resolve {counted(len(table.frame), 'row')}",
        (table, chosen),
        build if chosen.columns.name or chosen.columns.ends else None,
        lambda mentions: chosen.has_names_of(mentions, table),
    ):
        column_choice.remember(table, chosen)
        st.rerun()
    if files:
        uploads.several(
            "more-files",
            "Add more rows from other files. Columns with the same header are stacked.",
            opening.add,
        )
        error_display.show_kept("more-files")
