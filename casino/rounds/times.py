"""When a round was played, which decides the rules that it is held against."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo

from casino.rules.settlement import Unreadable

_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
_TIME_ALONE = re.compile(_CLOCK, re.I)
_WRITTEN = re.compile(rf"(\d{{1,4}})([-/.])(\d\d?)\2(\d{{1,4}})(?:,? +{_CLOCK})?", re.I | re.A)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAMED = re.compile(rf"(\d\d?)[- ]({'|'.join(_MONTHS)})[a-z]{{0,6}}[- ](\d{{4}}|\d\d)\b", re.I | re.A)

# Puts a time of day on its date.
Dated = Callable[[time], datetime]
# Gives a date its time of day, which is otherwise midnight.
Timed = Callable[[date], datetime]


def is_time_of_day(text: str) -> bool:
    return bool(_TIME_ALONE.fullmatch(" ".join(text.split())))


def read_time(
    text: str,
    *,
    day_first: bool | None = None,
    dated: Dated | None = None,
    timed: Timed | None = None,
    zone: tzinfo | None = None,
) -> datetime | None:
    """None where no date is known. A date and time with no offset is in `zone`, or else naive."""
    text = _in_figures(" ".join(text.split()))
    if not text:
        return None
    if (found := _TIME_ALONE.fullmatch(text)) and (clock := _clock(found)):
        return dated(clock) if dated else None
    if timed and len(text) <= len("2026-03-14") and (midnight := read_time(text, day_first=day_first)):
        return timed(midnight.date())
    moment = _moment(text, day_first)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _in_figures(text: str) -> str:
    """`14-Mar-26` as `2026-03-14`."""
    if not (found := _MONTH_NAMED.match(text)):
        return text
    year = found[3] if len(found[3]) == 4 else f"20{found[3]}"
    return f"{year}-{_MONTHS.index(found[2].lower()) + 1:02}-{int(found[1]):02}{text[found.end() :]}"


def _moment(text: str, day_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    readings = _readings(found, day_first) if (found := _WRITTEN.fullmatch(text)) else set()
    if len(readings) == 1:
        return readings.pop()
    cause = "could have the day or the month first" if readings else "is not a date and time"
    raise Unreadable(f"“{text[:40]}” {cause}. Write it like 2026-03-14 21:05.", "time")


def _readings(found: re.Match[str], day_first: bool | None) -> set[datetime]:
    first, second, third = (int(found[group]) for group in (1, 3, 4))
    year = third + 2000 if len(found[4]) == 2 else third
    if len(found[1]) == 4:
        dates = [(first, second, third)]
    elif day_first is None and found[2] != ".":
        dates = [(year, second, first), (year, first, second)]
    else:
        dates = [(year, first, second) if day_first is False else (year, second, first)]
    readings = set()
    if clock := _clock(found):
        for day in dates:
            with suppress(ValueError):
                readings.add(datetime.combine(date(*day), clock))
    return {reading for reading in readings if reading.year >= 1900}


def _clock(found: re.Match[str]) -> time | None:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None
