"""Writing in the incident book and the message book, and alerting whoever has to know."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.text import Truncator

from casino.house.models import Staff, folded
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, WORKERS, Role, only
from casino.records import journal, notices, players
from casino.records.issuing import issue, require_text
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.record_types import RecordType
from casino.records.slots import DEALER, PIT_BOSS, SignatureSlot
from casino.refusals import Invalid, Refused
from tables.floor.models import Pit, Table
from tables.floor.queries.periods import open_period, scope_at
from tables.logbook import queries
from tables.logbook.kinds import FREE_TEXT_KINDS, Cause, Error, Kind, errors_at
from tables.logbook.models import Incident, Message, MessageDone, MessageStanding, OwnKind
from tables.logbook.record_types import (
    OBSERVER,
    REPORTER,
    ConfidentialType,
    IncidentType,
    MessageDoneType,
    MessageType,
)

SUMMARY_LENGTH = 160
# Messages that are given their standing under one taking of the write lock.
BATCH = 500
MESSAGE_WRITERS = PIT_DESK | {Role.SURVEILLANCE}
# Each of these roles gets an alert of its own, so that one's acknowledgement does not hide it from another.
ROLES_TO_ALERT: dict[str, Sequence[str]] = {
    Kind.IRREGULARITY: [Role.CASINO_MANAGER],
    Kind.APPROACH: [Role.CASINO_MANAGER, Role.PIT_BOSS],
    Kind.CHEATING: [Role.CASINO_MANAGER, Role.SURVEILLANCE],
    Kind.CONDUCT: [Role.DUTY_MANAGER, Role.SURVEILLANCE],
    Kind.RESHUFFLE: [Role.DUTY_MANAGER],
    Kind.MEDIA: [Role.CASINO_MANAGER],
    Kind.EMERGENCY: [Role.DUTY_MANAGER, Role.CASINO_MANAGER, Role.SURVEILLANCE],
}
MOST_OWN_KINDS = 60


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
    """Anyone may report. In confidence, only managers, surveillance, compliance and auditors see it."""
    own = _own_kind(kind, FREE_TEXT_KINDS, OwnKind.List.INCIDENTS, "The kind", field="kind")
    account = require_text(account, "Say what happened.", field="account")
    if table and pit and table.pit_id != pit.pk:
        raise Invalid(f"{table} is in {table.pit}, not in {pit}. Leave the pit out.", field="pit")
    body = Incident(kind=Kind.OWN if own else kind, own_kind=own, pit=pit, staff=staff)
    body.video, body.account = video.strip(), account
    if not in_confidence:
        body.player = players.named(player)
        return _issue_incident(ctx, body, table, signer)
    if ctx.paper:
        raise Invalid(
            "A late entry is listed in the day’s report, which pit bosses read. "
            "Leave out the paper’s number and time, and give them in the account.",
            field="paper_number",
        )
    body.player, body.person = players.without_listing(player)
    return _issue_incident(ctx, body, table, signer, record_type=ConfidentialType)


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
    return _issue_incident(ctx, body, table, signer)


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
    return _issue_incident(ctx, body, table, signer, slot=PIT_BOSS)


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
    own = _own_kind(error, errors_at(table), OwnKind.List.ERRORS, f"At {table} the error", field="error")
    if error == Error.OTHER and not remarks.strip():
        raise Invalid("Say what the error was.", field="remarks")
    dealer = _dealer(ctx, table, dealer)
    if dealer is None:
        raise Invalid("Say who was dealing.", field="dealer")
    body = Incident(kind=Kind.DEALER_ERROR, error=Error.OWN if own else error, own_kind=own, staff=dealer)
    body.account = remarks.strip()
    return _issue_incident(ctx, body, table, signer, slot=OBSERVER)


def _own_kind(code: str, usual: Sequence[str], of: str, what: str, *, field: str) -> OwnKind | None:
    """None for one of the usual."""
    if code in usual:
        return None
    if code not in (own := queries.own_kinds(of)):
        raise Invalid(f"{what} is one of: {', '.join([*usual, *own])}.", field=field)
    return own[code]


@operation(MANAGERS, pin=Pin.RECENT)
def add_own_kind(ctx: OperationContext, *, name: str, list: str, tells_manager: bool = False) -> OwnKind:
    name = " ".join(require_text(name, "Give it a name.", field="name").split())
    usual = Error.labels if OwnKind.List(list) == OwnKind.List.ERRORS else Kind.labels
    taken = [*usual, *OwnKind.objects.filter(list=list).values_list("name", flat=True)]
    if folded(name) in map(folded, taken):
        raise Refused(f"“{name}” is already on that list. If it is out of use, switch it on.", field="name")
    if OwnKind.objects.count() >= MOST_OWN_KINDS:
        raise Refused(f"A house has at most {MOST_OWN_KINDS} kinds of its own.")
    notices.log_change(OwnKind.List(list).label, f"“{name}” added")
    return journal.add(OwnKind(name=name, list=list, tells_manager=tells_manager))


@operation(MANAGERS, pin=Pin.RECENT)
def change_own_kind(ctx: OperationContext, *, kind: OwnKind, tells_manager: bool, active: bool) -> OwnKind:
    told = "tells the duty manager" if tells_manager else "tells nobody"
    notices.log_change(kind.get_list_display(), f"“{kind}” {told if active else 'is out of use'}")
    return journal.put(kind, tells_manager=tells_manager, active=active)


def check_wheel(table: Table) -> None:
    if not table.has_wheel:
        raise Refused(f"{table} has no wheel, so it cannot have a no-spin.")


def check_cards(table: Table) -> None:
    if not table.packs:
        raise Refused(f"No cards are dealt at {table}.")


def _check_in_play(ctx: OperationContext, table: Table) -> None:
    if not (ctx.paper or table.in_play):
        open_period(table)


def _dealer(ctx: OperationContext, table: Table, named: Staff | None) -> Staff | None:
    """By default whoever is posted there, but not for a paper: someone else may have been dealing then."""
    if named and not DEALER.admits(named):
        raise Invalid(f"{named} is not a dealer.", field="dealer")
    return named or (None if ctx.paper else table.dealer)


def _issue_incident(
    ctx: OperationContext,
    body: Incident,
    table: Table | None,
    signer: Signer,
    *,
    record_type: type[RecordType] = IncidentType,
    slot: SignatureSlot = REPORTER,
) -> Record:
    body.pit = table.pit if table else body.pit
    words = shortened(body.quote)
    record = issue(
        ctx,
        record_type,
        scope_at(ctx, table, pit=body.pit),
        summary=f"{body.heading(table)}{words and f': {words}'}",
        body=body,
        slots=[slot],
        signer=signer,
    )
    for role in _roles_to_alert(body, signer.staff, in_confidence=record_type is ConfidentialType):
        notices.alert(
            "incident", f"{record.author_name} reports. {record.summary}", to=only(role), record=record
        )
    return record


def _roles_to_alert(body: Incident, author: Staff, *, in_confidence: bool) -> list[str]:
    """Not the author's own role, unless it is a manager's. The casino manager stands in for a vacant one."""
    is_told = body.own_kind is not None and body.own_kind.tells_manager
    roles = [Role.DUTY_MANAGER] if is_told else list(ROLES_TO_ALERT.get(body.kind, []))
    if in_confidence:
        roles = [Role.CASINO_MANAGER, *(role for role in roles if role == Role.SURVEILLANCE)]
    held = {role for staff in active_staff() for role in staff.roles} if roles else set()
    wanted = (role for role in roles if role in MANAGERS or role not in author.roles)
    return list(dict.fromkeys(role if role in held else Role.CASINO_MANAGER for role in wanted))


@operation(MESSAGE_WRITERS)
def write_message(
    ctx: OperationContext, *, pit: Pit, text: str, to_role: str = "", to_staff: Staff | None = None
) -> Record:
    """It stays open until it is dealt with. An alert also waits for its addressee to acknowledge it."""
    if not (text := text.strip()):
        raise Invalid("Write the message.", field="text")
    if not pit.active:
        raise Refused(f"{pit} is out of use, so nobody reads its book.", field="pit")
    _check_addressee(to_role, to_staff)
    record = issue(
        ctx,
        MessageType,
        scope_at(ctx, pit=pit),
        summary=f"{pit}: {shortened(text)}",
        body=Message(pit=pit, text=text, to_role=to_role, to_staff=to_staff),
    )
    if to_role or to_staff:
        alert = f"From {ctx.by}, {pit}: {text}"
        notices.alert(queries.MESSAGE_ALERT, alert, to=to_staff or only(to_role), record=record)
    return record


def _check_addressee(role: str, staff: Staff | None) -> None:
    if role and staff:
        raise Invalid("Alert a role or a person, not both.", field="to_staff")
    if staff and not staff.holds(WORKERS):
        why = "only audits" if staff.active else "has been switched off"
        raise Invalid(f"{staff} {why}, and could not acknowledge it. Choose someone else.", field="to_staff")
    if role and not (role in WORKERS and any(person.holds([role]) for person in active_staff())):
        raise Invalid("Nobody who could acknowledge it holds that role. Choose another.", field="to_role")


@operation(MESSAGE_WRITERS)
def deal_with(ctx: OperationContext, *, message: Record, note: str = "") -> Record:
    """Its alert is acknowledged too, but only if this person is the addressee."""
    written = check_open(message)
    for alert in notices.open_notices().filter(kind=queries.MESSAGE_ALERT, record=message):
        if alert.is_for(ctx.by):
            notices.end(alert, by=ctx.by, note=note.strip())
    return issue(
        ctx,
        MessageDoneType,
        scope_at(ctx, pit=written.pit),
        summary=f"{message} is dealt with{f': {shortened(note)}' if note.strip() else ''}",
        body=MessageDone(message=message, note=note.strip()),
    )


def check_open(message: Record) -> Message:
    written = Message.objects.filter(record=message).first()
    if written is None:
        raise Invalid("That is not a message. Choose one from the message book.", field="message")
    if message.status != Status.IN_EFFECT:
        raise Refused(f"{message} is void.")
    if done := queries.dealt_with(message):
        raise Refused(f"{done.record.author_name} has already dealt with {message}.")
    return written


def give_earlier_messages_their_standing() -> None:
    """Those from before 0.9. It can run twice, or be cut off, without harm."""
    while queries.without_standing().exists():
        with journal.writing("sort_messages", by=None, now=timezone.now()):
            keys = list(queries.without_standing().order_by("-pk").values_list("pk", flat=True)[:BATCH])
            waiting = queries.unanswered(Message.objects.filter(pk__in=keys)).in_bulk()
            for key in keys:
                journal.add(MessageStanding(message_id=key, is_open=key in waiting))


def shortened(text: str) -> str:
    """On one line, and short enough for a record's summary."""
    return Truncator(" ".join(text.split())).chars(SUMMARY_LENGTH)
