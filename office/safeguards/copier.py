"""Sending the second copy: a fresh encrypted backup whenever the last one is no longer everything."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone
from filelock import FileLock, Timeout

from casino.backup import format, recovery, snapshot
from casino.backup.copies import names
from casino.backup.copies.names import Copy
from casino.backup.copies.store import Store
from casino.backup.copies.targets import Kind, Target
from casino.backup.copies.visits import visit
from casino.house import encryption
from casino.house.kinds import Working
from casino.records import journal
from casino.records.models import JournalEntry
from casino.refusals import Refused
from office.safeguards import queries
from office.safeguards.models import SecondCopy
from office.safeguards.running import in_words
from office.safeguards.trial import shares_disk

# From one snapshot to the next. It is shorter where copies are slow, so that each arrives within the hour.
EVERY, MARGIN = timedelta(minutes=30), timedelta(minutes=10)
RETRY_AFTER = timedelta(minutes=2)
# A try's claim, renewed as it goes. A worker on another machine would clear its unfinished file away.
LEASE = timedelta(minutes=5)
# A copy can spoil where it lies, so even a casino where nothing changes sends another.
TRUSTED_FOR = timedelta(days=1)
# These change by themselves, in a casino where nothing is happening.
BOOKKEEPING = ("heartbeat", "nightly_run", "safeguard", "second_copy")

log = logging.getLogger(__name__)


class Busy(Refused):
    pass


def due(now: datetime) -> SecondCopy | None:
    if (row := queries.second_copy()) is None or (key := recovery.in_use()) is None:
        return None
    # A wait longer than any that is ever set was set by a wrong clock.
    is_waiting = now < row.next_at <= now + EVERY and row.recipient == key.recipient
    return None if is_waiting else row


def send(row: SecondCopy, *, always: bool = False) -> None:
    """One try, whose outcome is stored in the row. `Busy` if another has begun since the row was read."""
    began, key = timezone.now(), recovery.in_use()
    if key is None:
        raise Refused("Only encrypted backups leave this machine. Run pitbook recovery-key --out FILE first.")
    # Should the target be changed meanwhile, nothing of this try is said of the new one.
    mine = SecondCopy.objects.filter(set_at=row.set_at)
    claim = {"next_at": began + LEASE, "recipient": key.recipient}
    if not mine.filter(next_at=row.next_at).update(**claim):
        raise Busy("Another copy has just been begun.")
    try:
        with _outbox() as outbox:
            _bring_up_to_date(row, mine, outbox, always=always)
        failure = ""
    except Busy:
        raise
    except Exception as error:
        failure = in_words(error)
        if failure != row.failure:
            log.error("The second copy failed. %s", failure, exc_info=not isinstance(error, Refused))
    ended = timezone.now()
    wait = min(EVERY, queries.COPY_LATE_AFTER - MARGIN - 2 * (ended - began))
    is_current = mine.filter(current_at__gte=began, current_at__lte=ended).exists()
    next_at = max(began + wait if is_current else ended, ended + RETRY_AFTER)
    mine.update(failure=failure, finished_at=ended, next_at=next_at)


def _bring_up_to_date(row: SecondCopy, mine: models.QuerySet, outbox: Path, *, always: bool) -> None:
    """The target is asked first, so that no backup is taken for one that is down."""
    target, casino = _with_secrets(row), queries.casino_id()
    there, on_same_disk = visit(target, lambda store: (_look(store, casino), shares_disk(target)))
    now, digest = timezone.now(), _digest_of_working_data()
    is_last = bool(there) and there[0].name == row.name
    is_recent = row.succeeded_at is not None and abs(now - row.succeeded_at) < TRUSTED_FOR
    if always or not (is_last and is_recent) or (row.anchor, row.digest) != (journal.anchor(), digest):
        path = outbox / "copy.pitbook"
        anchor = _take(path)
        new = names.next_copy(
            there, casino=casino, anchor=anchor, at=now, is_unverified=queries.is_in_doubt()
        )
        _renew_claim(mine)
        visit(target, partial(_put, path, new), meanwhile=partial(_renew_claim, mine))
        mine.update(name=new.name, anchor=anchor, digest=digest, succeeded_at=timezone.now())
        there = [new, *there]
    mine.update(current_at=now, shares_disk=on_same_disk)
    _prune(target, there)


def _renew_claim(mine: models.QuerySet) -> None:
    mine.update(next_at=timezone.now() + LEASE)


def _with_secrets(row: SecondCopy) -> Target:
    if (secrets := encryption.decrypt(row.secrets) if row.secrets else "{}") is None:
        raise Refused(f"The credentials for {row} were stored under another PIN pepper. Give them again.")
    return replace(row.target, secrets=json.loads(secrets))


def _look(store: Store, casino: str) -> list[Copy]:
    """This casino's copies. What an interrupted try left behind is cleared away."""
    _require_mounted(store, casino)
    there = store.names()
    for name in names.unfinished_among(there, casino):
        store.remove(name)
    return [copy for copy in names.copies_among(there) if copy.casino == casino]


