"""Reading the floor. Nothing here holds a figure from the clicker or a count, so every role may read it."""

import django_filters
from django.db.models import Prefetch
from rest_framework import serializers

from casino.house.roles import EVERYONE
from casino.web.api.base import ListView
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, YesNoFilter
from tables.floor import queries
from tables.floor.models import Box, Cover, Game, Period, Phase, Pit, Table


def _named(source: str, help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(source=source, allow_null=True, help_text=help_text)


class PitSerializer(serializers.ModelSerializer):
    day = serializers.DateField(source="shift.day.date", allow_null=True)
    shift = _named("shift.name")
    boss = _named("boss.number")

    class Meta:
        model = Pit
        fields = ["name", "day", "shift", "boss", "active"]


class TableSerializer(serializers.ModelSerializer):
    pit = serializers.CharField(source="pit.name")
    currency = serializers.CharField(source="currency.code")
    minimum = serializers.SerializerMethodField()
    maximum = serializers.SerializerMethodField()
    home_float = _named("home_float.number", "The float that is proposed for it.")
    float = _named("float.number", "The float that is on it now.")
    box = _named("box.drop_box.number", "The number of the drop box that is on it now.")
    dealer = _named("dealer.number")
    inspector = _named("inspector.number")

    class Meta:
        model = Table
        fields = [
            "name",
            "pit",
            "game",
            "rules",
            "currency",
            "minimum",
            "maximum",
            "tip_box",
            "has_wheel",
            "packs",
            "home_float",
            "active",
            "phase",
            "lid_locked",
            "period",
            "float",
            "box",
            "dealer",
            "inspector",
        ]

    def get_minimum(self, table: Table) -> str:
        return table.currency.plain(table.minimum)

    def get_maximum(self, table: Table) -> str:
        return table.currency.plain(table.maximum)


class PeriodSerializer(serializers.ModelSerializer):
    table = serializers.CharField(source="table.name")
    pit = serializers.CharField(source="pit.name")
    day = serializers.DateField(source="shift.day.date")
    shift = serializers.CharField(source="shift.name")
    float = serializers.CharField(source="float.number")

    class Meta:
        model = Period
        fields = ["id", "table", "pit", "day", "shift", "game", "float", "started_at"]


class BoxSerializer(serializers.ModelSerializer):
    number = serializers.CharField(source="drop_box.number")
    table = serializers.CharField(source="table.name")
    currency = serializers.CharField(source="table.currency.code")
    day = serializers.DateField(source="day.date")
    periods = serializers.SerializerMethodField(help_text="The periods for which it was on the table.")

    class Meta:
        model = Box
        fields = ["id", "number", "table", "currency", "day", "stage", "periods"]

    def get_periods(self, box: Box) -> list[int]:
        return sorted({cover.period_id for cover in box.covers.all()})


class TableFilter(django_filters.FilterSet):  # type: ignore[misc]
    name = NameFilter()
    pit = NameFilter("pit__name")
    game = django_filters.ChoiceFilter(choices=Game.choices)
    phase = django_filters.ChoiceFilter(choices=Phase.choices)
    active = YesNoFilter()


class PeriodFilter(DaysFilter):
    table = NameFilter("table__name")
    day = IsoDateFilter("shift__day__date")
    shift = django_filters.CharFilter("shift__name", "folded_exact")


class BoxFilter(DaysFilter):
    table = NameFilter("table__name")
    day = IsoDateFilter("day__date")
    stage = django_filters.ChoiceFilter(choices=Box.Stage.choices)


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
    queryset = queries.begun().select_related("table", "pit", "shift__day", "float")


class BoxList(ListView):
    """Each use of a drop box. A soft count names a box by this `id`."""

    roles = EVERYONE
    serializer_class = BoxSerializer
    filterset_class = BoxFilter
    queryset = Box.objects.select_related("drop_box", "table__currency", "day").prefetch_related(
        Prefetch("covers", Cover.objects.standing())
    )
