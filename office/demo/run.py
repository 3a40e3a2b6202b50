"""Plays a practice casino up to now, through the same operations as the pages."""

from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from casino.house.models import Staff, long_date
from casino.house.roles import Role
from office.accounts.practice import PASSWORD, PIN
from office.demo import gaming_day, house, simulation
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.scenarios import books, cash, compliance, logs, players, staff, surveillance, welfare
from office.demo.simulation import Simulation
from surveillance.seals.operations import record_seals

# Their order decides the journal's, wherever two act at one moment.
SCENARIOS: tuple[type[Scenario], ...] = (
    books.Tills,
    players.Colours,
    players.Disputes,
    cash.EarlierResults,
    logs.Logbook,
    players.Players,
    logs.PokerLog,
    welfare.Welfare,
    compliance.Suspicions,
    compliance.Inspection,
    staff.Staffing,
    staff.Licences,
    surveillance.Keys,
    surveillance.PlantedPair,
    surveillance.Cases,
    staff.Rotations,
    logs.Wheels,
    books.Window,
    books.BackOffice,
)


# One transaction is quicker than thousands, and an interrupted run leaves no half-played casino.
@transaction.atomic
def play(
    *,
    days: int = 5,
    tables: int = 8,
    seed: int = 1,
    now: datetime | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Simulation:
    """On an empty database: `days` finished days, then one in progress. The seed fixes every amount."""
    now = now or timezone.now()
    zone = ZoneInfo(simulation.night_zone(now))
    today = simulation.since_cut_over(now, zone).date()
    founded = simulation.time_at(today - timedelta(days=days), 9, zone)
    sim = Simulation(house.build(tables=tables, zone=zone.key, now=founded), now=founded, end=now)
    _record_the_seals(sim)
    scenarios = [scenario(sim, seed) for scenario in SCENARIOS]
    for scenario in scenarios:
        scenario.set_up()
    for ago in range(days, -1, -1):
        date, rng = today - timedelta(days=ago), Random(f"{seed}/{ago}")
        progress(f"Playing {long_date(date)}, day {days - ago + 1} of {days + 1}.")
        # The latest report, which a visitor opens first, always has exceptions to show.
        mishaps = {0: 0, 1: 3}.get(ago, rng.randint(0, 2))
        day = GamingDay(sim, date, zone, rng, mishaps, ago, scenarios)
        if ago:
            sim.follow(day.whole(), until=now)
        else:
            gaming_day.play_up_to_now(day)
    if days:
        logs.upload_roulette_log(sim, today - timedelta(days=1), zone, Random(f"{seed}/log"))
    return sim


def _record_the_seals(sim: Simulation) -> None:
    for table in (station.table for station in sim.casino.stations if station.table.has_wheel):
        numbers = sim.seals[table.name] = [sim.next_number(), sim.next_number()]
        record_seals(sim.ctx(sim.casino.manager), table=table, numbers=numbers, again=numbers)


def welcome(sim: Simulation) -> list[str]:
    """The sign-ins, and what a visitor would see at a real table but no page may show."""
    # The late shift's pit boss is the one on duty.
    people = [sim.casino.stations[0].late.boss, *Staff.objects.filter(active=True)]
    return [
        f"Sign in with one tap, or by staff number with the password {PASSWORD}. Every PIN is {PIN}.",
        *(f"  {role.label:<18} {next(p for p in people if role in p.roles)}" for role in Role),
        *(f"The seals on {table} read {' and '.join(numbers)}." for table, numbers in sim.seals.items()),
        *(
            f"The float on {table} holds {', '.join(f'{face} x {pieces}' for face, pieces in chips.items())}."
            for table, chips in sim.blind_counts.items()
        ),
    ]
