"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType

from erviz.data import InputError

MOST_ON_WINDOWS = 61  # it waits on at most 63 handles, and the pool needs two of its own

_starting = threading.Lock()


@contextmanager
def local_cores(workers: int | None = None) -> Iterator[Executor]:
    """A process for each core, or as many as `workers`."""
    if workers and sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    pool = ProcessPoolExecutor(workers, _Context(), initializer=_follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "A worker process was ended from outside, most likely for want of memory. "
            "Try again with fewer workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker(SpawnProcess):
    def start(self) -> None:
        with _starting, _without_main_script(), _interrupts_held():
            super().start()


class _Context(SpawnContext):
    """Spawns, since forking beside a progress thread can deadlock."""

    Process = _Worker  # type: ignore[assignment]


@contextmanager
def _without_main_script() -> Iterator[None]:
    """A spawned process would run the user's script again, unless that guards against it."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the signal mask, so Ctrl+C cannot catch it among its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()
