"""How verification, the backups and the witness stand, and the risks that the manager's home shows in red."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

from django.apps import apps
from django.db import models
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max
from django.dispatch import receiver
from django.urls import reverse

from casino.backup import recovery
from casino.backup.copies.targets import Kind, Target
from casino.house import heartbeats
from casino.house.heartbeats import health_requested
from casino.house.kinds import Working
from casino.house.models import ApiToken, Heartbeat, House
from casino.house.roles import CASINO_MANAGERS, MANAGERS, OVERSIGHT, SETUP_READERS, Roles
from casino.records import canonical, journal, restores
from casino.records.models import JournalEntry
from casino.records.models.journal import FIRST_HASH
from casino.web.templatetags.figures import moment
from casino.witness import proofs
from office.mail import queries as mail
from office.safeguards.models import Safeguard, SecondCopy, WitnessLook

# A day, with room for a change of the clocks and a few tries.
NIGHTLY_LATE_AFTER = timedelta(hours=30)
# The worker looks every five minutes, so a first run has long been due by then.
FIRST_DUE_WITHIN = timedelta(hours=6)
# The most work that a lost disk may take with it.
COPY_LATE_AFTER = timedelta(hours=1)
# From one snapshot to the next. It is shorter where copies are slow, so that each arrives within the hour.
COPY_EVERY, COPY_MARGIN = timedelta(minutes=30), timedelta(minutes=10)
# A witness that is run once a day is not late.
WITNESS_LATE_AFTER = timedelta(hours=30)
MOST_LOOKS = 10
SECOND_COPY = "second_copy"
# These change by themselves, in a casino where nothing is happening.
BOOKKEEPING = ("heartbeat", "nightly_run", "safeguard", "second_copy")
ASK_FOR_WORKER = "Ask whoever runs the server to see that its background worker is running."


class Condition(models.TextChoices):
    OK = "ok"
    PENDING = "pending"
    LATE = "late"
    FAILED = "failed"
    OFF = "off"


class CopyCondition(models.TextChoices):
    OK = "ok", "Up to date"
    UNSET = "unset", "Not set up"
    NO_KEY = "no_key", "Waiting for the recovery key"
    PENDING = "pending", "None has arrived yet"
    LATE = "late"
    FAILED = "failed", "Failing"
    SAME_DISK = "same_disk", "On the same disk"
    OFF = "off"


@dataclass(frozen=True)
class Outcome:
    task: str
    state: str
    succeeded_at: datetime | None = None
    finished_at: datetime | None = None
    failure: str | None = None
    anchor: str | None = None


@dataclass(frozen=True)
class CopyOutcome(Outcome):
    url: str | None = None
    host_key: str | None = None
    shares_disk: bool = False
    name: str | None = None
    current_at: datetime | None = None


@dataclass(frozen=True)
class Remedy:
    label: str
    url: str
    # Those who may open it. Others see no button.
    roles: Roles = OVERSIGHT


@dataclass(frozen=True)
class Risk:
    # One short sentence, and then what it means or what to do.
    title: str
    detail: str
    remedy: Remedy | None = None


@receiver(health_requested)
def health(house: House, now: datetime, **_: object) -> dict[str, object]:
    found = outcomes(house, now)
    return {task: {"state": each.state, "succeeded_at": each.succeeded_at} for task, each in found.items()}


def outcomes(house: House, now: datetime) -> dict[str, Outcome]:
    return {**nightly_outcomes(house, now), SECOND_COPY: copy_outcome(house, now)}


def nightly_outcomes(house: House, now: datetime) -> dict[str, Outcome]:
    rows = Safeguard.objects.in_bulk()
    found = {task: _outcome(rows.get(task) or Safeguard(task=task), now) for task in Safeguard.Task.values}
    if house.practice:
        found[Safeguard.Task.BACKUP.value] = Outcome(Safeguard.Task.BACKUP.value, Condition.OFF)
    return found


def _outcome(row: Safeguard, now: datetime) -> Outcome:
    """A time in the future came from a wrong clock, and says nothing of whether a worker is running."""
    if row.failure:
        state = Condition.FAILED
    elif row.succeeded_at:
        state = Condition.LATE if abs(now - row.succeeded_at) > NIGHTLY_LATE_AFTER else Condition.OK
    else:
        state = Condition.LATE if abs(now - _first_due(now)) > FIRST_DUE_WITHIN else Condition.PENDING
    return Outcome(
        row.task, state, row.succeeded_at, row.finished_at, row.failure or None, row.anchor or None
    )


def _first_due(now: datetime) -> datetime:
    """When the casino was set up, or else upgraded or restored to a version with these tasks."""
    migrated = MigrationRecorder.Migration.objects.filter(app="office", name="0003_safeguard")
    founded = JournalEntry.objects.filter(entry=1)
    moments: list[datetime] = [
        *migrated.values_list("applied", flat=True),
        *founded.values_list("at", flat=True),
    ]
    return max(moments, default=now)


def verification_failed() -> bool:
    """Whether the records failed their last verification."""
    return Safeguard.objects.filter(task=Safeguard.Task.VERIFICATION).exclude(failure="").exists()


def second_copy() -> SecondCopy | None:
    return SecondCopy.objects.exclude(url="").first()


def copy_outcome(house: House, now: datetime) -> CopyOutcome:
    if (row := second_copy()) is None:
        return CopyOutcome(SECOND_COPY, CopyCondition.OFF if house.practice else CopyCondition.UNSET)
    return CopyOutcome(
        SECOND_COPY,
        _copy_condition(row, now),
        succeeded_at=row.succeeded_at,
        finished_at=row.finished_at,
        failure=row.failure or None,
        anchor=row.anchor or None,
        url=row.url,
        host_key=row.host_key or None,
        shares_disk=row.shares_disk,
        name=row.name or None,
        current_at=row.current_at,
    )


def _copy_condition(row: SecondCopy, now: datetime) -> CopyCondition:
    if not recovery.is_kept():
        return CopyCondition.NO_KEY
    if row.failure:
        return CopyCondition.FAILED
    if abs(now - (row.current_at or row.set_at)) > COPY_LATE_AFTER:
        return CopyCondition.LATE
    if row.shares_disk:
        return CopyCondition.SAME_DISK
    return CopyCondition.OK if row.current_at else CopyCondition.PENDING


def copy_due(now: datetime) -> SecondCopy | None:
    """The target, if it is time to try it again."""
    if (row := second_copy()) is None or (key := recovery.in_use()) is None:
        return None
    # A wait longer than any that is ever set was set by a wrong clock.
    is_waiting = now < row.next_at <= now + COPY_EVERY and row.recipient == key.recipient
    return None if is_waiting else row


def pinned_host_key(target: Target) -> str:
    """The key already pinned for this SFTP server, if it is the present target's."""
    before = second_copy()
    if before is None or not before.host_key or target.kind is not Kind.SFTP:
        return ""
    is_same = all(before.target.parts[part] == target.parts[part] for part in ("host", "port"))
    return before.host_key if is_same else ""


