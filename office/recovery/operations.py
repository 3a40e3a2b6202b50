"""The recovery key: showing it, counting it as kept, and reporting backups that it does not protect."""

import hmac
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from casino.backup import age, recovery
from casino.backup.files import new_file
from casino.house.models import RecoveryKey
from casino.house.queries import clock_day
from casino.house.roles import CASINO_MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused

GROUP_LENGTH = 6
# The sheet prints the key in groups. These, counted from 1, are typed back to prove that it was kept.
ASKED_GROUPS = (3, 8)


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def show_recovery_key(ctx: OperationContext) -> RecoveryKey:
    key = recovery.in_use() or recovery.offer(now=ctx.now)
    notices.log_change(recovery.SUBJECT, f"Key {key.name} was shown")
    if key.kept_at:
        notices.alert_the_others("recovery_key", f"{ctx.by} has had the recovery key shown again.")
    return key


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def replace_recovery_key(ctx: OperationContext) -> RecoveryKey:
    """The key in use stays so until the new one is kept."""
    key = recovery.offer(now=ctx.now, anew=True)
    notices.log_change(recovery.SUBJECT, f"Key {key.name} was made and shown")
    return key


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def keep_recovery_key(
    ctx: OperationContext, *, typed: Mapping[int, str], from_file: Sequence[str]
) -> RecoveryKey:
    """The proof is the sheet's groups, by their numbers, or else the keys in a file."""
    if (key := recovery.offered()) is None:
        raise Refused("No recovery key is waiting to be kept.")
    text = recovery.text_of(key)
    if from_file and text not in from_file:
        raise Invalid(f"That file holds another key. Choose the one for key {key.name}.", field="file")
    for number in () if from_file else ASKED_GROUPS:
        if not hmac.compare_digest(age.as_printed(typed.get(number, "")), groups_of(text)[number - 1]):
            raise Invalid(f"That is not group {number} of key {key.name}.", field=f"group_{number}")
    if recovery.is_kept():
        notices.alert_the_others("recovery_key", f"{ctx.by} has replaced the recovery key.")
    recovery.keep(key)
    return key


def groups_of(text: str) -> list[str]:
    body = text.removeprefix(age.KEY_START)
    return [body[at : at + GROUP_LENGTH] for at in range(0, len(body), GROUP_LENGTH)]


def write_recovery_key(path: Path, *, anew: bool, now: datetime) -> RecoveryKey:
    """From the command line, where writing the key to a new file counts as keeping it."""
    with new_file(path) as stream:
        key = (None if anew else recovery.in_use()) or recovery.offer(now=now, anew=anew)
        stream.write(recovery.as_file(key).encode())
    with journal.writing("write_recovery_key", by=None, now=now):
        notices.log_change(recovery.SUBJECT, f"Key {key.name} was written to a file.")
        recovery.keep(key)
    return key


def report_unencrypted(reason: str, *, now: datetime) -> None:
    """Earlier backups could not be encrypted to the key. It is raised once a day."""
    with journal.writing("encrypt_earlier_backups", by=None, now=now):
        text = journal.UNSTORABLE.sub("?", reason)
        notices.raise_exception("backup_unencrypted", text, subject=f"unencrypted-{clock_day(now)}")
