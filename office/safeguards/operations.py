import json

from casino.backup.copies.targets import Target
from casino.house import encryption
from casino.house.roles import CASINO_MANAGERS
from casino.records import notices
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Refused
from office.safeguards.models import SecondCopy
from office.safeguards.queries import second_copy
from office.safeguards.trial import Trial


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def set_second_copy(ctx: OperationContext, *, trial: Trial) -> SecondCopy:
    """The target has been tried beforehand, outside the lock."""
    target, before = trial.target, second_copy()
    was = f", and went to {_in_words(before.target)}" if before else ""
    _tell(ctx, f"Backups are now copied to {_in_words(target)}{was}.")
    secrets = encryption.encrypt(json.dumps(dict(target.secrets))) if target.secrets else ""
    return _store(
        ctx, url=target.url, host_key=target.host_key, secrets=secrets, shares_disk=trial.shares_disk
    )


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def stop_second_copy(ctx: OperationContext, *, reason: str) -> SecondCopy:
    require_reason(reason)
    if (before := second_copy()) is None:
        raise Refused("Backups are not being copied anywhere.")
    _tell(ctx, f"Backups are no longer copied to {before}. The reason: {reason}")
    return _store(ctx)


def _store(ctx: OperationContext, **columns: object) -> SecondCopy:
    """All that was known of the last target goes, and the new one's first copy is due at once."""
    row = SecondCopy(pk=1, set_at=ctx.now, next_at=ctx.now, **columns)
    row.save()
    return row


def _tell(ctx: OperationContext, text: str) -> None:
    notices.log_change("Second copy", text)
    notices.alert_the_others("second_copy_changed", f"{ctx.by} changed the second copy. {text}")


def _in_words(target: Target) -> str:
    return f"{target} (host key {target.host_key})" if target.host_key else str(target)
