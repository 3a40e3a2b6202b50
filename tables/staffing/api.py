from datetime import date

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.queries import clock_day
from casino.web.api.base import FileByURL, ListView
from casino.web.params import validated
from tables.staffing import exports
from tables.staffing.models import ROTA_READERS, STAFFING_READERS, DutyNote
from tables.staffing.queries import duty, grades
from tables.staffing.queries.rota import Calendar, rota_rows
from tables.staffing.serializers import (
    ConnectionFilter,
    ConnectionSerializer,
    DutyNoteFilter,
    DutyNoteSerializer,
    GradesSerializer,
    HoursWorkedSerializer,
    MonthSerializer,
    RotaSerializer,
    SpanSerializer,
    SpellsSerializer,
    month_param,
)


def _date_range(request: Request) -> tuple[date, date]:
    asked = validated(SpanSerializer, request.query_params)
    return duty.date_range(asked.get("since"), asked.get("until"), clock_day(timezone.now()))


class GradesView(views.APIView):
    """Each dealer's and inspector's grades, and the grade that each table needs."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="grades", responses=GradesSerializer)
    def get(self, request: Request) -> Response:
        tables = {table.name: grade for table, grade in grades.graded_tables()}
        return Response(GradesSerializer({"staff": grades.graded_staff(), "tables": tables}).data)


class ConnectionList(ListView):
    """Relatives and close friends whom the staff have declared among the players."""

    roles = STAFFING_READERS
    serializer_class = ConnectionSerializer
    filterset_class = ConnectionFilter
    queryset = grades.declarations()


class RotaView(views.APIView):
    """A month of the rota, with the letters that it is written in."""

    roles = ROTA_READERS

    @extend_schema(operation_id="rota", parameters=[MonthSerializer], responses=RotaSerializer)
    def get(self, request: Request) -> Response:
        calendar = Calendar()
        month = month_param(request.query_params, calendar.day_of(timezone.now()))
        found = {"month": month, "letters": calendar.letters.values(), "rows": rota_rows(month)}
        return Response(RotaSerializer(found).data)


class DutyView(views.APIView):
    """Every spell of these gaming days: those on the rota, and those that were noted."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="duty", parameters=[SpanSerializer], responses=SpellsSerializer)
    def get(self, request: Request) -> Response:
        return Response(SpellsSerializer(duty.spells(*_date_range(request), Calendar())).data)


class DutyNoteList(ListView):
    """Who noted what about each spell, and why. Corrections and spells struck out are here too."""

    roles = STAFFING_READERS
    serializer_class = DutyNoteSerializer
    filterset_class = DutyNoteFilter
    queryset = DutyNote.objects.select_related("by")


class HoursView(views.APIView):
    """Each person's hours, lateness, sickness and absence over these gaming days."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="hours_worked", parameters=[SpanSerializer], responses=HoursWorkedSerializer)
    def get(self, request: Request) -> Response:
        since, until = _date_range(request)
        totals = duty.hours_totals(duty.spells(since, until, Calendar()), timezone.now())
        return Response(HoursWorkedSerializer({"since": since, "until": until, "totals": totals}).data)


class HoursFile(views.APIView):
    """A row for each spell, as CSV."""

    roles = STAFFING_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="hours_worked_csv",
        parameters=[SpanSerializer],
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        return exports.hours_csv(*_date_range(request))
