"""Quick readings of the floats, for the running result, and keeping finished days' results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from casino.house.queries import Pieces, counted, minor
from casino.house.roles import PIT_DESK
from casino.records import journal
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, Revision
from casino.records.operations import OperationContext, operation
from casino.records.revisions import days_revised
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.results.models import HourlyEstimate, KeptResult, KeptRevision
from floats.results.queries.float_levels import running_out
from floats.results.queries.kept import BATCH, DailyLine, lines_from_forms, unkept_revisions
from floats.results.record_types import EstimateType
from tables.floor.models import Table
from tables.floor.queries.periods import open_period

MAX_TABLES = 200


@dataclass(frozen=True)
class Reading:
    table: Table
    amount: Decimal


@operation(PIT_DESK)
def read_float(
    ctx: OperationContext, *, table: Table, amount: Decimal | None = None, chips: Pieces | None = None
) -> Record:
    """Say what a float holds now. It takes the place of every earlier reading."""
    period, currency = open_period(table, lid_may_be_locked=True), table.currency
    total = None if amount is None else minor(amount, currency, field="amount")
    found, value_low = {}, None
    if chips:
        par = period.float.par()
        found = counted(chips, currency, field="chips", required=par)
        if total not in (None, money.total(found)):
            worth = currency.show(money.total(found))
            raise Invalid(f"The chips come to {worth}. Correct them, or clear the total.", field="amount")
        total, value_low = money.total(found), bool(running_out(found, par))
    if total is None:
        raise Invalid("Give the chips by value, or the float’s total.", field="amount")
    return issue(
        ctx,
        EstimateType,
        RecordScope(period.shift, table, period),
        summary=f"Float read at {table}",
        body=HourlyEstimate(period=period, value_low=value_low),
        pieces={"chips": found},
        currency=currency,
        amount=total,
    )


@operation(PIT_DESK)
def read_floats(ctx: OperationContext, *, readings: Sequence[Reading]) -> list[Record]:
    """One pass round the tables. A refusal's field is `readings.<table>`."""
    if not 1 <= len(readings) <= MAX_TABLES:
        raise Invalid(f"Give the float of at least one table, and at most {MAX_TABLES}.", field="readings")
    table, times = Counter(reading.table for reading in readings).most_common(1)[0]
    if times > 1:
        raise Invalid(f"{table} is given twice. Give each table once.", field=f"readings.{table}")
    return [_read(ctx, reading) for reading in readings]


def _read(ctx: OperationContext, reading: Reading) -> Record:
    try:
        return read_float(ctx, table=reading.table, amount=reading.amount)
    except Refused as refusal:
        refusal.field = f"readings.{reading.table}"
        raise


@receiver(days_revised)
def _keep_results(revisions: Sequence[Revision], **_: Any) -> None:
    lines = lines_from_forms([revision.day for revision in revisions])
    for revision in revisions:
        _keep(revision, lines[revision.day_id])


def keep_earlier_results() -> None:
    """Of days that were finished before 0.9. It can run twice, or be cut off, without harm."""
    due = list(unkept_revisions())
    for start in range(0, len(due), BATCH):
        batch = due[start : start + BATCH]
        with journal.snapshot():
            now = lines_from_forms([revision.day for revision in batch])
            # If an earlier release changed a day without revising it, no one set of figures is right for
            # both the reports before that and those after. Such a day goes on being read from its forms.
            steady = [r for r in batch if lines_from_forms([r.day], as_of=r.entry)[r.day_id] == now[r.day_id]]
        with journal.writing("keep_results", by=None, now=timezone.now()):
            kept = KeptRevision.objects.in_bulk([revision.pk for revision in steady])
            for revision in steady:
                if revision.pk not in kept:
                    _keep(revision, now[revision.day_id])


def _keep(revision: Revision, lines: Sequence[DailyLine]) -> None:
    kept = journal.add(KeptRevision(revision=revision))
    for line in lines:
        journal.add(KeptResult(revision=kept, **line.columns))
