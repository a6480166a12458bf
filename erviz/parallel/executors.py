"""Where work runs: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager
from itertools import islice
from typing import TypeVar

from erviz.parallel.cluster import dask_cluster
from erviz.parallel.local import local_cores

Task = TypeVar("Task")
Result = TypeVar("Result")

IN_FLIGHT = 2_000  # enough to feed a large cluster, and few enough to wait on


def executor_for(workers: int | None, scheduler: str | None) -> AbstractContextManager[Executor]:
    """A Dask scheduler's workers if there is an address, and otherwise local processes.

    Whatever goes wrong with the workers themselves leaves the `with` block as an `InputError`.
    """
    return dask_cluster(scheduler) if scheduler else local_cores(workers)


def as_finished(
    executor: Executor,
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    report: Callable[[], None] = lambda: None,
    in_flight: int = IN_FLIGHT,
) -> Iterator[tuple[Task, Result]]:
    """Each task with `work(task)`, in the order in which they finish.

    At most `in_flight` tasks are taken ahead of their results. `report` is called at least once a
    second; raising from it cancels the tasks that have not started.
    """
    waiting = iter(tasks)
    running: dict[Future[Result], Task] = {}
    try:
        while True:
            for task in islice(waiting, in_flight - len(running)):
                running[executor.submit(work, task)] = task
            if not running:
                return
            report()
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BrokenExecutor:
        running.clear()  # the pool is failing them all, and would trip over a cancelled one
        raise
    finally:
        for future in running:
            future.cancel()
