"""The practice casino's shared PIN and password, and when it is safe to offer them."""

from functools import cache

from django.conf import settings

from casino.house.models import House, Staff
from casino.house.roles import Role
from casino.records.operations import OperationContext
from office.accounts import operations
from office.accounts.credentials import Credentials, Secret, hashed
from tables.floor.models import Pit

PIN = "1234"
PASSWORD = "practice-casino"


def is_demo() -> bool:
    """Only a practice house served by `pitbook demo`. Either alone must not open the one-tap sign-in."""
    house = House.find()
    return bool(settings.SERVING_DEMO and house and house.practice)


@cache
def credentials() -> Credentials:
    return hashed(password=PASSWORD, pin=PIN)


def enrol(ctx: OperationContext, staff: Staff, chosen: Credentials | None = None) -> None:
    """Give a person their credentials as usual: a manager issues a link, and they use it."""
    secret = Secret()
    operations.invite(ctx, staff=staff, secret=secret)
    operations.accept_invitation(secret=secret, credentials=chosen or credentials(), now=ctx.now)


def staff_by_role() -> list[tuple[Role, Staff]]:
    """One person for each role: whoever runs a pit now, or else the holder with the lowest number."""
    if not is_demo():
        return []
    in_charge = set(Pit.objects.values_list("boss", flat=True))
    able = [each for each in Staff.objects.select_related("account") if each.account.is_active]
    staff = sorted(able, key=lambda person: person.pk not in in_charge)
    found = [(role, next((person for person in staff if role in person.roles), None)) for role in Role]
    return [(role, person) for role, person in found if person]
