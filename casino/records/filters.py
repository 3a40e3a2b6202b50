"""How records are looked up, by the API and the registers alike."""

import django_filters
from django.db.models import QuerySet

from casino.house.api_reading import IsoDateFilter, NameFilter, WholeNumberFilter
from casino.records import queries
from casino.records.models import Record, Status
from casino.records.registry import FORMS


def _forms() -> list[tuple[str, str]]:
    return [(code, form.title) for code, form in FORMS.items()]


def _registers() -> list[tuple[str, str]]:
    return [(name, name) for name in queries.registers(list(FORMS.values()))]


class RecordFilter(django_filters.FilterSet):  # type: ignore[misc]
    form = django_filters.ChoiceFilter(choices=_forms)
    register = django_filters.ChoiceFilter(choices=_registers, method="in_register")
    day = IsoDateFilter("shift__day__date", help_text="The gaming day.")
    shift = django_filters.CharFilter("shift__name", "folded_exact")
    table = NameFilter("table__name")
    period = WholeNumberFilter()
    person = django_filters.CharFilter(
        method="by_person", help_text="The staff number of its author or a signer."
    )
    serial = WholeNumberFilter()
    status = django_filters.ChoiceFilter("standing__status", choices=Status.choices)

    def in_register(self, records: QuerySet[Record], name: str, value: str) -> QuerySet[Record]:
        return records.filter(form__in=[code for code, form in FORMS.items() if form.register == value])

    def by_person(self, records: QuerySet[Record], name: str, number: str) -> QuerySet[Record]:
        return records.filter(queries.written_or_signed_by(number))
