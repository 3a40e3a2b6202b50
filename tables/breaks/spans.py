"""Finding a shift's list. It goes by the clock: breaks fall due whether or not a pit has handed over."""

from datetime import date, datetime, timedelta
from urllib.parse import urlencode

from casino.house.models import long_date
from casino.refusals import Invalid, Refused
from tables.breaks.models import BreakList
from tables.breaks.slots import Span
from tables.staffing.queries.rota import DAY, Calendar

AHEAD = timedelta(days=31)
FIRST_DAY = date(2000, 1, 1)


def find(now: datetime, day: date | None = None, shift: str = "") -> Span:
    """By default the shift in progress. With only a day, its shift in progress or else its first."""
    calendar = Calendar()
    today = calendar.day_of(now)
    day = day or today
    if not FIRST_DAY <= day <= today + AHEAD:
        raise Invalid(f"A break list can be made up to {AHEAD.days} days ahead. Check the date.", field="day")
    spans = _between(day, day, calendar)
    if not spans:
        raise Refused("The house has no shifts. A manager adds them under Set-up.")
    if not shift:
        return next((span for span in spans if span.holds(now)), spans[0])
    for span in spans:
        if span.name.casefold() == shift.casefold():
            return span
    names = ", ".join(span.name for span in spans)
    raise Invalid(f"The shifts of {long_date(day)} are: {names}.", field="shift")


def beside(span: Span) -> tuple[Span | None, Span | None]:
    """The shift before it, and the shift after."""
    around = _between(span.day - DAY, span.day + DAY, Calendar())
    earlier = [each for each in around if each.starts_at < span.starts_at]
    later = [each for each in around if each.starts_at > span.starts_at]
    return earlier[-1] if earlier else None, later[0] if later else None


def _between(first: date, last: date, calendar: Calendar) -> list[Span]:
    """A list keeps its hours when the house's shifts change, and new shifts fill what is left around it."""
    made = [sheet.span for sheet in BreakList.objects.filter(day__range=(first - DAY, last + DAY))]
    found = [span for span in made if first <= span.day <= last]
    for day in (first + DAY * n for n in range((last - first).days + 1)):
        for pattern, (start, end) in zip(calendar.patterns, calendar.shifts(day), strict=False):
            for other in sorted(made, key=lambda span: span.starts_at):
                if other.holds(start):
                    start = other.ends_at
                elif start < other.starts_at < end:
                    end = other.starts_at
            if start < end and not any((span.day, span.name) == (day, pattern.name) for span in made):
                found.append(Span(day, pattern.name, start, end))
    return sorted(found, key=lambda span: span.starts_at)


def address(span: Span, **more: object) -> str:
    return urlencode({"day": span.day.isoformat(), "shift": span.name, **more})
