"""Placing a colour form, which may be from paper.

Once its table has closed, the colours have moved on without it. It is then recorded in its own period, and
changes no marker and no count of pieces.
"""

from datetime import datetime
from typing import cast

from casino.records.issuing import CLOCK_SLACK, RecordScope
from casino.records.models import Record, Status
from casino.records.operations import OperationContext
from tables.colours.models import Bank, CashIn, ColourCount, Marking
from tables.floor import queries as floor
from tables.floor.models import Posting, Table
from tables.players.queries.play import MINUTE


def place(
    ctx: OperationContext, table: Table, *, lid_may_be_locked: bool = False
) -> tuple[RecordScope, Posting | None]:
    """Where a form at an open table belongs, and the table's close if one has come since."""
    if ctx.paper is None:
        floor.open_period(table, lid_may_be_locked=lid_may_be_locked)
        return floor.current_scope(table), None
    floor.span_at(ctx, table, ctx.paper)
    where = floor.note_scope(ctx, table)
    if (close := close_since(ctx, table)) is None:
        floor.open_period(table, lid_may_be_locked=True)
    return where, close


def close_since(ctx: OperationContext, table: Table) -> Posting | None:
    return (
        floor.closings_between(table.pk, ctx.paper.happened_at, ctx.now + CLOCK_SLACK).first()
        if ctx.paper
        else None
    )


def is_after_the_close(record: Record) -> bool:
    if not record.paper_number:
        return False
    closes = floor.closings_between(
        cast(int, record.table_id), record.happened_at, record.recorded_at + CLOCK_SLACK
    )
    return closes.filter(entry__lt=record.entry).exists()


def bank_at(table: Table, colour: str, moment: datetime) -> Bank:
    """The colour as the forms say that it was marked then. It is never saved."""
    since = moment - floor.LONGEST_PERIOD
    if close := floor.closings_between(table.pk, since, moment).last():
        since = close.since
    marked = Marking.objects.filter(
        colour=colour, record__table=table, record__happened_at__range=(since, moment + MINUTE)
    )
    last = marked.exclude(record__standing__status=Status.VOID).order_by("record__happened_at", "pk").last()
    return Bank(table=table, colour=colour, marking=last, in_play=last is not None and is_still_up(last))


def is_still_up(marking: Marking) -> bool:
    ended = (
        CashIn.objects.filter(marking=marking.pk),
        Marking.objects.filter(follows=marking.pk, was__isnull=False),
    )
    return not any(each.exclude(record__standing__status=Status.VOID).exists() for each in ended)


def counted_colours(close: Posting) -> bool:
    """If so, the pieces that were short are owed already."""
    sheets = {"record__table": close.table_id, "record__standing__effect_entry": close.entry}
    return ColourCount.objects.filter(**sheets).exists()
