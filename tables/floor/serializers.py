import django_filters
from django.db.models import Exists, OuterRef, QuerySet
from rest_framework import serializers

from casino.house.models import Shift, folded
from casino.web.fields import NumberedRowField, RowField
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, YesNoFilter
from tables.floor.models import Box, Game, Period, Phase, Pit, Table

PERIOD_HELP = "A paper’s time decides it. Without paper, choose one that has ended. That takes a manager."


class TableField(RowField):
    model, column = Table, "name"


class PitField(RowField):
    model, column = Pit, "name"


class PeriodField(NumberedRowField):
    model = Period


class BoxField(NumberedRowField):
    model = Box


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
    shift = django_filters.CharFilter(method="by_shift")

    def by_shift(self, periods: QuerySet[Period], _: str, name: str) -> QuerySet[Period]:
        """The names are found first. PostgreSQL takes a folded name to be rare, and would sort them all."""
        names = Shift.objects.values_list("name", flat=True).distinct()
        shifts = Shift.objects.filter(name__in=[each for each in names if folded(each) == folded(name)])
        return periods.filter(Exists(shifts.filter(pk=OuterRef("shift"))))


class BoxFilter(DaysFilter):
    table = NameFilter("table__name")
    day = IsoDateFilter("day__date")
    stage = django_filters.ChoiceFilter(choices=Box.Stage.choices)
