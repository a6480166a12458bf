"""What stands above a file's result: its name, downloads, settings, counts and caveats."""

import pandas as pd
import streamlit as st

from erviz.association.results import review
from erviz.association.results.posterior import Posterior
from erviz.data.errors import option_of
from erviz.data.parameters import RANGES
from erviz.plot import wording
from erviz.ui.core import derived, downloads, error_display, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal, message
from erviz.ui.explorer import settings, toolbar
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.whatif import handover

FORMATS = {"CSV": "csv", "Excel": "xlsx", "Parquet": "parquet"}
NAMESAKES = (
    "Lets one spelling be several people, told apart by whom they appear with. "
    "Without it, rows with one spelling are one entity."
)


def file_bar(space: Workspace, posterior: Posterior | None) -> None:
    """The file's name, with undo, save and the downloads."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{literal(space.scenario.title)}**", width="stretch")
        toolbar.history_buttons(space)
        handover.save_button(space)
        with st.popover("Export", icon=":material/table:", disabled=posterior is None):
            if posterior is not None:
                _downloads(space, posterior)


def _downloads(space: Workspace, posterior: Posterior) -> None:
    st.markdown("Your own rows, in order, with `cluster`, `canonical` and `confidence`.")
    stem = handover.file_stem(space.scenario)
    with st.container(horizontal=True, gap="xsmall"):
        for label, suffix in FORMATS.items():
            name = f"{stem}-resolved.{suffix}"
            downloads.table_button(label, name, posterior.table, icon=":material/download:")
        handover.report_button(space, posterior, key="export-report")
    st.caption("Confidence is the expected share of a row's cluster that is really its entity.")


def counts(posterior: Posterior, entities: pd.DataFrame) -> None:
    """Rows, spellings, entities with their interval, and how many need a look."""
    found = derived.remembered(
        posterior, ("overview",), lambda: review.overview(posterior, entities)
    )
    blank = f" :small[:gray[{found.blank:,} with no name]]" * bool(found.blank)
    st.metric("Rows", f"{found.rows:,}{blank}", width="content")
    st.metric("Spellings", f"{found.aliases:,}", width="content")
    st.metric("Entities", f"{found.entities:,}", help=wording.REPORTED, width="content")
    st.metric(
        "True number (90%)",
        found.interval,
        help="The number of entities lies here with 90% probability, if the model holds.",
        width="content",
    )
    st.metric(
        "In doubt",
        f"{found.doubtful:,}",
        help="Entities with at least a 5% chance of holding a wrong row, or of lacking one.",
        width="content",
    )


def switches(space: Workspace, posterior: Posterior | None) -> bool:
    """The namesakes switch and its population. True if the other settings are asked for."""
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
    return st.toggle("More settings", **kept.widget("show-settings", False))


def model_settings(space: Workspace, shown: bool) -> None:
    """The model's parameters, or only what was wrong with one."""
    if shown:
        settings.settings(space)
    else:
        error_display.show_kept("settings")


def caveats(space: Workspace, posterior: Posterior) -> None:
    """The warnings, with a button for the one that a switch mends, and the sampling error."""
    for warning in posterior.warnings:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(message(warning, CONTROLS), icon=":material/warning:")
            if option_of(warning) == "namesakes" and not space.scenario.parameters.namesakes:
                st.button(
                    "Switch namesakes on",
                    type="primary",
                    on_click=lambda: space.set_parameters(namesakes=True),
                )
    if posterior.exact:
        st.caption("Every possible grouping was weighed, so these probabilities are exact.")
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
