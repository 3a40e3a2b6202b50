"""A gaming day at the practice casino, from the card pouches going out to the manager's sign-off."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

from casino.house.models import Day
from casino.records import notices, signing
from casino.records.operations import Signer
from casino.records.queries import open_notices_for
from office.days import operations as days
from office.days.queries import to_acknowledge
from office.demo import timetable
from office.demo.building import Crew
from office.demo.hands import Hands
from office.demo.payouts import SHOWPIECES, check_a_payout
from office.demo.sitting import STACK_OF_HUNDREDS, Mishap, Sitting
from office.demo.subplots import Subplot
from office.demo.timetable import Story, interleaved
from surveillance.cards import operations
from surveillance.cards import queries as cards
from surveillance.cards.models import Place
from tables.floor.models import Phase, Pit, Table

SPARE_POUCHES = 2


@dataclass
class GamingDay:
    hands: Hands
    date: date
    zone: ZoneInfo
    luck: Random
    mishaps: int
    # 0 for the day in progress.
    ago: int
    subplots: Sequence[Subplot]

    def __post_init__(self) -> None:
        stations = self.hands.casino.stations
        wheels = [station for station in stations if station.table.has_wheel]
        befall = {
            mishap: self.luck.choice(wheels if mishap is Mishap.WRONG_SEAL else stations)
            for mishap in self.luck.sample(list(Mishap), self.mishaps)
        }
        self.sittings = [
            Sitting(self.hands, each, Random(self.luck.random()), [m for m in befall if befall[m] is each])
            for each in stations
        ]
        self.credited = self.luck.choice(self.sittings)

    def at(self, hour: float) -> datetime:
        return timetable.at(self.date, hour, self.zone)

    def whole(self) -> Story:
        yield from self.beginning()
        yield from self.play(self.sittings)
        yield self.at(28.5)
        for pit in self.hands.casino.bosses:
            self._retire_pouches(pit)
        yield self.at(33)
        self._soft_count()
        yield self.at(34.5)
        self._sign_off()

    def play(self, sittings: Sequence[Sitting]) -> Story:
        besides = [subplot.during(self) for subplot in self.subplots]
        return interleaved([*map(self.table_day, sittings), self.handovers(), *besides])

    def in_play(self) -> list[Sitting]:
        """Those whose tables are open now, with the lid off."""
        names = set(Table.objects.filter(phase=Phase.OPEN, lid_locked=False).values_list("name", flat=True))
        found = [sitting for sitting in self.sittings if sitting.table.name in names]
        for sitting in found:
            sitting.table.refresh_from_db()
        return found

    def crew_in(self, pit: Pit) -> Crew:
        return next(sitting.crew for sitting in self.sittings if sitting.table.pit_id == pit.pk)

    def beginning(self) -> Story:
        yield self.at(11)
        hands = self.hands
        for pit, (boss, _) in hands.casino.bosses.items():
            days.start_day(hands.act(boss), date=self.date, pit=pit)
            needed = Counter(
                s.table.packs for s in self.sittings if s.table.packs and s.table.pit_id == pit.pk
            )
            needed[cards.usual_packs(pit)] += SPARE_POUCHES
            for packs, pouches in needed.items():
                numbers = [f"P-{hands.next_number()}" for _ in range(pouches)]
                ctx = hands.act(hands.casino.surveillance)
                hands.sign(
                    operations.issue_pouches(ctx, pit=pit, pouches=numbers, packs=packs), self.crew_in(pit)
                )

    def table_day(self, sitting: Sitting) -> Story:
        luck, mishaps = sitting.luck, sitting.mishaps
        yield self.at(luck.uniform(11.4, 11.9))
        sitting.open()
        yield from self._play(sitting, 12.1, 21.7, buy_ins=luck.randint(4, 6))
        yield self.at(luck.uniform(21.9, 22.1))
        sitting.change_shift()
        yield self.at(22.4)
        if Mishap.VOID_FILL in mishaps:
            sitting.void_a_fill()
        if Mishap.MISSED_CLICK in mishaps:
            sitting.boxes[-1].notes[Decimal(100)] += 2
            sitting.tray.play(200)
        if Mishap.LOST_SLIP in mishaps:
            sitting.fill(STACK_OF_HUNDREDS)
            sitting.boxes[-1].slips.pop()
        if sitting in self.sittings[:2] or sitting.table.rules in SHOWPIECES:
            check_a_payout(sitting, wrong=sitting is self.sittings[0] and self.mishaps > 2)
        if sitting is self.credited:
            sitting.credit_chips_from_another_table()
        yield from self._play(sitting, 22.5, 26.8, buy_ins=luck.randint(4, 7))
        yield self.at(luck.uniform(27, 28))
        sitting.close()

    def _play(self, sitting: Sitting, start: float, end: float, *, buy_ins: int) -> Story:
        for turn in range(buy_ins):
            yield self.at(start + (end - start) * (turn + sitting.luck.random()) / buy_ins)
            sitting.buy_in()

    def handovers(self) -> Story:
        yield self.at(22.3)
        for pit, (boss, _) in self.hands.casino.bosses.items():
            handover = days.hand_over(
                self.hands.act(boss), pit=pit, message="All tables counted. A steady day."
            )
            self.hands.sign(handover, self.crew_in(pit))

    def _retire_pouches(self, pit: Pit) -> None:
        hands, crew, surveillance = self.hands, self.crew_in(pit), self.hands.casino.surveillance
        numbers = list(cards.at_rest(Place.PIT).filter(pit=pit).values_list("number", flat=True))
        hands.sign(operations.return_pouches(hands.act(surveillance), pit=pit, pouches=numbers), crew)
        reason = "Cards are used for one day only."
        hands.sign(operations.cancel_pouches(hands.act(surveillance), pouches=numbers, reason=reason), crew)

    def _soft_count(self) -> None:
        counts = [sitting.count(inside) for sitting in self.sittings for inside in sitting.boxes]
        for start in range(0, len(counts), signing.MAX_TOGETHER):
            self.hands.sign(counts[start : start + signing.MAX_TOGETHER], self.sittings[0].station.early)

    def _sign_off(self) -> None:
        day, manager = Day.objects.get(date=self.date), self.hands.casino.manager
        keys = [item.key for item in to_acknowledge(day)]
        days.sign_off(self.hands.act(manager), day=day, signer=Signer(manager), acknowledged=keys)
        for alert in open_notices_for(manager).filter(day=day):
            notices.acknowledge(self.hands.act(manager), notice=alert)
