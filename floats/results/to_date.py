"""Each table's result over a month or a year so far.

A signed-off day cannot change without a new revision, so each process reads it from its forms once. That is
held in memory alone: nothing that `verify` leaves unchecked can reach a report.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Max, Q

from casino.house.models import Day
from casino.records import journal
from casino.records.models import JournalEntry, Revision
from floats.results import figures
from floats.results.figures import Result
from floats.results.queries import results_by_day
from tables.floor.models import Table

MOST_DAYS = 800


class _Line(NamedTuple):
    """One table's day, without the table itself, which may be renamed."""

    table: int
    game: str
    fills: int
    credits: int
    drop: int | None
    tips: int | None
    antes: int | None
    win: int | None
    basis: str


# By the day's id and the journal's hash at its revision.
finished_days: dict[tuple[int, str], list[_Line]] = {}


def to_date(day: Day, *, since: date, as_of: int | None = None) -> list[Result]:
    """A row for each table and game, summing its days that have a result. `pending` counts the rest."""
    with journal.snapshot():
        lines = _lines(list(Day.objects.filter(date__range=(since, day.date))), as_of)
        tables = Table.objects.select_related("currency").in_bulk()
    by_table: dict[tuple[int, str], list[_Line]] = {}
    for line in lines:
        by_table.setdefault((line.table, line.game), []).append(line)
    return [_summed(tables[table], game, own) for (table, game), own in sorted(by_table.items())]


def _lines(days: Sequence[Day], as_of: int | None) -> list[_Line]:
    hashes = _revision_hashes(days, as_of)
    found = {day.pk: finished_days.get((day.pk, hashes.get(day.pk, ""))) for day in days}
    if len(finished_days) > MOST_DAYS:
        finished_days.clear()
    for day, read in results_by_day([day for day in days if found[day.pk] is None], as_of=as_of).items():
        found[day] = lines = [
            _Line(r.table.pk, r.game, r.fills, r.credits, r.drop, r.tips, r.antes, r.win, r.basis)
            for r in read.tables
        ]
        if day in hashes:
            finished_days[day, hashes[day]] = lines
    return [line for lines in found.values() for line in lines or ()]


def _revision_hashes(days: Sequence[Day], as_of: int | None) -> dict[int, str]:
    made = Revision.objects.filter(Q() if as_of is None else Q(entry__lte=as_of), day__in=days)
    newest = dict(made.order_by().values_list("day").annotate(Max("entry")))
    hashes = dict(JournalEntry.objects.filter(entry__in=newest.values()).values_list("entry", "hash"))
    return {day: hashes[entry] for day, entry in newest.items()}


def _summed(table: Table, game: str, lines: Sequence[_Line]) -> Result:
    done = [line for line in lines if line.win is not None]
    return Result(
        table=table,
        currency=table.currency,
        game=game,
        shift=None,
        period=None,
        opening=None,
        closing=None,
        fills=sum(line.fills for line in done),
        credits=sum(line.credits for line in done),
        drop=figures.known(line.drop for line in done),
        win=figures.known(line.win for line in done),
        tips=figures.known(line.tips for line in done),
        antes=figures.known(line.antes for line in done),
        basis=figures.weakest(line.basis for line in lines),
        pending=len(lines) - len(done),
    )
