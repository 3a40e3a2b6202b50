"""One night at one till and one table, with every figure worked out by hand. It is entered in two ways."""

import re
from datetime import datetime

import pytest

from casino.records.models import Record
from casino.records.verification import verify
from tests.api.caller import Caller, signer
from tests.books.desk import CASH, CHIPS, assert_books_balance
from tests.clock import RunningClock
from tests.house import CURRENCIES, build_house
from tests.pit import ZONE
from tests.reports.reading import pages, words
from tests.whole.test_worked_day_in_a_browser import Screen

DAY = "2026-03-14"
PAR, CLOSING = {5: 400, 25: 80, 100: 60}, {5: 388, 25: 80, 100: 50}
OPENING = {
    "USD": {CASH: 20_000, CHIPS: 50_000, "Assets:Safe:Cash": 100_000, "Liabilities:Chips": 61_000},
    "EUR": {CASH: 500},
}
# 14,205 in cash and 46,515 in chips, where the books have 15,545 and 45,675.
COUNTED = {
    "USD": {"notes": {100: 142, 5: 1}, "chips": {500: 80, 100: 65, 5: 3}},
    "EUR": {"notes": {100: 15}},
}
PRINTED = [
    "Win +940.00",
    "Adjustments −85.00",
    "Tips held +35.00",
    "Chips outstanding +3,485.00",
    "Front money +3,500.00",
    "Expenses −120.00",
    "Currency exchanged −1,050.00",
    "Over or short short 500.00",
    "Change in money +6,205.00",
    "Till Main, cash −5,795.00",
    "Mobile money +2,000.00",
    "Bank +10,000.00",
    "Chips outstanding 4,485.00",
    "Joyce Massawe (401): short 500.00",
    "Currency exchanged +1,000.00",
    "changing currency gained 30.00 (EUR at 1.08)",
]


def _one_table(house):
    house.add_currency("USD", *CURRENCIES["USD"])
    house.add_currency("EUR", 2, {}, 1000, [50, 100])
    house.pit = house.add_pit("Main")
    house.add_table("AR1", par=PAR)
    house.change(reporting_currency=house.currencies["USD"])


@pytest.fixture
def night(db, monkeypatch):
    RunningClock(monkeypatch, datetime(2026, 3, 14, 13, tzinfo=ZONE))
    return build_house(_one_table)


def assert_it_is_proved(pdf):
    (proof,) = (page for page in pages(pdf) if "The daily proof" in page)
    assert [line for line in PRINTED if line not in proof] == []
    assert_books_balance()
    assert verify().findings == []


