"""Rows of the set-up that the house's and the floor's own routes do not list."""

import django_filters
from rest_framework import serializers

from casino.house.models import Denomination, ShiftPattern
from casino.records.models import SetupChange
from casino.web.api.house import DenominationSerializer
from casino.web.fields import NumberedRowField, RowField
from casino.web.filters import NameFilter, YesNoFilter
from tables.floor.models import DropBox
from tables.payouts.models import HouseGame


class DenominationField(NumberedRowField):
    model = Denomination


class ShiftPatternField(NumberedRowField):
    model, noun = ShiftPattern, "shift"


class DropBoxField(RowField):
    model, column = DropBox, "number"


class HouseGameField(RowField):
    model, column = HouseGame, "name"


class ShiftPatternSerializer(serializers.ModelSerializer):
    position = serializers.IntegerField(help_text="The shift at 0 begins the gaming day.")

    class Meta:
        model = ShiftPattern
        fields = ["id", "position", "name", "starts", "active"]


class NumberedDenominationSerializer(DenominationSerializer):
    currency = serializers.CharField(source="currency.code")

    class Meta(DenominationSerializer.Meta):
        fields = ["id", "currency", "kind", "value", "colour", "active"]


class DropBoxSerializer(serializers.ModelSerializer):
    table = serializers.CharField(source="table.name", allow_null=True, help_text="Where it is proposed.")

    class Meta:
        model = DropBox
        fields = ["number", "table", "active"]


class SetupChangeSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="by.number", allow_null=True)

    class Meta:
        model = SetupChange
        fields = ["id", "at", "by", "by_name", "subject", "text"]


class ChangeFilter(django_filters.FilterSet):  # type: ignore[misc]
    subject = django_filters.CharFilter(lookup_expr="folded_contains")
    by = NameFilter("by__number")


class DenominationFilter(django_filters.FilterSet):  # type: ignore[misc]
    currency = NameFilter("currency__code")
    active = YesNoFilter()


class DropBoxFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    active = YesNoFilter()
