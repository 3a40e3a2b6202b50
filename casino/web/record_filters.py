"""How records are looked up, by the API and the registers alike."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

import django_filters
from django.apps import apps
from django.db.models import Max, Q, QuerySet

from casino.house.lookups import named
from casino.house.models import Staff
from casino.records import mentions, queries
from casino.records.models import Record, Status
from casino.records.record_types import RECORD_TYPES
from casino.web.filters import DaysFilter, IsoDateFilter, WholeNumberFilter, are_few_days
from casino.web.pagination import highest_keys

# How many of the latest records are looked through first, and how many times more each time after.
RECENT, WIDENING = 2_000, 8


def _forms() -> list[tuple[str, str]]:
    return [(code, each.title) for code, each in RECORD_TYPES.items()]


def _registers() -> list[tuple[str, str]]:
    return [(name, name) for name in queries.registers(list(RECORD_TYPES.values()))]


class RecordFilter(DaysFilter):
    form = django_filters.ChoiceFilter(choices=_forms, method="later")
    register = django_filters.ChoiceFilter(choices=_registers, method="later")
    day = IsoDateFilter(method="later", help_text="The gaming day.")
    shift = django_filters.CharFilter(method="later")
    table = django_filters.CharFilter(method="later", help_text="A table that it names.")
    period = WholeNumberFilter()
    person = django_filters.CharFilter(
        method="later", help_text="The staff number of its author, a signer or anyone else that it names."
    )
    serial = WholeNumberFilter()
    status = django_filters.ChoiceFilter("standing__status", choices=Status.choices)

    def newest_keys(self, most: int, *, before: int | None = None) -> list[int]:
        """Of the records that match. It looks among the latest first, and further back only for more."""
        records, sources = self._by_columns, self._sources
        records = records if before is None else records.filter(pk__lt=before)
        if not sources:
            is_void = self.form.cleaned_data["status"] == Status.VOID
            return self._newest_voids(records, most) if is_void else highest_keys(records, most)
        found: list[int] = []
        for keys in self._stretches(before):
            wanted = [own | mentions.any_of(some, within=keys, forms=self._forms) for own, some in sources]
            matching = records.filter(*wanted, pk__gte=keys.start, pk__lt=keys.stop)
            found += highest_keys(matching, most - len(found))
            if len(found) == most:
                break
        return found

    def _newest_voids(self, records: QuerySet[Record], most: int) -> list[int]:
        if self._forms == list(RECORD_TYPES):
            # The index of void standings has them in order.
            return list(records.order_by("-standing__record_id").values_list("pk", flat=True)[:most])
        # These are found from indexes alone. Unless something else rules one out, they are the answer.
        keys = highest_keys(Record.objects.filter(form__in=self._forms, standing__status=Status.VOID), most)
        return keys if records.filter(pk__in=keys).count() == len(keys) else highest_keys(records, most)

    def _stretches(self, before: int | None) -> Iterator[range]:
        """Of ids, newest first. Each is longer than the last."""
        ends, length = self._ends(), RECENT
        top = ends.stop if before is None else min(before, ends.stop)
        while top > ends.start:
            yield range(max(top - length, ends.start), top)
            top, length = top - length, length * WIDENING

    def _ends(self) -> range:
        """No record outside these ids is of the days that are asked for."""
        since, until = self.days
        if since is None or not are_few_days(since, until):
            return range((Record.objects.aggregate(last=Max("pk"))["last"] or 0) + 1)
        in_shifts = queries.keys_of_days(since, until or date.max)
        others = Record.objects.filter(mentions.any_of(self._shiftless_of_days)).values_list("pk", flat=True)
        keys = [*in_shifts[:1], *in_shifts[-1:], *others]
        return range(min(keys), max(keys) + 1) if keys else range(0)

    @property
    def days(self) -> tuple[date | None, date | None]:
        """The first and the last that `day`, `since` and `until` leave between them."""
        day, since, until = (self.form.cleaned_data.get(name) for name in ("day", "since", "until"))
        return max(filter(None, [day, since]), default=None), min(filter(None, [day, until]), default=None)

    def filter_queryset(self, records: QuerySet[Record]) -> QuerySet[Record]:
        found = self._by_columns.filter(*(own | mentions.any_of(some) for own, some in self._sources))
        ends = self._ends()
        return found.filter(pk__gte=ends.start, pk__lt=ends.stop)

    def later(self, records: QuerySet[Record], name: str, value: object) -> QuerySet[Record]:
        """These are applied together, from `_forms` and `_sources`."""
        return records

    def by_days(self, rows: QuerySet[Record], name: str, day: date) -> QuerySet[Record]:
        return self.later(rows, name, day)

    @cached_property
    def _by_columns(self) -> QuerySet[Record]:
        records: QuerySet[Record] = super().filter_queryset(self.queryset)
        given = self.form.cleaned_data
        # A serial's index begins with the form.
        if given["form"] or given["register"] or given["serial"] is not None:
            return records.filter(form__in=self._forms)
        return records

    @property
    def _forms(self) -> list[str]:
        form, register = (self.form.cleaned_data[name] for name in ("form", "register"))
        return [c for c, each in RECORD_TYPES.items() if form in ("", c) and register in ("", each.register)]

    @cached_property
    def _shiftless_of_days(self) -> list[mentions.Keys]:
        return mentions.shiftless_of_days(*self.days)

    @cached_property
    def _sources(self) -> list[tuple[Q, list[mentions.Keys]]]:
        """For each filter that no one column answers: a record passes its test, or is in one of its lists."""
        given, found = self.form.cleaned_data, []
        if any(self.days):
            dates = self.days[0] or date.min, self.days[1] or date.max
            found.append((Q(shift__day__date__range=dates), self._shiftless_of_days))
        if shift := given["shift"]:
            found.append((Q(shift__name__folded_exact=shift), mentions.shiftless_of_shift(shift)))
        if table := given["table"]:
            tables = apps.get_model("tables", "Table").objects.all()
            found.append((Q(), mentions.naming_tables(named(tables, "name", table))))
        if number := given["person"]:
            found.append(
                (Q(), mentions.naming_people(named(Staff.objects.all(), "number", number), self._forms))
            )
        return found
