"""What the manager's home shows in red: each way in which the casino's records are at risk just now."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from casino.backup import recovery
from casino.house import heartbeats
from casino.house.models import Heartbeat, House
from casino.house.roles import CASINO_MANAGERS, MANAGERS, OVERSIGHT, SETUP_READERS, Roles
from casino.records import restores
from casino.web.templatetags.figures import moment
from office.mail import queries as mail
from office.safeguards.queries import Condition, CopyCondition, CopyOutcome, copy_outcome, nightly_outcomes
from office.witness import queries as witness

ASK_FOR_WORKER = "Ask whoever runs the server to see that its background worker is running."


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


def _nightly(house: House, now: datetime) -> Iterator[Risk]:
    for each in nightly_outcomes(house, now).values():
        last = "There has been no good one yet."
        if each.succeeded_at:
            last = f"The last good one was on {moment(each.succeeded_at)}."
        if each.state == Condition.FAILED:
            title = f"The nightly {each.task} failed on {moment(each.finished_at)}."
            yield Risk(title, f"{each.failure} {last} Tell whoever runs the server.")
        elif each.state == Condition.LATE:
            yield Risk(f"The nightly {each.task} is late.", f"{ASK_FOR_WORKER} {last}")


def _schedule(house: House, now: datetime) -> Iterator[Risk]:
    schedule = heartbeats.schedule(now)
    if schedule.silent:
        since = f" It last ran on {moment(schedule.succeeded_at)}." if schedule.succeeded_at else ""
        part = "its scheduler (Celery beat)" if schedule.silent == Heartbeat.Part.BEAT else "its worker"
        yield Risk(
            "Background work has stopped.",
            f"Backups, archived reports, audits and the break list's turns wait for it.{since} "
            f"Tell whoever runs the server that {part} is silent.",
        )


def _mail(house: House, now: datetime) -> Iterator[Risk]:
    if first := mail.stuck(now).first():
        yield Risk(
            f"Mail to {first.address} has been waiting since {moment(first.created_at)}.",
            first.failure or ASK_FOR_WORKER,
            Remedy("See the mail", reverse("setup-mail"), SETUP_READERS),
        )


def _witness(house: House, now: datetime) -> Iterator[Risk]:
    if look := witness.stopped(now):
        yield Risk(
            f"No witness has looked since {moment(look.at)}.",
            f"It stops when it raises its alarm, so ask {look.staff} why. "
            f"If it was meant to stop, revoke their token “{look.token_name}”.",
            Remedy("See the witness", reverse("setup-mail"), SETUP_READERS),
        )


def _restored(house: House, now: datetime) -> Iterator[Risk]:
    if restore := restores.unsettled():
        yield Risk(
            f"The casino was restored from a backup on {moment(restore.at)}.",
            "Until a manager says which serials were used after the backup, new forms take the same ones.",
            Remedy("Say which were used", reverse("after-restore"), MANAGERS),
        )


def _recovery_key(house: House, now: datetime) -> Iterator[Risk]:
    if not (house.practice or recovery.is_kept()):
        yield Risk(
            "The recovery key has not been kept.",
            "Until a casino manager keeps it, backups stay on this machine, unencrypted.",
            Remedy("Keep the key", reverse("recovery-key"), CASINO_MANAGERS),
        )


def copy_risks(copy: CopyOutcome) -> Iterator[Risk]:
    remedy = Remedy("Second copy", reverse("setup-second-copy"), SETUP_READERS)
    lost = "A lost disk would take every record with it."
    if copy.current_at and not copy.shares_disk:
        lost = f"A lost disk would take all that has been entered since {moment(copy.current_at)}."
    said: dict[str, tuple[str, str]] = {
        CopyCondition.UNSET: ("Backups are on this machine alone.", f"{lost} Choose where a copy goes."),
        CopyCondition.NO_KEY: (
            "No second copy has been sent.",
            "Only encrypted backups leave this machine, so it waits until the recovery key is kept.",
        ),
        CopyCondition.PENDING: ("The first copy has not arrived yet.", "It is sent within a few minutes."),
        CopyCondition.LATE: ("The second copy is late.", f"{lost} {ASK_FOR_WORKER}"),
        CopyCondition.FAILED: ("The second copy is failing.", f"{copy.failure} {lost}"),
    }
    if copy.state in said:
        yield Risk(*said[copy.state], remedy)
    if copy.shares_disk:
        detail = f"{copy.url} is on the same disk as the records, or on none, so one fault would take both."
        yield Risk(
            "The backups have no real second copy.", f"{detail} Choose another disk or machine.", remedy
        )


def _second_copy(house: House, now: datetime) -> Iterator[Risk]:
    copy = copy_outcome(house, now)
    # The notice about the key says this already, where there is one.
    if copy.state != CopyCondition.NO_KEY or house.practice:
        yield from copy_risks(copy)


# In the order in which they are shown, the gravest first.
CHECKS: tuple[Callable[[House, datetime], Iterator[Risk]], ...] = (
    _restored,
    _schedule,
    _recovery_key,
    _nightly,
    _second_copy,
    _witness,
    _mail,
)  # fmt: skip


def risks(house: House, now: datetime) -> list[Risk]:
    return [risk for check in CHECKS for risk in check(house, now)]
