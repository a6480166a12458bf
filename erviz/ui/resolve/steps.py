"""Changes that take a whole run to work out, and that leave all as it was if they fail."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.data import InputError, Progress, Scenario
from erviz.io.source import Notify
from erviz.plot import wording
from erviz.ui.core import error_display, jobs
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal, message
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.whatif import handover

Work = Callable[[Scenario, Progress, Notify], Posterior]
MOST_NOTES = 10


@dataclass(frozen=True, eq=False)
class _Step:
    label: str
    work: Work
    done: str


def start(space: Workspace, label: str, work: Work, done: str) -> None:
    """Have `carry_out` move on to the result of `work`, and then say that it is `done`."""
    space.view["step"] = _Step(label, work, done)


def carry_out(space: Workspace) -> None:
    """Work on the step that was started, if one was, and say how the last one ended."""
    if step := space.view.get("step"):
        with st.container(key="step"):
            _work_on(space, step)
    scenario, outcome, notes = space.view.get("outcome", (None, "", ()))
    if scenario is not space.scenario:
        return
    if isinstance(outcome, InputError):
        error_display.show(outcome, CONTROLS)
        st.caption("Nothing was changed.")
    else:
        lines = wording.first([message(note, CONTROLS) for note in notes], MOST_NOTES)
        (st.warning if notes else st.success)("\n- ".join([literal(outcome), *lines]))


def _work_on(space: Workspace, step: _Step) -> None:
    scenario, slot = space.scenario, f"{space.name}-step"
    known = space.known_posterior()

    def work(progress: Progress) -> tuple[Posterior, list[str]]:
        notes: list[str] = []
        return step.work(handover.session(scenario, known), progress, notes.append), notes

    def end() -> None:
        del space.view["step"]
        jobs.forget(slot)

    try:
        found = jobs.run(slot, (step, scenario), work, label=step.label, on_cancel=end)
    except InputError as error:
        space.view["outcome"] = scenario, error, ()
        end()
        return
    if found is not None:
        space.adopt(found[0])
        space.view["outcome"] = space.scenario, step.done, found[1]
        end()
