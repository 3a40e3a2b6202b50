"""Cash at the cash desk, the thresholds, and marking a report as filed."""

from datetime import date
from decimal import Decimal

from django.db.models import Q

from casino.house.models import Currency, Player, entries_of, long_date
from casino.house.queries import clock_day, minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices, players
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import Someone
from casino.records.record_types import body_of
from casino.refusals import Invalid, Refused
from tables.floor.queries.periods import furthest_shift, scope_at
from tables.players.models import DeskDeal, Filing, Thresholds
from tables.players.operations import cash_log
from tables.players.queries.cash import CashDay, ThresholdHistory, cash_days
from tables.players.queries.people import describe_bar, exclusions_in_force
from tables.players.record_types import CashOutType, DeskBuyInType, DeskDealType, FilingType
from tables.players.roles import AT_THE_CASH_DESK


@operation(AT_THE_CASH_DESK, pin=Pin.EACH_TIME)
def cash_out(
    ctx: OperationContext,
    *,
    player: Someone,
    currency: Currency,
    amount: Decimal,
    means: str = DeskDeal.Means.CASH,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """The cash desk pays a player for chips or plaques."""
    return _desk_deal(ctx, CashOutType, player, currency, amount, means, replaces, reason)


@operation(AT_THE_CASH_DESK, pin=Pin.EACH_TIME)
def desk_buy_in(
    ctx: OperationContext,
    *,
    player: Someone,
    currency: Currency,
    amount: Decimal,
    means: str = DeskDeal.Means.CASH,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """The cash desk sells a player chips or plaques."""
    return _desk_deal(ctx, DeskBuyInType, player, currency, amount, means, replaces, reason)


def _desk_deal(
    ctx: OperationContext,
    record_type: type[DeskDealType],
    player: Someone,
    currency: Currency,
    amount: Decimal,
    means: str,
    replaces: Record | None,
    reason: str,
) -> Record:
    paid = minor(amount, currency, field="amount")
    if not paid:
        raise Invalid("Give the amount.", field="amount")
    if means not in DeskDeal.Means.values:
        raise Invalid("It is paid in cash, or by other means.", field="means")
    was = corrected_deal(replaces, record_type.code) if replaces else None
    if was:
        scope, day = RecordScope.of(was.record), was.cash_day
    elif ctx.paper:
        scope, day = scope_at(ctx), clock_day(ctx.paper.happened_at)
    else:
        # The cash desk also pays while no day is open.
        scope, day = RecordScope(furthest_shift()), clock_day(ctx.now)
    is_same = was is not None and players.is_same(player, was.player)
    person = players.named(player, at=None if is_same else "the cash desk")
    excluded = exclusions_in_force(person, ctx.now) if record_type is DeskBuyInType and not is_same else []
    # A sale on paper, or one being corrected, has been made, and the cash log must have it.
    if excluded and not (ctx.paper or was):
        text = f"{describe_bar(person, excluded[0])}, so the cash desk cannot sell them chips."
        raise Refused(f"{text} It can still pay them out.", field="player")
    what = (
        f"{DeskDeal.Means(means).label} {'paid to' if record_type is CashOutType else 'taken from'} {person}"
    )
    record = issue(
        ctx,
        record_type,
        scope,
        summary=f"{what}. {players.warning(person, ctx.now)}".rstrip(". "),
        body=DeskDeal(player=person, means=means, cash_day=day),
        currency=currency,
        amount=paid,
        replaces=replaces,
        reason=reason,
    )
    if excluded:
        text = f"{record} records a sale at the cash desk, and {describe_bar(person, excluded[0])}."
        notices.raise_exception("excluded_sale", text, record=record)
    return record


def corrected_deal(record: Record, code: str) -> DeskDeal:
    if record.form != code:
        raise Invalid("That is another kind of form.", field="replaces")
    if record.status != Status.IN_EFFECT:
        raise Refused(f"{record} is not in effect, so there is nothing to correct.", field="replaces")
    return body_of(record, DeskDeal)


def report_due(player: Player, day: date, currency: Currency) -> CashDay:
    """The line of the cash log for which a report is due."""
    found = cash_days(entries_of(player.main_id) & Q(cash_day=day))
    row = next((row for row in found if row.currency == currency), None)
    if row and row.is_due:
        return row
    if row and row.filed:
        raise Refused(f"{row.filed.written_by} has already marked this as filed, with {row.filed.label}.")
    raise Refused(f"No report is due for {player} in {currency} on {long_date(day)}.")


@operation(MANAGERS, pin=Pin.EACH_TIME)
def mark_filed(
    ctx: OperationContext,
    *,
    player: Player,
    day: date,
    currency: Currency,
    cash_in: Decimal,
    cash_out: Decimal,
    reference: str,
) -> Record:
    """Say that a person has filed a report. While the log's figures differ from these, it stays due."""
    report_due(player, day, currency)
    if not reference.strip():
        raise Invalid("Give the report's reference.", field="reference")
    body = Filing(
        player=player,
        cash_day=day,
        cash_in=minor(cash_in, currency, field="cash_in"),
        cash_out=minor(cash_out, currency, field="cash_out"),
        reference=reference.strip(),
    )
    summary = f"{player}, {long_date(day)}: filed as {body.reference}"
    return issue(ctx, FilingType, RecordScope(None), summary=summary, body=body, currency=currency)


@operation(MANAGERS, pin=Pin.RECENT)
def set_thresholds(
    ctx: OperationContext,
    *,
    currency: Currency,
    log_from: Decimal,
    flag_above: Decimal | None,
    large_from: Decimal | None,
    days_to_file: int | None,
) -> Thresholds:
    """They apply from the present gaming day by the clock."""
    today = clock_day(ctx.now)
    new = Thresholds(
        currency=currency,
        since=today,
        log_from=minor(log_from, currency, field="log_from"),
        flag_above=None if flag_above is None else minor(flag_above, currency, field="flag_above"),
        large_from=None if large_from is None else minor(large_from, currency, field="large_from"),
        days_to_file=days_to_file,
    )
    cash_log.check_thresholds(new)
    was = ThresholdHistory().on(today, currency.pk)
    notices.log_change(f"Cash log in {currency}", f"{new.in_words} Before: {was.in_words}")
    journal.add(new)
    cash_log.review_flags(Q(cash_day__gte=today))
    return new
