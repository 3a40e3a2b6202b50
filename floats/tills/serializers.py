from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet
from rest_framework import serializers

from casino.house import rows
from casino.house.models import Currency, Denomination
from casino.house.queries import denominations
from casino.web.controls import Amount, Typed
from casino.web.fields import AmountField, MoneyField, PiecesField, RateField, RowField
from casino.web.nested import Nested, Section
from casino.web.submissions import PageOptions
from floats.ledger import chart
from floats.tills.models import DeskLimits, Method, Till
from floats.tills.operations.counts import PARTS, opening_accounts

OPENING_HELP = {
    chart.CHIPS_OWNED: "In tills, in floats and with players.",
    chart.TIPS: "From earlier days’ boxes that a cashier has accepted.",
}


class TillField(RowField):
    model, column = Till, "name"

    def offered(self) -> QuerySet[Till]:
        return Till.objects.filter(active=True, is_safe=False)


class MethodField(RowField):
    model, column = Method, "name"


class OtherAmount(Amount):
    """In another currency than the page's."""

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, replace(page, currency=None), typed)


class OtherAmountField(AmountField):
    control = OtherAmount


class CountControl(Nested):
    """A section for each currency. `page.choices` names those that are unfolded."""

    def build(self) -> Iterator[Section]:
        usual = {code for code, _ in self.page.choices.get(self.name, [])}
        for currency in rows.where(Currency):
            fields: dict[str, serializers.Field] = {
                part: PiecesField(kind, label=part.capitalize(), required=False)
                for part, kind in PARTS.items()
                if denominations(currency, kind)
            }
            fields["coins"] = AmountField(label="Coins, in all", required=False)
            is_folded = bool(usual) and currency.code not in usual
            yield self.section(currency.code, currency.code, fields, currency=currency, is_folded=is_folded)


class CurrencyCountSerializer(serializers.Serializer):
    notes = PiecesField(Denomination.Kind.NOTE, required=False)
    coins = AmountField(required=False)
    chips = PiecesField(required=False)
    plaques = PiecesField(Denomination.Kind.PLAQUE, required=False)


class CountField(serializers.DictField):
    control = CountControl
    child = CurrencyCountSerializer()


class BalancesControl(Nested):
    def build(self) -> Iterator[Section]:
        for currency in rows.where(Currency):
            fields: dict[str, serializers.Field] = {
                heading.name: AmountField(
                    label=heading.title,
                    required=False,
                    help_text=OPENING_HELP.get(heading),
                )
                for heading in opening_accounts()
            }
            yield self.section(currency.code, currency.code, fields, currency=currency)


class BalancesField(serializers.DictField):
    control = BalancesControl
    child = serializers.DictField(child=AmountField())


class TillSerializer(serializers.Serializer):
    """It never says what a till should hold."""

    name = serializers.CharField()
    is_safe = serializers.BooleanField()
    active = serializers.BooleanField()
    cashier = serializers.CharField(
        source="cashier.number", allow_null=True, help_text="Null while it is closed."
    )
    accounts = serializers.SerializerMethodField(
        help_text="The names of its cash and its chips in the books."
    )

    def get_accounts(self, till: Till) -> list[str]:
        return [till.cash.name, till.chips.name]


class MethodSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.CharField()
    provider = serializers.CharField()
    fee_percent = RateField()
    active = serializers.BooleanField()
    account = serializers.CharField(source="account.name")


class DeskLimitsSerializer(serializers.ModelSerializer):
    currency = serializers.CharField()
    manager_above = MoneyField(allow_null=True)
    tolerance = MoneyField()

    class Meta:
        model = DeskLimits
        fields = ["currency", "manager_above", "tolerance"]


class DeskSerializer(serializers.Serializer):
    books_open_from = serializers.DateField(allow_null=True, help_text="Null while the books are closed.")
    day = serializers.DateField(help_text="The gaming day that the desk is in.")
    tills = TillSerializer(many=True)
    methods = MethodSerializer(many=True)
    limits = DeskLimitsSerializer(many=True)


class PlayerStandingSerializer(serializers.Serializer):
    player = serializers.IntegerField(source="player.pk")
    name = serializers.CharField(source="player")
    currency = serializers.CharField()
    front_money = MoneyField()
    owed = MoneyField()


class PlayerLineSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="transfer.record_id")
    form = serializers.CharField(source="transfer.record.label")
    cause = serializers.IntegerField(
        source="transfer.cause_id", allow_null=True, help_text="The void or correction that undid it."
    )
    day = serializers.DateField(source="transfer.day")
    currency = serializers.CharField()
    front_money = MoneyField(help_text="The change.")
    owed = MoneyField(help_text="The change.")
    front_money_balance = MoneyField()
    owed_balance = MoneyField()
