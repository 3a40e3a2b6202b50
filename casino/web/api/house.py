"""Reading the house: its settings, currencies, floats, staff and gaming days."""

from datetime import date
from typing import Any

import django_filters
from django.db.models import Prefetch
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import generics, serializers

from casino.house.models import Currency, Day, Denomination, Float, House, Shift, ShiftPattern, Staff
from casino.house.queries import all_staff, clock_day
from casino.house.roles import EVERYONE, FLOAT_READERS, Role
from casino.web.access import staff_of
from casino.web.api.base import ListView
from casino.web.filters import IsoDateFilter, NameFilter, YesNoFilter


class ShiftSerializer(serializers.Serializer):
    name = serializers.CharField()
    starts = serializers.TimeField()


class HouseSerializer(serializers.ModelSerializer):
    reporting_currency = serializers.CharField(allow_null=True)
    sheets_stand_signed = serializers.SerializerMethodField()
    shifts = serializers.SerializerMethodField()
    clock_day = serializers.SerializerMethodField(help_text="The gaming day that the clock proposes.")

    class Meta:
        model = House
        fields = [
            "name",
            "time_zone",
            "number_format",
            "paper",
            "signers",
            "slips_in_box",
            "rolling_float",
            "sheets_stand_signed",
            "pin_length",
            "reporting_currency",
            "licence_number",
            "tax_number",
            "practice",
            "shifts",
            "clock_day",
        ]

    @extend_schema_field(ShiftSerializer(many=True))
    def get_shifts(self, house: House) -> Any:
        return ShiftSerializer(ShiftPattern.objects.filter(active=True), many=True).data

    def get_sheets_stand_signed(self, house: House) -> bool:
        return bool(house.sheets_stand_signed)

    def get_clock_day(self, house: House) -> date:
        return clock_day(timezone.now())


class StaffSerializer(serializers.ModelSerializer):
    roles = serializers.SerializerMethodField()

    class Meta:
        model = Staff
        fields = ["number", "name", "roles", "active"]

    def get_roles(self, staff: Staff) -> list[str]:
        return [role.value for role in Role if role in staff.roles]


class DenominationSerializer(serializers.ModelSerializer):
    value = serializers.SerializerMethodField("get_face")

    class Meta:
        model = Denomination
        fields = ["kind", "value", "colour", "active"]

    def get_face(self, denomination: Denomination) -> str:
        return denomination.currency.plain(denomination.value)


class CurrencySerializer(serializers.ModelSerializer):
    denominations = DenominationSerializer(many=True)

    class Meta:
        model = Currency
        fields = ["code", "decimals", "denominations"]


class FloatSerializer(serializers.ModelSerializer):
    currency = serializers.CharField(source="currency.code")
    par = serializers.SerializerMethodField(help_text="Pieces by value.")
    par_total = serializers.SerializerMethodField()
    table = serializers.CharField(source="table.name", allow_null=True, help_text="Where it is now.")

    class Meta:
        model = Float
        fields = ["number", "currency", "par", "par_total", "table", "active"]

    def get_par(self, tray: Float) -> dict[str, int]:
        return {tray.currency.plain(value): pieces for value, pieces in tray.par().items()}

    def get_par_total(self, tray: Float) -> str:
        return tray.currency.plain(tray.par_total)


class DaySerializer(serializers.ModelSerializer):
    signed_off = serializers.BooleanField()
    shifts = ShiftSerializer(many=True)

    class Meta:
        model = Day
        fields = ["date", "signed_off", "shifts"]

    def to_representation(self, instance: Day) -> dict[str, Any]:
        return super().to_representation(instance) | {"signed_off": instance.signed_off is not None}


class StaffFilter(django_filters.FilterSet):  # type: ignore[misc]
    number = NameFilter()
    role = django_filters.ChoiceFilter("role_codes", "contains", choices=Role.choices)
    active = YesNoFilter()


class DayFilter(django_filters.FilterSet):  # type: ignore[misc]
    since = IsoDateFilter("date", "gte")
    until = IsoDateFilter("date", "lte")
    signed_off = YesNoFilter("signed_off", "isnull", exclude=True)


class HouseView(generics.RetrieveAPIView):
    """The casino and its settings."""

    roles = EVERYONE
    serializer_class = HouseSerializer

    def get_object(self) -> House:
        return House.get()


class MeView(generics.RetrieveAPIView):
    """Whom this token or sign-in acts as."""

    roles = EVERYONE
    serializer_class = StaffSerializer

    def get_object(self) -> Staff:
        return staff_of(self.request)


class CurrencyList(ListView):
    """Currencies, with their chips, plaques and notes."""

    roles = EVERYONE
    serializer_class = CurrencySerializer
    queryset = Currency.objects.prefetch_related("denominations")


class FloatList(ListView):
    """Numbered floats and their par."""

    roles = FLOAT_READERS
    serializer_class = FloatSerializer
    queryset = Float.objects.select_related("currency", "table").prefetch_related("par_lines")


class StaffList(ListView):
    """Everybody who signs or has signed."""

    roles = EVERYONE
    serializer_class = StaffSerializer
    filterset_class = StaffFilter
    queryset = all_staff()


class DayList(ListView):
    """Gaming days that have begun."""

    roles = EVERYONE
    serializer_class = DaySerializer
    filterset_class = DayFilter
    queryset = Day.objects.prefetch_related(Prefetch("shifts", Shift.objects.order_by("position")))
