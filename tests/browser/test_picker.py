"""The picker in a real browser, by mouse and by keyboard, checked against the Spec in Python."""

import json
import sys

import pytest
from playwright.sync_api import expect

from shapley_core.paths import APP
from tests.browser import harness, picker_app
from tests.browser.picker_moves import (
    centre,
    chip,
    drag,
    drop,
    heading,
    held,
    place,
    place_battery,
    row,
    search,
    sweep,
    unfold,
    zone,
)

APP_ITEMS = [f"How good is the app? [{item}]" for item in ("Design", "Search", "Checkout")]


@pytest.fixture(scope="module")
def server(browser):
    command = [sys.executable, "-m", "streamlit", "run", picker_app.__file__]
    with harness.serve(command, cwd=APP) as server:
        yield server


@pytest.fixture
def visitor(browser, server):
    with harness.visit(browser, server.url) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


def opened(page, address="/"):
    page.goto(address)
    page.get_by_role("treeitem").first.wait_for()
    return page


def expect_spec(page, **fields):
    harness.settle(page, 250)
    spec = json.loads(page.locator(".st-key-spec").inner_text())
    assert {field: spec[field] for field in fields} == fields


def test_drag_sweep_and_drag_back(visitor):
    page = opened(visitor)
    drop(row(page, "Speed"), "Outcome")
    drop(row(page, "Wt"), "Weight")
    sweep(page, "Price", "Range")
    drop(row(page, "Staff"), "Drivers")
    drop(heading(page, "How good is the app"), "Drivers")
    # The sweep passed over the outcome, and left it where it was.
    expect_spec(page, outcome="Speed", weight="Wt", drivers=["Price", "Staff", "Range", *APP_ITEMS])

    drop(chip(page, "Price"), "Outcome")
    drag(chip(page, "Staff"), page.get_by_role("tree"))
    chip(page, "Wt").locator(".remove").click()
    expect_spec(page, outcome="Price", weight=None, drivers=["Range", *APP_ITEMS])

    harness.go_to(page, "compare")
    harness.go_to(page, "drivers")
    drop(row(page, "Overall"), "Drivers")
    expect_spec(page, outcome="Price", drivers=["Overall", "Range", *APP_ITEMS])


def test_one_gesture_sweeps_and_drops_and_a_slanting_drag_takes_one(visitor):
    page = opened(visitor)
    page.mouse.move(*centre(row(page, "Price")))
    page.mouse.down()
    page.mouse.move(*centre(row(page, "Staff")), steps=10)
    page.mouse.move(*centre(zone(page, "Drivers")), steps=40)
    page.mouse.up()
    page.mouse.move(*centre(row(page, "Region")))
    page.mouse.down()
    page.mouse.move(*centre(zone(page, "Drivers").locator(".head")), steps=80)
    page.mouse.up()
    expect_spec(page, drivers=["Price", "Speed", "Staff", "Region"])


@pytest.mark.parametrize("inset", [0.5, 0.9])
def test_a_steep_straight_drag_drops_what_was_pressed(visitor, inset):
    page = opened(visitor)
    for name, title in ((APP_ITEMS[2], "Outcome"), (APP_ITEMS[1], "Drivers")):
        pressed, head = row(page, name).bounding_box(), zone(page, title).bounding_box()
        page.mouse.move(pressed["x"] + inset * pressed["width"], pressed["y"] + 10)
        page.mouse.down()
        page.mouse.move(head["x"] + 8, head["y"] + 12, steps=40)
        page.mouse.up()
    expect_spec(page, outcome=APP_ITEMS[2], drivers=[APP_ITEMS[1]])


def test_a_zone_for_one_column_takes_the_row_that_a_sweep_began_on(visitor):
    page = opened(visitor)
    sweep(page, "Range", "Price")
    page.get_by_role("button", name="Move 1 column to Outcome").click()
    expect_spec(page, outcome="Range")


def test_alike_labels_show_what_differs_and_what_was_searched_for(visitor):
    page = opened(visitor, "/?alike=1")
    coffee, cakes, seats = (f"{picker_app.OPENING} {end}" for end in picker_app.ENDINGS)

    def in_sight(element):
        return element.evaluate("label => label.scrollHeight <= label.clientHeight + 2")

    search(page, "thinking")
    for name in (coffee, cakes):
        drop(row(page, name), "Drivers")
        for label in (row(page, name).locator(".label"), chip(page, name).locator(".label")):
            assert label.inner_text().endswith(name.split()[-1]) and in_sight(label)
    for words, marked in (("parking", ["parking"]), ("CAFE seats", ["café", "seats"])):
        search(page, words)
        label = row(page, seats).locator(".label")
        expect(label.locator("mark")).to_have_text(marked)
        assert label.locator("mark").last.bounding_box()["y"] < (
            label.bounding_box()["y"] + label.bounding_box()["height"] - 5
        )


def test_no_words_of_the_picker_are_clipped_on_a_small_laptop(visitor):
    visitor.set_viewport_size({"width": 1280, "height": 720})
    more = opened(visitor).locator(".picker .more")
    assert more.evaluate("button => button.scrollWidth <= button.clientWidth")


