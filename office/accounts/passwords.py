"""Checking a password. Every check, wherever it is asked for, counts towards the same lock-out."""

from copy import copy
from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.http import HttpRequest, QueryDict

from casino.house.access import staff_of
from casino.house.models import Account
from casino.refusals import Forbidden, Refused
from office.accounts.credentials import Owner


class WrongPassword(Forbidden):
    code = "wrong_password"


class LockedOut(Refused):
    status = 429
    code = "locked_out"


def check(request: HttpRequest, number: str, password: str) -> Account | None:
    # The lock-out stores the fields of a failed request, and here they may hold a new PIN or password.
    bare: Any = copy(request)
    bare.GET = bare.POST = QueryDict()
    account = authenticate(bare, username=number, password=password)
    if getattr(bare, "axes_locked_out", False):
        minutes = round(settings.AXES_COOLOFF_TIME * 60)
        raise LockedOut(
            f"After {settings.AXES_FAILURE_LIMIT} wrong passwords, staff number {number} cannot sign in "
            f"from here for {minutes} minutes. Wait, or ask a manager for a link to choose a new password."
        )
    return account if isinstance(account, Account) else None


def owner(request: HttpRequest, password: str) -> Owner:
    """Screens are shared, so being signed in is not enough to change an account."""
    staff = staff_of(request)
    if check(request, staff.number, password) is None:
        raise WrongPassword("That is not your password.", field="password")
    return Owner(staff)
