"""Verifying and backing up, once a gaming day, on whichever worker claims each first."""

import logging
from collections.abc import Callable
from datetime import date, timedelta

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from casino.backup import folder, format, recovery, snapshot
from casino.house.models import House
from casino.house.roles import MANAGERS
from casino.records import journal, notices, verification
from casino.refusals import Invalid, Refused
from office.safeguards.models import Safeguard
from office.safeguards.queries import is_in_doubt

# How long a worker may be at it before it is taken for dead, and the wait after a failure.
LEASE, RETRY_AFTER = timedelta(hours=3), timedelta(hours=1)
ALERT = "verification_failed"
MAX_FAILURE = 600

log = logging.getLogger(__name__)


class Findings(Refused):
    """An answer, though a bad one. Asking again in an hour would bring the same."""


def run(today: date) -> None:
    _once(Safeguard.Task.VERIFICATION, today, _verify)
    if not House.get().practice:
        _once(Safeguard.Task.BACKUP, today, _back_up)


def _once(task: str, today: date, work: Callable[[Safeguard], str]) -> None:
    now, mine = timezone.now(), Safeguard.objects.filter(task=task)
    before, _ = Safeguard.objects.get_or_create(task=task, defaults={"not_before": now})
    # A wait longer than any that is ever set was set by a wrong clock.
    waiting = now < before.not_before <= now + 2 * LEASE
    if waiting or before.answered_for == today:
        return
    if not mine.filter(not_before=before.not_before).update(not_before=now + LEASE):
        return
    try:
        anchor = work(before)
    except Exception as error:
        failure, ended = in_words(error), timezone.now()
        log.error("The nightly %s failed. %s", task, failure, exc_info=not isinstance(error, Refused))
        answered_for = today if isinstance(error, Findings) else before.answered_for
        mine.update(
            failure=failure, finished_at=ended, answered_for=answered_for, not_before=ended + RETRY_AFTER
        )
        if task == Safeguard.Task.VERIFICATION:
            _alert(failure)
    else:
        ended = timezone.now()
        done = {"finished_at": ended, "succeeded_at": ended, "answered_for": today, "not_before": ended}
        mine.update(failure="", anchor=anchor, **done)


def _verify(before: Safeguard) -> str:
    verdict = verification.verify(before.anchor or None)
    if not verdict.ok:
        command = f"pitbook verify --anchor {before.anchor}" if before.anchor else "pitbook verify"
        raise Findings(f"{verdict.findings[0][:300]} To see every finding, run: {command}")
    return verdict.anchor


def _back_up(_: Safeguard) -> str:
    # Under a name of their own, so that they never push out the last backups of sound records.
    kind = folder.UNVERIFIED if is_in_doubt() else folder.NIGHTLY
    path = folder.new_path(kind)
    taken = snapshot.take(path)
    # Without the pepper, this machine cannot open an encrypted one.
    if not taken.is_encrypted or taken.has_pepper:
        try:
            format.check(path, recovery.keys())
        except Invalid:
            # It would be counted among those that are kept.
            path.unlink()
            raise
    folder.prune(kind, newest=path, kept=settings.BACKUPS_KEPT)
    return taken.anchor


def in_words(error: Exception) -> str:
    if isinstance(error, Refused):
        return journal.UNSTORABLE.sub("?", error.message)[:MAX_FAILURE]
    # Not its own words, which could quote a blind count.
    what = "Part of the database could not be read" if isinstance(error, DatabaseError) else "It met a fault"
    return f"{what} ({type(error).__name__}). The worker's log says more."


def _alert(failure: str) -> None:
    try:
        with journal.writing("verify", by=None, now=timezone.now()):
            if not notices.open_notices().filter(kind=ALERT).exists():
                notices.alert(ALERT, f"The nightly verification failed. {failure}", to=MANAGERS)
    except Exception:
        # A journal can be too broken to add to. The manager's home shows the failure all the same.
        log.exception("The managers could not be alerted to the failed verification.")
