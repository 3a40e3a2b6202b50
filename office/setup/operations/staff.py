"""Staff and their roles."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from casino.house.models import Staff
from casino.house.roles import CASINO_MANAGERS, MANAGERS, SENIOR, STAFF_ROLES, Role, Roles
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Forbidden, Invalid, Refused
from floats.tips.operations import note_former_roles
from office.accounts import operations as accounts
from office.setup.operations import changes

MAX_IMPORT = 2000

_STAFF: changes.LogLabels = {
    "name": ("Name", changes.show_value),
    "role_codes": ("Roles", lambda codes: Staff(role_codes=codes).role_names),
}


@dataclass(frozen=True)
class Person:
    """One line of a staff list."""

    number: str
    name: str
    roles: Roles

    @property
    def role_names(self) -> str:
        return Staff(role_codes=" ".join(self.roles)).role_names


def check_number(number: str) -> str:
    number = number.strip()
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9._-]{0,19}", number):
        raise Invalid(
            "A staff number is up to 20 letters and digits, with . _ or - between them, like 0417 or D-12.",
            field="number",
        )
    return number


def check_grant(by: Staff, roles: Roles) -> None:
    if roles & SENIOR and not by.holds(CASINO_MANAGERS):
        whose = "a manager's" if roles & MANAGERS else "the compliance officer's"
        raise Forbidden(f"Only a casino manager gives or takes away {whose} role.", field="roles")


def create_staff(*, number: str, name: str, roles: Collection[str]) -> Staff:
    """Runs inside an operation, which has checked who is asking."""
    number = check_number(number)
    if other := Staff.objects.filter(number__iexact=number).first():
        left = "" if other.active else ", who has left. A number is never given twice"
        raise Refused(f"Staff number {number} belongs to {other.name}{left}.", field="number")
    return _create_unchecked(number, name, roles)


def _create_unchecked(number: str, name: str, roles: Collection[str]) -> Staff:
    name = changes.clean_text(name, field="name", most=80)
    staff = journal.add(Staff(number=number, name=name, role_codes=_codes(roles)))
    accounts.open_account(staff)
    notices.log_change(staff, f"Added as {staff.role_names.lower()}")
    return staff


@operation(MANAGERS, pin=Pin.RECENT)
def add_staff(ctx: OperationContext, *, number: str, name: str, roles: Collection[str]) -> Staff:
    check_grant(ctx.by, frozenset(roles))
    return create_staff(number=number, name=name, roles=roles)


def already_entered(person: Person, known: Mapping[str, Staff]) -> bool:
    """An import only adds. It never renames a person who has signed, or changes what they may do."""
    staff = known.get(person.number.casefold())
    if staff and not staff.active:
        raise Refused(f"{staff} has left. Switch them on under Staff, or delete the row.")
    if staff and (staff.name.casefold(), staff.roles) != (person.name.casefold(), person.roles):
        raise Refused(
            f"Staff number {staff.number} is already {staff.name}, {staff.role_names.lower()}. "
            "Change that under Staff, or correct the row."
        )
    return staff is not None


@operation(MANAGERS, pin=Pin.RECENT)
def import_staff(ctx: OperationContext, *, people: Sequence[Person]) -> list[Staff]:
    """Add everyone on the list who is new, or nobody."""
    if len(people) > MAX_IMPORT:
        raise Invalid(f"One import takes {MAX_IMPORT:,} people. Split the list.")
    known = {staff.number.casefold(): staff for staff in Staff.objects.all()}
    added = []
    for person in people:
        person = replace(person, number=check_number(person.number))
        if not already_entered(person, known):
            check_grant(ctx.by, person.roles)
            added.append(_create_unchecked(person.number, person.name, person.roles))
            known[person.number.casefold()] = added[-1]
    return added


@operation(MANAGERS, pin=Pin.EACH_TIME)
def change_staff(
    ctx: OperationContext,
    *,
    staff: Staff,
    name: str | None = None,
    roles: Collection[str] | None = None,
    active: bool | None = None,
) -> Staff:
    """Switching a leaver off ends their password, PIN, tokens and sign-ins at once."""
    if Role.VISITOR in staff.roles:
        raise Refused(f"{staff} is a visitor. End the visit, or admit them again, under Inspection.")
    after = Staff(
        name=staff.name if name is None else changes.clean_text(name, field="name", most=80),
        role_codes=staff.role_codes if roles is None else _codes(roles),
        active=staff.active if active is None else active,
    )
    # Switching someone on or off gives or takes away every role that they have.
    moved = staff.roles ^ after.roles if staff.active == after.active else staff.roles | after.roles
    check_grant(ctx.by, moved)
    if staff.holds(CASINO_MANAGERS) and not after.holds(CASINO_MANAGERS):
        _require_another_casino_manager(staff)
    if moved & SENIOR:
        # A link that a duty manager issued for a dealer must not open a manager's account.
        accounts.cancel_links(staff)
    if staff.active and not after.active:
        accounts.close_account(staff)
    if after.roles != staff.roles:
        note_former_roles(staff)
    wanted = {"name": after.name, "role_codes": after.role_codes, "active": after.active}
    return changes.apply(staff, wanted, _STAFF, subject=staff)


def _codes(roles: Collection[str]) -> str:
    if not roles:
        raise Invalid("Give at least one role.", field="roles")
    for role in roles:
        changes.one_of(role, STAFF_ROLES, field="roles")
    return " ".join(role for role in Role.values if role in roles)


def _require_another_casino_manager(staff: Staff) -> None:
    others = Staff.objects.filter(active=True, role_codes__contains=Role.CASINO_MANAGER).exclude(pk=staff.pk)
    if not any(other.account.has_usable_password() for other in others.select_related("account")):
        raise Refused(
            f"{staff} is the last casino manager who can sign in. "
            "Give another person that role, and let them choose a password, first."
        )
