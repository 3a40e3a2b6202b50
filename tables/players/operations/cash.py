"""The cash log's thresholds, and marking a report as filed."""

from datetime import date
from decimal import Decimal

from django.db.models import Q

from casino.house.models import Currency, Player, entries_of, long_date
from casino.house.queries import clock_day, minor
from casino.house.roles import MANAGERS, SENIOR
from casino.records import journal, notices
from casino.records.issuing import NO_SHIFT, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.players.models import Filing, Thresholds
from tables.players.operations import cash_log
from tables.players.queries.cash import CashDay, cash_days
from tables.players.queries.rules import ThresholdHistory
from tables.players.record_types import FilingType


def report_due(player: Player, day: date, currency: Currency) -> CashDay:
    """The line of the cash log for which a report is due."""
    found = cash_days(entries_of(player.main_id) & Q(cash_day=day))
    row = next((row for row in found if row.currency == currency), None)
    if row and row.is_due:
        return row
    if row and row.filed:
        raise Refused(f"{row.filed.written_by} has already marked this as filed, with {row.filed.label}.")
    raise Refused(f"No report is due for {player} in {currency} on {long_date(day)}.")


@operation(SENIOR, pin=Pin.EACH_TIME)
def mark_filed(
    ctx: OperationContext,
    *,
    player: Player,
    day: date,
    currency: Currency,
    cash_in: Decimal,
    cash_out: Decimal,
    reference: str,
    also: str = "",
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
        also=" ".join(also.split()) or None,
    )
    summary = f"{player}, {long_date(day)}: filed as {body.reference}"
    return issue(ctx, FilingType, NO_SHIFT, summary=summary, body=body, currency=currency)


@operation(MANAGERS, pin=Pin.RECENT)
def set_thresholds(
    ctx: OperationContext,
    *,
    currency: Currency,
    log_from: Decimal,
    flag_above: Decimal | None,
    large_from: Decimal | None,
    days_to_file: int | None,
    converts: bool = True,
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
        converts=converts,
    )
    cash_log.check_thresholds(new)
    was = ThresholdHistory().on(today, currency.pk)
    others = (
        ""
        if converts == bool(was.converts)
        else f" Other currencies {'now' if converts else 'no longer'} count."
    )
    notices.log_change(f"Cash log in {currency}", f"{new.in_words}{others} Before: {was.in_words}")
    journal.add(new)
    cash_log.review_flags(Q(cash_day__gte=today))
    return new
