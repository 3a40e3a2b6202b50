from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Currency, Staff
from casino.web.fields import AmountField, RowField
from casino.web.submissions import PageOptions, Submission
from tables.disputes import deadlines, operations
from tables.disputes.models import DisputeTimes, InspectorLimit


class _CurrencyField(RowField):
    model, column = Currency, "code"

    def options(self) -> Sequence[tuple[Any, str]]:
        return [(currency.code, currency.code) for currency in Currency.objects.all()]


class InspectorLimitSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    amount = serializers.SerializerMethodField(help_text="Null for each table's maximum bet.")

    def get_amount(self, limit: InspectorLimit) -> str | None:
        return None if limit.amount is None else limit.currency.plain(limit.amount)


class SetInspectorLimit(Submission):
    """Set the most that an inspector may decide a dispute about, in one currency."""

    code, path, title, button = "dispute-limit", "dispute-limits", "Inspector's limit in disputes", "Save"
    operation = operations.set_inspector_limit
    subject = ("currency",)
    Output = InspectorLimitSerializer
    edits = InspectorLimit

    class Input(serializers.Serializer):
        currency = _CurrencyField()
        amount = AmountField(
            required=False,
            label="An inspector decides up to",
            help_text="Blank for each table's maximum bet.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        known = InspectorLimit.objects.filter(currency=currency).first()
        return PageOptions(
            currency=currency, initial=dict(InspectorLimitSerializer(known).data) if known else {}
        )


def _time(label: str, most: int) -> serializers.IntegerField:
    return serializers.IntegerField(label=label, min_value=1, max_value=most, required=False)


class DisputeTimesSerializer(serializers.Serializer):
    inspector_minutes = _time("Minutes for an inspector", 1440)
    pit_boss_minutes = _time("Minutes for the pit boss", 10_080)
    manager_hours = _time("Hours for a manager", 2160)
    regulator_days = _time("Days for the regulator", 730)
    write_up_hours = _time("Hours to write up, once settled", 720)


class SetDisputeTimes(Submission):
    """Set how long each step of a dispute may take before it is overdue. One left out stays as it is."""

    code, path, title, button = "dispute-times", "dispute-times", "Time allowed for disputes", "Save"
    operation = operations.set_times
    Input = Output = DisputeTimesSerializer
    edits = DisputeTimes

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial=dict(DisputeTimesSerializer(deadlines.times()).data))
