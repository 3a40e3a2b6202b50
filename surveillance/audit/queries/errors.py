"""Confirmed payout errors, from logs and from checks at the table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import cast

from django.utils import timezone

from casino.house.models import Currency, Day, Shift
from casino.house.queries import clock_day
from casino.records.models import Record, in_effect
from casino.refusals import Invalid
from casino.rounds.log import name_of
from surveillance.audit.models import Decision, Kind
from tables.floor.models import Table
from tables.payouts import queries as checks
from tables.payouts.models import CheckedRound

USUAL_DAYS, MOST_DAYS = 30, 366
LOG, CHECK = "log", "check"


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
        raise Invalid("The first day is after the last. Swap them.", field="since")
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
