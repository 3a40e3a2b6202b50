"""The logs' filters, which their pages and the API share, and the API's answers."""

from datetime import date
from typing import Any

import django_filters
from django.db.models import QuerySet
from rest_framework import serializers

from casino.house.lookups import showing
from casino.house.models import entries_of
from casino.records.models import Status
from casino.web.api.serializers import AcknowledgementSerializer
from casino.web.filters import IsoDateFilter, NameFilter, WholeNumberFilter, YesNoFilter, in_days
from tables.logbook import queries
from tables.logbook.kinds import Kind
from tables.logbook.models import Incident, Message, OwnKind
from tables.logbook.record_types import ConfidentialType

LOG_ENTRY_FIELDS = [
    "id",
    "title",
    "at",
    "day",
    "author",
    "table",
    "kind",
    "staff",
    "player",
    "person",
    "account",
]


class LogFilter(django_filters.FilterSet):  # type: ignore[misc]
    since = IsoDateFilter(method="by_days", label="From gaming day")
    until = IsoDateFilter(method="by_days", label="To gaming day")
    table = NameFilter("record__table__name", label="Table")
    staff = NameFilter("staff__number", label="Member of staff, by number")
    player = WholeNumberFilter(method="by_player", label="Player, by id")
    words = django_filters.CharFilter(method="by_words", label="Words in the account", max_length=200)

    def by_days(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        since, until = (self.form.cleaned_data.get(end) for end in ("since", "until"))
        return rows if name == "until" and since else in_days(rows, "record__shift__day__date", since, until)

    def by_words(self, rows: QuerySet[Any], name: str, words: str) -> QuerySet[Any]:
        return rows.filter(showing(rows, "account", words))

    def by_player(self, rows: QuerySet[Any], name: str, player: int) -> QuerySet[Any]:
        return rows.filter(entries_of(player))


class IncidentFilter(LogFilter):
    kind = django_filters.ChoiceFilter(choices=Kind.choices, label="Kind")
    pit = NameFilter("pit__name", label="Pit")


class MessageFilter(django_filters.FilterSet):  # type: ignore[misc]
    pit = NameFilter("pit__name")
    open = YesNoFilter(method="by_state")

    def by_state(self, found: QuerySet[Message], name: str, is_open: bool) -> QuerySet[Message]:
        return queries.still_open(found) if is_open else queries.finished(found)


class LogEntrySerializer(serializers.ModelSerializer):
    """What an entry in any log says."""

    id = serializers.IntegerField(source="pk", help_text="Its record.")
    title = serializers.CharField(source="record.label")
    at = serializers.DateTimeField(source="record.happened_at")
    day = serializers.DateField(source="record.shift.day.date", allow_null=True)
    author = serializers.CharField(source="record.author_name")
    table = serializers.CharField(source="record.table.name", allow_null=True)
    staff = serializers.CharField(source="staff.number", allow_null=True)


class IncidentSerializer(LogEntrySerializer):
    status = serializers.ChoiceField(Status.choices, source="record.status")
    pit = serializers.CharField(source="pit.name", allow_null=True)
    own_kind = serializers.CharField(
        source="own_kind.name", allow_null=True, help_text="Where the `kind` or the `error` is `own`."
    )
    in_confidence = serializers.SerializerMethodField()

    class Meta:
        model = Incident
        fields = [*LOG_ENTRY_FIELDS, "status", "pit", "cause", "error", "own_kind", "video", "in_confidence"]

    def get_in_confidence(self, incident: Incident) -> bool:
        return incident.record.form == ConfidentialType.code


class OwnKindSerializer(serializers.ModelSerializer):
    code = serializers.CharField(help_text="To send as an incident's `kind`, or as an `error`.")

    class Meta:
        model = OwnKind
        fields = ["id", "code", "name", "list", "tells_manager", "active"]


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
