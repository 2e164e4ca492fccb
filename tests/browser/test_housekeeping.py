"""What the server does with a survey: off the disk, out of the log, kept a while, then freed."""

import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from shapley_core.paths import APP
from tests.browser.harness import KEEP_SOCKET, serve, settle, visit

KEPT_SECONDS = 5
UPLOAD = {"name": "survey.csv", "mimeType": "text/csv", "buffer": b"secret whisper\n" * 200_000}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    script = Path(__file__).with_name("housekeeping_app.py")
    env = {
        "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(KEPT_SECONDS),
        "TMPDIR": str(tmp_path_factory.mktemp("temporary")),
    }
    with serve([sys.executable, "-m", "streamlit", "run", script], env=env, cwd=APP) as server:
        yield server


def upload(page):
    page.add_init_script(KEEP_SOCKET)
    page.goto("/")
    page.locator("input[type=file]").set_input_files(UPLOAD)
    expect(page.get_by_text("Holding 2 answers")).to_be_visible(timeout=60_000)


def test_a_survey_outlives_a_dropped_connection_but_not_its_last_visitor(browser, server):
    freed = server.log.read_text().count("FREED")
    with visit(browser, server.url) as page:
        upload(page)
        with page.expect_websocket():
            page.evaluate("window.socket.close()")
        settle(page)
        expect(page.get_by_text("Holding 2 answers")).to_be_visible()
        assert server.log.read_text().count("FREED") == freed

    deadline = time.monotonic() + 12 * KEPT_SECONDS
    while server.log.read_text().count("FREED") == freed and time.monotonic() < deadline:
        time.sleep(0.2)
    assert server.log.read_text().count("FREED") == freed + 1


def test_answers_reach_neither_a_temporary_file_nor_the_log(browser, server):
    with visit(browser, server.url) as page:
        upload(page)
        page.get_by_role("button", name="Fail").click()
        expect(page.get_by_test_id("stException")).to_be_visible()
        assert "secret" not in page.content()
    log = server.log.read_text()
    assert "Unexpected ValueError" in log
    assert "secret" not in log
    assert "TEMPORARY FILE" not in log
