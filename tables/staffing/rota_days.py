"""Which column of a rota is which day. Its titles, weekdays and order of days must all fit the month."""

import re
from calendar import monthrange
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import accumulate, chain, pairwise, zip_longest

from dateutil.parser import parserinfo

from casino.tabular import Header, Unusable, address, bare, text_of
from casino.tabular.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    SWAPPED,
    Parts,
    falls_on,
    readings,
    swapped,
    weekday_in,
)

# `March 2027`, `03/2027` and `2027-03`. A workbook holds the last as the month's first day.
_MONTH = re.compile(r"([A-Za-z]{3,9})\W{0,3}(20\d\d)?|(?<![\d/.-])(\d\d?)[/.-](20\d\d)")
_YEAR_FIRST = re.compile(r"(20\d\d)[/.-](\d\d)(?:-01)?(?![\d/.-])")
_IN_FIGURES = r"\d+[/.-]\d+[/.-]\d+"
_PERIOD = re.compile(rf"\b(?:week|w/[ce]|from|period)\b\D{{0,20}}{_IN_FIGURES}", re.I)
# Who made it and when, which says nothing of its month: `by May`, `printed 25 Feb`, `staff may swap`.
_ASIDE = re.compile(
    r"(?:\bby|(?:manager|boss):)\W+[a-z]+\b(?!\W*20\d\d)|(?-i:(?<=\w )may(?= [a-z]))"
    r"|\b(?:print|issu|updat|revis|creat|prepar|export)ed\W+(?:[a-z]+\W+){0,2}?"
    rf"(?:{_IN_FIGURES}|\d\d?[a-z]{{0,2}}[ -][a-z]+|[a-z]+ \d\d?(?!\d))",
    re.I,
)
# Of each column: its month, counted from the chosen one, and its day.
Days = list[tuple[int, int]]


def day_columns(cells: Sequence[str]) -> list[int]:
    return [at for at, cell in enumerate(cells[:400]) if readings(_unmarked(cell))]


def add_days(header: Header) -> bool:
    """The days may be a row above or below the other headings, which then sit beside weekdays or months."""
    near = (header.row, header.row - 1, header.row + 1)[: 3 if header.at else 1]
    rows = {row: header.top[row - 1] if 0 < row <= len(header.top) else [] for row in near}
    days = {row: {*day_columns(rows[row])} - {*header.at.values(), *header.ignored} for row in near}
    row = max(near, key=lambda row: len({rows[row][at] for at in days[row]}))
    both = enumerate(zip_longest(header.cells, rows[row], fillvalue=""))
    header.row, header.cells = max(row, header.row), [pair[at in days[row]] for at, pair in both]
    return len(days[row]) > 1


def months_named(titles: Iterable[str], month: date) -> set[int]:
    """Each counted from `month`. A title that is only a month, or has a year, goes before the rest."""
    text = _ASIDE.sub("", "|".join(title[:200] for title in titles))
    if _PERIOD.search(text):
        text = re.sub(
            _IN_FIGURES, lambda day: " ".join(f"{m}/{y}" for _, m, y in readings(day[0]).values()), text
        )
    cells = _YEAR_FIRST.sub(r"\2/\1", text).split("|")
    sure = [cell for cell in cells if re.search(r"20\d\d", cell) or _MONTH.fullmatch(cell)]
    return _months(sure, month) or _months(cells, month)


def of_month(headers: Sequence[Header], month: date, date_order: str) -> list[Header]:
    """Those that fit it, each with its days' columns named. Any that are titled for it go before the rest."""
    fitting, refusals = [], []
    for header in headers:
        try:
            _name_days(header, month, date_order)
            fitting.append(header)
        except Unusable as refusal:
            refusals.append(refusal)
    if refusals and not fitting:
        raise refusals[0]
    return [header for header in fitting if 0 in months_named(header.titles, month)] or fitting


def _months(cells: Sequence[str], month: date) -> set[int]:
    found = _MONTH.findall(" | ".join(cells))
    months = ((parserinfo().month(word) or int(n or 0), int(y1 or y2 or 0)) for word, y1, n, y2 in found)
    return {_after(month, number, year) for number, year in months if 0 < number <= 12}


def _unmarked(heading: str) -> str:
    """`Mon: 1`, or `3*` for a public holiday."""
    return text_of(re.sub(r"[*#|]|(?<!\d):", " ", heading))


