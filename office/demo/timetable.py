"""The practice casino's clock, and a way to play many tables side by side in the order of time."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

EARLY, LATE = time(12), time(22)
# Ports without summer time, no more than three hours apart.
PORTS = (
    *("Pacific/Pago_Pago", "Pacific/Honolulu", "America/Phoenix", "America/Costa_Rica", "America/Panama"),
    *("America/Aruba", "America/Montevideo", "Atlantic/Cape_Verde", "Africa/Dakar", "Africa/Lagos"),
    *("Africa/Johannesburg", "Africa/Dar_es_Salaam", "Indian/Mauritius", "Indian/Maldives", "Asia/Bangkok"),
    *("Asia/Macau", "Australia/Brisbane", "Pacific/Noumea", "Pacific/Fiji"),
)
_EVENING_MINUTE = 19 * 60 + 30

# Someone's work: it yields the moment of its next step, and takes that step when it is resumed.
Story = Iterator[datetime]


def evening_zone(now: datetime) -> str:
    """The casino is on a ship, in a port where it is between six and nine in the evening: so it is busy."""

    def minutes_off(port: str) -> int:
        local = now.astimezone(ZoneInfo(port))
        return abs(local.hour * 60 + local.minute - _EVENING_MINUTE)

    return min(PORTS, key=minutes_off)


def at(day: date, hour: float, zone: ZoneInfo) -> datetime:
    """Hours run on past midnight: 27.5 is half past three on the next morning."""
    return datetime.combine(day, time(0), zone) + timedelta(seconds=round(hour * 3600))


def interleaved(stories: Iterable[Story]) -> Story:
    """One story of them all, so that serials and the journal run in the order of the clock."""
    return heapq.merge(*stories)
