"""Starting, handing over, signing off and withdrawing a gaming day. People move a pit on, never the clock."""

import datetime
from collections.abc import Mapping, Sequence
from copy import copy

from django.db.models import Model, Q

from casino.house.models import Day, Shift, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.records import journal, notices
from casino.records.issuing import RecordScope, check_day_is_open, check_unclaimed, issue, require_reason
from casino.records.models import Notice, Record
from casino.records.moves import Move, move
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.record_types import RECORD_TYPES
from casino.records.revisions import revise
from casino.records.slots import INCOMING, OUTGOING
from casino.refusals import Invalid, Refused
from floats.ledger import operations as ledger
from floats.rates.operations import redate_rates
from floats.sheets.models import Count
from floats.tips.operations import redate_tips
from office.days import queries
from office.days.models import MAX_SUBJECT, DayWithdrawal, Handover, OpenItem, SignOff
from office.days.record_types import DayWithdrawalType, HandoverType, SignOffType
from tables.colours.operations import banks
from tables.disputes.operations import decisions
from tables.floor.models import Box, Period, Phase, Pit, Table
from tables.floor.operations import add_day, first_shift, next_shift
from tables.floor.queries.boxes import covers_of
from tables.floor.queries.periods import periods_in_order, pit_shift
from tables.floor.record_types import add_cover
from tables.players.operations.cash_log import redate_cash

MAX_DAYS_BACK = 366


@operation(PIT_LEADERS)
def start_day(
    ctx: OperationContext, *, date: datetime.date | None = None, pit: Pit | None = None, shift: str = ""
) -> Day:
    """Move idle pits into a day: by default all of them, into the first shift of the day that is due."""
    into = _named_shift(_first_shift_of(ctx, date or queries.day_to_start(ctx.now)), shift)
    check_day_is_open(into)
    pits = [pit] if pit else list(Pit.objects.filter(active=True))
    reasons = {each: _why_not_start(each, into) for each in pits}
    if all(reasons.values()):
        raise Refused(
            " ".join(reasons.values()) or "The house has no pit yet. A manager adds one under Set-up."
        )
    for each in pits:
        if not reasons[each]:
            for loose in queries.left_out_overnight(each, into):
                loose.report()
            boss = ctx.by if ctx.by.holds([Role.PIT_BOSS]) else None
            journal.put(each, shift=into, boss=boss, handed_over_at=None)
    for wrong in queries.desk_days_ahead(ctx.now):
        # So that the managers are asked to withdraw it, which gives its forms their true date.
        add_day(wrong)
    return into.day


def _why_not_start(pit: Pit, into: Shift) -> str:
    if pit.shift and pit.shift.order >= into.order:
        advice = "" if pit.shift == into else " If that is a mistake, a manager can move it back."
        return f"{pit} is already in {pit.shift}.{advice}"
    if pit.tables.exclude(phase=Phase.CLOSED).exists():
        return f"{pit} has tables open, so it moves on by a handover."
    if handover := Record.objects.filter(standing__claim=_handover_claim(pit)).first():
        return f"{pit} is being handed over. Sign or void {handover}."
    return ""


@operation(MANAGERS, pin=Pin.EACH_TIME)
def move_back(ctx: OperationContext, *, pit: Pit, date: datetime.date, reason: str, shift: str = "") -> Day:
    """Undo a day started, or a handover made, too soon. No table may have been counted into it."""
    require_reason(reason)
    was, into = pit_shift(pit), _named_shift(_first_shift_of(ctx, date), shift)
    check_day_is_open(into)
    check_unclaimed(_handover_claim(pit))
    if into.order >= was.order:
        raise Invalid(f"{pit} is in {was}. Give an earlier shift.", field="date")
    for table in pit.tables.all():
        if table.phase in (Phase.OPENING, Phase.COUNTING):
            raise Refused(f"A count at {table} is unsigned. Sign it or void it first.")
        if table.period and table.period.shift.order > into.order:
            raise Refused(f"{table} has been counted into {table.period.shift}, so {pit} cannot go back.")
    journal.put(pit, shift=into, handed_over_at=None)
    notices.raise_exception("moved_back", f"{ctx.by} moved {pit} back from {was}: {reason}", shift=into)
    return into.day


@operation(PIT_LEADERS)
def hand_over(ctx: OperationContext, *, pit: Pit, double_shift: bool = False, message: str = "") -> Record:
    """Move a pit into its next shift. Its tables are counted one by one, before or after."""
    ending = pit_shift(pit)
    check_unclaimed(_handover_claim(pit))
    into = next_shift(ending)
    check_day_is_open(into)
    return issue(
        ctx,
        HandoverType,
        RecordScope(ending),
        summary=f"{pit} from {ending.name} into {into}",
        body=Handover(pit=pit, into=into, message=message.strip()),
        lines=[
            OpenItem(subject=item.subject[:MAX_SUBJECT], text=item.text) for item in queries.open_items(pit)
        ],
        slots=[OUTGOING] if double_shift else [OUTGOING, INCOMING],
        claim=_handover_claim(pit),
    )


