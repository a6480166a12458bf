import asyncio
import threading
from unittest.mock import MagicMock

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from erviz.ui.core import connection, server
from erviz.ui.core.tabs import GRACE_SECONDS, Tab, Tabs

HOUR, MEGABYTE = 3600, 1_000_000


class Server:
    """Tabs that are kept for an hour, in 10 MB, under a clock that moves only when told to."""

    def __init__(self):
        self.now = 0
        self.tabs = Tabs(HOUR, 10 * MEGABYTE, lambda: self.now)

    def visit(self, key, megabytes=0):
        tab = Tab({"work": np.ones(megabytes * MEGABYTE, np.uint8)}, {"result": 1})
        self.tabs.connect(key, tab)
        return tab

    def wait(self, seconds):
        self.now += seconds
        self.tabs.sweep()

    def leave(self, key):
        self.tabs.disconnect(key)
        self.wait(GRACE_SECONDS + 1)


def test_a_reload_ends_no_job_whichever_connection_is_heard_of_first():
    host = Server()
    tab = host.visit("a")
    host.tabs.connect("a", tab)
    host.leave("a")
    host.tabs.disconnect("a")
    host.wait(GRACE_SECONDS - 1)
    host.tabs.connect("a", tab)
    host.wait(2 * HOUR)
    assert host.tabs.find("a") is tab
    assert tab.caches
    assert not tab.left.is_set()


def test_a_tab_that_has_gone_loses_its_jobs_and_results_and_later_its_work():
    host = Server()
    tab = host.visit("a")
    host.leave("a")
    assert tab.left.is_set()
    assert not tab.caches
    host.wait(HOUR - 1)
    assert "work" in host.tabs.find("a").values
    host.wait(2)
    assert host.tabs.find("a") is None


def test_a_tab_that_comes_back_can_run_jobs_again():
    host = Server()
    tab = host.visit("a")
    host.leave("a")
    host.tabs.connect("a", host.tabs.find("a"))
    assert not tab.left.is_set()


def test_the_longest_gone_make_room_and_one_that_cannot_fit_pushes_out_nobody():
    host = Server()
    host.visit("present", 20)
    for key, megabytes in (("a", 4), ("b", 4), ("c", 4), ("huge", 11)):
        host.visit(key, megabytes)
        host.leave(key)
    held = [key for key in ("present", "a", "b", "c", "huge") if host.tabs.find(key)]
    assert held == ["present", "b", "c"]


def test_a_running_server_sweeps_its_tabs(monkeypatch):
    swept = threading.Event()
    monkeypatch.setattr(connection.TABS, "sweep", swept.set)
    monkeypatch.setattr(server, "SWEEP_SECONDS", 0)
    for other in ("sys", "Job", "config", "net_util", "_compile_everything"):
        monkeypatch.setattr(server, other, MagicMock())

    async def serve():
        async with server.lifespan(None):
            return await asyncio.to_thread(swept.wait, 60)

    assert asyncio.run(serve())


def controls():
    import streamlit as st

    from erviz.ui.core import kept

    shapes = {"ring": "A ring", "star": "A star"}
    st.radio("Shape", shapes, **kept.widget("shape", "ring", among=shapes, linked=True))
    st.slider("Steps", 2, 12, **kept.widget("steps", 6, within=(2, 12), linked=True))
    st.toggle("Truth", **kept.widget("truth", False, linked=True))


def session(tab=None, **query):
    app = AppTest.from_function(controls, default_timeout=60)
    app.session_state["tab"] = tab or Tab()
    app.query_params.update(query)
    return app.run()


def shown(app):
    return app.radio[0].value, app.slider[0].value, app.toggle[0].value


def test_a_widget_shows_its_value_in_a_new_session_and_in_the_address():
    first = session()
    assert not first.query_params
    first.slider[0].set_value(9).run()
    second = session(first.session_state["tab"])
    assert shown(second) == ("ring", 9, False)
    assert shown(session(**second.query_params)) == ("ring", 9, False)
    assert not second.slider[0].set_value(6).run().query_params


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"shape": "star", "steps": "3", "truth": "true"}, ("star", 3, True)),
        ({"shape": "A star"}, ("star", 6, False)),
        ({"shape": "blob", "steps": "13", "truth": "perhaps"}, ("ring", 6, False)),
        ({"steps": "many"}, ("ring", 6, False)),
    ],
)
def test_a_link_sets_only_values_that_the_widget_allows(query, expected):
    assert shown(session(**query)) == expected


def after_a_restart():
    import streamlit as st

    from erviz.ui.core import connection, kept

    connection.lost_work_notice()
    if st.button("Open the session"):
        kept.at_stake("resolve", "“Minutes”")
    connection.report(False, "after")


def test_the_notice_of_lost_work_names_only_what_has_not_been_restored():
    for lost, left in ({"resolve": "Minutes", "train": "Labels"}, 1), ({"resolve": "Minutes"}, 0):
        app = AppTest.from_function(after_a_restart, default_timeout=60)
        app.session_state["tab"] = Tab({"lost-work": lost})
        assert "Minutes" in app.run().warning[0].value
        app.button[-1].click().run()
        assert [("Minutes" in w.value, "Labels" in w.value) for w in app.warning] == [
            (False, True)
        ] * left
