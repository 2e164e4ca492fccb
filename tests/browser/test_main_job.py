"""From a file to a downloaded deck, by mouse and by keyboard, with the numbers checked."""

import pandas as pd
from playwright.sync_api import expect
from pytest import approx

from tests import reference
from tests.browser import picker_moves as moves
from tests.browser.harness import go_to, nav_link, settle, upload
from tests.browser.job_moves import bars, click, download, headline, percents, slide_bars, titles
from tests.jobs import SAMPLES

SERVICES = list(pd.read_csv(SAMPLES / "airline.csv", nrows=0).columns[5:17])


def choose_airline_drivers(page):
    moves.drop(moves.row(page, "Overall rating"), "Outcome")
    moves.sweep(page, SERVICES[0], SERVICES[-1])
    moves.drop(moves.row(page, "Legroom"), "Drivers")
    settle(page)


def deck_shares(page):
    """The shares in the downloaded deck, once its bars are seen to be those on the screen."""
    shown, title = bars(page), headline(page, "ranking").inner_text()
    go_to(page, "Export")
    drawn = slide_bars(download(page, "Download the deck"), title)
    assert [(label, text) for label, text, _ in drawn] == shown
    return {label: value for label, _, value in drawn}


def test_three_actions_give_a_chart_and_the_deck_has_its_numbers(page):
    go_to(page, "Drivers")
    click(page, "Airline passengers")
    expect(page.get_by_text("airline.csv · 2,400 rows")).to_be_visible()
    choose_airline_drivers(page)
    shown = percents(bars(page))
    assert (sorted(shown), sum(shown.values())) == (sorted(SERVICES), 100)
    assert deck_shares(page) == approx(shown, abs=1)


def test_a_headline_typed_just_before_the_click_is_in_the_deck_and_a_refusal_is_shown(page):
    go_to(page, "Drivers")
    click(page, "Airline passengers")
    choose_airline_drivers(page)
    go_to(page, "Export")
    page.get_by_label("Headline of Ranking").fill("Price is what counts")
    assert "Price is what counts" in titles(download(page, "Download the deck"))
    ticked = page.locator(".stCheckbox label:has(:checked)")
    while ticked.count():
        ticked.first.click()
        settle(page, 100)
    click(page, "Download the deck")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("The deck has no slides")


def test_a_real_survey_gives_the_shares_that_r_does(page):
    file = reference.shared("reference/skytrax_airline_imputed.csv")
    case = next(case for case in reference.cases() if case["id"] == "airline_lmg")
    upload(page, "Survey file", file)
    go_to(page, "Drivers")
    moves.place(page, case["outcome"], "Outcome")
    for name in case["drivers"]:
        moves.place(page, name, "Drivers")
    settle(page)
    importance = pd.Series(case["values"]["shapley"])
    assert deck_shares(page) == approx(dict(100 * importance / importance.sum()), abs=1e-4)


def test_a_real_brand_grid_is_stacked_and_gives_the_published_shares(page):
    upload(page, "Survey file", reference.shared("real/technology_wide.csv"))
    click(page, "Stack the grid")
    go_to(page, "Drivers")
    moves.place(page, "Recommend", "Outcome")
    moves.drop(page.locator(".row.heading").first, "Drivers")
    settle(page)
    expect(page.get_by_text("3,926 stacked rows from 302 people")).to_be_visible()
    names, found = moves.held(page, "Drivers"), deck_shares(page)
    right = [11.94, 18.45, 8.41, 10.57, 12.14, 13.41, 13.43, 10.83, 0.83]
    assert [found[name] for name in names] == approx(right, abs=0.006)


def tab_to(page, target, key="Tab"):
    target.wait_for()
    for _ in range(60):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {target}")


def test_the_keyboard_alone_goes_from_the_sample_to_the_deck(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        settle(page, 200)

    for name in ("Airline passengers", "Choose the outcome and drivers"):
        tab_to(page, page.get_by_role("button", name=name))
        press("Enter")
    tab_to(page, page.get_by_role("searchbox", name="Search columns"))
    page.keyboard.type("Overall rating")
    press("Enter", "1", "/", "Backspace")
    press("ArrowDown", "Home", *["ArrowDown"] * 4, *["Shift+ArrowDown"] * 11, "2")
    assert moves.held(page, "Drivers") == SERVICES
    shown, title = bars(page), headline(page, "ranking").inner_text()
    tab_to(page, nav_link(page, "Export"), "Shift+Tab")
    press("Enter")
    tab_to(page, page.get_by_role("button", name="Download the deck"))
    with page.expect_download() as started:
        press("Enter")
    drawn = slide_bars(started.value.path().read_bytes(), title)
    assert [(label, text) for label, text, _ in drawn] == shown
