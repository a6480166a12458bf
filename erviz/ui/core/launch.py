"""Starting the app's server, from a clone or from an installed package."""

import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path

from streamlit import config, runtime
from streamlit.web import cli

_EVERYWHERE = (None, "", "0.0.0.0", "::")


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Run the app until it is interrupted, and give `announce` its address once it listens.

    Its theme and its host are set beside the script.
    """
    threading.Thread(target=lambda: announce(_address_once_listening(port)), daemon=True).start()
    flags = [f"--server.port={port}", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(script()), *flags], prog_name="streamlit")


def script() -> Path:
    """Where app.py is: inside the package if that was installed, or beside it in a clone."""
    package = Path(__file__).resolve().parents[2]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _address_once_listening(port: int) -> str:
    while not runtime.exists():  # by then the settings have been read
        time.sleep(0.1)
    host = config.get_option("server.address")
    host = "127.0.0.1" if host in _EVERYWHERE else host
    while not _listens(host, port):
        time.sleep(0.1)
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    path = config.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{port}" + (f"/{path}/" if path else "")


def _listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
