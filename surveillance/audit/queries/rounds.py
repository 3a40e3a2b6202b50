"""Placing a log's rounds in the house: their table, day, shift, dealer and rules."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from casino.house.models import YEARS, House, Shift, Staff, long_date
from casino.house.queries import cut_over
from casino.rounds import Rules
from casino.rounds.log import name_of
from casino.rules.settlement import Unreadable
from surveillance.audit.models import RoundLog
from tables.floor.models import Period, Table
from tables.floor.queries.people import dealer_at
from tables.floor.queries.periods import begun_periods
from tables.payouts.queries import RulesHistory

ONE_DAY = timedelta(days=1)
# A period that began longer ago than this is taken to be over, and the clock gives the shift.
PERIOD_OVER_AFTER = timedelta(hours=14)
NO_DATE = "No date is given. Remove the log, and upload it with its gaming day."
ASK_FOR_DAY = "No date is given. Say which gaming day the log is for."
NOT_YET = "The date is later than the upload. Check its year, and whether the day or the month is first."


@dataclass(frozen=True)
class RoundTime:
    day: date | None = None
    shift: Shift | None = None
    moment: datetime | None = None


class RoundNotPlaced(Unreadable):
    """A round's table or time is not known, and so neither are its rules."""


class LogContext:
    """Finds the table, rules, shift and dealer of each round of one log. It caches what it reads."""

    def __init__(self, log: RoundLog) -> None:
        self.log, self.history = log, RulesHistory()
        self.zone, self.cut_over = House.get().zone, cut_over()
        self.notes: dict[str, None] = {}
        # The tables and days that it has given rules for, like `3 2026-03-14`.
        self.covered: set[str] = set()
        self._rules: dict[int, Rules] = {}
        self._periods: dict[tuple[int, date], list[Period]] = {}
        self._shifts: dict[date, list[Shift]] = {}
        self._staff = _staff_by_name()
        self._tables = {name_of(table.name): table for table in self.history.tables()}
        # A day's grace, for a clock in another zone.
        self._last_day = max(self._clock_day(log.uploaded_at) + ONE_DAY, log.day or date.min)

    def table(self, name: str) -> Table | None:
        name = name or (self.log.table.name if self.log.table else "")
        return self.history.table(name) or self._tables.get(name_of(name))

    def dealer(self, text: str) -> Staff | None:
        numbered = re.fullmatch(r".*\((.+)\)", name := name_of(text))
        return self._staff.get(name) or (self._staff.get(name_of(numbered[1])) if numbered else None)

    def dealer_of(self, text: str, table: Table | None, when: RoundTime) -> Staff | None:
        """The dealer that the log names, or else the one who was posted to the table at that time."""
        if text.strip() or table is None or when.moment is None:
            return self.dealer(text)
        return dealer_at(table, when.moment)

    def dated(self, clock: time) -> datetime:
        """For a cell that gives only a time of day."""
        if self.log.day is None:
            raise RoundNotPlaced(NO_DATE if self.log.pk else ASK_FOR_DAY, "time")
        return datetime.combine(self.log.day + ONE_DAY * (clock < self.cut_over), clock)

    def timed(self, day: date) -> datetime:
        """For a cell that gives only a date. The gaming day's last microsecond marks an unknown time."""
        following = min(day, date(YEARS.stop, 1, 1)) + ONE_DAY
        return datetime.combine(following, self.cut_over) - timedelta.resolution

    def rules(self, name: str, played: datetime | None) -> Rules:
        table = self.table(name)
        if table is None:
            raise RoundNotPlaced(
                f"No table is called “{name[:40]}”." if name else "No table is named.", "table"
            )
        played = played or (self.timed(self.log.day) if self.log.day else None)
        if played is None:
            raise RoundNotPlaced(NO_DATE if self.log.pk else ASK_FOR_DAY, "time")
        if played.year not in YEARS:
            raise RoundNotPlaced(f"The year is not between {YEARS[0]} and {YEARS[-1]}.", "time")
        moment = self._aware(played)
        if (by_the_clock := self._clock_day(moment)) > self._last_day:
            raise RoundNotPlaced(NOT_YET, "time")
        self.covered.add(f"{table.pk} {by_the_clock}")
        day = by_the_clock if played.microsecond == time.max.microsecond else None
        found = self.history.on(table, day, moment) if day else self.history.at(table, moment)
        if found is None:
            raise RoundNotPlaced(f"{table} played a game whose rules Pitbook does not have.", "table")
        if found.row.since > moment:
            self.notes[f"Rounds from before {table} was set up are checked against its first rules."] = None
        if day:
            self._note_a_change(table, day)
        if found.row.pk not in self._rules:
            self._rules[found.row.pk] = Rules(found.game, found.conditions, found.currency.code)
        return self._rules[found.row.pk]

    def when(self, table: Table | None, played: datetime | None) -> RoundTime:
        """The shift comes from the table's periods where it can, as shifts do not change by the clock."""
        if played is None or played.year not in YEARS:
            return self._some_time_on(table, self.log.day)
        moment = self._aware(played)
        day = self._clock_day(moment)
        if played == self.timed(day):
            return self._some_time_on(table, day)
        before = [p for p in self._periods_about(table, day) if p.started_at <= moment]
        if before and moment - before[-1].started_at < PERIOD_OVER_AFTER:
            return RoundTime(before[-1].shift.day.date, before[-1].shift, moment)
        return RoundTime(day, self._clock_shift(day, moment), moment)

    def _note_a_change(self, table: Table, day: date) -> None:
        last = self._aware(self.timed(day))
        before, after = (self.history.on(table, day, moment) for moment in (last - ONE_DAY, last))
        if before is not after:
            self.notes[
                f"The rules or limits of {table} changed during {long_date(day)}. Rounds with no time of day "
                "are checked against those in force at the end of that day."
            ] = None

    def _some_time_on(self, table: Table | None, day: date | None) -> RoundTime:
        periods = self._periods_about(table, day) if day else []
        shifts = {period.shift for period in periods if period.shift.day.date == day}
        return RoundTime(day, shifts.pop() if len(shifts) == 1 else None)

    def _aware(self, played: datetime) -> datetime:
        return played if played.tzinfo else played.replace(tzinfo=self.zone)

    def _clock_day(self, moment: datetime) -> date:
        local = moment.astimezone(self.zone)
        return local.date() - ONE_DAY * (local.time() < self.cut_over)

    def _clock_shift(self, day: date, moment: datetime) -> Shift | None:
        def into_the_day(clock: time) -> tuple[bool, time]:
            return clock < self.cut_over, clock

        if day not in self._shifts:
            self._shifts[day] = list(
                Shift.objects.filter(day__date=day, day__withdrawn=None).order_by("position")
            )
        now = into_the_day(moment.astimezone(self.zone).time())
        return next((s for s in reversed(self._shifts[day]) if into_the_day(s.starts) <= now), None)

    def _periods_about(self, table: Table | None, day: date) -> list[Period]:
        if table is None:
            return []
        if (table.pk, day) not in self._periods:
            near = begun_periods().filter(table=table, shift__day__date__range=(day - ONE_DAY, day + ONE_DAY))
            played = near.select_related("shift__day")
            self._periods[table.pk, day] = list(played.order_by("started_at", "pk"))
        return self._periods[table.pk, day]


def _staff_by_name() -> dict[str, Staff]:
    """By staff number, and by name where only one person has it. Leavers are included."""
    people = list(Staff.objects.all())
    namesakes = Counter(name_of(person.name) for person in people)
    names = {name_of(person.name): person for person in people if namesakes[name_of(person.name)] == 1}
    return names | {name_of(person.number): person for person in people}
