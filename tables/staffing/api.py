from datetime import date

import django_filters
from django.http import HttpResponse
from django.urls import path
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.api_reading import (
    ByAddress,
    DaysFilter,
    IsoDateFilter,
    Listing,
    NameFilter,
    WholeNumberFilter,
    YesNoFilter,
    valid_query,
)
from casino.house.queries import clock_day
from casino.records.api.imports import import_paths
from casino.records.api.submitting import route
from tables.staffing import hours, queries, shapes
from tables.staffing.entries.grades import GradeChanges, SetGrades
from tables.staffing.entries.rota import RotaChanges, WriteRota
from tables.staffing.imports import ImportRota
from tables.staffing.letters import Calendar
from tables.staffing.models import ROTA_READERS, STAFFING_READERS, DutyNote
from tables.staffing.rota import rota
from tables.staffing.spells import spells


def _span(request: Request) -> tuple[date, date]:
    asked = valid_query(shapes.SpanSerializer, request)
    return hours.span_of(asked.get("since"), asked.get("until"), clock_day(timezone.now()))


class GradesView(views.APIView):
    """Each dealer's and inspector's grades, and the grade that each table needs."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="grades", responses=shapes.GradesSerializer)
    def get(self, request: Request) -> Response:
        tables = {table.name: grade for table, grade in queries.graded_tables()}
        return Response(shapes.GradesSerializer({"staff": queries.graded_staff(), "tables": tables}).data)


class ConnectionFilter(django_filters.FilterSet):  # type: ignore[misc]
    staff = NameFilter("staff__number")
    player = WholeNumberFilter()
    active = YesNoFilter()


class ConnectionList(Listing):
    """Relatives and close friends whom the staff have declared among the players."""

    roles = STAFFING_READERS
    serializer_class = shapes.ConnectionSerializer
    filterset_class = ConnectionFilter
    queryset = queries.declarations()


class MonthSerializer(serializers.Serializer):
    month = shapes.MonthField(required=False, help_text="By default this one.")


class RotaView(views.APIView):
    """A month of the rota, with the letters that it is written in."""

    roles = ROTA_READERS

    @extend_schema(operation_id="rota", parameters=[MonthSerializer], responses=shapes.RotaSerializer)
    def get(self, request: Request) -> Response:
        calendar = Calendar()
        month = valid_query(MonthSerializer, request).get("month") or calendar.day_of(timezone.now()).replace(
            day=1
        )
        found = {"month": month, "letters": calendar.letters.values(), "rows": rota(month)}
        return Response(shapes.RotaSerializer(found).data)


class DutyView(views.APIView):
    """Every spell of these gaming days: those on the rota, and those that were noted."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="duty", parameters=[shapes.SpanSerializer], responses=shapes.SpellsSerializer)
    def get(self, request: Request) -> Response:
        return Response(shapes.SpellsSerializer(spells(*_span(request), Calendar())).data)


class DutyNoteFilter(DaysFilter):
    day = IsoDateFilter("duty__day")
    duty = WholeNumberFilter()
    staff = NameFilter("duty__staff__number")


class DutyNoteList(Listing):
    """Who noted what about each spell, and why. Corrections and spells struck out are here too."""

    roles = STAFFING_READERS
    serializer_class = shapes.DutyNoteSerializer
    filterset_class = DutyNoteFilter
    queryset = DutyNote.objects.select_related("by")


class HoursView(views.APIView):
    """Each person's hours, lateness, sickness and absence over these gaming days."""

    roles = STAFFING_READERS

    @extend_schema(
        operation_id="hours_worked",
        parameters=[shapes.SpanSerializer],
        responses=shapes.HoursWorkedSerializer,
    )
    def get(self, request: Request) -> Response:
        since, until = _span(request)
        totals = hours.totals(spells(since, until, Calendar()), timezone.now())
        return Response(shapes.HoursWorkedSerializer({"since": since, "until": until, "totals": totals}).data)


class HoursFile(views.APIView):
    """A row for each spell, as CSV."""

    roles = STAFFING_READERS
    content_negotiation_class = ByAddress

    @extend_schema(
        operation_id="hours_worked_csv",
        parameters=[shapes.SpanSerializer],
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        return hours.hours_file(*_span(request))


urlpatterns = [
    path("grades/", GradesView.as_view()),
    path("grade-changes/", route(SetGrades(), GradeChanges, "grade-change").as_view()),
    path("connections/", ConnectionList.as_view()),
    path("rota/", RotaView.as_view()),
    path("rota-changes/", route(WriteRota(), RotaChanges, "rota-change").as_view()),
    *import_paths(ImportRota(), "rota-imports", "rota-import-previews"),
    path("duty/", DutyView.as_view()),
    path("duty-notes/", DutyNoteList.as_view()),
    path("hours-worked/", HoursView.as_view()),
    path("hours-worked.csv", HoursFile.as_view()),
]
