"""Work that may be slow: done in place when it is quick, and otherwise with progress and Cancel."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait

import streamlit as st

from erviz.data import Progress
from erviz.kernels.activity import compiling
from erviz.ui.core import kept
from erviz.ui.core.text import literal
from erviz.ui.core.workers import Job, Result

PATIENCE_SECONDS = 0.8
POLL_SECONDS = 0.4
COMPILING = "Compiling the number-crunching code. Each part needs this only once."


def run(
    slot: str,
    key: Hashable,
    work: Callable[[Progress], Result],
    *,
    label: str,
    meanwhile: Callable[[], object] | None = None,
    on_cancel: Callable[[], object] | None = None,
) -> Result | None:
    """The result of `work(progress)`, or None while it runs or after the visitor cancels it.

    Call it on every run of the page. A visitor has one job in each `slot`, which keeps its result
    until a new `key` replaces it, and goes on through a reload. Progress is drawn here, with
    whatever `meanwhile` draws under it, and the page runs again at the end. `work` must not use
    Streamlit; its errors rise here. `on_cancel` takes the place of the offer to start again.
    """
    job = _jobs().get(slot)
    if job is None or job.key != key or job.abandoned:
        forget(slot)
        job = _jobs()[slot] = Job(key, work, kept.tab().left)
    if job.cancelled and on_cancel is not None:
        on_cancel()
        return None
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{label}: cancelled.")
            st.button("Start again", key=f"restart-{slot}", on_click=forget, args=(slot,))
        return None
    wait([job.future], timeout=max(0.0, job.started + PATIENCE_SECONDS - time.monotonic()))
    if job.future.done():
        return None if job.abandoned else job.future.result()
    _watch(slot, job, label, meanwhile)
    return None


def forget(slot: str) -> None:
    """End the job in `slot` and drop its result."""
    if job := _jobs().pop(slot, None):
        job.cancel()


def forget_all(prefix: str) -> None:
    """`forget` every slot whose name starts so."""
    for slot in [slot for slot in _jobs() if slot.startswith(prefix)]:
        forget(slot)


def _jobs() -> dict[str, Job]:
    return kept.cache("jobs", dict)


@st.fragment(run_every=POLL_SECONDS)
def _watch(slot: str, job: Job, label: str, meanwhile: Callable[[], object] | None) -> None:
    if job.future.done() or job.cancelled:
        st.rerun()
    stage = COMPILING if compiling() else literal(job.stage)
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"job-{slot}"):
        st.progress(job.done, text=f"**{label}…** {stage}")
        st.button("Cancel", key=f"cancel-{slot}", on_click=job.cancel)
    if meanwhile is not None:
        meanwhile()
