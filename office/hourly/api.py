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
from casino.web.params import date_param
from floats.results.queries.float_levels import floats_now, open_periods
from floats.results.queries.hours import Tracker, table_report, tracker
from office.hourly import exports, queries
from office.hourly.serializers import FloatEstimateSerializer, HourlySerializer, TableReportSerializer
from tables.floor.models import Table
from tables.floor.queries.periods import find_pit

DAY = OpenApiParameter("day", OpenApiTypes.DATE, description="By default, the latest gaming day with play.")
PIT = OpenApiParameter("pit", description="By default, all pits.")
TABLE = OpenApiParameter("table", required=True)


class FloorView(APIView):
    roles = FLOOR_READERS

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.serializer_context = {"shows_results": staff_of(request).holds(RESULT_READERS)}


class HourlyView(FloorView):
    """Each table's estimated result hour by hour, and the totals by currency."""

    @extend_schema(operation_id="hourly", parameters=[DAY, PIT], responses=HourlySerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            pit = find_pit(request.query_params.get("pit"))
            day = queries.day_to_show(date_param(request.query_params, "day"), queries.tables_in(pit))
            found = tracker(day.shifts.all(), pit=pit) if day else Tracker([], [], [])
        return Response(HourlySerializer({"day": day, "found": found}, context=self.serializer_context).data)


class FloatsView(FloorView):
    """What each open table's float probably holds, whether it is low, and the fill to ask for."""

    @extend_schema(parameters=[PIT], responses=results_of("FloatEstimates", FloatEstimateSerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            found = floats_now(open_periods(find_pit(request.query_params.get("pit"))))
        return Response(
            {"results": FloatEstimateSerializer(found, many=True, context=self.serializer_context).data}
        )


def _table_and_day(request: Request) -> tuple[Table, Day]:
    if not (name := request.query_params.get("table")):
        raise Invalid("Name the table, like ?table=AR1.", field="table")
    keys = [table.pk for table in named(Table.objects.all(), "name", name)]
    return queries.table_and_day(date_param(request.query_params, "day"), pk__in=keys)


class TableReportView(FloorView):
    """The table report sheet: one table's counts, slips, clicker and readings for a day."""

    @extend_schema(operation_id="table_report", parameters=[TABLE, DAY], responses=TableReportSerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            sheet = table_report(*_table_and_day(request))
        return Response(TableReportSerializer(sheet, context=self.serializer_context).data)


class TableReportPdfView(FloorView):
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
        return exports.print_sheet(table, day, by=staff_of(request)).as_file()
