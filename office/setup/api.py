"""Reading the set-up, and importing staff. Every other write is an entry, which has its route already."""

import base64
from typing import Any

import django_filters
from django.urls import path
from rest_framework import serializers

from casino.house.api import StaffSerializer
from casino.house.api_reading import Listing, NameFilter, YesNoFilter
from casino.house.models import Denomination, ShiftPattern, Staff
from casino.house.roles import SETUP_READERS
from casino.records.acts import Act
from casino.records.api.submitting import route
from casino.records.entries import Entry
from casino.records.models import SetupChange
from casino.refusals import Invalid
from office.setup import serializers as shapes
from office.setup.importing import staff_list
from office.setup.operations import staff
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


class ChangeList(Listing):
    """Every change to the house, its staff and their credentials, in words."""

    roles = SETUP_READERS
    serializer_class = shapes.SetupChangeSerializer
    filterset_class = ChangeFilter
    queryset = SetupChange.objects.select_related("by")


class ShiftPatternList(Listing):
    """The shifts that each new gaming day is given."""

    roles = SETUP_READERS
    serializer_class = shapes.ShiftPatternSerializer
    queryset = ShiftPattern.objects.all()


class DenominationList(Listing):
    """Chips, plaques and notes, each with the `id` by which it is changed."""

    roles = SETUP_READERS
    serializer_class = shapes.NumberedDenominationSerializer
    filterset_class = DenominationFilter
    queryset = Denomination.objects.select_related("currency")


class DropBoxList(Listing):
    """Numbered drop boxes. Their uses are in `boxes`."""

    roles = SETUP_READERS
    serializer_class = shapes.DropBoxSerializer
    filterset_class = DropBoxFilter
    queryset = DropBox.objects.select_related("table")


class StaffImport(serializers.Serializer):
    file = serializers.CharField(
        allow_blank=True, help_text="A CSV file or a workbook of up to 1 MB, in base64."
    )
    preview = serializers.BooleanField(default=False, help_text="Say who would be added, and add nobody.")
    numbers_as_shown = serializers.BooleanField(
        default=False, help_text="Accept staff numbers that look as if they have lost leading zeros."
    )


class ImportStaff(Entry):
    """Add everyone on a staff list who is new, or nobody. A refusal names the cells that are wrong."""

    title, operation, Input = "Import staff", staff.import_staff, StaffImport

    class Output(serializers.Serializer):
        preview = serializers.BooleanField()
        added = StaffSerializer(many=True)
        already_there = serializers.IntegerField()
        notes = serializers.ListField(child=serializers.CharField())

    def perform(self, act: Act, data: dict[str, Any]) -> Any:
        try:
            content = base64.b64decode("".join(data["file"].split()), validate=True)
        except ValueError:
            raise Invalid("Send the file's bytes in base64.", field="file") from None
        found = staff_list.read(content, by=act.by)
        people = found.people(numbers_as_shown=data["numbers_as_shown"])
        if data["preview"]:
            added = [Staff(number=p.number, name=p.name, role_codes=" ".join(p.roles)) for p in found.new]
        else:
            added = staff.import_staff(act, people=people)
        already_there = len(people) - len(added)
        return {
            "preview": data["preview"],
            "added": added,
            "already_there": already_there,
            "notes": found.notes,
        }


urlpatterns = [
    path("setup/changes/", ChangeList.as_view()),
    path("shift-patterns/", ShiftPatternList.as_view()),
    path("denominations/", DenominationList.as_view()),
    path("drop-boxes/", DropBoxList.as_view()),
    path("setup/staff-imports/", route(ImportStaff(), StaffImport, "import-staff").as_view()),
]
