from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Staff
from casino.house.roles import OVERSIGHT, SETUP_READERS
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL
from casino.web.downloads import MEDIA_TYPES
from casino.web.errors import RefusalSerializer
from casino.web.params import validated
from casino.web.pdf import PDF_TYPE
from office.analysis import exports, serializers
from office.analysis.operations import months
from office.analysis.queries.desk import converted_totals
from office.analysis.queries.overview import OverviewOptions, details_of, headlines_of, open_exceptions
from office.analysis.queries.results import daily_results, read_results


class OverviewView(views.APIView):
    """Drop, win and hold for today, a month and its year, each against the same period before."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="overview",
        parameters=[serializers.OverviewQuery],
        responses=serializers.OverviewSerializer,
    )
    def get(self, request: Request) -> Response:
        options = serializers.overview_options(validated(serializers.OverviewQuery, request.query_params))
        with read_results(options.whole) as reader:
            headlines = headlines_of(reader, options)
            details = details_of(reader, options, list(headlines))
            found = {
                "month": f"{options.month:%Y-%m}",
                "span": options.span,
                "open_exceptions": open_exceptions(staff_of(request)).count(),
                "currencies": [exports.currency_data(headlines[each.currency], each) for each in details],
                "converted": converted_totals(reader, options.converted_spans),
            }
        return Response(serializers.OverviewSerializer(found).data)


class DailyResultsView(views.APIView):
    """Each table's result for each day, up to 366 days at a time, with imported ones among them."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="daily_results",
        parameters=[serializers.ResultsQuery],
        responses=serializers.DailyResultsSerializer,
    )
    def get(self, request: Request) -> Response:
        given = validated(serializers.ResultsQuery, request.query_params)
        span = serializers.results_span(given)
        found = daily_results(span, given)
        rows = [
            exports.result_data(r.row, r.currency) | {"record": r.record and r.record.pk}
            for r in found.results
        ]
        return Response(serializers.DailyResultsSerializer({**vars(found.span), "results": rows}).data)


class MonthlyView(views.APIView):
    roles = SETUP_READERS
    content_negotiation_class = FileByURL

    def asked(self, request: Request, month: str) -> tuple[OverviewOptions, Staff, int | None]:
        given = validated(serializers.MonthlyQuery, request.query_params)
        return (
            serializers.overview_options({**given, "month": month}),
            staff_of(request),
            given.get("revision"),
        )


class MonthlyJson(MonthlyView):
    """A month's results, exceptions, voids, set-up changes and roles. `month` is like 2026-03."""

    @extend_schema(
        operation_id="monthly_report",
        parameters=[serializers.MonthlyQuery],
        responses=serializers.MonthlyReportSerializer,
    )
    def get(self, request: Request, month: str) -> Response:
        return Response(months.monthly_json(*self.asked(request, month)))


class MonthlyPdf(MonthlyView):
    """The monthly report as a PDF."""

    @extend_schema(
        operation_id="monthly_report_pdf",
        parameters=[serializers.MonthlyQuery],
        responses={(200, PDF_TYPE): OpenApiTypes.BINARY, 503: RefusalSerializer},
    )
    def get(self, request: Request, month: str) -> HttpResponse:
        asked = self.asked(request, month)
        pdf.require()
        return months.monthly_file(*asked, "pdf")


class MonthlyWorkbook(MonthlyView):
    """The monthly report as a workbook."""

    @extend_schema(
        operation_id="monthly_report_xlsx",
        parameters=[serializers.MonthlyQuery],
        responses={(200, MEDIA_TYPES["xlsx"]): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, month: str) -> HttpResponse:
        return months.monthly_file(*self.asked(request, month), "xlsx")
