"""Away from the checkout, the wheel's command opens a working app."""

import sys

from playwright.sync_api import expect

from tests.browser.harness import go_to, serve, settle, visit
from tests.wheel import unpacked_wheel

COMMAND = """
from importlib.metadata import distribution
from shapley_core.paths import APP

print("App in", APP, flush=True)
raise SystemExit(distribution("shapley-drivers").entry_points["shapley-drivers"].load()())
"""


def test_the_wheels_command_opens_the_app(browser, tmp_path):
    site = unpacked_wheel(tmp_path)
    command = [sys.executable, "-c", COMMAND, "--no-browser"]
    with (
        serve(command, env={"PYTHONPATH": str(site)}, cwd=tmp_path) as server,
        visit(browser, server.url) as page,
    ):
        page.goto("/")
        settle(page)
        go_to(page, "Worked example")
        expect(page.locator(".js-plotly-plot")).to_have_count(3)
        assert f"App in {site.resolve() / 'shapley_core' / '_app'}" in server.log.read_text()
