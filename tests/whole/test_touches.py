"""A six-table pit's day in a new house. The browser counts the touches, and the server the PINs.

Every tap and key counts, a PIN's digits and each move to the next box among them. The figures of a count, a
seal or a pouch do not, nor does scrolling.
"""

import re
from pathlib import Path

import pytest
from django.test import Client

from casino.house import hashing
from casino.house.models import Day, Staff
from casino.house.roles import Role
from casino.records import queries as records
from casino.records.verification import verify
from floats.results.queries.days import results
from office.setup.operations import house as settings
from tests.house import PARS, PIN, BuiltHouse
from tests.pages.driver import IS_IN_PLACE, Tablet
from tests.pit import Pit
from tests.setup.test_first_start import TYPED

GUIDE = Path(__file__).parents[2] / "docs/guide/pit-boss.md"
MOST_PINS, MOST_TOUCHES = 19, 100
# The count of touches differs by one or so between runs. The limits above have no leeway.
LEEWAY = 6
WHEELS, CARDS = ["AR1", "AR2", "AR3", "AR4"], ["BJ1", "BJ2"]
TABLES = WHEELS + CARDS
PAR = dict.fromkeys(WHEELS, PARS["roulette", "USD"]) | dict.fromkeys(CARDS, PARS["blackjack", "USD"])
# Nobody is posted beforehand. Each table has its dealer, and two tables share an inspector.
DEALERS = {table: str(301 + n) for n, table in enumerate(TABLES)}
INSPECTORS = {"201": TABLES[:2], "202": TABLES[2:4], "203": TABLES[4:]}
STAFF = {
    Role.PIT_BOSS: ["101", "102"],
    Role.INSPECTOR: list(INSPECTORS),
    Role.DEALER: list(DEALERS.values()),
    Role.CASHIER: ["401", "402"],
    Role.SURVEILLANCE: ["501", "502"],
    Role.COUNT_TEAM: ["801", "802", "803"],
}
COUNT_TOUCHES = """
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, (event) => {
    const isFigure = /^[0-9]$/.test(event.key) && !event.target.matches("[data-pin]");
    if (event.isTrusted && !isFigure) sessionStorage.touches = Number(sessionStorage.touches ?? 0) + 1;
}, true);
"""


