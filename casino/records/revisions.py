"""Nothing lands in a day that has been signed off without a new revision of its reports."""

from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.dispatch import Signal

from casino.celery import queue
from casino.house.models import Day, Shift
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Record, Revision

# Sent when an entry has written all else, with the new `revisions` of whole days' reports.
days_revised = Signal()


def revise(shifts: Iterable[Shift], *, cause: Record | None) -> None:
    """Make a new revision of each of these shifts' reports that is finished, and of its day's."""
    for shift in shifts:
        day = shift.day.reported_in
        if day.signed_off is not None:
            for part in (None, shift) if day == shift.day else (None,):
                _revise(day, part, cause)


def revise_days(dates: Iterable[date], *, cause: Record | None) -> None:
    """As `revise`, for what only the report of a whole day shows."""
    for day in Day.objects.filter(date__in=dates, signed_off__isnull=False):
        _revise(day, None, cause)


def _revise(day: Day, shift: Shift | None, cause: Record | None) -> None:
    last = Revision.objects.filter(day=day, shift=shift).order_by("number").last()
    if last is None or last.entry != journal.current().number:
        revision = Revision(day=day, shift=shift, number=last.number + 1 if last else 1, cause=cause)
        revision.imports_before = first_day()
        _archive_on_commit(journal.add(revision).pk)
        if shift is None:
            journal.current().last.setdefault(_announce, []).append(revision)


def _announce(revisions: list[Revision]) -> None:
    days_revised.send(None, revisions=revisions)


def _archive_on_commit(revision: int) -> None:
    transaction.on_commit(lambda: queue("pitbook.archive_report", revision), robust=True)
