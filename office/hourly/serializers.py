"""An amount is written in the currency of the nearest part around it that has one."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.house.models import Currency


@extend_schema_field({"type": "string", "format": "decimal"})
class Amount(serializers.Field):
    def to_representation(self, value: int) -> str | None:
        currency: Currency = self.context["currency"]
        return currency.plain(value)


class Result(Amount):
    def __init__(self) -> None:
        super().__init__(allow_null=True, help_text="Null where it is unknown, and for an inspector.")

    def to_representation(self, value: int) -> str | None:
        return super().to_representation(value) if self.context["shows_results"] else None


class InCurrency(serializers.Serializer):
    def to_representation(self, instance: Any) -> dict[str, Any]:
        cast(dict[str, Any], self.context)["currency"] = getattr(instance, "table", instance).currency
        return super().to_representation(instance)


class AtATable(InCurrency):
    table = serializers.CharField(source="table.name")
    currency = serializers.CharField(source="table.currency.code")


class HourlyPointSerializer(serializers.Serializer):
    record = serializers.IntegerField()
    at = serializers.DateTimeField()
    is_count = serializers.BooleanField(help_text="A shift count or a closing, and not an estimate.")
    float = Amount()
    drop = Amount(help_text="By the clicker, for the day so far.")
    result = Result()


class HourlyCellSerializer(serializers.Serializer):
    hour = serializers.DateTimeField()
    in_play = serializers.BooleanField()
    reading = HourlyPointSerializer(source="point", allow_null=True)
    change = Result()


class HourlyTableSerializer(AtATable):
    hours = HourlyCellSerializer(source="cells", many=True)


class HourlySumSerializer(serializers.Serializer):
    hour = serializers.DateTimeField()
    float = Amount(allow_null=True)
    drop = Amount(allow_null=True)
    result = Result()
    change = Result()
    unknown = serializers.IntegerField(help_text="Tables in play with no figure yet, which are left out.")
    carried = serializers.IntegerField(help_text="Tables in play whose figure is from an earlier hour.")


class HourlyTotalSerializer(InCurrency):
    currency = serializers.CharField(source="currency.code")
    hours = HourlySumSerializer(source="sums", many=True)


class HourlySerializer(serializers.Serializer):
    day = serializers.DateField(source="day.date", allow_null=True)
    tables = HourlyTableSerializer(source="found.tables", many=True)
    totals = HourlyTotalSerializer(source="found.totals", many=True)


@extend_schema_field({"type": "object", "additionalProperties": {"type": "integer"}, "example": {"25": 80}})
class Chips(serializers.Field):
    def to_representation(self, value: dict[int, int]) -> dict[str, int]:
        return {self.context["currency"].plain(face): pieces for face, pieces in value.items()}


class FloatEstimateSerializer(AtATable):
    par = Amount()
    left = Amount(help_text="The last count or reading, with the slips and the clicker since.")
    low = serializers.BooleanField()
    values_low = serializers.ListField(child=Amount(), help_text="Chip values that are running out.")
    coming = Amount(help_text="In fills that have been asked for and not yet signed for.")
    fill = Chips(help_text="Whole stacks that would restore par, as POST fills/ takes them.")


class TableReportLineSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    form = serializers.CharField()
    title = serializers.CharField()
    record = serializers.IntegerField(allow_null=True, help_text="Null for a run of clicker entries.")
    by = serializers.CharField()
    amount = Amount()
    drop = Amount(help_text="By the clicker, for the day so far.")
    result = Result()


class TableReportPeriodSerializer(serializers.Serializer):
    period = serializers.IntegerField(source="period.pk")
    shift = serializers.CharField(source="period.shift.name")
    opening = Amount()
    fills = Amount()
    credits = Amount()
    drop = Amount()
    closing = Amount(allow_null=True)
    lines = TableReportLineSerializer(many=True)


class TableReportNoteSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="pk")
    title = serializers.CharField(source="label")
    at = serializers.DateTimeField(source="happened_at")
    summary = serializers.CharField()


class TableReportSerializer(AtATable):
    day = serializers.DateField(source="day.date")
    periods = TableReportPeriodSerializer(source="parts", many=True)
    latest = HourlyPointSerializer(allow_null=True)
    noted = TableReportNoteSerializer(many=True)
