"""A visitor's work outlasts mishaps, and never outlasts its file."""

from playwright.sync_api import expect

from tests.browser.harness import KEEP_SOCKET, go_to, load_analysis, settle, upload, visit
from tests.browser.picker_moves import chip, held, place
from tests.trust.study import DRIVERS, SPEC, Study, shares_in, studies_in


def shares_shown(page):
    chart = page.locator(".st-key-exhibit-ranking .js-plotly-plot:has(.point)")
    return shares_in(chart.evaluate("plot => plot.data"))


def start_on(page, study):
    """Analyse a study. Returns a list that gathers every message that the server sends."""
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda m: received.append(m)))
    page.add_init_script(KEEP_SOCKET)
    page.goto("/")
    upload(page, "Survey file", study.file)
    load_analysis(page, SPEC)
    return received


def test_work_outlasts_a_failed_upload_a_refusal_and_a_dropped_connection(browser, app):
    study = Study(1)
    with visit(browser, app.url) as page:
        start_on(page, study)
        go_to(page, "Data")
        for label in ("another file", "saved analysis"):
            upload(page, label, ("survey.xlsx", b"PK\x03\x04 cut short"))
            expect(page.get_by_text("damaged").last).to_be_visible()
        go_to(page, "Drivers")
        assert study.shares() == shares_shown(page)

        place(page, "region", "Weight")
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("region")
        expect(page.locator(".js-plotly-plot")).to_have_count(0)
        assert (held(page, "Outcome"), held(page, "Drivers")) == (["y"], DRIVERS)
        chip(page, "region").locator(".remove").click()
        assert study.shares() == shares_shown(page)

        page.context.set_offline(True)
        page.evaluate("window.socket.close()")
        app_element = page.get_by_test_id("stApp")
        expect(app_element).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        page.context.set_offline(False)
        settle(page)
        assert study.shares() == shares_shown(page)
        chip(page, DRIVERS[0]).locator(".remove").click()
        settle(page)
        assert study.shares(DRIVERS[1:]) == shares_shown(page)


def test_a_new_file_of_the_same_name_and_shape_shows_nothing_of_the_old(browser, app):
    old, new = Study(2), Study(3)
    with visit(browser, app.url) as page:
        received = start_on(page, old)
        go_to(page, "Compare")
        go_to(page, "Data")
        assert studies_in(received) == {old.number}
        upload(page, "another file", new.file)
        received.clear()
        go_to(page, "Drivers")
        assert new.shares() == shares_shown(page)
        for screen in ("Compare", "Data"):
            go_to(page, screen)
            assert studies_in([page.content().encode()]) == {new.number}
        assert old.number not in studies_in(received)
