"""What stands above a file's result: its name, downloads, settings, counts and caveats."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from erviz.association.answers import review
from erviz.association.answers.link_review import is_link
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import has_columns
from erviz.data.parameters import RANGES
from erviz.io.output import guarded_cell
from erviz.io.tables.ris import holds_citations
from erviz.plot import wording
from erviz.ui.core import derived, downloads, error_display, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal, message
from erviz.ui.explorer import settings, toolbar
from erviz.ui.resolve import last_time, merging
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.resolve.opening import Opening
from erviz.ui.resolve.result import Result
from erviz.ui.resolve.review_sheets import audit_sheets, review_sheets
from erviz.ui.resolve.rules import rules_menu
from erviz.ui.whatif import handover

FORMATS = {"CSV": "csv", "Excel": "xlsx", "Parquet": "parquet"}
NAMESAKES = (
    "One spelling may be several people, the likelier the commoner it is and the fewer partners "
    "its rows share. Switch this off to assume that one spelling is one entity."
)


def file_bar(opening: Opening, posterior: Posterior | None) -> None:
    """The file's name, with its columns, undo, save and the downloads."""
    space = opening.space
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="file-bar"):
        st.markdown(f"**{literal(space.scenario.title)}**", width="stretch")
        toolbar.history_buttons(space)
        st.button(
            "Columns",
            icon=":material/view_column:",
            key="change-columns",
            help="Change what each column is taken for.",
            on_click=opening.choose_columns_again,
        )
        rules_menu(space, posterior)
        with st.popover("Last time", icon=":material/history:", key="open-last-time"):
            last_time.earlier_result_uploader(space)
        with st.popover("Sheets", icon=":material/checklist:", disabled=posterior is None):
            if posterior is not None:
                review_sheets(space, posterior)
                audit_sheets(space, posterior)
        handover.save_button(space)
        with st.popover("Export", icon=":material/table:", disabled=posterior is None):
            if posterior is not None:
                _downloads(space, posterior)


def _downloads(space: Workspace, posterior: Posterior) -> None:
    stem = handover.file_stem(space.scenario)
    if is_link(posterior):
        st.markdown("The two files side by side, with `cluster` and `probability`.")
        _formats(f"{stem}-linked", posterior.links)
        st.caption("A row with no partner stands alone, with the probability of having none.")
    else:
        st.markdown("Your own rows, in order, with `cluster`, `canonical` and `confidence`.")
        _formats(f"{stem}-resolved", posterior.table)
        st.caption("Confidence is the expected share of a row's cluster that is really its entity.")
    mentions = posterior.scenario.mentions
    if mentions is not None and not mentions.one_a_row.columns.ends:
        st.markdown("**Merged records:** one row an entity, with each column's likeliest value.")
        merged = merging.merged_table(space, posterior)
        _formats(f"{stem}-merged", merged, "merged")
        if holds_citations(mentions.table):
            options = {"icon": ":material/download:", "key": "export-merged-ris"}
            downloads.table_button(
                "RIS, for a reference manager", f"{stem}-merged.ris", merged, **options
            )
    if posterior.scenario.ids and posterior.scenario.ids.last_time:
        st.markdown("**Changes:** the ids that are new, merged, split or gone since last time.")
        _formats(f"{stem}-changes", posterior.id_changes, "changes")
    if mentions is not None:
        downloads.apostrophe_note(
            derived.remembered(posterior, ("guarded",), lambda: guarded_cell(mentions.table))
        )
    handover.report_button(space, key="export-report")


def _formats(stem: str, table: Callable[[], pd.DataFrame], key: str = "rows") -> None:
    with st.container(horizontal=True, gap="xsmall", key=f"export-{key}"):
        for label, suffix in FORMATS.items():
            options = {"icon": ":material/download:", "key": f"export-{key}-{suffix}"}
            downloads.table_button(label, f"{stem}.{suffix}", table, **options)


