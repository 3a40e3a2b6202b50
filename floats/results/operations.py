"""Quick readings of the floats, for the running result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from casino.house.queries import Pieces, counted, minor
from casino.house.roles import PIT_DESK
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.results.models import HourlyEstimate
from floats.results.queries.float_levels import running_out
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
