"""Closing a record to the people that it is about, and logging what a visitor reads."""

from collections.abc import Iterable
from datetime import datetime

from casino.house import rows
from casino.house.models import Staff
from casino.records import journal
from casino.records.models.readers import MAX_URL, ClosedTo, VisitorRead


def close(records: Iterable[int], *, to: Iterable[int]) -> None:
    """Both by their ids. It is for good. Inside an operation."""
    keys = sorted(records)
    for staff in sorted(to):
        done = {each.record_id for each in rows.where(ClosedTo, staff_id=staff)}
        for key in keys:
            if key not in done:
                journal.add(ClosedTo(record_id=key, staff_id=staff))


def log_read(visitor: Staff, url: str, *, was_refused: bool, now: datetime) -> None:
    with journal.writing("log_read", by=visitor, now=now):
        journal.add(
            VisitorRead(visitor=visitor, at=now, url=journal.storable(url, MAX_URL), was_refused=was_refused)
        )
