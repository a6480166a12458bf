"""The canvas for the keyboard: tables of aliases and transactions that can be typed into."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import column_config

from erviz.data import Scenario, Transaction, edits
from erviz.ui.core import error_display
from erviz.ui.core.state import Workspace

Delta = dict[str, Any]  # st.data_editor's edited_rows, added_rows and deleted_rows

AXES = ("x", "y", "z")
HEIGHT = 300


def scenario_tables(space: Workspace) -> None:
    """Both tables, side by side. Names come from a file, so theirs is only shown."""
    scenario = space.scenario
    if scenario.mentions is not None:
        st.dataframe(scenario.mentions.table, hide_index=True, height=HEIGHT, alt="The file's rows")
        return
    number = column_config.NumberColumn
    alias = column_config.TextColumn(required=True)
    left, right = st.columns(2)
    with left:
        columns = {"alias": alias} | dict.fromkeys(AXES, number(default=0.0, required=True))
        st.markdown("**Aliases**")
        editor(space, "Aliases", _alias_table, with_alias_edits, columns)
    with right:
        columns = {
            "source": alias,
            "target": alias,
            "count": number(default=1, required=True, step=1),
        }
        st.markdown("**Transactions**")
        editor(space, "Transactions", _transaction_table, with_transaction_edits, columns)


def editor(
    space: Workspace,
    title: str,
    table: Callable[[Scenario], pd.DataFrame],
    edited: Callable[[Scenario, Delta], Scenario],
    columns: dict[str, Any],
    **options: Any,
) -> None:
    """A table whose every edit is a step of the workspace. `options` go to `st.data_editor`."""
    # A new key would drop the keyboard's focus. So while the changes come from this table, it
    # keeps the scenario that it started on, and all its edits so far are applied to that.
    memory = f"table-{title.lower()}"
    base, first, latest = st.session_state.get(memory, (None, None, None))
    if latest != space.revision or f"{memory}-{first}" not in st.session_state:
        base, first, _ = st.session_state[memory] = space.scenario, space.revision, space.revision
    key = f"{memory}-{first}"

    def changed() -> None:
        with error_display.kept(memory):
            space.edit(edited(base, st.session_state[key]))
            st.session_state[memory] = base, first, space.revision

    usual: dict[str, Any] = {"num_rows": "dynamic", "hide_index": True, "height": HEIGHT}
    st.data_editor(
        table(base),
        key=key,
        on_change=changed,
        column_config=columns,
        alt=f"Editable table of {title.lower()}",
        **usual | options,
    )
    error_display.show_kept(memory)


def _alias_table(scenario: Scenario) -> pd.DataFrame:
    axes = dict(zip(AXES, scenario.positions.T, strict=False))
    return pd.DataFrame({"alias": pd.Series(scenario.aliases, dtype=str), **axes})


def _transaction_table(scenario: Scenario) -> pd.DataFrame:
    table = pd.DataFrame(scenario.transactions, columns=["source", "target", "count"])
    return table.astype({"source": str, "target": str, "count": int})


def with_alias_edits(base: Scenario, delta: Delta) -> Scenario:
    """The scenario after the edits made to its table of aliases."""
    axes = AXES[: base.positions.shape[1]]
    scenario = base
    for row in delta["deleted_rows"]:
        scenario = edits.remove_alias(scenario, base.aliases[row])
    for row, cells in delta["edited_rows"].items():
        if row in delta["deleted_rows"]:
            continue
        alias, position = base.aliases[row], base.positions[row].tolist()
        position[: len(axes)] = (
            cells.get(axis, old) for axis, old in zip(axes, position, strict=False)
        )
        scenario = edits.move_alias(scenario, alias, position)
        scenario = edits.rename_alias(scenario, alias, _text(cells.get("alias", alias)))
    for cells in delta["added_rows"]:
        position = [cells.get(axis, 0.0) for axis in axes]
        scenario = edits.add_alias(scenario, _text(cells.get("alias")), position)
    return scenario


def with_transaction_edits(base: Scenario, delta: Delta) -> Scenario:
    """The scenario after the edits made to its table of transactions."""
    rows = [
        {"source": a, "target": b, "count": times} | delta["edited_rows"].get(row, {})
        for row, (a, b, times) in enumerate(base.transactions)
        if row not in delta["deleted_rows"]
    ]
    links = [
        Transaction(_text(cells.get("source")), _text(cells.get("target")), cells.get("count", 1))
        for cells in rows + delta["added_rows"]
    ]
    return edits.set_transactions(base, links)


def _text(cell: str | None) -> str:
    return (cell or "").strip()
