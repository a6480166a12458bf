"""Tasks that carry their own data, and so can go to a cluster if the job has one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import TypeVar

from erviz.data import InputError
from erviz.parallel.threads import each, on_threads

Result = TypeVar("Result")

_cluster: ContextVar[Executor | None] = ContextVar("cluster", default=None)


@contextmanager
def on_workers(workers: int | None, scheduler: str | None) -> Iterator[None]:
    """Within this block a job has so many threads and, given an address, that Dask cluster."""
    if workers is not None and (not isinstance(workers, Integral) or not 1 <= workers <= 1024):
        raise InputError(f"workers is {workers!r}. Make it a whole number from 1 to 1,024.")
    with on_threads(workers), ExitStack() as stack:
        if scheduler:
            from erviz.parallel.cluster import dask_cluster  # asyncio is slow to load

            before = _cluster.set(stack.enter_context(dask_cluster(scheduler)))
            stack.callback(_cluster.reset, before)
        yield


def has_cluster() -> bool:
    """Whether `anywhere` sends its tasks away."""
    return _cluster.get() is not None


def anywhere(work: Callable[..., Result], *arguments: Iterable) -> Iterator[Result]:
    """As `map`, on the job's cluster or else on its threads."""
    cluster = _cluster.get()
    return cluster.map(work, *arguments) if cluster else each(work, *arguments)