def casino_id_in_copies() -> str:
    """The part of a copy's file name that says which casino it is from."""
    return (journal.first_hash() or FIRST_HASH)[:12]


def working_data_digest() -> str:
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


def casino_id_for_witness() -> str:
    return proofs.casino_id(journal.first_hash())


def journal_proofs(after: int, challenge: str) -> proofs.Page:
    """Worked out from each entry's text every time. A stored hash alone proves nothing."""
    with journal.snapshot():
        entries = JournalEntry.objects.order_by("entry")
        before = entries.filter(entry__lte=after).values_list("entry", "hash").last()
        number, digest = before or (0, FIRST_HASH)
        rows = entries.filter(entry__gt=after).values_list("entry", "text", "hash")[: proofs.ENTRIES_A_PAGE]
        found = []
        for entry, text, stored in rows.iterator(200):
            follows = (entry, stored) == (number + 1, canonical.sha256(digest, str(text)))
            found.append(proofs.Proof(entry, stored, proofs.answer(challenge, str(text)), follows))
            number, digest = entry, stored
        return proofs.Page(entries.aggregate(last=Max("entry", default=0))["last"], found)


def witness_looks() -> list[WitnessLook]:
    """The latest first."""
    return list(WitnessLook.objects.select_related("staff").order_by("-at")[:MOST_LOOKS])


def stopped_witness(now: datetime) -> WitnessLook | None:
    """The last look, if it was long ago. Revoking its token says that the witness was meant to stop."""
    last = WitnessLook.objects.filter(token__in=ApiToken.objects.values("pk")).order_by("at").last()
    return last if last and now - last.at > WITNESS_LATE_AFTER else None


