"""Typing one record, or dropping a few, to see which of the entities each may be."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from erviz.association.answers.matching import Candidate, Matcher, as_table
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.user_rows import matcher_of
from erviz.io.source import File
from erviz.plot.cell_tables import pair_table
from erviz.plot.style import percent
from erviz.ui.core import derived, downloads, error_display, kept, uploads
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.resolve.entity_list import open_entity
from erviz.ui.resolve.header import FORMATS

MOST_CANDIDATES, MOST_LISTED, BOXES_A_LINE = 3, 1_000, 4
FAINT = 0.001  # a candidate after the first that is less likely is not shown


def new_records(space: Workspace, posterior: Posterior) -> None:
    """The switch and, once it is on, the boxes, the uploader and the candidates."""
    with st.container(border=True, key="match"), error_display.shown():
        if not st.toggle(
            "**Match a new record** to these entities", **kept.widget("match-on", False)
        ):
            return
        matcher = derived.worked_out(
            posterior, ("matcher",), lambda _: matcher_of(posterior), label="Indexing the rows"
        )
        if matcher is None:
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            uploads.uploader(
                "match-upload",
                "A table of new rows",
                on_upload=lambda file: space.view.update(new_rows=file),
                label_visibility="collapsed",
                width=260,
            )
            if file := space.view.get("new_rows"):
                uploads.held(
                    file, "Type one instead", lambda: space.view.pop("new_rows", None), "match-drop"
                )
            else:
                st.caption(
                    "Drop in a table, or type what you know of one record. Nothing is added."
                )
        error_display.show_kept("match-upload")
        if file:
            _dropped(space, posterior, matcher, file)
        elif typed := _typed(matcher.headers):
            _candidates(space, posterior, *matcher.candidates(as_table(typed), 0, MOST_CANDIDATES))


def _typed(headers: Sequence[str]) -> dict[str, str]:
    typed = {}
    for first in range(0, len(headers), BOXES_A_LINE):
        for header, place in zip(headers[first:], st.columns(BOXES_A_LINE), strict=False):
            box = kept.widget(f"match-cell-{header}", "")
            typed[header] = place.text_input(literal(header), **box)
    return typed if any(map(str.strip, typed.values())) else {}


def _dropped(space: Workspace, posterior: Posterior, matcher: Matcher, file: File) -> None:
    found = derived.worked_out(
        posterior,
        ("matched", file),
        lambda progress: (table := as_table(file), matcher.table(table, progress=progress)),
        label="Matching the rows",
    )
    if found is None:
        return
    table, matched = found
    results = matched.iloc[:MOST_LISTED, -5:]
    chosen = st.dataframe(
        pd.concat([results, table.frame[:MOST_LISTED]], axis=1),
        column_config={
            header: st.column_config.NumberColumn(format="percent")
            for header in results.columns[[2, 4]]
        },
        hide_index=True,
        row_height=30,
        placeholder="",
        key="matched-rows",
        on_select="rerun",
        selection_mode="single-row",
        alt="The new rows, each with its likeliest entity",
    )
    row = next((k for k in chosen.selection.rows if k < len(matched)), 0)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        known, rest = matched.iloc[:, -5].notna().sum(), len(matched) - MOST_LISTED
        st.caption(
            f"{known:,} of {counted(len(matched), 'row')} matched. Below is row {row + 1:,}; tick "
            "another to see its reasons." + f" Only in the download: {rest:,}." * (rest > 0),
            width="stretch",
        )
        for label, suffix in FORMATS.items():
            options = {"icon": ":material/download:", "key": f"matched-{suffix}"}
            downloads.table_button(label, f"matched.{suffix}", lambda: matched, **options)
    _candidates(space, posterior, *matcher.candidates(table, row, MOST_CANDIDATES))


def _candidates(
    space: Workspace, posterior: Posterior, found: Sequence[Candidate], nobody: float
) -> None:
    mentions = posterior.scenario.mentions
    assert mentions is not None
    if not found:
        st.markdown("**Nobody here.** No row looks like this one.")
        return
    verdict = "**Most likely nobody here.** " * (nobody >= found[0].probability)
    st.markdown(f"{verdict}The chance that it is somebody new: {literal(percent(nobody))}.")
    shown = [found[0], *(x for x in found[1:] if x.probability >= FAINT)]
    for candidate, place in zip(shown, st.columns(max(len(shown), 2)), strict=False):
        record = mentions.record_ids[candidate.place]
        with place.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                name, chance = literal(candidate.canonical), literal(percent(candidate.probability))
                st.markdown(
                    f"**{name}** · cluster {candidate.cluster} · **{chance}**", width="stretch"
                )
                key = f"match-open-{candidate.cluster}"
                st.button("Open", key=key, on_click=open_entity, args=(space, record))
            st.caption(literal(f"{candidate.why[:1].upper()}{candidate.why[1:]}."))
            if len(candidate.cells):
                st.html(pair_table(candidate.cells, ("The new record", record)))
