"""Reading logs, their findings and the payout errors, and placing a log's rounds in the house."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import cast

from django.db.models import Count, Exists, IntegerField, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from casino.house.models import YEARS, Currency, Day, House, Shift, Staff, long_date
from casino.house.queries import clock_day, cut_over
from casino.records.models import Record, in_effect
from casino.refusals import Invalid
from casino.rounds import Rules
from casino.rounds.log import name_of
from casino.rules.settlement import Unreadable
from surveillance.audit.models import Decision, Finding, Kind, RoundLog
from tables.floor.models import Period, Table
from tables.floor.queries import begun_periods, dealer_at
from tables.payouts import queries as checks
from tables.payouts.models import CheckedRound
from tables.payouts.queries import RulesHistory

USUAL_DAYS, MOST_DAYS = 30, 366
LOG, CHECK = "log", "check"
ONE_DAY = timedelta(days=1)
# A period that began longer ago than this is taken to be over, and the clock gives the shift.
PERIOD_OVER_AFTER = timedelta(hours=14)
NO_DATE = "No date is given. Remove the log, and upload it with its gaming day."
ASK_FOR_DAY = "No date is given. Say which gaming day the log is for."
NOT_YET = "The date is later than the upload. Check its year, and whether the day or the month is first."
# A run that has been silent for this long is taken to be dead. Opening a workbook may take most of it.
SILENCE = timedelta(seconds=60)


def logs() -> QuerySet[RoundLog]:
    """Each with the number of its findings that are `waiting`."""
    each = waiting().filter(log=OuterRef("pk")).values("log").annotate(number=Count("pk")).values("number")
    counted = Coalesce(Subquery(each, output_field=IntegerField()), 0)
    return RoundLog.objects.select_related("table", "uploaded_by").annotate(waiting=counted)


def due_logs() -> QuerySet[RoundLog]:
    """Those that are queued, and those whose run has died."""
    now = timezone.now()
    silent = Q(alive_at__lt=now - SILENCE) | Q(alive_at__gt=now + SILENCE)
    abandoned = Q(stage=RoundLog.Stage.AUDITING) & silent
    return RoundLog.objects.filter(Q(stage=RoundLog.Stage.QUEUED) | abandoned).order_by("pk")


def findings() -> QuerySet[Finding]:
    return Finding.objects.select_related("table", "currency", "shift", "dealer", "decision")


def waiting() -> QuerySet[Finding]:
    return Finding.objects.filter(status=Finding.Status.WAITING)


def status_counts(log: RoundLog) -> dict[str, int]:
    return dict(log.findings.values_list("status").annotate(Count("pk")).order_by())


@dataclass(frozen=True)
class Queue:
    """A log's findings that wait, by kind."""

    log_id: int
    name: str
    kinds: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.kinds.values())

    @property
    def in_words(self) -> str:
        words = {kind: "now correct" if kind == Kind.CORRECT else kind for kind in Kind.values}
        return ", ".join(f"{self.kinds[kind]:,} {words[kind]}" for kind in words if kind in self.kinds)


def queues() -> list[Queue]:
    """Oldest log first."""
    found: dict[int, Queue] = {}
    counts = waiting().values_list("log", "log__name", "verdict").annotate(Count("pk")).order_by("log")
    for log_id, name, kind, count in counts:
        found.setdefault(log_id, Queue(log_id, name, {})).kinds[kind] = count
    return list(found.values())


def queue_version() -> str:
    """Findings come and go without a journal entry. This changes when they do."""
    return "-".join(map(str, waiting().aggregate(Count("pk"), Max("pk")).values()))


def checks_like(found: Sequence[Finding]) -> dict[int, str]:
    """By finding, a saved payout check of the same error at the same table on the same day."""
    days = [finding.day for finding in found if finding.day]
    saved = checks.payout_errors(since=min(days), until=max(days)) if days else []
    labels = {(e.table.pk, e.shift.day.date, e.difference): e.record.label for e in saved}
    keys = {finding.pk: (finding.table_id, finding.day, finding.difference) for finding in found}
    return {pk: labels[key] for pk, key in keys.items() if key in labels}


def has_earlier_reading() -> Exists:
    return Exists(Finding.objects.filter(identity=OuterRef("identity"), log__lt=OuterRef("log")))


def earlier_readings(finding: Finding) -> QuerySet[Finding]:
    earlier = findings().filter(identity=finding.identity, log__lt=finding.log_id)
    return earlier.select_related("log").order_by("log")


def readings_of(identities: Collection[str]) -> list[list[Finding]]:
    """For each of these bets, its findings in the order of their logs."""
    found = Finding.objects.filter(identity__in=identities).select_related("log", "currency")
    in_order = found.defer("log__notes", "log__covers").order_by("identity", "log", "pk")
    return [list(own) for _, own in groupby(in_order, lambda finding: finding.identity)]


def decisions_in_effect(readings: Sequence[Finding]) -> list[Decision]:
    """The decisions in effect that were made on these rows, oldest first."""
    if not (keys := {each.decision_id for each in readings} - {None}):
        return []
    rows = {(each.log.digest, each.line) for each in readings}
    found = Decision.objects.filter(record__in=keys).select_related("record").order_by("pk")
    return [decision for decision in found if (decision.log_digest, decision.line) in rows]


def confirmations(identities: Collection[str]) -> list[Decision]:
    return [
        d
        for own in readings_of(identities)
        for d in decisions_in_effect(own)
        if d.outcome == Decision.Outcome.CONFIRMED
    ]


