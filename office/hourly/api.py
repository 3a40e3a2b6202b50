from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino.house.lookups import named
from casino.house.models import Day
from casino.house.roles import FLOOR_READERS, RESULT_READERS
from casino.records import journal
from casino.refusals import Invalid
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, results_of
from floats.results.queries.float_levels import floats_now, open_periods
from floats.results.queries.hours import Tracker, table_report, tracker
from office.hourly import asking, paper
from office.hourly.serializers import FloatEstimateSerializer, HourlySerializer, TableReportSerializer
from tables.floor.models import Table

DAY = OpenApiParameter("day", OpenApiTypes.DATE, description="By default, the latest gaming day with play.")
PIT = OpenApiParameter("pit", description="By default, all pits.")
TABLE = OpenApiParameter("table", required=True)


class Reading(APIView):
    roles = FLOOR_READERS

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.shown = {"shows_results": staff_of(request).holds(RESULT_READERS)}


class HourlyView(Reading):
    """Each table's estimated result hour by hour, and the totals by currency."""

    @extend_schema(operation_id="hourly", parameters=[DAY, PIT], responses=HourlySerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            pit = asking.pit_in(request.query_params)
            day = asking.day_in(request.query_params, asking.tables_in(pit))
            found = tracker(day.shifts.all(), pit=pit) if day else Tracker([], [], [])
        return Response(HourlySerializer({"day": day, "found": found}, context=self.shown).data)


class FloatsView(Reading):
    """What each open table's float probably holds, whether it is low, and the fill to ask for."""

    @extend_schema(parameters=[PIT], responses=results_of("FloatEstimates", FloatEstimateSerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            found = floats_now(open_periods(asking.pit_in(request.query_params)))
        return Response({"results": FloatEstimateSerializer(found, many=True, context=self.shown).data})


def _table_and_day(request: Request) -> tuple[Table, Day]:
    if not (name := request.query_params.get("table")):
        raise Invalid("Name the table, like ?table=AR1.", field="table")
    keys = [table.pk for table in named(Table.objects.all(), "name", name)]
    return asking.table_and_day(request.query_params, pk__in=keys)


class TableReportView(Reading):
    """The table report sheet: one table's counts, slips, clicker and readings for a day."""

    @extend_schema(operation_id="table_report", parameters=[TABLE, DAY], responses=TableReportSerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            sheet = table_report(*_table_and_day(request))
        return Response(TableReportSerializer(sheet, context=self.shown).data)


class TableReportPdfView(Reading):
    """The table report sheet on paper."""

    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="table_report_pdf",
        parameters=[TABLE, DAY],
        responses={(200, pdf.PDF_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        table, day = _table_and_day(request)
        pdf.require()
        return paper.print_sheet(table, day, by=staff_of(request)).as_file()
