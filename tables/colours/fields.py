"""The fields that name a colour or a debt, and the count of a table's colours with its control."""

import re
from typing import Any, NamedTuple

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from casino.web.controls import Control, Typed, Unreadable
from casino.web.fields import NumberedRowField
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


class Box(NamedTuple):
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
    def boxes(self) -> list[Box]:
        pars = dict(self.page.choices.get(self.name, []))
        return [
            Box(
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
