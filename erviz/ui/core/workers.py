"""The threads that all visitors share, and one piece of work on them.

Quick work never waits behind slow work: every job starts at once, and only a job that is still
running after `QUICK_SECONDS` has to hold one of a few turns to go on.
"""

import os
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from erviz.data import Progress

Result = TypeVar("Result")

QUICK_SECONDS = 2.0
SLOW_JOBS = max(4, os.cpu_count() or 1)

_threads = ThreadPoolExecutor(max_workers=64 + SLOW_JOBS, thread_name_prefix="erviz-job")
_turns = threading.Semaphore(SLOW_JOBS)

# An exiting interpreter waits for these threads before it runs `atexit` or marks the main thread
# as ended. This hook, which the pool uses too, is the only one that comes earlier.
_exiting = threading.Event()
threading._register_atexit(_exiting.set)  # type: ignore[attr-defined]


class Cancelled(Exception):
    """Raised inside a job, from its progress callback, to end it."""


class Job(Generic[Result]):
    """`work(progress)` on a thread. It ends early once cancelled, or once its visitor has left."""

    def __init__(
        self, key: Hashable, work: Callable[[Progress], Result], left: threading.Event
    ) -> None:
        self.key = key
        self.done = 0.0
        self.stage = ""
        self.cancelled = False
        self.started = time.monotonic()
        self._left = left
        self._has_turn = False
        self._asking = threading.Lock()  # chains report from threads of their own
        self.future: Future[Result] = _threads.submit(self._run, work)

    def cancel(self) -> None:
        """Ask the work to stop at its next report."""
        self.cancelled = True

    @property
    def abandoned(self) -> bool:
        """Whether the work stopped only because the visitor's connection dropped."""
        stopped = self.future.done() and isinstance(self.future.exception(), Cancelled)
        return stopped and not self.cancelled

    def _run(self, work: Callable[[Progress], Result]) -> Result:
        try:
            self._stop_if_unwanted()
            return work(self._report)
        finally:
            if self._has_turn:
                _turns.release()

    def _report(self, done: float, stage: str) -> None:
        self._stop_if_unwanted()
        if time.monotonic() - self.started > QUICK_SECONDS:
            with self._asking:
                while not self._has_turn:
                    self._stop_if_unwanted()
                    self.stage = "Waiting for other visitors' work"
                    self._has_turn = _turns.acquire(timeout=0.2)
        self.done, self.stage = min(max(done, 0.0), 1.0), stage

    def _stop_if_unwanted(self) -> None:
        if self.cancelled or self._left.is_set() or _exiting.is_set():
            raise Cancelled
