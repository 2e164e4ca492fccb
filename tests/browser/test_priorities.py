"""The Priorities screen, as a researcher uses it."""

import pytest
from playwright.sync_api import expect

from shapley_core import Spec
from tests.analysis.actions.test_priorities import market
from tests.browser.harness import go_to, load_analysis, upload
from tests.browser.job_moves import click, exhibit, pick


@pytest.fixture
def priorities(page):
    upload(page, "survey", ("market.csv", market().to_csv(index=False).encode()))
    load_analysis(page, Spec(outcome="y", drivers=("x1", "x2", "x3"), resamples=200))
    go_to(page, "Priorities")
    return page


def test_a_focus_and_what_cannot_be_acted_on_change_the_advice(priorities):
    page = priorities
    expect(exhibit(page, "priority_list")).to_contain_text("Start with “x1”")
    click(page, "Focus")
    pick(page, page.locator(".st-key-focus-column input"), "brand")
    page.keyboard.press("Escape")
    pick(page, page.locator(".st-key-focus-group input"), "Ours")
    expect(exhibit(page, "priority_list")).to_contain_text("Ours: start with “x2”")
    for screen in ("Compare", "Priorities"):
        go_to(page, screen)
        expect(page.get_by_role("combobox", name="Focus on")).to_have_value("Ours")
    pick(page, page.locator(".st-key-focus-benchmark input"), "Cheap")
    expect(exhibit(page, "prize")).to_contain_text("the gap to Cheap")
    click(page, "Adjust the advice")
    pick(page, page.locator(".st-key-not-actionable input"), "x2")
    expect(exhibit(page, "priority_list")).to_contain_text("Ours: start with “x3”")


def test_a_what_if_is_kept_under_a_name_and_shown_again(priorities):
    page = priorities
    click(page, "What if", "tab")
    page.get_by_role("slider").first.press("ArrowRight")
    expect(exhibit(page, "what_if")).to_contain_text("Raising “x1”")
    page.get_by_label("Name this scenario").fill("One *small* step")
    click(page, "Keep")
    expect(exhibit(page, "scenarios")).to_contain_text("“One *small* step”")
    expect(exhibit(page, "what_if")).to_have_count(0)
    page.locator(".st-key-scenario-show-0 button").click()
    expect(exhibit(page, "what_if")).to_contain_text("Raising “x1”")


def test_no_bars_stand_under_a_finding_of_no_must_have(priorities):
    page = priorities
    click(page, "Penalty and reward", "tab")
    expect(page.get_by_role("heading", name="No driver is clearly a must-have")).to_be_visible()
    expect(exhibit(page, "penalty_reward")).to_have_count(0)
    page.get_by_text("The figures").click()
    expect(exhibit(page, "penalty_reward")).to_be_visible()
