"""One server and one Chromium for the whole run, and a fresh visitor for each test."""

import os
from contextlib import ExitStack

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
def server(browser):
    with driver.serve() as url:
        yield url


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors who share nothing. None may contact another host or meet an exception."""
    visitors = []

    def arrive(**options):
        visitors.append(driver.Visitor(browser, server, **options))
        return visitors[-1]

    yield arrive
    strangers = set().union(*(visitor.strangers() for visitor in visitors))
    pages = [visitor.page for visitor in visitors if not visitor.page.is_closed()]
    exceptions = [
        text for page in pages for text in page.locator(driver.EXCEPTION).all_inner_texts()
    ]
    for visitor in visitors:
        visitor.context.close()
    assert not strangers
    assert not exceptions


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
