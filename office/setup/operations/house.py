"""The house itself, and its shifts."""

from datetime import datetime, time
from functools import cache
from typing import Any, TypedDict, Unpack
from zoneinfo import available_timezones

from casino.house.models import House, Invitation, ShiftPattern, Staff
from casino.house.roles import MANAGERS, Role
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules.money import NUMBER_FORMATS
from office.accounts import operations as accounts
from office.accounts.credentials import Credentials
from office.setup.operations import changes
from office.setup.operations.changes import words
from office.setup.operations.staff import enter

MAX_SHIFTS = 6

_HOUSE: changes.Wording = {
    "name": ("Name", words),
    "time_zone": ("Time zone", words),
    "number_format": ("Number format", words),
    "paper": ("Paper", words),
    "signers": ("Signers", lambda code: House.Signers(code).label.partition(":")[0]),
    "slips_in_box": ("Slips go into the drop box", words),
    "rolling_float": ("Rolling floats", words),
}
_SHIFT: changes.Wording = {"name": ("Name", words), "starts": ("Starts", words)}


class Settings(TypedDict, total=False):
    name: str
    time_zone: str
    number_format: str
    paper: str
    signers: str
    slips_in_box: bool
    rolling_float: bool


class ShiftChanges(TypedDict, total=False):
    name: str
    starts: time
    active: bool


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory", "posixrules"})


def found_house(
    *,
    manager_number: str,
    manager_name: str,
    credentials: Credentials,
    now: datetime,
    practice: bool = False,
    **settings: Unpack[Settings],
) -> Staff:
    """Make the house and its first casino manager, who can then do all the rest."""
    with journal.writing("found_house", by=None, now=now):
        if House.objects.exists():
            raise Refused("This casino has already been set up. Sign in instead.")
        if not (credentials.password_hash and credentials.pin_hash):
            raise Invalid("The first casino manager needs both a password and a PIN.")
        house = journal.add(
            House(id=1, practice=practice, **_checked({"name": "", "time_zone": "", **settings}))
        )
        notices.log_change("House", f"Set up as {house}, in {house.time_zone}")
        manager = enter(number=manager_number, name=manager_name, roles={Role.CASINO_MANAGER})
        accounts.store_credentials(manager, credentials, how="at first start")
        Invitation.objects.filter(staff=None).delete()
        manager.refresh_from_db()
        return manager


@operation(MANAGERS, pin=Pin.RECENT)
def change_house(ctx: OperationContext, **settings: Unpack[Settings]) -> House:
    return changes.apply(House.get(), _checked({**settings}), _HOUSE, subject="House")


def _checked(settings: dict[str, Any]) -> dict[str, Any]:
    if "name" in settings:
        settings["name"] = changes.tidy(settings["name"], field="name", most=80)
    if settings.get("time_zone", "UTC") not in time_zones():
        raise Invalid("Choose a time zone by its city, like Europe/London.", field="time_zone")
    offered = {
        "number_format": [*NUMBER_FORMATS],
        "paper": House.Paper.values,
        "signers": House.Signers.values,
    }
    for name in offered.keys() & settings.keys():
        settings[name] = changes.one_of(settings[name], offered[name], field=name)
    return settings


@operation(MANAGERS, pin=Pin.RECENT)
def add_shift(ctx: OperationContext, *, name: str, starts: time, begins_day: bool = False) -> ShiftPattern:
    """The first one added begins the gaming day. A day that has begun keeps the shifts that it had."""
    name, starts = changes.label(name, field="name", most=30), _to_the_minute(starts)
    _require_slot(name, starts, list(ShiftPattern.objects.filter(active=True)))
    shift = journal.add(ShiftPattern(position=ShiftPattern.objects.count(), name=name, starts=starts))
    notices.log_change(f"Shift {name}", f"Added, from {words(starts)}")
    return _arrange(shift, begins_day)


@operation(MANAGERS, pin=Pin.RECENT)
def change_shift(
    ctx: OperationContext, *, shift: ShiftPattern, begins_day: bool = False, **wanted: Unpack[ShiftChanges]
) -> ShiftPattern:
    others = list(ShiftPattern.objects.filter(active=True).exclude(pk=shift.pk))
    wanted["name"] = changes.label(wanted.get("name", shift.name), field="name", most=30)
    wanted["starts"] = _to_the_minute(wanted.get("starts", shift.starts))
    if wanted.get("active", shift.active):
        _require_slot(wanted["name"], wanted["starts"], others)
    elif not others:
        raise Refused("A gaming day needs a shift. Add another before you switch this off.", field="active")
    changes.apply(shift, wanted, _SHIFT, subject=f"Shift {shift}")
    return _arrange(shift, begins_day and shift.active)


def _to_the_minute(starts: time) -> time:
    if starts != time(starts.hour, starts.minute):
        raise Invalid("Give hours and minutes on the house's clock, like 22:00.", field="starts")
    return starts


def _require_slot(name: str, starts: time, others: list[ShiftPattern]) -> None:
    changes.require_room(len(others), MAX_SHIFTS, "shifts")
    changes.require_new(name, (other.name for other in others), noun="shift", field="name")
    for other in others:
        if other.starts == starts:
            raise Refused(f"{other} already starts at {words(starts)}. Choose another time.", field="starts")


def _arrange(shift: ShiftPattern, begins_day: bool) -> ShiftPattern:
    """Put the shifts in the order in which the clock reaches them from the day's first."""
    patterns = [shift if row.pk == shift.pk else row for row in ShiftPattern.objects.all()]
    first = next(row for row in patterns if row.active)
    if begins_day and first is not shift:
        first = shift
        notices.log_change(f"Shift {shift}", f"Now begins the gaming day, at {words(shift.starts)}")
    patterns.sort(key=lambda row: (not row.active, row.starts < first.starts, row.starts))
    moving = [(place, row) for place, row in enumerate(patterns) if row.position != place]
    # Positions are unique, so those that move stand aside first.
    for offset in (len(patterns), 0):
        for place, row in moving:
            journal.put(row, position=place + offset)
    return shift
