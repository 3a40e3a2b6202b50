"""The house itself: its first start, its settings and its shifts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from typing import Any, TypedDict, Unpack

from django.urls import reverse
from django.utils import timezone

from casino.house.models import PIN_LENGTHS, Currency, House, Invitation, ShiftPattern, Staff
from casino.house.roles import MANAGERS, Role
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules.money import NUMBER_FORMATS
from floats.ledger.queries import desk_day
from floats.tax.queries import check_reporting_currency
from floats.tills.operations.setup import set_desk_limits
from office.accounts import operations as accounts
from office.accounts.credentials import Credentials, Secret
from office.setup.operations import changes, chips, floor, staff
from office.setup.operations.changes import show_value
from office.setup.queries import require_first_start_link, time_zones
from tables.players.operations.cash_log import count_others_towards

MAX_SHIFTS = 6
FIRST_PIT = "Main"

_SIGNERS: dict[str, str] = {
    House.Signers.MANUAL: "Standard",
    House.Signers.INDEPENDENT: "Independent",
    House.Signers.SMALL: "Small house",
}
_HOUSE: changes.LogLabels = {
    "name": ("Name", show_value),
    "time_zone": ("Time zone", show_value),
    "number_format": ("Number format", show_value),
    "paper": ("Paper", show_value),
    "signers": ("Signers", lambda code: _SIGNERS[code]),
    "slips_in_box": ("Slips go into the drop box", show_value),
    "rolling_float": ("Rolling floats", show_value),
    "sheets_stand_signed": ("Agreeing closing sheets stand as signed", lambda is_on: show_value(bool(is_on))),
    "pin_length": ("Digits in every PIN", lambda digits: str(digits or "any")),
    "reporting_currency": ("Reporting currency", show_value),
    "licence_number": ("Licence number", show_value),
    "tax_number": ("Tax number", show_value),
}
_SHIFT: changes.LogLabels = {"name": ("Name", show_value), "starts": ("Starts", show_value)}


class Settings(TypedDict, total=False):
    name: str
    time_zone: str
    number_format: str
    paper: str
    signers: str
    slips_in_box: bool
    rolling_float: bool
    sheets_stand_signed: bool
    pin_length: int | None
    reporting_currency: Currency | None
    licence_number: str
    tax_number: str


class ShiftChanges(TypedDict, total=False):
    name: str
    starts: time
    active: bool


@dataclass(frozen=True)
class FirstStart:
    """Rows are keyed by the prefix of their fields, so that a refusal can point at the one that is wrong."""

    settings: Settings
    manager_number: str
    manager_name: str
    credentials: Credentials
    # (name, starts). The first begins the gaming day.
    shifts: Mapping[str, tuple[str, time]]
    # (a preset's code, how many tables by game)
    currencies: Mapping[str, tuple[str, Mapping[str, int]]]
    # (staff number, name, role)
    team: Mapping[str, tuple[str, str, str]]
    # For a row of `currencies`: the sum above which a manager signs at the cash desk.
    desk_limits: Mapping[str, Decimal] = field(default_factory=dict)


def issue_first_start_link() -> str:
    """The path of a fresh one-time link to the first-start page. Earlier ones stop working."""
    if House.objects.exists():
        raise Refused("This casino has already been set up.")
    secret = Secret()
    Invitation.objects.filter(staff=None).delete()
    Invitation.objects.create(digest=secret.digest, expires_at=timezone.now() + accounts.LINK_LIFE)
    return reverse("first-start", args=[secret.text])


def first_start(plan: FirstStart, *, secret: Secret, now: datetime) -> Staff:
    """From an empty home to a house with tables, whole or not at all. Gives the first manager."""
    with journal.writing("first_start", by=None, now=now) as entry:
        require_first_start_link(secret, now=now)
        manager = found_house(
            manager_number=plan.manager_number,
            manager_name=plan.manager_name,
            credentials=plan.credentials,
            now=now,
            **plan.settings,
        )
        entry.by = manager
        _add_first_rows(OperationContext(manager, now=now), plan)
        return manager


def _add_first_rows(ctx: OperationContext, plan: FirstStart) -> None:
    for row, (name, starts) in plan.shifts.items():
        with _field_prefix(row):
            add_shift(ctx, name=name, starts=starts)
    pit = floor.add_pit(ctx, name=FIRST_PIT)
    for row, (code, tables) in plan.currencies.items():
        with _field_prefix(row):
            currency = chips.add_preset_currency(ctx, code=code)
            if House.get().reporting_currency is None:
                change_house(ctx, reporting_currency=currency)
            if row in plan.desk_limits:
                set_desk_limits(ctx, currency=currency, manager_above=plan.desk_limits[row])
            for game in (game for game, number in tables.items() for _ in range(number)):
                floor.add_preset_table(ctx, pit=pit, game=game, currency=currency)
    for row, (number, name, role) in plan.team.items():
        with _field_prefix(row):
            staff.add_staff(ctx, number=number, name=name, roles={role})


@contextmanager
def _field_prefix(row: str) -> Iterator[None]:
    """Point a refusal at this row's field on the first-start page."""
    try:
        yield
    except Refused as refusal:
        refusal.field = f"{row}_{refusal.field}"
        raise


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
        chosen = _clean_settings({"name": "", "time_zone": "", "sheets_stand_signed": True, **settings})
        house = journal.add(House(id=1, practice=practice, **chosen))
        notices.log_change("House", f"Set up as {house}, in {house.time_zone}")
        manager = staff.create_staff(number=manager_number, name=manager_name, roles={Role.CASINO_MANAGER})
        accounts.store_credentials(manager, credentials, how="at first start")
        Invitation.objects.filter(staff=None).delete()
        manager.refresh_from_db()
        return manager


