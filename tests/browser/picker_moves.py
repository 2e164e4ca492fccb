"""Work the column picker with a real mouse, as a visitor does. Columns go by their names.

None of these waits for the app: call `harness.settle(page)` before looking at the results.
"""

import json

from playwright.sync_api import Locator, Page


def row(page: Page, name: str) -> Locator:
    """A column's row in the list. It is in the page only while it is in or near view."""
    return page.locator(f".row[data-column={json.dumps(name, ensure_ascii=False)}]")


def chip(page: Page, name: str) -> Locator:
    return page.locator(f".chip[data-column={json.dumps(name, ensure_ascii=False)}]")


def heading(page: Page, words: str) -> Locator:
    """The heading of the battery whose wording has these words."""
    return page.locator(".row.heading").filter(has_text=words).first


def zone(page: Page, title: str) -> Locator:
    """A zone by its title, or a theme as "Theme NAME"."""
    return page.get_by_role("group", name=title, exact=True)


def held(page: Page, title: str) -> list[str]:
    """The names of the columns in a zone."""
    return zone(page, title).locator(".chip").evaluate_all("all => all.map(c => c.dataset.column)")


def search(page: Page, words: str) -> None:
    page.get_by_role("searchbox", name="Search columns").fill(words)


def unfold(page: Page) -> None:
    """Show the themes and the zones that are folded away."""
    page.locator(".picker .more").click()


def centre(target: Locator) -> tuple[float, float]:
    """The middle of an element, scrolled into view. The list redraws its rows as it scrolls."""
    target.evaluate("element => element.scrollIntoView({block: 'nearest'})")
    target.page.evaluate("new Promise(requestAnimationFrame)")
    box = target.evaluate("element => element.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(source: Locator, target: Locator) -> None:
    """Press on one thing, move in a straight line to another, and let go."""
    mouse = source.page.mouse
    mouse.move(*centre(source))
    mouse.down()
    mouse.move(*centre(target), steps=8)
    mouse.up()


def drop(source: Locator, title: str) -> None:
    """Drag a row, heading or chip onto the heading of a zone."""
    drag(source, zone(source.page, title).locator(".head").first)


def place(page: Page, name: str, title: str) -> None:
    """Find a column by searching for it, and drag it into a zone."""
    search(page, name)
    drop(row(page, name), title)
    search(page, "")


def place_battery(page: Page, words: str, title: str) -> None:
    """Find a battery by words in its wording, and drag its heading into a zone."""
    search(page, words)
    drop(heading(page, words), title)
    search(page, "")


def sweep(page: Page, first: str, last: str) -> None:
    """Select a run of columns by sweeping the mouse down the list."""
    drag(row(page, first), row(page, last))
