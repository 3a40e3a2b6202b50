"""Hours worked, for the payroll. A spell whose hours are not known counts as unknown, never as none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.http import HttpResponse

from casino.house.models import Staff
from casino.refusals import Invalid
from casino.tabular.writer import Cell
from casino.web.downloads import csv_download
from tables.staffing.letters import Calendar
from tables.staffing.models import Duty
from tables.staffing.rota import by_job, job_of
from tables.staffing.spells import Spell, spells

MOST_DAYS = 92
_MINUTE = timedelta(minutes=1)
_HEADINGS = (
    *("day", "staff number", "name", "job", "status", "rostered from", "rostered until", "arrived", "left"),
    *("minutes late", "minutes worked", "hours worked"),
)


@dataclass(frozen=True)
class Total:
    staff: Staff
    spells: int
    minutes_rostered: int
    minutes_worked: int
    # Spells that have begun and whose hours are not known. They are not in `minutes_worked`.
    unknown: int
    times_late: int
    minutes_late: int
    sick: int
    absent: int

    @property
    def rostered(self) -> str:
        return in_hours(self.minutes_rostered)

    @property
    def worked(self) -> str:
        return in_hours(self.minutes_worked)


def in_hours(count: int) -> str:
    return f"{count // 60} h {count % 60:02d}"


def minutes(span: timedelta | None) -> int | None:
    return None if span is None else round(span / _MINUTE)


def span_of(since: date | None, until: date | None, today: date) -> tuple[date, date]:
    """By default, the month so far."""
    until = until or max(today, since or today)
    since = since or until.replace(day=1)
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(
            f"Give a first day, and a last that is within {MOST_DAYS} days after it.", field="until"
        )
    return since, until


def totals(found: Sequence[Spell], now: datetime) -> list[Total]:
    theirs: dict[Staff, list[Spell]] = defaultdict(list)
    for spell in found:
        theirs[spell.staff].append(spell)
    return [_total(staff, theirs[staff], now) for staff in sorted(theirs, key=by_job)]


def _total(staff: Staff, theirs: list[Spell], now: datetime) -> Total:
    late = [minutes(spell.late) or 0 for spell in theirs]
    return Total(
        staff,
        spells=sum(bool(spell.duty and spell.duty.arrived_at) for spell in theirs),
        minutes_rostered=sum(minutes(s.rostered[1] - s.rostered[0]) or 0 for s in theirs if s.rostered),
        minutes_worked=sum(minutes(spell.worked) or 0 for spell in theirs),
        unknown=sum(spell.worked is None and spell.starts <= now for spell in theirs),
        times_late=sum(map(bool, late)),
        minutes_late=sum(late),
        sick=sum(spell.status == Duty.Status.SICK for spell in theirs),
        absent=sum(spell.status == Duty.Status.ABSENT for spell in theirs),
    )


def hours_file(since: date, until: date) -> HttpResponse:
    calendar = Calendar()
    rows = [_row(spell, calendar) for spell in spells(since, until, calendar)]
    return csv_download(f"hours-{since}-to-{until}.csv", [_HEADINGS, *rows])


def _row(spell: Spell, calendar: Calendar) -> list[Cell]:
    duty, worked = spell.duty, minutes(spell.worked)
    seen = (duty.arrived_at if duty.reported else None, duty.left_at) if duty else (None, None)
    moments = (*(spell.rostered or (None, None)), *seen)
    return [
        *(spell.day.isoformat(), spell.staff.number, spell.staff.name, job_of(spell.staff), spell.label),
        *(f"{moment.astimezone(calendar.zone):%Y-%m-%d %H:%M}" if moment else None for moment in moments),
        minutes(spell.late),
        worked,
        None if worked is None else round(Decimal(worked) / 60, 2),
    ]
