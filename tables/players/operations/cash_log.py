"""Keeping the cash log's flags and thresholds up to date. Other operations and hooks call these."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.db.models import Q
from django.dispatch import Signal

from casino.house import rows
from casino.house.models import Currency, Player, entries_of, long_date
from casino.house.queries import clock_day, minor
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, moves, notices
from casino.records.issuing import RecordScope, other_version, versions_of
from casino.records.models import Notice, Record, Status, in_effect
from casino.refusals import Invalid
from tables.floor.models import Click
from tables.players.cash_rules import Action, Reached, Window
from tables.players.models import DeskDeal, DeskMovement, DeskPayment, Flag, Thresholds
from tables.players.presets import is_stand_in, preset
from tables.players.queries.cash import (
    CASH_FLAG,
    FLAG_LOWERED,
    UNNAMED_CASH,
    CashDay,
    alerted_unnamed,
    cash_days,
)
from tables.players.queries.people import is_identified
from tables.players.queries.rules import DailyRates, ThresholdHistory
from tables.players.queries.sums import DAYS_IN_REACH, desk_payments, latest_payment
from tables.players.roles import IDENTITY_CHECK

CHECK_THRESHOLDS, IDENTIFY = "cash_thresholds", "identify"
# Sent with a `record` whose sum now counts under a player, and the `lines` of that player's day.
cash_logged = Signal()


def review_cash(record: Record, player: Player | None, day: date) -> None:
    """Call it when a record's cash has taken effect, become void, or been put down to another player."""
    history = _ensure_thresholds()
    if player:
        reaches_on = any(each.form.window == Window.HOURS_24 for each in history.added)
        days = [day, *(day + ahead for ahead in DAYS_IN_REACH if reaches_on)]
        lines = review_flags(entries_of(player.main_id) & Q(cash_day__in=days))
    elif _may_reach_a_rule(record, day, history):
        lines = review_flags(Q(player=None, cash_day=day))
    else:
        return
    own = [line for line in lines if any(each.record_id == record.pk for each in line.movements)]
    if own and IDENTITY_CHECK.code not in record.place_codes.split():
        # A sum entered late can bring the next day's 24 hours to the figure.
        _alert_to_identify(lines if player else own, record)
    if own and player:
        cash_logged.send(None, record=record, lines=[line for line in lines if line.day == day])


def review_merge(entries: Collection[int]) -> None:
    """After a merge or its undoing. It is too late to identify someone for an earlier day than yesterday."""
    lines, yesterday = (
        review_flags(Q(player__in=entries)),
        clock_day(journal.current().now) - timedelta(days=1),
    )
    _alert_to_identify([line for line in lines if line.day >= yesterday], None)


def _may_reach_a_rule(record: Record, day: date, history: ThresholdHistory) -> bool:
    """Of a form with nobody named. Only an exchange has sums besides its own amount, and those are large."""
    if record.table_id is None and rows.where(DeskMovement, record_id=record.pk):
        return True
    rate = DailyRates(history, day, day).on(day)
    graver = (rule for rule in history.rules_on(day, rate) if rule.action != Action.LOG)
    figures = (rule.least_in(record.currency_id or 0, rate) for rule in graver)
    return any(figure is not None and (record.amount or 0) >= figure for figure in figures)


def _alert_to_identify(lines: Sequence[CashDay], record: Record | None) -> None:
    """For money that has moved already, as at a table. Once for each person and day."""
    for line in lines:
        if (rule := line.to_identify) is None or (not line.is_unnamed and is_identified(line.person.id)):
            continue
        about = (
            f"record-{_first_version(line).pk}" if line.is_unnamed else f"player-{line.person.id}-{line.day}"
        )
        who = "A player who is not named" if line.is_unnamed else line.person
        where = f"at {record.table or 'the cash desk'}" if record else "under entries that are now one"
        text = f"{who} has reached {rule.limit} {where}. Take identity details."
        if not Notice.objects.filter(kind=IDENTIFY, about=about).exists():
            notices.alert(IDENTIFY, text, to=PIT_LEADERS, record=record, about=about)


