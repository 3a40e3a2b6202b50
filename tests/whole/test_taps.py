"""The pit boss's guide counts the taps and PINs in a table's day. This counts them again."""

import re
from pathlib import Path

from tests.whole.test_worked_day_in_a_browser import PAR, Screen

GUIDE = Path(__file__).parents[2] / "docs/guide/pit-boss.md"


class Counting(Screen):
    taps = pins = 0

    def tap(self, name, role="button"):
        self.taps += name != "OK"
        return super().tap(name, role)

    def submit(self):
        self.taps += 1
        return super().submit()

    def give_pin(self, *who, **options):
        self.pins += 1
        return super().give_pin(*who, **options)


def a_tables_day(at):
    """Stops after each step."""
    yield at.step("Unseal wheel", "AR1").read_seals("1", "2").with_surveillance()
    yield at.step("Issue float", "AR1").submit().crew_signs("AR1", "Collector", "Cashier")
    yield (
        at.step("Open table", "AR1")
        .propose("Counted, and all as left")
        .crew_signs("AR1", "Dealer", "Inspector", "Pit boss")
    )
    yield at.board().follow("AR1").propose("1,000 Cash")
    at.at("AR1", "Fill").propose("Restore par")
    yield at.crew_signs("AR1", "Pit boss", "Cashier", "Dealer", "Inspector")
    at.at("AR1", "Shift count").pieces(PAR["AR1"]).submit()
    yield at.crew_signs("AR1", "Outgoing pit boss", "Dealer", "Inspector")
    at.at("AR1", "Close").count(PAR["AR1"], "101").step("Closing count", "AR1").count(PAR["AR1"], "201")
    yield at.crew_signs("AR1", "Dealer", "Inspector", "Pit boss")
    yield (
        at.step("Exchange to par", "AR1")
        .submit()
        .crew_signs("AR1", "Dealer", "Cashier", "Inspector", "Collector")
    )
    at.step("Seal wheel", "AR1").type_each("Seal numbers", "34").type_each("The same numbers again", "34")
    yield at.submit().with_surveillance()
    at.sign_in("801").page.goto("/waiting/")
    at.follow(re.compile("Count.*AR1-1")).pieces({100: 10}, "Notes").type(
        "Second counter's total", 1000
    ).submit()
    yield at.sign("Counter", "801").sign("Second counter", "802").crew_signs("AR1", "Supervisor", "Cashier")


def test_a_tables_day_takes_the_taps_and_pins_that_the_guide_says(site, pit, page):
    pit.record_seals("AR1", "1", "2")
    pit.start_day()
    screen = Counting(page, site).sign_in("101")
    screen.boss, screen.cashier = "101", "401"
    counted = []
    for _ in a_tables_day(screen):
        counted.append((screen.taps, screen.pins))
        screen.taps = screen.pins = 0
    *steps, total = [
        (int(taps), int(pins))
        for taps, pins in re.findall(r"\| \**(\d+)\** \| \**(\d+)\** \|", GUIDE.read_text())
    ]
    assert counted == steps
    assert tuple(map(sum, zip(*counted, strict=True))) == total
