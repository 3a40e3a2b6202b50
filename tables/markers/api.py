from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import generics

from casino.house.api_reading import Listing, NameFilter, YesNoFilter
from tables.floor.models import Table
from tables.markers import display, queries, shapes
from tables.markers.declarations import COLOUR_READERS
from tables.markers.models import Bank, Debt, Marking
from tables.markers.palette import Colour
from tables.markers.terms import terms_at


class MarkerFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("record__table__name")
    pit = NameFilter("record__table__pit__name")
    second_marker = YesNoFilter()


class DebtFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    pit = NameFilter("table__pit__name")
    colour = django_filters.ChoiceFilter(choices=Colour.choices)


class MarkerList(Listing):
    """The colours that are marked now."""

    roles = COLOUR_READERS
    serializer_class = shapes.MarkerSerializer
    filterset_class = MarkerFilter
    queryset = Marking.objects.filter(
        pk__in=Bank.objects.filter(in_play=True).values("marking")
    ).select_related("record__table", "record__currency")


class DebtList(Listing):
    """Pieces that were short and have not all returned."""

    roles = COLOUR_READERS
    serializer_class = shapes.ColourDebtSerializer
    filterset_class = DebtFilter

    def get_queryset(self) -> QuerySet[Debt]:
        return queries.owed()


class ChipDisplayView(generics.RetrieveAPIView):
    """A table's colours as they stand, by the table's name, with the limits that apply to them."""

    roles = COLOUR_READERS
    serializer_class = shapes.ChipDisplaySerializer

    def get_object(self) -> Any:
        table = get_object_or_404(Table.objects.select_related("currency"), name=self.kwargs["table"])
        return {"terms": terms_at(table), "colours": list(display.slots(table).values())}


urlpatterns = [
    path("colour-markers/", MarkerList.as_view()),
    path("colours-owed/", DebtList.as_view()),
    path("chip-displays/<str:table>/", ChipDisplayView.as_view()),
]
