"""The practice casino's logs: the pit's books, uploaded round logs, and the wheels' spins."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records import notices
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from casino.rules import games, poker
from casino.rules.cards import RANKS, SUITS, Card, show_cards
from casino.rules.roulette.layout import WHEELS, around
from casino.rules.settlement import Settlement, Wager
from casino.tabular.writer import csv_bytes
from floats.results.operations import Reading, read_float, read_floats
from office.demo import house, simulation
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.house import Station
from office.demo.simulation import Simulation, Steps, interleaved
from office.demo.table_day import TableDay, worth
from surveillance.audit.imports import UploadLog
from surveillance.audit.operations import logs, runs
from surveillance.log.operations import write_note
from surveillance.wheels import operations
from tables.logbook import operations as logbook
from tables.logbook.kinds import Cause, Error, Kind, errors_at
from tables.logbook.models import OwnKind

# The shift count at 22:00 gives that hour's figure.
HOURS = (*range(13, 22), *range(23, 27))
# Earlier days go without readings, which keeps the demo quick to build.
DAYS_READ = 2
_OBSERVED = (
    (
        Kind.OBSERVATION,
        "Two players arrived apart and keep changing seats with each other. Nothing seen yet.",
    ),
    (Kind.CONDUCT, "A player swore at the dealer after a losing run. Spoken to, and he apologised."),
    (Kind.IRREGULARITY, "A 25 chip was found on the floor under the table. Nobody claimed it."),
    (Kind.APPROACH, "A regular asked the dealer which nights she works, and offered her a lift home."),
)
_WATCHED = (
    "Followed the float count from start to finish. All in order.",
    "Watched twenty minutes of play at random. Payouts and calls were correct.",
    "The dealer left the table without showing clean hands.",
)
_MESSAGES = (
    ("The lamp over {table} flickers.", "The electrician changed the tube."),
    ("A pair of glasses was left at {table}.", "Handed in at reception."),
    ("A stool at {table} has a loose leg.", "Swapped for a spare."),
)

ROULETTE_COLUMNS = ("table", "round", "time", "dealer", "player", "bet", "stake", "result", "net")
LOGGED_SPINS, FIRST_HOUR, SPINS_AN_HOUR = 160, 19, 30
# What regulars play: the bet, the numbers that it covers, and its odds.
BETS = (
    ("17", [17], 35),
    ("8/11", [8, 11], 17),
    ("25/26/28/29", [25, 26, 28, 29], 8),
    ("13-18", range(13, 19), 5),
    ("dozen 3", range(25, 37), 2),
    ("1-18", range(1, 19), 1),
)
# By spin: the bet, its stake, the result, and what the dealer made of it.
ROULETTE_MISTAKES = {
    23: ("17", 5, 17, 85),
    58: ("8/11", 10, 11, 180),
    96: ("25/26/28/29", 10, 28, 110),
    121: ("17", 2, 34, 70),
    140: ("dozen 3", 25, 31, 25),
    151: ("14/19", 5, 14, 85),
}
CONFIRMED = 2

POKER_COLUMNS = ("table", "round", "time", "dealer", "box", "stake", "cards", "dealer_cards", "action", "net")
ROUNDS, BOXES, POKER_FIRST_HOUR, ANTE = 40, 3, 19, 10
# The player's cards, the dealer's, and the net that the dealer made of them.
POKER_MISTAKES = {
    "caribbean-stud": ("Kh 9h 7h 4h 2h", "Qs Qd 8c 5d 3c", 90),
    "russian-poker": ("8h 8d Ac Ks 3h", "4s 4d 9c 5d 2c", 20),
}
_PACK = [Card(rank, suit) for rank in RANKS for suit in SUITS]

DISPLAY_SPINS, HEAVY = 12_000, 1.2


class Logbook(Scenario):
    """Hourly readings, the incident book, surveillance's log and the message book."""

    def set_up(self) -> None:
        ctx = self.sim.ctx(self.sim.casino.manager)
        self.own_kind = logbook.add_own_kind(ctx, name="Drink spilt on a layout", list=OwnKind.List.INCIDENTS)

    def during(self, day: GamingDay) -> Steps:
        return interleaved([self._readings(day), self._entries(day), self._rarer_entries(day)])

    def _rarer_entries(self, day: GamingDay) -> Steps:
        """Today only: one of the house's own kind, a call from the media, and hands that were not shown."""
        if day.ago:
            return
        sim, table_day = self.sim, day.table_days[0]
        table, by = table_day.table, table_day.station.early.inspector
        yield day.at(15.8)
        account = "A coffee went over the layout. Play stopped for five minutes while it was dried."
        logbook.report_incident(
            sim.ctx(by), kind=self.own_kind.code, account=account, table=table, signer=Signer(by)
        )
        yield day.at(17.3)
        boss = table_day.crew.boss
        account = "A reporter rang to ask about a large win. Told nothing, and referred to the manager."
        logbook.report_incident(sim.ctx(boss), kind=Kind.MEDIA, account=account, signer=Signer(boss))
        yield day.at(20.2)
        logbook.note_error(sim.ctx(by), table=table, error=Error.CLEAN_HANDS, signer=Signer(by))

    def _readings(self, day: GamingDay) -> Steps:
        for hour in HOURS if day.ago < DAYS_READ else ():
            yield day.at(hour + 0.03)
            if in_play := day.in_play():
                readings = [
                    Reading(each.table, round(worth(each.tray.chips) / 25) * Decimal(25)) for each in in_play
                ]
                read_floats(self.sim.ctx(in_play[0].crew.boss), readings=readings)

    def _entries(self, day: GamingDay) -> Steps:
        scenes = {14.4: self._error, 16.6: self._message, 18.3: self._no_spin, 19.5: self._watch}
        scenes |= {20.7: self._incident, 22.6: self._error}
        for hour, scene in scenes.items():
            yield day.at(hour + self.rng.random() / 5)
            if in_play := day.in_play():
                self.rng.shuffle(in_play)
                record = scene(in_play)
                if record and day.ago:
                    self._acknowledge(record, in_play[0])

    def _error(self, in_play: list[TableDay]) -> Record:
        table, crew = in_play[0].table, in_play[0].crew
        error = self.rng.choice([each for each in errors_at(table) if each != Error.OTHER])
        ctx = self.sim.ctx(crew.inspector)
        return logbook.note_error(
            ctx, table=table, error=error, dealer=table.dealer or crew.dealer, signer=Signer(ctx.by)
        )

    def _no_spin(self, in_play: list[TableDay]) -> Record | None:
        for table_day in (each for each in in_play if each.table.has_wheel):
            ctx = self.sim.ctx(table_day.crew.inspector)
            cause = self.rng.choice([Cause.BALL_OUT, Cause.SHORT_SPIN, Cause.BALL_STUCK])
            return logbook.call_no_spin(ctx, table=table_day.table, cause=cause, signer=Signer(ctx.by))
        return None

    def _incident(self, in_play: list[TableDay]) -> Record:
        (kind, account), ctx = self.rng.choice(_OBSERVED), self.sim.ctx(in_play[0].crew.inspector)
        return logbook.report_incident(
            ctx, kind=kind, account=account, table=in_play[0].table, signer=Signer(ctx.by)
        )

    def _watch(self, in_play: list[TableDay]) -> Record:
        return write_note(
            self.sim.ctx(self.sim.casino.surveillance),
            kind="observation",
            account=self.rng.choice(_WATCHED),
            table=in_play[0].table,
            camera=f"Camera {10 + in_play[0].table.pk}",
        )

    def _message(self, in_play: list[TableDay]) -> Record:
        table, crew, (text, done) = in_play[0].table, in_play[0].crew, self.rng.choice(_MESSAGES)
        message = logbook.write_message(
            self.sim.ctx(crew.inspector), pit=table.pit, text=text.format(table=table)
        )
        return logbook.deal_with(self.sim.ctx(crew.boss), message=message, note=done)

    def _acknowledge(self, record: Record, table_day: TableDay) -> None:
        casino = self.sim.casino
        people: list[Staff] = [casino.manager, casino.duty_manager, casino.surveillance, table_day.crew.boss]
        for alert in notices.open_notices().filter(record=record):
            notices.acknowledge(self.sim.ctx(next(filter(alert.is_for, people))), notice=alert)

    def tonight(self, day: GamingDay) -> None:
        sim, in_play = self.sim, day.in_play()
        if not in_play:
            return
        first, last = in_play[0], in_play[-1]
        pit, crew = first.table.pit, first.crew
        text = f"A party of eight is booked for 02:00 and wants {first.table} to itself."
        logbook.write_message(sim.ctx(sim.casino.duty_manager), pit=pit, text=text, to_staff=crew.boss)
        text = f"Please keep a camera on {first.table}: a player is betting very late."
        message = logbook.write_message(sim.ctx(crew.boss), pit=pit, text=text, to_role=Role.SURVEILLANCE)
        write_note(
            sim.ctx(sim.casino.surveillance),
            kind="review",
            account="Went back over the last six spins. Two bets landed after the call, and both lost.",
            table=first.table,
            player=NewPlayer(description="Grey jacket, seat 4"),
            camera="Camera 11",
            seen_at=sim.now - timedelta(minutes=12),
            follows=message,
        )
        for table_day in [each for each in in_play if each.table.packs][:1]:
            boss, remarks = table_day.crew.boss, "Asked for on sitting down. Nobody else was playing."
            logbook.reshuffle(sim.ctx(boss), table=table_day.table, remarks=remarks, signer=Signer(boss))
        self._run_out_of_a_value(last)

    def _run_out_of_a_value(self, table_day: TableDay) -> None:
        """A player changes large chips for nearly all the 25s, so the float is worth the same."""
        chips, green, black = table_day.tray.chips, Decimal(25), Decimal(100)
        changed = max(chips[green] - 24, 0) // 4
        # The tray is left alone, or its next buy-in would call for the fill that a visitor is to find.
        chips = chips | {green: chips[green] - 4 * changed, black: chips[black] + changed}
        read_float(self.sim.ctx(table_day.crew.inspector), table=table_day.table, chips=chips)


