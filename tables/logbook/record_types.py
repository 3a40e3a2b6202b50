from collections.abc import Sequence

from casino.house.models import Shift
from casino.house.roles import FLOOR_READERS, OVERSIGHT, PIT_DESK, WORKERS, Role
from casino.records import journal
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import VOIDER, SignatureSlot
from tables.logbook import queries
from tables.logbook.models import Incident, Message, MessageDone, MessageStanding

REPORTER = SignatureSlot("reporter", "Reported by", WORKERS, approval=True)
OBSERVER = SignatureSlot("observer", "Seen by", PIT_DESK | {Role.SURVEILLANCE}, approval=True)


class IncidentType(RecordType):
    code = queries.INCIDENT
    title = "Incident"
    register = "Incidents"
    readers = FLOOR_READERS
    body = Incident
    alert_kind = "incident"
    slots = (REPORTER,)
    housekeeping = True
    takes_files = True
    instead_of_void = None


class RestrictedType(RecordType):
    """A record that the pit and the cash desk must not learn of.

    So it is never voided and revises no report: a void waits for signatures in plain view, and both show in
    reports that pit bosses read.
    """

    readers = OVERSIGHT
    housekeeping = True
    has_blank = False
    takes_files = True
    void_is_exception = False

    def touches(self, record: Record) -> Sequence[Shift]:
        return []


class ConfidentialType(RestrictedType):
    code = "confidential_report"
    title = "Report in confidence"
    register = "Incidents"
    body = Incident
    alert_kind = "incident"
    slots = (REPORTER,)
    instead_of_void = "Write a further report that puts it right."


class MessageBookType(RecordType):
    register = "Message book"
    readers = FLOOR_READERS
    housekeeping = True
    void_is_exception = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)


class MessageType(MessageBookType):
    code = "message"
    title = "Message"
    body = Message

    def on_effect(self, record: Record) -> None:
        journal.add(MessageStanding(message_id=record.pk, is_open=True))

    def on_void(self, record: Record) -> None:
        _restate(record.pk)

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status == Status.IN_EFFECT and queries.dealt_with(record) is None:
            return [SubmissionLink("message-done", "Dealt with", {"message": record.pk})]
        return []


class MessageDoneType(MessageBookType):
    """Voiding it opens the message again."""

    code = "message_done"
    title = "Answer to a message"
    body = MessageDone
    has_blank = False

    def on_effect(self, record: Record) -> None:
        _restate(body_of(record, MessageDone).message_id)

    def on_void(self, record: Record) -> None:
        _restate(body_of(record, MessageDone).message_id)


def _restate(message: int) -> None:
    for standing in MessageStanding.objects.filter(message=message):
        journal.put(standing, is_open=queries.unanswered(Message.objects.filter(pk=message)).exists())
