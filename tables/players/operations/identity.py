"""Identity details. The journal learns that they were taken or erased, and nothing of what they are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from casino.house.models import Player, Staff, entries_of, long_date
from casino.house.roles import MANAGERS
from casino.records import erasure, journal
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.players import flags
from tables.players.history import note
from tables.players.models import Identity
from tables.players.roles import IDENTITY_READERS, IDENTITY_TAKERS

BLANK = {"born": None, "address": "", "tax_number": "", "occupation": ""}
NEEDED = ("full_name", "document", "document_number")


@dataclass(frozen=True)
class Details:
    # Not compared, which keeps them out of the submission's digest too: a birthday is quickly guessed.
    values: Mapping[str, Any] = field(compare=False, repr=False)


def check_may_take(staff: Staff, player: Player) -> None:
    if not staff.holds(IDENTITY_READERS) and Identity.objects.filter(entries_of(player.main_id)).exists():
        raise Refused(f"Identity details are already held for {player}. The cash desk can change them.")


@operation(IDENTITY_TAKERS, pin=Pin.EACH_TIME)
def take_identity(ctx: OperationContext, *, player: Player, details: Details) -> Player:
    """They replace any that this entry has."""
    check_may_take(ctx.by, player)
    values = {**BLANK, **details.values}
    for name in NEEDED:
        if not values.get(name, "").strip():
            raise Invalid("This is needed.", field=name)
    for name in Identity.FOR_A_REPORT if flags.first_due_for(player) else ():
        if not str(values[name] or "").strip():
            raise Invalid("A report that is due for this player needs this.", field=name)
    for name, value in values.items():
        if isinstance(value, str) and journal.UNSTORABLE.search(value):
            raise Invalid("The text holds a control character. Type it again.", field=name)
    if values["born"] and not (values["born"].year >= 1900 and values["born"] < ctx.now.date()):
        raise Invalid("Check the year of birth.", field="born")
    taken = {"taken_at": ctx.now, "taken_by": str(ctx.by)}
    _, is_new = Identity.objects.update_or_create(player=player, defaults=values | taken)
    note(player, f"Identity details {'taken' if is_new else 'changed'}.")
    return player


def check_erasable(player: Player) -> None:
    if day := flags.first_due_for(player):
        raise Refused(
            f"A report is due for {player.main}, for {long_date(day)}, and needs these details. "
            "They can be erased once it is marked as filed."
        )


@operation(MANAGERS, pin=Pin.EACH_TIME)
def erase_identity(ctx: OperationContext, *, player: Player, reason: str) -> Player:
    """Those of every entry of this person."""
    require_reason(reason)
    check_erasable(player)
    erased, _ = Identity.objects.filter(entries_of(player.main_id)).delete()
    if not erased:
        raise Refused(f"No identity details are held for {player}.")
    erasure.leave_no_trace(Identity)
    note(player, f"Identity details erased. {reason}")
    return player
