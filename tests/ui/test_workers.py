import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from erviz.ui.core import workers
from erviz.ui.core.workers import Cancelled, Job
from tests.waiting import PATIENCE, wait_until


def endless(progress):
    while True:
        progress(0.5, "Working")
        time.sleep(0.005)


@pytest.fixture
def left():
    event = threading.Event()
    yield event
    event.set()


def test_a_cancelled_job_stops_and_is_not_taken_for_abandoned(left):
    job = Job("key", endless, left)
    wait_until(lambda: job.stage == "Working")
    job.cancel()
    assert isinstance(job.future.exception(PATIENCE), Cancelled)
    assert not job.abandoned


def test_a_job_stops_when_its_visitor_leaves(left):
    job = Job("key", endless, left)
    left.set()
    assert isinstance(job.future.exception(PATIENCE), Cancelled)
    assert job.abandoned


def test_slow_jobs_take_turns_while_quick_ones_go_straight_through(left, monkeypatch):
    monkeypatch.setattr(workers, "QUICK_SECONDS", -1)
    slow = [Job(k, endless, left) for k in range(workers.SLOW_JOBS)]
    wait_until(lambda: all(job.stage == "Working" for job in slow))
    waiting = Job("one more", endless, left)
    wait_until(lambda: waiting.stage.startswith("Waiting"))

    monkeypatch.setattr(workers, "QUICK_SECONDS", PATIENCE)
    assert Job("quick", lambda progress: progress(0, "") or 7, left).future.result(PATIENCE) == 7

    slow[0].cancel()
    wait_until(lambda: waiting.stage == "Working")


def test_a_running_job_does_not_keep_the_interpreter_from_exiting():
    code = """
import threading
from erviz.ui.core.workers import Job
from tests.ui.test_workers import endless, wait_until

job = Job("key", endless, threading.Event())
wait_until(lambda: job.stage == "Working")
"""
    root = Path(__file__).parents[2]
    ended = subprocess.run(
        [sys.executable, "-c", code], cwd=root, capture_output=True, timeout=PATIENCE
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
