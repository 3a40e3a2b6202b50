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
_BUSIEST_MINUTE = 12 * 60 + 30

# Someone's work: it yields the moment of its next step, and takes that step when it is resumed.
Story = Iterator[datetime]


def since_cut_over(now: datetime, zone: ZoneInfo) -> datetime:
    """The gaming day's date, and how far into that day it is."""
    return now.astimezone(zone) - timedelta(hours=EARLY.hour)


def night_zone(now: datetime) -> str:
    """The casino is on a ship, in a port where it is between 23:00 and 02:00: deep in the late shift."""

    def minutes_off(port: str) -> int:
        into = since_cut_over(now, ZoneInfo(port))
        return abs(into.hour * 60 + into.minute - _BUSIEST_MINUTE)

    return min(PORTS, key=minutes_off)


def at(day: date, hour: float, zone: ZoneInfo) -> datetime:
    """Hours run on past midnight: 27.5 is half past three on the next morning."""
    return datetime.combine(day, time(0), zone) + timedelta(seconds=round(hour * 3600))


def interleaved(stories: Iterable[Story]) -> Story:
    """One story of them all, so that serials and the journal run in the order of the clock."""
    return heapq.merge(*stories)
