"""The filters of the API's lists, and how records are looked up by the API and the registers alike."""

from datetime import date
from typing import Any

import django_filters
from django import forms
from django.apps import apps
from django.db.models import QuerySet
from django_filters.utils import get_model_field
from drf_spectacular.utils import extend_schema_field

from casino.house.lookups import named
from casino.house.models import Staff
from casino.records import mentions, queries
from casino.records.models import Record, Status
from casino.records.record_types import RECORD_TYPES
from casino.web.fields import check_year


@extend_schema_field({"type": "integer"})
class WholeNumberFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"min_value": 0, "max_value": 10**18, **options})


class NameFilter(django_filters.CharFilter):  # type: ignore[misc]
    """The whole name or number of a table, pit, person or currency, whatever its case and accents."""

    def filter(self, rows: QuerySet[Any], value: str) -> QuerySet[Any]:
        if not value:
            return rows
        *path, column = self.field_name.split("__")
        # The few that are so named are found first, so that a long list is still read by its index.
        model = get_model_field(rows.model, self.field_name).model
        keys = [row.pk for row in named(model._default_manager.all(), column, value)]
        return rows.filter(**{f"{'__'.join(path) or 'pk'}__in": keys})


class IsoDateFilter(django_filters.DateFilter):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        wrong = {"invalid": "Give a date like 2026-03-14."}
        super().__init__(*args, **{"input_formats": ["%Y-%m-%d"], "error_messages": wrong, **options})


class IsoMomentFilter(django_filters.IsoDateTimeFilter):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        wrong = {"invalid": "Give a time like 2026-03-14T21:30:00Z."}
        super().__init__(*args, **{"validators": [check_year], "error_messages": wrong, **options})


class _DaysForm(forms.Form):
    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error(
                "until", f"The last day, {until}, is before the first, {since}. Change one of them."
            )


class DaysFilter(django_filters.FilterSet):  # type: ignore[misc]
    """For a list with a `day` filter, which these two widen to a run of days."""

    since = IsoDateFilter(method="by_days", help_text="The first gaming day.")
    until = IsoDateFilter(method="by_days", help_text="The last gaming day, which is included.")

    class Meta:
        form = _DaysForm

    def by_days(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        return rows.filter(
            **{f"{self.filters['day'].field_name}__{'gte' if name == 'since' else 'lte'}": day}
        )


@extend_schema_field({"type": "boolean"})
class YesNoFilter(django_filters.TypedChoiceFilter):  # type: ignore[misc]
    """django-filter's own reads any other word as "do not filter"."""

    def __init__(self, *args: Any, **options: Any) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(*args, **{"choices": choices, "coerce": lambda word: word == "true", **options})


def _forms() -> list[tuple[str, str]]:
    return [(code, each.title) for code, each in RECORD_TYPES.items()]


def _registers() -> list[tuple[str, str]]:
    return [(name, name) for name in queries.registers(list(RECORD_TYPES.values()))]


class RecordFilter(DaysFilter):
    form = django_filters.ChoiceFilter(choices=_forms)
    register = django_filters.ChoiceFilter(choices=_registers, method="in_register")
    day = IsoDateFilter(method="by_days", help_text="The gaming day.")
    shift = django_filters.CharFilter(method="by_shift")
    table = django_filters.CharFilter(method="by_table", help_text="A table that it names.")
    period = WholeNumberFilter()
    person = django_filters.CharFilter(
        method="by_person", help_text="The staff number of its author, a signer or anyone else that it names."
    )
    serial = WholeNumberFilter()
    status = django_filters.ChoiceFilter("standing__status", choices=Status.choices)

    # Only records from this key on are looked at.
    least = 0

    def from_key(self, least: int) -> QuerySet[Record]:
        """The newer part of `qs`, at a cost that does not grow with the history before it."""
        recent = type(self)(self.data, self.queryset.filter(pk__gte=least))
        recent.least = least
        found: QuerySet[Record] = recent.qs
        return found

    @property
    def days(self) -> tuple[date | None, date | None]:
        """The first and the last that `day`, `since` and `until` leave between them."""
        day, since, until = (self.form.cleaned_data.get(name) for name in ("day", "since", "until"))
        return max(filter(None, [day, since]), default=None), min(filter(None, [day, until]), default=None)

    def filter_queryset(self, records: QuerySet[Record]) -> QuerySet[Record]:
        records = super().filter_queryset(records)
        return self._among(records, mentions.of_days(*self.days)) if any(self.days) else records

    def by_days(self, rows: QuerySet[Record], name: str, day: date) -> QuerySet[Record]:
        """The three are applied as one, in `filter_queryset`, so that no open-ended range is read."""
        return rows

    def in_register(self, records: QuerySet[Record], name: str, value: str) -> QuerySet[Record]:
        return records.filter(
            form__in=[code for code, each in RECORD_TYPES.items() if each.register == value]
        )

    def by_shift(self, records: QuerySet[Record], name: str, shift: str) -> QuerySet[Record]:
        return records.filter(mentions.of_shift(shift))

    def by_table(self, records: QuerySet[Record], name: str, table: str) -> QuerySet[Record]:
        tables = apps.get_model("tables", "Table").objects.all()
        return self._among(records, mentions.naming_tables(named(tables, "name", table)))

    def by_person(self, records: QuerySet[Record], name: str, number: str) -> QuerySet[Record]:
        return self._among(records, mentions.naming_people(named(Staff.objects.all(), "number", number)))

    def _among(self, records: QuerySet[Record], sources: list[mentions.Keys]) -> QuerySet[Record]:
        return records.filter(mentions.any_of(sources, least=self.least))
