"""Reload, undo, a wrong file and a lost connection each leave the right chart on the screen."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.harness import go_to, serve, settle, upload, visit
from tests.browser.picker_moves import chip, drop, held, row
from tests.browser.test_trust_work import shares_shown, start_on
from tests.trust.study import DRIVERS, Study, studies_in
from tests.trust.watched_server import COMMAND, reported

STUDY = Study(4)
CODEBOOK = "codebook.csv", b"Variable,Label\nq1,How old are you\nq2,Where do you live\n"
GONE = "Your earlier work is gone"


@pytest.fixture(scope="module")
def server(browser):
    with serve(COMMAND) as server:
        yield server


@pytest.fixture
def page(browser, server):
    with visit(browser, server.url) as page:
        start_on(page, STUDY)
        yield page


def expect_analysis(page, drivers=DRIVERS):
    settle(page)
    assert held(page, "Drivers") == drivers
    assert STUDY.shares(drivers) == shares_shown(page)


def expect_nothing(page):
    settle(page)
    expect(page.get_by_text("Find what drives your scores")).to_be_visible()
    assert studies_in([page.content().encode()]) == set()


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def test_work_comes_back_to_its_own_tab_and_to_no_other(page):
    chip(page, DRIVERS[0]).locator(".remove").click()
    settle(page)
    page.reload()
    expect_analysis(page, DRIVERS[1:])
    address = page.url
    # Firefox can lose what a page writes as it is left.
    page.evaluate("void (Storage.prototype.setItem = () => {})")
    page.goto("about:blank")
    page.go_back()
    expect_analysis(page, DRIVERS[1:])

    # A window that the page opens gets a copy of its storage, as a duplicated tab does.
    with page.expect_popup() as duplicate:
        page.evaluate("void window.open(location.href)")
    stranger = page.context.new_page()
    stranger.goto(address)
    for other in (duplicate.value, stranger):
        other.bring_to_front()
        expect_nothing(other)
        expect(other.get_by_text(GONE)).to_have_count(0)
        other.close()

    click(page, "Undo")
    expect_analysis(page)


def test_undo_and_redo_by_button_and_keyboard(page):
    chip(page, DRIVERS[0]).locator(".remove").click()
    settle(page)
    click(page, "Clear Drivers")
    assert held(page, "Drivers") == []
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_text("a change to the drivers")).to_be_visible()
    expect_analysis(page, DRIVERS[1:])
    click(page, "Undo")
    expect_analysis(page)
    page.get_by_role("tree").focus()
    page.keyboard.press("ControlOrMeta+Shift+z")
    expect_analysis(page, DRIVERS[1:])

    page.get_by_role("searchbox").press_sequentially("reg")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_role("searchbox")).not_to_have_value("reg")
    expect_analysis(page, DRIVERS[1:])

    chip(page, DRIVERS[1]).locator(".remove").click()
    expect(page.get_by_role("button", name="Redo").first).to_be_disabled()


def test_a_wrong_file_erases_nothing(page):
    go_to(page, "Data")
    upload(page, "another file", CODEBOOK)
    click(page, "Go back to survey.csv")
    go_to(page, "Drivers")
    expect_analysis(page)

    click(page, "Redo")
    expect(page.get_by_text("None of your choices fit codebook.csv")).to_be_visible()
    go_to(page, "Data")
    upload(page, "another file", STUDY.file)
    go_to(page, "Drivers")
    expect_analysis(page)


def test_a_drop_made_as_the_connection_goes_reaches_the_chart(page):
    chip(page, DRIVERS[-1]).locator(".remove").click()
    settle(page)
    page.evaluate("void (window.socket.send = () => {})")
    drop(row(page, DRIVERS[-1]), "Drivers")
    page.context.set_offline(True)
    page.evaluate("window.socket.close()")
    connection = "data-test-connection-state", "CONNECTED"
    expect(page.get_by_test_id("stApp")).not_to_have_attribute(*connection)
    page.context.set_offline(False)
    expect(page.locator(".st-key-exhibit-ranking .bars .point")).to_have_count(len(DRIVERS))
    expect_analysis(page)


def test_closing_frees_the_survey_even_after_a_reload(browser, server):
    def in_memory():
        return len(reported(server, "READ")) - len(reported(server, "FREED"))

    others = in_memory()
    with visit(browser, server.url) as page:
        start_on(page, STUDY)
        page.reload()
        expect_analysis(page)
        assert in_memory() > others
        click(page, "Close")
        click(page, "Close the survey")
        expect_nothing(page)
        deadline = time.monotonic() + 20
        while in_memory() > others and time.monotonic() < deadline:
            time.sleep(0.2)
        assert in_memory() <= others
        page.reload()
        expect_nothing(page)
        expect(page.get_by_text(GONE)).to_have_count(0)


def test_work_that_timed_out_is_said_to_be_gone(browser):
    with (
        serve(COMMAND, env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2"}) as server,
        visit(browser, server.url) as page,
    ):
        page.goto("/")
        upload(page, "Survey file", STUDY.file)
        page.goto("about:blank")
        deadline = time.monotonic() + 60
        while len(reported(server, "FREED")) < len(reported(server, "READ")):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        page.go_back()
        expect(page.get_by_text(GONE)).to_be_visible()
        upload(page, "Survey file", STUDY.file)
        expect(page.get_by_text(GONE)).to_have_count(0)
