from typing import Any

import django_filters
from rest_framework import serializers

from casino.web.api.serializers import RecordHeaderSerializer, RecordSerializer
from casino.web.fields import KnownPlayerField, MoneyField, StaffField
from surveillance.cases.models import Stage


class CaseFilter(django_filters.FilterSet):  # type: ignore[misc]
    status = django_filters.ChoiceFilter("standing__stage", choices=Stage.choices)


class ListedCaseSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk", help_text="Its opening record.")
    serial = serializers.IntegerField(source="record.serial")
    title = serializers.CharField()
    opened_at = serializers.DateTimeField(source="record.happened_at")
    status = serializers.ChoiceField(Stage.choices, source="standing.stage")
    owner = serializers.CharField(source="standing.owner.number")


class SubjectSerializer(serializers.Serializer):
    staff = serializers.CharField(source="staff.number", allow_null=True)
    player = serializers.IntegerField(source="player_id", allow_null=True)
    name = serializers.CharField(source="__str__")


class LossSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    loss = MoneyField(allow_null=True)
    recovered = MoneyField()
    outstanding = MoneyField(allow_null=True)


class CaseFileSerializer(serializers.Serializer):
    case = ListedCaseSerializer()
    subjects = SubjectSerializer(many=True)
    linked = RecordHeaderSerializer(many=True)
    losses = LossSerializer(many=True)
    records = RecordSerializer(
        source="contents", many=True, help_text="Its opening, entries and conclusions."
    )


class AlarmSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="notice.pk", help_text="Its notice.")
    kind = serializers.CharField(source="notice.kind")
    at = serializers.DateTimeField(source="notice.at")
    text = serializers.CharField()
    dealer = serializers.CharField(source="pair.dealer.number", allow_null=True)
    player = serializers.IntegerField(source="pair.player_id", allow_null=True)


class KnownQuery(serializers.Serializer):
    staff = StaffField(required=False, help_text="A staff number.")
    player = KnownPlayerField(required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if len(given) != 1:
            raise serializers.ValidationError("Give either “staff” or “player”.")
        return given


class PairAlarmSerializer(serializers.Serializer):
    dealer = serializers.CharField(source="dealer.number")
    player = serializers.IntegerField(source="player_id")
    since = serializers.DateField()
    until = serializers.DateField()


class KnownSerializer(serializers.Serializer):
    cases = ListedCaseSerializer(many=True)
    pairs = PairAlarmSerializer(source="alarms", many=True)
    forms = RecordHeaderSerializer(many=True, help_text="The latest incidents, notes, disputes and the like.")
