"""Which column means what, confirmed on a preview of the table."""

from dataclasses import astuple
from typing import Any

import streamlit as st
from streamlit import column_config

from erviz.data import Columns, Mentions
from erviz.io.columns import guess_columns
from erviz.io.tables.table import Table
from erviz.ui.core.text import counted, literal, message
from erviz.ui.resolve.controls import CONTROLS

PREVIEW_ROWS = 6
SAMPLE_ROWS = 1_000
SHAPES = ["One name a row", "Several names in a cell", "Two names that dealt with each other"]
DIVIDERS = [";", ",", "|", "/", " and ", "&"]


def confirm_columns(table: Table, earlier: Mentions | None) -> tuple[Columns, str | None]:
    """The chosen columns, and what divides the names in a cell.

    They start from those of the `earlier` file if it has the same headers, and else from a guess.
    """
    guess, listed, round_ = _start(table, earlier)
    headers = list(table.frame.columns)

    def one(label: str, role: str, start: str | None, **options: Any) -> str | None:
        index = None if start is None else headers.index(start)
        key = f"column-{role}-{round_}"
        with st.container(key=f"column-{role}"):
            return st.selectbox(label, headers, index, key=key, placeholder="None", **options)

    for note in table.notes:
        st.info(message(note, CONTROLS), icon=":material/info:")
    shape = st.segmented_control(
        "Each row holds",
        SHAPES,
        default=SHAPES[2 if guess.ends else listed],
        required=True,
        key=f"shape-{round_}",
    )
    split, places = None, st.columns([1.4, 1, 1, 1])
    if shape == SHAPES[2]:
        start = guess.ends or (headers[0], headers[min(1, len(headers) - 1)])
        with places[0]:
            source = one("One side", "source", start[0])
        with places[1]:
            target = one("The other side", "target", start[1])
        with places[2]:
            count = one("How often", "count", guess.count)
        with places[3]:
            record = one("Record id", "record", guess.record)
        ends = (source, target) if source and target else ()
        columns = Columns(ends=ends, record=record, count=count)
    else:
        with places[0], st.container(key="column-name"):
            names = st.multiselect(
                "Names",
                headers,
                guess.name or guess.ends[:1],
                help="Choose several, in order, if given and family names stand apart.",
                key=f"column-name-{round_}",
                select_all=False,
            )
        with places[1]:
            if shape == SHAPES[1]:
                split = st.selectbox("Names divided by", DIVIDERS, accept_new_options=True)
            together = "A paper, patent or shipment. Two rows of one are never the same entity."
            group = one("Appeared together in", "group", guess.group, help=together)
        with places[2]:
            lasting = "Lets an assumption find its row again in a newer export."
            record = one("Record id", "record", guess.record, help=lasting)
        with places[3]:
            scoring = "Who each row really is, if you know. It is used for scoring alone."
            entity = one("Truth", "entity", guess.entity, help=scoring)
        count = None if group or split or guess.ends else guess.count
        columns = Columns(tuple(names), (), group, record, count, entity)
    _preview(table, columns, split)
    for header in (*columns.name, *columns.ends):
        if not any(map(str.isalpha, "".join(table.frame[header].head(SAMPLE_ROWS)))):
            st.warning(f"“{literal(header)}” seems to hold no names. Choose the column that does.")
    return columns, split


def _start(table: Table, earlier: Mentions | None) -> tuple[Columns, bool, int]:
    """The first choice, whether its cells list names, and a number that is new for each table."""
    known, start = st.session_state.get("guessed", (None, (None, False, 0)))
    if known is not table:
        alike = earlier is not None and {*earlier.table} == {*table.frame}
        guess = earlier.columns if earlier and alike else guess_columns(table)
        cells = table.frame[(guess.name or guess.ends)[0]].head(SAMPLE_ROWS)
        start = guess, bool(cells.str.contains(";", regex=False).mean() > 0.3), start[2] + 1
        st.session_state["guessed"] = table, start
    return start


def _roles(columns: Columns) -> dict[str, str]:
    others = zip(astuple(columns)[2:], ("group", "record id", "count", "truth"), strict=True)
    roles = {header: role for header, role in others if header is not None}
    return roles | dict.fromkeys([*columns.name, *columns.ends], "name")


def _preview(table: Table, columns: Columns, split: str | None) -> None:
    roles = _roles(columns)
    labelled = {
        header: column_config.Column(f"{header} → {role}") for header, role in roles.items()
    }
    st.dataframe(
        table.frame.head(PREVIEW_ROWS),
        column_config=labelled,
        hide_index=True,
        row_height=30,
        alt="The first rows of the file",
    )
    rows = counted(len(table.frame), "row")
    alone = "" if columns.group or columns.ends or split else " With no group, only names count."
    st.caption(
        f"The first {min(PREVIEW_ROWS, len(table.frame))} of {rows}. Columns with no arrow are "
        f"kept in the result, and are not used as evidence.{alone}"
    )
