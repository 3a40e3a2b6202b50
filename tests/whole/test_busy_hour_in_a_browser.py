"""One busy hour, from the board, and then what the handover and the shift report make of it."""

import re
from decimal import Decimal

from django.utils import timezone
from playwright.sync_api import expect

from casino.house.queries import clock_day
from casino.records.verification import verify
from tests.house import PIN
from tests.pages.driver import Tablet
from tests.payouts.test_in_a_browser import tap
from tests.reports.reading import sheet, words


class Boss(Tablet):
    def at(self, table, doing=None):
        self.page.goto("/board/")
        self.follow(table)
        return self.follow(doing) if doing else self

    def pick(self, name):
        self.page.get_by_role("radio", name=name, exact=isinstance(name, str) or None).tap()
        return self


def mark_red_at_5_and_cash_it_in_3_short(boss):
    boss.at("AR1", "Colours").follow(re.compile("^Red")).pick("5").tap("Mark up")
    boss.page.goto("/board/")
    expect(boss.page.locator(".tile", has_text="AR1").locator(".marked")).to_have_text(re.compile(r"Red\s*5"))
    boss.at("AR1", "Colours").follow(re.compile("^Red"))
    boss.type("Pieces handed in", 140).type("Pieces short", 3).tap("Cash in")


def settle_a_claim_by_the_rules(boss):
    page = boss.at("AR5", "Dispute").pick("Paid too little").tap("Open the dispute").page
    page.get_by_label("Type a bet").fill("complete 17")
    # Forty chips of 50.
    page.get_by_label("Its stake").fill("2000")
    page.get_by_label("Type a bet").press("Enter")
    page.get_by_label("Winning number").fill("14")
    page.get_by_label("Actually paid").fill("4900")
    expect(page.locator("#answer")).to_contain_text("Underpaid by 1,500")
    tap(page, "Sign and save", *PIN, "OK")
    boss.sees("7,200.00 due, stakes included").follow("Decide").give_pin("101").tap("Sign the decision")


def send_an_unsettled_dispute_to_the_regulator(boss):
    boss.at("AR1", "Dispute").pick("Two players claim one bet").tap("Open the dispute")
    boss.follow("Player asks for the regulator").tap("Record it")
    boss.page.goto("/board/")
    expect(boss.page.locator(".tile", has_text="AR1")).to_contain_text("Dispute")
    boss.follow("AR1").page.locator(".notice", has_text="Dispute 2").get_by_role("link").click()
    boss.follow("Send to the regulator")
    boss.give_pin("601").tap("Record it as sent").sees("Sent to the regulator.")


def buy_in_up_to_the_threshold_and_then_1_more(boss):
    boss.at("AR1", "Another amount").page.get_by_role("searchbox").fill("Mr Wong")
    boss.choose("New player").type("Amount", "4,000").submit()
    for table, amount in (("AR5", "3,500"), ("BJ2", "2,500")):
        boss.at(table, "Another amount").page.get_by_role("searchbox").fill("wong")
        boss.choose("Mr Wong").type("Amount", amount).submit()
    boss.page.goto("/cash-log/")
    boss.sees("USD 10,000.00 USD 0.00 Logged").sees("None is due.")
    boss.at("BJ2", "Another amount").choose("Mr Wong").type("Amount", "1").submit()
    boss.page.goto("/cash-log/")
    boss.sees("Mr Wong USD 10,001.00 USD 0.00 Flagged")


def assert_tells_of_the_hour(text):
    text = " ".join(text.split())
    assert re.search(r"USD 15\.00 owed|Red USD 3 5\.00 0 15\.00", text)
    assert "By the rules: 7,200.00 due, stakes included" in text
    assert "sent to the regulator" in text.lower()
    assert re.search(r"Mr Wong .*Flagged: USD 10,001\.00 cash in", text)


def test_a_busy_hour_reaches_the_handover_and_the_shift_report(pit, new_page, site):
    pit.house.add_table("AR5", limits=(5, 50))
    pit.house.add_table("BJ2", "blackjack")
    pit.now = timezone.now()
    today = clock_day(pit.now)
    pit.start_day(today)
    for table in ("AR1", "AR5", "BJ2"):
        pit.open(table)
    shift = pit.pit().shift.name
    boss = Boss(page := new_page(has_touch=True), site).sign_in("101")

    mark_red_at_5_and_cash_it_in_3_short(boss)
    settle_a_claim_by_the_rules(boss)
    send_an_unsettled_dispute_to_the_regulator(boss)
    buy_in_up_to_the_threshold_and_then_1_more(boss)

    page.goto("/board/")
    boss.follow("Message book").sees("Red on AR1 is short 3 at 5: USD 15.00 owed.")
    page.goto("/board/")
    boss.follow("Hand over").submit().sees("Handover 1")
    assert_tells_of_the_hour(page.get_by_role("main").inner_text())
    boss.sign("Outgoing pit boss", "101").sign("Incoming pit boss", "102")

    page.goto(f"/days/{today}/?shift={shift}")
    assert_tells_of_the_hour(page.get_by_role("main").inner_text())
    files = {
        kind: page.request.get(f"/days/{today}/report.{kind}?shift={shift}")
        for kind in ("pdf", "json", "xlsx")
    }
    assert_tells_of_the_hour(words(files["pdf"].body()))
    report = files["json"].json()
    assert [(row["table"], row["pieces"], row["owed"]) for row in report["colours_short"]] == [
        ("AR1", 3, "15.00")
    ]
    assert [(row["table"], row["paid"]) for row in report["disputes"]] == [
        ("AR5", "1500.00"),
        ("AR1", "0.00"),
    ]
    assert [(row["name"], row["bought"], row["flagged"]) for row in report["players"]] == [
        ("Mr Wong", "10001.00", True)
    ]
    assert [Decimal(row["owed"]) for row in sheet(files["xlsx"].body(), "Colours short")] == [15]
    assert verify().findings == []
