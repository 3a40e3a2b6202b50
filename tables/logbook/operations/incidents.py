"""Each is one short form, signed by its author as it is sent. Whoever has to know is alerted."""

from collections.abc import Sequence

from django.utils.text import Truncator

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, WORKERS, Role, only
from casino.records import notices, players
from casino.records.issuing import issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.players import without_listing
from casino.records.record_types import RecordType
from casino.records.slots import DEALER, PIT_BOSS, SignatureSlot
from casino.refusals import Invalid, Refused
from tables.floor import periods
from tables.floor import queries as floor
from tables.floor.models import Pit, Table
from tables.logbook.kinds import REPORTED, Cause, Error, Kind, errors_at
from tables.logbook.models import Incident
from tables.logbook.record_types import OBSERVER, REPORTER, ConfidentialType, IncidentType

SUMMARY_LENGTH = 160
# Each of these roles gets an alert of its own, so that one's acknowledgement does not hide it from another.
TOLD: dict[str, Sequence[str]] = {
    Kind.IRREGULARITY: [Role.CASINO_MANAGER],
    Kind.APPROACH: [Role.CASINO_MANAGER, Role.PIT_BOSS],
    Kind.CHEATING: [Role.CASINO_MANAGER, Role.SURVEILLANCE],
    Kind.CONDUCT: [Role.DUTY_MANAGER, Role.SURVEILLANCE],
    Kind.RESHUFFLE: [Role.DUTY_MANAGER],
}


@operation(WORKERS)
def report_incident(
    ctx: OperationContext,
    *,
    kind: str,
    account: str,
    signer: Signer,
    table: Table | None = None,
    pit: Pit | None = None,
    staff: Staff | None = None,
    player: players.Someone | None = None,
    video: str = "",
    in_confidence: bool = False,
) -> Record:
    """Anyone may report. In confidence, only managers, surveillance and auditors ever see it."""
    if kind not in REPORTED:
        raise Invalid(f"The kind is one of: {', '.join(REPORTED)}.", field="kind")
    if not account.strip():
        raise Invalid("Say what happened.", field="account")
    if table and pit and table.pit_id != pit.pk:
        raise Invalid(f"{table} is in {table.pit}, not in {pit}. Leave the pit out.", field="pit")
    body = Incident(kind=kind, pit=pit, staff=staff, video=video.strip(), account=account.strip())
    if not in_confidence:
        body.player = players.named(player)
        return _write(ctx, body, table, signer)
    if ctx.paper:
        raise Invalid(
            "A late entry is listed in the day’s report, which pit bosses read. "
            "Leave out the paper’s number and time, and give them in the account.",
            field="paper_number",
        )
    body.player, body.person = without_listing(player)
    return _write(ctx, body, table, signer, form=ConfidentialType)


@operation(PIT_DESK)
def call_no_spin(
    ctx: OperationContext,
    *,
    table: Table,
    cause: str,
    signer: Signer,
    dealer: Staff | None = None,
    remarks: str = "",
) -> Record:
    check_wheel(table)
    _check_in_play(ctx, table)
    if cause not in Cause.values:
        raise Invalid(f"The cause is one of: {', '.join(Cause.values)}.", field="cause")
    if cause == Cause.OTHER and not remarks.strip():
        raise Invalid("Say what the cause was.", field="remarks")
    dealer = _dealer(ctx, table, dealer)
    body = Incident(kind=Kind.NO_SPIN, cause=cause, staff=dealer, account=remarks.strip())
    return _write(ctx, body, table, signer)


@operation(PIT_LEADERS)
def reshuffle(
    ctx: OperationContext,
    *,
    table: Table,
    signer: Signer,
    player: players.Someone | None = None,
    remarks: str = "",
) -> Record:
    """Only the pit boss grants a player's request for a reshuffle. The duty manager is told at once."""
    check_cards(table)
    _check_in_play(ctx, table)
    body = Incident(kind=Kind.RESHUFFLE, player=players.named(player, at=table), account=remarks.strip())
    return _write(ctx, body, table, signer, place=PIT_BOSS)


@operation(OBSERVER.roles)
def note_error(
    ctx: OperationContext,
    *,
    table: Table,
    error: str,
    signer: Signer,
    dealer: Staff | None = None,
    remarks: str = "",
) -> Record:
    if error not in (possible := errors_at(table)):
        raise Invalid(f"At {table} the error is one of: {', '.join(possible)}.", field="error")
    if error == Error.OTHER and not remarks.strip():
        raise Invalid("Say what the error was.", field="remarks")
    dealer = _dealer(ctx, table, dealer)
    if dealer is None:
        raise Invalid("Say who was dealing.", field="dealer")
    body = Incident(kind=Kind.DEALER_ERROR, error=error, staff=dealer, account=remarks.strip())
    return _write(ctx, body, table, signer, place=OBSERVER)


def check_wheel(table: Table) -> None:
    if not table.has_wheel:
        raise Refused(f"{table} has no wheel, so it cannot have a no-spin.")


def check_cards(table: Table) -> None:
    if not table.packs:
        raise Refused(f"No cards are dealt at {table}.")


def _check_in_play(ctx: OperationContext, table: Table) -> None:
    if not (ctx.paper or table.in_play):
        floor.open_period(table)


def _dealer(ctx: OperationContext, table: Table, named: Staff | None) -> Staff | None:
    """Whoever is posted there now says nothing about the time on a paper."""
    if named and not DEALER.admits(named):
        raise Invalid(f"{named} is not a dealer.", field="dealer")
    return named or (None if ctx.paper else table.dealer)


def _write(
    ctx: OperationContext,
    body: Incident,
    table: Table | None,
    signer: Signer,
    *,
    form: type[RecordType] = IncidentType,
    place: SignatureSlot = REPORTER,
) -> Record:
    body.pit = table.pit if table else body.pit
    at = f" at {table}" if table else f" in {body.pit}" if body.pit else ""
    words = Truncator(" ".join((body.detail or body.account).split())).chars(SUMMARY_LENGTH)
    record = issue(
        ctx,
        form,
        periods.where_at(ctx, table, pit=body.pit),
        summary=f"{Kind(body.kind).label}{at}{words and f': {words}'}",
        body=body,
        slots=[place],
        signer=signer,
    )
    for role in _who_to_tell(body.kind, signer.staff, in_confidence=form is ConfidentialType):
        notices.alert(
            "incident", f"{record.author_name} reports. {record.summary}", to=only(role), record=record
        )
    return record


def _who_to_tell(kind: str, author: Staff, *, in_confidence: bool) -> list[str]:
    """Nobody is told what their own role wrote, but for a manager. A role that nobody holds passes upward."""
    roles = list(TOLD.get(kind, []))
    if in_confidence:
        roles = [Role.CASINO_MANAGER, *(role for role in roles if role == Role.SURVEILLANCE)]
    held = {role for staff in active_staff() for role in staff.roles} if roles else set()
    wanted = (role for role in roles if role in MANAGERS or role not in author.roles)
    return list(dict.fromkeys(role if role in held else Role.CASINO_MANAGER for role in wanted))
