"""A gaming day at the practice casino, from the card pouches going out to the manager's sign-off."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

from casino.house.models import Day
from casino.records import notices, signing
from casino.records.operations import Signer
from casino.records.queries import open_notices_for
from floats.sheets.queries import CLOSING_SHEET
from office.days import operations as days
from office.days.queries import to_acknowledge
from office.demo import simulation
from office.demo.house import Crew
from office.demo.simulation import Simulation, Steps, interleaved
from office.demo.table_day import SAMPLE_HANDS, STACK_OF_HUNDREDS, Mishap, TableDay, check_a_payout
from surveillance.cards import operations
from surveillance.cards import queries as cards
from surveillance.cards.models import Place
from tables.floor import operations as floor
from tables.floor.models import Phase, Pit, Table

SPARE_POUCHES = 2
# Tables by their position in the list. Those that are not named here are simply in play.
OPENING, IDLE, CLOSING, SEALED, UNSEALING = 2, 3, 4, 5, 7
LAST_MINUTES = timedelta(minutes=10)
_AFTER_ASKING = ("cashier", "dealer", "inspector")


@dataclass
class GamingDay:
    sim: Simulation
    date: date
    zone: ZoneInfo
    rng: Random
    mishaps: int
    # 0 for the day in progress.
    ago: int
    scenarios: Sequence["Scenario"]

    def __post_init__(self) -> None:
        stations = self.sim.casino.stations
        wheels = [station for station in stations if station.table.has_wheel]
        table_of = {
            mishap: self.rng.choice(wheels if mishap is Mishap.WRONG_SEAL else stations)
            for mishap in self.rng.sample(list(Mishap), self.mishaps)
        }
        self.table_days = [
            TableDay(self.sim, each, Random(self.rng.random()), [m for m in table_of if table_of[m] is each])
            for each in stations
        ]
        self.credited = self.rng.choice(self.table_days)

    def at(self, hour: float) -> datetime:
        return simulation.time_at(self.date, hour, self.zone)

    def whole(self) -> Steps:
        yield from self.beginning()
        yield from self.play(self.table_days)
        yield self.at(28.5)
        for pit in self.sim.casino.bosses:
            self._retire_pouches(pit)
        yield self.at(33)
        for scenario in self.scenarios:
            scenario.before_the_count(self)
        self._soft_count()
        yield self.at(34)
        for scenario in self.scenarios:
            scenario.after_the_count(self)
        yield self.at(34.5)
        self._sign_off()

    def play(self, table_days: Sequence[TableDay]) -> Steps:
        others = [scenario.during(self) for scenario in self.scenarios]
        return interleaved([*map(self._table_steps, table_days), self.handovers(), *others])

    def in_play(self) -> list[TableDay]:
        """Those whose tables are open now, with the lid off."""
        names = set(Table.objects.filter(phase=Phase.OPEN, lid_locked=False).values_list("name", flat=True))
        found = [table_day for table_day in self.table_days if table_day.table.name in names]
        for table_day in found:
            table_day.table.refresh_from_db()
        return found

    def crew_in(self, pit: Pit) -> Crew:
        return next(table_day.crew for table_day in self.table_days if table_day.table.pit_id == pit.pk)

    def beginning(self) -> Steps:
        yield self.at(11)
        sim = self.sim
        for pit, (boss, _) in sim.casino.bosses.items():
            days.start_day(sim.ctx(boss), date=self.date, pit=pit)
            needed = Counter(
                s.table.packs for s in self.table_days if s.table.packs and s.table.pit_id == pit.pk
            )
            needed[cards.usual_packs(pit)] += SPARE_POUCHES
            for packs, pouches in needed.items():
                numbers = [f"P-{sim.next_number()}" for _ in range(pouches)]
                ctx = sim.ctx(sim.casino.surveillance)
                sim.sign(
                    operations.issue_pouches(ctx, pit=pit, pouches=numbers, packs=packs), self.crew_in(pit)
                )

    def _table_steps(self, table_day: TableDay) -> Steps:
        rng, mishaps = table_day.rng, table_day.mishaps
        yield self.at(rng.uniform(11.4, 11.9))
        table_day.open()
        yield from self._play(table_day, 12.1, 21.7, buy_ins=rng.randint(4, 6))
        yield self.at(rng.uniform(21.9, 22.1))
        table_day.change_shift()
        yield self.at(22.4)
        if Mishap.VOID_FILL in mishaps:
            table_day.void_a_fill()
        if Mishap.MISSED_CLICK in mishaps:
            table_day.boxes[-1].notes[Decimal(100)] += 2
            table_day.tray.play(200)
        if Mishap.LOST_SLIP in mishaps:
            table_day.fill(STACK_OF_HUNDREDS)
            table_day.boxes[-1].slips.pop()
        if table_day in self.table_days[:2] or table_day.table.rules in SAMPLE_HANDS:
            check_a_payout(table_day, wrong=table_day is self.table_days[0] and self.mishaps > 2)
        if table_day is self.credited:
            table_day.credit_chips_from_another_table()
        yield from self._play(table_day, 22.5, 26.8, buy_ins=rng.randint(4, 7))
        yield self.at(rng.uniform(27, 28))
        table_day.close()

    def _play(self, table_day: TableDay, start: float, end: float, *, buy_ins: int) -> Steps:
        for turn in range(buy_ins):
            yield self.at(start + (end - start) * (turn + table_day.rng.random()) / buy_ins)
            table_day.buy_in()

    def handovers(self) -> Steps:
        yield self.at(22.3)
        for pit, (boss, _) in self.sim.casino.bosses.items():
            handover = days.hand_over(
                self.sim.ctx(boss), pit=pit, message="All tables counted. A steady day."
            )
            self.sim.sign(handover, self.crew_in(pit))

    def _retire_pouches(self, pit: Pit) -> None:
        sim, crew, surveillance = self.sim, self.crew_in(pit), self.sim.casino.surveillance
        numbers = list(cards.at_rest(Place.PIT).filter(pit=pit).values_list("number", flat=True))
        sim.sign(operations.return_pouches(sim.ctx(surveillance), pit=pit, pouches=numbers), crew)
        reason = "Cards are used for one day only."
        sim.sign(operations.cancel_pouches(sim.ctx(surveillance), pouches=numbers, reason=reason), crew)

    def _soft_count(self) -> None:
        counts = [table_day.count(contents) for table_day in self.table_days for contents in table_day.boxes]
        for start in range(0, len(counts), signing.MAX_TOGETHER):
            self.sim.sign(counts[start : start + signing.MAX_TOGETHER], self.table_days[0].station.early)

    def _sign_off(self) -> None:
        day, manager = Day.objects.get(date=self.date), self.sim.casino.manager
        keys = [item.key for item in to_acknowledge(day)]
        days.sign_off(self.sim.ctx(manager), day=day, signer=Signer(manager), acknowledged=keys)
        for alert in open_notices_for(manager).filter(day=day):
            notices.acknowledge(self.sim.ctx(manager), notice=alert)


class Scenario:
    """Something that goes on around the tables' own forms. `run.SCENARIOS` lists them."""

    def __init__(self, sim: Simulation, seed: int) -> None:
        self.sim = sim
        # Its own, so that one scenario's draws never change another's amounts.
        self.rng = Random(f"{seed}/{type(self).__name__}")

    def set_up(self) -> None:
        """Once, before the first day."""

    def during(self, day: GamingDay) -> Steps:
        """Its steps in a day. Tables open by hour 12 and close from 27. Tonight is cut short."""
        return iter(())

    def before_the_count(self, day: GamingDay) -> None:
        """The next morning, as the count team comes in."""

    def after_the_count(self, day: GamingDay) -> None:
        """The next morning, before the day is signed off."""

    def tonight(self, day: GamingDay) -> None:
        """Minutes before now, to leave something for a visitor to see. `day.in_play()` may be short."""


