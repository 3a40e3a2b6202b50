"""How verification, the backup and its second copy stand, for the manager's home, the API and `/healthz`."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import models
from django.db.migrations.recorder import MigrationRecorder
from django.dispatch import receiver

from casino.backup import recovery
from casino.house.heartbeats import health_requested
from casino.house.models import House
from casino.records import journal
from casino.records.models import JournalEntry
from casino.records.models.journal import FIRST_HASH
from office.safeguards.models import Safeguard, SecondCopy

# A day, with room for a change of the clocks and a few tries.
LATE_AFTER = timedelta(hours=30)
# The worker looks every five minutes, so a first run has long been due by then.
FIRST_DUE_WITHIN = timedelta(hours=6)
# The most that a lost disk may cost.
COPY_LATE_AFTER = timedelta(hours=1)
SECOND_COPY = "second_copy"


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
        state = Condition.LATE if abs(now - row.succeeded_at) > LATE_AFTER else Condition.OK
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


def is_in_doubt() -> bool:
    """Whether the records failed their last verification."""
    return Safeguard.objects.filter(task=Safeguard.Task.VERIFICATION).exclude(failure="").exists()


def casino_id() -> str:
    """As the names of its copies have it."""
    return (journal.first_hash() or FIRST_HASH)[:12]
