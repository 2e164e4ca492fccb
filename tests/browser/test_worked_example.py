"""The Worked example screen, in a real browser."""

from playwright.sync_api import expect

from tests.browser.harness import go_to, settle


def type_r2(page, model, value):
    box = page.get_by_label(model, exact=True)
    box.fill(value)
    box.press("Enter")
    settle(page)


def shares(page):
    return page.locator(".st-key-exhibit-example_shares .textpoint")


def test_the_example_follows_each_edit_and_keeps_it(page):
    go_to(page, "Worked example")
    expect(shares(page)).to_have_text(["60%", "20%", "20%"])
    expect(page.get_by_text("B looks twice as important as C")).to_be_visible()

    page.get_by_role("radio", name="B", exact=True).click()
    expect(page.get_by_text("B adds 0.100 to R² on average")).to_be_visible()

    type_r2(page, "A+B", "0.3")
    expect(page.get_by_role("alert")).to_contain_text("R² falls from 0.4 to 0.3")
    type_r2(page, "A+B", "0.5")
    expect(page.get_by_text("B adds 0.117 to R² on average")).to_be_visible()

    page.get_by_role("radio", name="2", exact=True).click()
    expect(shares(page)).to_have_text(["70%", "30%"])
    go_to(page, "Data")
    go_to(page, "Worked example")
    expect(shares(page)).to_have_text(["70%", "30%"])

    page.get_by_role("radio", name="5", exact=True).click()
    expect(page.get_by_role("spinbutton")).to_have_count(32)
    expect(shares(page)).to_have_count(5)
