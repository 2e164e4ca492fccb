"""A real brand tracker, from upload to its shares, and a grid built by hand."""

from tests.browser.harness import settle


def click(page, label):
    page.get_by_role("button", name=label).first.click()
    settle(page)
