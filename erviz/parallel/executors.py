"""Where a sweep runs: on this machine's cores, or on a Dask cluster."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

from erviz.data import InputError

CONNECT_SECONDS = 10


@contextmanager
def local_cores(workers: int | None = None) -> Iterator[Executor]:
    """A process for each core, or as many as `workers`."""
    context = multiprocessing.get_context("spawn")  # forking beside a progress thread can deadlock
    pool = ProcessPoolExecutor(workers, context, initializer=_follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """The workers of a Dask scheduler. It gives the work of a lost worker to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from None
    try:
        with ThreadPoolExecutor(1) as aside:  # this thread may have an event loop already
            aside.submit(asyncio.run, _greet(address)).result()
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r} ({str(error) or 'timed out'}). "
            "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        yield client.get_executor(pure=False)


async def _greet(address: str) -> None:
    """Dask's own timeout leaves out the handshake, so another program's port would hang it."""
    from distributed import Security, connect

    async with asyncio.timeout(CONNECT_SECONDS):
        link = await connect(address, **Security().get_connection_args("client"))
        await link.close()


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()
