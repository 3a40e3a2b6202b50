"""The calendar, the list of recent days, and finding a day's shifts, revisions and exceptions."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import CharField, Count, Exists, Max, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from django.utils.formats import date_format

from casino.house.models import YEARS, Day, House, Shift, folded, long_date
from casino.house.queries import clock_day
from casino.records import journal
from casino.records.models import Acknowledgement, Archive, JournalEntry, Notice, Revision, SetupChange
from casino.records.notices import open_notices
from casino.refusals import Invalid, Refused
from floats.results.queries.days import Total, results_by_day
from office.reports.figures import ONE_DAY, Span, add_months, month_end
from office.reports.queries.results import TotalToDate, totals_to_date
from tables.floor.models import Pit
from tables.floor.queries.periods import begun_periods

DAYS_A_PAGE = 14


class NoSuchReport(Refused):
    status = 404
    code = "not_found"


@dataclass(frozen=True)
class Calendar:
    # The latest gaming day that has begun, or the clock's before there is one.
    today: date
    # The last day that months and years run to: today only once it is signed off.
    finished: date

    @classmethod
    def read(cls) -> "Calendar":
        # A day is also there if a shift count or a handover into it is unsigned, or was voided.
        its_own = {"shift__day": OuterRef("pk")}
        is_begun = Exists(Pit.objects.filter(**its_own)) | Exists(begun_periods().filter(**its_own))
        day = Day.objects.filter(is_begun | Q(signed_off__isnull=False)).last()
        today = day.date if day else clock_day(timezone.now())
        return cls(today, today if day and day.signed_off is not None else today - ONE_DAY)

    def month(self, text: str) -> date:
        """The first of the month that is asked for. By default it is the last finished day's."""
        if not text:
            return self.finished.replace(day=1)
        found = re.fullmatch("([0-9]{4})-(0[1-9]|1[0-2])", text)
        if not found or int(found[1]) not in YEARS:
            raise Invalid(f"“{text[:40]}” is not a month. Give one like 2026-03.", field="month")
        month = date(int(found[1]), int(found[2]), 1)
        if month > self.today:
            raise Invalid(
                f"{date_format(month, 'F Y')} has not begun. The latest is {self.today:%Y-%m}.", field="month"
            )
        return month

    def neighbours(self, month: date, apart: int) -> tuple[date | None, date | None]:
        earlier, later = add_months(month, -apart), add_months(month, apart)
        return earlier if earlier.year in YEARS else None, later if later <= self.today else None

    def to_date(self, since: date, month: date) -> Span:
        return Span(since, min(month_end(month), self.finished))


def find_day(when: date | None = None) -> Day:
    """By default the last day that has been signed off."""
    if when is not None:
        if day := Day.objects.filter(date=when).first():
            return day
        latest = Day.objects.last()
        advice = f"The latest is {latest.date}." if latest else "None has been started yet."
        raise NoSuchReport(f"There is no gaming day of {long_date(when)}. {advice}", field="day")
    if day := Day.objects.exclude(signed_off=None).last():
        return day
    raise NoSuchReport("No day has been signed off yet. Name a day for its provisional report.", field="day")


def neighbours(day: Day) -> dict[str, Day | None]:
    return {
        "previous": Day.objects.filter(date__lt=day.date).last(),
        "following": Day.objects.filter(date__gt=day.date).first(),
    }


def shifts_of(day: Day) -> list[Shift]:
    return list(day.shifts.order_by("position"))


def reported_shifts(day: Day) -> list[Shift]:
    """Its own, and those of any withdrawn day of the same date, which still hold incidents and the like."""
    withdrawn = Shift.objects.filter(day__date=day.date, day__withdrawn__isnull=False)
    return [*shifts_of(day), *withdrawn.select_related("day").order_by("pk")]


def find_shift(day: Day, name: str | None) -> Shift | None:
    """With no name, None: the whole day."""
    if not name:
        return None
    shifts = shifts_of(day)
    for shift in sorted(shifts, key=lambda shift: shift.name != name):
        if folded(shift.name) == folded(name):
            return shift
    names = ", ".join(shift.name for shift in shifts)
    raise NoSuchReport(f"{day} has no shift called “{name[:40]}”. It has: {names}.", field="shift")


def revisions(day: Day, shift: Shift | None) -> QuerySet[Revision]:
    """Newest first."""
    return Revision.objects.filter(day=day, shift=shift).select_related("cause").order_by("-number")