class Hands(Tablet):
    """It only taps and presses keys, and only where the page has not already done the work."""

    def touches(self):
        return self.page.evaluate("Number(sessionStorage.touches ?? 0)")

    def name(self, number):
        name = self.page.locator(f"[data-signer] [type=radio][value='{number}']")
        if not name.is_visible():
            self.page.get_by_text("Someone else").click()
        if not name.is_checked():
            name.click()

    def key_pin(self):
        for digit in PIN:
            self.page.locator(f"[data-key='{digit}']").click()

    def signs(self, place, number, tables=None):
        assert self.page.locator("#pad h2").inner_text() == place
        self.name(number)
        for tick in self.page.locator("#pad .tables label").all() if tables else []:
            if tick.locator("input").is_checked() != (tick.text_content() in tables):
                tick.click()
        with self.next_page(in_place=self.page.locator("#pad").evaluate(IS_IN_PLACE)):
            self.key_pin()
        return self

    def dealers_sign(self, tables=TABLES):
        for table in tables:
            self.signs("Dealer", DEALERS[table], [table])
        return self

    def inspectors_sign(self, tables=TABLES):
        for number, own in INSPECTORS.items():
            if own[0] in tables:
                self.signs("Inspector", number, own)
        return self

    def key_in(self, box, text):
        """Into a box that Enter has already reached, or else that is tapped."""
        if not box.evaluate("(box) => box === document.activeElement"):
            box.click()
        self.page.keyboard.type(str(text))

    def key_down(self, boxes):
        for position, (box, text) in enumerate(boxes):
            if position:
                self.page.keyboard.press("Enter")
            self.key_in(box, text)
        return self

    def part(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def seals(self, label, numbers):
        boxes = (
            self.part(table).get_by_label(f"{each} {n}", exact=True)
            for table in WHEELS
            for each in label
            for n in (1, 2)
        )
        return self.key_down(zip(boxes, numbers, strict=True))

    def counts(self, tables, less=0):
        """Each float at par, but for its 100s."""
        return self.key_down(
            (
                self.part(re.compile(f"{table}$")).get_by_label(f"Pieces of {face}", exact=True),
                pieces - less * (face == 100),
            )
            for table in tables
            for face, pieces in reversed(PAR[table].items())
        )

    def hands_in(self, number):
        self.name(number)
        self.key_pin()
        return self.submit()


def seal_numbers(first, times=1):
    return [first + 10 * wheel + n for wheel in range(len(WHEELS)) for _ in range(times) for n in (1, 2)]


def get_ready(at):
    at.follow("Start the day").submit()
    at.follow("Unseal 4 wheels").seals(["Numbers on the seals"], seal_numbers(7000)).submit()
    yield at.signs("Pit boss", "101").signs("Surveillance", "501")

    at.follow("Pouches out")
    at.key_down(
        (at.page.get_by_label(f"Pouch numbers {n}", exact=True), 5000 + n) for n in (1, 2, 3)
    ).submit()
    at.signs("Pit boss", "101").signs("Surveillance", "501").follow("Draw 2 pouches").submit().submit()
    yield at.signs("Pit boss", "101").inspectors_sign(CARDS).dealers_sign(CARDS)

    yield at.follow("Issue 6 floats").submit().signs("Collector", "301").signs("Cashier", "401")

    at.follow("Open 6 tables")
    for table in TABLES:
        at.part(table).get_by_role("button", name="Counted, and all as left").click()
    yield at.submit().signs("Pit boss", "101").dealers_sign().inspectors_sign()


def play(at):
    """Each table drops 1,000 and is filled with a stack of 100s."""
    for table in TABLES:
        at.follow(table).propose("1,000 Cash").follow("Fill").propose("A stack of 100s")
        at.signs("Pit boss", "101").signs("Cashier", "401").dealers_sign([table])
        at.signs("Inspector", next(number for number, own in INSPECTORS.items() if table in own))
        at.follow("Back to the board")
    yield at

    at.follow("Shift counts").counts(TABLES).submit()
    at.signs("Outgoing pit boss", "101").dealers_sign().inspectors_sign()
    yield at.follow("Hand over").submit().signs("Outgoing pit boss", "101").signs("Incoming pit boss", "102")


def close(at):
    at.follow("Close tables").counts(TABLES, less=5).hands_in("102")
    for (number, own), left in zip(INSPECTORS.items(), (6, 4, 2), strict=True):
        at.follow(f"Second count of {left}").counts(own, less=5).hands_in(number).dealers_sign(own)
    yield at

    at.follow("Exchange 6 floats").submit()
    yield at.dealers_sign().signs("Cashier", "401").inspectors_sign()

    at.follow("Seal 4 wheels").seals(["Seal numbers", "The same numbers again"], seal_numbers(8000, times=2))
    at.submit().signs("Pit boss", "102").signs("Surveillance", "501").follow("Re-seal 2 pouches")
    at.key_down((at.part(table).get_by_label("Re-sealed under"), 6000 + n) for n, table in enumerate(CARDS))
    yield at.submit().signs("Pit boss", "102").inspectors_sign(CARDS).dealers_sign(CARDS)


def count_room(at):
    at.follow("Count 12 boxes")
    for part in at.page.locator(".round > section").all():
        slips = part.get_by_role("checkbox").all()
        for slip in slips:
            slip.click()
        if slips:
            at.key_in(
                part.get_by_role("group", name="Notes", exact=True).get_by_label("Pieces of 100", exact=True),
                10,
            )
        at.key_in(part.get_by_label("Second counter's total"), 1000 if slips else 0)
    at.submit().signs("Counter", "801").signs("Second counter", "802")
    return at.signs("Supervisor", "102").signs("Cashier", "401")


def a_new_house():
    first = TYPED | {"number": "701", "number_format": "1,234.56", "one_pin_length": "on"}
    Client().post(
        settings.issue_first_start_link(),
        first | {"currency1_code": "USD", "currency1_roulette": "4", "currency1_blackjack": "2"},
    )
    pit = Pit(BuiltHouse({"701": Staff.objects.get()}))
    for role, numbers in STAFF.items():
        for number in numbers:
            pit.house.add_person(number, role)
    numbers = iter(map(str, seal_numbers(7000)))
    for table in WHEELS:
        pit.record_seals(table, next(numbers), next(numbers))


def a_day(start):
    """Stops after each line of the guide's table."""
    early = start("101")
    yield from get_ready(early)
    yield from play(early)
    yield from close(start("102"))
    yield count_room(start("801"))
    manager = start("701").follow(re.compile("^Sign off"))
    manager.key_pin()
    yield manager.submit()


def test_a_pits_day_takes_the_touches_and_pins_that_the_guide_says(site, new_page, monkeypatch):
    a_new_house()
    screens, pins, matches = [], [], hashing.pin_matches
    monkeypatch.setattr(hashing, "pin_matches", lambda *given: pins.append(given) or matches(*given))

    def start(number):
        screens.append(Hands(new_page(viewport={"width": 1180, "height": 820}), site).sign_in(number))
        screens[-1].page.add_init_script(COUNT_TOUCHES)
        screens[-1].page.goto("/")
        return screens[-1]

    counted, touches = [], 0
    for _ in a_day(start):
        before, touches = touches, sum(screen.touches() for screen in screens)
        counted.append((touches - before, len(pins)))
        pins.clear()

    day = Day.objects.get()
    assert day.signed_off
    assert not records.pending()
    # 1,000 dropped, less a fill of 2,000 and 500 fewer chips at the close, at each of six tables.
    (total,) = results(day).totals
    assert (total.drop, total.win) == (6_000_00, -9_000_00)
    assert verify().ok

    total = tuple(map(sum, zip(*counted, strict=True)))
    assert total[0] <= MOST_TOUCHES * len(TABLES), counted
    assert total[1] <= MOST_PINS * len(TABLES), counted
    in_the_guide = re.findall(r"\| (\d+) \| (\d+) \|", GUIDE.read_text())
    for (touches, pins), said in zip([*counted, total], in_the_guide, strict=True):
        assert (touches, pins) == (pytest.approx(int(said[0]), abs=LEEWAY), int(said[1])), str(counted)
