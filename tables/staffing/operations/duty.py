"""Reporting for duty, and everything else that is noted about a person's spell of work."""

from datetime import date, datetime, timedelta
from typing import Any

from casino.house.models import Staff, long_date
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.staffing.models import Duty, DutyNote
from tables.staffing.queries.duty import (
    EARLY_FOR_ROTA,
    FORGOTTEN_AFTER,
    LONGEST_SPELL,
    Status,
    awaited_duties,
    awaited_duty,
    clock_time,
    current_duties,
    current_duty,
    is_dated_ahead,
    is_forgotten,
    missed_duty,
    overlapping_duty,
    spell_of,
)


@operation(PIT_LEADERS)
def report_for_duty(
    ctx: OperationContext, *, staff: Staff, at: datetime | None = None, until: datetime | None = None
) -> Duty:
    at = _past_or_now(at, ctx.now)
    _require_off_duty(ctx, current_duty(staff), at)
    duty = awaited_duty(staff, at, within=EARLY_FOR_ROTA)
    _require_no_overlap(duty, at, ctx.now, field="at")
    return _report(ctx, duty, at, until)


@operation(PIT_LEADERS)
def report_several(ctx: OperationContext, *, staff: list[Staff]) -> list[Duty]:
    people, on_duty = list(dict.fromkeys(staff)), current_duties()
    for person in people:
        _require_off_duty(ctx, on_duty.get(person.pk), ctx.now)
    return [_report(ctx, duty, ctx.now) for duty in awaited_duties(people, ctx.now, within=EARLY_FOR_ROTA)]


def _require_off_duty(ctx: OperationContext, open_duty: Duty | None, at: datetime) -> None:
    if open_duty is None:
        return
    if not is_forgotten(open_duty, at) and not is_dated_ahead(open_duty, ctx.now):
        raise Refused(f"{open_duty.staff} has been on duty since {clock_time(spell_of(open_duty).starts)}.")
    close_forgotten(ctx, open_duty)


def _report(ctx: OperationContext, duty: Duty, at: datetime, until: datetime | None = None) -> Duty:
    until = _checked_end(until or duty.due_until, at, field="until")
    text = f"Reported at {clock_time(at)}"
    return _note(ctx, duty, text, status=Status.PRESENT, arrived_at=at, due_until=until, reported=True)


@operation(PIT_LEADERS)
def note_late(
    ctx: OperationContext, *, staff: Staff, expected: datetime, day: date | None = None, reason: str = ""
) -> Duty:
    """They have said when they will come. The break list leaves them out until then."""
    duty = missed_duty(staff, day, ctx.now)
    if not (duty.rostered_from or ctx.now) < expected < duty.due_until:
        span = f"{clock_time(duty.rostered_from or ctx.now)} and {clock_time(duty.due_until)}"
        raise Invalid(f"Give a time between {span}.", field="expected")
    text = f"Running late, expected at {clock_time(expected)}"
    return _note(ctx, duty, text, reason, status=Status.EXPECTED, due_from=expected)


@operation(PIT_LEADERS)
def note_absent(
    ctx: OperationContext, *, staff: Staff, sick: bool = False, day: date | None = None, reason: str = ""
) -> Duty:
    """They miss that day's spell: by default the one that is under way or, failing that, their next."""
    duty, status = missed_duty(staff, day, ctx.now), Status.SICK if sick else Status.ABSENT
    if duty.pk and duty.status == status:
        raise Refused(f"{staff} is already noted as {status.label.lower()}.")
    return _note(ctx, duty, status.label, reason, status=status, due_from=duty.rostered_from or duty.due_from)


@operation(PIT_LEADERS)
def send_home(
    ctx: OperationContext, *, staff: Staff, sick: bool = False, at: datetime | None = None, reason: str = ""
) -> Duty:
    """End their spell. Someone who was never seen to arrive is taken to have come when they were due."""
    return _send_home(ctx, staff, current_duty(staff), sick=sick, at=at, reason=reason)


def _send_home(
    ctx: OperationContext,
    staff: Staff,
    duty: Duty | None,
    *,
    sick: bool = False,
    at: datetime | None = None,
    reason: str = "",
) -> Duty:
    if duty and is_dated_ahead(duty, ctx.now):
        return close_forgotten(ctx, duty)
    if duty and at is None and is_forgotten(duty, ctx.now):
        due = f"{clock_time(duty.due_until)} on the gaming day of {long_date(duty.day)}"
        raise Invalid(
            f"{staff} was due to finish at {due}. Send them home with the time they left.", field="at"
        )
    # The clock may have been put back since they came.
    at = max(ctx.now, spell_of(duty).starts) if duty and at is None else _past_or_now(at, ctx.now)
    duty = duty or _under_way(staff, at)
    arrived = duty.arrived_at or duty.due_from
    if duty.arrived_at is None:
        if duty.pk and duty.status != Status.EXPECTED:
            raise Refused(f"{staff} is noted as {Status(duty.status).label.lower()}, so cannot go home.")
        if arrived > at or overlapping_duty(duty, arrived, at):
            raise Refused(f"{staff} is not on duty.")
    if at < arrived:
        raise Invalid(f"{staff} only came at {clock_time(arrived)}. Give a later time.", field="at")
    if at - arrived > LONGEST_SPELL:
        raise Invalid(f"{staff} came more than 24 hours before that. Give the time they left.", field="at")
    text, status = ("Went home sick", Status.SICK) if sick else ("Went home", Status.LEFT)
    return _note(
        ctx, duty, f"{text} at {clock_time(at)}", reason, status=status, arrived_at=arrived, left_at=at
    )


