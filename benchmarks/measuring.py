"""Time and memory of one call, in a process of its own so that nothing else counts."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple


class Measured(NamedTuple):
    result: Any
    seconds: float
    megabytes: int  # the peak, as Linux counts it


def measure(call: Callable[..., Any], *arguments: Any) -> Measured:
    with ProcessPoolExecutor(1, get_context("forkserver")) as alone:
        return alone.submit(_measured, call, *arguments).result()


def _measured(call: Callable[..., Any], *arguments: Any) -> Measured:
    start = time.perf_counter()
    result = call(*arguments)
    seconds = time.perf_counter() - start
    return Measured(result, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000)
