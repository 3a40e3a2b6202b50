"""The periods that are judged: calendar months and quarters, up to the last finished day."""

from dataclasses import dataclass
from datetime import date

from rest_framework import serializers

from office.analysis.asking import MonthQuery
from office.reports.figures import Span, add_months, quarter_start
from office.reports.queries.days import Calendar

MONTH, QUARTER = "month", "quarter"


class LuckQuery(MonthQuery):
    span = serializers.ChoiceField([MONTH, QUARTER], default=MONTH, help_text="The month, or its quarter.")


@dataclass(frozen=True)
class Period:
    kind: str
    first: date

    @classmethod
    def holding(cls, day: date, kind: str) -> "Period":
        return cls(kind, day.replace(day=1) if kind == MONTH else quarter_start(day))

    def __str__(self) -> str:
        if self.kind == MONTH:
            return f"{self.first:%B %Y}"
        return f"{self.first:%B} to {add_months(self.first, 2):%B %Y}"

    @property
    def months(self) -> int:
        return 1 if self.kind == MONTH else 3

    def span(self, calendar: Calendar) -> Span:
        return calendar.to_date(self.first, add_months(self.first, self.months - 1))
