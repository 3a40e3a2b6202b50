"""Each table's result on each day of a month or a year so far.

A signed-off day cannot change without a new revision, so each process reads it from its forms once. That is
held in memory alone: nothing that `verify` leaves unchecked can reach a report.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Max, Q

from casino.house.models import Day
from casino.records.models import JournalEntry, Revision
from floats.results.queries import results_by_day

MOST_DAYS = 800


class DailyLine(NamedTuple):
    """One table's day. `currency` is an id."""

    date: date
    table: str
    game: str
    currency: int
    basis: str
    drop: int | None
    win: int | None
    tips: int | None
    antes: int | None


# By the day's id and the journal's hash at its revision.
finished_days: dict[tuple[int, str], list[DailyLine]] = {}


def daily_lines(days: Sequence[Day], *, as_of: int | None = None) -> list[DailyLine]:
    """Call it inside a snapshot."""
    hashes = _revision_hashes(days, as_of)
    found = {day.pk: finished_days.get((day.pk, hashes.get(day.pk, ""))) for day in days}
    if len(finished_days) > MOST_DAYS:
        finished_days.clear()
    unread = [day for day in days if found[day.pk] is None]
    read = results_by_day(unread, as_of=as_of)
    for day in unread:
        found[day.pk] = lines = [
            DailyLine(day.date, r.table.name, r.game, r.currency.pk, r.basis, r.drop, r.win, r.tips, r.antes)
            for r in read[day.pk].tables
        ]
        if day.pk in hashes:
            finished_days[day.pk, hashes[day.pk]] = lines
    return [line for lines in found.values() for line in lines or ()]


def _revision_hashes(days: Sequence[Day], as_of: int | None) -> dict[int, str]:
    made = Revision.objects.filter(Q() if as_of is None else Q(entry__lte=as_of), day__in=days)
    newest = dict(made.order_by().values_list("day").annotate(Max("entry")))
    hashes = dict(JournalEntry.objects.filter(entry__in=newest.values()).values_list("entry", "hash"))
    return {day: hashes[entry] for day, entry in newest.items()}
