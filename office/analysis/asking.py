"""What an address may ask for, the same for a page and for its route."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse, QueryDict
from rest_framework import serializers

from casino.house.models import Currency, folded
from casino.records.models import Record
from casino.refusals import Invalid
from casino.rules import money
from casino.web.downloads import download
from casino.web.errors import flatten
from casino.web.fields import CurrencyField
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING
from office.analysis import queries
from office.analysis.monthly import Monthly
from office.analysis.overview import LAST_YEAR, MONTH, PREVIOUS, YEAR, Asked
from office.analysis.workbook import workbook
from office.reports.figures import IMPORTED, YEARS, Span, Sum, game_name, grouped, total
from office.reports.figures import DailyResult as Row
from office.reports.queries.days import Calendar
from office.reports.queries.results import import_records
from tables.floor.models import Game

MOST_DAYS = 366
_A_DATE = {"invalid": "Give a date like 2026-03-14."}


def valid(shape: type[serializers.Serializer], query: QueryDict) -> dict[str, Any]:
    """A box left empty on a page asks for nothing."""
    given = shape(data={name: value for name, value in query.items() if value})
    if not given.is_valid():
        name, problem = next(iter(given.errors.items()))
        raise Invalid(f"{name}: {flatten(problem)[:200]}", field=name)
    return dict(given.validated_data)


class MonthQuery(serializers.Serializer):
    month = serializers.CharField(
        default="", allow_blank=True, help_text="Like 2026-03. By default the last finished day's."
    )


class ReportQuery(serializers.Serializer):
    against = serializers.ChoiceField(
        [PREVIOUS, LAST_YEAR],
        default=PREVIOUS,
        help_text="Compare the month with the month before, or with the same month of the year before.",
    )


class OverviewQuery(MonthQuery, ReportQuery):
    span = serializers.ChoiceField([MONTH, YEAR], default=MONTH, help_text="What the detail covers.")


def asked_by(given: dict[str, Any]) -> Asked:
    calendar = Calendar.read()
    return Asked(calendar, calendar.month(given["month"]), given.get("span", MONTH), given["against"])


def monthly_workbook(report: Monthly) -> HttpResponse:
    return download(f"monthly-report-{report.asked.month:%Y-%m}.xlsx", workbook(report))


class ResultsQuery(serializers.Serializer):
    since = serializers.DateField(required=False, error_messages=_A_DATE, help_text="By default the 1st.")
    until = serializers.DateField(required=False, error_messages=_A_DATE, help_text="By default today.")
    currency = CurrencyField(required=False)
    table = serializers.CharField(required=False)
    game = serializers.ChoiceField(Game.choices, required=False)
    shift = serializers.CharField(required=False, help_text="A shift's name, for its results alone.")
    basis = serializers.ChoiceField([COUNTED, ESTIMATED, IMPORTED, PENDING], required=False)


@dataclass(frozen=True)
class DailyResult:
    row: Row
    currency: Currency
    # The import that it came from.
    record: Record | None

    @property
    def hold(self) -> Any:
        return money.hold(self.row.win, self.row.drop)

    @property
    def game_name(self) -> str:
        return game_name(self.row.game)


@dataclass(frozen=True)
class DailyResults:
    span: Span
    results: list[DailyResult]

    @property
    def totals(self) -> list[tuple[Currency, Sum]]:
        one_day, by_currency = self.span.since == self.span.until, grouped(self.results, lambda r: r.currency)
        return [(key, total((r.row for r in own), one_day=one_day)) for key, own in by_currency.items()]


def daily_results(given: dict[str, Any]) -> DailyResults:
    until = given.get("until") or Calendar.read().today
    span = Span(given.get("since") or until.replace(day=1), until)
    if not span or (span.until - span.since).days >= MOST_DAYS or span.until.year > YEARS[-1]:
        raise Invalid(
            f"Give a first day and a last, in that order, at most {MOST_DAYS} days apart.", field="since"
        )
    wanted = {name: folded(given[name]) for name in ("table", "game", "shift", "basis") if name in given}
    with queries.opened(span) as book:
        rows = book.rows(span, by_shift="shift" in given)
        records = import_records(span)
    rows = [row for row in rows if all(folded(getattr(row, name)) == text for name, text in wanted.items())]
    rows = [row for row in rows if "currency" not in given or row.currency == given["currency"].pk]
    rows.sort(key=lambda row: (row.date, book.table_order(row.table)))
    found = [DailyResult(r, book.currencies[r.currency], records.get((r.date, r.table))) for r in rows]
    return DailyResults(span, found)
