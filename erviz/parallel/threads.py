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
_count: ContextVar[int] = ContextVar("count", default=1)


@contextmanager
def on_threads(count: int | None) -> Iterator[None]:
    """Within this block `each` uses so many threads, or one for each core."""
    count = count or os.cpu_count() or 1
    pool = ThreadPoolExecutor(count) if count > 1 else None
    pool_before, count_before = _pool.set(pool), _count.set(count)
    try:
        yield
    finally:
        _pool.reset(pool_before)
        _count.reset(count_before)
        if pool:
            pool.shutdown(cancel_futures=True)


def n_threads() -> int:
    """How many threads `each` has here."""
    return _count.get()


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
