"""Brings a new table to the point at which a route is due, which chance alone would seldom do."""

from uuid import uuid4

from django.utils import timezone

from casino.house.models import Staff
from casino.records.operations import OperationContext
from tables.floor.models import Table
from tests.colours.wheel import Wheel
from tests.disputes.desk import BOTH, Desk
from tests.house import BuiltHouse
from tests.pit import Pit

SHORT = {1: 200, 5: 300, 25: 180, 100: 100, 500: 20}
CHIPS = {str(face): pieces for face, pieces in SHORT.items()}


class Stage(Pit):
    """Plays on the real clock, in any casino that has the usual staff numbers and a table AR1."""

    def __init__(self, signer):
        model = Table.objects.get(name="AR1")
        house = BuiltHouse({"701": Staff.objects.get(number="701")}, model.pit)
        house.currencies["USD"] = model.currency
        super().__init__(house)
        self.signed_by = signer
        self.numbers = iter(lambda: uuid4().hex[:10], None)

    def act(self, by="101", **options):
        return OperationContext(self.person(by), now=timezone.now(), **options)

    def request_for(self, route):
        """The values that the route will take, or None if it needs no stage."""
        for routes, play in PLAYS.items():
            if route in routes.split():
                name = f"Z{uuid4().hex[:6]}"
                self.house.add_table(
                    name, "blackjack" if "pouch" in route else "roulette", par=SHORT | {25: 200}
                )
                return {"table": name} | play(self, name)
        return None

    def _new(self, table):
        seals = [next(self.numbers), next(self.numbers)]
        return {"numbers": seals, "again": seals}

    def _no_pouch(self, table):
        self.issue_pouches(next(self.numbers), pit=self.house.pit.name)
        return {}

    def _held(self, table):
        self.record_seals(table, *self._new(table)["numbers"])
        for _ in range(2):
            self.unseal(table, "1", "3")
        return {"signer": self.signed_by(self.person("601"))}

    def _ready(self, table):
        self.prepare(table)
        return {"chips": CHIPS | {"25": 200}}

    def _open(self, table):
        self.open(table)
        return {"colour": "red", "value": "5"}

    def _marked(self, table):
        self.open(table)
        Wheel(self, table).mark("red", 2)
        return {"colour": "red", "value": "5", "pieces": 37}

    def _short(self, table):
        self.open(table)
        Wheel(self, table).leave_short("red", 5, 3)
        return {"colour": "red"}

    def _disputed(self, table):
        self.open(table)
        terms = {"outcome": "upheld", "payment": "35", "reason": "The tape shows it"}
        return {"dispute": Desk(self).open(table=table, **BOTH).pk, **terms}

    def _closing(self, table):
        self.open(table)
        self.write(table, "chip_summary", SHORT, "201")
        return {"sheet": "closing_sheet", "chips": CHIPS, "signer": self.signed_by(self.person("101"))}

    def _closed(self, table):
        self.open(table)
        self.close(table, SHORT)
        notes = {"box": self.boxes(table)[0].pk, "notes": {"100": 5}, "plaques": {}, "recount": "500"}
        return {"excess": {}, "issued": {"25": 20}, **notes, **self._new(table)}

    def _on_its_way(self, table):
        self.open(table)
        fill = self.fill(table, {25: 20}, sign=False)
        self.sign(self.sign(fill, "pit_boss", "101"), "cashier", "401")
        return {"record": fill.pk}


PLAYS = {
    "seal-setups float-issues": Stage._new,
    "pouch-draws": Stage._no_pouch,
    "seal-clearances": Stage._held,
    "openings": Stage._ready,
    "colour-mark-ups": Stage._open,
    "colour-re-marks colour-cash-ins": Stage._marked,
    "colour-top-ups": Stage._short,
    "dispute-decisions": Stage._disputed,
    "closings": Stage._closing,
    "exchanges float-returns seal-placings soft-counts": Stage._closed,
    "slip-refusals slip-parkings": Stage._on_its_way,
}