def counts(shown: Result) -> None:
    """Rows, spellings, entities reported and expected, and how many need a look."""
    posterior, entities = shown.posterior, shown.entities
    found = derived.remembered(
        posterior, ("overview",), lambda: review.overview(posterior, entities)
    )
    lack = "empty" if has_columns(posterior) else "with no name"
    blank = f" :small[:gray[{found.blank:,} {lack}]]" * bool(found.blank)
    st.metric("Rows", f"{found.rows:,}{blank}", width="content")
    if not has_columns(posterior):
        st.metric("Spellings", f"{found.aliases:,}", width="content")
    st.metric("Entities", f"{found.entities:,}", help=wording.REPORTED, width="content")
    st.metric(
        "Expected number",
        f"{found.expected:,}",
        help="The mean number of entities over all groupings, if the model holds.",
        width="content",
    )
    st.metric(
        "In doubt",
        f"{found.doubtful:,}",
        help="Entities with at least a 5% chance of holding a wrong row, or of lacking one.",
        width="content",
    )


def namesakes_switch(space: Workspace, posterior: Posterior | None) -> None:
    """The switch and its population. Columns tell namesakes apart without one."""
    if _weighs_columns(space, posterior):
        return
    parameters = space.scenario.parameters
    switch = settings.binding(space, "namesakes", "namesakes", parameters.namesakes)
    st.toggle("Namesakes", help=NAMESAKES, **switch)
    if parameters.namesakes:
        estimate = posterior and posterior.parameters.population
        st.number_input(
            "Population",
            value=None,
            step=1000.0,
            format="%.0f",
            placeholder=f"≈ {wording.value(estimate)}" if estimate else "Estimated",
            help="How many people the names were drawn from. The more there are, the likelier it "
            "is that two share a name. Left empty, it is estimated from the file.",
            width=170,
            **settings.binding(space, "population", "people", parameters.population),
        )


def more_settings_switch() -> bool:
    """Whether the model's parameters are asked for."""
    return st.toggle("More settings", **kept.widget("show-settings", False))


def model_settings(space: Workspace, posterior: Posterior | None, shown: bool) -> None:
    """The model's parameters, or only what was wrong with one."""
    if shown and not _weighs_columns(space, posterior):
        settings.settings(space)
        return
    if shown:
        with st.container(horizontal=True, border=True, key="settings"):
            for name in ("newcomers", "effort", "seed"):
                settings.typed(space, name)
    error_display.show_kept("settings")


def _weighs_columns(space: Workspace, posterior: Posterior | None) -> bool:
    """With no result, the settings for names show: one of them may be what is in its way."""
    return has_columns(posterior) if posterior else space.name == "link"


def caveats(space: Workspace, posterior: Posterior) -> None:
    """The warnings, and the sampling error."""
    for warning in posterior.warnings:
        st.warning(message(warning, CONTROLS), icon=":material/warning:")
    if posterior.exact:
        st.caption(
            "Nothing was sampled. Only rows that look alike were weighed against each other, so "
            "any other pair has probability 0."
            if posterior.is_blocked
            else "Every possible grouping was weighed, so these probabilities are exact."
        )
        return
    if has_columns(posterior) and not posterior.standard_error:
        st.caption(
            "Probabilities are **estimates**: only rows that look alike are weighed against each "
            "other. No pair shows any sampling error."
        )
        return
    longer = min(4 * space.scenario.parameters.effort, RANGES["effort"][3])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Probabilities are **estimates** from {counted(posterior.n_samples, 'sample')}. "
            f"The largest standard error is {100 * posterior.standard_error:.1f} percentage "
            f"points; on a doubtful pair, chains differ by {100 * posterior.disagreement:.1f}.",
            width="stretch",
        )
        st.button(
            "Run 4× longer",
            on_click=lambda: space.set_parameters(effort=longer),
            disabled=longer == space.scenario.parameters.effort,
        )
