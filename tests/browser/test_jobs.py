"""Three typical studies, from the raw export to the deck. tools/samples/ plants what they find."""

import io
import subprocess
import sys
from zipfile import ZipFile

import openpyxl
from playwright.sync_api import expect
from pytest import approx

from tests.browser import picker_moves as moves
from tests.browser.harness import go_to, settle, upload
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
from tests.jobs import CONSIDER, SAMPLES
from tests.report import templates
from tests.report.deck_checks import slides

THEMES = ("Leadership", "Manager", "Growth", "Reward", "Workload", "Teamwork", "Inclusion", "Tools")


def compare_by(page, name):
    go_to(page, "Compare")
    moves.place(page, name, "Compare by")
    settle(page)


def test_a_recommendation_study(page, tmp_path):
    file = SAMPLES / "broadband_qualtrics.csv"
    upload(page, "Survey file", file)
    expect(page.get_by_text("Left out 17 preview")).to_be_visible()
    click(page, "Choose for myself")
    moves.place(page, "Q1", "Outcome")
    moves.place(page, "Weight", "Weight")
    moves.place(page, "Q3", "Drivers")
    moves.place_battery(page, "Thinking about", "Drivers")
    settle(page)
    click(page, "Remove “Overall, how satisfied")
    expect(page.get_by_text("another measure of the outcome")).to_have_count(0)
    assert moves.held(page, "Drivers") == [f"Q4_{item}" for item in range(1, 15)]
    click(page, "Promoters", "radio")
    expect(page.get_by_text("Logistic model")).to_be_visible()
    click(page, "Score", "radio")
    page.get_by_text("Does the ranking hold?").click()
    expect(exhibit(page, "robustness")).to_contain_text("Unweighted")

    go_to(page, "Priorities")
    expect(headline(page, "priority_list")).to_contain_text("value for money")
    click(page, "What if", "tab")
    page.get_by_role("slider").first.press("PageUp")
    expect(headline(page, "what_if")).to_contain_text("NPS")
    click(page, "Penalty and reward", "tab")
    page.get_by_text("The figures").click()
    expect(exhibit(page, "penalty_reward_table").locator("tbody tr")).to_have_count(14)
    compare_by(page, "Region")
    expect(headline(page, "segments_chart")).to_contain_text("evenings” matters more for North")

    go_to(page, "Export")
    wording(page, "Ranking").fill("Keep the line up")
    click(page, "Rename")
    page.get_by_label("The reliability of your connection", exact=True).fill("Reliability")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    template = tmp_path / "client.pptx"
    template.write_bytes(templates.dark())
    upload(page, "template", template)
    deck = download(page, "Download the deck")
    assert slide_bars(deck, "Keep the line up")[0][0] == "Reliability"
    assert "Logo" in [shape.name for shape in slides(deck)[2].slide_layout.slide_master.shapes]
    decks = ZipFile(io.BytesIO(download(page, "one deck per segment")))
    assert len(decks.namelist()) == 5

    saved, again = tmp_path / "saved.json", tmp_path / "again.pptx"
    saved.write_bytes(download(page, "Save the analysis"))
    command = [sys.executable, "-m", "shapley_core.cli"]
    options = ["--load", saved, "--template", template, "--pptx", again]
    subprocess.run([*command, "analyze", file, *options], check=True, capture_output=True)
    assert contents(again.read_bytes()) == contents(deck)


def test_a_brand_tracker_and_its_second_wave(page):
    upload(page, "Survey file", SAMPLES / "coffee_wave1.sav")
    click(page, "Stack the grid")
    click(page, "Find what drives")
    assert moves.held(page, "Outcome") == [CONSIDER]
    first = bars(page)
    assert (len(first), first[0][0]) == (35, "Has great-tasting coffee")
    expect(exhibit(page, "ranking")).to_contain_text("Held constant: Brand")
    go_to(page, "Export")
    saved = download(page, "Save the analysis")
    compare_by(page, "Brand")
    expect(headline(page, "segments_chart")).to_contain_text("locations” matters more for Daily")
    go_to(page, "Export")
    drawn = slide_bars(download(page, "Download the deck"), "“Has great-tasting coffee” matters")
    assert [(label, text) for label, text, _ in drawn][:12] == first[:12]

    click(page, "Close")
    click(page, "Close the survey")
    upload(page, "Survey file", SAMPLES / "coffee_wave2.sav")
    upload(page, "saved analysis", ("tracker.json", saved))
    expect(page.get_by_text("is now “Has an easy-to-use mobile app")).to_have_count(6)
    click(page, "Run the analysis")
    second = bars(page)
    assert (len(second), second[0][0]) == (35, "Is good value for money")


def test_a_later_wave_is_added_and_compared(page):
    header, *rows = (SAMPLES / "airline.csv").read_text().splitlines()

    def wave(number):
        own = [row.replace(f",Wave {number}", "") for row in rows if f",Wave {number}," in row]
        return f"wave{number}.csv", "\n".join([header.replace(",Wave", ""), *own]).encode()

    upload(page, "Survey file", wave(2))
    go_to(page, "Drivers")
    moves.drop(moves.row(page, "Overall rating"), "Outcome")
    moves.sweep(page, "Value for money", "Punctuality")
    moves.drop(moves.row(page, "Legroom"), "Drivers")
    settle(page)
    go_to(page, "Data")
    click(page, "Filter and waves", "tab")
    upload(page, "later wave", wave(3))
    click(page, "Add this wave")
    expect(headline(page, "segments_chart")).to_contain_text("“Punctuality” rose")


def test_an_engagement_survey(page):
    upload(page, "Survey file", SAMPLES / "staff_engagement.xlsx")
    click(page, "Grids and averages", "tab")
    moves.drop(moves.heading(page, "Engagement"), "Items to average")
    click(page, "Add the average")
    go_to(page, "Drivers")
    assert moves.held(page, "Outcome") == ["Engagement (average)"]
    moves.drag(moves.heading(page, THEMES[0]), moves.heading(page, THEMES[-1]))
    moves.drop(moves.heading(page, THEMES[0]), "Drivers")
    click(page, "Use batteries as themes")
    themes = percents(bars(page, "themes"))
    assert (sorted(themes), next(iter(themes))) == (sorted(THEMES), "Growth")
    assert sum(themes.values()) == approx(100)

    go_to(page, "Priorities")
    click(page, "Top box", "radio")
    expect(exhibit(page, "priority_list")).to_contain_text("Favourable")
    compare_by(page, "Department")
    expect(headline(page, "segment_themes_chart")).to_contain_text("“Workload” matters more for Co")
    page.get_by_text("Each group’s shares").click()
    table = exhibit(page, "segment_themes_table")
    expect(table.get_by_role("rowheader")).to_have_count(1 + 24)
    expect(table).to_contain_text("3 people in no group shown are counted with the smallest")

    go_to(page, "Export")
    assert "“Growth” matters most" in " ".join(titles(download(page, "Download the deck")))
    book = openpyxl.load_workbook(io.BytesIO(download(page, "Download the workbook")))
    in_book = {row[0]: row[1] for row in list(book["Themes"].values)[3:11]}
    assert in_book == approx(themes, abs=0.1)
