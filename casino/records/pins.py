"""Checking a PIN, and telling others when one that was reset is used.

The check is slow on purpose, so it happens before the write lock is taken.
"""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import OperationalError
from django.db.models import F
from django.utils.translation import ngettext

from casino import faults
from casino.house import hashing, rows
from casino.house.models import MAX_PIN_MISSES, Account, Reset, Staff
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, OVERSIGHT
from casino.records import cells, journal, notices
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Forbidden

log = logging.getLogger(__name__)
RESET_MENTIONED_FOR = timedelta(days=7)


class WrongPin(Forbidden):
    code = "wrong_pin"


def check_pin(staff: Staff, pin: str, *, now: datetime, field: str = "signer") -> Signer:
    """Nothing is answered until the try has been saved, so a full disk gives away no PIN."""
    account = Account.objects.select_related("staff").get(staff=staff)
    staff = account.staff
    if not staff.active:
        raise Forbidden(f"{staff} has been switched off and cannot sign.", field=field)
    if not hashing.pin_is_usable(account.pin_hash):
        raise WrongPin(f"{staff} has no PIN yet. A manager lets them choose one, under Set-up.", field=field)
    if account.pin_locked:
        raise _locked(staff, field)
    faults.require_room()
    is_right = hashing.pin_matches(pin, account.pin_hash)
    misses = _count_try(account, right_length=len(pin) if is_right else None, now=now)
    if misses == 0:
        return Signer(staff)
    if misses == MAX_PIN_MISSES:
        _report_lock(staff, now=now)
    if misses is None or misses >= MAX_PIN_MISSES:
        raise _locked(staff, field)
    left = MAX_PIN_MISSES - misses
    tries = ngettext("%d try", "%d tries", left) % left
    news = _recent_reset_note(staff, now=now)
    raise WrongPin(f"That is not the PIN of {staff}.{news} {tries} left before it locks.", field=field)


def _count_try(account: Account, *, right_length: int | None, now: datetime) -> int | None:
    """The misses in a row, or None if guesses sent side by side have locked the PIN in the meantime.

    It is a transaction of its own, so a miss stays counted when the form is refused. A right PIN is counted
    too, and then cleared: whatever would stop a miss from being saved stops that as well.
    """
    row = Account.objects.filter(pk=account.pk)
    with journal.writing("lock_pin", by=account.staff, now=now):
        if not row.filter(pin_misses__lt=MAX_PIN_MISSES).update(pin_misses=F("pin_misses") + 1):
            return None
        if right_length is None:
            return row.values_list("pin_misses", flat=True).get()
        row.update(pin_misses=0, pin_length=right_length)
        return 0


def _report_lock(staff: Staff, *, now: datetime) -> None:
    """In its own transaction: the miss must stay counted even if the disk has no room for this."""
    try:
        with journal.writing("lock_pin", by=staff, now=now):
            notices.log_change(staff, f"PIN locked after {MAX_PIN_MISSES} wrong tries")
            notices.alert("pin_locked", f"The PIN of {staff} is locked after wrong tries.", to=MANAGERS)
    except OperationalError as error:
        log.error("The PIN of staff number %s is locked, and no alert was saved: %s", staff.number, error)


def _locked(staff: Staff, field: str) -> WrongPin:
    advice = "A manager can free it, or they can with their password under My account."
    return WrongPin(f"The PIN of {staff} is locked. {advice}", field=field)


def announce_reset(staff: Staff, text: str) -> None:
    """Whoever resets a PIN could have chosen it, so others are told, and its first signatures are marked."""
    notices.alert_the_others("credentials_reset", text, also=staff)


def _recent_reset_note(staff: Staff, *, now: datetime) -> str:
    """What to add when a PIN is wrong. A dealer may never sign in, and so would see no alert."""
    reset = Reset.objects.filter(staff=staff, at__gt=now - RESET_MENTIONED_FOR).first()
    return f" It was reset by {reset.by_name} on {cells.moment(reset.at).text}." if reset else ""


def report_doubtful_pins(record: Record, people: Iterable[Staff]) -> None:
    """Of the people who have just given their PINs on the record, report any reset with no witness."""
    now = journal.current().now
    for staff in people:
        for reset in rows.where(Reset, staff_id=staff.pk):
            if reset.is_in_doubt(now):
                _report(record, staff, reset)


def _report(record: Record, staff: Staff, reset: Reset) -> None:
    now, readers = journal.current().now, RECORD_TYPES[record.audience].readers
    text = f"{staff} signed {record} with a PIN that was reset by {reset.by_name}, with no witness."
    if readers <= OVERSIGHT:
        # An exception is printed in the day's report, where it would tell the floor of a form closed to it.
        notices.alert("reset_pin_used", text, to=readers & MANAGERS, record=record)
        return
    Reset.objects.filter(pk=reset.pk, first_signed_at=None).update(first_signed_at=now)
    # The form's own day counts too, or a form of another day, or of none, would keep it out of this report.
    reported_in = record.shift.day_id if record.shift else 0
    subject = f"reset-{staff.pk}-{reset.at.timestamp():.0f}-{clock_day(now)}-{reported_in}"
    advice = "Check with them that this signature, and their later ones of the day, are theirs."
    notices.raise_exception("reset_pin_used", f"{text} {advice}", record=record, subject=subject)
