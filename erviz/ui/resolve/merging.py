"""An entity's merged record, the visitor's own picks in it, and the table of all of them."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from erviz.association.answers.picked_values import MergedRecord, merged_record, with_picks
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import Aligned, Shown
from erviz.data.pick import Pick
from erviz.plot import wording
from erviz.plot.cell_edits import clipped
from erviz.ui.core import derived, error_display, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal

MOST_SOURCES = 3
LIKELIEST = "The most probable value"


def record(space: Workspace, posterior: Posterior, cluster: int) -> MergedRecord | None:
    """A cluster's merged record. None while the table is being merged."""
    choices = space.scenario
    with error_display.shown():
        found = derived.worked_out(
            posterior,
            ("merged", choices.latest, choices.picks, choices.rules),
            partial(with_picks, posterior, choices),
            label="Merging each entity's rows",
        )
        return merged_record(found, cluster) if found else None
    return None


def merged_table(space: Workspace, posterior: Posterior) -> Callable[[], pd.DataFrame]:
    """What makes the table of merged records, with the visitor's present choices."""
    choices = space.scenario
    return lambda: with_picks(posterior, choices).table()


def picker(space: Workspace, posterior: Posterior, found: Aligned, merged: MergedRecord) -> None:
    """Ways to overrule a cell, and to let the latest row win every disagreement."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        open_to_choice = {c.label: c for c in found.columns if len(_values(found, c)) > 1}
        with st.popover("Pick another value", key="pick-value", disabled=not open_to_choice):
            if open_to_choice:
                _pick(space, found, merged, open_to_choice)
        latest = space.scenario.latest
        if dates := dict.fromkeys([*_dates(posterior), *filter(None, [latest])]):
            st.selectbox(
                "Where rows disagree",
                ["", *dates],
                format_func=lambda header: (
                    f"The latest “{header}” wins" if header else "Most rows win"
                ),
                label_visibility="collapsed",
                width=230,
                **bound(
                    "merge-latest",
                    latest or "",
                    lambda header: space.edit(latest=header or None),
                ),
            )


def _pick(
    space: Workspace, found: Aligned, merged: MergedRecord, columns: dict[str, Shown]
) -> None:
    disputed = [label for label, column in columns.items() if merged.conflicts & {*column.headers}]
    start = kept.widget("pick-column", [*disputed, *columns][0], among=columns)
    column = columns[st.selectbox("Column", columns, **start)]
    values, own = _values(found, column), found.rows[found.rows["own"]]
    picked = {merged.sources[header] for header in merged.picked & {*column.headers}}

    def choose(record: str) -> None:
        rivals = {Pick(row, h) for row in (*own["id"], *picked) for h in column.headers}
        picks = [pick for pick in space.scenario.picks if pick not in rivals]
        if record:
            row = found.table.loc[own.index[own["id"] == record][0]]
            side = next(side for side in column.sides if any(row[h].strip() for h in side))
            picks += [Pick(record, header) for header in side]
        space.edit(picks=picks)

    texts = {ids[0]: text for text, ids in values.items()}
    now = next((ids[0] for ids in values.values() if picked & {*ids}), "")
    st.radio(
        "Value",
        ["", *texts],
        format_func=lambda record: literal(clipped(texts[record], 80)) if record else LIKELIEST,
        captions=[
            "",
            *(literal(", ".join(wording.first(x, MOST_SOURCES))) for x in values.values()),
        ],
        label_visibility="collapsed",
        **bound("picked-value", now, choose),
    )


def _values(found: Aligned, column: Shown) -> dict[str, list[str]]:
    """Each text that the entity's rows have in a column, with those rows' ids."""
    values: dict[str, list[str]] = {}
    for text, row in zip(column.cells(found.table), found.rows.itertuples(), strict=True):
        if text and row.own:
            values.setdefault(text, []).append(row.id)
    return values


def _dates(posterior: Posterior) -> list[str]:
    """The columns of dates that are no evidence, and so may say when a row was written."""
    return posterior.columns().query("kind == 'date' and not used")["header"].tolist()
