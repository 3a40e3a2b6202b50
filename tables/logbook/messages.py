"""Reading the message book."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from casino.records.models import Notice, Record, Status, in_effect
from tables.floor.models import Pit
from tables.logbook.models import Message, MessageDone

ALERT = "message"


@dataclass(frozen=True)
class Thread:
    """A message, and what has become of it."""

    message: Message
    alert: Notice | None
    done: MessageDone | None

    @property
    def is_open(self) -> bool:
        return self.done is None and self.message.record.status == Status.IN_EFFECT


def _answers() -> QuerySet[MessageDone]:
    return MessageDone.objects.filter(in_effect(through="record"))


def dealt_with(message: Record) -> MessageDone | None:
    return _answers().filter(message=message).select_related("record").first()


def all_messages() -> QuerySet[Message]:
    return Message.objects.select_related("record__standing", "pit", "to_staff")


def still_open(found: QuerySet[Message]) -> QuerySet[Message]:
    return found.filter(in_effect(through="record"), ~Exists(_answers().filter(message=OuterRef("pk"))))


def finished(found: QuerySet[Message]) -> QuerySet[Message]:
    """Dealt with, or void."""
    return found.filter(~in_effect(through="record") | Exists(_answers().filter(message=OuterRef("pk"))))


def open_in(pit: Pit) -> list[Thread]:
    """Oldest first."""
    return threads(still_open(all_messages().filter(pit=pit)).order_by("pk"))


def threads(messages: Iterable[Message]) -> list[Thread]:
    messages = list(messages)
    keys = [message.pk for message in messages]
    raised = Notice.objects.filter(kind=ALERT, record__in=keys).select_related("acknowledgement")
    alerts = {alert.record_id: alert for alert in raised}
    done = {each.message_id: each for each in _answers().filter(message__in=keys).select_related("record")}
    return [Thread(message, alerts.get(message.pk), done.get(message.pk)) for message in messages]