def test_clicks_do_the_same_and_odd_names_survive(visitor):
    page = opened(visitor)
    row(page, "Overall").dblclick()
    row(page, "2024").click()
    row(page, picker_app.MARKUP[1]).click(modifiers=["Shift"])
    row(page, "Price").click(modifiers=["ControlOrMeta"])
    page.get_by_role("button", name="Move 4 columns to Drivers").click()
    expect_spec(
        page, outcome="Overall", drivers=["Price", "2024", "__proto__", picker_app.MARKUP[1]]
    )
    expect(chip(page, picker_app.MARKUP[1])).to_contain_text(picker_app.MARKUP[1])
    assert page.locator(".picker img, .picker b").count() == 0


def test_keyboard_alone(visitor):
    page = opened(visitor)
    page.get_by_role("searchbox").focus()
    for key in ("ArrowDown", "Enter", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "2"):
        page.keyboard.press(key)
    expect(page.locator(".picker [role=status]")).to_have_text("3 columns moved to Drivers.")
    for words, keys in (("cafe", ("Enter", "4", "c")), ("wt", ("Enter", "3"))):
        page.keyboard.press("/")
        page.keyboard.type(words)
        for key in keys:
            page.keyboard.press(key)
    # Past the list and the outcome, the drivers' Clear button and then their chips.
    for key in ("Tab", "Tab", "Tab", "ArrowDown", "Delete"):
        page.keyboard.press(key)
    expect(page.get_by_role("listbox", name="Drivers")).to_be_focused()
    expect_spec(
        page,
        outcome="Overall",
        drivers=["Price", "Staff"],
        weight="Wt",
        controls=["Café"],
        categorical=["Café"],
    )


def test_themes_controls_and_categories(visitor):
    page = opened(visitor)
    sweep(page, "Price", "Staff")
    drop(row(page, "Price"), "Drivers")
    drop(heading(page, "How good is the app"), "Drivers")
    expect(zone(page, "Hold constant")).to_be_hidden()
    unfold(page)
    drop(row(page, "Region"), "Hold constant")
    page.get_by_role("button", name="Use batteries as themes").click()
    page.get_by_role("button", name="New theme").click()
    page.keyboard.type("Core\n")
    drop(chip(page, "Price"), "Theme Core")
    drop(row(page, "Range"), "Theme Core")
    chip(page, "Speed").locator(".categories").click()
    expect_spec(
        page,
        drivers=["Price", "Speed", "Staff", "Range", *APP_ITEMS],
        themes={"Core": ["Price", "Range"], "How good is the app?": APP_ITEMS},
        controls=["Region"],
        categorical=["Speed"],
    )

    zone(page, "Theme Core").get_by_label("Theme name").fill("Offer")
    page.get_by_role("button", name="Remove theme How good").click()
    drop(chip(page, "Speed"), "Weight")
    expect_spec(
        page,
        drivers=["Price", "Staff", "Range", *APP_ITEMS],
        themes={"Offer": ["Price", "Range"]},
        categorical=[],
    )


def test_quick_drops_and_changes_from_python_all_count(visitor):
    page = opened(visitor, "/?delay=0.6")
    drop(row(page, "Price"), "Drivers")
    expect_spec(page, drivers=["Price"])
    page.get_by_role("button", name="Drop the first driver").click()
    shown = []
    for name in ("Speed", "Staff", "Range", "Café"):
        drop(row(page, name), "Drivers")
        shown.append(name)
        assert [name for name in held(page, "Drivers") if name != "Price"] == shown
    expect_spec(page, drivers=shown)
    assert held(page, "Drivers") == shown

    page.get_by_role("button", name="Load").click()
    expect(chip(page, "Gone")).to_have_attribute("title", "Gone is not in this file")
    chip(page, "Gone").locator(".remove").click()
    expect_spec(page, outcome="Staff", drivers=["Price"])


def test_a_wide_file_draws_only_the_rows_in_view(visitor):
    page = opened(visitor, "/?extra=2000")
    assert page.get_by_role("treeitem").count() < 40
    place(page, "Overall", "Outcome")
    place_battery(page, "visit 99 to", "Drivers")
    search(page, "aspect")
    assert page.get_by_role("treeitem").count() < 40
    harness.settle(page)
    drivers = json.loads(page.locator(".st-key-spec").inner_text())["drivers"]
    assert [int(name.split("number ")[1][:4]) for name in drivers] == list(range(1980, 2000))


def test_dates_are_set_aside_unless_they_are_wanted(visitor):
    page = opened(visitor)
    expect(row(page, "Finished on")).to_have_count(0)
    heading(page, "Set aside").click()
    expect(row(page, "Finished on")).to_have_count(1)

    harness.go_to(page, "compare")
    expect(row(page, "Price")).to_have_count(0)
    drop(row(page, "Region"), "Compare by")
    drop(row(page, "Finished on"), "Compare by")
    harness.settle(page)
    assert held(page, "Compare by") == ["Finished on"]


def test_markup_stays_text_in_markdown(visitor):
    visitor.goto("/texts")
    harness.settle(visitor)
    texts = visitor.locator(".st-key-texts [data-testid=stMarkdownContainer]")
    expect(texts).to_have_count(3 * len(picker_app.MARKUP))
    shown = [text.replace("\u2060", "") for text in texts.all_inner_texts()]
    assert shown == [text for text in picker_app.MARKUP for _ in range(3)]
    assert texts.locator(":not(p)").count() == 0