def review_flags(chosen: Q) -> list[CashDay]:
    """Raise and lower flags after new cash, merges, rules or rates. `chosen` is as for `cash_days`."""
    _ensure_thresholds()
    flags = {(f.player_id, f.record_id, f.cash_day, f.currency_id): f for f in Flag.objects.filter(chosen)}
    lines = cash_days(chosen)
    for row in lines:
        if row.is_unnamed and not row.flagged:
            continue
        player, record = (None, _first_version(row).pk) if row.is_unnamed else (row.person.id, None)
        flag = flags.pop((player, record, row.day, row.currency.pk), None)
        if row.report and not (flag and flag.is_up):
            _alert_to_flag(row, row.report, is_first=flag is None)
        if flag:
            _set_flag(flag, is_up=row.flagged, is_due=row.is_due, is_still_reported=row.in_anothers_report)
        elif row.flagged or row.is_due:
            about = {"player_id": player, "record_id": record, "cash_day": row.day, "currency": row.currency}
            journal.add(Flag(**about, is_up=row.flagged, is_due=row.is_due))
    for flag in flags.values():
        _set_flag(flag, is_up=False, is_due=False)
    return lines


def _first_version(row: CashDay) -> Record:
    *_, first = versions_of(Record.objects.get(pk=row.movements[0].record_id))
    return first


def _set_flag(flag: Flag, *, is_up: bool, is_due: bool, is_still_reported: bool = False) -> None:
    # One PIN strikes a buy-in out, and that must not quietly take a report off the list.
    if flag.is_up and not (is_up or is_still_reported or _has_passed_on(flag)):
        what = flag.player or f"The unnamed cash on {flag.record}"
        text = f"{what} is no longer flagged in {flag.currency} for {long_date(flag.cash_day)}"
        notices.alert(FLAG_LOWERED, f"{text}, after a change by {journal.current().by}.", to=MANAGERS)
    if (flag.is_up, flag.is_due) != (is_up, is_due):
        journal.put(flag, is_up=is_up, is_due=is_due)


def _has_passed_on(flag: Flag) -> bool:
    """Its cash now counts under a player: the one that an entry was merged into, or one who was named."""
    if flag.record is None:
        return flag.player is not None and flag.player.merged_into_id is not None
    latest = other_version(flag.record) if flag.record.status == Status.VOID else flag.record
    if latest is None or (latest.amount or 0) < (flag.record.amount or 0):
        return False
    named = Q(record=latest, player__isnull=False)
    sums = (Click.objects, DeskDeal.objects, DeskMovement.objects, desk_payments(None))
    return any(each.filter(named).exists() for each in sums)


def _alert_to_flag(row: CashDay, report: Reached, *, is_first: bool) -> None:
    rule = report.rule
    limit = (
        rule.limit
        if rule.currency != row.currency or row.counted_with
        else rule.limit.replace(f"{rule.currency} ", "")
    )
    over = f"on {long_date(row.day)}, which is {limit}"
    if row.is_unnamed:
        (moved,) = row.movements
        text = (
            f"Nobody is named for {row.all_figures} at {moved.table or 'the cash desk'} {over}. "
            "Name the player, under Cash log, and take identity details: a report is due."
        )
        notices.alert(UNNAMED_CASH, text, to=PIT_LEADERS, record=Record.objects.get(pk=moved.record_id))
    elif not (is_first and alerted_unnamed([row])):
        text = f"{row.person} has {row.all_figures} {over}. Take identity details: a report is due."
        notices.alert(CASH_FLAG, text, to=PIT_LEADERS)


def put_down_to(player: Player | None, record: Record, *, at: datetime, by_name: str) -> None:
    """Log another procedure's record as cash paid to this player, in place of anyone named before."""
    last = latest_payment(record)
    if last is None or last.player != player:
        journal.add(DeskPayment(record=record, player=player, cash_day=clock_day(at), at=at, by_name=by_name))
        review_payment(record)


def review_payment(record: Record) -> None:
    """As `review_cash`, for a record given to `put_down_to`. It reviews the previous player too."""
    for payment in DeskPayment.objects.filter(record=record).order_by("-pk")[:2]:
        review_cash(record, payment.player, payment.cash_day)


