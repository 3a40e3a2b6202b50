import django_filters
from rest_framework import serializers

from casino.web.api.base import ListView
from casino.web.filters import NameFilter
from surveillance.cards.models import Place, Pouch, Spares
from surveillance.cards.record_types import CARD_READERS


class PouchSerializer(serializers.ModelSerializer):
    seal = serializers.SerializerMethodField(help_text="The number that it is sealed under; null while open.")
    pit = serializers.CharField(source="pit.name", allow_null=True)
    table = serializers.CharField(source="table.name", allow_null=True)

    class Meta:
        model = Pouch
        fields = ["number", "packs", "seal", "place", "pit", "table"]

    def get_seal(self, pouch: Pouch) -> str | None:
        return pouch.seal or None


class SparesSerializer(serializers.ModelSerializer):
    pit = serializers.CharField(source="pit.name")

    class Meta:
        model = Spares
        fields = ["pit", "packs"]


class PouchFilter(django_filters.FilterSet):  # type: ignore[misc]
    number = django_filters.CharFilter(lookup_expr="folded_exact")
    place = django_filters.ChoiceFilter(choices=Place.choices)
    pit = NameFilter("pit__name")
    table = NameFilter("table__name")


class PouchList(ListView):
    """Every pouch, and the one place that it is in. `pit` and `table` are null unless that is the place."""

    roles = CARD_READERS
    serializer_class = PouchSerializer
    filterset_class = PouchFilter
    queryset = Pouch.objects.select_related("pit", "table")


class SparesList(ListView):
    """The spare packs in each pit that has ever been issued any."""

    roles = CARD_READERS
    serializer_class = SparesSerializer
    queryset = Spares.objects.select_related("pit")
