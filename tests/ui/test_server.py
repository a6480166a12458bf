import os
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from streamlit import config, net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from erviz.ui.core import server

ROOT = Path(__file__).parents[2]
PUBLIC = "erviz.example.org"


@pytest.fixture
def settings():
    """Set Streamlit's options for one test."""
    keys = ("server.address", "server.allowedHosts", "browser.serverAddress")
    before = [(key, config.get_option(key), config.get_where_defined(key)) for key in keys]
    yield config.set_option
    for setting in before:
        config.set_option(*setting)


def test_a_rewritten_host_header_makes_the_server_ask_no_other_host(monkeypatch):
    lookups = {"get_external_ip": Mock(), "get_internal_ip": Mock()}
    for name, lookup in lookups.items():
        monkeypatch.setattr(net_util, name, lookup)
    behind_proxy = (f"https://{PUBLIC}", "127.0.0.1:8501")
    _is_origin_allowed(*behind_proxy)
    server._ask_no_other_host()
    _is_origin_allowed(*behind_proxy)
    assert [lookup.call_count for lookup in lookups.values()] == [1, 1]  # the first time only


@pytest.mark.parametrize(
    ("chosen", "answered"),
    [
        ({}, ["localhost:8501", "[::1]"]),
        ({"browser.serverAddress": PUBLIC}, ["localhost:8501", "[::1]", PUBLIC]),
        ({"server.allowedHosts": [PUBLIC]}, [PUBLIC]),
        ({"server.address": "0.0.0.0"}, ["localhost:8501", "[::1]", PUBLIC]),
    ],
)
def test_on_localhost_only_known_names_are_answered(settings, chosen, answered):
    for key, value in ({"server.address": "127.0.0.1"} | chosen).items():
        settings(key, value)
    server._answer_to_known_names_only()
    hosts = ["localhost:8501", "[::1]", PUBLIC]
    assert [host for host in hosts if _is_origin_allowed(None, host)] == answered


def opens_a_session(port, host):
    address = f"ws://{host}/tools/er/_stcore/stream"  # only its Host header is used
    with socket.create_connection(("127.0.0.1", port)) as own_server:
        try:
            with connect(address, sock=own_server, open_timeout=None):
                return True
        except InvalidStatus:
            return False


@pytest.mark.skipif(os.name == "nt", reason="Ctrl+C is sent as a signal")
def test_the_app_is_at_the_address_that_it_prints_and_leaves_nothing_running():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with psutil.Popen(
        [sys.executable, "-m", "erviz", "app", "--no-browser", "--port", str(port)],
        cwd=ROOT,
        env=os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "tools/er"},
        stderr=subprocess.PIPE,
        text=True,
    ) as app:
        try:
            address = f"http://127.0.0.1:{port}/tools/er/"
            assert f"{address}." in next(line for line in app.stderr if "erviz is at" in line)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address) as page:
                assert page.status == 200
            assert opens_a_session(port, "localhost")
            assert not opens_a_session(port, PUBLIC)
            [compiler] = app.children()
            app.send_signal(signal.SIGINT)
            assert "Traceback" not in app.stderr.read()
            assert not compiler.is_running()
        except BaseException:
            app.kill()
            raise
