"""The API's filters, with the controls that a page needs."""

import django_filters
from django import forms
from django_filters.fields import ChoiceField

from casino.house.models import Staff, folded, long_date
from casino.records.models import Status
from casino.web.filters import IsoDateFilter, RecordFilter, WholeNumberFilter
from tables.floor.models import Table


def _tables() -> list[tuple[str, str]]:
    return list(Table.objects.values_list("name", "name"))


def _people() -> list[tuple[str, str]]:
    return [(staff.number, str(staff)) for staff in Staff.objects.order_by("name")]


class _NamedChoiceField(ChoiceField):  # type: ignore[misc]
    """A name from an address is taken in any case or accents."""

    def to_python(self, value: str | None) -> str:
        names = [str(name) for name, _ in self.choices]
        alike = (name for name in names if folded(name) == folded(value or ""))
        return value if value in names else next(alike, value or "")


class NamedChoiceFilter(django_filters.ChoiceFilter):  # type: ignore[misc]
    field_class = _NamedChoiceField


class RegisterFilter(RecordFilter):
    since = IsoDateFilter(method="by_days", label="From", widget=forms.DateInput({"type": "date"}))
    until = IsoDateFilter(method="by_days", label="To", widget=forms.DateInput({"type": "date"}))
    table = NamedChoiceFilter(label="Table", method="by_table", choices=_tables, empty_label="Any")
    person = NamedChoiceFilter(label="Person", method="by_person", choices=_people, empty_label="Anybody")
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