@dataclass(frozen=True)
class PayoutError:
    record: Record
    source: str
    day: date
    # None where the log gave no time of day.
    shift: Shift | None
    played_at: datetime | None
    table: Table
    currency: Currency
    # Blank where the log names no dealer. The number is None for a name that is not on the staff list.
    dealer: str
    dealer_number: str | None
    kind: str
    slip: str
    # What the player got beyond what was due. None for irregular play.
    difference: int | None

    @property
    def size(self) -> int:
        return abs(self.difference or 0)


@dataclass
class ErrorTally:
    """One dealer's, table's or kind's errors in a currency. Overpaid and underpaid are never netted."""

    name: str
    currency: Currency
    errors: int = 0
    overpaid: int = 0
    underpaid: int = 0


@dataclass(frozen=True)
class Breakdown:
    errors: Sequence[PayoutError]
    totals: Sequence[ErrorTally]
    by_dealer: Sequence[ErrorTally]
    by_table: Sequence[ErrorTally]
    by_kind: Sequence[ErrorTally]

    @classmethod
    def of(cls, errors: Sequence[PayoutError]) -> "Breakdown":
        return cls(
            errors,
            totals=_tallies(errors, lambda error: error.currency.code),
            by_dealer=_tallies(errors, _dealer_names(errors)),
            by_table=_tallies(errors, lambda error: error.table.name),
            by_kind=_tallies(errors, lambda error: error.kind),
        )

    @property
    def groups(self) -> dict[str, Sequence[ErrorTally]]:
        return {"dealer": self.by_dealer, "table": self.by_table, "kind": self.by_kind}


def error_days(since: date | None, until: date | None) -> tuple[date, date]:
    """The first and last day of a list of errors. By default the last 30 gaming days."""
    until = until or Day.objects.values_list("date", flat=True).last() or clock_day(timezone.now())
    since = since or until - timedelta(days=min(USUAL_DAYS, until.toordinal()) - 1)
    if since > until:
        raise Invalid("The first day is after the last. Change them round.", field="since")
    if (until - since).days >= MOST_DAYS:
        raise Invalid(f"Choose at most {MOST_DAYS} days at a time.", field="since")
    return since, until


def payout_errors(since: date, until: date, *, as_of: int | None = None) -> list[PayoutError]:
    """Confirmed findings and the payout check's wrong payouts, in the order of play. Both days count."""
    confirmed = Decision.objects.filter(
        in_effect(as_of, through="record"), outcome=Decision.Outcome.CONFIRMED, day__range=(since, until)
    ).select_related("record__currency", "table", "shift", "dealer")
    found = [
        *map(_from_decision, confirmed.exclude(verdict=Kind.CORRECT)),
        *map(_from_check, checks.payout_errors(since=since, until=until, as_of=as_of)),
    ]
    return sorted(found, key=lambda e: (e.day, e.played_at or e.record.recorded_at, e.record.pk))


def error_changes(day: date) -> list[int]:
    """The journal entries that added an error to this day or took one away, in order."""
    entries = ("record__standing__effect_entry", "record__standing__void_entry")
    confirmed = Decision.objects.filter(outcome=Decision.Outcome.CONFIRMED, day=day).exclude(
        verdict=Kind.CORRECT
    )
    wrong = CheckedRound.objects.filter(
        record__shift__day__date=day, verdict__in=[Kind.OVERPAID, Kind.UNDERPAID]
    )
    spans = [*confirmed.values_list(*entries), *wrong.values_list(*entries)]
    return sorted({entry for span in spans if span[0] for entry in span if entry})


def _from_decision(decision: Decision) -> PayoutError:
    return PayoutError(
        record=decision.record,
        source=LOG,
        day=cast(date, decision.day),
        shift=decision.shift,
        played_at=decision.played_at,
        table=cast(Table, decision.table),
        currency=cast(Currency, decision.record.currency),
        dealer=decision.dealer_name,
        dealer_number=decision.dealer.number if decision.dealer else None,
        kind=decision.verdict,
        slip=decision.slip or (decision.explanation if decision.verdict == Kind.IRREGULAR else ""),
        difference=decision.difference,
    )


def _from_check(error: checks.PayoutError) -> PayoutError:
    return PayoutError(
        record=error.record,
        source=CHECK,
        day=error.shift.day.date,
        shift=error.shift,
        played_at=error.at,
        table=error.table,
        currency=error.currency,
        dealer=error.dealer_name,
        dealer_number=error.dealer.number,
        kind=error.verdict,
        slip=error.slip,
        difference=error.difference,
    )


def _dealer_names(found: Sequence[PayoutError]) -> Callable[[PayoutError], str]:
    """Gives each dealer one name, in spite of a change of name or another spelling."""
    staff = {error.dealer_number: error.dealer for error in found if error.dealer_number}
    written = {name_of(error.dealer): error.dealer for error in reversed(found) if not error.dealer_number}
    return lambda error: staff[error.dealer_number] if error.dealer_number else written[name_of(error.dealer)]


def _tallies(found: Iterable[PayoutError], named: Callable[[PayoutError], str]) -> list[ErrorTally]:
    tallies: dict[tuple[str, str], ErrorTally] = {}
    for error in found:
        name = named(error)
        tally = tallies.setdefault((name, error.currency.code), ErrorTally(name, error.currency))
        tally.errors += 1
        tally.overpaid += max(error.difference or 0, 0)
        tally.underpaid += max(-(error.difference or 0), 0)
    return sorted(tallies.values(), key=lambda tally: (tally.currency.code, -tally.errors, tally.name))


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
            self.notes[f"Rounds from before {table} was set up are held against its first rules."] = None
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
                "are held against those in force at the end of that day."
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
