"""The practice casino's clock, and the running state that every table and scenario shares."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from casino.house.models import Staff
from casino.records import signing
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer
from casino.records.signing import Shown
from office.demo.house import EARLY, Casino, Chips, Crew

# Ports without summer time, no more than three hours apart.
PORTS = (
    *("Pacific/Pago_Pago", "Pacific/Honolulu", "America/Phoenix", "America/Costa_Rica", "America/Panama"),
    *("America/Aruba", "America/Montevideo", "Atlantic/Cape_Verde", "Africa/Dakar", "Africa/Lagos"),
    *("Africa/Johannesburg", "Africa/Dar_es_Salaam", "Indian/Mauritius", "Indian/Maldives", "Asia/Bangkok"),
    *("Asia/Macau", "Australia/Brisbane", "Pacific/Noumea", "Pacific/Fiji"),
)
_BUSIEST_MINUTE = 12 * 60 + 30

# Someone's work: it yields the moment of its next step, and takes that step when it is resumed.
Steps = Iterator[datetime]


@dataclass
class Simulation:
    """It moves the clock on with each operation, and signs forms for whoever is due to."""

    casino: Casino
    now: datetime
    # Nothing is dated after this.
    end: datetime
    # The numbers on each sealed wheel, by table name, which the product shows to nobody.
    seals: dict[str, list[str]] = field(default_factory=dict)
    # Likewise the chips on a table whose close waits for its second count.
    blind_counts: dict[str, Chips] = field(default_factory=dict)
    # Those who give the breaks, dealers first, by their shift's letter on the rota.
    relief: dict[str, list[Staff]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._printed = count(4001)
        self._pace = timedelta(seconds=30) / max(len(self.casino.stations), 4)

    def follow(self, steps: Steps, *, until: datetime) -> None:
        for moment in steps:
            if moment > until:
                return
            self.now = max(self.now, moment)

    def ctx(self, by: Staff) -> OperationContext:
        self.now = min(self.now + self._pace, self.end)
        return OperationContext(by, now=self.now)

    def next_number(self) -> str:
        """From the roll of pre-printed seals."""
        return f"{next(self._printed):06d}"

    def sign(self, records: Record | Sequence[Record], crew: Crew, *, leaving: Collection[str] = ()) -> None:
        """Fill every empty signature slot, except those in `leaving`."""
        together = [records] if isinstance(records, Record) else records
        shown, people = [Shown.of(record) for record in together], self._people(crew)
        for slot in signing.empty_slots(together[0], list(together[0].signatures.all())):
            if slot.code not in leaving:
                person = people[slot.code]
                signing.sign(self.ctx(person), shown=shown, place=slot.code, signer=Signer(person))

    def sign_in_order(self, record: Record, *people: Staff) -> None:
        """One person for each empty slot."""
        shown, slots = [Shown.of(record)], signing.empty_slots(record, list(record.signatures.all()))
        for slot, person in zip(slots, people, strict=True):
            signing.sign(self.ctx(person), shown=shown, place=slot.code, signer=Signer(person))

    def _people(self, crew: Crew) -> dict[str, Staff]:
        casino = self.casino
        early_boss, late_boss = next(pair for pair in casino.bosses.values() if crew.boss in pair)
        cashier = casino.cashiers[crew.boss == early_boss]
        return {
            **dict.fromkeys(["dealer", "collector"], crew.dealer),
            **dict.fromkeys(["inspector", "witness"], crew.inspector),
            **dict.fromkeys(["pit_boss", "key_holder", "supervisor"], crew.boss),
            **dict.fromkeys(["cashier", "desk_or_manager"], cashier),
            "outgoing": early_boss,
            "incoming": late_boss,
            "surveillance": casino.surveillance,
            "counter_1": casino.counters[0],
            "counter_2": casino.counters[1],
        }


def since_cut_over(now: datetime, zone: ZoneInfo) -> datetime:
    """The gaming day's date, and how far into that day it is."""
    return now.astimezone(zone) - timedelta(hours=EARLY.hour)


def night_zone(now: datetime) -> str:
    """The casino is on a ship, in a port where it is between 23:00 and 02:00: deep in the late shift."""

    def minutes_off(port: str) -> int:
        into = since_cut_over(now, ZoneInfo(port))
        return abs(into.hour * 60 + into.minute - _BUSIEST_MINUTE)

    return min(PORTS, key=minutes_off)


def time_at(day: date, hour: float, zone: ZoneInfo) -> datetime:
    """Hours run on past midnight: 27.5 is half past three on the next morning."""
    return datetime.combine(day, time(0), zone) + timedelta(seconds=round(hour * 3600))


def interleaved(sequences: Iterable[Steps]) -> Steps:
    """Merged by time, so that serials and the journal run in the order of the clock."""
    return heapq.merge(*sequences)
