"""Each column's kind, as erviz recognised it, to be changed or switched off."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from erviz.columns.kinds import KINDS
from erviz.columns.reading import read_columns
from erviz.columns.recognition import Column
from erviz.data import Columns, Mentions
from erviz.io.columns import with_evidence
from erviz.io.tables.table import Table
from erviz.ui.core import jobs, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.text import literal

AUTOMATIC, OFF = "Automatic", "Off"
JUDGED_ROWS = 20_000
A_PAGE = 48
WORDS = {"given": "given name", "middle": "middle name", "family": "family name"}


def evidence(table: Table, columns: Columns, start: Columns) -> Columns:
    """`columns` with the evidence that the visitor chooses here. At first that is as in `start`."""
    roles = {columns.group, columns.record, columns.count, columns.entity, columns.file}
    headers = [h for h in table.frame.columns if h not in roles or h in columns.name]
    choices: dict[str, str] = kept.value("upload-column-kinds", lambda: _choices(table, start))
    asked = {h: choices[h] for h in headers if choices.get(h, AUTOMATIC) != AUTOMATIC}
    off = [h for h, kind in asked.items() if kind == OFF and h not in columns.name]
    seen = replace(table, frame=table.frame.drop(columns=off))
    columns = with_evidence(seen, columns, {h: kind for h, kind in asked.items() if kind != OFF})
    place, read = st.container(), _recognised(table, columns)
    with place:
        for_page = paged(headers, "upload-column-page")
        with st.container(horizontal=True, key="kinds"):
            for header in for_page:
                with st.container(width=170, gap="xxsmall", key=f"kind-{headers.index(header)}"):
                    kind_box(
                        header,
                        f"kind-of-{header}",
                        asked.get(header, AUTOMATIC),
                        partial(choices.__setitem__, header),
                        may_be_off=header not in columns.name,
                    )
                    st.markdown(verdict(read.get(header)))
    if len(table.frame) > JUDGED_ROWS:
        st.caption(
            f"Judged on the first {JUDGED_ROWS:,} rows. The result says what all of them gave."
        )
    return columns


def kind_box(
    label: str,
    key: str,
    value: str,
    on_change: Callable[[str], object],
    may_be_off: bool = False,
    **widget: Any,
) -> None:
    """A choice among the kinds of column."""
    options = [AUTOMATIC, *[OFF] * may_be_off, *sorted(KINDS, key=spoken)]
    st.selectbox(
        literal(label),
        options,
        format_func=lambda kind: (
            "Kind: automatic" if kind == AUTOMATIC else spoken(kind).capitalize()
        ),
        **widget,
        **bound(key, value if value in options else AUTOMATIC, on_change),
    )


def verdict(column: Column | None) -> str:
    """What was made of a column, in Markdown."""
    if column is None:
        return "…"
    note = f":small[{literal(column.note)}]" if column.note else ""
    if column.used:
        return f":blue-badge[{spoken(column.kind)}] {note}"
    return f":gray-badge[not used] {note}"


def spoken(kind: str) -> str:
    """A kind of column in the page's words."""
    return WORDS.get(kind, kind)


def paged(headers: Sequence[str], key: str) -> Sequence[str]:
    """The headers or, of very many, those on the page that the visitor chooses."""
    if len(headers) <= A_PAGE:
        return headers
    starts = range(0, len(headers), A_PAGE)
    start = st.selectbox(
        "Columns",
        starts,
        format_func=lambda k: f"{k + 1} to {min(k + A_PAGE, len(headers))} of {len(headers):,}",
        width=200,
        **kept.widget(key, 0, among=starts),
    )
    return headers[start : start + A_PAGE]


def _choices(table: Table, start: Columns) -> dict[str, str]:
    usual = with_evidence(table, start, {}).evidence if start.evidence else ()
    off = dict.fromkeys({*usual} - {*start.evidence}, OFF)
    return off | {header: kind for header, kind in start.kinds if kind}


def _recognised(table: Table, columns: Columns) -> Mapping[str, Column]:
    """The verdicts on these choices or, while they are worked out, on the last."""
    sample = Mentions(table.frame.head(JUDGED_ROWS), columns)
    reading = jobs.run(
        "upload-kinds",
        (table, columns),
        lambda _: read_columns(sample),
        label="Reading the columns",
    )
    if reading is not None:
        kept.put("upload-column-verdicts", {column.header: column for column in reading.columns})
    return kept.get("upload-column-verdicts", {})
