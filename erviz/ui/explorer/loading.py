"""A visitor's own files as the explorer's scenario."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from erviz.data import InputError, Progress, Scenario
from erviz.data.scale import scale_warning, standardise
from erviz.io.scenarios import ALIAS_HEADERS, read_scenario
from erviz.io.tables.reader import TableSource, read_table, sheet_names
from erviz.ui.core import connection, jobs, kept, reading, sharing
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal, message

CONTROLS = {
    "sheet": "“Sheet”",
    "aliases": "the second box",
    **dict.fromkeys(["encoding", "decimal"], "under “Options”"),
    **dict.fromkeys(["name_column", "group_column", "split"], "on the page “Resolve a file”"),
}


def loader(space: Workspace) -> None:
    """Upload a scenario file, or a transactions table with or without the aliases' positions."""
    # Any file is let in, since the reader can say what is wrong with it and the box cannot.
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        main = st.file_uploader(
            "Transactions (`source, target, count`) or a saved scenario",
            key="upload",
            help="A row for each two aliases that dealt with each other. `count` may be left out.",
        )
        aliases = st.file_uploader(
            "Aliases (`alias, x, y, z, entity`)",
            key="positions",
            help="`y`, `z` and `entity`, the truth, may be left out. "
            "With no aliases table, the names in the transactions are the evidence.",
        )
        with st.popover("Options"):
            how = {
                "encoding": reading.encoding_choice("load-encoding"),
                "separator": reading.separator_choice("load-separator"),
                "decimal": reading.decimal_choice("load-decimal"),
            }
        pressed = st.button("Load", type="primary", key="load", disabled=main is None)
    if main is None:
        return
    try:
        sheets = _sheet(main, "transactions"), _sheet(aliases, "aliases") if aliases else None
        request = main.file_id, aliases and aliases.file_id, sheets, *how.values()
        if pressed:
            jobs.forget("load")
            st.session_state["loading"] = request
        if st.session_state.get("loading") == request:
            work = partial(_read, main, aliases, *sheets, how)
            if read := jobs.run("load", request, work, label="Reading"):
                jobs.forget("load")
                del st.session_state["loading"]
                kept.put("loaded", read)
                space.open(read[0])
                connection.restored(space.name)
                st.rerun()
    except InputError as error:
        st.error(message(error, CONTROLS), icon=":material/error:")
    scenario, notes = kept.get("loaded", (None, ()))
    for note in notes if scenario is space.scenario else ():
        st.info(message(note, CONTROLS), icon=":material/info:")


def _sheet(file: UploadedFile, holding: str) -> str | None:
    """The sheet to read, if the file is a workbook with a choice of them."""
    known, names = st.session_state.get(f"sheets-of-{holding}", (None, []))
    if known != file.file_id:
        _, names = st.session_state[f"sheets-of-{holding}"] = file.file_id, sheet_names(file)
    if len(names) < 2:
        return None
    label, key = f"Sheet with the {holding}", f"sheet-{holding}"
    return st.selectbox(label, names, None, placeholder=reading.AUTOMATIC, key=key, width=320)


def _read(
    main: UploadedFile,
    aliases: TableSource | None,
    sheet: str | None,
    alias_sheet: str | None,
    how: dict[str, Any],
    progress: Progress,
) -> tuple[Scenario, list[str]]:
    notes: list[str] = []
    if aliases is not None and alias_sheet is not None:
        aliases = read_table(aliases, sheet=alias_sheet, expected=ALIAS_HEADERS).frame
    scenario = read_scenario(
        main, aliases, sheet=sheet, notify=notes.append, progress=progress, **how
    )
    # A drawing that erviz saved says that it is no upload. A file that does not say may be private.
    private = sharing.is_from_a_file(scenario) or b'"uploaded"' not in main.getvalue()
    return scenario.replace(uploaded=private, title=scenario.title or main.name), notes


def scale_notice(space: Workspace) -> None:
    """Warn of positions that do not fit the priors, and offer to mend them."""
    if warning := scale_warning(space.scenario):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(warning), icon=":material/straighten:")
            st.button(
                "Standardise positions",
                key="standardise",
                on_click=lambda: space.edit(standardise(space.scenario)),
            )