def every_revision() -> QuerySet[Revision]:
    """Each with its `anchor`, the time `at` which it was made, and whether it is `archived`."""
    entry = JournalEntry.objects.filter(entry=OuterRef("entry"))
    return Revision.objects.select_related("day", "shift").annotate(
        anchor=Concat(Cast("entry", CharField()), Value(":"), Subquery(entry.values("hash"))),
        at=Subquery(entry.values("at")),
        archived=Exists(Archive.objects.filter(revision=OuterRef("pk"))),
    )


def find_revision(day: Day, shift: Shift | None, number: int | None) -> Revision | None:
    """By default the latest, which is None while the report is provisional."""
    made = list(revisions(day, shift))
    if number is None:
        return made[0] if made else None
    for revision in made:
        if revision.number == number:
            return revision
    advice = f"The latest is {made[0].number}." if made else "It is provisional until the day is signed off."
    raise NoSuchReport(f"The report of {shift or day} has no revision {number}. {advice}", field="revision")


def unarchived_revisions() -> list[int]:
    """The revisions that have no PDF yet, newest first."""
    return list(Revision.objects.filter(archive=None).order_by("-pk").values_list("pk", flat=True))


def archived_pdf(revision_id: int) -> bytes | None:
    content = Archive.objects.filter(revision=revision_id).values_list("pdf", flat=True).first()
    return None if content is None else bytes(content)


@dataclass(frozen=True)
class ReportedException:
    """An exception, and who had acknowledged it."""

    notice: Notice
    acknowledgement: Acknowledgement | None


def exceptions(day: Day, shift: Shift | None, *, as_of: int) -> QuerySet[Notice]:
    """In the order in which they were raised."""
    notices = Notice.objects.filter(day=day, is_exception=True, entry__lte=as_of)
    if shift:
        notices = notices.filter(shift=shift)
    return notices.select_related("shift", "record", "acknowledgement").order_by("pk")


def acknowledged(notices: Iterable[Notice], *, as_of: int) -> list[ReportedException]:
    ends = ((notice, getattr(notice, "acknowledgement", None)) for notice in notices)
    return [ReportedException(notice, end if end and end.entry <= as_of else None) for notice, end in ends]


@dataclass(frozen=True)
class DayLine:
    day: Day
    # A pit is still on one of its shifts.
    is_current: bool
    revision: int | None
    totals: Sequence[Total]
    open_exceptions: int


@dataclass(frozen=True)
class RecentDays:
    lines: Sequence[DayLine]
    # The overview's month to date or, on an earlier page, the month up to where that page begins.
    month: Sequence[TotalToDate]
    month_span: Span
    # Where the next page begins, if there is one.
    earlier: date | None

    @property
    def month_title(self) -> str:
        is_whole = self.month_span.until == month_end(self.month_span.until)
        return f"{'Month' if is_whole else 'Month to date'}, {self.month_span}"


def recent_days(until: date | None = None) -> RecentDays:
    """Newest first, in the same number of queries however long the history."""
    with journal.snapshot():
        found = list(Day.objects.filter(date__lte=until or date.max).order_by("-date")[: DAYS_A_PAGE + 1])
        days = found[:DAYS_A_PAGE]
        results, exceptions = results_by_day(days), _open_exceptions_by_day(days)
        made = (
            Revision.objects.filter(day__in=days)
            .values_list("day")
            .annotate(last=Max("number", filter=Q(shift=None)))
        )
        revisions, current = dict(made), set(Pit.objects.values_list("shift__day", flat=True))
        lines = [
            DayLine(d, d.pk in current, revisions.get(d.pk), results[d.pk].totals, exceptions.get(d.pk, 0))
            for d in days
        ]
        last = min(until or date.max, Calendar.read().finished)
        span = Span(last.replace(day=1), last)
        return RecentDays(
            lines, totals_to_date(span), span, found[DAYS_A_PAGE].date if len(found) > DAYS_A_PAGE else None
        )


def _open_exceptions_by_day(days: Sequence[Day]) -> dict[int, int]:
    found = open_notices().filter(is_exception=True, day__in=days).order_by()
    return dict(found.values_list("day").annotate(Count("pk")))


def house_as_of(entry: int) -> House:
    """A copy of the house with the name, numbers, clock and formats that the journal gave it then."""
    house, table = House.objects.get(), House._meta.db_table
    changes, logged = (
        JournalEntry.objects.filter(text__contains=f'["{table}",'),
        SetupChange.objects.values("entry"),
    )
    if changes.filter(entry__in=logged.filter(entry__gt=entry)).exists():
        # An entry leaves out what is null.
        house.reporting_currency = house.licence_number = house.tax_number = None
        earlier = changes.filter(entry__in=logged.filter(entry__lte=entry))
        for text in earlier.order_by("entry").values_list("text", flat=True):
            for written, columns, *_ in json.loads(text)["writes"]:
                if written == table:
                    vars(house).update(columns)
    return house
