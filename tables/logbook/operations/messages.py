"""Writing in a pit's message book."""

from django.utils.text import Truncator

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import PIT_DESK, WORKERS, Role, only
from casino.records import notices
from casino.records.issuing import issue
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, operation
from casino.refusals import Invalid, Refused
from tables.floor import periods
from tables.floor.models import Pit
from tables.logbook import messages
from tables.logbook.models import Message, MessageDone
from tables.logbook.operations.incidents import SUMMARY_LENGTH
from tables.logbook.record_types import MessageDoneType, MessageType

WRITERS = PIT_DESK | {Role.SURVEILLANCE}


@operation(WRITERS)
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
        periods.where_at(ctx, pit=pit),
        summary=f"{pit}: {_shortened(text)}",
        body=Message(pit=pit, text=text, to_role=to_role, to_staff=to_staff),
    )
    if to_role or to_staff:
        alert = f"From {ctx.by}, {pit}: {text}"
        notices.alert(messages.ALERT, alert, to=to_staff or only(to_role), record=record)
    return record


@operation(WRITERS)
def deal_with(ctx: OperationContext, *, message: Record, note: str = "") -> Record:
    """Its alert goes on waiting, unless this is its addressee."""
    written = check_open(message)
    for alert in notices.open_notices().filter(kind=messages.ALERT, record=message):
        if alert.is_for(ctx.by):
            notices.end(alert, by=ctx.by, note=note.strip())
    return issue(
        ctx,
        MessageDoneType,
        periods.where_at(ctx, pit=written.pit),
        summary=f"{message} is dealt with{f': {_shortened(note)}' if note.strip() else ''}",
        body=MessageDone(message=message, note=note.strip()),
    )


def check_open(message: Record) -> Message:
    written = Message.objects.filter(record=message).first()
    if written is None:
        raise Invalid("That is not a message. Choose one from the message book.", field="message")
    if message.status != Status.IN_EFFECT:
        raise Refused(f"{message} is void.")
    if done := messages.dealt_with(message):
        raise Refused(f"{done.record.author_name} has already dealt with {message}.")
    return written


def _check_addressee(role: str, staff: Staff | None) -> None:
    if role and staff:
        raise Invalid("Alert a role or a person, not both.", field="to_staff")
    if staff and not staff.holds(WORKERS):
        why = "only audits" if staff.active else "has been switched off"
        raise Invalid(f"{staff} {why}, and could not acknowledge it. Choose someone else.", field="to_staff")
    if role and not (role in WORKERS and any(person.holds([role]) for person in active_staff())):
        raise Invalid("Nobody who could acknowledge it holds that role. Choose another.", field="to_role")


def _shortened(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(SUMMARY_LENGTH)
