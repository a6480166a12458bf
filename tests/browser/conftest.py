"""One server and one Chromium for the whole run, and a new visit for each test."""

import os
from contextlib import ExitStack
from functools import cache

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            found = stack.enter_context(driver.chromium())
        except FileNotFoundError as missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
        yield found


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    """The file that takes the place of the server's terminal."""
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(browser, server_log):
    with server_log.open("wb") as log, driver.serve(log=log) as url:
        yield url


@pytest.fixture(autouse=True)
def terminal(server, server_log):
    """Gives what the server has printed during this test. A failing test shows it too."""
    start = server_log.stat().st_size

    def printed():
        return server_log.read_bytes()[start:].decode(errors="replace")

    yield printed
    print(printed())


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors who share nothing."""
    visitors = []

    def arrive(**options):
        visitors.append(driver.Visitor(browser, server, reduced_motion="reduce", **options))
        return visitors[-1]

    yield arrive
    faults = [fault for visitor in visitors for fault in faults_met(visitor)]
    for visitor in visitors:
        visitor.context.close()
    assert not faults


@pytest.fixture(scope="session")
def regular(browser, server):
    """Gives the browser of that name, which lasts the whole run."""
    return cache(lambda name: driver.Visitor(browser, server, reduced_motion="reduce"))


@pytest.fixture
def visitor(regular):
    """A tab with no session. It has Streamlit's scripts already, which saves seconds a test."""
    yield from one_visit(regular("visitor"))


@pytest.fixture
def other(regular):
    """As `visitor`, in a second browser that shares nothing with the first."""
    yield from one_visit(regular("other"))


def one_visit(visitor):
    size = visitor.page.viewport_size
    yield visitor
    faults = faults_met(visitor)
    visitor.hosts.clear()
    visitor.thrown.clear()
    visitor.start_afresh()
    visitor.page.set_viewport_size(size)
    assert not faults


def faults_met(visitor):
    """The other hosts that a visitor contacted, and the errors on its page or in its console."""
    page = visitor.page
    exceptions = [] if page.is_closed() else page.locator(driver.EXCEPTION).all_inner_texts()
    return [*visitor.strangers(), *exceptions, *visitor.thrown]
