"""Nothing lands in a day that has been signed off without a new revision of its reports."""

from collections.abc import Iterable

from django.db import transaction

from casino.celery import queue
from casino.house.models import Shift
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Record, Revision


def revise(shifts: Iterable[Shift], *, cause: Record | None) -> None:
    """Make a new revision of each of these shifts' reports that is finished, and of its day's."""
    number = journal.current().number
    for shift in shifts:
        day = shift.day.reported_in
        if day.signed_off is None:
            continue
        for part in (None, shift) if day == shift.day else (None,):
            last = Revision.objects.filter(day=day, shift=part).order_by("number").last()
            if last is None or last.entry != number:
                following = last.number + 1 if last else 1
                revision = Revision(day=day, shift=part, number=following, cause=cause)
                revision.imports_before = first_day()
                journal.add(revision)
                _archive_on_commit(revision.pk)


def _archive_on_commit(revision: int) -> None:
    transaction.on_commit(lambda: queue("pitbook.archive_report", revision), robust=True)
