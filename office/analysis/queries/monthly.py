"""The monthly report: the overview's figures, and how the controls were kept."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format

from casino.house.models import Currency, Day, House, Staff
from casino.house.queries import active_staff, cut_over
from casino.house.roles import STAFF_ROLES
from casino.records import journal
from casino.records.models import Acknowledgement, JournalEntry, Notice, Record, SetupChange, Standing, Status
from casino.records.queries import readable, readable_notices
from floats.rates.queries import Converted
from floats.tills.queries.tills import may_see_expected
from office.analysis.queries.desk import DeskMonth, converted_totals, desk_month
from office.analysis.queries.overview import (
    MONTH,
    YEAR,
    Comparison,
    Detail,
    OverviewOptions,
    begins_late,
    details_of,
    headlines_of,
)
from office.analysis.queries.results import read_results
from office.reports.figures import (
    DailyResult,
    Span,
    add_months,
    grouped,
    month_end,
)
from office.reports.queries.days import ReportedException


@dataclass(frozen=True)
class Voided:
    record: Record
    # The void, or the correction that took its place.
    by: Record


@dataclass(frozen=True)
class Voider:
    """A person who voided a form, or wrote one that was voided."""

    name: str
    # Forms that this person voided or corrected, and forms of theirs that anyone did.
    made: int
    own: int


@dataclass(frozen=True)
class Controls:
    """What a month's review covers besides results."""

    exceptions: Sequence[ReportedException]
    voids: Sequence[Voided]
    changes: Sequence[SetupChange]
    # As they were at the end of the month, or are now if it is not over.
    staff: Sequence[Staff]

    @property
    def roles(self) -> list[tuple[str, list[Staff]]]:
        return [
            (role.label, [person for person in self.staff if role in person.roles]) for role in STAFF_ROLES
        ]

    @property
    def voiders(self) -> list[Voider]:
        """Most voids first."""
        made = grouped(self.voids, lambda void: void.by.author_id)
        own = grouped(self.voids, lambda void: void.record.author_id)
        names = {r.author_id: r.author_name for void in self.voids for r in (void.record, void.by)}
        found = [Voider(name, len(made.get(pk, [])), len(own.get(pk, []))) for pk, name in names.items()]
        return sorted(found, key=lambda voider: (-voider.made, -voider.own, voider.name))


@dataclass(frozen=True)
class MonthlyReport:
    """It shows things as they are when it is made. A closed month's is archived."""

    house: House
    options: OverviewOptions
    anchor: str
    at: datetime
    headlines: dict[Currency, list[Comparison]]
    details: Sequence[Detail]
    year: Sequence[Detail]
    days: Sequence[DailyResult]
    currencies: dict[int, Currency]
    controls: Controls
    begins: date | None
    desk: DeskMonth
    # For the month and for the year to date.
    converted: dict[str, Converted]
    # Only when it is made for the archive.
    close: Record | None = None
    revision: int | None = None

    @property
    def span(self) -> Span:
        return self.options.spans[MONTH][0]

    @property
    def is_whole(self) -> bool:
        return self.span.until == month_end(self.options.month)

    @property
    def title(self) -> str:
        return f"Monthly report, {date_format(self.options.month, 'F Y')}"


def monthly_report(options: OverviewOptions, staff: Staff) -> MonthlyReport:
    """Whoever holds a till is not shown the books."""
    with read_results(options.whole) as reader:
        headlines = {
            currency: [line for line in lines if line.code in (MONTH, YEAR)]
            for currency, lines in headlines_of(reader, options).items()
        }
        return MonthlyReport(
            house=House.get(),
            options=options,
            anchor=journal.anchor(),
            at=timezone.now(),
            headlines=headlines,
            details=details_of(reader, replace(options, span=MONTH), list(headlines)),
            year=details_of(reader, replace(options, span=YEAR), list(headlines)),
            days=reader.rows(options.spans[MONTH][0]),
            currencies=reader.currencies,
            controls=_controls(options.month, staff),
            begins=begins_late(reader, options),
            desk=desk_month(options.spans[MONTH][0], with_books=may_see_expected(staff)),
            converted=converted_totals(reader, {name: span for name, (span, _) in options.spans.items()}),
        )


def _controls(month: date, staff: Staff) -> Controls:
    """An exception belongs to its gaming day. All else belongs to the month in which it was done."""
    zone, clock = House.get().zone, cut_over()
    start, end = (datetime.combine(first, clock, zone) for first in (month, add_months(month, 1)))
    in_month = Q(day__in=Day.with_withdrawn.filter(date__range=(month, month_end(month)))) | Q(
        day=None, at__gte=start, at__lt=end
    )
    notices = readable_notices(staff).filter(in_month, is_exception=True)
    ended = Acknowledgement.objects.filter(notice__in=notices).in_bulk()
    raised: Sequence[Notice] = list(notices.select_related("day").order_by("pk"))
    voids = Standing.objects.filter(
        status=Status.VOID, voided_by__recorded_at__gte=start, voided_by__recorded_at__lt=end
    )
    voided = readable(staff).filter(pk__in=list(voids.values_list("pk", flat=True)))
    return Controls(
        exceptions=[ReportedException(notice, ended.get(notice.pk)) for notice in raised],
        voids=[
            Voided(record, record.standing.voided_by)
            for record in voided.select_related("standing__voided_by__standing").order_by(
                "standing__void_entry", "pk"
            )
            if record.standing.voided_by
        ],
        changes=list(SetupChange.objects.filter(at__gte=start, at__lt=end).order_by("pk")),
        staff=_staff_before(end),
    )


def _staff_before(moment: datetime) -> list[Staff]:
    """Those who worked here then. If anyone has changed since, they are copies replayed from the journal."""
    table = Staff._meta.db_table
    changes = JournalEntry.objects.filter(text__contains=f'["{table}",')
    if not changes.filter(entry__in=SetupChange.objects.filter(at__gte=moment).values("entry")).exists():
        return sorted(active_staff(), key=lambda one: one.number)
    changes = changes.filter(entry__in=SetupChange.objects.filter(at__lt=moment).values("entry"))
    people: dict[int, dict[str, Any]] = {}
    for text in changes.order_by("entry").values_list("text", flat=True):
        for written, columns, *key in json.loads(text)["writes"]:
            if written == table:
                people.setdefault(key[0] if key else columns["id"], {}).update(columns)
    return sorted((Staff(**each) for each in people.values() if each["active"]), key=lambda one: one.number)