def upload_roulette_log(sim: Simulation, day: date, zone: ZoneInfo, rng: Random) -> None:
    """The first wheel's round log, with a few dealer's mistakes. Surveillance confirms the first of them."""
    station, watcher = sim.casino.stations[0], sim.casino.surveillance
    content = csv_bytes([ROULETTE_COLUMNS, *_roulette_rows(station, day, zone, rng)])
    file = ContentFile(content, f"{station.table}-{day}.csv")
    log = UploadLog().perform(sim.ctx(watcher), {"file": file}).answer["log"]
    runs.run_audit(log.pk)
    seen = list(log.findings.order_by("line")[:CONFIRMED])
    logs.confirm(sim.ctx(watcher), findings=seen, reason="Seen on the recording", signer=Signer(watcher))


def _roulette_rows(
    station: Station, day: date, zone: ZoneInfo, rng: Random
) -> Iterator[tuple[str | int, ...]]:
    for spin in range(1, LOGGED_SPINS + 1):
        played = simulation.time_at(day, FIRST_HOUR + spin / SPINS_AN_HOUR, zone)
        crew = station.early if house.EARLY <= played.time() < house.LATE else station.late
        about = (station.table.name, spin, f"{played:%Y-%m-%d %H:%M}", crew.dealer.number)
        result = ROULETTE_MISTAKES[spin][2] if spin in ROULETTE_MISTAKES else rng.randrange(37)
        for seat, (bet, numbers, odds) in enumerate(rng.sample(BETS, 3), 1):
            stake = rng.choice([5, 10, 25])
            yield *about, f"seat {seat}", bet, stake, result, stake * odds if result in numbers else -stake
        if spin in ROULETTE_MISTAKES:
            yield *about, "seat 4", *ROULETTE_MISTAKES[spin]


