"""Plays a practice casino up to now, through the same operations as the pages."""

from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from casino.house.models import long_date
from casino.house.queries import active_staff
from casino.house.roles import Role
from office.accounts.practice import PASSWORD, PIN
from office.demo import building, round_log, timetable, tonight
from office.demo.days import GamingDay
from office.demo.hands import Hands
from office.demo.subplots import subplots
from surveillance.seals.operations import record_seals


# One transaction is quicker than thousands, and an interrupted run leaves no half-played casino.
@transaction.atomic
def play(
    *,
    days: int = 5,
    tables: int = 8,
    seed: int = 1,
    now: datetime | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Hands:
    """On an empty database: `days` finished days, then one in progress. The seed fixes every amount."""
    now = now or timezone.now()
    zone = ZoneInfo(timetable.night_zone(now))
    today = timetable.since_cut_over(now, zone).date()
    founded = timetable.at(today - timedelta(days=days), 9, zone)
    hands = Hands(building.build(tables=tables, zone=zone.key, now=founded), now=founded, end=now)
    _record_the_seals(hands)
    besides = subplots(hands, seed)
    for subplot in besides:
        subplot.set_up()
    for ago in range(days, -1, -1):
        date, luck = today - timedelta(days=ago), Random(f"{seed}/{ago}")
        progress(f"Playing {long_date(date)}, day {days - ago + 1} of {days + 1}.")
        # The latest report, which a visitor opens first, always has exceptions to show.
        mishaps = {0: 0, 1: 3}.get(ago, luck.randint(0, 2))
        day = GamingDay(hands, date, zone, luck, mishaps, ago, besides)
        if ago:
            hands.follow(day.whole(), until=now)
        else:
            tonight.play_up_to_now(day)
    if days:
        round_log.upload(hands, today - timedelta(days=1), zone, Random(f"{seed}/log"))
    return hands


def _record_the_seals(hands: Hands) -> None:
    for table in (station.table for station in hands.casino.stations if station.table.has_wheel):
        numbers = hands.seals[table.name] = [hands.next_number(), hands.next_number()]
        record_seals(hands.act(hands.casino.manager), table=table, numbers=numbers, again=numbers)


def welcome(hands: Hands) -> list[str]:
    """The sign-ins, and what a visitor would see at a real table but no page may show."""
    # The late shift's pit boss is the one on duty.
    people = [hands.casino.stations[0].late.boss, *active_staff()]
    return [
        f"Sign in with one tap, or by staff number with the password {PASSWORD}. Every PIN is {PIN}.",
        *(f"  {role.label:<15} {next(p for p in people if role in p.roles)}" for role in Role),
        *(f"The seals on {table} read {' and '.join(numbers)}." for table, numbers in hands.seals.items()),
        *(
            f"The float on {table} holds {', '.join(f'{face} x {pieces}' for face, pieces in chips.items())}."
            for table, chips in hands.blind_counts.items()
        ),
    ]