def _put(path: Path, copy: Copy, store: Store) -> None:
    _require_mounted(store, copy.casino)
    with path.open("rb") as stream:
        store.put(copy.name, stream)


def _require_mounted(store: Store, casino: str) -> None:
    if store.target.kind is Kind.FOLDER and (note := names.note_name(casino)) not in store.names():
        raise Refused(
            f"{store.target} seems not to be mounted, because {note} is not in it, so nothing was written. "
            "Mount it. If it is a new disk, choose the folder again."
        )


def _take(path: Path) -> str:
    """It is opened here with the recovery key, so a copy that reads back the same will open too."""
    taken = snapshot.take(path)
    if not (taken.is_encrypted and taken.has_pepper):
        raise Refused("This machine's PIN pepper is not the casino's, so a copy would restore no PINs.")
    return format.check(path, recovery.keys()).anchor


def _prune(target: Target, there: Sequence[Copy]) -> None:
    ends = JournalEntry.objects.filter(entry__in={copy.entry for copy in there})
    hashes = dict(ends.values_list("entry", "hash"))
    surplus = names.surplus(there, lambda copy: hashes.get(copy.entry, "").startswith(copy.digest))

    def remove(store: Store) -> None:
        for copy in surplus:
            store.remove(copy.name)
            store.moved.set()

    try:
        if surplus:
            visit(target, remove)
    except Refused as refusal:
        raise Refused(f"Copies arrive, but older ones cannot be removed. {refusal.message}") from refusal


def _digest_of_working_data() -> str:
    """Passwords, PINs, break lists and the like change with no journal entry. A stored file never changes."""
    digest = hashlib.sha256()
    for model in apps.get_models():
        if issubclass(model, Working) and model._meta.db_table not in BOOKKEEPING:
            columns = [
                f.attname for f in model._meta.concrete_fields if not isinstance(f, models.BinaryField)
            ]
            for values in model._default_manager.order_by("pk").values_list(*columns).iterator():
                digest.update(ascii((model._meta.db_table, values)).encode())
    return digest.hexdigest()


@contextmanager
def _outbox() -> Iterator[Path]:
    """An empty folder, for one sender at a time. The lock ends with the process, however that ends."""
    outbox = Path(settings.BACKUP_DIR) / ".outgoing"
    lock = FileLock(outbox.with_suffix(".lock"), blocking=False)
    try:
        outbox.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock:
            shutil.rmtree(outbox, ignore_errors=True)
            outbox.mkdir(mode=0o700)
            try:
                yield outbox
            finally:
                shutil.rmtree(outbox, ignore_errors=True)
    except Timeout:
        raise Busy("A copy is on its way already.") from None
    except OSError as error:
        raise Refused(f"A backup cannot be made ready in {outbox.parent}: {error.strerror}.") from error
