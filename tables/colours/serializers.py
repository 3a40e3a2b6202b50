"""Colours as the API gives them."""

from operator import attrgetter
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tables.colours.fields import ColourField


@extend_schema_field({"type": "string", "format": "decimal", "example": "5.00"})
class Amount(serializers.Field):
    """A column of minor units, in the currency found at `within` on the same row."""

    def __init__(self, within: str = "currency", **options: Any) -> None:
        self.within = within
        super().__init__(source="*", read_only=True, **options)

    def to_representation(self, value: Any) -> str:
        return str(attrgetter(self.within)(value).plain(getattr(value, str(self.field_name))))


class ColourSetSerializer(serializers.Serializer):
    table = serializers.CharField(source="table.name")
    colours = serializers.ListField(child=ColourField())
    par = serializers.IntegerField()


class ColourLimitsSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    prove_from = Amount()
    card_minimum = Amount()
    card_first_purchase = Amount()


class MarkerSerializer(serializers.Serializer):
    table = serializers.CharField(source="record.table.name")
    colour = ColourField()
    currency = serializers.CharField(source="record.currency.code")
    value = Amount("record.currency")
    second_marker = serializers.BooleanField()
    player = serializers.IntegerField(source="player_id", allow_null=True)
    marking = serializers.IntegerField(source="pk", help_text="The record that put this marker up.")
    since = serializers.DateTimeField(source="record.happened_at")


class SlotSerializer(serializers.Serializer):
    colour = ColourField()
    par = serializers.IntegerField()
    held = serializers.IntegerField(help_text="Pieces at the table, with the player's.")
    pieces_owed = serializers.IntegerField()
    marker = MarkerSerializer(allow_null=True)


class ChipDisplaySerializer(serializers.Serializer):
    table = serializers.CharField(source="terms.table.name")
    card_roulette = serializers.BooleanField(source="terms.is_card_roulette")
    limits = ColourLimitsSerializer(source="terms.limits")
    colours = SlotSerializer(many=True)


class ColourDebtSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    table = serializers.CharField(source="table.name")
    colour = ColourField()
    currency = serializers.CharField(source="table.currency.code")
    marked_at = Amount("table.currency")
    redeems_at = Amount("table.currency")
    pieces = serializers.IntegerField(help_text="How many were short.")
    outstanding = serializers.IntegerField(help_text="How many have not returned.")
    owed = Amount("table.currency")
    player = serializers.IntegerField(source="player_id", allow_null=True)
    record = serializers.IntegerField(source="record_id", help_text="The form on which they were short.")
    day = serializers.DateField(source="shift.day.date")
    since = serializers.DateTimeField(source="record.happened_at")
