"""A real brand tracker from upload to its shares, and a grid built by hand."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import picker_moves as moves
from tests.browser.harness import go_to, settle, upload
from tests.browser.job_moves import click, pick
from tests.survey.support import outside


def test_the_burger_tracker_gives_its_shares_in_five_actions(page):
    upload(page, "Survey file", outside("real/burger.sav"))
    page.get_by_role("button", name="Find what drives “Q4”").click()
    page.get_by_text("Method", exact=True).click()
    pick(page, page.get_by_role("combobox", name="Model"), "Linear")
    chart = page.locator(".js-plotly-plot").first
    for share in ("22.6%", "9.2%", "7.3%"):
        expect(chart).to_contain_text(share)
    expect(page.get_by_text("36,868").first).to_be_visible()


def test_a_grid_is_built_by_dragging_and_outlasts_the_screen(page):
    rng = np.random.default_rng(0)
    columns = {f"Liking - {brand}": rng.integers(0, 11, 80) for brand in ("Alder", "Birch", "Elm")}
    columns |= {f"Warmth - shop {place}": rng.integers(1, 6, 80) for place in (1, 2, 3)}
    upload(page, "Survey file", ("shops.csv", pd.DataFrame(columns).to_csv(index=False).encode()))
    click(page, "Grids and averages", "tab")
    page.get_by_text("Add questions to the grid").click()
    settle(page)
    for battery in ("Liking", "Warmth"):
        moves.drop(moves.heading(page, battery), "Add to the grid")
        settle(page)
    go_to(page, "Drivers")
    go_to(page, "Data")
    expect(page.get_by_text("2 questions about 3 brands (Alder, Birch and Elm)")).to_be_visible()
    expect(page.get_by_text("Stacked: 80 people, 240 rows")).to_be_visible()
