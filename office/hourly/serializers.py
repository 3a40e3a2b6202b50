"""The hourly routes' answers. `InCurrency` puts its currency in the context, for the amounts inside it."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.web.fields import MoneyField, as_given


class ResultField(MoneyField):
    def __init__(self) -> None:
        super().__init__(None, allow_null=True, help_text="Null where it is unknown, and for an inspector.")

    def to_representation(self, value: Any) -> Any:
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
    float = MoneyField(None)
    drop = MoneyField(None, help_text="By the clicker, for the day so far.")
    result = ResultField()


class HourlyCellSerializer(serializers.Serializer):
    hour = serializers.DateTimeField()
    in_play = serializers.BooleanField()
    reading = HourlyPointSerializer(source="point", allow_null=True)
    change = ResultField()


class HourlyTableSerializer(AtATable):
    hours = HourlyCellSerializer(source="cells", many=True)


class HourlySumSerializer(serializers.Serializer):
    hour = serializers.DateTimeField()
    float = MoneyField(None, allow_null=True)
    drop = MoneyField(None, allow_null=True)
    result = ResultField()
    change = ResultField()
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
class ChipsField(serializers.Field):
    def to_representation(self, value: dict[int, int]) -> dict[str, int]:
        return as_given(value, self.context["currency"].decimals)


class FloatEstimateSerializer(AtATable):
    par = MoneyField(None)
    left = MoneyField(None, help_text="The last count or reading, with the slips and the clicker since.")
    low = serializers.BooleanField()
    values_low = serializers.ListField(child=MoneyField(None), help_text="Chip values that are running out.")
    coming = MoneyField(None, help_text="In fills that have been asked for and not yet signed for.")
    fill = ChipsField(help_text="Whole stacks that would restore par, as POST fills/ takes them.")


class TableReportLineSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    form = serializers.CharField()
    title = serializers.CharField()
    record = serializers.IntegerField(allow_null=True, help_text="Null for a run of clicker entries.")
    by = serializers.CharField()
    amount = MoneyField(None)
    drop = MoneyField(None, help_text="By the clicker, for the day so far.")
    result = ResultField()


class TableReportPeriodSerializer(serializers.Serializer):
    period = serializers.IntegerField(source="period.pk")
    shift = serializers.CharField(source="period.shift.name")
    opening = MoneyField(None)
    fills = MoneyField(None)
    credits = MoneyField(None)
    drop = MoneyField(None)
    closing = MoneyField(None, allow_null=True)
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
