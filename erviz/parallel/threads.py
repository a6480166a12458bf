"""Threads on this machine, for work that leaves Python's lock and whose data is too large to send.

The number of threads is set once around a job, so that no step between has to hand it down.
"""

import operator
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")

_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)
_count: ContextVar[int] = ContextVar("count", default=1)


@contextmanager
def on_threads(count: int | None) -> Iterator[None]:
    """Within this block `each` uses so many threads, or one for each core."""
    count = count or os.cpu_count() or 1
    pool = ThreadPoolExecutor(count - 1) if count > 1 else None  # the caller is one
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
    """As `map`, but begun at once. Outside `on_threads`, and on a spare thread, it is `map`."""
    pool = _pool.get()
    if not pool:
        return map(work, *arguments)
    calls = (partial(work, *own) for own in zip(*arguments, strict=False))
    return _results(deque(_Task(call, pool) for call in calls))


class _Task:
    def __init__(self, call: Callable[[], Any], pool: ThreadPoolExecutor) -> None:
        self.call, self.future = call, pool.submit(call)

    def take_over(self) -> None:
        """Do it on this thread, unless another has begun. An error waits for its turn."""
        if self.future.cancel():
            self.future = Future()
            try:
                self.future.set_result(self.call())
            except Exception as error:
                self.future.set_exception(error)


def _results(tasks: deque[_Task]) -> Iterator[Any]:
    """The caller works while it waits, so a job's threads are busy whichever was asked first."""
    untried = tasks.copy()
    try:
        while tasks:
            while untried and not tasks[0].future.done():
                untried.popleft().take_over()
            if untried and untried[0] is tasks[0]:
                untried.popleft()
            yield tasks.popleft().future.result()
    finally:
        for task in tasks:
            task.future.cancel()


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
