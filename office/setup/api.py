"""The set-up's lists. Its writes are submissions, which bring their own routes."""

from casino.house.models import Denomination, ShiftPattern
from casino.house.roles import SETUP_READERS
from casino.records.models import SetupChange
from casino.web.api.base import ListView
from office.setup import serializers
from tables.floor.models import DropBox


class ChangeList(ListView):
    """Every change to the house, its staff and their credentials, in words."""

    roles = SETUP_READERS
    serializer_class = serializers.SetupChangeSerializer
    filterset_class = serializers.ChangeFilter
    queryset = SetupChange.objects.select_related("by")


class ShiftPatternList(ListView):
    """The shifts that each new gaming day is given."""

    roles = SETUP_READERS
    serializer_class = serializers.ShiftPatternSerializer
    queryset = ShiftPattern.objects.all()


class DenominationList(ListView):
    """Chips, plaques and notes, each with the `id` by which it is changed."""

    roles = SETUP_READERS
    serializer_class = serializers.NumberedDenominationSerializer
    filterset_class = serializers.DenominationFilter
    queryset = Denomination.objects.select_related("currency")


class DropBoxList(ListView):
    """Numbered drop boxes. Their uses are in `boxes`."""

    roles = SETUP_READERS
    serializer_class = serializers.DropBoxSerializer
    filterset_class = serializers.DropBoxFilter
    queryset = DropBox.objects.select_related("table")
