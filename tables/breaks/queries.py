"""What the rest of the house asks of the break list, and of who was where."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from casino.house.models import Shift, Staff
from casino.house.roles import OVERSIGHT, PIT_STAFF, RESULT_READERS
from tables.breaks.models import Override, Step
from tables.breaks.night import Night
from tables.breaks.slots import Span
from tables.floor.models import Posting, Table
from tables.staffing.queries.duty import noted_away, spells
from tables.staffing.queries.rota import DAY, Calendar

LIST_READERS = OVERSIGHT | PIT_STAFF
# Those who also see why: who is sick, whose relative plays, and the reasons given.
REASON_READERS = RESULT_READERS


@dataclass(frozen=True)
class Overruled:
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
    # One that was entered later begins no later, so this one never held.
    is_superseded: bool
    # Those whom the list posted, and whom the duty roll has as not at work then.
    away: list[Staff]


class Dealt(NamedTuple):
    day: date
    table: int
    staff: int
    minutes: int


def in_report(shifts: Iterable[Shift], *, as_of: int | None = None) -> list[Overruled]:
    """The choices that broke a rule on these shifts' lists, up to a journal entry."""
    wanted = {(shift.day.date, shift.name) for shift in shifts}
    found = overrides().filter(sheet__day__in={day for day, _ in wanted})
    return [
        Overruled(o.sheet.name, o.at, o.by_name, o.staff_name, o.post, o.since, o.until, o.warning, o.reason)
        for o in (found if as_of is None else found.filter(entry__lte=as_of))
        if (o.sheet.day, o.sheet.name) in wanted
    ]


def overrides() -> QuerySet[Override]:
    return Override.objects.select_related("sheet", "staff", "by")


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
            away = noted_away(worked, each.since) if each.source == Posting.Source.BREAK_LIST else set()
            crew = filter(None, (each.dealer, each.inspector, each.chipper))
            rows.append(Posted(each, later <= each.since, [staff for staff in crew if staff.pk in away]))
    return sorted(rows, key=lambda row: (row.posting.table_id, row.posting.since, row.posting.pk))


def newest(found: QuerySet[Posting]) -> Q:
    """The last of these at each table. Looked up table by table, so that years of postings cost nothing."""
    last = found.filter(table=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    return Q(pk__in=Table.objects.annotate(last=Subquery(last)).values("last"))


def _in_force(start: datetime, end: datetime) -> Q:
    return Q(since__gt=start, since__lt=end) | newest(Posting.objects.filter(since__lte=start))


def step_to_undo(night: Night, by: Staff) -> Step | None:
    """Their last change. Undoing stops at one that cannot be taken back."""
    mine = Step.objects.filter(sheet_id=night.sheet.pk if night.sheet else 0, by=by, spent=False)
    step = mine.order_by("-version").first()
    return step if step and step.cells else None


def minutes_dealt(first: date, last: date, *, now: datetime | None = None) -> list[Dealt]:
    """Who dealt where on these gaming days, which go by the clock, and for how long."""
    calendar = Calendar()
    start = calendar.moment(first, calendar.cut_over)
    end = min(calendar.moment(last + DAY, calendar.cut_over), now or timezone.now())
    found = Posting.objects.filter(_in_force(start, end)).order_by("table", "pk")
    seconds: Counter[tuple[date, int, int]] = Counter()
    for table, rows in groupby(found.values_list("table", "since", "dealer"), key=lambda row: row[0]):
        standing: list[tuple[datetime, int | None]] = []
        for _, since, dealer in rows:
            # One that is entered late overrules those that it predates.
            while standing and standing[-1][0] >= max(since, start):
                standing.pop()
            standing.append((max(since, start), dealer))
        for (since, staff), (until, _) in pairwise([*standing, (end, None)]):
            while staff and since < until:
                day = calendar.day_of(since)
                stop = min(until, calendar.moment(day + DAY, calendar.cut_over))
                stop = stop if stop > since else until
                seconds[day, table, staff] += (stop - since) // timedelta(seconds=1)
                since = stop
    return [Dealt(*key, round(total / 60)) for key, total in sorted(seconds.items()) if total >= 30]
