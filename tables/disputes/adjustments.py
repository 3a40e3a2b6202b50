"""Which shift a payment at the cash desk counts in. Its decision's, unless a paper count moves it."""

from collections.abc import Mapping, Sequence
from typing import cast

from django.db.models import BigIntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.house.models import Shift
from casino.records import journal, notices
from casino.records.issuing import RecordScope
from casino.records.models import Record, Status, in_effect
from casino.records.operations import OperationContext, Paper
from casino.records.revisions import revise
from tables.disputes.models import DisputeDecision
from tables.floor import queries
from tables.floor.models import AdjustmentMove, Table


def _payments(as_of: int | None) -> QuerySet[DisputeDecision]:
    """Each with `counts_in`, the id of its shift."""
    moves = AdjustmentMove.objects.filter(record=OuterRef("record")).order_by("-pk")
    if as_of is not None:
        moves = moves.filter(entry__lte=as_of)
    paid = DisputeDecision.objects.filter(paid_at=DisputeDecision.PaidAt.CASH_DESK)
    moved = Subquery(moves.values("shift")[:1])
    return paid.annotate(counts_in=Coalesce(moved, "record__shift", output_field=BigIntegerField()))


def paid_in(shifts: Sequence[Shift], *, as_of: int | None) -> list[tuple[DisputeDecision, Shift]]:
    by_key = {shift.pk: shift for shift in shifts}
    moved_in = AdjustmentMove.objects.filter(shift__in=shifts).values("record")
    near = _payments(as_of).filter(Q(record__shift__in=shifts) | Q(record__in=moved_in))
    found = near.filter(in_effect(as_of, through="record")).order_by("pk")
    return [
        (each, by_key[key])
        for each in found.select_related("record__table", "record__currency", "dispute")
        if (key := vars(each)["counts_in"]) in by_key
    ]


def shift_of(decision: Record) -> Shift:
    last = AdjustmentMove.objects.filter(record=decision).order_by("pk").last()
    return last.shift if last else cast(Shift, decision.shift)


def move(shifts: Mapping[Shift, Shift], *, cause: Record) -> None:
    """The payments that count in these shifts count in the others instead. So will a void one's reissue."""
    instead = {was.pk: now for was, now in shifts.items()}
    for payment in _payments(None).filter(counts_in__in=instead).order_by("pk"):  # type: ignore[misc]
        shift = instead[vars(payment)["counts_in"]]
        journal.add(AdjustmentMove(record=payment.record, shift=shift, cause=cause))


def follow(count: Record) -> None:
    """A count from paper has taken effect. Put each payment since its time where it would have gone."""
    if not count.paper_number:
        return
    now, table = journal.current().now, cast(Table, count.table)
    # A live reissue was paid earlier than its own time says.
    timed = ~Q(record__paper_number="") | Q(record__table=table, record__replaces=None)
    since = _payments(None).filter(
        timed, record__table__pit=table.pit_id, record__happened_at__range=(count.happened_at, now)
    )
    for payment in since.exclude(record__standing__status=Status.VOID).order_by("pk"):
        if shift := would_have_gone(payment.record, count).shift:
            count_in(payment.record, shift, count=count)


def would_have_gone(record: Record, count: Record) -> RecordScope:
    """Where the form belongs by its time, now that the count is in."""
    paper = Paper(record.paper_number, record.happened_at)
    return queries.scope_at(
        OperationContext(count.author, now=journal.current().now, paper=paper), record.table
    )


def count_in(record: Record, shift: Shift, *, count: Record) -> None:
    was = shift_of(record)
    # Only a manager changes a day that is signed off, and one has signed a count that is late.
    if shift != was and (count.is_late or (was.day.signed_off is None and shift.day.signed_off is None)):
        journal.add(AdjustmentMove(record=record, shift=shift, cause=count))
        text = f"By the time on {count}, {record} ({record.table}) now counts in {shift}, not in {was}."
        notices.raise_exception("late_entry", text, record=record, shift=shift)
        revise([was, shift], cause=count)
