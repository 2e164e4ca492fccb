"""What a visitor clicks, reads off the screen and finds in a download."""

import re
from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.browser.harness import settle
from tests.report.deck_checks import chart_values, slides


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page, 200)


def pick(page, box, option):
    """Choose from a drop-down. A scroll or a rerun closes its list, so it may take another go."""
    box.scroll_into_view_if_needed()
    wanted = page.get_by_role("option", name=option, exact=True)
    for _ in range(5):
        settle(page)
        box.click()
        with suppress(PlaywrightTimeout):
            wanted.click(timeout=3000)
            return settle(page)
        page.keyboard.press("Escape")
    raise AssertionError(f"“{option}” was never offered.")


def download(page, button):
    with page.expect_download(timeout=300_000) as started:
        page.get_by_role("button", name=button).first.click()
    settle(page, 200)
    return started.value.path().read_bytes()


def exhibit(page, key):
    return page.locator(f".st-key-exhibit-{key}")


def headline(page, key):
    return exhibit(page, key).get_by_role("heading")


def wording(page, slide):
    """The box on the Export screen that holds this slide's headline."""
    return page.get_by_label(re.compile(rf"^Wording of .*{slide}$"))


def bars(page, key="ranking"):
    """A bar chart on the screen, from the top: each label with the text at its bar's end."""
    chart = exhibit(page, key)
    chart.locator(".textpoint").first.wait_for()
    labels = chart.locator(".ytick text").evaluate_all(
        "all => all.map(t => t.dataset.unformatted.replaceAll('<br>', ' '))"
    )
    return list(zip(labels, chart.locator(".textpoint").all_text_contents(), strict=True))


def percents(shown):
    return {label: float(text.partition("%")[0]) for label, text in shown}


def titles(deck):
    return [slide.shapes.title.text for slide in slides(deck)]


def slide_bars(deck, title):
    """The bars on the slides under this headline: label, text at the end, and value."""
    return [
        bar
        for chart in chart_values(deck)
        if chart.headline.startswith(title)
        for bar in zip(chart.categories, chart.texts, chart.series[0][1], strict=True)
    ]


def contents(deck):
    """Every slide's text, and every chart's labels."""
    texts = [slide.element.xpath(".//a:t/text()") for slide in slides(deck)]
    return texts, [chart.texts for chart in chart_values(deck)]