def _under_way(staff: Staff, at: datetime) -> Duty:
    duty = awaited_duty(staff, at, within=timedelta(0))
    due = duty if duty.pk or duty.rostered_from else awaited_duty(staff, at, within=LONGEST_SPELL)
    if due is not duty and due.rostered_from and due.day == duty.day:
        raise Refused(f"{staff} is not due until {clock_time(due.due_from)}. Note them as sick or absent.")
    return duty


@operation(PIT_LEADERS)
def send_several_home(ctx: OperationContext, *, staff: list[Staff]) -> list[Duty]:
    on_duty = current_duties()
    return [_send_home(ctx, person, on_duty.get(person.pk)) for person in dict.fromkeys(staff)]


@operation(PIT_LEADERS)
def change_finish(ctx: OperationContext, *, staff: Staff, until: datetime, reason: str = "") -> Duty:
    """They will stay on, or go early."""
    duty = current_duty(staff)
    if duty is None:
        raise Refused(f"{staff} has not reported for duty. Report them first.")
    _checked_end(until, spell_of(duty).starts, field="until")
    text = f"Finish: {clock_time(duty.due_until)} → {clock_time(until)}"
    return _note(ctx, duty, text, reason, due_until=until)


@operation(MANAGERS, pin=Pin.RECENT)
def correct_hours(
    ctx: OperationContext, *, duty: Duty, arrived: datetime, left: datetime, reason: str
) -> Duty:
    _require_correctable(duty, reason)
    _checked_end(_past_or_now(left, ctx.now, field="left"), arrived, field="left")
    if abs(arrived - duty.due_from) > LONGEST_SPELL:
        raise Invalid("That is more than a day from this spell. Check the date.", field="arrived")
    _require_no_overlap(duty, arrived, left, field="arrived")
    was = f"{clock_time(duty.arrived_at)}–{clock_time(duty.left_at)}"
    text = f"Hours: {was} → {clock_time(arrived)}–{clock_time(left)}"
    status = Status.SICK if duty.status == Status.SICK and duty.arrived_at else Status.LEFT
    return _note(ctx, duty, text, reason, status=status, arrived_at=arrived, left_at=left, reported=True)


@operation(MANAGERS, pin=Pin.RECENT)
def add_hours(
    ctx: OperationContext,
    *,
    staff: Staff,
    arrived: datetime,
    left: datetime,
    reason: str,
    day: date | None = None,
) -> Duty:
    """A spell that nobody noted at the time."""
    _past_or_now(arrived, ctx.now, field="arrived")
    duty = missed_duty(staff, day, ctx.now) if day else awaited_duty(staff, arrived, within=EARLY_FOR_ROTA)
    return correct_hours(ctx, duty=duty, arrived=arrived, left=left, reason=reason)


@operation(PIT_LEADERS, pin=Pin.RECENT)
def void_duty(ctx: OperationContext, *, duty: Duty, reason: str) -> Duty:
    """It was noted in error, and the rota stands again. Once a spell is over, this is for a manager."""
    _require_correctable(duty, reason)
    if ctx.now > duty.due_until + FORGOTTEN_AFTER and not ctx.by.holds(MANAGERS):
        raise Refused("That spell is over. Ask a manager to strike it out.")
    return _note(ctx, duty, "Struck out", reason, status=Status.VOID)


def close_forgotten(ctx: OperationContext, duty: Duty) -> Duty:
    """End a spell that was left open, from inside another operation."""
    why = "Noted by a wrong clock" if is_dated_ahead(duty, ctx.now) else "Never signed out"
    return _note(ctx, duty, f"{why}: the hours are unknown", status=Status.LEFT)


def _note(ctx: OperationContext, duty: Duty, text: str, reason: str = "", **changes: Any) -> Duty:
    if duty.pk:
        journal.put(duty, **changes)
    else:
        for name, value in changes.items():
            setattr(duty, name, value)
        journal.add(duty)
    journal.add(DutyNote(duty=duty, at=ctx.now, by=ctx.by, text=text, reason=reason.strip()))
    return duty


def _require_correctable(duty: Duty, reason: str) -> None:
    if duty.status == Status.VOID:
        raise Refused("That has been struck out.")
    require_reason(reason)


def _require_no_overlap(duty: Duty, start: datetime, end: datetime, *, field: str) -> None:
    if other := overlapping_duty(duty, start, end):
        span = f"{clock_time(other.arrived_at)} to {clock_time(other.left_at) if other.left_at else 'now'}"
        raise Invalid(f"{duty.staff} was on duty from {span}. Hours cannot count twice.", field=field)


def _past_or_now(at: datetime | None, now: datetime, field: str = "at") -> datetime:
    if at and at > now:
        raise Invalid("That time has not come yet.", field=field)
    return at or now


def _checked_end(end: datetime, start: datetime, *, field: str) -> datetime:
    if not timedelta(0) < end - start <= LONGEST_SPELL + EARLY_FOR_ROTA:
        raise Invalid(f"Give a time after {clock_time(start)}, and within a day of it.", field=field)
    return end
