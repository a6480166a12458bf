"""Threads on this machine, for work that leaves Python's lock and whose data is too large to send.

The number of threads is set once around a job, so that no step between has to hand it down.
"""

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Result = TypeVar("Result")

_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)


@contextmanager
def on_threads(count: int | None) -> Iterator[None]:
    """Within this block `each` uses so many threads, or one for each core."""
    pool = None if count == 1 else ThreadPoolExecutor(count or os.cpu_count())
    before = _pool.set(pool)
    try:
        yield
    finally:
        _pool.reset(before)
        if pool:
            pool.shutdown(cancel_futures=True)


def each(work: Callable[..., Result], *arguments: Iterable) -> Iterator[Result]:
    """As `map`. Outside `on_threads`, and so within a task too, it is `map`."""
    pool = _pool.get()
    return pool.map(work, *arguments) if pool else map(work, *arguments)


def together(*calls: Callable[[], Any]) -> list[Any]:
    """The results of some calls that do not depend on each other."""
    return list(each(operator.call, calls))


def ahead(owner: object, *properties: str) -> None:
    """Have spare threads fill in some cached properties before they are asked for."""
    if pool := _pool.get():
        for name in properties:
            pool.submit(getattr, owner, name)


def spans(n: int, size: int) -> list[slice]:
    """Slices of at most `size` that cover `range(n)`. There is always one."""
    return [slice(first, min(first + size, n)) for first in range(0, max(n, 1), size)]
