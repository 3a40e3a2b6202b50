from datetime import date

import django_filters
from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.queries import clock_day
from casino.web.api.base import FileByURL, ListView
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, WholeNumberFilter, YesNoFilter
from casino.web.params import validated
from tables.staffing import hours, queries
from tables.staffing.letters import Calendar
from tables.staffing.models import ROTA_READERS, STAFFING_READERS, DutyNote
from tables.staffing.rota import rota
from tables.staffing.serializers import (
    ConnectionSerializer,
    DutyNoteSerializer,
    GradesSerializer,
    HoursWorkedSerializer,
    MonthField,
    RotaSerializer,
    SpanSerializer,
    SpellsSerializer,
)
from tables.staffing.spells import spells


def _span(request: Request) -> tuple[date, date]:
    asked = validated(SpanSerializer, request.query_params)
    return hours.span_of(asked.get("since"), asked.get("until"), clock_day(timezone.now()))


class GradesView(views.APIView):
    """Each dealer's and inspector's grades, and the grade that each table needs."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="grades", responses=GradesSerializer)
    def get(self, request: Request) -> Response:
        tables = {table.name: grade for table, grade in queries.graded_tables()}
        return Response(GradesSerializer({"staff": queries.graded_staff(), "tables": tables}).data)


class ConnectionFilter(django_filters.FilterSet):  # type: ignore[misc]
    staff = NameFilter("staff__number")
    player = WholeNumberFilter()
    active = YesNoFilter()


class ConnectionList(ListView):
    """Relatives and close friends whom the staff have declared among the players."""

    roles = STAFFING_READERS
    serializer_class = ConnectionSerializer
    filterset_class = ConnectionFilter
    queryset = queries.declarations()


class MonthSerializer(serializers.Serializer):
    month = MonthField(required=False, help_text="By default this one.")


class RotaView(views.APIView):
    """A month of the rota, with the letters that it is written in."""

    roles = ROTA_READERS

    @extend_schema(operation_id="rota", parameters=[MonthSerializer], responses=RotaSerializer)
    def get(self, request: Request) -> Response:
        calendar = Calendar()
        month = validated(MonthSerializer, request.query_params).get("month") or calendar.day_of(
            timezone.now()
        ).replace(day=1)
        found = {"month": month, "letters": calendar.letters.values(), "rows": rota(month)}
        return Response(RotaSerializer(found).data)


class DutyView(views.APIView):
    """Every spell of these gaming days: those on the rota, and those that were noted."""

    roles = STAFFING_READERS

    @extend_schema(operation_id="duty", parameters=[SpanSerializer], responses=SpellsSerializer)
    def get(self, request: Request) -> Response:
        return Response(SpellsSerializer(spells(*_span(request), Calendar())).data)


class DutyNoteFilter(DaysFilter):
    day = IsoDateFilter("duty__day")
    duty = WholeNumberFilter()
    staff = NameFilter("duty__staff__number")


class DutyNoteList(ListView):
    """Who noted what about each spell, and why. Corrections and spells struck out are here too."""

    roles = STAFFING_READERS
    serializer_class = DutyNoteSerializer
    filterset_class = DutyNoteFilter
    queryset = DutyNote.objects.select_related("by")


class HoursView(views.APIView):
    """Each person's hours, lateness, sickness and absence over these gaming days."""

    roles = STAFFING_READERS

    @extend_schema(
        operation_id="hours_worked",
        parameters=[SpanSerializer],
        responses=HoursWorkedSerializer,
    )
    def get(self, request: Request) -> Response:
        since, until = _span(request)
        totals = hours.totals(spells(since, until, Calendar()), timezone.now())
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
        return hours.hours_file(*_span(request))
