"""Names that a visitor pastes or uploads. Each input keeps its values under its own `key`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import streamlit as st

from erviz.data import InputError, NameList, Progress
from erviz.data.errors import option_of
from erviz.io.columns import find_names, guess_columns
from erviz.io.names import read_names
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.table import Table
from erviz.phylogeny.model_file import read_phylogeny
from erviz.phylogeny.result import Phylogeny
from erviz.ui.core import error_display, jobs, kept, reading, uploads

CONTROLS = {
    "name_column": "“Columns of the name”",
    "sheet": "“Sheet”",
    **dict.fromkeys(["encoding", "split"], "under “Layout”"),
}
PASTED = "The pasted list"


@dataclass(frozen=True, eq=False)
class Bag:
    """Names from any source. A saved model brings its trees with it."""

    title: str
    names: NameList
    description: str = ""
    notes: tuple[str, ...] = ()
    saved: Phylogeny | None = None
    file: File | None = None  # if the names are the visitor's own

    @cached_property
    def identity(self) -> tuple[str, int]:
        """Equal for the same list, read again."""
        return self.title, hash(self.names.names)


def pasted(key: str, label: str, button: str, example: str) -> Bag | None:
    """A box for names. Gives them once they have been submitted and read."""

    def submit() -> None:
        text = kept.get(key, "")
        _hold(key, File(PASTED, text.encode(errors="replace") + b"\n"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_area(label, placeholder=example, height=130, **kept.widget(key, ""))
        st.button(button, type="primary", key=f"{key}-submit", on_click=submit)
    if (file := held(key)) is None:
        return None
    table = _table(key, file, {"encoding": "utf-8"})
    if table is None:
        return None
    source, name_column = file, None
    if _needs_a_column(table):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if not st.checkbox(
                "The first line is a header", **kept.widget(f"{key}-held-header", False)
            ):
                headers = [f"column {k + 1}" for k in range(table.frame.shape[1])]
                heading = f"{table.separator.join(headers)}\n".encode()
                source = replace(file, data=heading + file.data)
                table = _table(f"{key}-headed", source, {"encoding": "utf-8", "header_line": 1})
            if table is None:
                return None
            name_column = _column_choice(key, table)
    options = {"encoding": "utf-8", "header_line": None if source is file else 1}
    return _bag(key, source, options | {"name_column": name_column})


def uploaded(key: str, label: str, models: bool = False) -> Bag | None:
    """An uploader, with a choice of sheet and columns. With `models` it takes saved ones too."""
    uploads.uploader(
        key,
        label,
        on_upload=lambda file: _hold(key, file),
        help="One name a line, or a table with `name` and, if you like, `count` and `entity`. "
        "`entity` is the truth, and is used only to score the trees.",
    )
    error_display.show_kept(key)
    if (file := held(key)) is None:
        return None
    if models and file.is_json:
        return jobs.run(key, file, lambda _: _saved_model(file), label="Reading")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = _options(key, file)
    return None if options is None else _bag(key, file, options)


def held(key: str) -> File | None:
    """What was last submitted to, or uploaded at, the input of this key."""
    return kept.get(f"{key}-held")


def clear(key: str) -> None:
    """Empty the input of this key."""
    kept.drop(key)
    kept.drop_all(f"{key}-held")


def _hold(key: str, file: File) -> None:
    kept.drop_all(f"{key}-held")
    kept.put(f"{key}-held", file)
    jobs.forget(key)


def _options(key: str, file: File) -> dict[str, Any] | None:
    """How to read a table, or None while its headers are still being read."""
    own = f"{key}-held"
    sheets = jobs.run(f"{key}-sheets", file, lambda _: sheet_names(file), label="Opening")
    if sheets is None:
        return None
    layout: dict[str, Any] = {}
    if len(sheets) > 1:
        layout["sheet"] = reading.sheet_choice(f"{own}-sheet", sheets)
    with st.popover("Layout"):
        layout["header_line"] = reading.header_line_choice(f"{own}-header-line")
        layout["encoding"] = reading.encoding_choice(f"{own}-encoding")
        split = st.text_input(
            "Between names in one cell", placeholder=";", **kept.widget(f"{own}-split", "")
        )
    if (table := _table(key, file, layout)) is None:
        return None
    return layout | {"name_column": _column_choice(key, table), "split": split or None}


def _table(key: str, file: File, layout: dict[str, Any]) -> Table | None:
    return jobs.run(
        f"{key}-table",
        (file, *layout.items()),
        lambda progress: read_table(file, **layout, progress=progress),
        label="Opening",
    )


def _needs_a_column(table: Table) -> bool:
    """Whether there are several columns, and no header says which holds the names."""
    try:
        find_names(table)
    except InputError as error:
        return table.frame.shape[1] > 1 and option_of(error) == "name_column"
    return False


def _column_choice(key: str, table: Table) -> tuple[str, ...] | None:
    headers = list(table.frame)
    if len(headers) == 1:
        return None
    start = list(guess_columns(table).name) if _needs_a_column(table) else []
    name = f"{key}-held-columns"
    if not set(kept.get(name, ())) <= set(headers):  # chosen under another header
        kept.drop(name)
    chosen = st.multiselect(
        "Columns of the name",
        headers,
        placeholder="Found for you",
        select_all=False,
        width=280,
        **kept.widget(name, start),
    )
    return tuple(chosen) or None


def _bag(key: str, file: File, options: dict[str, Any]) -> Bag | None:
    def read(progress: Progress) -> Bag:
        notes: list[str] = []
        names = read_names(file, **options, notify=notes.append, progress=progress)
        return Bag(file.name, names, notes=tuple(notes), file=given)

    given = held(key)
    return jobs.run(key, (file, *options.items()), read, label="Reading")


def _saved_model(file: File) -> Bag:
    saved = read_phylogeny(file)
    notes = ("A saved model keeps its own settings.",)
    return Bag(file.name, saved.rows, notes=notes, saved=saved, file=file)
