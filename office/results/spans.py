"""Runs of gaming days, and the run before that each is compared with."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from casino.house.models import Day
from casino.house.queries import clock_day
from casino.refusals import Invalid

ONE_DAY = timedelta(days=1)
YEARS = range(1970, 3000)


@dataclass(frozen=True)
class Span:
    """Both ends are included. It is empty if `until` is before `since`."""

    since: date
    until: date

    def __contains__(self, day: date) -> bool:
        return self.since <= day <= self.until

    def __bool__(self) -> bool:
        return self.since <= self.until

    def __str__(self) -> str:
        """`1–14 Mar 2026`."""
        since, until = self.since, self.until
        last = f"{until.day} {until:%b %Y}"
        if not self:
            return "no finished day"
        if since == until:
            return f"{until:%a} {last}"
        if since.year != until.year:
            return f"{since.day} {since:%b %Y} – {last}"
        return f"{since.day}–{last}" if since.month == until.month else f"{since.day} {since:%b} – {last}"

    @property
    def ends(self) -> tuple[date, date]:
        return self.since, self.until

    def days(self) -> list[date]:
        return [self.since + ONE_DAY * n for n in range((self.until - self.since).days + 1)]

    def months_back(self, months: int) -> "Span":
        """A span that runs to the end of its month is compared with one that does."""
        since, until = add_months(self.since, -months), add_months(self.until, -months)
        return Span(since, month_end(until) if self.until == month_end(self.until) else until)


@dataclass(frozen=True)
class Calendar:
    # The latest gaming day, or the clock's before there is one.
    today: date
    # The last day that months and years run to: today only once it is signed off.
    finished: date

    @classmethod
    def read(cls) -> "Calendar":
        day = Day.objects.last()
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
            raise Invalid(f"{month:%B %Y} has not begun. The latest is {self.today:%Y-%m}.", field="month")
        return month

    def neighbours(self, month: date, apart: int) -> tuple[date | None, date | None]:
        earlier, later = add_months(month, -apart), add_months(month, apart)
        return earlier if earlier.year in YEARS else None, later if later <= self.today else None

    def to_date(self, since: date, month: date) -> Span:
        return Span(since, min(month_end(month), self.finished))


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def quarter_start(day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % 3, 1)
