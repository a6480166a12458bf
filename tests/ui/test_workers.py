import threading
import time

import pytest

from erviz.ui.core import workers
from erviz.ui.core.workers import Cancelled, Job

WAIT = 30


def endless(progress):
    while True:
        progress(0.5, "Working")
        time.sleep(0.005)


def until(condition):
    deadline = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def left():
    event = threading.Event()
    yield event
    event.set()


def test_a_cancelled_job_stops_and_is_not_taken_for_abandoned(left):
    job = Job("key", endless, left)
    until(lambda: job.stage == "Working")
    job.cancel()
    assert isinstance(job.future.exception(WAIT), Cancelled)
    assert not job.abandoned


def test_a_job_stops_when_its_visitor_leaves(left):
    job = Job("key", endless, left)
    left.set()
    assert isinstance(job.future.exception(WAIT), Cancelled)
    assert job.abandoned


def test_slow_jobs_take_turns_while_quick_ones_go_straight_through(left, monkeypatch):
    monkeypatch.setattr(workers, "QUICK_SECONDS", -1)
    slow = [Job(k, endless, left) for k in range(workers.SLOW_JOBS)]
    until(lambda: all(job.stage == "Working" for job in slow))
    waiting = Job("one more", endless, left)
    until(lambda: waiting.stage.startswith("Waiting"))

    monkeypatch.setattr(workers, "QUICK_SECONDS", WAIT)
    assert Job("quick", lambda progress: progress(0, "") or 7, left).future.result(WAIT) == 7

    slow[0].cancel()
    until(lambda: waiting.stage == "Working")
