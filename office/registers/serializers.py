"""The registers' filters, which are the API's with a page's controls, and the JSON of a search."""

import django_filters
from django import forms
from django_filters.fields import ChoiceField
from rest_framework import serializers

from casino.house.models import Staff, folded, long_date
from casino.records.models import Status
from casino.web.filters import IsoDateFilter, WholeNumberFilter
from casino.web.record_filters import RecordFilter
from office.registers import queries
from tables.floor.models import Table


def _tables() -> list[tuple[str, str]]:
    return list(Table.objects.values_list("name", "name"))


def _people() -> list[tuple[str, str]]:
    return [(staff.number, str(staff)) for staff in Staff.objects.order_by("name")]


class _NamedChoiceField(ChoiceField):  # type: ignore[misc]
    """A name in a URL matches whatever its case and accents."""

    def to_python(self, value: str | None) -> str:
        names = [str(name) for name, _ in self.choices]
        alike = (name for name in names if folded(name) == folded(value or ""))
        return value if value in names else next(alike, value or "")


class NamedChoiceFilter(django_filters.ChoiceFilter):  # type: ignore[misc]
    field_class = _NamedChoiceField


class RegisterFilter(RecordFilter):
    since = IsoDateFilter(method="by_days", label="From", widget=forms.DateInput({"type": "date"}))
    until = IsoDateFilter(method="by_days", label="To", widget=forms.DateInput({"type": "date"}))
    table = NamedChoiceFilter(label="Table", method="later", choices=_tables, empty_label="Any")
    person = NamedChoiceFilter(label="Person", method="later", choices=_people, empty_label="Anybody")
    serial = WholeNumberFilter(label="Serial")
    status = django_filters.ChoiceFilter(
        "standing__status", label="Status", choices=Status.choices, empty_label="Any"
    )

    def in_words(self) -> list[str]:
        """What was asked for, besides the register."""
        given = self.form.cleaned_data
        ends = zip(("From", "To"), self.days, strict=True)
        words = [f"{end} {long_date(day)}" for end, day in ends if day]
        for name in ("form", "shift", "table", "period", "person", "serial", "status"):
            if given[name] not in (None, ""):
                labels = dict(getattr(self.form.fields[name], "choices", ()))
                words.append(f"{name.capitalize()}: {labels.get(given[name], given[name])}")
        return words


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(
        max_length=queries.MAX_QUERY_LENGTH,
        default="",
        allow_blank=True,
        help_text="A serial, seal, pouch, name or phrase.",
    )
    before = serializers.IntegerField(required=False, min_value=1, max_value=10**18)


class ThingSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="table, pouch, staff or player.")
    id = serializers.IntegerField()
    name = serializers.CharField()
    detail = serializers.CharField(allow_blank=True)


class HitSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="record.pk")
    form = serializers.CharField(source="record.form")
    serial = serializers.IntegerField(source="record.serial")
    status = serializers.CharField(source="record.status")
    summary = serializers.CharField(source="record.summary")
    excerpt = serializers.CharField(
        source="text", allow_blank=True, help_text="Blank if it is in the summary."
    )


class FoundSerializer(serializers.Serializer):
    things = ThingSerializer(many=True)
    records = HitSerializer(many=True)
    before = serializers.IntegerField(allow_null=True, help_text="Send it back to look further back.")