def redate_cash(dates: Mapping[date, date], *, cause: Record) -> None:
    """Move cash that a wrong clock dated in the future to its true date, and review both days' flags."""
    misdated = in_effect(through="record") & Q(cash_day__in=dates)
    models = (Click, DeskDeal, DeskMovement)
    records = dict.fromkeys(each.record for model in models for each in model.objects.filter(misdated))
    moves.move([moves.Move(record, RecordScope.of(record), {}, dates) for record in records], cause=cause)
    for was in desk_payments(None).filter(cash_day__in=dates):
        kept = {"record": was.record, "player": was.player, "at": was.at, "by_name": was.by_name}
        journal.add(DeskPayment(**kept, cash_day=dates[was.cash_day]))
    review_flags(Q(cash_day__in=[*dates, *dates.values()]))


def check_thresholds(thresholds: Thresholds) -> None:
    if thresholds.flag_above is not None and thresholds.flag_above < thresholds.log_from:
        raise Invalid(
            "The amount for a report cannot be below the amount at which the log starts.", field="flag_above"
        )
    if thresholds.days_to_file is not None and not 0 <= thresholds.days_to_file <= 365:
        raise Invalid("Give from 0 to 365 days.", field="days_to_file")


def add_first_thresholds(currency: Currency, log_from: Decimal | None, flag_above: Decimal | None) -> None:
    """For a new currency. A figure that is not given comes from its preset."""
    first = preset(currency)
    first.since = date.min
    if log_from is not None:
        first.log_from = minor(log_from, currency, field="log_from")
    if flag_above is not None:
        first.flag_above = minor(flag_above, currency, field="flag_above")
        first.large_from = first.flag_above // 2
    check_thresholds(first)
    first.converts = not is_stand_in(first)
    journal.add(first)
    if first.flag_above is None:
        _ask_for_figures(currency)


def start_thresholds(now: datetime) -> None:
    """For the scheduled task. If every currency's are in order, it takes no lock and writes nothing."""
    if ThresholdHistory().to_carry_over():
        with journal.writing("start_thresholds", by=None, now=now):
            _ensure_thresholds()


def _ensure_thresholds() -> ThresholdHistory:
    """Give each currency that has no thresholds its preset, carry old ones over, and review today's cash."""
    history = ThresholdHistory()
    if not (earlier := history.to_carry_over()):
        return history
    today = clock_day(journal.current().now)
    for thresholds in earlier:
        if thresholds.currency in history.unset():
            _add_preset(thresholds.currency, today)
        else:
            _write_again(thresholds, converts=not is_stand_in(thresholds))
    review_flags(Q(cash_day__gte=today))
    return ThresholdHistory()


def _write_again(thresholds: Thresholds, *, converts: bool) -> None:
    """From today on, so that earlier days and their reports stay as they were."""
    again = copy(thresholds)
    again.pk, again.since, again.converts = None, clock_day(journal.current().now), converts
    journal.add(again)


def count_others_towards(currency: Currency) -> None:
    """For the reporting currency, whose figures are then no longer a stand-in."""
    latest = _ensure_thresholds().on(date.max, currency.pk)
    if not latest.converts:
        _write_again(latest, converts=True)
        review_flags(Q(cash_day__gte=clock_day(journal.current().now)))


def _add_preset(currency: Currency, today: date) -> None:
    """From today on, so that earlier days and their reports stay as they were."""
    first = preset(currency)
    first.since, first.converts = today, not is_stand_in(first)
    journal.add(first)
    if first.flag_above is None:
        _ask_for_figures(currency)
        return
    notices.log_change(f"Cash log in {currency}", f"Starting figures. {first.in_words}")
    text = (
        f"The cash log now has starting figures in {currency}. {first.in_words} Check them against your "
        "own law, under Cash log. Cash before this gaming day has not been flagged."
    )
    notices.alert(CHECK_THRESHOLDS, text, to=MANAGERS)


def _ask_for_figures(currency: Currency) -> None:
    text = f"Nothing is flagged in {currency}, which has no figures. Give its thresholds under Cash log."
    notices.alert(CHECK_THRESHOLDS, text, to=MANAGERS)
