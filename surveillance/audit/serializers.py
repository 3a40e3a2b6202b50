"""The JSON of logs, findings and payout errors. Its keys are a promise: add to them, and change none."""

from datetime import UTC

import django_filters
from rest_framework import serializers

from casino.web.fields import MoneyField
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, WholeNumberFilter
from surveillance.audit.models import QUOTED, QUOTED_IF_GIVEN, Finding, Kind, RoundLog


class VerdictCountsSerializer(serializers.Serializer):
    correct = serializers.IntegerField()
    overpaid = serializers.IntegerField()
    underpaid = serializers.IntegerField()
    settled = serializers.IntegerField()
    irregular = serializers.IntegerField()
    unreadable = serializers.IntegerField()


class RoundLogSerializer(serializers.ModelSerializer):
    sha256 = serializers.CharField(source="digest")
    table = serializers.CharField(source="table.name", allow_null=True, help_text="For rows that name none.")
    uploaded_by = serializers.CharField(source="uploaded_by.number")
    counts = VerdictCountsSerializer(allow_null=True, help_text="Rows by verdict. Null until it is audited.")
    waiting = serializers.IntegerField(help_text="Findings that wait for a decision.")
    left_out = serializers.IntegerField(help_text="Findings that were counted and not kept.")
    notes = serializers.ListField(child=serializers.CharField())
    choices = serializers.DictField(help_text="The other choices that it was uploaded with, such as `sheet`.")

    class Meta:
        model = RoundLog
        fields = [
            *("id", "name", "sha256", "size", "table", "day", "date_order", "uploaded_by", "uploaded_at"),
            *("stage", "percent", "failure", "counts", "waiting", "left_out", "notes", "choices"),
        ]


class FindingSerializer(serializers.ModelSerializer):
    table = serializers.CharField(source="table.name", allow_null=True)
    shift = serializers.CharField(source="shift.name", allow_null=True)
    dealer = serializers.CharField(source="dealer_name", allow_blank=True)
    dealer_number = serializers.CharField(source="dealer.number", allow_null=True)
    currency = serializers.CharField(source="currency.code", allow_null=True)
    due = MoneyField(allow_null=True)
    recorded = MoneyField(allow_null=True)
    difference = MoneyField(allow_null=True, help_text="Recorded less due.")

    class Meta:
        model = Finding
        fields = [
            *("id", "log", "line", "cell", "verdict", "table", "day", "shift", "played_at", "dealer"),
            *("dealer_number", "game", *QUOTED, "currency", "terms", "due", "recorded", "difference"),
            *QUOTED_IF_GIVEN,
            *("explanation", "slip", "caution", "status", "decision"),
        ]


class PayoutErrorSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="record.pk")
    found_by = serializers.CharField(source="source", help_text="log or check.")
    day = serializers.DateField()
    shift = serializers.CharField(source="shift.name", allow_null=True)
    played_at = serializers.DateTimeField(default_timezone=UTC, allow_null=True)
    table = serializers.CharField()
    dealer = serializers.CharField(allow_blank=True)
    dealer_number = serializers.CharField(allow_null=True)
    kind = serializers.CharField(help_text="overpaid, underpaid or irregular.")
    slip = serializers.CharField(allow_blank=True)
    currency = serializers.CharField()
    difference = MoneyField(allow_null=True, help_text="Recorded less due. Null for irregular play.")


class PayoutTallySerializer(serializers.Serializer):
    name = serializers.CharField(allow_blank=True)
    currency = serializers.CharField()
    count = serializers.IntegerField(source="errors")
    overpaid = MoneyField()
    underpaid = MoneyField()


class BreakdownSerializer(serializers.Serializer):
    totals = PayoutTallySerializer(many=True)
    by_dealer = PayoutTallySerializer(many=True)
    by_table = PayoutTallySerializer(many=True)
    by_kind = PayoutTallySerializer(many=True)
    rows = PayoutErrorSerializer(many=True, source="errors")


class LogFilter(django_filters.FilterSet):  # type: ignore[misc]
    stage = django_filters.ChoiceFilter(choices=RoundLog.Stage.choices)
    sha256 = django_filters.CharFilter("digest")


class FindingFilter(DaysFilter):
    log = WholeNumberFilter()
    status = django_filters.ChoiceFilter(choices=Finding.Status.choices)
    verdict = django_filters.ChoiceFilter(choices=Kind.choices)
    table = NameFilter("table__name")
    day = IsoDateFilter(help_text="The gaming day.")


class DaysSerializer(serializers.Serializer):
    since = serializers.DateField(required=False, help_text="By default 29 days before `until`.")
    until = serializers.DateField(required=False, help_text="Included. By default the latest gaming day.")


class PayoutErrorsSerializer(BreakdownSerializer):
    since = serializers.DateField()
    until = serializers.DateField()
