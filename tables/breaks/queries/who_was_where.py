"""Who was at each table, the rules that were overruled, and the postings that the lists now call for."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from casino.house.models import Shift, Staff
from casino.planner import OFF, Job
from tables.breaks.models import BreakList, Override
from tables.breaks.queries.schedules import Schedule, load_schedule
from tables.breaks.slots import Span
from tables.floor.models import Phase, Posting, Table
from tables.floor.queries.people import newest
from tables.floor.queries.periods import CLOCK_LEEWAY, pits_ahead_of
from tables.staffing.queries.duty import noted_away, spells
from tables.staffing.queries.rota import DAY, Calendar

# The phases in which staff may change: not during an opening or closing.
CHANGEABLE = (Phase.OPEN, Phase.COUNTING)
FROM_LIST = Posting.Source.BREAK_LIST

Crew = dict[Job, Staff | None]


@dataclass(frozen=True)
class Overruled:
    """An `Override`, as a report shows it."""

    shift: str
    at: datetime
    by: str
    staff: str
    post: str
    since: datetime
    until: datetime
    warning: str
    reason: str


class Posted(NamedTuple):
    posting: Posting
    # It never held, because a posting that was entered later begins no later than it.
    is_superseded: bool
    # Those whom the list posted, and whom the duty roll has as not at work then.
    away: list[Staff]


class Stint(NamedTuple):
    table: int
    dealer: int
    since: datetime
    until: datetime


class Dealt(NamedTuple):
    day: date
    table: int
    staff: int
    minutes: int


def overrides() -> QuerySet[Override]:
    return Override.objects.select_related("sheet", "staff", "by")


def in_report(shifts: Iterable[Shift], *, as_of: int | None = None) -> list[Overruled]:
    """The choices that broke a rule on these shifts' lists, up to a journal entry."""
    wanted = {(shift.day.date, shift.name) for shift in shifts}
    found = overrides().filter(sheet__day__in={day for day, _ in wanted})
    return [
        Overruled(o.sheet.name, o.at, o.by_name, o.staff_name, o.post, o.since, o.until, o.warning, o.reason)
        for o in (found if as_of is None else found.filter(entry__lte=as_of))
        if (o.sheet.day, o.sheet.name) in wanted
    ]


def postings() -> QuerySet[Posting]:
    return Posting.objects.select_related("table", "dealer", "inspector", "chipper", "by")


def postings_during(span: Span) -> list[Posted]:
    """Table by table, beginning with whoever was there when the shift began."""
    found = postings().filter(_in_force(span.starts_at, span.ends_at)).order_by("table", "-pk")
    earliest: dict[int, datetime] = {}
    rows, worked = [], spells(span.day - DAY, span.day + DAY, Calendar())
    for each in found:
        later = earliest.get(each.table_id, span.ends_at)
        earliest[each.table_id] = min(later, each.since)
        if each.since >= span.starts_at or each.dealer or each.inspector:
            away = noted_away(worked, each.since) if each.source == FROM_LIST else set()
            crew = filter(None, (each.dealer, each.inspector, each.chipper))
            rows.append(Posted(each, later <= each.since, [staff for staff in crew if staff.pk in away]))
    return sorted(rows, key=lambda row: (row.posting.table_id, row.posting.since, row.posting.pk))


def stints(start: datetime, end: datetime) -> Iterator[Stint]:
    """Who dealt where between these moments, table by table."""
    found = Posting.objects.filter(_in_force(start, end)).order_by("table", "pk")
    for table, rows in groupby(found.values_list("table", "since", "dealer"), key=lambda row: row[0]):
        standing: list[tuple[datetime, int | None]] = []
        for _, since, dealer in rows:
            # One that is entered late overrules those that it predates.
            while standing and standing[-1][0] >= max(since, start):
                standing.pop()
            standing.append((max(since, start), dealer))
        for (since, staff), (until, _) in pairwise([*standing, (end, None)]):
            if staff:
                yield Stint(table, staff, since, until)


def minutes_dealt(first: date, last: date, *, now: datetime | None = None) -> list[Dealt]:
    """Who dealt where on these gaming days, which go by the clock, and for how long."""
    calendar = Calendar()
    start = calendar.moment(first, calendar.cut_over)
    end = min(calendar.moment(last + DAY, calendar.cut_over), now or timezone.now())
    seconds: Counter[tuple[date, int, int]] = Counter()
    for table, staff, since, until in stints(start, end):
        while since < until:
            day = calendar.day_of(since)
            stop = min(until, calendar.moment(day + DAY, calendar.cut_over))
            stop = stop if stop > since else until
            seconds[day, table, staff] += (stop - since) // timedelta(seconds=1)
            since = stop
    return [Dealt(*key, round(total / 60)) for key, total in sorted(seconds.items()) if total >= 30]


