"""The disputes that are open, and those that belong in a report."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from casino.house.models import Currency, Shift, Staff
from casino.house.roles import Role
from casino.records.issuing import other_version
from casino.records.models import Record, Status, in_effect
from casino.refusals import Invalid, Refused
from tables.disputes import adjustments, wording
from tables.disputes.cases import Case, case_of, cases_of
from tables.disputes.models import (
    Dispute,
    DisputeDecision,
    DisputeEscalation,
    DisputeStanding,
    Level,
    Stage,
)
from tables.floor import queries
from tables.floor.models import Pit, Table
from tables.payouts.queries import rules_at
from tables.payouts.record_types import CheckedRoundType

UNCLOSED = (Stage.OPEN, Stage.SETTLED)
CHECKED_BEFORE = timedelta(hours=1)


@dataclass(frozen=True)
class OpenDispute:
    record: Record
    table: Table
    stage: Stage
    level: Level
    waiting_for: str
    due_at: datetime
    overdue: bool
    # In minor units of the record's currency.
    held: int | None

    @property
    def url(self) -> str:
        return reverse("dispute", args=[self.record.pk])

    @property
    def text(self) -> str:
        """`Paid too little at AR1. Waiting for the pit boss to decide (overdue).`"""
        currency = cast(Currency, self.record.currency)
        held = f" A bet of {currency.show(self.held)} is held." if self.held else ""
        waiting = f"{self.waiting_for[0].lower()}{self.waiting_for[1:]}{' (overdue)' if self.overdue else ''}"
        return f"{self.record.summary}. Waiting for {waiting}.{held}"


@dataclass(frozen=True)
class ReportedDispute:
    record: Record
    table: Table
    currency: Currency
    kind: str
    player: str
    claimed: int | None
    paid: int
    stage: Stage
    # How it stood, in a sentence.
    standing: str


@dataclass(frozen=True)
class Adjustment:
    """A payment at the cash desk, which never left the float. `amount` is negative: it lowers the win."""

    record: Record
    dispute: Record
    shift: Shift
    table: Table
    currency: Currency
    amount: int


@dataclass(frozen=True)
class Reported:
    disputes: tuple[ReportedDispute, ...]
    adjustments: tuple[Adjustment, ...]


def standing_case(dispute: Record) -> Case:
    """The case that a form is about to add to."""
    if dispute.form != "dispute":
        raise Invalid("That is not a dispute.", field="dispute")
    if dispute.status != Status.IN_EFFECT:
        why = "is void" if dispute.status == Status.VOID else "was entered late, and waits for a manager"
        raise Refused(f"{dispute} {why}, so nothing can be added to it.", field="dispute")
    return case_of(dispute)


def check_nothing_is_unpaid(case: Case) -> None:
    if case.unpaid:
        who = "the cashier" if case.waits_for_the_desk else "a manager"
        raise Refused(f"{case.unpaid.record} waits for {who}. Have it signed, or void it.")


def to_reissue(case: Case) -> list[Record]:
    """Its void decisions that had paid something, and that nothing stands in place of."""
    paid = DisputeDecision.objects.filter(
        dispute=case.record,
        record__amount__isnull=False,
        record__standing__status=Status.VOID,
        record__standing__effect_entry__isnull=False,
    )
    return [each.record for each in paid.order_by("pk") if other_version(each.record) is None]


def dealer_at(table: Table, moment: datetime | None = None) -> Staff | None:
    """Who is dealing, or was then. Unknown stays unknown."""
    dealer = queries.dealer_at(table, moment) if moment else table.dealer if table.in_play else None
    return dealer if dealer and Role.DEALER in dealer.roles else None


def can_be_checked(case: Case) -> bool:
    return rules_at(case.table, case.arose_at) is not None


def checks_to_cite(case: Case) -> QuerySet[Record]:
    """Payout checks saved at its table from shortly before it was opened."""
    saved = Record.objects.in_effect().filter(
        form=CheckedRoundType.code,
        table=case.table,
        happened_at__gte=case.record.happened_at - CHECKED_BEFORE,
    )
    return saved.exclude(pk=case.check.pk if case.check else 0).order_by("pk")[:20]


def unclosed() -> QuerySet[DisputeStanding]:
    found = DisputeStanding.objects.filter(stage__in=UNCLOSED)
    return found.select_related("dispute__table", "dispute__currency").order_by("due_at", "pk")


def is_overdue(standing: DisputeStanding, now: datetime) -> bool:
    return standing.due_at is not None and standing.due_at <= now


def open_disputes(pit: Pit | None = None, *, now: datetime | None = None) -> list[OpenDispute]:
    """Those not yet closed, in one pit or in all, the soonest due first. One query."""
    now = now or timezone.now()
    return [as_open(row, now) for row in (unclosed().filter(dispute__table__pit=pit) if pit else unclosed())]


def as_open(row: DisputeStanding, now: datetime) -> OpenDispute:
    return OpenDispute(
        record=row.dispute,
        table=cast(Table, row.dispute.table),
        stage=Stage(row.stage),
        level=Level(row.level),
        waiting_for=row.waiting_for,
        due_at=cast(datetime, row.due_at),
        overdue=is_overdue(row, now),
        held=row.held,
    )


def in_report(shifts: Iterable[Shift], *, as_of: int | None) -> Reported:
    """The disputes that were opened, decided or passed up in these shifts, as they stood at that entry."""
    shifts = list(shifts)
    theirs = {"record__shift__in": shifts}
    standing = in_effect(as_of, through="record")
    paid = adjustments.paid_in(shifts, as_of=as_of)
    keys = {
        *Dispute.objects.filter(standing, **theirs).values_list("pk", flat=True),
        *DisputeEscalation.objects.filter(standing, **theirs).values_list("dispute", flat=True),
        *DisputeDecision.objects.filter(standing, **theirs).values_list("dispute", flat=True),
        *(decision.dispute_id for decision, _ in paid),
    }
    return Reported(
        tuple(_reported(case) for case in cases_of(sorted(keys), as_of=as_of)),
        tuple(_adjustment(decision, shift) for decision, shift in paid),
    )


def _reported(case: Case) -> ReportedDispute:
    return ReportedDispute(
        record=case.record,
        table=case.table,
        currency=case.currency,
        kind=case.kind.label,
        player=case.player_name,
        claimed=case.claimed,
        paid=case.paid,
        stage=case.stage,
        standing=wording.standing(case),
    )


def _adjustment(decision: DisputeDecision, shift: Shift) -> Adjustment:
    record = decision.record
    return Adjustment(
        record=record,
        dispute=decision.dispute,
        shift=shift,
        table=cast(Table, record.table),
        currency=cast(Currency, record.currency),
        amount=-(record.amount or 0),
    )
