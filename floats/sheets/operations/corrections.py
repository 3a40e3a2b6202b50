"""Putting right a count that results already stand on."""

from typing import cast

from casino.house.models import Currency
from casino.house.queries import Pieces, counted
from casino.house.roles import PIT_LEADERS
from casino.records import journal
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, operation
from casino.records.record_types import body_of, record_type_of
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.sheets import queries
from floats.sheets.models import Count
from tables.colours import counting


@operation(PIT_LEADERS)
def correct_count(ctx: OperationContext, *, record: Record, chips: Pieces, reason: str) -> list[Record]:
    """Replace a count, over a manager's and a witness's signatures. Both closing sheets go together."""
    check_correctable(record)
    found = counted(chips, cast(Currency, record.currency), field="chips", required=record.pieces())
    if not money.difference(found, record.pieces()):
        raise Invalid(f"Those are the figures that {record} already has.", field="chips")
    wrong = sorted(filter(None, [record, record.standing.partner]), key=lambda sheet: sheet.pk)
    corrections = [_replace(ctx, sheet, found, reason) for sheet in wrong]
    if len(corrections) == 2:
        for one, other in (corrections, corrections[::-1]):
            journal.put(one.standing, partner=other)
    return corrections


def check_correctable(record: Record) -> None:
    if record.form not in (*queries.COUNTS, queries.CHIP_SUMMARY) or record.status != Status.IN_EFFECT:
        raise Refused("Only an opening, shift or closing count that is in effect is corrected here.")


def _replace(ctx: OperationContext, wrong: Record, found: dict[int, int], reason: str) -> Record:
    was = body_of(wrong, Count)
    return issue(
        ctx,
        type(record_type_of(wrong)),
        RecordScope.of(wrong),
        summary=f"Corrects {wrong}, in {wrong.period}",
        body=Count(float=was.float, par=was.par, ends=was.ends, starts=was.starts, box=was.box),
        lines=counting.copied_from(wrong),
        pieces={"chips": found, "expected": wrong.pieces("expected")},
        currency=wrong.currency,
        amount=money.total(found),
        reason=reason,
        replaces=wrong,
    )
