"""Colours in the API, and the fields that name a colour or a debt or count a table's colours."""

import re
from typing import Any, NamedTuple

import django_filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from casino.web.controls import Control, Typed, Unreadable
from casino.web.fields import MoneyField, NumberedRowField
from casino.web.filters import NameFilter, YesNoFilter
from tables.colours.models import Debt
from tables.colours.palette import PAINT, Colour, name_of

MOST_PIECES = 1000


class ColourField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(Colour.choices, **options)


class CountField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 0, "max_value": MOST_PIECES, **options})


class DebtField(NumberedRowField):
    model, noun = Debt, "shortage of colour"


class CountBox(NamedTuple):
    name: str
    label: str
    paint: tuple[str, str]
    text: str
    par: str


class ColourCounter(Control):
    """A box for each colour. `page.choices` gives them, as (colour, par)."""

    whole = True

    @property
    def template_name(self) -> str:
        return "colours/counter.html"

    @property
    def boxes(self) -> list[CountBox]:
        pars = dict(self.page.choices.get(self.name, []))
        return [
            CountBox(
                name,
                name_of(colour),
                PAINT[colour],
                "".join(self.typed.get(name, [])[:1]),
                pars.get(colour, ""),
            )
            for colour in Colour.values
            if (name := f"{self.name}:{colour}") in self.typed or colour in pars
        ]

    def write(self, value: Any) -> Typed:
        return {f"{self.name}:{colour}": [str(pieces)] for colour, pieces in (value or {}).items()}

    def read(self) -> Any:
        counted = {}
        for box in self.boxes:
            if text := box.text.strip():
                if not re.fullmatch("[0-9]{1,4}", text):
                    raise Unreadable(f"“{text[:20]}” is not a count of the {box.label.lower()}. Use figures.")
                counted[box.name.partition(":")[2]] = int(text)
        return counted or empty


@extend_schema_field({"type": "object", "additionalProperties": {"type": "integer"}, "example": {"red": 200}})
class ColoursField(serializers.Field):
    """Pieces by colour."""

    control = ColourCounter

    def to_internal_value(self, data: Any) -> dict[str, int]:
        if not isinstance(data, dict) or not set(data) <= set(Colour.values):
            raise serializers.ValidationError(
                f'Give pieces by colour, like {{"red": 200}}. The colours are: {", ".join(Colour.values)}.'
            )
        for colour, pieces in data.items():
            if type(pieces) is not int or not 0 <= pieces <= MOST_PIECES:
                raise serializers.ValidationError(f"Give from 0 to {MOST_PIECES:,} whole pieces of {colour}.")
        return dict(data)


class ColourSetSerializer(serializers.Serializer):
    table = serializers.CharField(source="table.name")
    colours = serializers.ListField(child=ColourField())
    par = serializers.IntegerField()


class ColourLimitsSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    prove_from = MoneyField(read_only=True)
    card_minimum = MoneyField(read_only=True)
    card_first_purchase = MoneyField(read_only=True)


class MarkerSerializer(serializers.Serializer):
    table = serializers.CharField(source="record.table.name")
    colour = ColourField()
    currency = serializers.CharField(source="record.currency.code")
    value = MoneyField("record.currency", read_only=True)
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
    marked_at = MoneyField("table.currency", read_only=True)
    redeems_at = MoneyField("table.currency", read_only=True)
    pieces = serializers.IntegerField(help_text="How many were short.")
    outstanding = serializers.IntegerField(help_text="How many have not returned.")
    owed = MoneyField("table.currency", read_only=True)
    player = serializers.IntegerField(source="player_id", allow_null=True)
    record = serializers.IntegerField(source="record_id", help_text="The form on which they were short.")
    day = serializers.DateField(source="shift.day.date")
    since = serializers.DateTimeField(source="record.happened_at")


class MarkerFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("record__table__name")
    pit = NameFilter("record__table__pit__name")
    second_marker = YesNoFilter()


class DebtFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    pit = NameFilter("table__pit__name")
    colour = django_filters.ChoiceFilter(choices=Colour.choices)
