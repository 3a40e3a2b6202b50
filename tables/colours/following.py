"""Which shift a shortage or a return counts in. Its form's, unless a paper count moves it."""

from collections.abc import Collection, Mapping
from typing import TypeVar, cast

from django.db.models import BigIntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.house.models import Shift
from casino.records import journal
from casino.records.models import Record, Status
from tables.colours.models import Debt, Redemption
from tables.disputes.adjustments import count_in, would_have_gone
from tables.floor.models import AdjustmentMove, Table

Row = TypeVar("Row", Debt, Redemption)


def counted_in(
    rows: QuerySet[Row], shifts: Collection[Shift], *, as_of: int | None
) -> list[tuple[Row, Shift]]:
    """Oldest first, each with its shift."""
    by_key = {shift.pk: shift for shift in shifts}
    own = "shift" if rows.model is Debt else "record__shift"
    moves = AdjustmentMove.objects.filter(Q() if as_of is None else Q(entry__lte=as_of))
    latest = Subquery(moves.filter(record=OuterRef("record")).order_by("-pk").values("shift")[:1])
    near = Q(**{f"{own}__in": shifts}) | Q(record__in=moves.filter(shift__in=shifts).values("record"))
    found = rows.filter(near).annotate(counts_in=Coalesce(latest, own, output_field=BigIntegerField()))
    return [(row, by_key[key]) for row in found.order_by("pk") if (key := vars(row)["counts_in"]) in by_key]


def move(shifts: Mapping[Shift, Shift], *, cause: Record) -> None:
    """Those that count in these shifts count in the others instead."""
    debts = counted_in(Debt.objects.all(), list(shifts), as_of=None)
    returns = counted_in(Redemption.objects.all(), list(shifts), as_of=None)
    moved = {debt.record_id: shift for debt, shift in debts} | {
        back.record_id: shift for back, shift in returns
    }
    for record, shift in moved.items():
        journal.add(AdjustmentMove(record_id=record, shift=shifts[shift], cause=cause))


def follow(count: Record) -> None:
    """A count from paper has taken effect. Put each one since its time where it would have gone."""
    if not count.paper_number:
        return
    now, table = journal.current().now, cast(Table, count.table)
    since = Record.objects.filter(
        Q(table=table) | ~Q(paper_number=""),
        table__pit=table.pit_id,
        happened_at__gt=count.happened_at,
        happened_at__lte=now,
    )
    short = Debt.objects.filter(void_entry=None).values("record")
    returned = Redemption.objects.exclude(record__standing__status=Status.VOID).values("record")
    for record in since.filter(Q(pk__in=short) | Q(pk__in=returned)).order_by("pk"):
        where = would_have_gone(record, count)
        # A live form at a table that was closed then too went by its pit, which no count changes.
        if where.shift and (where.period or record.period or record.paper_number):
            count_in(record, where.shift, count=count)
