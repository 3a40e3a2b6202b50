"""Deciding a dispute, with any payment. It closes by itself once it is decided and every side is heard."""

from decimal import Decimal

from casino.house import remarks
from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_DESK
from casino.records import notices
from casino.records.issuing import RecordScope, issue, paper_of
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.slots import MANAGER
from casino.refusals import Forbidden, Invalid, Refused
from tables.disputes import adjustments, claims, deadlines, queries
from tables.disputes.cases import Case, rank
from tables.disputes.models import DisputeDecision, Level
from tables.disputes.record_types import DECIDER, PAYER, DecisionType, DisputeType
from tables.floor import queries as floor
from tables.floor.models import Phase, Table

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
    case = queries.standing_case(dispute)
    check_undecided(case)
    if replaces:
        check_reissuable(case, replaces)
        reason = remarks.unmasked(reason, replaces.reason)
    paid = minor(payment or Decimal(0), case.currency, field="payment")
    level = _authority(case, signer.staff, paid, ruling=ruling)
    by_the_rules = None if case.owed is None else paid == case.owed
    _check_terms(case, outcome, paid, held_to)
    departure = claims.disagreement(
        case, claimed=case.claimed, outcome=outcome, total=case.paid + paid, held_to=held_to
    )
    if departure:
        _check_departure(departure, signer.staff, reason)
    if not reason.strip() and (by_the_rules is False or (paid and not by_the_rules)):
        raise Invalid(_why_a_reason(case), field="reason")
    at_the_desk = bool(paid) and paid_at == PaidAt.CASH_DESK
    where = _where(ctx, case.table, replaces, at_the_table=bool(paid) and not at_the_desk)
    # The manager that a late form takes may be the one who decides it.
    decider = MANAGER if where.late and MANAGER.admits(signer.staff) else DECIDER
    record = issue(
        ctx,
        DecisionType,
        where,
        summary=f"{case}: {Outcome(outcome).label.lower()}{', by the rules' if by_the_rules else ''}",
        body=DisputeDecision(
            dispute=dispute,
            outcome=outcome,
            level=level.value,
            paid_to=case.player_name if paid else "",
            paid_at=paid_at if paid else "",
            held_to=held_to,
            payout_check=case.check.record if case.check else None,
            by_the_rules=by_the_rules,
        ),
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
    deadlines.bring_up_to_date(dispute)
    return record


def check_reissuable(case: Case, record: Record) -> None:
    ours = DisputeDecision.objects.filter(record=record, dispute=case.record).exists()
    if not (ours and record.status == Status.VOID and record.amount):
        raise Invalid(f"That is not a void decision on {case} with a payment.", field="replaces")


def _where(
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
        return floor.period_for(ctx, table, replaces=replaces)
    if replaces and replaces.standing.effect_entry and not paper_of(ctx, replaces):
        return _where_it_was_paid(replaces)
    where = floor.scope_at(ctx, table, replaces=replaces)
    if where.shift is None:
        raise Invalid("No gaming day holds that time. Check the time on the paper.", field="happened_at")
    return where


def _where_it_was_paid(decision: Record) -> RecordScope:
    shift, period = adjustments.shift_of(decision), decision.period
    late = shift.day.signed_off is not None or (period is not None and floor.has_ended(period))
    return RecordScope(shift, decision.table, period if shift == decision.shift else None, late=late)


def why_table_cannot_pay(table: Table) -> str:
    """`is closed`, or blank if it can."""
    if table.phase != Phase.OPEN:
        return _NOT_OPEN.get(table.phase, "is closed")
    return "has its lid locked" if table.lid_locked else ""


def check_undecided(case: Case) -> None:
    queries.check_nothing_is_unpaid(case)
    if case.decision:
        first = case.decision.record
        raise Refused(
            f"{first.author_name} has already decided {case}, with {first}. "
            "If the player does not accept that, pass it up."
        )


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


def _why_a_reason(case: Case) -> str:
    if case.owed is None:
        return "Give the reason for this payment."
    return f"The rules say that {case.currency.show(case.owed)} is owed. Say why you depart from them."
