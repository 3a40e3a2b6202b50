"""Checking a PIN. It is slow on purpose, so it happens before the write lock is taken."""

from datetime import datetime

from django.db.models import F

from casino.house import hashing
from casino.house.models import Account, Staff
from casino.house.models.people import MAX_PIN_MISSES
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.acts import Signer
from casino.refusals import Forbidden


class WrongPin(Forbidden):
    code = "wrong_pin"


def check_pin(staff: Staff, pin: str, *, now: datetime, field: str = "signer") -> Signer:
    """A miss is counted in a transaction of its own, so it stays counted when the form is refused."""
    account = Account.objects.select_related("staff").get(staff=staff)
    staff = account.staff
    if not staff.active:
        raise Forbidden(f"{staff} has been switched off and cannot sign.", field=field)
    if not hashing.pin_is_usable(account.pin_hash):
        raise WrongPin(f"{staff} has no PIN yet. A manager lets them choose one, under Set-up.", field=field)
    if account.pin_locked:
        raise _locked(staff, field)
    if not hashing.pin_matches(pin, account.pin_hash):
        raise _count_miss(account, now=now, field=field)
    # Read again: guesses sent side by side must not get past a lock that fell in the meantime.
    mine = Account.objects.filter(pk=account.pk, pin_misses__lt=MAX_PIN_MISSES)
    misses = mine.values_list("pin_misses", flat=True).first()
    if misses is None:
        raise _locked(staff, field)
    if misses:
        mine.update(pin_misses=0)
    return Signer(staff)


def _count_miss(account: Account, *, now: datetime, field: str) -> WrongPin:
    staff = account.staff
    with journal.writing("lock_pin", by=staff, now=now):
        Account.objects.filter(pk=account.pk).update(pin_misses=F("pin_misses") + 1)
        account.refresh_from_db(fields=["pin_misses"])
        if account.pin_misses == MAX_PIN_MISSES:
            notices.log_change(staff, f"PIN locked after {MAX_PIN_MISSES} wrong tries")
            notices.alert("pin_locked", f"The PIN of {staff} is locked after wrong tries.", to=MANAGERS)
    if account.pin_locked:
        return _locked(staff, field)
    left = MAX_PIN_MISSES - account.pin_misses
    tries = "1 try" if left == 1 else f"{left} tries"
    return WrongPin(f"That is not the PIN of {staff}. {tries} left before it locks.", field=field)


def _locked(staff: Staff, field: str) -> WrongPin:
    advice = "A manager can free it, or they can with their password under My account."
    return WrongPin(f"The PIN of {staff} is locked. {advice}", field=field)
