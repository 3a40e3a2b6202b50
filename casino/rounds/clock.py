"""A round's moment, from the `time` and `date` columns of its log."""

import re
from datetime import UTC, date, datetime, time
from functools import partial

from casino.rounds.log import Log, Round
from casino.rounds.times import Dated, Timed, is_time_of_day, read_time
from casino.rules.settlement import Unreadable
from casino.tabular import Date, tidy

_IN_UTC = re.compile(r"[(\[] ?(?:UTC|GMT) ?[)\]]", re.I)
_DATE_LENGTH = len("2026-03-14")


class Clock:
    def __init__(self, log: Log, *, day_first: bool | None, dated: Dated | None, timed: Timed | None) -> None:
        self._at = {name: log.at[name] for name in ("time", "date") if name in log.at}
        self._zone = UTC if any(_IN_UTC.search(log.header.cells[at]) for at in self._at.values()) else None
        self._read = partial(read_time, day_first=day_first, zone=self._zone)
        self._dated, self._timed = _needs_its_date if self._zone and dated else dated, timed
        # A workbook holds midnight just as it holds a bare date. The column's other cells tell which it is.
        self._with_hours = {
            name
            for name, at in self._at.items()
            for cells in log.sample
            if at < len(cells) and isinstance(cells[at], Date) and len(cells[at]) > _DATE_LENGTH
        }

    def of(self, records: Round) -> datetime | None:
        day, hour = self._first(records, "date"), self._first(records, "time")
        if day and (not hour or is_time_of_day(hour)):
            try:
                found = self._read(day, timed=None if hour else self._timed)
            except Unreadable as fault:
                raise Unreadable(str(fault), "date") from None
            if found:
                return self._read(hour, dated=partial(self._on, found.date())) if hour else found
        return self._read(hour, dated=self._dated, timed=self._timed)

    def _on(self, day: date, hour: time) -> datetime:
        return datetime.combine(day, hour, self._zone)

    def _first(self, records: Round, name: str) -> str:
        if (at := self._at.get(name)) is None:
            return ""
        text = next(filter(None, (tidy(cells[at]) for _, _, cells in records)), "")
        is_midnight = name in self._with_hours and isinstance(text, Date) and len(text) == _DATE_LENGTH
        return f"{text} 00:00" if is_midnight else text


def _needs_its_date(_: time) -> datetime:
    raise Unreadable("A time in UTC needs its date. Write it like 2026-03-14 21:05.", "time")
