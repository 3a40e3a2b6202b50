from typing import Any

import django_filters
from django.db.models import QuerySet
from rest_framework import serializers

from casino.house.roles import FLOOR_READERS
from casino.records.models import Status
from casino.web.access import staff_of
from casino.web.api.base import ListView
from casino.web.api.serializers import AcknowledgementSerializer
from casino.web.filters import NameFilter, YesNoFilter
from tables.logbook import messages, queries
from tables.logbook.filters import IncidentFilter
from tables.logbook.models import Incident, Message
from tables.logbook.record_types import ConfidentialType


class LoggedSerializer(serializers.ModelSerializer):
    """What an entry in any log says."""

    id = serializers.IntegerField(source="pk", help_text="Its record.")
    title = serializers.CharField(source="record.label")
    at = serializers.DateTimeField(source="record.happened_at")
    day = serializers.DateField(source="record.shift.day.date", allow_null=True)
    author = serializers.CharField(source="record.author_name")
    table = serializers.CharField(source="record.table.name", allow_null=True)
    staff = serializers.CharField(source="staff.number", allow_null=True)


LOGGED = ["id", "title", "at", "day", "author", "table", "kind", "staff", "player", "person", "account"]


class IncidentSerializer(LoggedSerializer):
    status = serializers.ChoiceField(Status.choices, source="record.status")
    pit = serializers.CharField(source="pit.name", allow_null=True)
    in_confidence = serializers.SerializerMethodField()

    class Meta:
        model = Incident
        fields = [*LOGGED, "status", "pit", "cause", "error", "video", "in_confidence"]

    def get_in_confidence(self, incident: Incident) -> bool:
        return incident.record.form == ConfidentialType.code


class IncidentList(ListView):
    """Incidents, no-spins, reshuffles and procedure errors that the caller may read, newest first."""

    roles = FLOOR_READERS
    serializer_class = IncidentSerializer
    filterset_class = IncidentFilter
    queryset = Incident.objects.none()

    def get_queryset(self) -> QuerySet[Incident]:
        return queries.incidents(staff_of(self.request))


class DealtWithSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk", help_text="The answer's record.")
    by = serializers.CharField(source="record.author_name")
    at = serializers.DateTimeField(source="record.happened_at")
    note = serializers.CharField()


class ThreadSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="message.pk", help_text="Its record.")
    pit = serializers.CharField(source="message.pit.name")
    at = serializers.DateTimeField(source="message.record.happened_at")
    author = serializers.CharField(source="message.record.author_name")
    text = serializers.CharField(source="message.text")
    status = serializers.ChoiceField(Status.choices, source="message.record.status")
    open = serializers.BooleanField(source="is_open")
    to_role = serializers.CharField(source="message.to_role")
    to_staff = serializers.CharField(source="message.to_staff.number", allow_null=True)
    acknowledgement = AcknowledgementSerializer(source="alert.acknowledgement", allow_null=True)
    dealt_with = DealtWithSerializer(source="done", allow_null=True)


class MessageFilter(django_filters.FilterSet):  # type: ignore[misc]
    pit = NameFilter("pit__name")
    open = YesNoFilter(method="by_state")

    def by_state(self, found: QuerySet[Message], name: str, is_open: bool) -> QuerySet[Message]:
        return messages.still_open(found) if is_open else messages.finished(found)


class MessageList(ListView):
    """The messages in the pits' books, newest first, with what has become of each."""

    roles = FLOOR_READERS
    serializer_class = ThreadSerializer
    filterset_class = MessageFilter
    queryset = messages.all_messages()

    def paginate_queryset(self, queryset: Any) -> Any:
        return messages.threads(super().paginate_queryset(queryset) or [])
