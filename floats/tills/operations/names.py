"""Naming the player at the cash desk: when it is needed, and what follows from who they are."""

from collections.abc import Sequence
from datetime import date

from django.utils import timezone

from casino.house.models import Currency, Player
from casino.house.queries import clock_day
from casino.records import notices, players
from casino.records.models import Record, Status
from casino.records.operations import OperationContext
from casino.records.players import Someone
from casino.records.slots import SignatureSlot
from casino.refusals import Invalid, Refused
from floats.tills.operations.base import DeskScope
from tables.players.cash_rules import CASH, CashMovement
from tables.players.models import DeskMovement
from tables.players.queries.cash import identity_is_needed
from tables.players.queries.people import describe_bar, exclusions_in_force
from tables.players.queries.rules import DailyRates, ThresholdHistory
from tables.players.queries.sums import FOR_CHIPS
from tables.players.roles import IDENTITY_CHECK


def logging_figure(currency: Currency, day: date | None = None) -> int:
    """From this up, a transaction needs a player and the cashier's PIN."""
    day = day or clock_day(timezone.now())
    history = ThresholdHistory()
    own = next(each for each in history.all_on(day) if each.currency == currency).log_from
    rate = DailyRates(history, day, day).on(day)
    added = (rule.least_in(currency.pk, rate) for rule in history.added_on(day) if CASH in rule.methods)
    return min([own, *(figure for figure in added if figure is not None)])


def check_named(player: Someone | None, currency: Currency, amount: int, day: date | None = None) -> None:
    if player is None and amount >= (figure := logging_figure(currency, day)):
        since = f"From {currency} {currency.face(figure)} up" if figure else f"All {currency} is logged, so"
        raise Invalid(f"{since} the player has to be named.", field="player")


def named_at_desk(player: Someone | None, before: Player | None) -> Player | None:
    """Naming a barred player raises an alert, which a correction need not repeat."""
    return players.named(player, at=None if players.is_same(player, before) else "the cash desk")


def refuse_if_excluded(ctx: OperationContext, at: DeskScope, person: Player | None) -> str:
    """A sale on paper, or one being corrected, has been made. Then it returns what to report instead."""
    if person is None or not (excluded := exclusions_in_force(person, ctx.now)):
        return ""
    if at.is_live:
        text = f"{describe_bar(person, excluded[0], ctx.now)}, so the cash desk cannot sell them chips."
        raise Refused(f"{text} It can still pay them out.", field="player")
    return describe_bar(person, excluded[0], ctx.now)


def identity_check(
    ctx: OperationContext, at: DeskScope, form: str, person: Player | None, sums: Sequence[DeskMovement]
) -> list[SignatureSlot]:
    """The slot that holds a form up until the player is identified. Money that has moved raises an alert.

    A reissue that raises the sum is held up too: it could be a new sale, and no manager signs it.
    """
    was = at.was if at.was and at.was.status == Status.VOID else None
    is_raised = was and all(
        each.currency_id != was.currency_id or each.amount > (was.amount or 0) for each in sums
    )
    if person is None or not sums or not (at.is_live or (is_raised and at.moment.entered_at is None)):
        return []
    adding = [
        CashMovement(
            0, "", ctx.now, "", each.currency_id, person.pk, at.cash_day, each.amount, each.is_out,
            None, None, each.method, is_for_chips=form in FOR_CHIPS,
        )
        for each in sums
    ]  # fmt: skip
    return [IDENTITY_CHECK] if identity_is_needed(person, adding) else []


def report_sale(record: Record, excluded: str) -> Record:
    if excluded:
        notices.raise_exception(
            "excluded_sale", f"{record} records a sale at the cash desk, and {excluded}.", record=record
        )
    return record


def with_warning(ctx: OperationContext, what: str, person: Player | None) -> str:
    return f"{what}. {players.warning(person, ctx.now) if person else ''}".rstrip(". ")
