"""Operations at an open table, and the writes to postings, seats and shifts that other procedures share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, cast

from django.db.models import Q, QuerySet

from casino.house.models import Day, Player, Shift, ShiftPattern, Staff, entries_of, long_date
from casino.house.queries import clock_day, latest_day, minor
from casino.house.roles import PIT_DESK, PIT_LEADERS
from casino.records import journal, notices, players, signing
from casino.records.effects import record_changed
from casino.records.issuing import RecordScope, issue, require_reason, versions_of
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, operation
from casino.records.players import Someone
from casino.records.record_types import body_of
from casino.records.revisions import revise
from casino.records.slots import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from tables.floor.models import AdjustmentMove, Box, BoxChange, Click, Lid, Period, Posting, Seat, Table
from tables.floor.queries.adjustments import adjustment_shift
from tables.floor.queries.boxes import box_at, free_box
from tables.floor.queries.people import check_licensed, closings_between, unlicensed_postings
from tables.floor.queries.periods import (
    begun_periods,
    current_scope,
    has_ended,
    last_trusted_time,
    next_shift_today,
    open_period,
    period_for,
    pits_ahead_of,
    shifts_due_by,
    span_at,
)
from tables.floor.record_types import BoxChangeType, ClickType, LidType, check_box_free, is_late_count

# At a table that never closes, somebody unseen for this long is taken to have gone.
LAPSES_AFTER = timedelta(hours=12)
# A buy-in this long before the start that a rating gives still belongs to that stay.
RATING_SLACK = timedelta(minutes=30)


@operation(PIT_DESK)
def click(
    ctx: OperationContext,
    *,
    table: Table,
    amount: Decimal,
    kind: str = Click.Kind.CASH,
    period: Period | None = None,
    player: Someone | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """Note cash or plaques going into the box. Into a period that has ended, it takes a manager."""
    was = corrected_click(replaces, table) if replaces else None
    scope = period_for(ctx, table, named=period, replaces=replaces)
    period = cast(Period, scope.period)
    if was:
        box, at, day = was.box, *_first_written(was)
    else:
        at = ctx.paper.happened_at if ctx.paper else ctx.now
        box, day = box_at(period, ctx.paper.happened_at if ctx.paper else None), None
        if scope.late and not ctx.paper:
            at, day = period.started_at, period.shift.day.date
    dropped = minor(amount, table.currency, field="amount")
    if not dropped:
        raise Invalid("Give the amount that was dropped.", field="amount")
    if kind not in Click.Kind.values:
        raise Invalid("Say whether cash or plaques were dropped.", field="kind")
    body, summary = Click(kind=kind, box=box), f"{Click.Kind(kind).label} dropped at {table}"
    same_person = was and players.is_same(player, was.player)
    if player or kind == Click.Kind.CASH:
        body.cash_day = day or clock_day(at)
    if buyer := players.named(player, at=None if same_person else table):
        body.player = buyer
        body.seat = was.seat if was and same_person else seat_for(buyer, period, at)
        summary += f" by {buyer}. {players.warning(buyer, ctx.now)}"
    return issue(
        ctx,
        ClickType,
        replace(scope, late=scope.late or box.stage in (Box.Stage.COUNTING, Box.Stage.COUNTED)),
        summary=summary.rstrip(". "),
        body=body,
        currency=table.currency,
        amount=dropped,
        replaces=replaces,
        reason=reason,
    )


def corrected_click(record: Record, table: Table) -> Click:
    if record.form != ClickType.code or record.table_id != table.pk:
        raise Invalid(f"That is not a clicker entry of {table}.", field="replaces")
    if record.status != Status.IN_EFFECT:
        raise Refused(f"{record} is not in effect, so there is nothing to correct.", field="replaces")
    return body_of(record, Click)


def _first_written(was: Click) -> tuple[datetime, date | None]:
    """When the money was dropped, however often it has been corrected, and its day if known."""
    *_, first = versions_of(was.record)
    period = cast(Period, first.period)
    if first.is_late and not first.paper_number and has_ended(period):
        return period.started_at, was.cash_day or period.shift.day.date
    return first.happened_at, was.cash_day


@operation(PIT_DESK)
def turn_lid(ctx: OperationContext, *, table: Table, locked: bool) -> Record:
    """Lock an idle table's lid, or unlock it. Two people do it, with no count."""
    open_period(table, lid_may_be_locked=True)
    state = "locked" if locked else "unlocked"
    if table.lid_locked == locked:
        raise Refused(f"The lid of {table} is already {state}.")
    summary = f"Lid of {table} {state}"
    return issue(
        ctx,
        LidType,
        current_scope(table),
        summary=summary,
        body=Lid(locked=locked),
        claim=f"lid-{table.pk}",
    )


