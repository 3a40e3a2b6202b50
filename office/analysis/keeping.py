"""Signed-off days' figures are worked out once for each revision, so that a long span is quick to read.

Nothing depends on their being kept: a day that is not, or has been revised since, is read from its forms.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from casino.house.models import Day
from casino.records import journal
from casino.records.models import Revision
from casino.records.sqlite3.base import Busy
from floats.results.queries.days import results_by_day
from office.analysis.models import KeptDay, KeptFigure
from office.reports.figures import DailyResult, Span

# Days saved under one taking of the write lock.
BATCH = 15


def unkept(span: Span | None = None) -> QuerySet[Any]:
    """Days, each with the id of its newest revision as `revised`, or 0 before its sign-off."""
    newest = Revision.objects.filter(day=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    days = Day.objects.filter(date__range=span.ends) if span is not None else Day.objects.all()
    stamped = days.annotate(revised=Coalesce(Subquery(newest), 0), stamp=Coalesce("kept__revision", -1))
    return stamped.exclude(revised=F("stamp"))


def from_forms(days: Sequence[Day]) -> list[DailyResult]:
    found = results_by_day(days, by_shift=True) if days else {}
    return [
        DailyResult(day.date, shift, row.table.name, row.game, row.currency.pk, row.basis, row.drop, row.win)
        for day in days
        for row in (*found[day.pk].tables, *found[day.pk].shifts)
        for shift in [row.shift.name if row.shift else ""]
    ]


def keep(span: Span | None = None) -> None:
    """Not inside a snapshot, since it writes. It leaves no journal entry."""
    due = list(unkept(span).exclude(signed_off=None))
    with suppress(Busy, OperationalError):
        for start in range(0, len(due), BATCH):
            _keep(due[start : start + BATCH])


def _keep(days: Sequence[Any]) -> None:
    # The revisions were read first. If one has been made since, these figures are simply never used.
    with journal.snapshot():
        rows = from_forms(days)
    ids = {day.date: day.pk for day in days}
    figures = [
        KeptFigure(day_id=ids[row.date], currency_id=fields.pop("currency"), **fields)
        for row in rows
        for fields in [row._asdict()]
    ]
    with journal.writing("keep_figures", by=None, now=timezone.now()):
        KeptDay.objects.filter(day__in=days).delete()
        KeptDay.objects.bulk_create(KeptDay(day=day, revision=day.revised) for day in days)
        KeptFigure.objects.bulk_create(figures)
