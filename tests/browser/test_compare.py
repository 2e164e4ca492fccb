"""The client against its rivals, on the Compare screen."""

from playwright.sync_api import expect

from shapley_core import Spec, find_grid, read_survey
from shapley_core.paths import ASSETS
from tests.browser.harness import go_to, load_analysis, settle, upload
from tests.browser.job_moves import click, download, exhibit, headline, pick, titles

TRACKER = ASSETS / "samples" / "supermarket_tracker.sav"


def test_a_client_against_its_rivals_and_why_it_moved(page):
    stack = find_grid(read_survey(TRACKER))
    outcome, *drivers = stack.questions
    model = {"outcome": outcome, "drivers": drivers, "weight": "weight", "controls": ["Brand"]}
    upload(page, "Survey file", TRACKER)
    load_analysis(page, Spec(stack=stack, resamples=200, **model))
    go_to(page, "Compare")
    click(page, "Compare by Interview date")
    expect(exhibit(page, "segments_level")).to_contain_text("without Dash Mart")

    pick(page, page.get_by_role("combobox", name="Focus on"), "Greenway")
    expect(headline(page, "rivals_level")).to_contain_text("behind Thrift & Co")
    expect(headline(page, "rivals")).to_contain_text("trails Thrift & Co on “Value for money”")
    expect(headline(page, "segments_chart")).to_contain_text("“Online ordering” has drifted up")
    expect(headline(page, "segments_why")).to_contain_text(
        "since Q1 2025, and lower scores for “Helpful staff”"
    )

    pick(page, page.get_by_role("combobox", name="From"), "Q4 2025")
    why = headline(page, "segments_why")
    expect(why).to_contain_text("NPS for Greenway fell 20.0 points since Q4 2025")
    chosen = why.inner_text().strip()
    page.get_by_text("Several outcomes side by side").click()
    page.get_by_text("Promoters against Detractors").click()
    settle(page)
    expect(exhibit(page, "outcomes")).to_contain_text("Detractors")

    go_to(page, "Export")
    assert chosen in titles(download(page, "Download the deck"))
    go_to(page, "Compare")
    click(page, "Choose for me")
    expect(why).to_contain_text("since Q1 2025")
