"""How a dispute looks in JSON."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.records.attachments import queries as attachments
from casino.web.api.serializers import RecordSerializer
from casino.web.attachments import AttachmentSerializer
from tables.disputes import wording
from tables.disputes.cases import SIDES, Case
from tables.disputes.dossier import Dossier
from tables.disputes.kinds import Kind
from tables.disputes.models import DisputeDecision, Level, Stage


@dataclass(frozen=True)
class Listed:
    case: Case
    waiting_for: str
    due_at: datetime | None


class _Amount(serializers.CharField):
    """One of the case's amounts, in its currency."""

    def __init__(self, help_text: str) -> None:
        super().__init__(source="case", allow_null=True, help_text=help_text)

    def to_representation(self, value: Any) -> Any:
        minor = getattr(value, str(self.field_name))
        return None if minor is None else value.currency.plain(minor)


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
    claimed = _Amount("Null if no amount was given.")
    held = _Amount("The bet that is held now.")
    paid = _Amount("By all its decisions.")
    owed = _Amount("By the rules, less what has been paid. Null without a check that says what was paid.")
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

    def get_standing(self, found: Listed) -> str:
        return wording.standing(found.case)

    def get_overdue(self, found: Listed) -> bool:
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
