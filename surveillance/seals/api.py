import django_filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.house.roles import FLOOR_READERS
from casino.web.api.base import ListView
from casino.web.filters import NameFilter, YesNoFilter
from surveillance.seals import queries
from surveillance.seals.models import Wheel


class WheelSerializer(serializers.ModelSerializer):
    table = serializers.CharField(source="table.name")
    state = serializers.SerializerMethodField()
    since = serializers.IntegerField(
        source="since_id", help_text="The record that last sealed or unsealed it."
    )
    misread = serializers.IntegerField(
        source="misread_id", allow_null=True, help_text="A first reading of its seals that did not match."
    )
    held_by = serializers.IntegerField(
        source="held_by_id", allow_null=True, help_text="The record that keeps the table from opening."
    )

    class Meta:
        model = Wheel
        fields = ["table", "state", "sealed", "since", "misread", "held_by", "held_for"]

    @extend_schema_field({"type": "string", "enum": ["sealed", "unsealed", "held"]})
    def get_state(self, wheel: Wheel) -> str:
        return queries.state_name(wheel.sealed, wheel.held_by_id)


class WheelFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    sealed = YesNoFilter()
    held = YesNoFilter("held_by", "isnull", exclude=True)


class WheelList(ListView):
    """The wheels in the seal register, as they stand now. It never gives a seal's number."""

    roles = FLOOR_READERS
    serializer_class = WheelSerializer
    filterset_class = WheelFilter
    queryset = Wheel.objects.select_related("table")
