from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import FLOOR_READERS
from casino.records import journal
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.errors import RefusalSerializer
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, YesNoFilter
from tables.disputes import deadlines
from tables.disputes.cases import cases_of
from tables.disputes.dossier import dossier_of, find
from tables.disputes.models import DisputeStanding, InspectorLimit, Level, Stage
from tables.disputes.paper import case_printout
from tables.disputes.serializers import CaseSerializer, DisputeSerializer, Listed
from tables.disputes.submissions.settings import DisputeTimesSerializer, InspectorLimitSerializer


class DisputeFilter(DaysFilter):
    stage = django_filters.ChoiceFilter(choices=Stage.choices)
    level = django_filters.ChoiceFilter(choices=Level.choices)
    table = NameFilter("dispute__table__name")
    pit = NameFilter("dispute__table__pit__name")
    day = IsoDateFilter("dispute__shift__day__date", help_text="The gaming day on which it was opened.")
    overdue = YesNoFilter(method="by_overdue")

    def by_overdue(
        self, found: QuerySet[DisputeStanding], name: str, wanted: bool
    ) -> QuerySet[DisputeStanding]:
        past = Q(due_at__lte=timezone.now())
        return found.filter(past) if wanted else found.exclude(past)


class DisputeList(ListView):
    """Disputes, newest first, each with what it waits for and by when."""

    roles = FLOOR_READERS
    serializer_class = DisputeSerializer
    filterset_class = DisputeFilter
    queryset = DisputeStanding.objects.all()

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        with journal.snapshot():
            page = super().paginate_queryset(queryset) or []
            cases = cases_of(row.pk for row in page)
        return [Listed(case, row.waiting_for, row.due_at) for case, row in zip(cases, page, strict=True)]


class DisputeView(views.APIView):
    """One dispute whole: its accounts, the rules' answer, its records and its files."""

    roles = FLOOR_READERS

    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            return Response(CaseSerializer(dossier_of(find(id))).data)


class CaseFile(views.APIView):
    """The whole case as one PDF, with its files inside."""

    roles = FLOOR_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="dispute_case_pdf",
        responses={(200, pdf.PDF_TYPE): OpenApiTypes.BINARY, 404: RefusalSerializer},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        return case_printout(id, by=staff_of(request)).as_file()


class DisputeSettingsSerializer(serializers.Serializer):
    times = DisputeTimesSerializer()
    inspector_limits = InspectorLimitSerializer(many=True)


class SettingsView(views.APIView):
    """The time allowed for each step, and an inspector's limit in each currency that has one."""

    roles = FLOOR_READERS

    @extend_schema(responses=DisputeSettingsSerializer)
    def get(self, request: Request) -> Response:
        limits = InspectorLimit.objects.select_related("currency").order_by("pk")
        return Response(
            DisputeSettingsSerializer({"times": deadlines.times(), "inspector_limits": limits}).data
        )
