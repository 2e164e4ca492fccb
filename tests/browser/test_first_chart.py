"""From a sample or a file to a chart in one click, and the controls around that chart."""

from playwright.sync_api import expect

from shapley_core.paths import ASSETS
from tests.browser.harness import settle, upload
from tests.browser.job_moves import bars, click
from tests.browser.picker_moves import chip, held


def test_a_file_takes_one_click_and_the_method_panel_stays_open(page):
    upload(page, "Survey file", ASSETS / "samples" / "airline.csv")
    click(page, "Find what drives “Overall rating”")
    assert len(bars(page)) == len(held(page, "Drivers")) == 12

    page.get_by_text("Method", exact=True).click()
    expect(page.get_by_text("Leave out straight-liners")).to_be_visible()
    # The outcome's own control, above the panel, goes with it.
    chip(page, "Overall rating").locator(".remove").click()
    settle(page)
    expect(page.get_by_text("Explain", exact=True)).to_have_count(0)
    expect(page.get_by_text("Leave out straight-liners")).to_be_visible()


def test_a_sample_opens_on_its_chart_with_brand_held_until_it_is_let_go(page):
    click(page, "Supermarket tracker")
    assert (len(bars(page)), held(page, "Hold constant")) == (9, ["Brand"])
    page.get_by_text("Brand held constant", exact=True).click()
    expect(chip(page, "Brand")).to_have_count(0)
    click(page, "Undo")
    expect(page.get_by_role("checkbox", name="Brand held constant")).to_be_checked()
