"""The workers of a Dask scheduler, with a sentence for each way in which they can fail."""

import asyncio
import logging
import pickle
import pkgutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from erviz.data import InputError
from erviz.data.version import VERSION
from erviz.parallel.allocator import return_freed_memory, reuse_freed_memory
from erviz.parallel.shuffle import Remote, later

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 30  # also for another, once the last is lost
WATCH_SECONDS = 5
POLL_SECONDS = 0.05


@contextmanager
def dask_cluster(address: str) -> Iterator["Cluster"]:
    """The workers of a Dask scheduler. It gives the work of a lost worker to the others."""
    try:
        from distributed import KilledWorker
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "erviz[cluster]"'
        ) from None
    with _dask_quiet(), _connect(address) as client:
        try:
            _check_members(client, address)
            client.run(reuse_freed_memory, on_error="ignore")
            with Cluster(client, address) as cluster:
                yield cluster
        except KilledWorker:
            raise InputError(
                f"The same task ended several workers of {address!r}, most likely for want of "
                "memory. See their logs, and give each more with `dask worker --memory-limit`."
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                if isinstance(error, ImportError | AttributeError):  # of a worker that came later?
                    _check_versions(client, address)
                raise
            raise InputError(
                f"Lost the Dask scheduler at {address!r}. Start it again, then run this again."
            ) from None


class Cluster(Executor):
    """`submit` brings a task's result here, while `start` and `each` leave it on the workers.

    Dask's own executor prints a traceback for each task that ends after being cancelled.
    """

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._waiting: dict[Future[Any], bool] = {}
        self._ended = threading.Event()
        self._stalled: InputError | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        import cloudpickle

        # As bytes, or Dask would search the arguments for keys and copy their containers, and a
        # worker that lacks erviz would crash in unpacking the task.
        call = _Call(partial(_run_in_version, VERSION, work, *arguments, **keywords))
        remote = self._client.submit(partial(pickle.loads, cloudpickle.dumps(call)), pure=False)
        local: Future[Any] = Future()
        self._waiting[local] = True
        local.add_done_callback(lambda _: remote.release())  # drops the task, or its result
        remote.add_done_callback(lambda _: self._settle(local, remote.result))
        return local

    def start(self, work: Callable[..., Any], *arguments: Any) -> Remote:
        """A task. Any of its arguments may be other tasks, or lists of them."""
        return self._client.submit(work, *arguments, pure=False)

    def each(self, work: Callable[..., Any], *arguments: Iterable[Any]) -> list[Remote]:
        """As `map`, where an argument may also be a partition that is yet to be shuffled."""
        calls = [later(work, *own) for own in zip(*arguments, strict=True)]
        return self._client.compute(calls, optimize_graph=False)

    def wait(self, tasks: Sequence[Remote], report: Callable[[float], None]) -> None:
        """Until all are done or one fails. `report` is told the share that is done."""
        while True:
            done = [task for task in tasks if task.status == "finished"]
            for task in tasks:
                if task.status in ("error", "cancelled"):
                    task.result()
            report(len(done) / len(tasks))
            if len(done) == len(tasks):
                return
            if stalled := self._stalled:
                raise stalled
            if self._client.status != "running":
                raise CancelledError
            time.sleep(POLL_SECONDS)

    def result(self, task: Remote) -> Any:
        """Bring a task's result here."""
        while True:  # its worker may be lost between the two steps
            self.wait([task], lambda _: None)
            with suppress(TimeoutError):
                return task.result(timeout=WATCH_SECONDS)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._ended.set()

    def _settle(self, local: Future[Any], outcome: Callable[[], Any]) -> None:
        if self._waiting.pop(local, False) and local.set_running_or_notify_cancel():
            try:
                local.set_result(outcome())
            except BaseException as error:
                local.set_exception(error)

    def _watch(self) -> None:
        """With no worker left, or all paused, Dask would keep the tasks waiting for ever."""

        def give_up(error: InputError) -> None:
            raise error

        seen = time.monotonic()
        with suppress(Exception):  # the tasks themselves report a lost scheduler
            while not self._ended.wait(WATCH_SECONDS):
                able = self._client.run_on_scheduler(_able_workers)
                if paused := [worker for worker in able if not able[worker]]:
                    self._client.run(return_freed_memory, workers=paused, on_error="ignore")
                if any(able.values()):
                    seen, self._stalled = time.monotonic(), None
                elif time.monotonic() - seen > FIRST_WORKER_SECONDS:
                    self._stalled = (
                        _paused(self._address) if able else _no_workers(self._address, " left")
                    )
                    for local in list(self._waiting):
                        self._settle(local, partial(give_up, self._stalled))


def _able_workers(dask_scheduler: Any) -> dict[str, bool]:
    """For each worker, whether it takes tasks or is still at one."""
    workers = dask_scheduler.workers.values()
    return {own.address: own in dask_scheduler.running or bool(own.executing) for own in workers}


class _Call:
    """Unpickling it makes the call, so that running a task needs only the standard library."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._call = call

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        return self._call, ()


def _run_in_version(version: str, work: Callable[..., Any], /, *arguments: Any, **rest: Any) -> Any:
    """A worker may join after the others were checked."""
    if version != VERSION:
        raise _mismatch("A Dask worker", found=VERSION, wanted=version)
    return work(*arguments, **rest)


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        with ThreadPoolExecutor(1) as aside:  # this thread may have an event loop already
            aside.submit(asyncio.run, _greet(address)).result()
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # another program on that port can cause any kind
        raise InputError(
            f"No Dask scheduler answers at {address!r} ({str(error) or 'timed out'}). "
            "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None


async def _greet(address: str) -> None:
    """Dask's own timeout leaves out the handshake, so another program's port would hang it."""
    from distributed import Security, connect

    async with asyncio.timeout(CONNECT_SECONDS):
        link = await connect(address, **Security().get_connection_args("client"))
        await link.close()


def _check_members(client: Any, address: str) -> None:
    """Wait for a worker, and refuse any member that has another erviz."""
    _check_versions(client, address)
    if client.nthreads():
        return
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError:
        raise _no_workers(address) from None
    _check_versions(client, address)


def _check_versions(client: Any, address: str) -> None:
    # Asked through the standard library, which is all that the other side is sure to have.
    question = (pkgutil.resolve_name, f"{__name__}:VERSION")
    try:
        on_scheduler = client.run_on_scheduler(*question)
    except (ImportError, AttributeError) as error:
        on_scheduler = error
    answers = {f"The Dask scheduler at {address!r}": on_scheduler}
    for worker, answer in client.run(*question, on_error="return").items():
        if not isinstance(answer, OSError):  # a lost worker is the scheduler's to replace
            answers[f"The Dask worker at {worker!r}"] = answer
    for member, answer in answers.items():
        if answer != VERSION:
            raise _mismatch(member, found=answer, wanted=VERSION)


def _no_workers(address: str, left: str = "") -> InputError:
    return InputError(
        f"The Dask scheduler at {address!r} has no workers{left}. Start one with: "
        f"dask worker {address}"
    )


def _paused(address: str) -> InputError:
    return InputError(
        f"Every worker of {address!r} has paused for want of memory. Give each at least 1 GB for "
        "each of its threads, with `dask worker --memory-limit`."
    )


def _mismatch(member: str, *, found: object, wanted: str) -> InputError:
    has = f"has erviz {found}" if isinstance(found, str) else "lacks erviz, or has an old one"
    return InputError(f"{member} {has}. Install erviz {wanted} there, and start it again.")


@contextmanager
def _dask_quiet() -> Iterator[None]:
    """Dask logs a traceback for each lost connection, which the sentences here replace."""
    import dask

    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = {logger: logger.level for logger in loggers}
    try:
        for logger in loggers:
            logger.setLevel(logging.CRITICAL + 1)
        # A task carries its own rows, so it is large by design.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
