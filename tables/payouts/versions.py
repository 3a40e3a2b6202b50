"""A house game's rules by gaming day. A change holds at once, or waits for its day."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TypeVar

from casino.house.queries import clock_day
from casino.records import journal
from tables.floor.models import Table
from tables.payouts import confirming
from tables.payouts.models import GameVersion, HouseGame, TableRules
from tables.payouts.queries import game_of, rules_in

Dated = TypeVar("Dated", GameVersion, TableRules)


def on(rows: Sequence[Dated], day: date) -> Dated:
    """The last one written for that day or before. The first holds for all the days before its own."""
    return next((row for row in reversed(rows) if (row.from_day or day) <= day), rows[0])


def days_after(day: date, *lists: Sequence[GameVersion | TableRules]) -> list[date]:
    return sorted({row.from_day for rows in lists for row in rows if row.from_day and row.from_day > day})


def versions_of(game: HouseGame) -> list[GameVersion]:
    """A game with no versions written has always been as it stands."""
    return list(GameVersion.objects.filter(house_game=game)) or [
        GameVersion(house_game=game, **game.copied())
    ]


def in_play(game: HouseGame) -> list[Table]:
    tables = Table.objects.filter(rules=game.name).select_related("period__shift__day")
    return [table for table in tables if table.in_play]


def present_day(game: HouseGame, now: datetime) -> date:
    """That of the table in play which is furthest on. With none in play, the clock's."""
    days = [table.period.shift.day.date for table in in_play(game) if table.period]
    return max(days) if days else clock_day(now)


def waits_for(game: HouseGame, now: datetime) -> date | None:
    """The gaming day of a change that has been saved and has not begun."""
    versions, today = versions_of(game), present_day(game, now)
    present = rules_in(on(versions, today))
    return next((day for day in days_after(today, versions) if rules_in(on(versions, day)) != present), None)


def add(game: HouseGame, earlier: list[GameVersion], from_day: date | None) -> bool:
    """Make the game as it now stands hold from that day, in place of any change that waits.

    Returns whether that changes anything.
    """
    today = present_day(game, journal.current().now)
    present, first_day = on(earlier, today), from_day or today
    versions = list(earlier)
    for day in sorted({first_day, *days_after(today, earlier)}):
        wanted = game if day >= first_day else present
        if rules_in(on(versions, day)) != rules_in(wanted):
            dated = from_day if day == first_day else day
            versions.append(GameVersion(house_game=game, from_day=dated, **wanted.copied()))
    if len(versions) == len(earlier):
        return False
    for version in versions:
        # Odds that were never confirmed were never played, and no table may take them up meanwhile.
        if version.pk is None and confirming.is_playable(game_of(version)):
            journal.add(version)
    return True
