from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from casino.web.fields import RowField, TextsField
from surveillance.cards.models import MAX_PACKS, MAX_POUCHES, MAX_SPARE_PACKS, Place, Pouch


class PouchField(RowField):
    model, column = Pouch, "number"

    def offered(self) -> QuerySet[Pouch]:
        return Pouch.objects.exclude(place=Place.CANCELLED).order_by("number")

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data.strip().upper() if isinstance(data, str) else data)


def pouches_field(**options: Any) -> TextsField:
    return TextsField(**{"label": "Pouch numbers", "max_length": MAX_POUCHES, **options})


def packs_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        label="Packs in each new pouch", min_value=1, max_value=MAX_PACKS, required=False
    )


def spare_packs_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_SPARE_PACKS, default=0)


def pouch_choices(pouches: Iterable[Pouch]) -> list[tuple[str, str]]:
    return [(pouch.number, f"{pouch}, {pouch.whereabouts}") for pouch in pouches]


def listed(pouches: Sequence[object], most: int = 12) -> str:
    more = f" and {len(pouches) - most} more" if len(pouches) > most else ""
    return ", ".join(map(str, pouches[:most])) + more or "none"
