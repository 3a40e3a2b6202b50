"""Deciding a dispute, with any payment. It closes by itself once it is decided and every side is heard."""

from decimal import Decimal

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import PIT_DESK
from casino.records.acts import Act, Signer, operation
from casino.records.issuing import issue
from casino.records.models import Record
from casino.refusals import Forbidden, Invalid, Refused
from tables.disputes import deadlines, queries
from tables.disputes.cases import Case, rank
from tables.disputes.declarations import DECIDER, PAYER, DecisionForm, DisputeForm
from tables.disputes.models import DisputeDecision, Level
from tables.floor import queries as floor

Outcome, PaidAt = DisputeDecision.Outcome, DisputeDecision.PaidAt


@operation(PIT_DESK)
def decide(
    act: Act,
    *,
    dispute: Record,
    outcome: str,
    signer: Signer,
    payment: Decimal | None = None,
    paid_at: str = PaidAt.TABLE,
    held_to: str = "",
    ruling: bool = False,
    reason: str = "",
) -> Record:
    """`payment` is on top of what the player has had. One at the cash desk counts once a cashier signs."""
    case = queries.standing_case(dispute)
    check_undecided(case)
    paid = minor(payment or Decimal(0), case.currency, field="payment")
    level = _authority(case, signer.staff, paid, ruling=ruling)
    by_the_rules = None if case.owed is None else paid == case.owed
    _check_terms(case, outcome, paid, held_to)
    if not reason.strip() and (by_the_rules is False or (paid and not by_the_rules)):
        raise Invalid(_why_a_reason(case), field="reason")
    at_the_desk = bool(paid) and paid_at == PaidAt.CASH_DESK
    record = issue(
        act,
        DecisionForm,
        floor.where(case.table),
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
        places=[DECIDER, PAYER] if at_the_desk else [DECIDER],
        signer=signer,
        audience=DecisionForm.code if at_the_desk else DisputeForm.code,
    )
    if at_the_desk:
        deadlines.bring_up_to_date(dispute)
    return record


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


def _why_a_reason(case: Case) -> str:
    if case.owed is None:
        return "Give the reason for this payment."
    return f"The rules say that {case.currency.show(case.owed)} is owed. Say why you depart from them."
