from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import FLOOR_READERS, PIT_LEADERS
from casino.records import journal
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.params import validated
from tables.breaks import exports, serializers
from tables.breaks.models import LIST_READERS, REASON_READERS
from tables.breaks.queries import proposals, who_was_where
from tables.breaks.queries.schedules import schedule_for
from tables.breaks.serializers import PlanOptionsSerializer, ShiftSerializer, plan_options


class BreakListView(views.APIView):
    """One shift's break list, with what is uncovered, who is overdue a break and who goes home next."""

    roles = LIST_READERS

    @extend_schema(
        operation_id="break_list", parameters=[ShiftSerializer], responses=serializers.BreakListSerializer
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            schedule = schedule_for(validated(ShiftSerializer, request.query_params))
        return Response(serializers.list_data(schedule, with_reasons=staff_of(request).holds(REASON_READERS)))


class ChangesView(views.APIView):
    """What a plan or re-plan would change. It changes nothing."""

    roles = PIT_LEADERS

    @extend_schema(
        operation_id="break_list_changes",
        parameters=[PlanOptionsSerializer],
        responses=serializers.BreakChangesSerializer,
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            given = validated(PlanOptionsSerializer, request.query_params)
            schedule = schedule_for(given)
        return Response(serializers.changes_data(schedule, proposals.propose(schedule, plan_options(given))))


class SheetView(views.APIView):
    """The break list on one sheet."""

    roles = LIST_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="break_list_pdf",
        parameters=[ShiftSerializer],
        responses={(200, "application/pdf"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        with journal.snapshot():
            printout = exports.printout(schedule_for(validated(ShiftSerializer, request.query_params)))
        return printout.as_file()


class OverrideList(ListView):
    """Choices on a break list that broke a rule, with their reasons. Newest first."""

    roles = REASON_READERS
    serializer_class = serializers.OverrideSerializer
    filterset_class = serializers.OverrideFilter
    queryset = who_was_where.overrides()


class PostingList(ListView):
    """Who was at each table, from each moment until its next posting. Newest first."""

    roles = FLOOR_READERS
    serializer_class = serializers.PastPostingSerializer
    filterset_class = serializers.PostingFilter
    queryset = who_was_where.postings()
