"""Notes, Save, the report, and a saved session's assumptions applied to this data."""

import re
from functools import partial

import streamlit as st

import erviz
from erviz.data import Progress, Scenario
from erviz.data.carry_over import carry_over, reassigned_ids
from erviz.data.naming import named
from erviz.io.formats.scenario_file import read_scenario_file, scenario_bytes
from erviz.plot import wording
from erviz.plot.report import html_report
from erviz.ui.core import downloads, error_display, uploads
from erviz.ui.core.bound import bound
from erviz.ui.core.downloads import Download
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

MOST_UNMATCHED = 10


def file_stem(scenario: Scenario) -> str:
    """What the names of this scenario's downloads start with."""
    title = re.sub(
        r"\.(csv|tsv|tab|txt|xlsx|parquet|json)\b", "", scenario.title, flags=re.IGNORECASE
    )
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scenario"


def save_button(space: Workspace) -> None:
    """Download one file with the data, parameters, assumptions, notes, seed and learnt rates."""

    def prepare() -> Download:
        scenario, known = space.scenario, space.known_posterior()
        return Download(
            f"{file_stem(scenario)}.json",
            lambda _: scenario_bytes(known.scenario if known else scenario),
            on_delivery=lambda: space.mark_saved(scenario),
        )

    downloads.button(
        "Save",
        prepare,
        key=f"{space.name}-save",
        icon=":material/download:",
        type="primary" if space.unsaved and space.scenario.uploaded else "secondary",
    )


def report_button(space: Workspace, key: str = "report") -> None:
    """Download the HTML report, which is written only when it is asked for."""

    def prepare() -> Download:
        # The click may have come with a note, or with a parameter.
        scenario, known = space.scenario, space.known_posterior()

        def write(progress: Progress) -> bytes:
            return html_report(known or erviz.resolve(scenario, progress=progress)).encode()

        return Download(f"{file_stem(scenario)}-report.html", write)

    downloads.button(
        "Report",
        prepare,
        key=key,
        icon=":material/description:",
        help="One HTML file with the answer, the doubts and the method. It opens offline.",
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
    uploads.uploader(
        "saved-work",
        "Apply a saved session's assumptions and settings to this data",
        on_upload=lambda file: apply_saved(space, read_scenario_file(file)),
    )
    error_display.show_kept("saved-work")


def apply_saved(space: Workspace, saved: Scenario, *, amend: bool = False) -> None:
    """Carry `saved`'s work over to the present data, and note what no longer matches."""
    reassigned = reassigned_ids(saved, space.scenario)
    scenario, unmatched = carry_over(saved, space.scenario)
    space.edit(scenario, amend=amend)
    carried = counted(len(saved.assumptions) - len(unmatched), "assumption")
    faults = {
        "The record ids of these now hold other rows, so they are switched off": True,
        "These no longer match a row, and are switched off": False,
    }
    lines = []
    for fault, moved in faults.items():
        found = [x for x in unmatched if bool({x.a, x.b} & reassigned) == moved]
        claims = [wording.claim(x, partial(named, saved.mentions)) for x in found]
        if listed := [f"- {literal(claim)}" for claim in wording.first(claims, MOST_UNMATCHED)]:
            lines += [f"\n{fault}:", *listed]
    space.view["carried"] = scenario, f"Carried over the settings and {carried}.", lines


def carried_notice(space: Workspace) -> None:
    """Say what `apply_saved` did, until the next change."""
    scenario, done, faults = space.view.get("carried", (None, "", []))
    if scenario is space.scenario:
        (st.warning if faults else st.success)("\n".join([done, *faults]))
