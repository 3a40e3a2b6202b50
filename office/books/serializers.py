"""What a URL may ask of the books, the same for a page and its route, and the routes' JSON."""

from datetime import date, timedelta
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.refusals import Invalid
from casino.web.fields import CurrencyField, MoneyField, NearDateField
from floats.ledger.models import Kind
from floats.ledger.queries import desk_day

MOST_DAYS, MOST_DAYS_EXPORTED = 92, 366


class UntilQuery(serializers.Serializer):
    until = NearDateField(required=False, help_text="The last gaming day. By default, the present one.")


class SpanQuery(UntilQuery):
    since = NearDateField(required=False, help_text="The first gaming day. By default, the same as the last.")


class StatementQuery(SpanQuery):
    currency = CurrencyField()
    account = serializers.CharField(
        max_length=80, required=False, help_text="Such as `Assets:Bank`, or `Income:Win` for all below that."
    )
    kind = serializers.ChoiceField(
        Kind.choices, required=False, help_text="In place of an account: all behind one line of the proof."
    )


def span_of(given: dict[str, Any], *, most_days: int = MOST_DAYS) -> tuple[date, date]:
    until = given.get("until") or max(desk_day(timezone.now()), given.get("since", date.min))
    since = given.get("since", until)
    if not timedelta(0) <= until - since < timedelta(days=most_days):
        raise Invalid(f"Give a first day and a last that span from 1 to {most_days} days.", field="since")
    return since, until


class InCurrency(serializers.Serializer):
    """Its rows' amounts are in its own currency."""

    currency = serializers.CharField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        self.context["currency"] = instance.currency  # type: ignore[index]
        return super().to_representation(instance)


class BalanceSerializer(serializers.Serializer):
    account = serializers.CharField(source="account.name")
    title = serializers.CharField(source="account.title")
    code = serializers.CharField(allow_blank=True)
    balance = MoneyField(None, source="amount", help_text="Debits less credits.")


class TrialBalanceSerializer(InCurrency):
    accounts = BalanceSerializer(source="balances", many=True)
    debits = MoneyField()
    credits = MoneyField()


class StatementLineSerializer(serializers.Serializer):
    day = serializers.DateField(source="transfer.day")
    record = serializers.IntegerField(source="transfer.record_id")
    form = serializers.CharField(source="transfer.record.label")
    cause = serializers.IntegerField(
        source="transfer.cause_id",
        allow_null=True,
        help_text="The form that voided, corrected or restated it.",
    )
    other_account = serializers.CharField(source="other.name")
    amount = MoneyField(None, help_text="A debit is positive.")
    balance = MoneyField(None)


class StatementSerializer(InCurrency):
    since = serializers.DateField()
    until = serializers.DateField()
    brought_forward = MoneyField()
    lines = StatementLineSerializer(many=True)
    carried_forward = MoneyField()


class ProofLineSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text=", ".join(Kind.values[:-1]))
    amount = MoneyField(None, help_text="What it added to the money. Short is negative.")
    pending = serializers.BooleanField(help_text="Counts are still to come, so the amount is only so far.")


class MoneyLineSerializer(serializers.Serializer):
    account = serializers.CharField(source="account.name")
    amount = MoneyField(None)


class CurrencyProofSerializer(InCurrency):
    lines = ProofLineSerializer(many=True, help_text="They add up to `change`.")
    money = MoneyLineSerializer(many=True, help_text="So do these.")
    change = MoneyField(help_text="The change in money.")
    over_short = MoneyField()
    pending = serializers.BooleanField()
    outstanding = MoneyField(help_text="The chips that players hold at the end of the last day.")
    front_money = MoneyField(help_text="Held for players, then.")
    tips = MoneyField(help_text="Held for the staff, then.")
    owed = MoneyField(help_text="By players, then.")


class CashierVarianceSerializer(serializers.Serializer):
    cashier = serializers.CharField(
        source="cashier.number", allow_null=True, help_text="Null for the safe, or a till that nobody held."
    )
    currency = serializers.CharField()
    amount = MoneyField(help_text="Short is negative.")


class ConvertedProofSerializer(serializers.Serializer):
    currency = serializers.CharField()
    change = MoneyField(allow_null=True, help_text="Null while a rate is missing.")
    exchange_gain = MoneyField(allow_null=True)
    rates = serializers.CharField(source="note", allow_blank=True)


class MoneyProofSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    currencies = CurrencyProofSerializer(many=True)
    uncounted = serializers.ListField(child=serializers.CharField(), help_text="Tables and tills.")
    cashiers = CashierVarianceSerializer(many=True)
    converted = ConvertedProofSerializer(allow_null=True)


class AccountCodeSerializer(serializers.Serializer):
    account = serializers.CharField()
    currency = serializers.CharField(allow_null=True)
    code = serializers.CharField(allow_blank=True)
