"""From a file to a downloaded deck, by mouse and by keyboard, with the numbers checked."""

import json

import pandas as pd
from playwright.sync_api import expect
from pytest import approx

from tests import reference
from tests.browser import picker_moves as moves
from tests.browser.harness import go_to, nav_link, settle, upload
from tests.browser.job_moves import (
    bars,
    click,
    contents,
    download,
    exhibit,
    headline,
    percents,
    slide_bars,
    titles,
    wording,
)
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


def test_a_file_and_two_drags_give_a_chart_and_the_deck_has_its_numbers(page):
    go_to(page, "Drivers")
    upload(page, "Survey file", SAMPLES / "airline.csv")
    expect(page.get_by_text("airline.csv · 2,400 rows")).to_be_visible()
    choose_airline_drivers(page)
    shown = percents(bars(page))
    assert (sorted(shown), sum(shown.values())) == (sorted(SERVICES), 100)
    assert deck_shares(page) == approx(shown, abs=1)


def test_the_deck_is_as_it_was_arranged_on_the_storyboard(page):
    click(page, "Airline passengers")
    exhibit(page, "ranking").get_by_text("In the deck").click()
    settle(page)
    go_to(page, "Export")
    expect(wording(page, "Ranking")).to_have_count(0)
    slide = page.locator(".st-key-slide-0-waterfall")
    assert slide.locator("img").evaluate("picture => picture.naturalWidth") > 0
    while slide.get_by_role("button", name="Up").is_enabled():
        slide.get_by_role("button", name="Up").click()
        settle(page, 100)
    page.locator(".st-key-slide-0-title").get_by_role("button", name="Remove").click()
    settle(page, 100)
    page.get_by_text("Reword, reorder or remove").click()
    wording(page, "What matters").fill("Price, above all.")
    wording(page, "Waterfall to 100%").focus()
    settle(page)
    wording(page, "Waterfall to 100%").fill("Typed just before the click")
    deck = download(page, "Download the deck")
    assert titles(deck)[0] == "Typed just before the click"
    assert "Price, above all." in contents(deck)[0][1]


def test_a_copy_of_an_analysis_joins_the_deck_and_the_saved_file(page):
    click(page, "Airline passengers")
    click(page, "Analyses")
    click(page, "Copy this analysis")
    page.get_by_label("Name of this analysis").fill("Recommending")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    moves.place(page, "Would recommend", "Outcome")
    settle(page)
    go_to(page, "Export")
    expect(wording(page, "Ranking")).to_have_count(2)
    analyses = json.loads(download(page, "Save the analyses"))["analyses"]
    assert [(one["name"], one["outcome"]) for one in analyses] == [
        (None, "Overall rating"),
        ("Recommending", "Would recommend"),
    ]


def test_a_real_survey_gives_the_shares_that_r_does(page):
    file = reference.shared("reference/skytrax_airline_imputed.csv")
    case = next(case for case in reference.cases() if case["id"] == "airline_lmg")
    upload(page, "Survey file", file)
    go_to(page, "Drivers")
    moves.place(page, case["outcome"], "Outcome")
    for name in case["drivers"]:
        moves.place(page, name, "Drivers")
    settle(page)
    click(page, "Keep “0” as an answer")  # They mean "not rated", but R took them as scores.
    importance = pd.Series(case["values"]["shapley"])
    assert deck_shares(page) == approx(dict(100 * importance / importance.sum()), abs=1e-4)


def test_a_real_brand_grid_is_stacked_and_gives_the_published_shares(page):
    upload(page, "Survey file", reference.shared("real/technology_wide.csv"))
    click(page, "Stack the grid")
    click(page, "Find what drives")
    page.get_by_text("Brand held constant").click()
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


def test_the_keyboard_alone_goes_from_the_file_to_the_deck(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        settle(page, 200)

    upload(page, "Survey file", SAMPLES / "airline.csv")
    tab_to(page, page.get_by_role("button", name="Choose for myself"))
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
