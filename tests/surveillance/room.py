"""Plays surveillance's forms. The floats stand above them, so a table is opened and closed directly."""

from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

from casino.house.models import Day
from casino.records import journal, signing, voids
from casino.records.content import content_of
from casino.records.models import Notice, Record
from casino.records.operations import OperationContext, Signer
from surveillance.cards import operations as cards
from surveillance.cards.models import Pouch
from surveillance.seals import operations as seals
from tables.floor import operations
from tables.floor.models import Period, Phase, Pit, Table

FIRST_DAY = date(2026, 3, 14)
SIGNERS = {
    "pit_boss": "101",
    "surveillance": "501",
    "inspector": "202",
    "dealer": "302",
    "witness": "201",
    "manager": "601",
}
SEALS = {"AR1": ["004471", "004472"], "AR2": ["004473", "004474"]}


class Room:
    def __init__(self, house):
        self.house = house
        self.now = datetime(2026, 3, 14, 10, tzinfo=UTC)
        for name, numbers in SEALS.items():
            seals.record_seals(self.act("701"), table=self.table(name), numbers=numbers, again=numbers)
        self.start(FIRST_DAY)

    def act(self, by="101", **more):
        return OperationContext(self.house.staff[by], now=self.now, **more)

    def table(self, name):
        return Table.objects.get(name=name)

    @property
    def pit(self):
        return Pit.objects.get(name="Main")

    @property
    def day(self):
        return self.pit.shift.day

    @contextmanager
    def _writing(self):
        with journal.writing("test", by=None, now=self.now):
            yield

    def start(self, on):
        with self._writing():
            for pit in Pit.objects.all():
                journal.put(pit, shift=operations.first_shift(on))

    def next_day(self):
        self.now += timedelta(days=1)
        self.start(self.day.date + timedelta(days=1))

    def sign_off(self, on=FIRST_DAY):
        with self._writing():
            journal.put(Day.objects.get(date=on), signed_off=journal.current().number)

    def open(self, name):
        table = self.table(name)
        copied = {part: getattr(table, part) for part in ("pit", "game", "minimum", "maximum")}
        with self._writing():
            period = Period(
                table=table, shift=table.pit.shift, float=table.home_float, started_at=self.now, **copied
            )
            journal.put(table, phase=Phase.OPEN, period=journal.add(period))

    def close(self, name):
        with self._writing():
            journal.put(self.table(name), phase=Phase.CLOSED)

    def sign(self, *records):
        """Fill every empty place, with one PIN a place for all of them."""
        shown = [signing.Shown.of(record) for record in records]
        for place in signing.empty_slots(records[0], list(records[0].signatures.all())):
            signer = Signer(self.house.staff[SIGNERS[place.code]])
            signing.sign(self.act(), shown=shown, place=place.code, signer=signer)
        return Record.objects.get(pk=records[0].pk)

    def void(self, record):
        signer = Signer(self.house.staff["102"])
        self.sign(voids.void(self.act(), record=record, reason="In error", signer=signer))

    def read(self, name, *numbers, **more):
        return seals.remove_seals(self.act(), table=self.table(name), numbers=numbers, **more)

    def unseal(self, name):
        return self.sign(self.read(name, *SEALS[name]))

    def place(self, name, *numbers, again=None):
        return seals.place_seals(self.act(), table=self.table(name), numbers=numbers, again=again or numbers)

    def clear(self, name, by="601", reason="Checked on camera"):
        signer = Signer(self.house.staff[by])
        return seals.clear_hold(self.act(), table=self.table(name), reason=reason, signer=signer)

    def issue(self, *pouches, **more):
        return self.sign(
            cards.issue_pouches(self.act("501"), **{"pit": self.pit, "pouches": pouches, **more})
        )

    def draw(self, name="BJ1"):
        cards.draw_pouch(self.act(), table=self.table(name))
        return Pouch.objects.get(table__name=name)

    def check(self, name="BJ1", **more):
        return cards.check_cards(self.act(), table=self.table(name), **more)

    def deal(self, *pouches, **more):
        """BJ1 open, with one of these pouches checked."""
        self.issue(*pouches, **more)
        pouch = self.draw()
        self.sign(self.check())
        self.open("BJ1")
        return pouch


def exceptions():
    return [notice.text for notice in Notice.objects.filter(is_exception=True).order_by("pk")]


def rows(record):
    return [tuple(row) for grid in content_of(record).grids for row in grid.rows]


def whereabouts(number):
    return Pouch.objects.get(number=number).whereabouts
