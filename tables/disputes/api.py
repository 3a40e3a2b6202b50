from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import FLOOR_READERS
from casino.records import journal
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.errors import RefusalSerializer
from tables.disputes.exports import case_printout
from tables.disputes.models import DisputeStanding, InspectorLimit
from tables.disputes.queries import deadlines
from tables.disputes.queries.cases import cases_of, get_case_or_404
from tables.disputes.queries.reports import dossier_of
from tables.disputes.serializers import (
    CaseSerializer,
    DisputeFilter,
    DisputeSerializer,
    DisputeSettingsSerializer,
    ListedCase,
)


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
        return [ListedCase(case, row.waiting_for, row.due_at) for case, row in zip(cases, page, strict=True)]


class DisputeView(views.APIView):
    """One dispute whole: its accounts, the rules' answer, its records and its files."""

    roles = FLOOR_READERS

    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            return Response(CaseSerializer(dossier_of(get_case_or_404(id))).data)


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


class SettingsView(views.APIView):
    """The time allowed for each step, and an inspector's limit in each currency that has one."""

    roles = FLOOR_READERS

    @extend_schema(responses=DisputeSettingsSerializer)
    def get(self, request: Request) -> Response:
        limits = InspectorLimit.objects.select_related("currency").order_by("pk")
        return Response(
            DisputeSettingsSerializer({"times": deadlines.times_allowed(), "inspector_limits": limits}).data
        )
