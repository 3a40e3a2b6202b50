"""Showing the recovery key to a casino manager, and counting it as kept once they have given it back."""

import hmac
from collections.abc import Mapping, Sequence

from casino.backup import age, recovery
from casino.house.models import RecoveryKey
from casino.house.roles import CASINO_MANAGERS
from casino.records import notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from office.recovery import sheet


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
    for number in () if from_file else sheet.ASKED:
        if not hmac.compare_digest(age.as_printed(typed.get(number, "")), sheet.groups(text)[number - 1]):
            raise Invalid(f"That is not group {number} of key {key.name}.", field=f"group_{number}")
    if recovery.is_kept():
        notices.alert_the_others("recovery_key", f"{ctx.by} has replaced the recovery key.")
    recovery.keep(key)
    return key
