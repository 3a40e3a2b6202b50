"""Passing a dispute up: inspector, pit boss, manager, regulator."""

from casino.house.roles import MANAGERS, PIT_DESK
from casino.records import notices
from casino.records.issuing import issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.slots import MANAGER
from casino.refusals import Invalid, Refused
from tables.disputes import deadlines, queries
from tables.disputes.cases import Case, Step, rank
from tables.disputes.models import DisputeEscalation, Level
from tables.disputes.record_types import ANSWERS_AT, EscalationType
from tables.floor.queries import scope_at


def levels_above(case: Case) -> list[Level]:
    """In the house."""
    return [level for level in ANSWERS_AT if rank(level) > rank(case.level)]


def check_not_sent(case: Case) -> None:
    if case.level == Level.REGULATOR:
        raise Refused(f"{case} has already been sent to the regulator.")


@operation(PIT_DESK)
def escalate(ctx: OperationContext, *, dispute: Record, to: str, reason: str = "") -> Record:
    """This reopens a dispute that has been decided."""
    case = queries.standing_case(dispute)
    check_not_sent(case)
    queries.check_nothing_is_unpaid(case)
    if to not in ANSWERS_AT:
        raise Invalid("Pass it to the pit boss or to a manager.", field="to")
    if to not in levels_above(case):
        raise Refused(f"{case} is already with the {case.level.label.lower()}. It only goes up.", field="to")
    return _pass_up(ctx, case, Level(to), reason)


def pass_up_if_too_large(ctx: OperationContext, case: Case) -> None:
    """It must not sit waiting for an inspector who may no longer decide it."""
    waits_for_one = case.level == Level.INSPECTOR and not (case.decision or case.unpaid)
    if waits_for_one and case.at_stake > deadlines.inspector_limit(case.table):
        amount = f"{case.currency} {case.currency.show(case.at_stake)}"
        _pass_up(ctx, case, Level.PIT_BOSS, f"{amount} is over an inspector's limit.")


def _pass_up(ctx: OperationContext, case: Case, to: Level, reason: str) -> Record:
    record = _step(ctx, case, Step(to.value), reason=reason)
    text = f"{ctx.by} has passed you {case} to decide. {case.record.summary}. {reason}".strip()
    notices.alert("dispute", text, to=ANSWERS_AT[to], record=case.record)
    return record


@operation(PIT_DESK)
def ask_for_regulator(
    ctx: OperationContext, *, dispute: Record, withdrawn: bool = False, reason: str = ""
) -> Record:
    """The player's own request. It is due at once, and no decision of the house ends it."""
    case = queries.standing_case(dispute)
    check_not_sent(case)
    if withdrawn != bool(case.asked_at):
        raise Refused(
            f"The player has {'not' if withdrawn else 'already'} asked for the regulator on {case}."
        )
    if withdrawn:
        require_reason(reason)
    record = _step(ctx, case, Step.WITHDRAWN if withdrawn else Step.ASKED, reason=reason)
    if withdrawn:
        notices.raise_exception(
            "dispute_regulator", f"{record.summary} ({case.table}): {reason}", record=record
        )
    else:
        text = f"The player asks for the regulator on {case}. {dispute.summary}. Send it now."
        notices.alert("dispute_regulator", text, to=MANAGERS, record=dispute)
    return record


@operation(PIT_DESK)
def send_to_regulator(
    ctx: OperationContext, *, dispute: Record, signer: Signer, reference: str = "", reason: str = ""
) -> Record:
    """A manager records that it has been sent. Pitbook itself sends nothing."""
    case = queries.standing_case(dispute)
    check_not_sent(case)
    queries.check_nothing_is_unpaid(case)
    record = _step(ctx, case, Step.REGULATOR, reason=reason, reference=reference.strip(), signer=signer)
    text = f"{case} was sent to the regulator. {dispute.summary}. {reason}".strip()
    notices.raise_exception("dispute_regulator", text, record=record)
    return record


def _step(
    ctx: OperationContext,
    case: Case,
    step: Step,
    *,
    reason: str,
    reference: str = "",
    signer: Signer | None = None,
) -> Record:
    return issue(
        ctx,
        EscalationType,
        scope_at(ctx, case.table),
        summary=f"{case}: {step.label[0].lower()}{step.label[1:]}",
        body=DisputeEscalation(dispute=case.record, step=step.value, reference=reference),
        reason=reason,
        slots=[MANAGER] if signer else [],
        signer=signer,
    )
