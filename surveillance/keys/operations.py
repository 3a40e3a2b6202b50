"""Adding keys, and each going out and coming back over two PINs."""

from collections.abc import Collection, Sequence

from django.utils.text import get_text_list

from casino.house.models import Staff, folded
from casino.house.roles import MANAGERS, WORKERS, Role, in_words
from casino.records import journal, notices
from casino.records.issuing import RecordScope, issue, require_reason, require_text
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.records.record_types import RecordType
from casino.refusals import Invalid, Refused
from surveillance.keys import queries
from surveillance.keys.models import Key, KeyLine, KeyMovement
from surveillance.keys.record_types import BEARER, KEEPER, KeyIssueType, KeyReturnType
from tables.floor.queries.periods import furthest_shift, scope_at

MOST_KEYS = 200
KEY_WRITERS = KEEPER.roles | {Role.INSPECTOR, Role.COUNT_TEAM}


@operation(MANAGERS, pin=Pin.RECENT)
def add_key(ctx: OperationContext, *, name: str, opens: str, roles: Collection[str]) -> Key:
    name = " ".join(require_text(name, "Give what is on its tag.", field="name").split())
    if folded(name) in map(folded, Key.objects.values_list("name", flat=True)):
        raise Refused(f"There is already a key {name}. Choose another name.", field="name")
    if Key.objects.count() >= MOST_KEYS:
        raise Refused(f"A house has at most {MOST_KEYS} keys.")
    key = journal.add(Key(name=name, opens=Key.Opens(opens), role_codes=_codes(roles)))
    notices.log_change(f"Key {key}", f"Added. {key.get_opens_display()}; for the {key.holders}")
    return key


@operation(MANAGERS, pin=Pin.RECENT)
def change_key(
    ctx: OperationContext, *, key: Key, roles: Collection[str], active: bool, reason: str = ""
) -> Key:
    """What it opens never changes, or one person could come to hold both of a box's keys."""
    text = f"For the {in_words(frozenset(roles))}{'' if active else '; out of use'}. {reason}".strip()
    if key.holder and not active:
        require_reason(reason)
        lost = f"The key {key}, which was out with {key.holder}, was taken out of use by {ctx.by}: {reason}"
        notices.raise_exception("key_out", lost, shift=furthest_shift())
        journal.put(key, holder=None)
    notices.log_change(f"Key {key}", text)
    return journal.put(key, role_codes=_codes(roles), active=active)


def _codes(roles: Collection[str]) -> str:
    if not roles or not WORKERS.issuperset(roles):
        raise Invalid("Choose the roles that may hold it.", field="roles")
    return " ".join(role for role in Role if role in roles)


@operation(KEY_WRITERS)
def issue_keys(ctx: OperationContext, *, keys: Sequence[Key], staff: Staff) -> Record:
    queries.check_may_go_out(_moving(ctx, keys), staff)
    return _write(ctx, KeyIssueType, keys, staff, "out to")


@operation(KEY_WRITERS)
def return_keys(ctx: OperationContext, *, keys: Sequence[Key], staff: Staff | None = None) -> Record:
    """By default, whoever took them brings them back."""
    queries.check_are_out(_moving(ctx, keys))
    holders = {key.holder for key in keys}
    if (staff := staff or (holders.pop() if len(holders) == 1 else None)) is None:
        raise Invalid("Say who brings them back.", field="staff")
    others = dict.fromkeys(str(key.holder) for key in _moving(ctx, keys) if key.holder != staff)
    return _write(
        ctx, KeyReturnType, keys, staff, "back from", f", for {' and '.join(others)}" if others else ""
    )


def _moving(ctx: OperationContext, keys: Sequence[Key]) -> list[Key]:
    if not keys or len(set(keys)) < len(keys):
        raise Invalid("Tick each key once.", field="keys")
    return queries.moved_last_on(keys, ctx.paper.happened_at if ctx.paper else None)


def _write(
    ctx: OperationContext, form: type[RecordType], keys: Sequence[Key], staff: Staff, way: str, more: str = ""
) -> Record:
    return issue(
        ctx,
        form,
        scope_at(ctx) if ctx.paper else RecordScope(furthest_shift()),
        summary=f"{get_text_list([key.name for key in keys], 'and')} {way} {staff}{more}",
        body=KeyMovement(staff=staff),
        lines=[KeyLine(key=key) for key in keys],
        named={BEARER.code: staff},
    )
