"""What protects the records: the nightly verification and backup, the second copy, and the witness's looks.

Most of these write working data, with no journal entry. Workers claim a run by a conditional update.
"""

import json
import logging
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import partial
from io import BytesIO
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection, models
from django.utils import timezone
from filelock import FileLock, Timeout

from casino.backup import folder, format, recovery, snapshot
from casino.backup.copies import names
from casino.backup.copies.folder import require_apart, shares_disk
from casino.backup.copies.names import Copy
from casino.backup.copies.store import Store
from casino.backup.copies.targets import Kind, Target
from casino.backup.copies.visits import visit
from casino.house import encryption
from casino.house.models import ApiToken, House
from casino.house.roles import CASINO_MANAGERS, MANAGERS
from casino.records import journal, notices, verification
from casino.records.issuing import require_reason
from casino.records.models import JournalEntry
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from office.safeguards import queries
from office.safeguards.models import NightlyRun, Safeguard, SecondCopy, WitnessLook

# How long a worker's claim on a run lasts, and the wait after a failure.
NIGHTLY_LEASE, NIGHTLY_RETRY_AFTER = timedelta(hours=3), timedelta(hours=1)
VERIFICATION_ALERT = "verification_failed"
MAX_FAILURE = 600

TRIAL_TIMEOUT_S = 10
FOLDER_NOTE = b"""\
This folder holds a casino's second copy: encrypted Pitbook backups.
Leave this file here. It is how Pitbook knows that the disk is mounted.
To restore the newest: pitbook restore THIS-FOLDER --key FILE-WITH-THE-RECOVERY-KEY
"""

COPY_RETRY_AFTER = timedelta(minutes=2)
# A claim on sending, renewed during the upload. Without it, another worker would delete the unfinished file.
COPY_LEASE = timedelta(minutes=5)
# A stored copy can be corrupted, so even a casino where nothing changes sends another.
COPY_TRUSTED_FOR = timedelta(days=1)

log = logging.getLogger(__name__)


class VerificationFailed(Refused):
    """Verification ran and has findings. It is not retried that day, since it would find the same."""


class CopyInProgress(Refused):
    pass


@dataclass(frozen=True)
class Trial:
    """A target that `try_target` has found to work."""

    target: Target
    shares_disk: bool = field(default=False, compare=False)


def run_once_a_day(name: str, work: Callable[[], object], today: date) -> None:
    """Work that fails is logged, and tried again at the next call."""
    if NightlyRun.objects.filter(task=name, day=today).exists():
        return
    try:
        work()
    except Exception:
        log.exception("%s failed, and will be tried again.", name)
    else:
        NightlyRun.objects.update_or_create(task=name, defaults={"day": today})


def verify_and_back_up(today: date) -> None:
    """Each is done once a gaming day, by whichever worker claims it first."""
    _run_safeguard(Safeguard.Task.VERIFICATION, today, _verify)
    if not House.get().practice:
        _run_safeguard(Safeguard.Task.BACKUP, today, _back_up)


def _run_safeguard(task: str, today: date, work: Callable[[Safeguard], str]) -> None:
    now, this_row = timezone.now(), Safeguard.objects.filter(task=task)
    before, _ = Safeguard.objects.get_or_create(task=task, defaults={"not_before": now})
    # A wait longer than any that is ever set was set by a wrong clock.
    waiting = now < before.not_before <= now + 2 * NIGHTLY_LEASE
    if waiting or before.answered_for == today:
        return
    if not this_row.filter(not_before=before.not_before).update(not_before=now + NIGHTLY_LEASE):
        return
    try:
        anchor = work(before)
    except Exception as error:
        failure, ended = _failure_text(error), timezone.now()
        log.error("The nightly %s failed. %s", task, failure, exc_info=not isinstance(error, Refused))
        answered_for = today if isinstance(error, VerificationFailed) else before.answered_for
        this_row.update(
            failure=failure,
            finished_at=ended,
            answered_for=answered_for,
            not_before=ended + NIGHTLY_RETRY_AFTER,
        )
        if task == Safeguard.Task.VERIFICATION:
            _alert_managers(failure)
    else:
        ended = timezone.now()
        done = {"finished_at": ended, "succeeded_at": ended, "answered_for": today, "not_before": ended}
        this_row.update(failure="", anchor=anchor, **done)


def _verify(before: Safeguard) -> str:
    verdict = verification.verify(before.anchor or None)
    if not verdict.ok:
        command = f"pitbook verify --anchor {before.anchor}" if before.anchor else "pitbook verify"
        raise VerificationFailed(f"{verdict.findings[0][:300]} To see every finding, run: {command}")
    return verdict.anchor


def _back_up(_: Safeguard) -> str:
    # Under a name of their own, so that they never push out the last backups of sound records.
    kind = folder.UNVERIFIED if queries.verification_failed() else folder.NIGHTLY
    path = folder.new_path(kind)
    taken = snapshot.take(path)
    # Without the pepper, this machine cannot open an encrypted one.
    if not taken.is_encrypted or taken.has_pepper:
        try:
            format.check(path, recovery.keys())
        except Invalid:
            # Otherwise it would count as one of the backups that are kept.
            path.unlink()
            raise
    folder.prune(kind, newest=path, kept=settings.BACKUPS_KEPT)
    return taken.anchor


