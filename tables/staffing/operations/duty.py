"""Reporting for duty, and everything else that is noted about a person's spell of work."""

from datetime import date, datetime, timedelta

from casino.house.models import Staff
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records.acts import Act, operation
from casino.refusals import Invalid, Refused
from tables.staffing.models import Duty
from tables.staffing.operations.noting import (
    EARLY_FOR_ROTA,
    FORGOTTEN,
    LONGEST_SPELL,
    Status,
    after,
    awaited,
    clock,
    missed,
    note,
    overlapping,
    past,
    present,
    require_clear,
    require_standing,
)
from tables.staffing.spells import spell_of


@operation(PIT_LEADERS)
def report_for_duty(
    act: Act, *, staff: Staff, at: datetime | None = None, until: datetime | None = None
) -> Duty:
    at = past(at, act.now)
    if (open_duty := present(staff)) is not None:
        if at < open_duty.due_until + FORGOTTEN:
            raise Refused(f"{staff} has been on duty since {clock(spell_of(open_duty).starts)}.")
        note(act, open_duty, "Never signed out: the hours are unknown", status=Status.LEFT)
    duty = awaited(staff, at, within=EARLY_FOR_ROTA)
    until = after(until or duty.due_until, at, field="until")
    require_clear(duty, at, act.now, field="at")
    text = f"Reported at {clock(at)}"
    return note(act, duty, text, status=Status.PRESENT, arrived_at=at, due_until=until, reported=True)


@operation(PIT_LEADERS)
def report_several(act: Act, *, staff: list[Staff]) -> list[Duty]:
    return [report_for_duty(act, staff=person) for person in dict.fromkeys(staff)]


@operation(PIT_LEADERS)
def note_late(
    act: Act, *, staff: Staff, expected: datetime, day: date | None = None, reason: str = ""
) -> Duty:
    """They have said when they will come. The break list leaves them out until then."""
    duty = missed(staff, day, act.now)
    if not (duty.rostered_from or act.now) < expected < duty.due_until:
        span = f"{clock(duty.rostered_from or act.now)} and {clock(duty.due_until)}"
        raise Invalid(f"Give a time between {span}.", field="expected")
    text = f"Running late, expected at {clock(expected)}"
    return note(act, duty, text, reason, status=Status.EXPECTED, due_from=expected)


@operation(PIT_LEADERS)
def note_absent(
    act: Act, *, staff: Staff, sick: bool = False, day: date | None = None, reason: str = ""
) -> Duty:
    """They miss that day's spell: by default the one that is under way or, failing that, their next."""
    duty, status = missed(staff, day, act.now), Status.SICK if sick else Status.ABSENT
    if duty.pk and duty.status == status:
        raise Refused(f"{staff} is already noted as {status.label.lower()}.")
    return note(act, duty, status.label, reason, status=status, due_from=duty.rostered_from or duty.due_from)


@operation(PIT_LEADERS)
def send_home(
    act: Act, *, staff: Staff, sick: bool = False, at: datetime | None = None, reason: str = ""
) -> Duty:
    """End their spell. Someone who was never seen to arrive is taken to have come when they were due."""
    at = past(at, act.now)
    duty = present(staff) or awaited(staff, at, within=timedelta(0))
    arrived = duty.arrived_at or duty.due_from
    if duty.arrived_at is None:
        if duty.pk and duty.status != Status.EXPECTED:
            raise Refused(f"{staff} is noted as {Status(duty.status).label.lower()}, so cannot go home.")
        if arrived > at or overlapping(duty, arrived, at):
            raise Refused(f"{staff} is not on duty.")
    if at < arrived:
        raise Invalid(f"{staff} only came at {clock(arrived)}. Give a later time.", field="at")
    if at - arrived > LONGEST_SPELL:
        raise Invalid(f"{staff} came more than 24 hours before that. Give the time they left.", field="at")
    text, status = ("Went home sick", Status.SICK) if sick else ("Went home", Status.LEFT)
    return note(act, duty, f"{text} at {clock(at)}", reason, status=status, arrived_at=arrived, left_at=at)


@operation(PIT_LEADERS)
def send_several_home(act: Act, *, staff: list[Staff]) -> list[Duty]:
    return [send_home(act, staff=person) for person in dict.fromkeys(staff)]


@operation(PIT_LEADERS)
def change_finish(act: Act, *, staff: Staff, until: datetime, reason: str = "") -> Duty:
    """They will stay on, or go early."""
    duty = present(staff)
    if duty is None:
        raise Refused(f"{staff} has not reported for duty. Report them first.")
    after(until, spell_of(duty).starts, field="until")
    text = f"Finish: {clock(duty.due_until)} → {clock(until)}"
    return note(act, duty, text, reason, due_until=until)


@operation(MANAGERS)
def correct_hours(act: Act, *, duty: Duty, arrived: datetime, left: datetime, reason: str) -> Duty:
    require_standing(duty, reason)
    after(past(left, act.now, field="left"), arrived, field="left")
    if abs(arrived - duty.due_from) > LONGEST_SPELL:
        raise Invalid("That is more than a day from this spell. Check the date.", field="arrived")
    require_clear(duty, arrived, left, field="arrived")
    text = f"Hours: {clock(duty.arrived_at)}–{clock(duty.left_at)} → {clock(arrived)}–{clock(left)}"
    status = Status.SICK if duty.status == Status.SICK and duty.arrived_at else Status.LEFT
    return note(act, duty, text, reason, status=status, arrived_at=arrived, left_at=left, reported=True)


@operation(MANAGERS)
def add_hours(
    act: Act, *, staff: Staff, arrived: datetime, left: datetime, reason: str, day: date | None = None
) -> Duty:
    """A spell that nobody noted at the time."""
    past(arrived, act.now, field="arrived")
    duty = missed(staff, day, act.now) if day else awaited(staff, arrived, within=EARLY_FOR_ROTA)
    return correct_hours(act, duty=duty, arrived=arrived, left=left, reason=reason)


@operation(PIT_LEADERS)
def void_duty(act: Act, *, duty: Duty, reason: str) -> Duty:
    """It was noted in error, and the rota stands again. Once a spell is over, this is for a manager."""
    require_standing(duty, reason)
    if act.now > duty.due_until + FORGOTTEN and not act.by.holds(MANAGERS):
        raise Refused("That spell is over. Ask a manager to strike it out.")
    return note(act, duty, "Struck out", reason, status=Status.VOID)
