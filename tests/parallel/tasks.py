"""Work for other processes, which the test holds and lets go through files."""

import os
from pathlib import Path

import psutil

from tests.waiting import wait_until


def square_after_gate(folder, number):
    """From 10 on, say which process has the task, and hold it until the gate is open."""
    if number >= 10:
        Path(folder, f"held-{os.getpid()}").touch()
        wait_until(Path(folder, "gate").exists)
    return number * number


def holders(folder):
    return [int(path.name.removeprefix("held-")) for path in Path(folder).glob("held-*")]


PINNED = []


def leave_gaps_in_memory(limit):
    """Fill a worker until it pauses, and free all but a few scattered pieces."""
    from distributed import get_worker

    pieces = []
    while psutil.Process().memory_info().rss < limit:
        pieces += [bytearray(b"x" * 50_000) for _ in range(200)]
    wait_until(lambda: get_worker().status.name == "paused")
    PINNED.extend(pieces[::50])
