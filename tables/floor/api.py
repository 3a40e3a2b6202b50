"""Reading the floor. Nothing here holds a figure from the clicker or a count, so every role may read it."""

from django.db.models import Prefetch

from casino.house.roles import EVERYONE
from casino.web.api.base import ListView
from tables.floor.models import Box, Cover, Pit, Table
from tables.floor.queries.periods import begun_periods
from tables.floor.serializers import (
    BoxFilter,
    BoxSerializer,
    PeriodFilter,
    PeriodSerializer,
    PitSerializer,
    TableFilter,
    TableSerializer,
)


class PitList(ListView):
    """Pits, and the shift that each is in."""

    roles = EVERYONE
    serializer_class = PitSerializer
    queryset = Pit.objects.select_related("shift__day", "boss")


class TableList(ListView):
    """Tables as they stand now. `period` is the one in progress or, at a closed table, its last."""

    roles = EVERYONE
    serializer_class = TableSerializer
    filterset_class = TableFilter
    queryset = Table.objects.select_related(
        "pit", "currency", "home_float", "float", "box__drop_box", "dealer", "inspector"
    )


class PeriodList(ListView):
    """Periods that have begun, each from one count of a table to the next."""

    roles = EVERYONE
    serializer_class = PeriodSerializer
    filterset_class = PeriodFilter
    queryset = begun_periods().select_related("table", "pit", "shift__day", "float")


class BoxList(ListView):
    """Each use of a drop box. A soft count names a box by this `id`."""

    roles = EVERYONE
    serializer_class = BoxSerializer
    filterset_class = BoxFilter
    queryset = Box.objects.select_related("drop_box", "table__currency", "day").prefetch_related(
        Prefetch("covers", Cover.objects.standing())
    )