def risks(house: House, now: datetime, found: Mapping[str, Outcome]) -> list[Risk]:
    """The gravest first. `found` is what `outcomes` gave."""
    return [
        *_restore_risks(),
        *_schedule_risks(now),
        *_recovery_key_risks(house),
        *_nightly_risks(found[task] for task in Safeguard.Task.values),
        *_second_copy_risks(house, cast(CopyOutcome, found[SECOND_COPY])),
        *_witness_risks(now),
        *_mail_risks(now),
    ]


def _restore_risks() -> Iterator[Risk]:
    if restore := restores.unsettled():
        yield Risk(
            f"The casino was restored from a backup on {moment(restore.at)}.",
            "Until a manager says which serials were used after the backup, new forms take the same ones.",
            Remedy("Say which were used", reverse("after-restore"), MANAGERS),
        )


def _schedule_risks(now: datetime) -> Iterator[Risk]:
    schedule = heartbeats.schedule(now)
    if schedule.silent:
        since = f" It last ran on {moment(schedule.succeeded_at)}." if schedule.succeeded_at else ""
        part = "its scheduler (Celery beat)" if schedule.silent == Heartbeat.Part.BEAT else "its worker"
        yield Risk(
            "Background work has stopped.",
            f"Backups, archived reports, audits and the break list's turns wait for it.{since} "
            f"Tell whoever runs the server that {part} is silent.",
        )


def _recovery_key_risks(house: House) -> Iterator[Risk]:
    if not (house.practice or recovery.is_kept()):
        yield Risk(
            "The recovery key has not been kept.",
            "Until a casino manager keeps it, backups stay on this machine, unencrypted.",
            Remedy("Keep the key", reverse("recovery-key"), CASINO_MANAGERS),
        )


def _nightly_risks(nightly: Iterable[Outcome]) -> Iterator[Risk]:
    for each in nightly:
        last = "There has been no good one yet."
        if each.succeeded_at:
            last = f"The last good one was on {moment(each.succeeded_at)}."
        if each.state == Condition.FAILED:
            title = f"The nightly {each.task} failed on {moment(each.finished_at)}."
            yield Risk(title, f"{each.failure} {last} Tell whoever runs the server.")
        elif each.state == Condition.LATE:
            yield Risk(f"The nightly {each.task} is late.", f"{ASK_FOR_WORKER} {last}")


def _second_copy_risks(house: House, copy: CopyOutcome) -> Iterator[Risk]:
    # The notice about the key says this already, where there is one.
    if copy.state != CopyCondition.NO_KEY or house.practice:
        yield from copy_risks(copy)


def copy_risks(copy: CopyOutcome) -> Iterator[Risk]:
    remedy = Remedy("Second copy", reverse("setup-second-copy"), SETUP_READERS)
    lost = "A lost disk would take every record with it."
    if copy.current_at and not copy.shares_disk:
        lost = f"A lost disk would take all that has been entered since {moment(copy.current_at)}."
    texts: dict[str, tuple[str, str]] = {
        CopyCondition.UNSET: ("Backups are on this machine alone.", f"{lost} Choose where a copy goes."),
        CopyCondition.NO_KEY: (
            "No second copy has been sent.",
            "Only encrypted backups leave this machine, so it waits until the recovery key is kept.",
        ),
        CopyCondition.PENDING: ("The first copy has not arrived yet.", "It is sent within a few minutes."),
        CopyCondition.LATE: ("The second copy is late.", f"{lost} {ASK_FOR_WORKER}"),
        CopyCondition.FAILED: ("The second copy is failing.", f"{copy.failure} {lost}"),
    }
    if copy.state in texts:
        yield Risk(*texts[copy.state], remedy)
    if copy.shares_disk:
        detail = f"{copy.url} is on the same disk as the records, or on none, so one fault would take both."
        yield Risk(
            "The backups have no real second copy.", f"{detail} Choose another disk or machine.", remedy
        )


def _witness_risks(now: datetime) -> Iterator[Risk]:
    if look := stopped_witness(now):
        yield Risk(
            f"No witness has looked since {moment(look.at)}.",
            f"It stops when it raises its alarm, so ask {look.staff} why. "
            f"If it was meant to stop, revoke their token “{look.token_name}”.",
            Remedy("See the witness", reverse("setup-mail"), SETUP_READERS),
        )


def _mail_risks(now: datetime) -> Iterator[Risk]:
    if first := mail.stuck(now).first():
        yield Risk(
            f"Mail to {first.address} has been waiting since {moment(first.created_at)}.",
            first.failure or ASK_FOR_WORKER,
            Remedy("See the mail", reverse("setup-mail"), SETUP_READERS),
        )
