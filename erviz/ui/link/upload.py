"""From two uploaded files to the scenario that links them."""

from functools import partial

import streamlit as st

from erviz.association.answers.links import own_columns
from erviz.data import Mentions
from erviz.data.plurals import counted
from erviz.io.source import File
from erviz.io.tables.table import Table
from erviz.ui.core import error_display, kept, uploads
from erviz.ui.core.text import literal, message
from erviz.ui.link import pairing
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.resolve.examples import TWO_TABLES
from erviz.ui.resolve.opening import Opening, mostly_among, table_of

PREFIX = "link-upload"
SIDES = ("left", "right")
PREVIEW_ROWS = 4


def opener(opening: Opening) -> bool:
    """Two uploaders and, once they have files, the steps to link them. True while those show."""
    files = opening.files

    def received(place: int, file: File) -> None:
        tables = {k: held for k, held in files.items() if not (held.is_json or file.is_json)}
        opening.hold(tables | {place: file})

    with st.container(horizontal=True, vertical_alignment="bottom", key="opener"):
        for place, side in enumerate(SIDES):
            label = f"The {side} file"
            label += f": **{literal(files[place].name)}**" if place in files else ""
            uploads.uploader(f"link-{side}", label, on_upload=partial(received, place), width=220)
        if files or opening.reread:
            st.button("Keep what was open", key="drop-upload", on_click=opening.close)
        else:
            st.caption(
                "Drop in two tables (CSV, a workbook, Parquet, JSON Lines, RIS or BibTeX), or a "
                "saved session. Their headers, "
                "order and formats may differ.",
                width="stretch",
            )
            opening.examples(TWO_TABLES)
    for side in SIDES:
        error_display.show_kept(f"link-{side}")
    if not (files or opening.reread):
        return False
    with st.container(border=True, key="confirm"), error_display.shown(CONTROLS):
        if session := next((file for file in files.values() if file.is_json), None):
            opening.session(session)
        else:
            _confirm(opening)
        return True
    st.caption("Nothing was changed. What you had open is below.")
    return False


def _confirm(opening: Opening) -> None:
    st.markdown("#### Confirm the columns", anchors=False)
    tables = []
    if mentions := opening.reread:
        tables = kept.value(f"{PREFIX}-open-tables", lambda: _unstacked(mentions))
        for table in tables:
            st.markdown(f"**{literal(table.name)}**")
            _preview(table)
    for place, file in opening.files.items():
        if (read := opening.table(place, f"**{literal(file.name)}**")) is None:
            return
        tables.append(read)
        _preview(read)
    if len(tables) < len(SIDES):
        st.info(f"Now give the {SIDES[0 in opening.files]} file.", icon=":material/upload:")
        return
    present = opening.space.scenario
    earlier = opening.reread or (present.mentions if present.uploaded else None)
    scenario = pairing.confirm_pairing(PREFIX, tables[0], tables[1], earlier)
    linked = scenario and scenario.mentions
    title = " and ".join(table.name for table in tables)
    if opening.confirm(
        f"Link {counted(len(tables[0].frame), 'row')} with {len(tables[1].frame):,}",
        scenario,
        (lambda _: scenario.replace(title=title)) if scenario else None,
        lambda mentions: bool(linked and mostly_among(mentions, linked.names.tolist())),
    ):
        st.rerun()


def _preview(table: Table) -> None:
    for note in table.notes:
        st.info(message(note, CONTROLS), icon=":material/info:")
    alt = "The first rows of the file"
    st.dataframe(table.frame.head(PREVIEW_ROWS), hide_index=True, row_height=28, alt=alt)


def _unstacked(mentions: Mentions) -> list[Table]:
    """The two tables as they were read."""
    tables = []
    for place, (own, originals) in enumerate(own_columns(mentions)):
        rows = own[mentions.sides == place].reset_index(drop=True)
        tables.append(table_of(mentions.columns.files[place], rows, originals))
    return tables