@operation(MANAGERS)
def sign_off(
    ctx: OperationContext, *, day: Day, signer: Signer, acknowledged: Sequence[str] = (), remarks: str = ""
) -> Record:
    """Finish a day, and so fix its reports. Each open exception has to be acknowledged by its key."""
    queries.check_can_sign_off(day)
    due = queries.to_acknowledge(day)
    if missed := [item for item in due if item.key not in acknowledged]:
        more = f" (And {len(missed) - 1} more.)" if len(missed) > 1 else ""
        raise Refused(f"Acknowledge each exception first: {missed[0].text}{more}", field="acknowledged")
    for item in due:
        notices.end(item.source if isinstance(item.source, Notice) else item.source.report(), by=signer.staff)
    exceptions = Notice.objects.filter(day=day, is_exception=True).count()
    return issue(
        ctx,
        SignOffType,
        RecordScope(day.shifts.order_by("position").last()),
        summary=f"{day} signed off",
        body=SignOff(day=day, exceptions=exceptions, remarks=remarks.strip()),
        signer=signer,
    )


@operation(MANAGERS)
def withdraw_day(
    ctx: OperationContext, *, day: Day, reason: str, signer: Signer, date: datetime.date | None = None
) -> Record:
    """Give a day its true date, by default the one that is due. If that has begun too, the two become one."""
    require_reason(reason)
    date, was = date or queries.day_to_start(ctx.now), day.date
    _check_recent(ctx, date)
    queries.check_withdrawal(day, date, now=ctx.now)
    true_day = Day.objects.filter(date=date).first()
    shifts = queries.shifts_instead(day, true_day).values() if true_day else day.shifts.order_by("position")
    record = issue(
        ctx,
        DayWithdrawalType,
        RecordScope(next(iter(shifts))),
        summary=f"{long_date(was)} withdrawn: it was {long_date(date)}",
        body=DayWithdrawal(was=was, now=date),
        reason=reason,
        signer=signer,
    )
    # The cash log goes by the clock. On a date that is still to come, all of it is the wrong clock's.
    cash_days = {was: date} if was > clock_day(ctx.now) else {}
    redate_rates(day, date, cause=record)
    redate_tips(day, date)
    for joined in Day.with_withdrawn.filter(date=was, withdrawn__isnull=False):
        journal.put(joined, date=date)
    if true_day:
        _merge_into(day, true_day, cash_days=cash_days, cause=record)
    else:
        journal.put(day, date=date)
    redate_cash(cash_days, cause=record)
    ledger.redate(was, date)
    revise((true_day or day).shifts.all(), cause=record)
    notices.raise_exception("day_withdrawn", f"{record.summary}. {record.reason}", record=record)
    return record


def _merge_into(
    day: Day, true_day: Day, *, cash_days: Mapping[datetime.date, datetime.date], cause: Record
) -> None:
    """Move the forms that results are read from. The rest stay in its shifts, which take the true date."""
    shifts = queries.shifts_instead(day, true_day)
    periods = {
        period: _begin_again(period, shifts[period.shift])
        for period in periods_in_order(queries.periods_in(day))
    }
    for box in Box.objects.filter(day=day):
        journal.put(box, day=true_day)
    for period, again in periods.items():
        for table in Table.objects.filter(period=period):
            journal.put(table, period=again)
    for pit in Pit.objects.filter(shift__in=shifts):
        journal.put(pit, shift=shifts[pit_shift(pit)], handed_over_at=None)
    forms = [code for code, record_type in RECORD_TYPES.items() if record_type.moves]
    starting = Count.objects.filter(starts__in=periods).values("record")
    records = Record.objects.in_effect().filter(
        Q(period__in=periods) | Q(pk__in=starting), audience__in=forms
    )
    instead: dict[Model, Model] = {**periods}  # type: ignore[dict-item]
    moves = [
        Move(record, RecordScope(period.shift, record.table, period), instead, cash_days)
        for record in records.order_by("pk")
        if record.form in forms and record.period
        for period in [periods.get(record.period, record.period)]
    ]
    move(moves, cause=cause)
    decisions.move_desk_payments(shifts, cause=cause)
    banks.move_to_shifts(shifts, cause=cause)
    journal.put(day, date=true_day.date, withdrawn=journal.current().number)


def _begin_again(period: Period, shift: Shift) -> Period:
    again = copy(period)
    again.pk, again.shift, again.followed_by = None, shift, None
    journal.add(again)
    for cover in covers_of(period):
        add_cover(cover.box, again, since=cover.since, replaces=cover)
    return again


def _handover_claim(pit: Pit) -> str:
    return f"handover-{pit.pk}"


def _first_shift_of(ctx: OperationContext, date: datetime.date) -> Shift:
    _check_recent(ctx, date)
    if (doubt := queries.far_from_last_played(date)) and not ctx.by.holds(MANAGERS):
        raise Refused(f"{doubt} If the clock is right, a manager starts this day.", field="date")
    return first_shift(date)


def _check_recent(ctx: OperationContext, date: datetime.date) -> None:
    if (clock_day(ctx.now) - date).days > MAX_DAYS_BACK:
        raise Invalid("That is more than a year ago. Check the date.", field="date")


def _named_shift(first: Shift, name: str) -> Shift:
    all_shifts = list(first.day.shifts.order_by("position"))
    for shift in all_shifts:
        if not name or shift.name.casefold() == name.casefold():
            return shift
    raise Invalid(f"The shifts of {first.day} are: {', '.join(s.name for s in all_shifts)}.", field="shift")