def _name_days(header: Header, month: date, date_order: str) -> None:
    columns = [at for at in day_columns(header.cells) if at not in {*header.at.values(), *header.ignored}]
    for cell in chain(*map(swapped, header.top[max(header.row - 2, 0) : header.row])):
        raise Unusable(f"“{cell}” {SWAPPED}. Head the days 1, 2, 3.")
    on_tab, named = months_named(header.titles[:1], month), months_named(header.titles[1:], month)
    ways = _ways([_unmarked(header.cells[at]) for at in columns], month, date_order)
    weekdays = _weekdays(header, columns)
    is_mistitled = any(each and 0 not in each for each in (on_tab, named))
    fitting = [days for days in ways if _fits(days, weekdays, month)]
    if is_mistitled or not fitting:
        by = "title" if is_mistitled else "weekdays or the order of its days" if ways else "dates"
        raise Unusable(f"By its {by}, this is not the rota for {month:%B %Y}. Choose its month.", "month")
    fitting = [days for days in fitting if named | on_tab <= {after for after, _ in days}] or fitting
    last = monthrange(month.year, month.month)[1]
    days, *others = [days for days in fitting if {(0, 1), (0, last)} <= set(days)] or fitting
    if others:
        raise Unusable("The days run from one month into another. Head them with their dates or weekdays.")
    for at, (after, day) in zip(columns, days, strict=True):
        if after == 0 and (first := header.at.setdefault(str(day), at)) != at:
            both = f"{address(header.row, first)} and {address(header.row, at)}"
            raise Unusable(f"{both} are both day {day}. Keep one month's days, each of them once.")


def _ways(headings: Sequence[str], month: date, stated: str) -> list[Days]:
    """Each way to place the days with some in `month`. Dates take the order that keeps them closest."""

    def span(parts: list[Parts]) -> int:
        places = [31 * _after(month, number or month.month, year) + day for day, number, year in parts]
        return max(places) - min(places)

    found = list(map(readings, headings))
    orders = {stated} - {""} or {DAY_FIRST, MONTH_FIRST}
    if not (orders := orders.intersection(*found)):
        raise Unusable("The dates in the header do not all have one order of day and month.", "date_order")
    parts = min(([each[order] for each in found] for order in sorted(orders)), key=span)
    given, days = [number and _after(month, number, year) for _, number, year in parts], [p[0] for p in parts]
    turns = [0, *accumulate(one > 20 and other < 8 for one, other in pairwise(days))]
    ways = [[turn - own for turn in turns] for own in range(turns[-1] + 1)]
    ways = [way for way in ways if all(said in (None, after) for said, after in zip(given, way, strict=True))]
    ways = ways if None in given else [[after or 0 for after in given]]
    return [list(zip(way, days, strict=True)) for way in ways if 0 in way]


def _fits(days: Days, weekdays: Sequence[str], month: date) -> bool:
    """A blank month's 31 columns may run past its end, but then into no other month."""
    dates = [_date(month, after, day) for after, day in days]
    if not all(falls_on(day, weekday) for day, weekday in zip(dates, weekdays, strict=True) if day):
        return False
    is_daily = not any(weekdays) and all(other[1] in (1, one[1] + 1) for one, other in pairwise(days))
    turns = [dates[at : at + 2] for at in range(len(days) - 1) if days[at][0] != days[at + 1][0]]
    return all(one and other and (not is_daily or (other - one).days == 1) for one, other in turns)


def _weekdays(header: Header, columns: Sequence[int]) -> list[str]:
    """In a row next to the days that is nobody's, or else in their own headings."""
    for row in header.top[max(header.row - 2, 0) : header.row + 1]:
        cells = [*row, *[""] * len(header.cells)]
        is_nobodys = all(bare(cells[at]) in ("", "day", bare(header.cells[at])) for at in header.at.values())
        texts = {cells[at] for at in columns} - {""}
        if is_nobodys and len(texts) > 1 and all(map(weekday_in, texts)):
            return [weekday_in(cells[at]) for at in columns]
    return [weekday_in(header.cells[at]) for at in columns]


def _after(month: date, number: int, year: int | None) -> int:
    return 12 * (year - month.year) + number - month.month if year else (number - month.month + 6) % 12 - 6


def _date(month: date, after: int, day: int) -> date | None:
    year, number = divmod(12 * month.year + month.month - 1 + after, 12)
    return date(year, number + 1, day) if year and day <= monthrange(year, number + 1)[1] else None
