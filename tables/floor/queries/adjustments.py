"""The shift that an adjustment counts in: a payment on a dispute, or colour chips short or returned."""

from collections.abc import Collection
from typing import Any, TypeVar, cast

from django.db.models import BigIntegerField, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.house.models import Shift
from casino.records import journal
from casino.records.issuing import (
    RecordScope,
)
from casino.records.models import Record
from casino.records.operations import OperationContext, Paper
from tables.floor.models import AdjustmentMove
from tables.floor.queries.periods import scope_at

Adjustment = TypeVar("Adjustment", bound=Model)


def adjustment_shift(record: Record) -> Shift:
    """The shift that an adjustment counts in: its record's, unless an `AdjustmentMove` gives another."""
    last = AdjustmentMove.objects.filter(record=record).order_by("pk").last()
    return last.shift if last else cast(Shift, record.shift)


def adjustments_in(
    found: QuerySet[Adjustment], shifts: Collection[Shift], *, as_of: int | None, own: str = "record__shift"
) -> list[tuple[Adjustment, Shift]]:
    """The rows that count in these shifts, oldest first. `own` leads to the shift of one that never moved."""
    by_key = {shift.pk: shift for shift in shifts}
    moves = AdjustmentMove.objects.filter(Q() if as_of is None else Q(entry__lte=as_of))
    near = Q(**{f"{own}__in": shifts}), Q(record__in=moves.filter(shift__in=shifts).values("record"))
    here, moved = (found.filter(each).order_by().values_list("pk", flat=True) for each in near)
    # Most shifts have none, and the keys alone are much quicker to ask for.
    if not (keys := list(here.union(moved))):
        return []
    latest = Subquery(moves.filter(record=OuterRef("record")).order_by("-pk").values("shift")[:1])
    counts_in = Coalesce(latest, own, output_field=BigIntegerField())
    counted: QuerySet[Any] = found.filter(pk__in=keys).annotate(counts_in=counts_in).order_by("pk")
    return [(row, by_key[row.counts_in]) for row in counted if row.counts_in in by_key]


def scope_after_count(record: Record, count: Record) -> RecordScope:
    """Where a record belongs by its own time, now that a count from paper has taken effect."""
    paper = Paper(record.paper_number, record.happened_at)
    return scope_at(OperationContext(count.author, now=journal.current().now, paper=paper), record.table)
