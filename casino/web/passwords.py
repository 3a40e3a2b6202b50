"""Checking a password. Every check, wherever it is asked for, counts towards the same lock-out."""

from copy import copy
from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth import authenticate
from django.db.models import Sum
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from casino.house.models import Account, Staff
from casino.refusals import Forbidden, Refused
from casino.web.access import staff_of

# On a local network a device can take any address it likes, and each address has tries of its own.
MOST_MISSES_ANYWHERE = 50
EACH_CODE_ONCE = "A code works once: if you have just used it, wait for the next."


class WrongPassword(Forbidden):
    code = "wrong_password"


class LockedOut(Refused):
    status = 429
    code = "locked_out"


def check(request: HttpRequest, number: str, password: str, code: str = "") -> Account | None:
    cool_off = timedelta(hours=settings.AXES_COOLOFF_TIME)
    wait = (
        f"for {cool_off.seconds // 60} minutes. Wait, or ask a manager for a link to choose a new password."
    )
    now, attempts = timezone.now(), AccessAttempt.objects.filter(username=number)
    # Misses timed by a clock that has since been put back count from now, and not until it catches up.
    if (ahead := attempts.filter(attempt_time__gt=now)).exists():
        ahead.update(attempt_time=now)
    misses = attempts.filter(attempt_time__gte=now - cool_off)
    if misses.aggregate(all=Sum("failures_since_start", default=0))["all"] >= MOST_MISSES_ANYWHERE:
        raise LockedOut(
            f"After wrong tries from several devices, staff number {number} cannot sign in {wait}"
        )
    # The lock-out stores the fields of a failed request, and here they may hold a new PIN or password.
    bare: Any = copy(request)
    bare.GET = bare.POST = QueryDict()
    account = authenticate(bare, username=number, password=password, totp_token=code)
    if getattr(bare, "axes_locked_out", False):
        tries = settings.AXES_FAILURE_LIMIT
        raise LockedOut(f"After {tries} wrong tries, staff number {number} cannot sign in from here {wait}")
    return account if isinstance(account, Account) else None


def confirm(request: HttpRequest, password: str, code: str = "") -> Staff:
    """Screens are shared, so being signed in is not enough to change an account."""
    staff = staff_of(request)
    if check(request, staff.number, password, code):
        return staff
    if staff.account.has_two_step:
        raise WrongPassword(f"That is not your password and code. {EACH_CODE_ONCE}", field="password")
    raise WrongPassword("That is not your password.", field="password")
