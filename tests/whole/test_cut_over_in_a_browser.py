"""A running server's clock passes the cut-over, at noon, while tables are open."""

import re
from datetime import datetime

from playwright.sync_api import expect

from casino.records.verification import verify
from tests.clock import RunningClock
from tests.pit import ZONE
from tests.whole.test_worked_day_in_a_browser import PAR, Screen


class Boss(Screen):
    """Never types an address."""

    boss, cashier = "101", "401"

    def board(self):
        return self.follow("Pit")

    def tile(self, table):
        return self.board().page.locator(".tile", has=self.page.get_by_role("link", name=table, exact=True))

    def count_into_the_new_day(self, table, chips):
        self.step("Shift count", table).sees("Early, 15 March 2026").pieces(chips).submit()
        self.crew_signs(table, "Outgoing pit boss", "Dealer", "Inspector")

    def read_floats(self, **totals):
        self.follow("Pit").follow("Hourly")
        for table, total in totals.items():
            self.page.get_by_label(f"Float now at {table}, in USD").fill(total)
        return self.tap("Save the readings")

    def figures_of(self, table, day):
        """Its opening, fills, credits, closing, drop and win, in a day's results."""
        self.follow("Reports").follow(re.compile(f"{day} Mar 2026"))
        row = self.page.get_by_role("region", name="Results").get_by_role("row", name=table).first
        return row.locator("td a").all_inner_texts()


def test_money_on_both_sides_of_the_cut_over_is_in_its_own_day(pit, page, site, monkeypatch):
    pit.at(14, 22)
    pit.start_day(shift="Late")
    pit.open("AR1")
    pit.open("BJ1")
    clock = RunningClock(monkeypatch, datetime(2026, 3, 15, 11, 30, tzinfo=ZONE))
    boss = Boss(page, site).sign_in("101")
    page.goto("/")

    boss.click("AR1", 1000)
    boss.click("BJ1", 300)
    expect(boss.board().page.get_by_text("Day overdue")).to_have_count(0)
    clock.set(datetime(2026, 3, 15, 11, 59, 59, tzinfo=ZONE))
    # The board that is on the screen finds out by itself.
    boss.sees("Whatever is recorded here still goes into 14 March 2026")

    # Past the cut-over, but before the handover.
    boss.fill("AR1", {25: 80})
    boss.board().follow("Hand over").sees("15 March 2026").submit()
    boss.sign("Outgoing pit boss", "101").sign("Incoming pit boss", "102")
    # After the handover, but before the table's count.
    boss.click("AR1", 200)
    boss.count_into_the_new_day("AR1", PAR["AR1"] | {100: 110})
    boss.click("AR1", 700)
    boss.click("BJ1", 50)
    expect(boss.tile("AR1").locator("dd").first).to_have_text("700.00")
    expect(boss.tile("BJ1").locator("dd").first).to_have_text("350.00")

    # Par is 26,700 at AR1 and 11,200 at BJ1. AR1 began its day with 27,700.
    boss.read_floats(AR1="27,250", BJ1="11,000")
    boss.sees("Saved 1 reading for 14 March 2026 and 1 reading for 15 March 2026.")
    expect(page.get_by_role("main")).not_to_contain_text("No float has been read yet")
    for day, table, result in [(14, "AR1", "+200"), (14, "BJ1", "+150"), (15, "AR1", "+250")]:
        grid = page.get_by_role("region", name=f"by table and hour, {day} March 2026")
        expect(grid.get_by_role("row", name=table)).to_contain_text(result)

    boss.count_into_the_new_day("BJ1", PAR["BJ1"] | {100: 58})
    boss.fill("BJ1", {100: 10})
    boss.click("BJ1", 40)

    # Win is drop + credits - fills + closing - opening.
    assert boss.figures_of("AR1", 14) == ["26,700.00", "2,000.00", "0.00", "27,700.00", "1,200.00", "+200.00"]
    assert boss.figures_of("BJ1", 14) == ["11,200.00", "0.00", "0.00", "11,000.00", "350.00", "+150.00"]
    assert boss.figures_of("AR1", 15) == ["27,700.00", "0.00", "0.00", "pending", "700.00", "pending"]
    assert boss.figures_of("BJ1", 15) == ["11,000.00", "1,000.00", "0.00", "pending", "40.00", "pending"]
    assert verify().findings == []