@operation(MANAGERS, pin=Pin.RECENT)
def change_house(ctx: OperationContext, **settings: Unpack[Settings]) -> House:
    house = House.get()
    if (currency := settings.get("reporting_currency", house.reporting_currency)) != house.reporting_currency:
        check_reporting_currency(currency, desk_day(ctx.now))
        if currency:
            count_others_towards(currency)
    if not (house.sheets_stand_signed or settings.get("sheets_stand_signed")):
        settings.pop("sheets_stand_signed", None)
    return changes.apply(house, _clean_settings({**settings}), _HOUSE, subject="House")


def _clean_settings(settings: dict[str, Any]) -> dict[str, Any]:
    if "name" in settings:
        settings["name"] = changes.clean_text(settings["name"], field="name", most=80)
    for name in settings.keys() & {"licence_number", "tax_number"}:
        text = settings[name].strip()
        settings[name] = changes.clean_text(text, field=name, most=40) if text else None
    if settings.get("time_zone", "UTC") not in time_zones():
        raise Invalid("Choose a time zone by its city, like Europe/London.", field="time_zone")
    if settings.get("pin_length") not in (None, *PIN_LENGTHS):
        raise Invalid(f"A PIN is {PIN_LENGTHS[0]} to {PIN_LENGTHS[-1]} digits.", field="pin_length")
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
    name, starts = changes.clean_name(name, field="name", most=30), _to_the_minute(starts)
    _require_free_name_and_start(name, starts, list(ShiftPattern.objects.filter(active=True)))
    shift = journal.add(ShiftPattern(position=ShiftPattern.objects.count(), name=name, starts=starts))
    notices.log_change(f"Shift {name}", f"Added, from {show_value(starts)}")
    return _reorder_shifts(shift, begins_day)


@operation(MANAGERS, pin=Pin.RECENT)
def change_shift(
    ctx: OperationContext, *, shift: ShiftPattern, begins_day: bool = False, **wanted: Unpack[ShiftChanges]
) -> ShiftPattern:
    others = list(ShiftPattern.objects.filter(active=True).exclude(pk=shift.pk))
    wanted["name"] = changes.clean_name(wanted.get("name", shift.name), field="name", most=30)
    wanted["starts"] = _to_the_minute(wanted.get("starts", shift.starts))
    if wanted.get("active", shift.active):
        _require_free_name_and_start(wanted["name"], wanted["starts"], others)
    elif not others:
        raise Refused("A gaming day needs a shift. Add another before you switch this off.", field="active")
    changes.apply(shift, wanted, _SHIFT, subject=f"Shift {shift}")
    return _reorder_shifts(shift, begins_day and shift.active)


def _to_the_minute(starts: time) -> time:
    if starts != time(starts.hour, starts.minute):
        raise Invalid("Give hours and minutes on the house's clock, like 22:00.", field="starts")
    return starts


def _require_free_name_and_start(name: str, starts: time, others: list[ShiftPattern]) -> None:
    changes.require_room(len(others), MAX_SHIFTS, "shifts")
    changes.require_new(name, (other.name for other in others), noun="shift", field="name")
    for other in others:
        if other.starts == starts:
            raise Refused(
                f"{other} already starts at {show_value(starts)}. Choose another time.", field="starts"
            )


def _reorder_shifts(shift: ShiftPattern, begins_day: bool) -> ShiftPattern:
    """Put the shifts in the order in which the clock reaches them from the day's first."""
    patterns = [shift if row.pk == shift.pk else row for row in ShiftPattern.objects.all()]
    first = next(row for row in patterns if row.active)
    if begins_day and first is not shift:
        first = shift
        notices.log_change(f"Shift {shift}", f"Now begins the gaming day, at {show_value(shift.starts)}")
    patterns.sort(key=lambda row: (not row.active, row.starts < first.starts, row.starts))
    moving = [(position, row) for position, row in enumerate(patterns) if row.position != position]
    # Positions are unique, so those that move take a temporary one first.
    for offset in (len(patterns), 0):
        for position, row in moving:
            journal.put(row, position=position + offset)
    return shift
