"""Sheets of questions for a colleague, and their answers coming back."""

from functools import partial

import streamlit as st

import erviz
from erviz.association.answers import auditing
from erviz.association.answers.posterior import Posterior
from erviz.data import InputError, Progress, Scenario
from erviz.data.audit import MOST_PAIRS, USUAL_PAIRS
from erviz.io.review_sheet import review_sheet_bytes
from erviz.io.source import File, Notify
from erviz.ui.core import downloads, error_display, kept, uploads
from erviz.ui.core.downloads import Download
from erviz.ui.core.state import Workspace
from erviz.ui.desk.audit import draw
from erviz.ui.resolve import steps
from erviz.ui.whatif.handover import file_stem

FORMATS = {"Excel sheet": "xlsx", "CSV sheet": "csv"}
QUESTIONS, MOST_QUESTIONS = 50, 5_000


def review_sheets(space: Workspace, posterior: Posterior) -> None:
    """Download the most informative questions, and upload them with their answers."""

    def prepare(suffix: str) -> Download:
        name, wanted = f"{file_stem(space.scenario)}-review.{suffix}", kept.get("sheet-size")

        def write(progress: Progress) -> bytes:
            sheet = posterior.review_sheet(wanted or QUESTIONS)
            if sheet.empty:
                raise InputError("No question is worth asking: every pair is all but certain.")
            return review_sheet_bytes(sheet, name)

        return Download(name, write)

    st.markdown(
        "**Review:** the questions that would tell the most, with both rows side by side. "
        "A colleague writes yes or no under `answer`, and needs no erviz."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        size = kept.widget("sheet-size", QUESTIONS)
        st.number_input("At most", 1, MOST_QUESTIONS, step=10, width=130, **size)
        for label, suffix in FORMATS.items():
            downloads.button(label, partial(prepare, suffix), icon=":material/download:")
    uploads.several("answers", "Sheets that were filled in", partial(_take, space))
    error_display.show_kept("answers")


def audit_sheets(space: Workspace, posterior: Posterior) -> None:
    """Download a random sample of pairs, and upload it with its answers."""

    def prepare(suffix: str) -> Download:
        name, wanted = f"{file_stem(space.scenario)}-audit.{suffix}", kept.get("audit-size")
        audit = draw(space, posterior, wanted or USUAL_PAIRS)
        return Download(
            name, lambda _: review_sheet_bytes(auditing.audit_sheet(posterior, audit), name)
        )

    def take(sheet: File) -> None:
        space.edit(audit=auditing.answered(space.known_posterior() or posterior, sheet))

    st.markdown("**Audit:** a random sample of pairs, to measure precision and recall.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        size = kept.widget("audit-size", USUAL_PAIRS)
        st.number_input("Pairs", 1, MOST_PAIRS, step=50, width=130, **size)
        for label, suffix in FORMATS.items():
            options = {"icon": ":material/download:", "key": f"audit-{suffix}"}
            downloads.button(label, partial(prepare, suffix), **options)
    uploads.uploader("audit-answers", "An audit sheet that was filled in", on_upload=take)
    error_display.show_kept("audit-answers")


def _take(space: Workspace, sheets: list[File]) -> None:
    names = " and ".join(sheet.name for sheet in sheets)

    def answered(scenario: Scenario, progress: Progress, notify: Notify) -> Posterior:
        posterior = erviz.resolve(scenario, answers=sheets, notify=notify, progress=progress)
        if posterior.scenario.assumptions == scenario.assumptions:
            raise InputError(f"There is no new answer in {names}. Write yes or no under 'answer'.")
        return posterior

    steps.start(
        space, "Taking in the answers", answered, f"The answers in {names} are now assumed."
    )
