from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import generics

from casino.web.api.base import ListView
from casino.web.filters import NameFilter, YesNoFilter
from tables.colours import display, queries, serializers
from tables.colours.models import Bank, Debt, Marking
from tables.colours.palette import Colour
from tables.colours.record_types import COLOUR_READERS
from tables.colours.terms import terms_at
from tables.floor.models import Table


class MarkerFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("record__table__name")
    pit = NameFilter("record__table__pit__name")
    second_marker = YesNoFilter()


class DebtFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    pit = NameFilter("table__pit__name")
    colour = django_filters.ChoiceFilter(choices=Colour.choices)


class MarkerList(ListView):
    """The colours that are marked now."""

    roles = COLOUR_READERS
    serializer_class = serializers.MarkerSerializer
    filterset_class = MarkerFilter
    queryset = Marking.objects.filter(
        pk__in=Bank.objects.filter(in_play=True).values("marking")
    ).select_related("record__table", "record__currency")


class DebtList(ListView):
    """Pieces that were short and have not all returned."""

    roles = COLOUR_READERS
    serializer_class = serializers.ColourDebtSerializer
    filterset_class = DebtFilter

    def get_queryset(self) -> QuerySet[Debt]:
        return queries.owed()


class ChipDisplayView(generics.RetrieveAPIView):
    """A table's colours as they stand, by the table's name, with the limits that apply to them."""

    roles = COLOUR_READERS
    serializer_class = serializers.ChipDisplaySerializer

    def get_object(self) -> Any:
        table = get_object_or_404(Table.objects.select_related("currency"), name=self.kwargs["table"])
        return {"terms": terms_at(table), "colours": list(display.slots(table).values())}
