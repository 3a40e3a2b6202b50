from collections.abc import Iterable

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.chance import luck
from casino.house.roles import OVERSIGHT, SETUP_READERS
from casino.web.access import staff_of
from casino.web.api.base import FileByURL
from casino.web.downloads import MEDIA_TYPES
from casino.web.errors import RefusalSerializer
from casino.web.pdf import PDF_TYPE
from office.analysis import asking, data, monthly, overview, queries, serializers
from office.analysis.data import Data
from office.analysis.luck import wording
from office.analysis.luck.judging import Finding, judge
from office.analysis.luck.periods import LuckQuery, Period
from office.reports.figures import DailyResult
from office.reports.queries.days import Calendar


class OverviewView(views.APIView):
    """Drop, win and hold for today, a month and its year, each against the same period before."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="overview", parameters=[asking.OverviewQuery], responses=serializers.OverviewSerializer
    )
    def get(self, request: Request) -> Response:
        asked = asking.asked_by(asking.valid(asking.OverviewQuery, request.query_params))
        with queries.opened(asked.whole) as book:
            headlines = overview.headlines(book, asked)
            details = overview.details(book, asked, list(headlines))
            found = {
                "month": f"{asked.month:%Y-%m}",
                "span": asked.span,
                "open_exceptions": queries.open_exceptions(staff_of(request)).count(),
                "currencies": [data.of_currency(headlines[each.currency], each) for each in details],
            }
        return Response(serializers.OverviewSerializer(found).data)


class DailyResultsView(views.APIView):
    """Each table's result for each day, up to 366 days at a time, with imported ones among them."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="daily_results",
        parameters=[asking.ResultsQuery],
        responses=serializers.DailyResultsSerializer,
    )
    def get(self, request: Request) -> Response:
        found = asking.daily_results(asking.valid(asking.ResultsQuery, request.query_params))
        rows = [data.of_row(r.row, r.currency) | {"record": r.record and r.record.pk} for r in found.results]
        return Response(serializers.DailyResultsSerializer({**vars(found.span), "results": rows}).data)


class MonthlyView(views.APIView):
    roles = SETUP_READERS
    content_negotiation_class = FileByURL

    def report(self, request: Request, month: str) -> monthly.Monthly:
        given = asking.valid(asking.ReportQuery, request.query_params)
        return monthly.build(asking.asked_by({**given, "month": month}), staff_of(request))


class MonthlyJson(MonthlyView):
    """A month's results, exceptions, voids, set-up changes and roles. `month` is like 2026-03."""

    @extend_schema(
        operation_id="monthly_report",
        parameters=[asking.ReportQuery],
        responses=serializers.MonthlyReportSerializer,
    )
    def get(self, request: Request, month: str) -> Response:
        report = self.report(request, month)
        currencies = [data.of_currency(report.headlines[each.currency], each) for each in report.details]
        found = {"month": month, "as_of": report.at, "anchor": report.anchor, "currencies": currencies}
        return Response(
            serializers.MonthlyReportSerializer({**found, **data.of_controls(report.controls)}).data
        )


class MonthlyPdf(MonthlyView):
    """The monthly report as a PDF."""

    @extend_schema(
        operation_id="monthly_report_pdf",
        parameters=[asking.ReportQuery],
        responses={(200, PDF_TYPE): OpenApiTypes.BINARY, 503: RefusalSerializer},
    )
    def get(self, request: Request, month: str) -> HttpResponse:
        return self.report(request, month).printout().as_file()


class MonthlyWorkbook(MonthlyView):
    """The monthly report as a workbook."""

    @extend_schema(
        operation_id="monthly_report_xlsx",
        parameters=[asking.ReportQuery],
        responses={(200, MEDIA_TYPES["xlsx"]): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, month: str) -> HttpResponse:
        return asking.monthly_workbook(self.report(request, month))


class LuckView(views.APIView):
    """Each table's and game's win for a month or a quarter, against the band that chance allows."""

    roles = OVERSIGHT

    @extend_schema(operation_id="luck", parameters=[LuckQuery], responses=serializers.LuckSerializer)
    def get(self, request: Request) -> Response:
        given, calendar = asking.valid(LuckQuery, request.query_params), Calendar.read()
        found = judge(Period.holding(calendar.month(given["month"]), given["span"]).span(calendar))
        answer = {
            **vars(found.span),
            "share": luck.SHARE,
            "tested": found.tested,
            "dealers_tested": found.dealers_tested,
            "tables": [_finding(each, found.tested) for each in found.tables],
            "games": [_finding(each, found.tested) for each in found.games],
            "dealers": [
                {
                    "staff": each.staff.number,
                    "sentence": wording.dealer_sentence(each),
                    "chance": each.chance,
                    "review": _days(each.days[: wording.MOST_DAYS]),
                }
                for each in found.dealers
            ],
        }
        return Response(serializers.LuckSerializer(answer).data)


def _finding(finding: Finding, tested: int) -> Data:
    return {
        **{name: getattr(finding, name) for name in ("table", "game", "verdict", "bases")},
        "currency": finding.currency.code,
        "sentence": wording.sentence(finding, tested),
        "grounds": wording.grounds(finding),
        "chance": finding.spread.below(finding.win) if finding.spread else None,
        "path": [
            {
                "date": day,
                **{name: data.major(minor, finding.currency) for name, minor in point._asdict().items()},
            }
            for day, point in finding.points().items()
        ],
        "review": _days(day.row for day in wording.worst_days(finding)),
    }


def _days(rows: Iterable[DailyResult]) -> list[Data]:
    return [{"date": row.date, "table": row.table} for row in rows]
