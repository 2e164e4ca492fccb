"""One whole job on a file full of markup: nothing leaves, nothing is stored, text stays text."""

import http.client
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from playwright.sync_api import Page

from shapley_core.analysis.study.saved import FORMAT, Saved
from shapley_core.paths import ASSETS
from tests.browser import picker_moves as moves
from tests.browser.harness import choose_file, go_to, load_analysis, serve, settle, upload, visit
from tests.trust import hostile
from tests.trust.hostile import FILE_NAME, MARKER, MARKUP, SECRET, SPEC
from tests.trust.watched_server import COMMAND, reported

# What the markup would become. Playwright looks inside the picker's shadow root too.
LIVE = f"[src*={MARKER}], [*|href*={MARKER}], .katex, strong:text-is('{MARKER}')"
WORD_JOINER = "\u2060"


@dataclass
class Job:
    page: Page
    folder: Path
    live: dict = field(default_factory=dict)
    texts: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    stored: str = ""

    def look(self, place):
        found = self.page.locator(LIVE).evaluate_all("all => all.map(one => one.outerHTML)")
        self.live |= {place: found} if found else {}
        self.texts[place] = self.page.locator("body").text_content().replace(WORD_JOINER, "")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        settle(self.page, 150)
        self.look(name)

    def open(self, screen):
        go_to(self.page, screen)
        self.look(screen)

    def give(self, place, label, ending, content):
        upload(self.page, label, (FILE_NAME + ending, content))
        self.look(place)

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        name = started.value.suggested_filename
        self.files[name] = self.folder / str(len(self.files))
        started.value.save_as(self.files[name])

    def download_exhibits(self, *keys):
        for key in keys:
            exhibit = self.page.locator(f".st-key-exhibit-{key}")
            for button in exhibit.get_by_role("button", name=re.compile("(CSV|SVG|PNG)$")).all():
                self.download(button)

    def unfold(self):
        closed = self.page.locator("details:not([open]) > summary:visible")
        for summary in closed.element_handles():
            summary.click()
            settle(self.page, 150)


def data_screen(job):
    job.give("refused file", "Survey file", ".csv", b"%PDF " + SECRET.encode())
    job.give("first look", "Survey file", ".csv", hostile.survey_file())
    job.open("Data")
    for tab in job.page.get_by_role("tab").all_inner_texts()[1:]:
        job.click(tab, "tab")
    job.click("Filter and waves", "tab")
    job.give("later wave", "later wave", ".csv", hostile.survey_file().replace(b"twin", b"other"))
    damaged = {"format": FORMAT, "version": 1, "columns": {}}
    damaged["spec"] = {"themes": {MARKUP: 1}}
    job.give("refused analysis file", "saved analysis", ".json", json.dumps(damaged).encode())
    load_analysis(job.page, SPEC)


def results_screens(job):
    page = job.page
    job.unfold()
    job.look("Drivers")
    page.locator(".st-key-finding-0").wait_for()
    for table in ("Dominance", "Gain by model size", "Coefficients"):
        job.click(table, "radio")
    job.download_exhibits("ranking", "table")
    job.open("Priorities")
    job.download_exhibits("priority_map")
    job.click("What if", "tab")
    job.click("Penalty and reward", "tab")
    job.open("Compare")
    job.open("Worked example")
    job.click("Use my analysis")


def export_screen(job):
    page = job.page
    job.open("Export")
    choose_file(page, "template", (FILE_NAME + ".pptx", MARKUP.encode()))
    page.get_by_test_id("stAlertContentError").wait_for(timeout=120_000)
    job.look("refused template")
    job.open("Drivers")
    job.open("Export")
    job.give("template", "template", ".pptx", (ASSETS / "template.pptx").read_bytes())
    job.unfold()
    for name in ("the deck", "per segment", "the workbook", "Save the analysis"):
        job.download(page.get_by_role("button", name=name).first)
        settle(page, 150)


def refusal(job):
    job.open("Drivers")
    moves.search(job.page, "region")
    moves.drop(moves.row(job.page, hostile.SEGMENT), "Weight")
    job.page.get_by_test_id("stAlertContentError").wait_for()
    job.look("refused analysis")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The server's working, home and temporary folder."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def server(browser, home):
    env = dict.fromkeys(["HOME", "TMPDIR", "TEMP", "TMP"], str(home))
    with serve(COMMAND, env=env, cwd=home) as server:
        yield server


@pytest.fixture(scope="module")
def job(browser, server, tmp_path_factory):
    with visit(browser, server.url) as page:
        job = Job(page, tmp_path_factory.mktemp("downloads"))
        page.context.on("request", lambda request: job.requests.append(request.url))
        page.goto("/")
        settle(page)
        for stage in (data_screen, results_screens, export_screen, refusal):
            stage(job)
        kept = page.context.storage_state(indexed_db=True), page.evaluate("({...sessionStorage})")
        job.stored = json.dumps([*kept, page.url, page.title()])
    return job


def test_no_request_leaves_the_browser_or_the_server(job, server):
    assert {urlsplit(url).netloc for url in job.requests} - {""} == {urlsplit(server.url).netloc}
    assert reported(server, "OUTSIDE") == []


def test_another_sites_page_is_turned_away_with_no_look_up(server):
    def handshake(origin):
        connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
        headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": origin}
        headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        connection.request("GET", "/_stcore/stream", headers=headers)
        status = connection.getresponse().status
        connection.close()
        return status

    assert (handshake(server.url), handshake("http://elsewhere.invalid")) == (101, 403)
    assert reported(server, "OUTSIDE") == []


def test_nothing_of_the_survey_is_written_logged_or_stored_in_the_browser(job, server, home):
    assert reported(server, "READ")
    assert reported(server, "WROTE") == []
    assert list(home.iterdir()) == []
    for text in (server.log.read_text(errors="replace"), job.stored):
        assert MARKER not in text
        assert SECRET not in text


def test_markup_stays_text_on_every_screen(job):
    assert job.live == {}
    assert [url for url in job.requests if urlsplit(url).path.endswith(f"/{MARKER}")] == []
    without = {place for place, text in job.texts.items() if "![i](lure) <img" not in text}
    # These have no label but in a text box.
    assert without <= {"Worked example", "Export", "refused template"}


def test_markup_stays_text_in_every_download(job):
    endings = {Path(name).suffix for name in job.files}
    assert endings == {".pptx", ".xlsx", ".json", ".zip", ".csv", ".svg", ".png"}
    for name, path in job.files.items():
        data = path.read_bytes()
        assert list(hostile.live_content(name, data)) == []
        words = hostile.words(name, data)
        assert SECRET not in words
        assert name.endswith(".png") or "=1+1![i](lure)<imgsrc=lure>" in words, name


def test_the_saved_analysis_has_every_name_as_it_was(job):
    (saved,) = (path for name, path in job.files.items() if name.endswith(".json"))
    spec = Saved.read(saved).spec
    assert (spec.columns, spec.themes, spec.deck) == (SPEC.columns, SPEC.themes, SPEC.deck)


def test_a_segments_name_cannot_choose_its_decks_folder(job):
    (decks,) = (path for name, path in job.files.items() if name.endswith(".zip"))
    with ZipFile(decks) as archive:
        names = archive.namelist()
    assert len(names) == len(hostile.SEGMENTS)
    assert [name for name in names if re.search(r'[\\/:*?"<>|]|^[.=]', name)] == []
