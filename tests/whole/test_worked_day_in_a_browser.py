"""The worked day as its people would enter it: every form by taps, from the board or from Waiting for me."""

import io
import re

from pypdf import PdfReader

from casino.records.models import Record
from casino.records.verification import verify
from tests import worked_day as day
from tests.house import PARS, PASSWORD
from tests.pages.driver import Tablet

PAR = {"AR1": PARS["roulette", "USD"], "BJ1": PARS["blackjack", "USD"], "AR2": PARS["roulette", "TZS"]}
DEALER = {table: crew["dealer"] for table, crew in day.CREWS.items()}
INSPECTOR = {table: crew["inspector"] for table, crew in day.CREWS.items()}


class Screen(Tablet):
    def signed_in_as(self, number):
        self.page.context.clear_cookies()
        self.page.goto("/")
        self.boss = number
        return self.type("Staff number", number).type("Password", PASSWORD).tap("Sign in")

    def board(self):
        if not self.page.url.endswith("/board/"):
            self.page.goto("/board/")
        return self

    def step(self, label, table):
        """The one next step on a table's tile."""
        return self.board().follow(f"{label} at {table}")

    def at(self, table, form):
        return self.board().follow(table).follow(form)

    def crew_signs(self, table, *places):
        who = {"Inspector": INSPECTOR[table], "Cashier": self.cashier}
        who |= dict.fromkeys(["Dealer", "Collector"], DEALER[table])
        for place in places:
            self.sign(place, who.get(place, self.boss))
        return self

    def read_seals(self, *numbers):
        return self.type_each("Numbers on the seals", numbers).submit()

    def with_surveillance(self):
        return self.sign("Pit boss", self.boss).sign("Surveillance", "501")

    def open_table(self, table):
        self.step("Issue float", table).submit().sign("Collector", DEALER[table]).sign("Cashier", "401")
        self.step("Open table", table).pieces(PAR[table]).submit()
        self.crew_signs(table, "Dealer", "Inspector", "Pit boss")

    def click(self, table, amount, kind="Cash"):
        self.at(table, "Another amount").type("Amount", amount).choose(kind).submit()

    def fill(self, table, chips):
        self.at(table, "Fill").pieces(chips).submit()
        self.crew_signs(table, "Pit boss", "Cashier", "Dealer", "Inspector")

    def count(self, chips, by):
        return self.pieces(chips).give_pin(by).submit()


def test_the_worked_day_through_the_pages_gives_its_results_and_six_exceptions(house, new_page, site):
    pit, office = Screen(new_page(), site), Screen(new_page(viewport={"width": 1440, "height": 900}), site)
    office.signed_in_as("701")
    for table, numbers in day.SEALS.items():
        office.step("Record seals", table).type_each("Seal numbers", numbers)
        office.type_each("The same numbers again", numbers).submit()
    early(pit, office)
    late(pit, office)
    count_room(office)

    office.signed_in_as("701").open("sign-off", day="2026-03-14")
    ticks = office.page.get_by_role("group", name="Exceptions acknowledged").get_by_role("checkbox")
    assert ticks.count() == 6
    for tick in ticks.all():
        tick.check()
    office.give_pin("701").submit().sees("−413.50")

    report = office.page.request.get("/days/2026-03-14/report.json").json()
    figures = {row["table"]: tuple(row[name] for name in day.COLUMNS) for row in report["tables"]}
    assert figures == day.TABLES
    assert {
        (r["table"], r["shift"]): tuple(r[n] for n in day.COLUMNS) for r in report["periods"]
    } == day.PERIODS
    assert {
        t["currency"]: (t["drop"], t["win"], t["hold"], t["tips"]) for t in report["totals"]
    } == day.TOTALS
    day.assert_exceptions([exception["text"] for exception in report["exceptions"]])

    pdf = office.page.request.get("/days/2026-03-14/report.pdf").body()
    first_page = " ".join(PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split())
    for figure in (
        "280.00",
        "3,619.00",
        "−4,312.50",
        "1,160,000",
        "1,390,000",
        "12,850.00",
        "−413.50",
        "2,540,000",
    ):
        assert figure in first_page
    for exception in report["exceptions"]:
        assert exception["text"] in first_page
    assert verify(report["anchor"]).findings == []


