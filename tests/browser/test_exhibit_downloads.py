"""Exhibits in a real browser: inert text, the visitor's theme, and the three downloads."""

import csv
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from shapley_core.paths import APP
from shapley_core.report.layout.palette import DARK, LIGHT
from tests.browser import exhibits_app
from tests.browser.exhibits_app import BARS, MARKUP
from tests.browser.harness import serve, settle, visit


@pytest.fixture(scope="module")
def server(browser):
    command = [sys.executable, "-m", "streamlit", "run", exhibits_app.__file__]
    with serve(command, cwd=APP) as server:
        yield server


@pytest.fixture
def page(browser, server):
    with visit(browser, server.url, dark=True) as page:
        page.goto("/")
        settle(page)
        expect(page.locator(".js-plotly-plot")).to_have_count(1)
        yield page


def download_by_keyboard(page, name):
    page.get_by_role("button", name=name).first.focus()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    return download.value.suggested_filename, Path(download.value.path())


def test_markup_stays_text(page):
    main = page.get_by_test_id("stMain")
    expect(main.get_by_role("rowheader", name=MARKUP)).to_have_count(1)
    expect(main.get_by_role("columnheader", name=MARKUP)).to_have_count(1)
    expect(main.get_by_role("cell", name=MARKUP)).to_have_count(1)
    expect(main.get_by_text(f"Footnote {MARKUP}")).to_have_count(3)
    expect(main.locator("img, b, .katex")).to_have_count(0)


def test_images_are_light_and_whole_in_the_dark_theme(page):
    name, path = download_by_keyboard(page, "Download Ranking as SVG")
    svg = ElementTree.parse(path).getroot()
    words = " ".join(svg.itertext())
    assert name == "ranking.svg"
    assert all(text in words for text in (BARS.headline, BARS.footnote, "Price", "70%"))
    assert svg.find(".//{*}image") is None

    name, path = download_by_keyboard(page, "Download Ranking as PNG")
    with Image.open(path) as image:
        counts = sorted(image.convert("RGBA").getcolors(1 << 24), reverse=True)
    paper, bar = (colour for _, colour in counts[:2])
    assert name == "ranking.png"
    assert paper == (255, 255, 255, 255)
    assert bar == ImageColor.getcolor(LIGHT.tones["main"], "RGBA")


def test_the_data_downloads_as_csv(page):
    name, path = download_by_keyboard(page, "CSV")
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert name == "ranking.csv"
    assert [float(row[1]) for row in rows if row[:1] in (["Price"], [MARKUP])] == [70, 30]


def test_the_chart_follows_a_change_of_theme(page):
    def rgb(colour):
        return f"rgb{ImageColor.getrgb(colour)}"

    bar = page.locator(".js-plotly-plot .point path").first
    expect(bar).to_have_css("fill", rgb(DARK.tones["main"]))
    page.emulate_media(color_scheme="light")
    expect(bar).to_have_css("fill", rgb(LIGHT.tones["main"]), timeout=30_000)
