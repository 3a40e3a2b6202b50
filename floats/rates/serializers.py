from rest_framework import serializers

from casino.web.fields import MoneyField, RateField


class BookRateSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="record_id")
    currency = serializers.CharField(source="currency.code")
    day = serializers.DateField(help_text="The gaming day that it holds from.")
    book = RateField()


class SignedRatesSerializer(BookRateSerializer):
    currency = serializers.CharField(source="record.currency.code")
    into = serializers.CharField(source="into.code")
    buy = RateField()
    sell = RateField()


class ConvertedSerializer(serializers.Serializer):
    """Every currency's results in the reporting currency, at each day's book rate."""

    currency = serializers.CharField()
    drop = MoneyField(allow_null=True, help_text="Null while a rate is missing.")
    win = MoneyField(allow_null=True)
    hold = MoneyField(allow_null=True)
    pending = serializers.IntegerField(help_text="How many pending results it leaves out.")
    estimated = serializers.IntegerField(help_text="How many of its results are estimated from the clicker.")
    rates = BookRateSerializer(many=True)
