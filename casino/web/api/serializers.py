"""How records, forms, notices and the journal look in JSON."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from rest_framework import serializers

from casino.house.models import House
from casino.records import levels
from casino.records.content import Content
from casino.records.models import Acknowledgement, JournalEntry, Notice, Record, Signature, Status
from casino.records.operations import shown_action
from casino.records.record_types import RecordType


class ReceiptSerializer(serializers.Serializer):
    """All that is answered to someone who may submit a form but not read it."""

    id = serializers.IntegerField()
    form = serializers.CharField()
    serial = serializers.IntegerField()
    title = serializers.CharField(source="label")
    status = serializers.ChoiceField(Status.choices)


class RecordHeaderSerializer(ReceiptSerializer):
    """What all forms share."""

    digest = serializers.CharField(help_text="What a signature is bound to. Send it back to sign.")
    summary = serializers.CharField()
    day = serializers.DateField(source="shift.day.date", allow_null=True)
    shift = serializers.CharField(source="shift.name", allow_null=True)
    table = serializers.CharField(source="table.name", allow_null=True)
    period = serializers.IntegerField(source="period_id", allow_null=True)
    currency = serializers.CharField(source="currency.code", allow_null=True)
    amount = serializers.SerializerMethodField(help_text="Null if it has none, or is concealed.")
    concealed = serializers.BooleanField(
        source="standing.concealed", help_text="A blind count: no figures yet."
    )
    happened_at = serializers.DateTimeField()
    recorded_at = serializers.DateTimeField()
    author = serializers.CharField(source="author_name")
    paper_number = serializers.CharField(allow_blank=True)
    reason = serializers.CharField(source="visible_reason", allow_blank=True)
    replaces = serializers.IntegerField(source="replaces_id", allow_null=True)
    is_correction = serializers.BooleanField()
    is_late = serializers.BooleanField(
        help_text="Added, over a manager's signature, after its period or day."
    )
    voided_by = serializers.IntegerField(source="standing.voided_by_id", allow_null=True)
    awaiting = serializers.IntegerField(
        source="standing.awaiting_id", allow_null=True, help_text="Its void or correction, not yet signed."
    )
    partner = serializers.IntegerField(
        source="standing.partner_id", allow_null=True, help_text="A record that is signed together with it."
    )
    blocked = serializers.CharField(
        source="standing.blocked", allow_blank=True, help_text="Why it cannot be signed yet."
    )
    journal_entry = serializers.IntegerField(source="entry")

    def get_amount(self, record: Record) -> str | None:
        amount = record.visible_amount
        return record.currency.plain(amount) if record.currency and amount is not None else None


class SignatureSerializer(serializers.ModelSerializer):
    staff = serializers.CharField(source="staff_number", allow_blank=True)
    name = serializers.CharField(source="staff_name", allow_blank=True)

    class Meta:
        model = Signature
        fields = ["manner", "staff", "name", "vouched_by", "reason", "at"]


class PlaceSerializer(serializers.Serializer):
    place = serializers.CharField(source="slot.code")
    title = serializers.CharField(source="slot.label")
    due = serializers.BooleanField(help_text="It is empty, and can be signed now.")
    kept_for = serializers.CharField(source="named.number", allow_null=True)
    signature = SignatureSerializer(allow_null=True)


class PiecesSerializer(serializers.Serializer):
    pieces = serializers.DictField(child=serializers.IntegerField(), help_text="Pieces by value.")
    total = serializers.CharField()


class RecordSerializer(RecordHeaderSerializer):
    """A record whole."""

    details = serializers.DictField(read_only=True, help_text="This form's own fields.")
    counts = serializers.DictField(
        child=PiecesSerializer(), read_only=True, help_text="Its columns of chips, plaques or notes."
    )
    lines = serializers.DictField(
        child=serializers.ListField(child=serializers.DictField()),
        read_only=True,
        help_text="Its other rows.",
    )
    places = PlaceSerializer(many=True, read_only=True)

    def to_representation(self, instance: Content) -> dict[str, Any]:
        return {
            **RecordHeaderSerializer(instance.record).data,
            "details": {fact.name: fact.value for fact in instance.facts if fact.own},
            "counts": {grid.name: grid.data for grid in instance.grids if grid.values is not None},
            "lines": {grid.name: grid.data for grid in instance.grids if grid.values is None},
            "places": PlaceSerializer(instance.slots, many=True).data,
        }


class RecordOrReceiptSerializer(serializers.Serializer):
    """The record whole, or its receipt for a caller who may not read it."""


class RecordOrReceiptShape(OpenApiSerializerExtension):
    target_class = RecordOrReceiptSerializer

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        either = (RecordSerializer, ReceiptSerializer)
        return {
            "description": RecordOrReceiptSerializer.__doc__,
            "anyOf": [auto_schema.resolve_serializer(shape, direction).ref for shape in either],
        }


class RecordsSerializer(serializers.Serializer):
    records = RecordSerializer(many=True)


class FormSerializer(serializers.Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    register = serializers.CharField()
    places = serializers.SerializerMethodField(help_text="Its usual places in this house.")

    def get_places(self, record_type: RecordType) -> list[str]:
        return [slot.code for slot in record_type.slots_in(House.get())]


class AcknowledgementSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="by_name")

    class Meta:
        model = Acknowledgement
        fields = ["by", "note", "at"]


class LevelField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(list(levels.CODES), help_text="How grave it is.", **options)

    def get_attribute(self, instance: Any) -> str:
        return (levels.of(instance) if isinstance(instance, Notice) else instance.level).code


class NoticeSerializer(serializers.ModelSerializer):
    level = LevelField()
    day = serializers.DateField(source="day.date", allow_null=True)
    to = serializers.SerializerMethodField(help_text="The roles that may acknowledge it.")
    to_staff = serializers.CharField(
        source="addressee.number", allow_null=True, help_text="The one person who may, if it names one."
    )
    acknowledgement = AcknowledgementSerializer(allow_null=True)

    class Meta:
        model = Notice
        fields = [
            *("id", "kind", "level", "text", "is_exception", "day", "record", "at"),
            *("to", "to_staff", "acknowledgement"),
        ]

    def get_to(self, notice: Notice) -> list[str]:
        return sorted(notice.addressees)


class RoundSerializer(serializers.Serializer):
    place = serializers.CharField(source="slot.code")
    records = RecordHeaderSerializer(many=True)


class WaitingSerializer(serializers.Serializer):
    rounds = RoundSerializer(many=True, help_text="One PIN signs each round.")
    notices = NoticeSerializer(many=True, help_text="Gravest first, and oldest first within a level.")
    notice_count = serializers.IntegerField(help_text="How many there are, on all pages.")


class WaitingQuery(serializers.Serializer):
    limit = serializers.IntegerField(
        min_value=1, max_value=500, required=False, help_text="The most notices on a page. By default, all."
    )
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1, help_text="With `limit`.")


class JournalEntrySerializer(serializers.ModelSerializer):
    action = serializers.SerializerMethodField()

    class Meta:
        model = JournalEntry
        fields = ["entry", "at", "action", "hash"]

    def get_action(self, entry: JournalEntry) -> str:
        return shown_action(entry)


class AnchorSerializer(serializers.Serializer):
    entry = serializers.IntegerField()
    hash = serializers.CharField()
    anchor = serializers.CharField(help_text="What `pitbook verify --anchor` takes.")
