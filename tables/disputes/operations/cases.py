"""Opening a dispute, writing it up, and passing it up: inspector, pit boss, manager, regulator."""

from decimal import Decimal
from typing import Any, TypedDict, Unpack

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, Role, only
from casino.records import notices, players
from casino.records.issuing import issue, require_reason
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.slots import MANAGER
from casino.refusals import Invalid, Refused
from tables.disputes.models import Dispute, DisputeEscalation, DisputeNote, Kind, Level, kinds_at
from tables.disputes.queries import deadlines
from tables.disputes.queries.cases import (
    SIDES,
    Case,
    Step,
    case_in_effect,
    case_of,
    check_nothing_is_unpaid,
    dealer_at,
    describe_step,
    disagreement,
    rank,
)
from tables.disputes.record_types import ANSWERS_AT, DisputeType, EscalationType, NoteType
from tables.floor.models import Period, Table
from tables.floor.queries.periods import period_for, pit_shift, scope_at
from tables.payouts.record_types import CheckedRoundType

_TEXTS = ("video", *SIDES)


class GivenParticulars(TypedDict, total=False):
    player: players.Someone | None
    dealer: Staff | None
    claimed: Decimal | None
    held: Decimal | None
    video: str
    player_account: str
    other_account: str
    staff_account: str


@operation(PIT_DESK)
def open_dispute(
    ctx: OperationContext,
    *,
    table: Table,
    kind: str,
    period: Period | None = None,
    **given: Unpack[GivenParticulars],
) -> Record:
    """The table and the kind are enough. Without a dealer, it names whoever was dealing."""
    if kind not in kinds_at(table.game):
        kinds = ", ".join(kinds_at(table.game))
        raise Invalid(f"That kind of dispute cannot happen at {table}. Choose from: {kinds}.", field="kind")
    scope = period_for(ctx, table, named=period) if period else scope_at(ctx, table)
    if scope.shift is None and not ctx.paper:
        pit_shift(table.pit)
    if given.get("dealer") is None and (ctx.paper or not scope.late):
        given["dealer"] = dealer_at(table, ctx.paper.happened_at if ctx.paper else None)
    columns = _columns(table, given, at=table)
    level = deadlines.first_level(table, max(columns["claimed"] or 0, columns["held"] or 0))
    record = issue(
        ctx,
        DisputeType,
        scope,
        summary=f"{Kind(kind).label} at {table}",
        body=Dispute(kind=kind, level=level.value, **columns),
        currency=table.currency,
    )
    _alert_to_held_bet(ctx, record, table, columns["held"])
    return record


@operation(PIT_DESK | {Role.SURVEILLANCE})
def write_up(
    ctx: OperationContext,
    *,
    dispute: Record,
    payout_check: Record | None = None,
    **given: Unpack[GivenParticulars],
) -> Record:
    """An account is added to those already given. A name or an amount replaces the earlier one."""
    case = case_in_effect(dispute)
    columns = _columns(case.table, given, at=None if given.get("player") == case.player else case.table)
    _drop_what_is_known(case, columns)
    if columns["held"] is not None and (case.decision or case.unpaid):
        raise Refused(f"{case} has been decided, so no bet can be held for it now.", field="held")
    if columns["claimed"] is not None:
        _check_claim(case, columns["claimed"])
    if payout_check:
        _check_evidence(case, payout_check)
    note = DisputeNote(dispute=dispute, payout_check=payout_check, **columns)
    if not (added := describe_step(note)):
        raise Invalid("There is nothing new to add. Give an account, a name, an amount or a video reference.")
    record = issue(
        ctx,
        NoteType,
        scope_at(ctx, case.table),
        summary=f"{case}: {added}",
        body=note,
        currency=case.currency,
    )
    _alert_to_held_bet(ctx, dispute, case.table, columns["held"])
    _pass_up_if_too_large(ctx, case_of(dispute))
    return record


def _columns(table: Table, given: GivenParticulars, *, at: Table | None) -> dict[str, Any]:
    player, dealer = players.named(given.get("player"), at=at), given.get("dealer")
    if dealer and Role.DEALER not in dealer.roles:
        raise Invalid(f"{dealer} is not a dealer. Name the one who dealt.", field="dealer")
    amounts = {"claimed": given.get("claimed"), "held": given.get("held")}
    if amounts["held"] == 0:
        raise Invalid("Give the value of the bet that is held, or leave this blank.", field="held")
    return {
        "player": player,
        "player_name": str(player or ""),
        "dealer": dealer,
        "dealer_name": str(dealer or ""),
        **{name: None if a is None else minor(a, table.currency, field=name) for name, a in amounts.items()},
        **{name: str(given.get(name) or "").strip() for name in _TEXTS},
    }


def _drop_what_is_known(case: Case, columns: dict[str, Any]) -> None:
    """The page sends back the values that it was drawn with, which are not new."""
    for name in ("player", "dealer"):
        if columns[name] == getattr(case, name):
            columns |= {name: None, f"{name}_name": ""}
    for name in ("claimed", "held"):
        if columns[name] == getattr(case, name):
            columns[name] = None