@operation(PIT_LEADERS)
def change_box(ctx: OperationContext, *, table: Table, reason: str, box: str = "") -> Record:
    """Change a full or jammed box, with no count."""
    paper = ctx.paper
    period = span_at(ctx, table, paper).period if paper else open_period(table, lid_may_be_locked=True)
    require_reason(reason)
    box, old = box or free_box(table), box_at(period, paper.happened_at if paper else None)
    if check_box_free(box, table=table, day=period.shift.day, on_paper=bool(paper)) == old:
        raise Refused(f"Box {old} was already on {table}. Give the box that went on.", field="box")
    late = bool(paper and is_late_count(period, paper.happened_at, ctx.now))
    return issue(
        ctx,
        BoxChangeType,
        RecordScope(period.shift, table, period, late=late),
        summary=f"Box {old} off {table}, box {box} on",
        body=BoxChange(taken_off=old, put_on=box),
        reason=reason,
        claim=f"box-change-{table.pk}",
    )


@operation(PIT_DESK)
def post_staff(
    ctx: OperationContext, *, table: Table, dealer: Staff | None = None, inspector: Staff | None = None
) -> Table:
    """Say who is at a table now. Pages offer these names as signers."""
    signing.name_slots([DEALER, INSPECTOR], {DEALER.code: dealer, INSPECTOR.code: inspector})
    check_licensed(ctx.now, dealer=dealer, inspector=inspector)
    return add_posting(table, Posting.Source.HAND, dealer=dealer, inspector=inspector)


# Postings and seats. From here on, each function runs inside an operation or a record type's hook.


def add_posting(
    table: Table,
    source: str,
    *,
    dealer: Staff | None = None,
    inspector: Staff | None = None,
    chipper: Staff | None = None,
    since: datetime | None = None,
) -> Table:
    """Record who is at a table from `since`. Every change of its staff comes through here.

    Anyone whose licence has lapsed by then is left out.
    """
    entry = journal.current()
    since = since or entry.now
    if table.pit_id in pits_ahead_of(entry.now):
        # Dated by the clock, it would overrule every posting of the days between.
        since = max(since, last_trusted_time(entry.now))
    dealer, inspector, chipper = (
        None if each and each.has_lapsed(since) else each for each in (dealer, inspector, chipper)
    )
    journal.add(
        Posting(
            table=table,
            since=since,
            source=source,
            dealer=dealer,
            inspector=inspector,
            chipper=chipper,
            by=None if source == Posting.Source.BREAK_LIST else entry.by,
        )
    )
    if source == Posting.Source.CLOSING:
        # Those who were at the table can still be rated.
        for seat in Seat.objects.filter(table=table, stage=Seat.Stage.PLAYING):
            journal.put(seat, stage=Seat.Stage.LEFT, until=max(seat.since, since))
    return journal.put(table, dealer=dealer, inspector=inspector)


def report_unlicensed(record: Record, *signers: Staff | None) -> None:
    """A sheet says who really did the work, so their signatures are not refused."""
    for staff in signers:
        if staff and staff.has_lapsed(record.happened_at):
            text = f"{staff} signed {record} ({record.table}), with a lapsed licence. They are not posted."
            notices.raise_exception("unlicensed", text, record=record)


def stand_down_unlicensed() -> None:
    """Take anyone whose licence has lapsed off the table that they are at."""
    for each in unlicensed_postings(journal.current().now):
        add_posting(
            each.table, each.source, dealer=each.dealer, inspector=each.inspector, chipper=each.chipper
        )


def seat_for(player: Player, period: Period, at: datetime) -> Seat:
    """The stay that a buy-in at this moment belongs to, which is begun if there is none."""
    entry, here = journal.current(), Seat.objects.filter(table=period.table_id)
    for lapsed in here.filter(until__lt=at - LAPSES_AFTER, stage=Seat.Stage.PLAYING):
        journal.put(lapsed, stage=Seat.Stage.LEFT)
    theirs = here.filter(entries_of(player.main_id)).exclude(stage=Seat.Stage.EMPTY).order_by("-pk")
    in_play = not has_ended(period)
    new = Seat(table_id=period.table_id, player=player, since=at, until=at)
    new.stage = Seat.Stage.PLAYING if in_play else Seat.Stage.LEFT
    if in_play and at == entry.now:
        # It comes after all that is in the journal, whatever the clock says.
        if seat := theirs.filter(stage=Seat.Stage.PLAYING).first():
            return journal.put(seat, until=max(seat.until, at))
        new.begun_entry = entry.number
    elif not in_play and at == period.started_at:
        # A buy-in added afterwards with no time is dated at its period's start.
        if stay := theirs.filter(since__lte=at, until__gt=at).first() or _only_stay(theirs, period):
            return stay
    elif stay := _stay_at(theirs, at):
        return journal.put(stay, since=min(stay.since, at), until=max(stay.until, at))
    return journal.add(new)