class PokerLog(Scenario):
    """Yesterday's round log from the poker tables, if there are any, with a dealer's mistake at each."""

    yesterday = False

    def during(self, day: GamingDay) -> Steps:
        self.yesterday |= day.ago == 1
        return iter(())

    def tonight(self, day: GamingDay) -> None:
        stations = [each for each in self.sim.casino.stations if each.table.rules in POKER_MISTAKES][
            : len(POKER_MISTAKES)
        ]
        if not (stations and self.yesterday):
            return
        rows = [row for station in stations for row in self._rows(station, day)]
        content, name = csv_bytes([POKER_COLUMNS, *rows]), f"poker-{day.date - timedelta(days=1)}.csv"
        ctx = self.sim.ctx(self.sim.casino.surveillance)
        runs.run_audit(UploadLog().perform(ctx, {"file": ContentFile(content, name)}).answer["log"].pk)

    def _rows(self, station: Station, day: GamingDay) -> Iterator[tuple[str | int, ...]]:
        table = station.table
        for number in range(1, ROUNDS + 1):
            played = day.at(POKER_FIRST_HOUR + number / 30) - timedelta(days=1)
            about = (table.name, number, f"{played:%Y-%m-%d %H:%M}", station.early.dealer.number)
            if number == ROUNDS // 2:
                cards, dealer, net = POKER_MISTAKES[table.rules]
                yield *about, 1, ANTE, cards, dealer, "raise", net
                continue
            dealt = self.rng.sample(_PACK, 5 * (BOXES + 1))
            for box in range(1, BOXES + 1):
                hand = dealt[5 * box : 5 * box + 5]
                action = "raise" if poker.strength(hand).rank else "fold"
                wager = Wager(
                    stake=ANTE, cards=show_cards(hand), dealer_cards=show_cards(dealt[:5]), action=action
                )
                [due] = games.settle_round(games.GAMES[table.rules], [wager])
                if isinstance(due, Settlement):
                    yield *about, box, ANTE, wager.cards, wager.dealer_cards, action, due.net


class Wheels(Scenario):
    """Each wheel comes with the spins from its display. The second has a heavy arc."""

    def tonight(self, day: GamingDay) -> None:
        sim, watcher = self.sim, self.sim.casino.surveillance
        tables = [station.table for station in sim.casino.stations if station.table.has_wheel]
        for n, table in enumerate(tables[:4]):
            wheel = operations.add_wheel(sim.ctx(watcher), name=f"W-{2041 + 7 * n}", table=table)
            pockets = WHEELS[wheel.pockets == 38]
            weights = [HEAVY if n == 1 and pocket in around("17", 2) else 1 for pocket in pockets]
            numbers = " ".join(self.rng.choices(pockets, weights, k=DISPLAY_SPINS))
            operations.list_spins(
                sim.ctx(watcher), wheel=wheel, numbers=numbers, source=f"{table}-display.csv"
            )
            operations.check_wheel(wheel.pk, now=sim.now)
