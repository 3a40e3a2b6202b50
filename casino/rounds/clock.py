"""A round's moment, from the `time` and `date` columns of its log. It decides the rules that apply."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time

from casino.rounds.log import Log, Round
from casino.rules.settlement import Unreadable
from casino.tabular import Date, tidy

# Puts a time of day on its date.
Dated = Callable[[time], datetime]
# Gives a date its time of day, which is otherwise midnight.
Timed = Callable[[date], datetime]
_IN_UTC = re.compile(r"[(\[] ?(?:UTC|GMT) ?[)\]]", re.I)


class Clock:
    def __init__(self, log: Log, *, dated: Dated | None, timed: Timed | None) -> None:
        table, self._dated, self._timed = log.table, dated, timed
        self._at = {name: at for name, at in log.at.items() if name in ("time", "date")}
        self._dates = table.dates
        self._zone = UTC if any(_IN_UTC.search(table.header.cells[at]) for at in self._at.values()) else None
        # A workbook holds midnight just as it holds a bare date. The column's other cells tell which it is.
        self._with_hours = {
            n for n in self._at if any(isinstance(c, Date) and " " in c for c in table.sampled(n))
        }

    def of(self, records: Round) -> datetime | None:
        day, hour = self._read(records, "time")
        if day is None:
            day, own_hour = self._read(records, "date")
            hour = hour or own_hour
        if day and hour:
            return datetime.combine(day, hour, hour.tzinfo or self._zone)
        if day:
            return self._timed(day) if self._timed else datetime.combine(day, time.min, self._zone)
        if hour and self._dated and (hour.tzinfo or self._zone):
            raise Unreadable("A time in UTC needs its date. Write it like 2026-03-14 21:05.", "time")
        return self._dated(hour) if hour and self._dated else None

    def understood(self, records: Round) -> dict[str, object]:
        """Each of the two cells that can be read, as a day, a time of day or both."""
        found: dict[str, object] = {}
        for name in self._at:
            with suppress(Unreadable):
                day, hour = self._read(records, name)
                found[name] = datetime.combine(day, hour) if day and hour else day or hour or ""
        return found

    def _read(self, records: Round, name: str) -> tuple[date | None, time | None]:
        at = self._at.get(name)
        text = "" if at is None else next(filter(None, (tidy(cells[at]) for _, _, cells in records)), "")
        day, hour = self._dates.read(text, name) if text else (None, None)
        return day, hour or (time.min if name in self._with_hours and isinstance(text, Date) else None)
