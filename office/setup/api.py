"""Reading the set-up, and importing staff. Every other write is an entry, which has its route already."""

import django_filters

from casino.house.models import Denomination, ShiftPattern
from casino.house.roles import SETUP_READERS
from casino.records.models import SetupChange
from casino.web.api.base import ListView
from casino.web.filters import NameFilter, YesNoFilter
from office.setup import serializers as shapes
from tables.floor.models import DropBox


class ChangeFilter(django_filters.FilterSet):  # type: ignore[misc]
    subject = django_filters.CharFilter(lookup_expr="folded_contains")
    by = NameFilter("by__number")


class DenominationFilter(django_filters.FilterSet):  # type: ignore[misc]
    currency = NameFilter("currency__code")
    active = YesNoFilter()


class DropBoxFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    active = YesNoFilter()


class ChangeList(ListView):
    """Every change to the house, its staff and their credentials, in words."""

    roles = SETUP_READERS
    serializer_class = shapes.SetupChangeSerializer
    filterset_class = ChangeFilter
    queryset = SetupChange.objects.select_related("by")


class ShiftPatternList(ListView):
    """The shifts that each new gaming day is given."""

    roles = SETUP_READERS
    serializer_class = shapes.ShiftPatternSerializer
    queryset = ShiftPattern.objects.all()


class DenominationList(ListView):
    """Chips, plaques and notes, each with the `id` by which it is changed."""

    roles = SETUP_READERS
    serializer_class = shapes.NumberedDenominationSerializer
    filterset_class = DenominationFilter
    queryset = Denomination.objects.select_related("currency")


class DropBoxList(ListView):
    """Numbered drop boxes. Their uses are in `boxes`."""

    roles = SETUP_READERS
    serializer_class = shapes.DropBoxSerializer
    filterset_class = DropBoxFilter
    queryset = DropBox.objects.select_related("table")
