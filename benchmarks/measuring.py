"""Time and memory of one call or command, in a process of its own so that nothing else counts."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple


class Measured(NamedTuple):
    result: Any
    seconds: float
    megabytes: int  # the peak, as Linux counts it


class Timed(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu:.1f} s of CPU, {self.megabytes:,} MB"


def timed(*command: object) -> Timed:
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(word) for word in command], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"This failed: {command}")
    cpu = usage.ru_utime + usage.ru_stime
    return Timed(time.perf_counter() - start, cpu, usage.ru_maxrss // 1000)


def measure(call: Callable[..., Any], *arguments: Any) -> Measured:
    with ProcessPoolExecutor(1, get_context("forkserver")) as alone:
        return alone.submit(_measured, call, *arguments).result()


def _measured(call: Callable[..., Any], *arguments: Any) -> Measured:
    start = time.perf_counter()
    result = call(*arguments)
    seconds = time.perf_counter() - start
    return Measured(result, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000)
