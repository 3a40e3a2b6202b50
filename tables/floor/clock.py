"""Telling a time that was written under a wrong clock from a clock that is wrong now."""

from datetime import datetime, timedelta

from casino.house.queries import clock_day
from casino.records.models import JournalEntry
from tables.floor.models import Pit

# The time is read before the write lock is taken, so an earlier entry can be this much later.
LEEWAY = timedelta(minutes=1)


def pits_ahead_of(now: datetime) -> set[int]:
    """The keys of the pits whose gaming day, which people start, shows that the clock is days behind."""
    ahead = Pit.objects.filter(shift__day__date__gt=clock_day(now) + timedelta(days=1))
    return set(ahead.values_list("pk", flat=True))


def before_it_fell_behind(now: datetime) -> datetime:
    """The time of the journal's last entry from before the clock lost a day or more."""
    later = JournalEntry.objects.filter(at__gt=now + timedelta(days=1)).order_by("-entry")
    return later.values_list("at", flat=True).first() or now
