"""Reports, their revisions, and single forms as PDF."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE, RESULT_READERS
from casino.records.models import Revision
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.errors import RefusalSerializer
from casino.web.filters import DaysFilter, IsoDateFilter, YesNoFilter
from office.reports import addresses, exports, printing, queries
from office.reports.report import build
from office.reports.serializers import ReportSerializer, RevisionSerializer

CHOICES = [
    OpenApiParameter("shift", str, description="A shift's name. By default the whole day."),
    OpenApiParameter("revision", int, description="By default the latest."),
    OpenApiParameter(
        "edition", str, enum=["managers"], description="Adds the annex of payout errors. Not for pit bosses."
    ),
    OpenApiParameter("annex", int, description="In the managers' edition. By default the latest."),
]
WHICH_REPORT = [OpenApiParameter("day", OpenApiTypes.DATE, "path", description="The gaming day."), *CHOICES]


def _answers(media_type: str) -> dict[Any, Any]:
    no_pango = {503: RefusalSerializer} if media_type == pdf.PDF_TYPE else {}
    return {(200, media_type.partition(";")[0]): OpenApiTypes.BINARY, 404: RefusalSerializer, **no_pango}


def _wanted(request: Request, day: str) -> addresses.Wanted:
    return addresses.wanted(day, request.query_params, by=staff_of(request))


class FileView(views.APIView):
    content_negotiation_class = FileByURL
    http_method_names = ["get", "options"]


class ReportView(views.APIView):
    """A day's or a shift's report. Once the day is signed off, each revision of it never changes."""

    roles = RESULT_READERS

    @extend_schema(
        operation_id="report",
        parameters=WHICH_REPORT,
        responses={200: ReportSerializer, 404: RefusalSerializer},
    )
    def get(self, request: Request, day: str) -> Response:
        wanted = _wanted(request, day)
        report = build(wanted.day, shift=wanted.shift, revision=wanted.revision)
        return Response(exports.as_json(report, wanted.annex))


def report_file_view(kind: str) -> type[FileView]:
    class ReportFileView(FileView):
        """The same report as a file. A finished report's PDF is the archived one."""

        roles = RESULT_READERS

        @extend_schema(
            operation_id=f"report_{kind}",
            parameters=WHICH_REPORT,
            responses=_answers(exports.KINDS[kind]),
        )
        def get(self, request: Request, day: str) -> HttpResponseBase:
            return _wanted(request, day).file(kind)

    return ReportFileView


class RevisionFilter(DaysFilter):
    day = IsoDateFilter("day__date", help_text="The gaming day.")
    shift = django_filters.CharFilter("shift__name", "folded_exact")
    archived = YesNoFilter()


class RevisionList(ListView):
    """Finished reports, newest first. A sign-off makes the first, and each later correction one more."""

    roles = RESULT_READERS
    serializer_class = RevisionSerializer
    filterset_class = RevisionFilter

    def get_queryset(self) -> QuerySet[Revision]:
        return queries.every_revision()


class RecordPdfView(FileView):
    """One form, for whoever may read it. Every copy after the first is marked as a reprint."""

    roles = EVERYONE

    @extend_schema(operation_id="record_pdf", responses=_answers(pdf.PDF_TYPE))
    def get(self, request: Request, id: int) -> HttpResponse:
        staff = staff_of(request)
        record = printing.find_record(id, by=staff)
        pdf.require()
        return printing.print_record(record, by=staff).as_file()


class BlankFormView(FileView):
    """An empty form, to keep on paper during an outage."""

    roles = EVERYONE

    @extend_schema(operation_id="blank_form", responses=_answers(pdf.PDF_TYPE))
    def get(self, request: Request, code: str) -> HttpResponse:
        return printing.print_blank(printing.find_form(code)).as_file()
