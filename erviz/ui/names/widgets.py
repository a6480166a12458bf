"""Ways to pick one of many that need no mouse."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from erviz.ui.core.text import counted

MOST_ROWS = 100_000  # sent to the browser
_ROW, _HEADER = 28, 36  # pixels


def picker(
    table: pd.DataFrame,
    columns: dict[str, Any],
    name: str,
    alt: str,
    on_pick: Callable[[Any], object],
    *,
    about: Hashable,
    current: object = None,
    gives: str = "name",
    rows: int = 10,
) -> None:
    """A sortable table. A click or an arrow key hands `on_pick` that row's value of `gives`.

    A table keeps its selected cell when its rows change, so each value of `about` gets a new one.
    The row that gives `current` is marked, however that came to be chosen.
    """
    key = f"{name}-table-{hash(about)}"
    wanted = np.flatnonzero(table[gives].head(MOST_ROWS) == current).tolist()[:1]

    def picked() -> None:
        # The browser reports a selection that we set as a change, at the visitor's next action.
        for row, _ in st.session_state[key].selection.cells:
            if row not in wanted:
                on_pick(table[gives].iloc[row])

    shown = table[list(columns)].head(MOST_ROWS)
    # The table would cut digits off, where every other place rounds them.
    chances = [column for column in shown if shown[column].dtype == float]
    shown = shown.assign(**{c: shown[c].map(lambda p: round(100 * p, 1)) for c in chances})
    cells = st.session_state.get(key, {}).get("selection", {}).get("cells", [])
    if [row for row, _ in cells] != wanted:
        marked = [(row, next(iter(columns))) for row in wanted]
        st.session_state[key] = {"selection": {"cells": marked}}
    st.container(key=f"picker-{name}").dataframe(
        shown,
        column_config=columns,
        hide_index=True,
        height=_HEADER + _ROW * min(len(table), rows),
        row_height=_ROW,
        placeholder="",
        key=key,
        alt=alt,
        on_select=picked,
        selection_mode="single-cell",
    )
    if len(table) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {len(table):,}. Search to reach the others.")


def chance(label: str, about: str) -> Any:
    """A `picker`'s column of probabilities."""
    return st.column_config.NumberColumn(label, format="%.1f%%", width=62, help=about)


def stepper(
    noun: str, items: list[Any], current: Any, select: Callable[[Any], None], label: str = ""
) -> None:
    """Where `current` stands among `items`, with buttons for the one before and the one after."""
    label = label or noun.capitalize()
    if current in items:
        place = items.index(current)
        heading = f"**{label} {place + 1:,}** of {len(items):,}"
        targets = items[place - 1], items[(place + 1) % len(items)]
    else:
        heading, targets = f"**{counted(len(items), label.lower())}**", (items[-1], items[0])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(heading, width="stretch")
        for way, target in zip(("Previous", "Next"), targets, strict=True):
            st.button(
                way,
                key=f"{way.lower()}-{noun}",
                disabled=target == current,
                on_click=select,
                args=(target,),
            )
