"""One app and one browser for all the browser tests, and a new visitor for each."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser import harness

# A new installation compiles the engine while the first tests run.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    executable = harness.find_browser()
    if executable is None:
        stop = pytest.fail if os.environ.get("SHAPLEY_REQUIRE_BROWSER") == "1" else pytest.skip
        stop(harness.NO_BROWSER)
    with harness.open_browser(executable) as browser:
        yield browser


@pytest.fixture(scope="session")
def app(browser):
    """The running server: its `.url`, `.process` and `.log`."""
    with harness.serve() as server:
        yield server


@pytest.fixture
def page(browser, app):
    """A visitor at the first screen. The test fails if any request leaves loopback."""
    with harness.visit(browser, app.url) as page:
        page.goto("/")
        harness.settle(page)
        yield page