def _stay_at(theirs: QuerySet[Seat], at: datetime) -> Seat | None:
    """The stay that a buy-in would have joined, or begun, had it been entered at the time."""
    near = theirs.filter(until__gte=at - LAPSES_AFTER, since__lte=at + LAPSES_AFTER)
    last = near.filter(since__lte=at).order_by("until").last()
    if last and last.until >= at:
        return last
    if (
        last
        and last.stage != Seat.Stage.RATED
        and not closings_between(last.table_id, last.since, at).exists()
    ):
        return last
    following = near.filter(since__gt=at).order_by("since").first()
    if following is None or closings_between(following.table_id, at, following.since).exists():
        return None
    # A stay that is known only from its rating began when the rating says, or a little before.
    is_noted = following.chips_in is not None or Click.objects.filter(seat=following).exists()
    return following if is_noted or following.since - at <= RATING_SLACK else None


def _only_stay(theirs: QuerySet[Seat], period: Period) -> Seat | None:
    """Their stay in the period, if they had only one. With two, a buy-in could belong to either."""
    during = theirs.filter(Q(until__gte=period.started_at) | Q(stage=Seat.Stage.PLAYING))
    later = begun_periods().filter(table=period.table_id, started_at__gt=period.started_at)
    if following := later.order_by("started_at").first():
        during = during.filter(since__lt=following.started_at)
    return during[0] if len(during) == 1 else None


# Gaming days and their shifts, which are created when a pit or a table first reaches them


def first_shift(on: date) -> Shift:
    """The first shift of a day, which is begun if it is new."""
    day = Day.objects.filter(date=on).first()
    if day is None:
        now = journal.current().now
        if on > latest_day(now):
            today = long_date(clock_day(now))
            raise Refused(f"By the clock the gaming day is {today}. {long_date(on)} cannot begin yet.")
        day = add_day(on)
    return day.shifts.order_by("position")[0]


def add_day(on: date) -> Day:
    patterns = list(ShiftPattern.objects.filter(active=True))
    if not patterns:
        raise Refused("The house has no shifts. A manager adds them under Set-up.")
    day = journal.add(Day(date=on))
    for position, pattern in enumerate(patterns):
        journal.add(Shift(day=day, position=position, name=pattern.name, starts=pattern.starts))
    return day


def next_shift(shift: Shift) -> Shift:
    return next_shift_today(shift) or first_shift(shift.day.date + timedelta(days=1))


def shift_due_at(moment: datetime) -> Shift:
    """The shift that is due at that time by the house's shift pattern. Its day is begun if it is new."""
    first = first_shift(clock_day(moment))
    return max([first, *shifts_due_by(moment)], key=lambda shift: shift.order)


# Adjustments


def move_adjustments(
    found: Iterable[tuple[Any, Shift]], instead: Mapping[Shift, Shift], *, cause: Record
) -> None:
    """Count each of these, as `queries.adjustments_in` gives them, in the shift that replaces its own."""
    for record, shift in {row.record: shift for row, shift in found}.items():
        journal.add(AdjustmentMove(record=record, shift=instead[shift], cause=cause))
        record_changed.send(None, record=record)


def move_adjustment(record: Record, shift: Shift, *, count: Record) -> None:
    """Count it in `shift`, where a count from paper shows that it belongs, and tell the managers."""
    was = adjustment_shift(record)
    # Only a manager changes a day that is signed off, and one has signed a count that is late.
    if shift != was and (count.is_late or (was.day.signed_off is None and shift.day.signed_off is None)):
        journal.add(AdjustmentMove(record=record, shift=shift, cause=count))
        record_changed.send(None, record=record)
        text = f"By the time on {count}, {record} ({record.table}) now counts in {shift}, not in {was}."
        notices.raise_exception("late_entry", text, record=record, shift=shift)
        revise([was, shift], cause=count)
