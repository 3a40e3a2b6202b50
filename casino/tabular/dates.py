"""Dates and times as spreadsheets write them. One that could be two days is refused."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache, partial

from dateutil import parser

from casino.rules.settlement import Unreadable
from casino.tabular.sheets import Date

DAY_FIRST, MONTH_FIRST = "day_first", "month_first"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The day, and the month and year if they are given.
Parts = tuple[int, int | None, int | None]

_CLOCK = re.compile(
    r"(?:^|,? at |,? |T)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC)?$", re.I | re.A
)
SWAPPED = "may have had its day and month swapped, since only the dates past the 12th are still text"
_IN_FIGURES = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")
_SHORT_YEAR = re.compile(r"(\d\d)[-/.]\d\d?[-/.](\d\d)(?: .*)?")
# Excel counts days from its epoch, and shows the count once a date has lost its format.
_DAY_NUMBER, _EPOCH = re.compile(r"[2-6][0-9]{4}(?:[.,][0-9]+)?"), datetime(1899, 12, 30)  # noqa: DTZ001
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bday\b|(?<=\bwed)s\b")
_NUMBERS = re.compile(r"\d{4} \d\d?(?: \d\d?)?|\d\d?(?: \d\d?)?(?: \d\d| \d{4})?", re.A)
_DOTTED = re.compile(r"\d\. ?\d")
# What dateutil leaves to the default, which differs between these two, was not in the text.
_DEFAULTS = (datetime(2000, 1, 1, 1), datetime(2004, 3, 2, 2))  # noqa: DTZ001


class Dates:
    """Reads the dates of one file, in the order that the user states or else that all of `cells` show.

    `need` is told of the choice that would settle a date that is refused.
    """

    def __init__(
        self, cells: Collection[str] = (), stated: str = "", need: Callable[[str], object] = str
    ) -> None:
        shown = {order for cell in cells if len(found := readings(cell)) == 1 for order in found}
        self.order = stated or (shown.pop() if len(shown) == 1 else "")
        self._swapped, self._need = set(swapped(cells)), need
        short = {cell: parts for cell in cells if not stated and (parts := _SHORT_YEAR.fullmatch(cell))}
        firsts, lasts = ({parts[n] for parts in short.values()} for n in (1, 2))
        self._year_first = set(short if len(firsts) == 1 and len(lasts) > 2 else ())

    def read(self, cell: str, column: str = "") -> tuple[date | None, time | None]:
        """The day and the time of day, as far as the cell gives them."""
        text, hour = _split(cell)
        if not text:
            return None, hour
        found = {
            order: date(year, month, day)
            for order, (day, month, year) in readings(text).items()
            if month and year and year >= 1900
        }
        cause = "is not a date" if hour or ":" not in text else "is not a date and time"
        if found and (weekday := weekday_in(text)):
            found = {order: day for order, day in found.items() if falls_on(day, weekday)}
            cause = "names the wrong weekday"
        if found and (order := self.order or (DAY_FIRST if _DOTTED.search(text) else "")):
            found = {order: found[order]} if order in found else {}
            cause = f"does not have the {order.replace('_', ' ')}, as the file's dates do"
        if cell in self._swapped:
            cause = SWAPPED
        elif cell in self._year_first or len(set(found.values())) > 1:
            first = "its year" if cell in self._year_first else "the day or the month"
            cause = f"could have {first} first. State the date order"
            self._need("date_order")
        elif found:
            return next(iter(found.values())), hour
        raise Unreadable(f"“{cell[:40]}” {cause}. A date is best written like 2026-03-14.", column)


def swapped(cells: Iterable[str]) -> list[str]:
    """A spreadsheet that expects the month first takes 12/03 for 3 December, and leaves 13/03 as text.

    These are such dates, unless they lie closer to the rest as they are.
    """
    found = {cell: list(each.values()) for cell in cells if (each := readings(cell))}
    typed = [parts[0] for cell, parts in found.items() if len(parts) == 1 and _IN_FIGURES.match(cell)]
    held = {cell: parts[0] for cell, parts in found.items() if isinstance(cell, Date)}
    turned: list[Parts] = [(month or 0, day, year) for day, month, year in held.values()]
    if not typed or any(day > 12 for day, _, _ in held.values()):
        return []
    is_closer = spread(typed + turned) <= spread([*typed, *held.values()])
    return [cell for cell, (day, month, _) in held.items() if is_closer and day != month]


def spread(days: Iterable[Parts]) -> int:
    """About how many days lie between the first and the last, taking every month as 31."""
    places = [372 * (year or 0) + 31 * (month or 0) + day for day, month, year in days]
    return max(places) - min(places)


@lru_cache(maxsize=4096)
def readings(cell: str) -> Mapping[str, Parts]:
    """What a date means in each order that fits it. It may lack its year, or be a day's number alone."""
    return _readings(_split(cell)[0].lower())


@lru_cache(maxsize=4096)
def weekday_in(cell: str) -> str:
    """As it is written there: `Monday`, `Mon` or `M`."""
    words = re.findall(r"[^\W\d_]+", _ORDINAL.sub(" ", _split(cell)[0].lower()))
    return next((word for word in words if any(name.startswith(word) for name in WEEKDAYS)), "")


def falls_on(day: date, weekday: str) -> bool:
    return WEEKDAYS[day.weekday()].startswith(weekday)


def _split(cell: str) -> tuple[str, time | None]:
    text = " ".join(cell[:80].split())
    if _DAY_NUMBER.fullmatch(text):
        moment = _EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        return str(moment.date()), moment.time() if moment.time() != time.min else None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return str(moment.date()), moment.timetz() if len(text) > len("2026-03-14") else None
    if found := _CLOCK.search(text):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if found[4] and hour <= 12:
            hour = hour % 12 + 12 * (found[4].lower() == "p")
        with suppress(ValueError):
            return text[: found.start()], time(hour, minute, second, tzinfo=UTC if found[5] else None)
    return text, None


@lru_cache(maxsize=4096)
def _readings(text: str) -> Mapping[str, Parts]:
    weekday, found = weekday_in(text), dict[str, Parts]()
    words = [word for word in re.findall(r"\d+|[^\W\d_]+", _ORDINAL.sub(" ", text)) if word != weekday]
    numbers = [word for word in words if word.isdigit()]
    if not (_NUMBERS.fullmatch(" ".join(numbers)) and re.fullmatch(r"\(?\w[\w ,./()-]*", text)):
        return found
    year_first, in_figures = len(numbers[0]) == 4, numbers == words and len(numbers) > 1
    for order, day_first in ((DAY_FIRST, not year_first), (MONTH_FIRST, False)):
        with suppress(ValueError, OverflowError):
            parse = partial(parser.parse, " ".join(words), dayfirst=day_first, ignoretz=True)
            pairs = zip(*(parse(default=default).timetuple()[:4] for default in _DEFAULTS), strict=True)
            year, month, day, hour = (one if one == other else None for one, other in pairs)
            # dateutil reads what does not fit the order in any other order that it fits.
            first = year if year_first else month if in_figures and not day_first else day
            if day and hour is None and first == int(numbers[0]):
                found[order] = day, month, year
    return found
