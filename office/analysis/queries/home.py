"""The manager's home: the last two days as the board has them, the month and the year."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from casino.house.models import Currency, Day, House
from floats.rates.queries import Converted, Figures, converted
from floats.results.queries.board import running_results
from floats.results.queries.days import ESTIMATED, PENDING
from office.analysis.queries.overview import MONTH, Comparison, OverviewOptions, headlines_of
from office.analysis.queries.results import ResultReader
from office.days.queries import days_to_sign_off
from office.reports.figures import ONE_DAY, DailyResult, Span, Sum, total
from tables.floor.models import IN_PLAY, Table


@dataclass(frozen=True)
class Headline:
    """One period, with a line for each currency that was played in it."""

    code: str
    span: Span
    lines: Sequence[tuple[Currency, Comparison]]
    converted: Converted | None
    # Tables are still in play. Their win is as of the last reading and their drop as of now, so there is no
    # hold, and nothing to compare with a whole day.
    is_running: bool = False

    @property
    def bases(self) -> list[str]:
        """Of the results that are known."""
        together = Sum.of(part for _, line in self.lines for part in line.now.parts)
        return [basis for basis in together.bases if basis != PENDING]


def with_estimates(rows: Sequence[DailyResult]) -> list[DailyResult]:
    """A table that is still in play has no result in the reports. It takes the board's drop and estimate."""
    if all(row.basis != PENDING for row in rows):
        return list(rows)
    playing = Table.objects.filter(phase__in=IN_PLAY).values_list("pk", "name", "period__shift__day__date")
    running = running_results()
    estimates = {(name, day): running[pk] for pk, name, day in playing if pk in running}
    return [
        row._replace(drop=own.drop, win=own.result, basis=PENDING if own.result is None else ESTIMATED)
        if row.basis == PENDING and not row.shift and (own := estimates.get((row.table, row.date)))
        else row
        for row in rows
    ]


def home_headlines(reader: ResultReader, options: OverviewOptions) -> list[Headline]:
    """Today, yesterday, the month and the year. Empty before there is any result."""
    today, into = options.calendar.today, House.get().reporting_currency
    reported = reader.rows(Span(today - ONE_DAY, today))
    estimated, by_currency = with_estimates(reported), headlines_of(reader, options)
    found = []
    for lines in zip(*by_currency.values(), strict=True):
        code, span, own = lines[0].code, lines[0].span, list(zip(by_currency, lines, strict=True))
        is_running, rows = False, reader.rows(span) if code == MONTH and into else []
        if code not in options.spans:
            rows = [row for row in estimated if row.date in span]
            is_running = rows != [row for row in reported if row.date in span]
            own = [
                (key, replace(line, now=total((r for r in rows if r.currency == key.pk), one_day=True)))
                for key, line in own
            ]
        in_one = converted([Figures(r.date, r.currency, r.drop, r.win, r.basis) for r in rows], into)
        played = [(currency, line) for currency, line in own if line.now]
        found.append(Headline(code, span, played, in_one if in_one and in_one.note else None, is_running))
    return found


def days_not_signed_off(today: date) -> list[Day]:
    """Oldest first: those before today, and today once it is ready."""
    left = Day.objects.filter(signed_off=None, date__lte=today)
    ready = days_to_sign_off().filter(date=today).exists()
    in_play = Table.objects.filter(phase__in=IN_PLAY, period__shift__day__date=today).exists()
    return [day for day in left if day.date < today or (ready and not in_play)]
