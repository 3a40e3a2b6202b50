"""Each table's daily results over any span: kept ones for finished days, and the rest from their forms.

A signed-off day cannot change without a new revision, and each revision's results are kept as evidence. So
as of any journal entry, a day's results are those of its last revision up to then.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value, When

from casino.house.models import Day
from casino.records.models import Revision
from casino.records.verification import KEPT_FIGURES
from floats.results.models import KeptResult, KeptRevision
from floats.results.queries.days import results_by_day

# Days whose forms are read at one go.
BATCH = 15
_KEYS = ("shift", "table", "game", "currency", "basis")
_AMOUNTS = ("drop", "win", "tips", "antes")


class DailyLine(NamedTuple):
    """One table's day or, with a `shift`, that part of it. `currency` is an id."""

    date: date
    shift: str
    table: str
    game: str
    currency: int
    basis: str
    drop: int | None
    win: int | None
    tips: int | None
    antes: int | None
    # More where it is the sum of several days' lines.
    results: int = 1

    @property
    def columns(self) -> dict[str, Any]:
        """As `KeptResult` has them."""
        named = {name: getattr(self, name) for name in (*_KEYS, *_AMOUNTS)}
        return {"currency_id": named.pop("currency"), **named}


def lines_from_forms(days: Sequence[Day], *, as_of: int | None = None) -> dict[int, list[DailyLine]]:
    """By the day's id."""
    found = results_by_day(days, by_shift=True, as_of=as_of) if days else {}
    return {
        day.pk: [
            DailyLine(day.date, shift, r.table.name, r.game, r.currency.pk, r.basis, *amounts)
            for r in (*found[day.pk].tables, *found[day.pk].shifts)
            for shift, amounts in [(r.shift.name if r.shift else "", (r.drop, r.win, r.tips, r.antes))]
        ]
        for day in days
    }


def _revised(days: QuerySet[Day], as_of: int | None = None) -> QuerySet[Any]:
    """Each with the id of its `last_revision`, if it has one."""
    made = Revision.objects.filter(Q() if as_of is None else Q(entry__lte=as_of), day=OuterRef("pk"))
    last = made.filter(shift=None).order_by("-number").values("pk")[:1]
    return days.annotate(last_revision=Subquery(last))


def _is_kept() -> Exists:
    return Exists(KeptRevision.objects.filter(revision=OuterRef("last_revision")))


def unkept_revisions() -> QuerySet[Revision]:
    """Days' last revisions whose results are not kept, because they were made before 0.9. Newest first."""
    days = _revised(Day.objects.exclude(signed_off=None)).filter(~_is_kept())
    return Revision.objects.filter(pk__in=days.values("last_revision")).select_related("day").order_by("-pk")


class PlayedDays:
    """The results from one date to another. Use it inside a snapshot, and for spans within that one."""

    def __init__(self, since: date, until: date, *, as_of: int | None = None) -> None:
        self._as_of = as_of
        from_forms = lines_from_forms(list(self._days(since, until).filter(~_is_kept())), as_of=as_of)
        self._from_forms = [line for lines in from_forms.values() for line in lines]

    def lines(self, since: date, until: date, *, by_shift: bool = False, besides: int = 0) -> list[DailyLine]:
        """In order of date, and then as the tables were set up. `besides` is a currency to leave out."""
        dates = dict(self._days(since, until).values_list("last_revision", "date"))
        kept = self._kept(since, until, by_shift).exclude(currency=besides).order_by("pk")
        found = [
            DailyLine(dates[row[0]], *row[1:]) for row in kept.values_list("revision", *_KEYS, *_AMOUNTS)
        ]
        found += (line for line in self._unkept(since, until, by_shift) if line.currency != besides)
        return sorted(found, key=lambda line: line.date)

    def sums(self, starts: Sequence[date], until: date, *, by_shift: bool = False) -> list[DailyLine]:
        """As `summed`, except that the few days which are not kept have their own lines."""
        kept = self._kept(starts[0], until, by_shift)
        dated = kept.alias(date=F("revision__revision__day__date")) if starts[1:] else kept
        return summed(dated, starts) + self._unkept(starts[0], until, by_shift)

    def _days(self, since: date, until: date) -> QuerySet[Any]:
        return _revised(Day.objects.filter(date__range=(since, until)), self._as_of)

    def _kept(self, since: date, until: date, by_shift: bool) -> QuerySet[KeptResult]:
        kept = KeptResult.objects.filter(revision__in=self._days(since, until).values("last_revision"))
        return kept.filter(shift__gt="") if by_shift else kept.filter(shift="")

    def _unkept(self, since: date, until: date, by_shift: bool) -> list[DailyLine]:
        return [n for n in self._from_forms if since <= n.date <= until and bool(n.shift) == by_shift]


def summed(results: QuerySet[Any], starts: Sequence[date]) -> list[DailyLine]:
    """Lines that are alike, added up by the database from each of these dates to the next, and dated so."""
    later = (When(date__gte=start, then=n) for n, start in reversed(list(enumerate(starts))) if n)
    groups = results.annotate(part=Case(*later, default=Value(0))).values_list("part", *_KEYS)
    found = groups.annotate(**{f"all_{name}": Sum(name) for name in _AMOUNTS}, results=Count("*"))
    return [
        DailyLine._make((starts[row[0]], *row[1:6], *(None if n is None else int(n) for n in row[6:])))
        for row in found
    ]


def daily_lines(since: date, until: date, *, as_of: int | None = None) -> list[DailyLine]:
    """Each table's result on each day. Call it inside a snapshot."""
    return PlayedDays(since, until, as_of=as_of).lines(since, until)


def _differences_from_forms() -> Iterator[str]:
    """For `verify`: each finished day is worked out again, and compared with what is kept of it."""
    days = list(_revised(Day.objects.all()).filter(_is_kept()))
    for start in range(0, len(days), BATCH):
        batch = days[start : start + BATCH]
        kept = _all_kept_of(batch)
        for day, lines in zip(batch, lines_from_forms(batch).values(), strict=True):
            pairs = zip_longest(lines, kept[day.last_revision])
            if tables := {line.table for pair in pairs if pair[0] != pair[1] for line in pair if line}:
                yield f"{day}: the kept result of {', '.join(sorted(tables))} is not what the forms give."


def _all_kept_of(days: Sequence[Any]) -> dict[int, list[DailyLine]]:
    dates = {day.last_revision: day.date for day in days}
    found: dict[int, list[DailyLine]] = {revision: [] for revision in dates}
    kept = KeptResult.objects.filter(revision__in=dates).order_by("pk")
    for revision, *row in kept.values_list("revision", *_KEYS, *_AMOUNTS):
        found[revision].append(DailyLine(dates[revision], *row))
    return found


KEPT_FIGURES.append(_differences_from_forms)