@pytest.mark.slow
@pytest.mark.both_databases
def test_through_the_api(night):
    api, crew = Caller(), {"dealer": "301", "inspector": "201"}

    def at_the_desk(route, amount, currency="USD", **more):
        return api.post("401", route, currency=currency, amount=amount, **more)

    api.post("701", "setup/payment-methods", name="Mobile money", kind="mobile_money")
    rates = {"buy": "1.05", "sell": "1.11", "book": "1.08"}
    api.post("701", "exchange-rates", currency="EUR", **rates, signer=signer("701"))
    api.sign(api.post("401", "opening-balances", balances=OPENING), cashier="401", manager="701")
    api.post("701", "seal-setups", table="AR1", numbers=["1", "2"], again=["1", "2"])
    api.post("101", "day-starts", date=DAY)
    api.sign(
        api.post("101", "seal-removals", table="AR1", numbers=["1", "2"]), pit_boss="101", surveillance="501"
    )
    api.sign(api.post("401", "float-issues", table="AR1"), collector="301", cashier="401")
    api.sign(api.post("101", "openings", table="AR1", chips=PAR), **crew, pit_boss="101")

    slips = [
        api.post("101", route, table="AR1", chips={100: n}) for route, n in (("fills", 30), ("credits", 5))
    ]
    for slip in slips:
        api.sign(slip, pit_boss="101", cashier="401", **crew)
    player = api.post("401", "new-players", name="Mr Wong")["id"]
    by_phone = {"player": player, "method": "Mobile money", "reference": "QX1"}
    at_the_desk("desk-buy-ins", "2000", **by_phone)
    assert "QX1 of Mobile money is already on" in str(
        at_the_desk("desk-buy-ins", "2000", status=409, **by_phone)
    )
    at_the_desk("currency-exchanges", "1000", "EUR", player=player)
    at_the_desk("front-money-deposits", "5000", player=player)
    at_the_desk("front-money-withdrawals", "1500", player=player, in_chips=True)
    assert "3,500.00" in str(at_the_desk("front-money-withdrawals", "3501", player=player, status=409))
    at_the_desk("cash-outs", "2700", player=player)
    dispute = api.post("201", "dispute-openings", table="AR1", kind="underpaid", claimed="85")
    terms = {"outcome": "upheld", "payment": "85", "paid_at": "cash_desk", "reason": "Seen on the tape"}
    decision = api.post("101", "dispute-decisions", dispute=dispute["id"], **terms, signer=signer("101"))
    api.sign(decision, dispute_payer="401")
    taxi = at_the_desk("expenses", "120", kind="transport", details="A taxi")
    api.sign(taxi, desk_or_manager="401", manager="601")

    sheets = [
        api.post(by, "closings", table="AR1", sheet=sheet, chips=CLOSING, signer=signer(by))
        for by, sheet in (("101", "closing_sheet"), ("201", "chip_summary"))
    ]
    api.sign(*sheets, **crew, pit_boss="101")
    exchange, home = api.post("401", "exchanges", table="AR1", issued={5: 12, 100: 10})["records"]
    api.sign(exchange, **crew, cashier="401")
    api.sign(home, collector="301", cashier="401")
    sealing = api.post("101", "seal-placings", table="AR1", numbers=["3", "4"], again=["3", "4"])
    api.sign(sealing, pit_boss="101", surveillance="501")
    (box,) = api.rows("801", "boxes", stage="waiting")
    figures = {"notes": {100: 45}, "recount": "4500", "tips": "35", "tips_recount": "35"}
    count = api.post("801", "soft-counts", box=box["id"], slips_found=[s["id"] for s in slips], **figures)
    api.sign(count, counter_1="801", counter_2="802", supervisor="101", cashier="401")
    banking = at_the_desk("money-transfers", "10000", paid_from="Main", paid_into="Bank")
    api.sign(banking, handed_over="401", manager="601")

    (usd, _), pending = api.rows("701", "books/trial-balance"), api.get("701", "books/proof")
    books = {row["account"]: row["balance"] for row in usd["accounts"]}
    assert (books[CASH], books[CHIPS], pending["uncounted"]) == ("15545.00", "45675.00", ["till Main"])
    api.sign(api.post("401", "till-counts", counted=COUNTED, signer=signer("401")), desk_or_manager="601")
    exceptions = api.rows("701", "notices", day=DAY, is_exception="true", open="true")
    api.post(
        "701", "sign-offs", day=DAY, acknowledged=[str(e["id"]) for e in exceptions], signer=signer("701")
    )

    usd, eur = api.get("901", f"days/{DAY}/report")["proof"]["currencies"]
    assert (usd["over_short"], usd["outstanding"], usd["change"]) == ("-500.00", "4485.00", "6205.00")
    assert (eur["over_short"], eur["change"]) == ("0.00", "1000.00")
    assert_it_is_proved(api.client("901").get(f"/api/v1/days/{DAY}/report.pdf").content)
    summary = words(api.client("901").get(f"/api/v1/days/{DAY}/report.pdf?summary=1").content)
    assert all(text in summary for text in ("USD. Difference: short 500.00", "EUR. Balanced"))


class Window(Screen):
    def home(self):
        self.page.goto("/")
        return self

    def within(self, group, label, text):
        self.page.get_by_role("group", name=group, exact=True).get_by_label(label).fill(str(text))

    def wong(self):
        self.page.get_by_role("searchbox").fill("won")
        return self.choose("Mr Wong")


