"""The API's filters, with the controls that a page needs."""

import django_filters
from django import forms

from casino.house.api_reading import IsoDateFilter, WholeNumberFilter
from casino.house.models import Staff
from casino.records.filters import RecordFilter
from casino.records.models import Status
from tables.floor.models import Table


def _tables() -> list[tuple[str, str]]:
    return list(Table.objects.values_list("name", "name"))


def _people() -> list[tuple[str, str]]:
    return [(staff.number, str(staff)) for staff in Staff.objects.order_by("name")]


class RegisterFilter(RecordFilter):
    day = IsoDateFilter("shift__day__date", label="Gaming day", widget=forms.DateInput({"type": "date"}))
    table = django_filters.ChoiceFilter("table__name", label="Table", choices=_tables, empty_label="Any")
    person = django_filters.ChoiceFilter(
        label="Person", method="by_person", choices=_people, empty_label="Anybody"
    )
    serial = WholeNumberFilter(label="Serial")
    status = django_filters.ChoiceFilter(
        "standing__status", label="Status", choices=Status.choices, empty_label="Any"
    )
