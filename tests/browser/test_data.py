"""The Data screen in a real browser, on the way to the picker."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.harness import go_to, settle
from tests.browser.picker_moves import drop, heading, held, row

MARKUP = "![x](http://127.0.0.1:9/x.png) <svg onload=x> :smile: www.example.invalid"
RATINGS = pd.DataFrame(
    {f"Rate [{item}]": [1, 2, 3, 4, 5] * 8 for item in ("Legroom", "Food", "Crew")}
)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("input[type=file]").last.set_input_files(file)
    page.get_by_text(name).first.wait_for()
    settle(page)


def test_choices_outlast_a_failed_upload_and_carry_to_a_new_file(page):
    frame = pd.DataFrame(
        {name: [(i * step) % 5 + 1 for i in range(40)] for step, name in enumerate("ABC", 1)}
    )
    upload(page, "first.csv", frame.to_csv(index=False))
    go_to(page, "Drivers")
    for name, title in (("A", "Outcome"), ("B", "Drivers"), ("C", "Drivers")):
        drop(row(page, name), title)
    settle(page)
    go_to(page, "Data")
    upload(page, "broken.csv", "\n")
    expect(page.get_by_text("You are still working on first.csv")).to_be_visible()
    upload(page, "second.csv", frame.drop(columns="B").to_csv(index=False))
    expect(page.get_by_text("Left out, as missing or changed here: “B”")).to_be_visible()
    go_to(page, "Drivers")
    assert (held(page, "Outcome"), held(page, "Drivers")) == (["A"], ["C"])


def test_a_battery_is_averaged_into_the_outcome(page):
    click(page, "Staff engagement")
    go_to(page, "Data")
    click(page, "Grids and averages", "tab")
    drop(heading(page, "Engagement"), "Items to average")
    page.get_by_label("Name of the new column").fill("Index")
    click(page, "Add the average")
    expect(page.get_by_text("Index: average of 4 items", exact=True)).to_be_visible()
    go_to(page, "Drivers")
    assert held(page, "Outcome") == ["Index"]


def test_the_questions_follow_a_stacked_grid(page):
    click(page, "Coffee brand tracker, wave 1")
    go_to(page, "Data")
    expect(page.locator(".entry .wording").get_by_text("Brand", exact=True)).to_be_visible()
    go_to(page, "Drivers")
    assert held(page, "Drivers")
    go_to(page, "Data")
    click(page, "Unstack")
    expect(page.locator(".entry .wording").get_by_text("Brand", exact=True)).to_have_count(0)
    go_to(page, "Drivers")
    assert held(page, "Drivers") == []


def test_markup_in_a_file_stays_text_on_every_tab(page):
    answers = [f"{MARKUP} {letter}" for letter in "abc"] * 20
    frame = pd.DataFrame({f"{MARKUP} - {item}": answers for item in ("one", "two", "three")})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    upload(page, "survey.csv", frame.to_csv(index=False))
    main = page.get_by_test_id("stMain")
    for tab in ("File", "Filter and waves", "Grids and averages", "Questions"):
        click(page, tab, "tab")
        assert main.locator("img, a:not([data-testid=stPageLink-NavLink])").count() == 0
    click(page, "Edit")
    assert main.locator(".entry img, .entry a, .distribution img").count() == 0
    expect(page.get_by_role("rowheader").first).to_have_text(answers[0])
    order = page.get_by_role("combobox", name="lowest to highest")
    order.scroll_into_view_if_needed()  # a list closes if the page is still scrolling
    settle(page)
    order.click()
    expect(page.get_by_role("option").first).to_have_text(answers[0])
    assert not [url for url in asked if url.endswith(("/x", "x.png"))]


def test_an_item_stays_open_while_it_is_relabelled_and_boxed(page):
    upload(page, "survey.csv", RATINGS.to_csv(index=False))
    click(page, "Edit")
    page.get_by_role("combobox", name="Items to change").click()
    click(page, "Only: Legroom", "option")
    for label, typed in (("Label on charts", "Space"), ("Top box, from", "4")):
        page.locator("input").and_(page.get_by_label(label)).press_sequentially(f"{typed}\n")
        settle(page)
    expect(page.get_by_text("Rate [Legroom]: top box from 4")).to_be_visible()
    scores = page.locator(".distribution tbody td:nth-child(2)").all_inner_texts()
    assert scores[:5] == ["1 → 0", "2 → 0", "3 → 0", "4 → 1", "5 → 1"]


def test_editing_stays_on_the_whole_battery_after_a_visit_to_another_screen(page):
    upload(page, "survey.csv", RATINGS.to_csv(index=False))
    click(page, "Edit")
    go_to(page, "Drivers")
    go_to(page, "Data")
    page.get_by_text("Reverse the scale").click()
    expect(page.get_by_text("Rate [Legroom] and 2 more: reversed")).to_be_visible()
