"""Surveillance's own log, which is only ever added to."""

from datetime import datetime

from casino.house.models import Staff
from casino.house.roles import MANAGERS, Role, only
from casino.records import notices
from casino.records.issuing import CLOCK_SLACK, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.players import Someone, without_listing
from casino.records.record_types import check_may_refer_to
from casino.refusals import Invalid
from surveillance.log.models import WatchEntry
from surveillance.log.record_types import WatchType
from tables.floor.models import Table
from tables.floor.queries.periods import scope_at
from tables.logbook.operations import shortened

# The duty manager stands in when no surveillance is on duty.
WATCHERS = only(Role.SURVEILLANCE, Role.DUTY_MANAGER)


@operation(WATCHERS)
def write_note(
    ctx: OperationContext,
    *,
    kind: str,
    account: str,
    table: Table | None = None,
    staff: Staff | None = None,
    player: Someone | None = None,
    camera: str = "",
    seen_at: datetime | None = None,
    follows: Record | None = None,
    tell_manager: bool = False,
) -> Record:
    """It may follow up any form that its writer can read. That form shows no sign of it."""
    if kind not in WatchEntry.Kind.values:
        raise Invalid(f"The kind is one of: {', '.join(WatchEntry.Kind.values)}.", field="kind")
    if not account.strip():
        raise Invalid("Say what was seen.", field="account")
    if seen_at and seen_at > ctx.now + CLOCK_SLACK:
        raise Invalid("That time is still to come. Give the time on the recording.", field="seen_at")
    if follows:
        check_may_refer_to(ctx.by, follows, field="follows")
    body = WatchEntry(
        kind=kind,
        follows=follows,
        seen_at=seen_at,
        camera=camera.strip(),
        staff=staff,
        account=account.strip(),
    )
    body.player, body.person = without_listing(player)
    summary = f"{WatchEntry.Kind(kind).label}{f' at {table}' if table else ''}: {shortened(account)}"
    record = issue(ctx, WatchType, scope_at(ctx, table), summary=summary, body=body)
    if tell_manager:
        notices.alert("surveillance", f"From surveillance. {summary}", to=MANAGERS, record=record)
    return record
