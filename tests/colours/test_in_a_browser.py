import re

from playwright.sync_api import expect

from tests.browsing import assert_accessible
from tests.pages.driver import Tablet

RED = re.compile("^Red(?!eem)")


def test_a_colour_is_marked_cashed_in_short_counted_at_close_and_paid_at_the_desk(site, pit, wheel, page):
    at = Tablet(page, site).sign_in("201")
    page.goto(f"/colours/{wheel.table.pk}/")
    worked = page.get_by_role("status", name="Worked out")

    at.follow(RED)
    page.get_by_role("radio", name="25", exact=True).check()
    expect(at.field("One stack was cut down")).to_be_visible()
    page.get_by_role("radio", name="5", exact=True).check()
    expect(at.field("One stack was cut down")).to_be_hidden()
    at.type("Amount bought", "203")
    expect(worked).to_contain_text("40 pieces at 5, and 3 in cash chips")
    assert_accessible(page)
    at.tap("Mark up").sees("Second marker")

    at.follow(RED).follow("Re-mark instead").type("Pieces handed in", 7)
    page.get_by_role("radio", name="1", exact=True).check()
    expect(worked).to_contain_text("35 buys 35 pieces at 1")
    at.follow("Cash in instead")
    page.get_by_role("button", name="+20 pieces handed in").click(click_count=2)
    page.get_by_role("button", name="+1 pieces short").click(click_count=3)
    expect(worked).to_contain_text("40 pieces at 5: pay 200")
    expect(worked).to_contain_text("Short 3: 15 stays owed")
    at.tap("Cash in").sees("197 of 200").sees("3 owed")

    wheel.mark("blue", 1)
    expect(page.get_by_role("link", name=re.compile("^Blue"))).to_contain_text("In play", timeout=15_000)
    wheel.cash_in("blue", 5)

    at.sign_in("101").open("closing", table="AR1").pieces({1: 200, 5: 300, 25: 200, 100: 100, 500: 20})
    at.type("Red", 197)
    page.get_by_role("button", name="The blank ones are at par").click()
    expect(at.field("Brown")).to_have_value("200")
    at.give_pin("101").submit()
    pit.finish(pit.write("AR1", "chip_summary", pit.par("AR1"), "201"))
    assert (wheel.owed(), pit.exceptions()) == ([("red", 3, 15_00)], [])

    at.sign_in("401").page.goto("/colours/")
    at.sees("15.00").follow(re.compile("^Redeem")).submit().sees("Nothing is owed")
