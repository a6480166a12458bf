"""Ways to pick one of many that need no mouse."""

from collections.abc import Callable, Hashable
from typing import Any

import pandas as pd
import streamlit as st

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
    gives: str = "name",
    rows: int = 10,
) -> None:
    """A sortable table. A click or an arrow key hands `on_pick` that row's value of `gives`.

    A table keeps its selected cell when its rows change, so each value of `about` gets a new one.
    """
    key = f"{name}-table-{hash(about)}"

    def picked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            on_pick(table[gives].iloc[row])

    st.container(key=f"picker-{name}").dataframe(
        table[list(columns)].head(MOST_ROWS),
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
    """A column of probabilities."""
    return st.column_config.NumberColumn(label, format="percent", step=0.001, width=62, help=about)


def stepper(noun: str, items: list[Any], current: Any, select: Callable[[Any], None]) -> None:
    """Where `current` stands among `items`, with buttons for the one before and the one after."""
    place = items.index(current)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"**{noun.capitalize()} {place + 1:,}** of {len(items):,}", width="stretch")
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(
                label,
                key=f"{label.lower()}-{noun}",
                disabled=len(items) == 1,
                on_click=select,
                args=(items[(place + step) % len(items)],),
            )
