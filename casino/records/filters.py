"""How records are looked up, by the API and the registers alike."""

from datetime import date

import django_filters
from django.apps import apps
from django.db.models import QuerySet

from casino.house.api_reading import DaysFilter, IsoDateFilter, WholeNumberFilter
from casino.house.lookups import named
from casino.house.models import Staff
from casino.records import mentions, queries
from casino.records.models import Record, Status
from casino.records.registry import FORMS


def _forms() -> list[tuple[str, str]]:
    return [(code, form.title) for code, form in FORMS.items()]


def _registers() -> list[tuple[str, str]]:
    return [(name, name) for name in queries.registers(list(FORMS.values()))]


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
        """The three are applied as one, so that no end of the range is read by itself."""
        return rows

    def in_register(self, records: QuerySet[Record], name: str, value: str) -> QuerySet[Record]:
        return records.filter(form__in=[code for code, form in FORMS.items() if form.register == value])

    def by_shift(self, records: QuerySet[Record], name: str, shift: str) -> QuerySet[Record]:
        return records.filter(mentions.of_shift(shift))

    def by_table(self, records: QuerySet[Record], name: str, table: str) -> QuerySet[Record]:
        tables = apps.get_model("tables", "Table").objects.all()
        return self._among(records, mentions.naming_tables(named(tables, "name", table)))

    def by_person(self, records: QuerySet[Record], name: str, number: str) -> QuerySet[Record]:
        return self._among(records, mentions.naming_people(named(Staff.objects.all(), "number", number)))

    def _among(self, records: QuerySet[Record], sources: list[mentions.Keys]) -> QuerySet[Record]:
        return records.filter(mentions.any_of(sources, least=self.least))