def early(pit, office):
    pit.signed_in_as("101").cashier = "401"
    pit.follow("Start the day").type("Gaming day", "2026-03-14").submit()
    pit.step("Unseal wheel", "AR1").read_seals("004471", "004472").with_surveillance()
    pit.step("Unseal wheel", "AR2").read_seals("004473", "004479").read_seals(
        "004473", "004479"
    ).with_surveillance()
    pit.open("opening", table="AR2").sees("AR2 is held")
    office.page.goto("/waiting/")
    office.sees("AR2")
    pit.step("Clear hold", "AR2").type("Reason", "Placed as 004479, by the tape").give_pin("601").submit()
    pit.open_table("AR1")
    pit.open_table("AR2")
    for table, amount, kind in [("AR1", 300, "Cash"), ("AR1", "1,200", "Cash"), ("AR1", 2000, "Plaques")]:
        pit.click(table, amount, kind)
    pit.click("AR2", "2 300 000")

    pit.at("AR1", "Fill").pieces({25: 80, 100: 20})
    with pit.page.expect_navigation():
        pit.page.get_by_role("button", name="Go on to sign").dblclick()
    pit.crew_signs("AR1", "Pit boss", "Cashier", "Dealer", "Inspector")
    assert Record.objects.filter(form="fill").count() == 1

    pit.at("AR1", "Fill").pieces({100: 30}).submit().follow("Void")
    pit.type("Reason", "Written in error").give_pin("401").submit().sign("Witness", "101")
    pit.at("AR1", "Fill").pieces({100: 10}).submit().sees("Fill 3")
    pit.crew_signs("AR1", "Pit boss", "Cashier", "Dealer")
    refused_as_inspector(pit)
    pit.sign("Inspector", "201")

    pit.at("AR1", "Shift count").pieces(day.SHIFT_COUNTS["AR1"]).choose("Change the drop box").submit()
    pit.crew_signs("AR1", "Outgoing pit boss", "Dealer", "Inspector")
    pit.at("AR2", "Shift count").pieces(day.SHIFT_COUNTS["AR2"]).field("Change the drop box").uncheck()
    pit.submit().crew_signs("AR2", "Outgoing pit boss", "Dealer", "Inspector")
    pit.board().follow("Hand over").submit().sign("Outgoing pit boss", "101").sign("Incoming pit boss", "102")


def refused_as_inspector(pit):
    """The page no longer offers 101's name, so he tries as if from a screen that still did."""
    assert pit.page.locator("#pad input[type=radio][value='101']").count() == 0
    pit.give_pin("201").page.locator("#pad input[type=radio]:checked").evaluate("name => name.value = '101'")
    pit.tap("OK").sees("Nobody fills two places")


def late(pit, office):
    pit.signed_in_as("102").cashier = "402"
    office.signed_in_as("501").open("pouch-issue", pit="Main")
    office.type_each("Pouch numbers", ["P-118", "P-119"]).submit()
    office.sign("Surveillance", "501").sign("Pit boss", "102")
    pit.step("Draw pouch", "BJ1").submit().submit().crew_signs("BJ1", "Inspector", "Dealer", "Pit boss")
    pit.open_table("BJ1")
    for table, amount in [("AR1", 2400), ("AR1", 5000), ("BJ1", 1850), ("AR2", 3_100_000)]:
        pit.click(table, amount)
    pit.click("AR2", 1_000_000, "Plaques")
    pit.at("AR1", "Credit").pieces({500: 8}).submit().crew_signs(
        "AR1", "Pit boss", "Dealer", "Inspector", "Cashier"
    )
    pit.fill("BJ1", {100: 50})
    pit.fill("AR2", {100_000: 30})

    for table, chips in day.CLOSINGS.items():
        pit.at(table, "Close").count(chips, "102")
        pit.step("Closing count", table).count(
            chips | ({25: 178} if table == "AR1" else {}), INSPECTOR[table]
        )
        if table == "AR1":
            pit.sees("disagree on the 25s").follow("Recount: replace the chip summary").count(chips, "201")
        # Two counts that agree stand as signed by their authors.
        pit.crew_signs(table, "Dealer")
    for table, (excess, issued) in day.EXCHANGES.items():
        pit.step("Exchange to par", table).submit()
        exchange = Record.objects.get(form="exchange", table__name=table)
        assert (len(exchange.pieces("excess")), len(exchange.pieces("issued"))) == (len(excess), len(issued))
        assert "at par" in exchange.summary
        # The dealer's and the cashier's PINs sign the float's return too.
        pit.crew_signs(table, "Dealer", "Cashier", "Inspector")
    for table, numbers in {"AR1": ("004475", "004476"), "AR2": ("004477", "004478")}.items():
        pit.step("Seal wheel", table).type_each("Seal numbers", numbers)
        pit.type_each("The same numbers again", numbers).submit().with_surveillance()
    pit.step("Re-seal cards", "BJ1").type("Re-sealed under", "88120").submit()
    pit.crew_signs("BJ1", "Inspector", "Dealer", "Pit boss")
    (unused,) = {"P-118", "P-119"} - set(re.findall(r"P-11\d", Record.objects.get(form="pouch_draw").summary))
    pit.board().follow("Pouches back").page.get_by_role("checkbox", name=unused).check()
    pit.submit().sign("Surveillance", "501").sign("Pit boss", "102")


def count_room(room):
    room.signed_in_as("801")
    boxes = [
        ("AR1-1", {100: 12, 50: 4, 20: 5}, {1000: 2}, "3,500", 35, ["Fill 1", "Fill 3"]),
        ("AR1-2", {100: 70, 50: 10}, {}, "7,500", 60, ["Credit 1"]),
        ("BJ1-1", {100: 17, 50: 3}, {}, "1,850", 0, ["Fill 4"]),
        ("AR2-1", {10_000: 539}, {500_000: 2}, "6,390,000", 0, []),
    ]
    for box, notes, plaques, total, tips, slips in boxes:
        room.page.goto("/waiting/")
        room.follow(re.compile(f"Count.*{box}")).pieces(notes, "Notes").pieces(plaques, "Plaques")
        room.type("Second counter's total", total).type("Tips", tips).type("Recounted tips", tips)
        for slip in slips:
            room.choose(slip)
        room.submit()
    room.follow(re.compile("together"))
    for place, number in [
        ("Counter", "801"),
        ("Second counter", "802"),
        ("Supervisor", "101"),
        ("Cashier", "401"),
    ]:
        room.sees("One PIN signs 4 forms").sign(place, number)