def _failure_text(error: Exception) -> str:
    if isinstance(error, Refused):
        return journal.UNSTORABLE.sub("?", error.message)[:MAX_FAILURE]
    # Not the exception's message, which could quote a blind count.
    what = "Part of the database could not be read" if isinstance(error, DatabaseError) else "It met a fault"
    return f"{what} ({type(error).__name__}). The worker's log says more."


def _alert_managers(failure: str) -> None:
    try:
        with journal.writing("verify", by=None, now=timezone.now()):
            if not notices.open_notices().filter(kind=VERIFICATION_ALERT).exists():
                notices.alert(VERIFICATION_ALERT, f"The nightly verification failed. {failure}", to=MANAGERS)
    except Exception:
        # A journal can be too broken to add to. The manager's home shows the failure all the same.
        log.exception("The managers could not be alerted to the failed verification.")


def try_target(target: Target) -> Trial:
    """Write, list and remove a small file there, as a copy would. A new SFTP server has its key pinned."""
    casino, pinned = queries.casino_id_in_copies(), target.host_key or queries.pinned_host_key(target)

    def work(store: Store) -> Trial:
        store.target = replace(target, host_key=pinned or store.host_key)
        if target.kind is Kind.FOLDER:
            require_apart(Path(target.url), settings.HOME)
        store.names()
        name = f"pitbook-{casino}-trial-{secrets.token_hex(4)}"
        store.put(name, BytesIO(secrets.token_bytes(64)))
        stored = store.names()
        store.remove(name)
        if name not in stored:
            raise Refused(f"{target} took a file and does not list it, so no copy could be found again.")
        if target.kind is Kind.FOLDER and names.note_name(casino) not in stored:
            store.put(names.note_name(casino), BytesIO(FOLDER_NOTE))
        return Trial(store.target, _is_on_records_disk(target))

    return visit(target, work, patience_s=TRIAL_TIMEOUT_S)


def _is_on_records_disk(target: Target) -> bool:
    """PostgreSQL does not say where its files are, so the home's disk stands for its own."""
    records = connection.settings_dict["NAME"] if connection.vendor == "sqlite" else settings.HOME
    return target.kind is Kind.FOLDER and shares_disk(Path(target.url), Path(records).absolute())


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def set_second_copy(ctx: OperationContext, *, trial: Trial) -> SecondCopy:
    """The target has been tried beforehand, outside the lock."""
    target, before = trial.target, queries.second_copy()
    was = f", and went to {_describe_target(before.target)}" if before else ""
    _announce_change(ctx, f"Backups are now copied to {_describe_target(target)}{was}.")
    secrets = encryption.encrypt(json.dumps(dict(target.secrets))) if target.secrets else ""
    return _save_target(
        ctx, url=target.url, host_key=target.host_key, secrets=secrets, shares_disk=trial.shares_disk
    )


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def stop_second_copy(ctx: OperationContext, *, reason: str) -> SecondCopy:
    require_reason(reason)
    if (before := queries.second_copy()) is None:
        raise Refused("Backups are not being copied anywhere.")
    _announce_change(ctx, f"Backups are no longer copied to {before}. The reason: {reason}")
    return _save_target(ctx)


def _save_target(ctx: OperationContext, **columns: object) -> SecondCopy:
    """All that was known of the last target goes, and the new one's first copy is due at once."""
    row = SecondCopy(pk=1, set_at=ctx.now, next_at=ctx.now, **columns)
    row.save()
    return row


def _announce_change(ctx: OperationContext, text: str) -> None:
    notices.log_change("Second copy", text)
    notices.alert_the_others("second_copy_changed", f"{ctx.by} changed the second copy. {text}")


def _describe_target(target: Target) -> str:
    return f"{target} (host key {target.host_key})" if target.host_key else str(target)


def send_copy(row: SecondCopy, *, always: bool = False) -> None:
    """One try, whose outcome is stored in the row. `CopyInProgress` if another began since it was read."""
    began, key = timezone.now(), recovery.in_use()
    if key is None:
        raise Refused("Only encrypted backups leave this machine. Run pitbook recovery-key --out FILE first.")
    # Should the target be changed meanwhile, this try's outcome is not stored against the new one.
    this_row = SecondCopy.objects.filter(set_at=row.set_at)
    claim = {"next_at": began + COPY_LEASE, "recipient": key.recipient}
    if not this_row.filter(next_at=row.next_at).update(**claim):
        raise CopyInProgress("Another copy has just been begun.")
    try:
        with _staging_folder() as staging:
            _bring_up_to_date(row, this_row, staging, always=always)
        failure = ""
    except CopyInProgress:
        raise
    except Exception as error:
        failure = _failure_text(error)
        if failure != row.failure:
            log.error("The second copy failed. %s", failure, exc_info=not isinstance(error, Refused))
    ended = timezone.now()
    wait = min(queries.COPY_EVERY, queries.COPY_LATE_AFTER - queries.COPY_MARGIN - 2 * (ended - began))
    is_current = this_row.filter(current_at__gte=began, current_at__lte=ended).exists()
    next_at = max(began + wait if is_current else ended, ended + COPY_RETRY_AFTER)
    this_row.update(failure=failure, finished_at=ended, next_at=next_at)


