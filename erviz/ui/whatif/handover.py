"""Notes, the report, and a saved session's assumptions applied to this data."""

import re
from dataclasses import replace

import streamlit as st

from erviz.association.results.posterior import Posterior
from erviz.data import Scenario
from erviz.data.carry_over import carry_over
from erviz.io.formats.scenario_file import read_scenario_file
from erviz.plot import wording
from erviz.plot.report import html_report
from erviz.ui.core import error_display
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

MOST_UNMATCHED = 10


def file_stem(scenario: Scenario) -> str:
    """What the names of this scenario's downloads start with."""
    title = re.sub(r"\.(csv|tsv|txt|xlsx|json)$", "", scenario.title, flags=re.IGNORECASE)
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scenario"


def report_button(space: Workspace, posterior: Posterior, key: str = "report") -> None:
    """Download the HTML report, which is written only when it is asked for."""
    scenario = space.scenario  # its notes may be newer than the posterior's
    st.download_button(
        "Report",
        lambda: html_report(replace(posterior, scenario=scenario)),
        f"{file_stem(scenario)}-report.html",
        "text/html",
        key=key,
        icon=":material/description:",
        help="One HTML file with the inputs, assumptions, results and charts. It opens offline.",
        on_click="ignore",
    )


def notes(space: Workspace) -> None:
    """Free text that is saved with the session and heads the report."""
    st.text_area(
        "Notes, kept in the saved file and the report",
        height="content",
        **bound("notes", space.scenario.notes, lambda text: space.edit(notes=text)),
    )


def saved_work_uploader(space: Workspace) -> None:
    """Take the assumptions, parameters and notes of a saved session."""

    def uploaded() -> None:
        if file := st.session_state["saved-work"]:
            with error_display.kept("saved-work"):
                apply_saved(space, read_scenario_file(file))

    st.file_uploader(
        "Apply a saved session's assumptions and settings to this data",
        ["json"],
        key="saved-work",
        on_change=uploaded,
    )
    error_display.show_kept("saved-work")


def apply_saved(space: Workspace, saved: Scenario, *, amend: bool = False) -> None:
    """Carry `saved`'s work over to the present data, and note what no longer matches."""
    scenario, unmatched = carry_over(saved, space.scenario)
    space.edit(scenario, amend=amend)
    st.session_state[f"{space.name}-carried"] = scenario, len(saved.assumptions), unmatched


def carried_notice(space: Workspace) -> None:
    """Say what `apply_saved` did, until the next change."""
    scenario, total, unmatched = st.session_state.get(f"{space.name}-carried", (None, 0, ()))
    if scenario is not space.scenario:
        return
    done = f"Carried over the settings and {counted(total - len(unmatched), 'assumption')}."
    if not unmatched:
        st.success(done)
        return
    claims = wording.first([wording.claim(x, str) for x in unmatched], MOST_UNMATCHED)
    lines = [f"- {literal(claim)}" for claim in claims]
    st.warning(f"{done} These no longer match a row, and are switched off:\n" + "\n".join(lines))
