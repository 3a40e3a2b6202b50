"""Opening a dispute, and adding to it."""

from decimal import Decimal
from typing import Any, TypedDict, Unpack

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import PIT_DESK, PIT_LEADERS, Role, only
from casino.records import notices, players
from casino.records.issuing import issue
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, operation
from casino.refusals import Invalid, Refused
from tables.disputes import claims, deadlines, queries
from tables.disputes.cases import SIDES, Case, case_of, rank
from tables.disputes.kinds import Kind, kinds_at
from tables.disputes.models import Dispute, DisputeNote, Level
from tables.disputes.operations.escalating import pass_up_if_too_large
from tables.disputes.record_types import DisputeType, NoteType
from tables.floor import queries as floor
from tables.floor.models import Period, Table
from tables.payouts.record_types import CheckedRoundType

_TEXTS = ("video", *SIDES)


class Given(TypedDict, total=False):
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
    ctx: OperationContext, *, table: Table, kind: str, period: Period | None = None, **given: Unpack[Given]
) -> Record:
    """The table and the kind are enough. Without a dealer, it names whoever was dealing."""
    if kind not in kinds_at(table.game):
        kinds = ", ".join(kinds_at(table.game))
        raise Invalid(f"That does not arise at {table}. Choose from: {kinds}.", field="kind")
    where = floor.period_for(ctx, table, named=period) if period else floor.scope_at(ctx, table)
    if where.shift is None and not ctx.paper:
        floor.pit_shift(table.pit)
    if given.get("dealer") is None and (ctx.paper or not where.late):
        given["dealer"] = queries.dealer_at(table, ctx.paper.happened_at if ctx.paper else None)
    columns = _columns(table, given, at=table)
    level = deadlines.first_level(table, max(columns["claimed"] or 0, columns["held"] or 0))
    record = issue(
        ctx,
        DisputeType,
        where,
        summary=f"{Kind(kind).label} at {table}",
        body=Dispute(kind=kind, level=level.value, **columns),
        currency=table.currency,
    )
    _tell_of_a_held_bet(ctx, record, table, columns["held"])
    return record


@operation(PIT_DESK | {Role.SURVEILLANCE})
def write_up(
    ctx: OperationContext, *, dispute: Record, payout_check: Record | None = None, **given: Unpack[Given]
) -> Record:
    """An account is added to those already given. A name or an amount stands in place of the earlier one."""
    case = queries.standing_case(dispute)
    columns = _columns(case.table, given, at=None if given.get("player") == case.player else case.table)
    _drop_what_is_known(case, columns)
    if columns["held"] is not None and (case.decision or case.unpaid):
        raise Refused(f"{case} has been decided, so no bet can be held for it now.", field="held")
    if columns["claimed"] is not None:
        _check_claim(case, columns["claimed"])
    if payout_check:
        _check_evidence(case, payout_check)
    added = [*_in_words(columns), *([str(payout_check)] if payout_check else [])]
    if not added:
        raise Invalid("Nothing here is new. Give an account, a name, an amount or a video reference.")
    record = issue(
        ctx,
        NoteType,
        floor.scope_at(ctx, case.table),
        summary=f"{case}: {', '.join(added)}",
        body=DisputeNote(dispute=dispute, payout_check=payout_check, **columns),
        currency=case.currency,
    )
    _tell_of_a_held_bet(ctx, dispute, case.table, columns["held"])
    pass_up_if_too_large(ctx, case_of(dispute))
    return record


def _columns(table: Table, given: Given, *, at: Table | None) -> dict[str, Any]:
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
    """The page shows what is known, and sends it back."""
    for name in ("player", "dealer"):
        if columns[name] == getattr(case, name):
            columns |= {name: None, f"{name}_name": ""}
    for name in ("claimed", "held"):
        if columns[name] == getattr(case, name):
            columns[name] = None


def _in_words(columns: dict[str, Any]) -> list[str]:
    words = {side: f"the {whose}'s account" for side, whose in SIDES.items()}
    words |= {"player": "the player", "dealer": "the dealer", "claimed": "the amount claimed"}
    words |= {"held": "a bet held", "video": "a video reference"}
    return [text for name, text in words.items() if columns[name] not in (None, "")]


def _check_claim(case: Case, claimed: int) -> None:
    """A claim that is written up after the decision is held to the same rule as one that came before."""
    decision = case.decision or case.unpaid
    if decision is None or (rank(decision.level) >= rank(Level.MANAGER) and decision.record.reason):
        return
    total = case.paid + (decision.record.amount or 0 if case.unpaid else 0)
    terms = {"outcome": decision.outcome, "held_to": decision.held_to}
    if why := claims.disagreement(case, claimed=claimed, total=total, **terms):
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


def _tell_of_a_held_bet(ctx: OperationContext, dispute: Record, table: Table, held: int | None) -> None:
    if held and not ctx.by.holds(PIT_LEADERS):
        text = f"A bet of {table.currency} {table.currency.show(held)} is held at {table}, for {dispute}."
        notices.alert("dispute", text, to=only(Role.PIT_BOSS), record=dispute)
