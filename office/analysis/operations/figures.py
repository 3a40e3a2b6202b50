"""Signed-off days' figures are worked out once for each revision, so that a long span is quick to read.

It is only a cache: a day that is not kept, or has been revised since, is read from its records.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.utils import timezone

from casino.records import journal
from casino.records.sqlite3.base import Busy
from office.analysis.models import KeptDay, KeptFigure
from office.analysis.queries.results import results_from_records, unkept_days
from office.reports.figures import Span

# Days saved under one taking of the write lock.
BATCH = 15


def keep_figures(span: Span | None = None) -> None:
    """Call it before reading a span, and not inside a snapshot. It leaves no journal entry."""
    due = list(unkept_days(span).exclude(signed_off=None))
    with suppress(Busy, OperationalError):
        for start in range(0, len(due), BATCH):
            _keep(due[start : start + BATCH])


def _keep(days: Sequence[Any]) -> None:
    # The revisions were read first. If one has been made since, these figures are simply never used.
    with journal.snapshot():
        rows = results_from_records(days)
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
