"""Notes, Save, the report, and a saved session's assumptions applied to this data."""

import re
from typing import NamedTuple

import streamlit as st

import erviz
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import judging
from erviz.data import Progress, Scenario
from erviz.io.formats.scenario_file import read_scenario_file, scenario_bytes
from erviz.plot import wording
from erviz.plot.report import html_report
from erviz.ui.core import downloads, error_display, uploads
from erviz.ui.core.bound import bound
from erviz.ui.core.downloads import Download
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.explorer import hidden_truth
from erviz.upkeep.previous import continuing

MOST_UNMATCHED = 10


def file_stem(scenario: Scenario) -> str:
    """What the names of this scenario's downloads start with."""
    title = re.sub(
        r"(?i)\.(csv|tsv|tab|txt|xlsx?|ods|parquet|jsonl?|ris|bib|gz)\b", "", scenario.title
    )
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scenario"


def session(scenario: Scenario, known: Posterior | None) -> Scenario:
    """A table's scenario with the ids and the learnt rates of its result, if that is `known`."""
    return known.session() if known and scenario.mentions is not None else scenario


def save_button(space: Workspace) -> None:
    """Download one file with the data, parameters, assumptions, notes, seed and learnt rates."""

    def prepare() -> Download:
        scenario, known = space.scenario, space.known_posterior()
        return Download(
            f"{file_stem(scenario)}.json",
            lambda _: scenario_bytes(session(scenario, known)),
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
        # Read these now: a note or a parameter may have changed with the same click.
        scenario, known = space.scenario, space.known_posterior()
        hidden = hidden_truth.is_hidden(space)

        def write(progress: Progress) -> bytes:
            found = known or erviz.resolve(scenario, progress=progress)
            return html_report(hidden_truth.without_truth(found) if hidden else found).encode()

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
        on_upload=lambda file: take(space, carried(read_scenario_file(file), space.scenario)),
    )
    error_display.show_kept("saved-work")


class Carried(NamedTuple):
    """A scenario that has taken over earlier work, and what to say of it."""

    scenario: Scenario
    done: str
    faults: list[str]  # lines of Markdown


def take(space: Workspace, work: Carried, *, amend: bool = False) -> None:
    """Move on to the scenario, and have `carried_notice` say what happened."""
    space.edit(work.scenario, amend=amend)
    space.view["carried"] = work


def carried(saved: Scenario, newer: Scenario) -> Carried:
    """`saved`'s work carried over to newer data, with its ids and rates where those apply."""
    scenario, lost = continuing(newer, saved, judging)
    kept = {
        "assumption": len(saved.assumptions) - sum(x in lost for x in scenario.assumptions),
        "picked value": len(saved.picks) - sum(x in lost for x in scenario.picks),
    }
    decided = [counted(n, noun) for noun, n in kept.items() if n or noun == "assumption"]
    *first, last = ["the ids"] * (scenario.ids is not newer.ids) + ["the settings", *decided]
    lines = [f"- {literal(words)}" for words in wording.first(list(lost.values()), MOST_UNMATCHED)]
    heading = ["\nThese no longer match a row, and are switched off:"] * bool(lines)
    return Carried(scenario, f"Carried over {', '.join(first)} and {last}.", heading + lines)


def carried_notice(space: Workspace) -> None:
    """Say what `take` did, until the next change."""
    scenario, done, faults = space.view.get("carried", (None, "", []))
    if scenario is space.scenario:
        (st.warning if faults else st.success)("\n".join([done, *faults]))