def _in_force(start: datetime, end: datetime) -> Q:
    return Q(since__gt=start, since__lt=end) | newest(Posting.objects.filter(since__lte=start))


def latest_postings() -> dict[int, Posting]:
    found = Posting.objects.filter(newest(Posting.objects.all()))
    return {
        posting.table_id: posting
        for posting in found.select_related("table", "dealer", "inspector", "chipper")
        if posting.table.phase in CHANGEABLE
    }


def postings_dated_ahead(now: datetime) -> list[Posting]:
    """Tables' last postings that were written before the clock was put back. They hold from now."""
    last = Posting.objects.filter(newest(Posting.objects.all()), since__gt=now + CLOCK_LEEWAY)
    found = list(last.select_related("table", "dealer", "inspector", "chipper"))
    ahead = pits_ahead_of(now) if found else set()
    return [each for each in found if each.table.pit_id not in ahead]


def crew_of(posting: Posting | None) -> Crew:
    return {job: getattr(posting, job, None) for job in Job}


def running_lists(now: datetime) -> QuerySet[BreakList]:
    """Those that have begun and not ended, including any that ended only because the clock ran ahead."""
    running = Q(ended=False) if pits_ahead_of(now) else Q(ended=False) | Q(ends_at__gt=now)
    return BreakList.objects.filter(running, starts_at__lte=now).order_by("starts_at")


def slots_begun(sheet: BreakList, now: datetime) -> int:
    return min(sheet.span.slot_at(now) + 1, sheet.span.slots)


def is_behind(sheet: BreakList, now: datetime) -> bool:
    """Whether following this list now would write anything."""
    if sheet.ended or sheet.followed != slots_begun(sheet, now) or now >= sheet.ends_at:
        return True
    schedule = load_schedule(sheet.span, now)
    return bool(due_postings(schedule, schedule.now, latest_postings()))


def due_postings(
    schedule: Schedule, slot: int, last: dict[int, Posting], overruling: Collection[str] = ()
) -> list[tuple[Table, Crew]]:
    """The tables whose crew in this slot differs from their `last` posting.

    A posting by hand or by an opening sheet stands to the end of its slot, but for the posts in `overruling`,
    and its dealer is posted nowhere else.
    """
    standing: dict[int, Crew] = {}
    moved = {schedule.holders.get((post, slot)) for post in overruling}
    for station in schedule.stations.values():
        table, posting = station.table, last.get(station.table.pk)
        if table.phase not in CHANGEABLE or posting is None or posting.since > schedule.moment + CLOCK_LEEWAY:
            continue
        is_later = posting.since >= schedule.span.start(slot + 1)
        by_hand = posting.source != FROM_LIST and posting.since >= schedule.span.start(slot)
        overruled = not set(overruling).isdisjoint(station.posts.values())
        overruled |= bool(posting.dealer and posting.dealer.number in moved)
        if is_later or (by_hand and not overruled):
            standing[table.pk] = {} if is_later else crew_of(posting)
    busy = {crew[Job.DEALER] for crew in standing.values() if crew}
    found = []
    for station in schedule.stations.values():
        table, posting = station.table, last.get(station.table.pk)
        if table.phase in CHANGEABLE and table.pk not in standing:
            crew = {
                job: _staff_for(schedule, slot, job, post, posting, set() if post in overruling else busy)
                for job, post in station.posts.items()
            }
            if crew != crew_of(posting):
                found.append((table, crew))
    return found


def _staff_for(
    schedule: Schedule, slot: int, job: Job, post: str, posting: Posting | None, busy: set[Staff | None]
) -> Staff | None:
    number = schedule.holders.get((post, slot))
    if number and schedule.can_work(number, slot):
        staff = schedule.employees[number].staff
        return None if staff in busy or schedule.held.get((number, slot), post) != post else staff
    # The list has nobody for it. Someone whom it does not place stays where they were put.
    there = crew_of(posting)[job]
    if there is None or posting is None:
        return None
    planned = any(each != OFF for each in schedule.rows.get(there.number, [])[: slot + 1])
    gone = there.number in schedule.employees and schedule.is_gone(there.number, slot)
    from_last_list = posting.source == FROM_LIST and posting.since < schedule.span.starts_at
    has_lapsed = there.has_lapsed(schedule.span.start(slot))
    return None if planned or gone or from_last_list or has_lapsed else there