def _bring_up_to_date(row: SecondCopy, this_row: models.QuerySet, staging: Path, *, always: bool) -> None:
    """The target is asked first, so that no backup is taken for one that is down."""
    target, casino = _with_secrets(row), queries.casino_id_in_copies()
    stored, on_same_disk = visit(
        target, lambda store: (_list_copies(store, casino), _is_on_records_disk(target))
    )
    now, digest = timezone.now(), queries.working_data_digest()
    is_last = bool(stored) and stored[0].name == row.name
    is_recent = row.succeeded_at is not None and abs(now - row.succeeded_at) < COPY_TRUSTED_FOR
    if always or not (is_last and is_recent) or (row.anchor, row.digest) != (journal.anchor(), digest):
        path = staging / "copy.pitbook"
        anchor = _take_checked_backup(path)
        new = names.next_copy(
            stored, casino=casino, anchor=anchor, at=now, is_unverified=queries.verification_failed()
        )
        _renew_claim(this_row)
        visit(target, partial(_upload, path, new), meanwhile=partial(_renew_claim, this_row))
        this_row.update(name=new.name, anchor=anchor, digest=digest, succeeded_at=timezone.now())
        stored = [new, *stored]
    this_row.update(current_at=now, shares_disk=on_same_disk)
    _prune(target, stored)


def _renew_claim(this_row: models.QuerySet) -> None:
    this_row.update(next_at=timezone.now() + COPY_LEASE)


def _with_secrets(row: SecondCopy) -> Target:
    if (secrets := encryption.decrypt(row.secrets) if row.secrets else "{}") is None:
        raise Refused(f"The credentials for {row} were stored under another PIN pepper. Give them again.")
    return replace(row.target, secrets=json.loads(secrets))


def _list_copies(store: Store, casino: str) -> list[Copy]:
    """This casino's copies. What an interrupted try left behind is cleared away."""
    _require_mounted(store, casino)
    stored = store.names()
    for name in names.unfinished_among(stored, casino):
        store.remove(name)
    return [copy for copy in names.copies_among(stored) if copy.casino == casino]


def _upload(path: Path, copy: Copy, store: Store) -> None:
    _require_mounted(store, copy.casino)
    with path.open("rb") as stream:
        store.put(copy.name, stream)


def _require_mounted(store: Store, casino: str) -> None:
    if store.target.kind is Kind.FOLDER and (note := names.note_name(casino)) not in store.names():
        raise Refused(
            f"{store.target} seems not to be mounted, because {note} is not in it, so nothing was written. "
            "Mount it. If it is a new disk, choose the folder again."
        )


def _take_checked_backup(path: Path) -> str:
    """It is opened here with the recovery key, so a copy that reads back the same will open too."""
    taken = snapshot.take(path)
    if not (taken.is_encrypted and taken.has_pepper):
        raise Refused("This machine's PIN pepper is not the casino's, so a copy would restore no PINs.")
    return format.check(path, recovery.keys()).anchor


def _prune(target: Target, stored: Sequence[Copy]) -> None:
    ends = JournalEntry.objects.filter(entry__in={copy.entry for copy in stored})
    hashes = dict(ends.values_list("entry", "hash"))
    surplus = names.surplus(stored, lambda copy: hashes.get(copy.entry, "").startswith(copy.digest))

    def remove(store: Store) -> None:
        for copy in surplus:
            store.remove(copy.name)
            store.moved.set()

    try:
        if surplus:
            visit(target, remove)
    except Refused as refusal:
        raise Refused(f"Copies arrive, but older ones cannot be removed. {refusal.message}") from refusal


@contextmanager
def _staging_folder() -> Iterator[Path]:
    """An empty folder, for one sender at a time. The lock ends with the process, however that ends."""
    staging = Path(settings.BACKUP_DIR) / ".outgoing"
    lock = FileLock(staging.with_suffix(".lock"), blocking=False)
    try:
        staging.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock:
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir(mode=0o700)
            try:
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except Timeout:
        raise CopyInProgress("A copy is on its way already.") from None
    except OSError as error:
        raise Refused(f"A backup cannot be made ready in {staging.parent}: {error.strerror}.") from error


def note_witness_look(token: ApiToken, *, last_entry: int, now: datetime) -> None:
    """It makes no journal entry, or each look would lengthen the journal. A full disk loses only the note."""
    look = {"token_name": token.name, "staff": token.account.staff, "at": now, "last_entry": last_entry}
    with suppress(OperationalError):
        WitnessLook.objects.update_or_create(token=token.pk, defaults=look)