def _check_claim(case: Case, claimed: int) -> None:
    """A claim that is written up after the decision is held to the same rule as one that came before."""
    decision = case.decision or case.unpaid
    if decision is None or (rank(decision.level) >= rank(Level.MANAGER) and decision.record.reason):
        return
    total = case.paid + (decision.record.amount or 0 if case.unpaid else 0)
    terms = {"outcome": decision.outcome, "held_to": decision.held_to}
    if why := disagreement(case, claimed=claimed, total=total, **terms):
        raise Refused(
            f"That does not agree with {decision.record}. {why} Check the amount, or reopen the dispute and "
            "pass it up first.",
            field="claimed",
        )


def _check_evidence(case: Case, check: Record) -> None:
    if check.form != CheckedRoundType.code or check.table_id != case.table.pk:
        raise Invalid(f"That is not a payout check saved at {case.table}.", field="payout_check")
    if check.status != Status.IN_EFFECT:
        raise Refused(f"{check} is void. Check the payout again.", field="payout_check")
    if case.check and case.check.pk == check.pk:
        raise Refused(f"{case} already cites {check}.", field="payout_check")


def _alert_to_held_bet(ctx: OperationContext, dispute: Record, table: Table, held: int | None) -> None:
    if held and not ctx.by.holds(PIT_LEADERS):
        text = f"A bet of {table.currency} {table.currency.show(held)} is held at {table}, for {dispute}."
        notices.alert("dispute", text, to=only(Role.PIT_BOSS), record=dispute)


@operation(PIT_DESK)
def escalate(ctx: OperationContext, *, dispute: Record, to: str, reason: str = "") -> Record:
    """This reopens a dispute that has been decided."""
    case = case_in_effect(dispute)
    check_not_sent(case)
    check_nothing_is_unpaid(case)
    if to not in ANSWERS_AT:
        raise Invalid("Pass it to the pit boss or to a manager.", field="to")
    if to not in levels_above(case):
        raise Refused(
            f"{case} is already with the {case.level.label.lower()}. It can only be passed higher.",
            field="to",
        )
    return _pass_up(ctx, case, Level(to), reason)


def levels_above(case: Case) -> list[Level]:
    """The levels in the house that it can still be passed to."""
    return [level for level in ANSWERS_AT if rank(level) > rank(case.level)]


def check_not_sent(case: Case) -> None:
    if case.level == Level.REGULATOR:
        raise Refused(f"{case} has already been sent to the regulator.")


def _pass_up_if_too_large(ctx: OperationContext, case: Case) -> None:
    """It must not sit waiting for an inspector who may no longer decide it."""
    waits_for_one = case.level == Level.INSPECTOR and not (case.decision or case.unpaid)
    if waits_for_one and case.at_stake > deadlines.inspector_limit(case.table):
        amount = f"{case.currency} {case.currency.show(case.at_stake)}"
        _pass_up(ctx, case, Level.PIT_BOSS, f"{amount} is over an inspector's limit.")


def _pass_up(ctx: OperationContext, case: Case, to: Level, reason: str) -> Record:
    record = _issue_escalation(ctx, case, Step(to.value), reason=reason)
    text = f"{ctx.by} has passed you {case} to decide. {case.record.summary}. {reason}".strip()
    notices.alert("dispute", text, to=ANSWERS_AT[to], record=case.record)
    return record


@operation(PIT_DESK)
def ask_for_regulator(
    ctx: OperationContext, *, dispute: Record, withdrawn: bool = False, reason: str = ""
) -> Record:
    """The player's own request. It is due at once, and no decision of the house ends it."""
    case = case_in_effect(dispute)
    check_not_sent(case)
    if withdrawn != bool(case.asked_at):
        raise Refused(
            f"The player has {'not' if withdrawn else 'already'} asked for the regulator on {case}."
        )
    if withdrawn:
        require_reason(reason)
    record = _issue_escalation(ctx, case, Step.WITHDRAWN if withdrawn else Step.ASKED, reason=reason)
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
    case = case_in_effect(dispute)
    check_not_sent(case)
    check_nothing_is_unpaid(case)
    record = _issue_escalation(
        ctx, case, Step.REGULATOR, reason=reason, reference=reference.strip(), signer=signer
    )
    text = f"{case} was sent to the regulator. {dispute.summary}. {reason}".strip()
    notices.raise_exception("dispute_regulator", text, record=record)
    return record


def _issue_escalation(
    ctx: OperationContext,
    case: Case,
    step: Step,
    *,
    reason: str,
    reference: str = "",
    signer: Signer | None = None,
) -> Record:
    escalation = DisputeEscalation(dispute=case.record, step=step.value, reference=reference)
    return issue(
        ctx,
        EscalationType,
        scope_at(ctx, case.table),
        summary=f"{case}: {describe_step(escalation)}",
        body=escalation,
        reason=reason,
        slots=[MANAGER] if signer else [],
        signer=signer,
    )
