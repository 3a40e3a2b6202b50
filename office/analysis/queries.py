"""Daily results over any span: from kept figures, from the forms of other days, and from imports."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import models
from django.db.models import Count, QuerySet

from casino.house.models import Currency, Staff
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Notice
from casino.records.notices import open_notices
from casino.records.queries import readable_notices
from office.analysis import keeping
from office.analysis.models import KeptFigure
from office.reports.figures import DailyResult, Span, Subtotal, Sum
from office.reports.queries.results import imported_results
from tables.floor.models import Table


class Book:
    """The results within one span, which every span that is asked for must lie in."""

    def __init__(self, whole: Span) -> None:
        days = list(keeping.unkept(whole))
        self._from_forms = keeping.from_forms(days)
        self._kept = KeptFigure.objects.filter(day__day__withdrawn=None).exclude(
            day__in=[day.pk for day in days]
        )
        self._imported = imported_results(before=first_day())
        self.currencies = Currency.objects.in_bulk()
        self.tables = {table.name: table for table in Table.objects.all()}

    def rows(self, span: Span, *, by_shift: bool = False) -> list[DailyResult]:
        """In order of date. Imported days have no shifts."""
        kept = self._kept.exclude(shift="") if by_shift else self._kept.filter(shift="")
        sources: list[QuerySet[Any]] = [kept] if by_shift else [kept, self._imported]
        found = [row for row in self._from_forms if row.date in span and bool(row.shift) == by_shift]
        for source in sources:
            found += map(
                DailyResult._make, source.filter(date__range=span.ends).values_list(*DailyResult._fields)
            )
        return sorted(found, key=lambda row: row.date)

    def sums(self, span: Span) -> dict[int, Sum]:
        """By the currency's id. The database adds them up, so a year costs little more than a month."""
        parts: dict[int, list[Subtotal]] = defaultdict(list)
        for row in self._from_forms:
            if row.date in span and not row.shift:
                parts[row.currency].append(Subtotal(row.basis, 1, row.drop, row.win))
        sources: list[QuerySet[Any]] = [self._kept.filter(shift=""), self._imported]
        for source in sources:
            groups = source.filter(date__range=span.ends).values_list("currency", "basis")
            for currency, basis, results, *amounts in groups.annotate(
                Count("pk"), models.Sum("drop"), models.Sum("win")
            ):
                drop, win = (None if amount is None else int(amount) for amount in amounts)
                parts[currency].append(Subtotal(basis, results, drop, win))
        return {currency: Sum.of(own) for currency, own in parts.items()}

    def begins(self) -> date | None:
        """The first day that there can be a result for."""
        return self._imported.order_by("date").values_list("date", flat=True).first() or first_day()

    def table_order(self, name: str) -> tuple[bool, int, str]:
        """As they were set up, and then those known only from imports."""
        table = self.tables.get(name)
        return table is None, table.pk if table else 0, name


@contextmanager
def opened(whole: Span) -> Iterator[Book]:
    """All that is read inside this block is of one moment."""
    keeping.keep(whole)
    with journal.snapshot():
        yield Book(whole)


def open_exceptions(reader: Staff) -> QuerySet[Notice]:
    return (open_notices() & readable_notices(reader)).filter(is_exception=True)