def play_up_to_now(day: GamingDay) -> None:
    """The day in progress: tables in every state, and something waiting for each role that signs."""
    sim, table_days = day.sim, dict(enumerate(day.table_days))
    in_play = [table_day for n, table_day in table_days.items() if n not in (OPENING, SEALED, UNSEALING)]
    sim.follow(day.beginning(), until=sim.end)
    sim.follow(day.play(in_play), until=sim.end - LAST_MINUTES)
    sim.now = max(sim.now, sim.end - LAST_MINUTES)

    for table_day in day.table_days:
        table_day.crew = table_day.station.late
    first, second = in_play[0], in_play[:2][-1]
    second.void_a_fill()
    second.count(second.boxes[0])
    _begin_issuing_a_pouch(first)
    sim.sign(first.ask_for(STACK_OF_HUNDREDS | {Decimal(25): 40}), first.crew, leaving=_AFTER_ASKING)
    for n, scene in _SCENES.items():
        if n in table_days:
            scene(table_days[n])
    for scenario in day.scenarios:
        scenario.tonight(day)


def _begin_issuing_a_pouch(table_day: TableDay) -> None:
    sim = table_day.sim
    pouches = [f"P-{sim.next_number()}"]
    operations.issue_pouches(sim.ctx(sim.casino.surveillance), pit=table_day.table.pit, pouches=pouches)


def _lock_the_lid(table_day: TableDay) -> None:
    sim, crew = table_day.sim, table_day.crew
    sim.sign(floor.turn_lid(sim.ctx(crew.boss), table=table_day.table, locked=True), crew)


def _begin_opening(table_day: TableDay) -> None:
    table_day.open(leaving=["pit_boss"])


def _begin_closing(table_day: TableDay) -> None:
    table_day.write_sheet(CLOSING_SHEET, table_day.tray.chips)
    table_day.sim.blind_counts[table_day.table.name] = table_day.tray.chips


def _begin_unsealing(table_day: TableDay) -> None:
    table_day.unseal(leaving=["surveillance"])


_SCENES = {OPENING: _begin_opening, IDLE: _lock_the_lid, CLOSING: _begin_closing, UNSEALING: _begin_unsealing}
