"""The API's filter and answers for disputes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.records.attachments import queries as attachments
from casino.web.api.serializers import RecordSerializer
from casino.web.attachments import AttachmentSerializer
from casino.web.fields import MoneyField
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, YesNoFilter
from tables.disputes.models import DisputeDecision, DisputeStanding, Kind, Level, Stage
from tables.disputes.queries.cases import SIDES, Case, describe_standing
from tables.disputes.queries.reports import Dossier


class DisputeFilter(DaysFilter):
    stage = django_filters.ChoiceFilter(choices=Stage.choices)
    level = django_filters.ChoiceFilter(choices=Level.choices)
    table = NameFilter("dispute__table__name")
    pit = NameFilter("dispute__table__pit__name")
    day = IsoDateFilter("dispute__shift__day__date", help_text="The gaming day on which it was opened.")
    overdue = YesNoFilter(method="by_overdue")

    def by_overdue(
        self, found: QuerySet[DisputeStanding], name: str, wanted: bool
    ) -> QuerySet[DisputeStanding]:
        past = Q(due_at__lte=timezone.now())
        return found.filter(past) if wanted else found.exclude(past)


@dataclass(frozen=True)
class ListedCase:
    case: Case
    waiting_for: str
    due_at: datetime | None


@extend_schema_field({"type": "string"})
class _PlainMoneyField(MoneyField):
    """The API's description has always given these amounts no `format`."""


def _case_amount(name: str, help_text: str) -> MoneyField:
    return _PlainMoneyField("case.currency", source=f"case.{name}", allow_null=True, help_text=help_text)


class DisputeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="case.record.pk", help_text="That of the record which opened it.")
    title = serializers.CharField(source="case.record.label")
    kind = serializers.ChoiceField(Kind.choices, source="case.opening.kind")
    table = serializers.CharField(source="case.table.name")
    pit = serializers.CharField(source="case.table.pit.name")
    day = serializers.DateField(source="case.record.shift.day.date")
    opened_at = serializers.DateTimeField(source="case.record.happened_at")
    player = serializers.IntegerField(source="case.player.pk", allow_null=True)
    player_name = serializers.CharField(source="case.player_name", allow_blank=True)
    dealer = serializers.CharField(source="case.dealer.number", allow_null=True)
    currency = serializers.CharField(source="case.currency.code")
    claimed = _case_amount("claimed", "Null if no amount was given.")
    held = _case_amount("held", "The bet that is held now.")
    paid = _case_amount("paid", "By all its decisions.")
    owed = _case_amount(
        "owed", "By the rules, less what has been paid. Null without a check that says what was paid."
    )
    stage = serializers.ChoiceField(Stage.choices, source="case.stage")
    level = serializers.ChoiceField(Level.choices, source="case.rests_with")
    outcome = serializers.ChoiceField(
        DisputeDecision.Outcome.choices, source="case.decision.outcome", allow_null=True
    )
    standing = serializers.SerializerMethodField(help_text="In words.")
    unheard = serializers.ListField(child=serializers.ChoiceField(list(SIDES)), source="case.unheard")
    regulator_asked_at = serializers.DateTimeField(source="case.asked_at", allow_null=True)
    waiting_for = serializers.CharField(allow_blank=True)
    due_at = serializers.DateTimeField(allow_null=True)
    overdue = serializers.SerializerMethodField()
    payout_check = serializers.IntegerField(source="case.check.pk", allow_null=True)

    def get_standing(self, found: ListedCase) -> str:
        return describe_standing(found.case)

    def get_overdue(self, found: ListedCase) -> bool:
        return found.due_at is not None and found.due_at <= timezone.now()


class DisputeAccountSerializer(serializers.Serializer):
    side = serializers.ChoiceField(list(SIDES))
    text = serializers.CharField()
    record = serializers.IntegerField(help_text="The record that took it down.")


class CaseSerializer(DisputeSerializer):
    accounts = serializers.SerializerMethodField()
    videos = serializers.ListField(child=serializers.CharField(), source="case.videos")
    rules_answer = serializers.CharField(source="finding", allow_blank=True)
    warnings = serializers.ListField(child=serializers.CharField())
    records = serializers.SerializerMethodField(help_text="In order, void ones included.")
    payout_checks = RecordSerializer(many=True, source="checks")
    attachments = serializers.SerializerMethodField()

    @extend_schema_field(DisputeAccountSerializer(many=True))
    def get_accounts(self, dossier: Dossier) -> Any:
        return [
            {"side": side.name, "text": text, "record": record.pk}
            for side in dossier.sides
            for text, record in side.accounts
        ]

    @extend_schema_field(RecordSerializer(many=True))
    def get_records(self, dossier: Dossier) -> Any:
        return [RecordSerializer(event.content).data for event in dossier.events]

    @extend_schema_field(AttachmentSerializer(many=True))
    def get_attachments(self, dossier: Dossier) -> Any:
        return AttachmentSerializer(attachments.listed().filter(record=dossier.case.record), many=True).data


class InspectorLimitSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    amount = _PlainMoneyField(read_only=True, allow_null=True, help_text="Null for each table's maximum bet.")


def _time(label: str, most: int) -> serializers.IntegerField:
    return serializers.IntegerField(label=label, min_value=1, max_value=most, required=False)


class DisputeTimesSerializer(serializers.Serializer):
    inspector_minutes = _time("Minutes for an inspector", 1440)
    pit_boss_minutes = _time("Minutes for the pit boss", 10_080)
    manager_hours = _time("Hours for a manager", 2160)
    regulator_days = _time("Days for the regulator", 730)
    write_up_hours = _time("Hours to write up, once settled", 720)


class DisputeSettingsSerializer(serializers.Serializer):
    times = DisputeTimesSerializer()
    inspector_limits = InspectorLimitSerializer(many=True)
