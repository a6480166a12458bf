"""`erviz app`: serve the pages and open a browser on them."""

import socket
import webbrowser
from typing import Annotated

import typer

from erviz.cli.console import stderr
from erviz.kernels.activity import on_first_compile

HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_COMPILING = "Compiling kernels in the background, once. Until that ends, a page may have to wait."


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Open the explorer in a browser."""
    from erviz.data import InputError
    from erviz.ui.core.launch import serve

    free = next(filter(_is_free, [port] if port else _USUAL_PORTS), None)
    if free is None:
        raise InputError(f"Port {port or _USUAL_PORTS[0]} is taken. Choose another with --port.")

    def announce(address: str) -> None:
        stderr.print(f"erviz is at {address}. Press Ctrl+C to stop it.")
        if not no_browser:
            webbrowser.open(address)

    with on_first_compile(lambda: stderr.print(_COMPILING)):
        serve(free, announce)


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True
