"""The managers' edition of a report: the one that pit bosses read, and an annex of payout errors.

Errors are often confirmed days after a sign-off, and a new revision would tell the pit of them. So annexes
are numbered apart: each entry in the journal that changes a day's errors makes the next.
"""

from dataclasses import dataclass
from datetime import datetime

from casino.house.models import Day, Shift
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.models import JournalEntry
from office.reports.queries import NoSuchReport
from surveillance.audit.errors import Breakdown, changes, errors

READERS = OVERSIGHT
MANAGERS_EDITION = "managers"


@dataclass(frozen=True)
class Annex:
    # 0, with no anchor, until the day has its first error.
    number: int
    anchor: str | None
    at: datetime | None
    breakdown: Breakdown
    # In a shift's annex: how many of the day's errors belong to no known shift.
    unplaced: int


def annex_of(day: Day, shift: Shift | None = None, number: int | None = None) -> Annex:
    """By default the latest. Each is read at its own journal entry, and so never changes."""
    with journal.snapshot():
        entries = changes(day.date)
        number = len(entries) if number is None else number
        if number > len(entries):
            raise NoSuchReport(f"{day} has no annex {number}. The latest is {len(entries)}.", field="annex")
        if number == 0:
            return Annex(0, None, None, Breakdown.of([]), 0)
        entry = entries[number - 1]
        at, digest = JournalEntry.objects.values_list("at", "hash").get(entry=entry)
        found = errors(day.date, day.date, as_of=entry)
    listed = [error for error in found if shift in (None, error.shift)]
    unplaced = sum(error.shift is None for error in found) if shift else 0
    return Annex(number, f"{entry}:{digest}", at, Breakdown.of(listed), unplaced)
