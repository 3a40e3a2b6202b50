"""Deciding a dispute, with any payment, and keeping a payment at the cash desk in the right shift.

A dispute closes by itself once it is decided and every side is heard.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import cast

from django.db.models import Q

from casino.house import remarks
from casino.house.models import Shift, Staff
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_DESK
from casino.records import journal, notices
from casino.records.issuing import RecordScope, issue, paper_of
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.slots import MANAGER
from casino.refusals import Forbidden, Invalid, Refused
from tables.disputes.models import DisputeDecision, Level
from tables.disputes.operations.deadlines import update_standing
from tables.disputes.queries import deadlines
from tables.disputes.queries.cases import (
    Case,
    case_in_effect,
    check_nothing_is_unpaid,
    describe_step,
    desk_decisions,
    disagreement,
    rank,
)
from tables.disputes.record_types import DECIDER, PAYER, DecisionType, DisputeType
from tables.floor.models import Phase, Table
from tables.floor.operations import move_adjustment, move_adjustments
from tables.floor.queries.adjustments import adjustment_shift, adjustments_in, scope_after_count
from tables.floor.queries.periods import has_ended, period_for, scope_at

Outcome, PaidAt = DisputeDecision.Outcome, DisputeDecision.PaidAt
_NOT_OPEN: dict[str, str] = {Phase.COUNTING: "is being counted", Phase.CLOSING: "is closing"}


@operation(PIT_DESK)
def decide(
    ctx: OperationContext,
    *,
    dispute: Record,
    outcome: str,
    signer: Signer,
    payment: Decimal | None = None,
    paid_at: str = PaidAt.TABLE,
    held_to: str = "",
    ruling: bool = False,
    reason: str = "",
    replaces: Record | None = None,
) -> Record:
    """`payment` is on top of what the player has had. One at the cash desk counts once a cashier signs."""
    case = case_in_effect(dispute)
    check_undecided(case)
    if replaces:
        check_reissuable(case, replaces)
        reason = remarks.unmasked(reason, replaces.reason)
    paid = minor(payment or Decimal(0), case.currency, field="payment")
    level = _authority(case, signer.staff, paid, ruling=ruling)
    by_the_rules = None if case.owed is None else paid == case.owed
    _check_terms(case, outcome, paid, held_to)
    departure = disagreement(
        case, claimed=case.claimed, outcome=outcome, total=case.paid + paid, held_to=held_to
    )
    if departure:
        _check_departure(departure, signer.staff, reason)
    if not reason.strip() and (by_the_rules is False or (paid and not by_the_rules)):
        raise Invalid(_ask_for_reason(case), field="reason")
    at_the_desk = bool(paid) and paid_at == PaidAt.CASH_DESK
    scope = _scope(ctx, case.table, replaces, at_the_table=bool(paid) and not at_the_desk)
    # A late record needs a manager's signature, and that manager may be the one who decides it.
    decider = MANAGER if scope.late and MANAGER.admits(signer.staff) else DECIDER
    decision = DisputeDecision(
        dispute=dispute,
        outcome=outcome,
        level=level.value,
        paid_to=case.player_name if paid else "",
        paid_at=paid_at if paid else "",
        held_to=held_to,
        payout_check=case.check.record if case.check else None,
        by_the_rules=by_the_rules,
    )
    record = issue(
        ctx,
        DecisionType,
        scope,
        summary=f"{case}: {describe_step(decision)}",
        body=decision,
        currency=case.currency,
        amount=paid or None,
        reason=reason,
        slots=[decider, PAYER] if at_the_desk else [decider],
        replaces=replaces,
        signer=signer,
        audience=DecisionType.code if at_the_desk else DisputeType.code,
    )
    if departure:
        text = f"{record} ({case.table}) departs from the claim. {departure} {signer.staff}: {record.reason}"
        notices.raise_exception("dispute_departure", text, record=record)
    update_standing(dispute)
    return record


def check_undecided(case: Case) -> None:
    check_nothing_is_unpaid(case)
    if case.decision:
        first = case.decision.record
        raise Refused(
            f"{first.author_name} has already decided {case}, with {first}. "
            "If the player does not accept that, pass it up."
        )


def check_reissuable(case: Case, record: Record) -> None:
    ours = DisputeDecision.objects.filter(record=record, dispute=case.record).exists()
    if not (ours and record.status == Status.VOID and record.amount):
        raise Invalid(f"That is not a void decision on {case} with a payment.", field="replaces")


def may_decide(case: Case, staff: Staff, limit: int) -> bool:
    level = deadlines.level_of(staff)
    if not staff.holds(PIT_DESK) or staff == case.dealer or rank(level) < _least_rank(case):
        return False
    return level != Level.INSPECTOR or case.at_stake <= limit


def _least_rank(case: Case) -> int:
    return min(rank(case.level), rank(Level.MANAGER))


def _authority(case: Case, staff: Staff, paid: int, *, ruling: bool) -> Level:
    level = deadlines.level_of(staff)
    if staff == case.dealer:
        raise Forbidden(f"{staff} dealt the game in dispute. Someone else must decide.", field="signer")
    if rank(level) < _least_rank(case):
        who = "a pit boss or manager" if case.level == Level.PIT_BOSS else "a manager"
        raise Forbidden(f"{case} is with the {case.level.label.lower()}, so {who} signs.", field="signer")
    limit, amount = deadlines.inspector_limit(case.table), max(case.at_stake, case.paid + paid)
    if level == Level.INSPECTOR and amount > limit:
        raise Forbidden(
            f"An inspector decides up to {case.currency} {case.currency.show(limit)}, and this is about "
            f"{case.currency.show(amount)}. A pit boss or manager signs.",
            field="signer",
        )
    if ruling and case.level != Level.REGULATOR:
        raise Invalid(f"{case} has not been sent to the regulator, so there is no ruling.", field="ruling")
    return Level.REGULATOR if ruling else level


def _check_terms(case: Case, outcome: str, paid: int, held_to: str) -> None:
    if paid and outcome == Outcome.REJECTED:
        raise Invalid(
            "Nothing is paid on a claim that is not upheld. Choose Goodwill to pay.", field="payment"
        )
    if case.held and not held_to:
        raise Invalid(f"Say who gets the held bet of {case.currency.show(case.held)}.", field="held_to")
    if held_to and not case.held:
        raise Invalid(f"No bet is held for {case}.", field="held_to")


def _check_departure(departure: str, staff: Staff, reason: str) -> None:
    if not staff.holds(MANAGERS):
        advice = "Change the outcome or the payment, or have a manager sign it with the reason."
        raise Forbidden(f"{departure} {advice}", field="payment")
    if not reason.strip():
        raise Invalid(f"{departure} Give the reason, or change the outcome or the payment.", field="reason")


def _ask_for_reason(case: Case) -> str:
    if case.owed is None:
        return "Give the reason for this payment."
    return f"The rules say that {case.currency.show(case.owed)} is owed. Say why you depart from them."


def _scope(
    ctx: OperationContext, table: Table, replaces: Record | None, *, at_the_table: bool
) -> RecordScope:
    """A payment at the table is in the win of the period that it left. Nothing else needs an open table."""
    if at_the_table:
        if not (ctx.paper or replaces) and (state := why_table_cannot_pay(table)):
            raise Refused(
                f"{table} {state}, so nothing can leave its float. Pay at the cash desk. If the table paid "
                "earlier, give the time under “Entered late from paper”.",
                field="paid_at",
            )
        return period_for(ctx, table, replaces=replaces)
    if replaces and replaces.standing.effect_entry and not paper_of(ctx, replaces):
        return _scope_when_paid(replaces)
    scope = scope_at(ctx, table, replaces=replaces)
    if scope.shift is None:
        raise Invalid("No gaming day holds that time. Check the time on the paper.", field="happened_at")
    return scope


def _scope_when_paid(decision: Record) -> RecordScope:
    shift, period = adjustment_shift(decision), decision.period
    late = shift.day.signed_off is not None or (period is not None and has_ended(period))
    return RecordScope(shift, decision.table, period if shift == decision.shift else None, late=late)


def why_table_cannot_pay(table: Table) -> str:
    """`is closed`, or blank if it can."""
    if table.phase != Phase.OPEN:
        return _NOT_OPEN.get(table.phase, "is closed")
    return "has its lid locked" if table.lid_locked else ""


def move_desk_payments(shifts: Mapping[Shift, Shift], *, cause: Record) -> None:
    """Count the desk's payments of these shifts in the others instead. Void ones too, for their reissues."""
    move_adjustments(adjustments_in(desk_decisions(), list(shifts), as_of=None), shifts, cause=cause)


def move_payments_after_count(count: Record) -> None:
    """When a count from paper takes effect, put each desk payment made since its time in the right shift."""
    if not count.paper_number:
        return
    now, table = journal.current().now, cast(Table, count.table)
    # A live reissue was paid earlier than its own time says.
    timed = ~Q(record__paper_number="") | Q(record__table=table, record__replaces=None)
    since = desk_decisions().filter(
        timed, record__table__pit=table.pit_id, record__happened_at__range=(count.happened_at, now)
    )
    for payment in since.exclude(record__standing__status=Status.VOID).order_by("pk"):
        if shift := scope_after_count(payment.record, count).shift:
            move_adjustment(payment.record, shift, count=count)
