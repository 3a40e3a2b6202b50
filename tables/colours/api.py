from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import generics

from casino.web.api.base import ListView
from tables.colours import queries, serializers
from tables.colours.models import Bank, Debt, Marking
from tables.colours.record_types import COLOUR_READERS
from tables.floor.models import Table


class MarkerList(ListView):
    """The colours that are marked now."""

    roles = COLOUR_READERS
    serializer_class = serializers.MarkerSerializer
    filterset_class = serializers.MarkerFilter
    queryset = Marking.objects.filter(
        pk__in=Bank.objects.filter(in_play=True).values("marking")
    ).select_related("record__table", "record__currency")


class DebtList(ListView):
    """Pieces that were short and have not all returned."""

    roles = COLOUR_READERS
    serializer_class = serializers.ColourDebtSerializer
    filterset_class = serializers.DebtFilter

    def get_queryset(self) -> QuerySet[Debt]:
        return queries.owed()


class ChipDisplayView(generics.RetrieveAPIView):
    """A table's colours as they stand, by the table's name, with the limits that apply to them."""

    roles = COLOUR_READERS
    serializer_class = serializers.ChipDisplaySerializer

    def get_object(self) -> Any:
        table = get_object_or_404(Table.objects.select_related("currency"), name=self.kwargs["table"])
        return {"terms": queries.terms_at(table), "colours": list(queries.display_slots(table).values())}
