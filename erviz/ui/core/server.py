"""What the server does as it starts and stops, whether `erviz` or `streamlit run` started it."""

import asyncio
import ipaddress
import os
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from streamlit import config, net_util, url_util

import erviz
from erviz.ui.core import connection
from erviz.ui.core.workers import Job

LOCAL_HOSTS = ("localhost", "*.localhost", "127.0.0.1", "::1")
BACKGROUND_NICENESS = 10
SWEEP_SECONDS = 5

# A click needs the interpreter lock many times, and waits this long each time for a busy job.
LOCK_SECONDS = 0.0005


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Settle whom the server talks to, and get the kernels ready while the browser is opening."""
    sys.setswitchinterval(LOCK_SECONDS)
    _ask_no_other_host()
    _answer_to_known_names_only()
    stopping = threading.Event()
    Job("warm-up", lambda progress: erviz.resolve(erviz.example(), progress=progress), stopping)
    sweeper = asyncio.create_task(_sweep_tabs())
    with _compile_everything() as compiler:
        try:
            yield
        finally:
            sweeper.cancel()
            stopping.set()
            compiler.kill()


async def _sweep_tabs() -> None:
    """Without this, no closed tab's job would end, and no tab's work would ever be dropped."""
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        await asyncio.to_thread(connection.TABS.sweep)


async def _upload_cancelled(request: object, error: Exception) -> Response:
    """Nobody is left to read the answer, but without one the terminal gets a traceback."""
    return Response(status_code=400)


EXCEPTION_HANDLERS = {ClientDisconnect: _upload_cancelled}


def _ask_no_other_host() -> None:
    """Streamlit looks up its own addresses outside when a page's origin is not its Host header."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def _answer_to_known_names_only() -> None:
    """Or else any web page could reach a server on localhost, by pointing its own name there."""
    address = config.get_option("server.address")
    if config.get_option("server.allowedHosts") or not _is_loopback(address):
        return
    public = [config.get_option("browser.serverAddress")]
    public += config.get_option("server.corsAllowedOrigins")
    names = [*LOCAL_HOSTS, address, *filter(None, map(url_util.get_hostname, public))]
    config.set_option("server.allowedHosts", names)


def _is_loopback(address: str | None) -> bool:
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


def _compile_everything() -> subprocess.Popen[bytes]:
    """In a process of its own: compiling holds the interpreter lock, which every page needs."""
    compiler = subprocess.Popen(
        [sys.executable, "-m", "erviz", "compile"],
        cwd=Path(erviz.__file__).parents[1],  # a clone may run without being installed
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, compiler.pid, BACKGROUND_NICENESS)
    return compiler
