from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.browsing import assert_accessible
from tests.pages.driver import Tablet
from tests.pages.posting import visit


def test_a_player_buys_at_three_tables_and_one_more_raises_the_flag(site, desk, page):
    assert "Nobody’s cash reached the log" in visit("101", "/cash-log/").text
    boss = Tablet(page, site).sign_in("101")
    boss.open("click", table="AR1")
    page.get_by_role("searchbox").fill("Mr Wong")
    boss.sees("Nobody in the book matches that.").choose("New player")
    expect(boss.field("Name")).to_have_value("Mr Wong")
    assert_accessible(page)
    boss.type("Amount", "4,000").submit()
    for table, amount in (("BJ1", "3,500"), ("AR3", "2,500")):
        boss.open("click", table=table)
        page.get_by_role("searchbox").fill("won")
        boss.choose("Mr Wong").type("Amount", amount).submit()
    page.goto("/cash-log/")
    expect(page.locator("#log tbody tr").first).to_contain_text("USD 10,000.00 USD 0.00 Logged")
    boss.sees("None is due.")

    boss.open("click", table="AR3").choose("Mr Wong").type("Amount", "1").submit()
    page.goto("/cash-log/")
    expect(page.locator("#due")).to_contain_text("Mr Wong USD 10,001.00 USD 0.00 Flagged Due")

    manager = boss.sign_in("601")
    page.reload()
    page.set_viewport_size({"width": 768, "height": 1024})
    assert page.evaluate(
        "[...document.querySelectorAll('.scroll')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    manager.follow("Mark filed").type("Reference", "R-2041").submit().sees("None is due.")


def test_a_player_at_the_table_is_two_taps_and_a_barred_one_warns_first(site, desk, wong, page):
    desk.pit.now = timezone.now() - timedelta(minutes=5)
    desk.buy(wong, "AR1", 100)
    desk.bar(wong)
    inspector = Tablet(page, site).sign_in("201").open("click", table="AR1").choose("Wong")
    expect(page.get_by_role("alert")).to_have_text("Wong is barred.")
    inspector.propose("500").sees("Cash dropped at AR1 by Wong. Wong is barred (USD 500.00)")
    inspector.open("click", table="AR1").propose("100").sees("Cash dropped at AR1 (USD 100.00)")
    page.goto("/players/")
    inspector.follow("Chips out: Wong at AR1").type("Chips out", "900").type("Minutes played", "20").submit()
    inspector.sees("+300.00").sees("Nobody is noted at a table.")
