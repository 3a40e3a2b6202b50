"""The hands that write and sign the practice casino's forms, and the clock that they go by."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

from casino.house.models import Staff
from casino.records import signing
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer
from casino.records.signing import Shown
from office.demo.building import Casino, Crew
from office.demo.timetable import Story
from office.demo.tray import Chips


@dataclass
class Hands:
    casino: Casino
    now: datetime
    # Nothing is dated after this.
    end: datetime
    # The numbers on each sealed wheel, by table name, which the product shows to nobody.
    seals: dict[str, list[str]] = field(default_factory=dict)
    # Likewise the chips on a table whose close waits for its second count.
    blind_counts: dict[str, Chips] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._printed = count(4001)
        self._pace = timedelta(seconds=30) / max(len(self.casino.stations), 4)

    def follow(self, story: Story, *, until: datetime) -> None:
        for moment in story:
            if moment > until:
                return
            self.now = max(self.now, moment)

    def act(self, by: Staff) -> OperationContext:
        self.now = min(self.now + self._pace, self.end)
        return OperationContext(by, now=self.now)

    def next_number(self) -> str:
        """From the roll of pre-printed seals."""
        return f"{next(self._printed):06d}"

    def sign(self, records: Record | Sequence[Record], crew: Crew, *, leaving: Collection[str] = ()) -> None:
        """Everyone signs their place, but for the places that are to be left waiting."""
        together = [records] if isinstance(records, Record) else records
        shown, people = [Shown.of(record) for record in together], self._people(crew)
        for place in signing.empty_slots(together[0], list(together[0].signatures.all())):
            if place.code not in leaving:
                person = people[place.code]
                signing.sign(self.act(person), shown=shown, place=place.code, signer=Signer(person))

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
