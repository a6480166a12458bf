"""`erviz app`: serve the pages and open a browser on them."""

import socket
import threading
import time
import webbrowser
from typing import Annotated

import typer

from erviz.cli.console import say_compiling, stderr

HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Open the explorer in a browser."""
    from erviz.cli.compiling import on_first_compile
    from erviz.data import InputError
    from erviz.ui.core.launch import serve

    free = next(filter(_is_free, [port] if port else _USUAL_PORTS), None)
    if free is None:
        raise InputError(f"Port {port or _USUAL_PORTS[0]} is taken. Choose another with --port.")
    threading.Thread(target=_when_serving, args=(free, not no_browser), daemon=True).start()
    with on_first_compile(say_compiling):
        serve(free)


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _when_serving(port: int, browse: bool) -> None:
    # Only this process holds the port, and it does so once it can answer.
    while True:
        try:
            socket.create_connection((HOST, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    address = f"http://{HOST}:{port}"
    stderr.print(f"erviz is at {address}. Press Ctrl+C to stop it.")
    if browse:
        webbrowser.open(address)
