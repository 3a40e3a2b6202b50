from collections.abc import Iterator
from typing import Any

from rest_framework import serializers

from casino.web.controls import Typed
from casino.web.fields import AmountField, MoneyField, RateField
from casino.web.nested import Nested, Section
from floats.tax import queries
from floats.tax.models import TaxRule

MAX_BANDS = 8
BANDS_SHOWN = 2


class BandsControl(Nested):
    """Its value is a list."""

    def build(self) -> Iterator[Section]:
        for n in range(MAX_BANDS):
            fields = {"up_to": AmountField(label="Win up to"), "rate": RateField(label="Rate, %")}
            yield self.section(
                str(n), f"Band {n + 1}", fields, currency=self.page.currency, is_folded=n >= BANDS_SHOWN
            )

    def write(self, value: Any) -> Typed:
        return super().write({str(n): band for n, band in enumerate(value or [])})

    def read(self) -> Any:
        return list(super().read().values())


class BandSerializer(serializers.Serializer):
    up_to = AmountField(help_text="Where the band ends, not its width.")
    rate = RateField(help_text="In per cent.")


class BandsField(serializers.ListField):
    control = BandsControl
    child = BandSerializer()


class TaxRuleSerializer(serializers.ModelSerializer):
    currency = serializers.CharField()
    period = serializers.CharField()
    rate = serializers.SerializerMethodField(help_text="In per cent, on all that lies above the bands.")
    bands = serializers.SerializerMethodField()
    in_words = serializers.SerializerMethodField()

    class Meta:
        model = TaxRule
        fields = [
            *("name", "currency", "since", "until", "period", "rate", "bands", "days_to_pay"),
            *("deducts_adjustments", "carries_losses", "all_currencies", "in_words"),
        ]

    def get_rate(self, rule: TaxRule) -> str:
        return f"{rule.bands[-1].percent:f}"

    def get_bands(self, rule: TaxRule) -> list[dict[str, str]]:
        return [
            {"up_to": rule.currency.plain(up_to), "rate": f"{rate:f}"} for up_to, rate in rule.bands if up_to
        ]

    def get_in_words(self, rule: TaxRule) -> str:
        return queries.in_words(rule)


class TaxPeriodSerializer(serializers.Serializer):
    since = serializers.DateField(source="period.since")
    until = serializers.DateField(source="period.until")
    due_on = serializers.DateField(source="period.due_on")
    currency = serializers.CharField(source="period.rule.currency")
    record = serializers.IntegerField(
        source="made.pk", allow_null=True, help_text="Its return, or last amendment."
    )
    tax = MoneyField(
        "period.rule.currency", source="made.tax", allow_null=True, help_text="As last declared."
    )
    to_pay = MoneyField(
        "period.rule.currency",
        allow_null=True,
        help_text="On the return or amendment that is due, if one is.",
    )
    obstacle = serializers.CharField(allow_blank=True)


class TaxSerializer(serializers.Serializer):
    name = serializers.CharField()
    rules = TaxRuleSerializer(many=True)
    periods = TaxPeriodSerializer(many=True, help_text="Those that are over, latest first.")