def test_in_chromium(site, night, new_page):
    pit, desk = Screen(new_page(), site), Window(new_page(), site)
    office = Window(new_page(viewport={"width": 1440, "height": 900}), site).signed_in_as("701")
    office.step("Record seals", "AR1").type_each("Seal numbers", "12").type_each(
        "The same numbers again", "12"
    )
    office.submit().home().follow("Cash desk").follow("Settings").follow("Add a method")
    office.type("Name", "Mobile money").choose("Mobile money").submit().follow("Sign rates for EUR")
    office.type("Bought at", "1.05").type("Sold at", "1.11").type("Booked at", "1.08").give_pin(
        "701"
    ).submit()

    desk.signed_in_as("401").follow("Cash desk").follow("opening balance")
    for label, text in (("Main, cash", "20,000"), ("Main, chips", "50,000"), ("Safe, cash", "100,000")):
        desk.within("USD", label, text)
    desk.within("USD", "that the house owns", "61,000")
    desk.within("EUR", "Main, cash", 500)
    desk.submit().sign("Cashier", "401").sign("Manager", "701")

    pit.signed_in_as("101").cashier = "401"
    pit.follow("Start the day").submit().step("Unseal wheel", "AR1").read_seals("1", "2").with_surveillance()
    pit.step("Issue float", "AR1").submit().crew_signs("AR1", "Collector", "Cashier")
    pit.step("Open table", "AR1").pieces(PAR).submit().crew_signs("AR1", "Dealer", "Inspector", "Pit boss")
    pit.fill("AR1", {100: 30})
    pit.at("AR1", "Credit").pieces({100: 5}).submit()
    pit.crew_signs("AR1", "Pit boss", "Dealer", "Inspector", "Cashier")

    at_the_window(desk)
    pit.at("AR1", "Dispute").choose("Paid too little").submit().open(
        "dispute-decision", dispute=last_dispute()
    )
    pit.choose("Upheld").type("Payment", 85).choose("At the cash desk").type("Reason", "Seen on the tape")
    pit.give_pin("101").submit()
    desk.home().follow("Read and sign").sign("Cashier who paid", "401")
    desk.home().follow("Expense").type("Amount", 120).select("For", "transport")
    desk.type("Paid to, and for what", "A taxi").submit().sign("Cashier or manager", "401").sign(
        "Manager", "601"
    )

    pit.at("AR1", "Close").count(CLOSING, "101").step("Closing count", "AR1").count(CLOSING, "201")
    pit.crew_signs("AR1", "Dealer").step("Exchange to par", "AR1").submit()
    pit.crew_signs("AR1", "Dealer", "Cashier", "Inspector")
    pit.step("Seal wheel", "AR1").type_each("Seal numbers", "34").type_each("The same numbers again", "34")
    pit.submit().with_surveillance().signed_in_as("801").follow(re.compile("Count.*AR1-1"))
    pit.pieces({100: 45}, "Notes").type("Second counter's total", 4500).type("Tips", 35)
    pit.choose("Fill 1").choose("Credit 1").type("Recounted tips", 30).submit().sees("Not recorded")
    pit.type("Recounted tips", 35).submit().sign("Counter", "801").sign("Second counter", "802")
    pit.sign("Supervisor", "101").sign("Cashier", "401")

    desk.home().follow("Safe, bank or till").type("Amount", "10,000").select("To", "Bank")
    desk.submit().sign("Handed over by", "401").sign("Manager", "601").home().follow("Count till Main")
    for code, parts in COUNTED.items():
        for part, pieces in parts.items():
            group = desk.page.get_by_role("group", name=code, exact=True).get_by_role("group", name=part)
            for face, count in pieces.items():
                group.get_by_label(f"Pieces of {face}", exact=True).fill(str(count))
    desk.give_pin("401").submit().sign("Cashier or manager", "601")
    assert "short" not in desk.page.content().lower()

    office.home().sees("Difference: short 500.00").open("sign-off", day=DAY)
    for tick in (
        office.page.get_by_role("group", name="Exceptions acknowledged").get_by_role("checkbox").all()
    ):
        tick.check()
    office.give_pin("701").submit().sees("+6,205.00")
    assert_it_is_proved(office.page.request.get(f"/days/{DAY}/report.pdf").body())
    office.follow("−120.00").follow("Expense 1").sees("A taxi")


def at_the_window(desk):
    desk.home().follow("Named buy-in").type("Amount", "2,000").choose("New player").type("Name", "Mr Wong")
    desk.select("Paid by", "Mobile money").type("Reference", "QX1").submit()
    desk.home().follow("Named buy-in").type("Amount", "2,000").wong().select("Paid by", "Mobile money")
    desk.type("Reference", "qx 1").submit().sees("QX1 of Mobile money is already on Desk buy-in 1")
    assert (desk.field("Amount").input_value(), desk.field("Reference").input_value()) == ("2,000", "qx 1")
    desk.home().follow("Change EUR").type("Received", "1,000").wong().submit().sees("USD 1,050.00 paid")
    desk.home().follow("Deposit").type("Amount", "5,000").wong().submit()
    desk.home().follow("Withdrawal").type("Amount", "1,500").choose("In chips or plaques").submit()
    desk.home().follow("Withdrawal").type("Amount", "3,501").submit().sees("3,501.00 is too much")
    desk.home().follow("Named cash-out").type("Amount", "2,700").wong().submit()


def last_dispute():
    return Record.objects.get(form="dispute").pk
