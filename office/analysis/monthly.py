"""The monthly report, as a PDF and as a workbook. It is of the moment at which it is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.utils import timezone

from casino.house.models import Currency, House, Staff
from casino.records import journal
from casino.web.pdf import Printout
from office.analysis import drawing, overview, queries
from office.analysis.controls import Controls, controls
from office.analysis.overview import MONTH, YEAR, Asked, Compared, Detail
from office.analysis.showing import Writer
from office.reports.figures import DailyResult, Span, month_end

# How many digits of figures fit across a page beside the day and its total.
DIGITS_ACROSS = 72


@dataclass(frozen=True)
class Monthly:
    house: House
    asked: Asked
    anchor: str
    at: datetime
    headlines: dict[Currency, list[Compared]]
    details: Sequence[Detail]
    year: Sequence[Detail]
    days: Sequence[DailyResult]
    currencies: dict[int, Currency]
    controls: Controls
    begins: date | None

    @property
    def span(self) -> Span:
        return self.asked.spans[MONTH][0]

    @property
    def is_whole(self) -> bool:
        return self.span.until == month_end(self.asked.month)

    @property
    def title(self) -> str:
        return f"Monthly report, {self.asked.month:%B %Y}"

    def printout(self) -> Printout:
        blocks = [self._block(month, year) for month, year in zip(self.details, self.year, strict=True)]
        context = {"report": self, "blocks": blocks, "controls": self.controls}
        return Printout("paper/monthly.html", self.house, self.title, self.anchor, context)

    def _block(self, month: Detail, year: Detail) -> dict[str, Any]:
        writer, tables = Writer(month.currency, paper=True), month.tables
        longest = len(month.currency.show(max(month.whole.now.drop or 0, abs(month.whole.now.win or 0))))
        across = max(DIGITS_ACROSS // (longest + 1), 1)
        return {
            "detail": month,
            "headlines": [writer.line(line) for line in self.headlines[month.currency]],
            "parts": writer.parts(month.whole),
            "charts": drawing.drawn(month, MONTH, paper=True),
            "spans": [
                (
                    each.whole,
                    [(by, list(map(writer.line, lines))) for by, lines in each.groups.items() if lines],
                )
                for each in (month, year)
            ],
            "grids": [
                writer.grid(month, "win", tables[n : n + across]) for n in range(0, len(tables), across)
            ],
        }


def build(asked: Asked, reader: Staff) -> Monthly:
    with queries.opened(asked.whole) as book:
        headlines = {
            currency: [line for line in lines if line.code in (MONTH, YEAR)]
            for currency, lines in overview.headlines(book, asked).items()
        }
        month, year = (
            overview.details(book, Asked(asked.calendar, asked.month, span, asked.against), list(headlines))
            for span in (MONTH, YEAR)
        )
        return Monthly(
            house=House.get(),
            asked=asked,
            anchor=journal.anchor(),
            at=timezone.now(),
            headlines=headlines,
            details=month,
            year=year,
            days=book.rows(asked.spans[MONTH][0]),
            currencies=book.currencies,
            controls=controls(asked.month, reader),
            begins=overview.begins_late(book, asked),
        )
