"""Reports, their revisions, single forms as PDF, and the preview of an import."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE, RESULT_READERS, VISITORS
from casino.records.models import Revision
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.api.imports import PreviewView
from casino.web.errors import RefusalSerializer
from casino.web.imports import Preview
from office.reports import operations
from office.reports.exports import files, printouts
from office.reports.queries import days, records
from office.reports.serializers import (
    ReportSerializer,
    ResultsPreviewSerializer,
    RevisionFilter,
    RevisionSerializer,
    report_choice,
)

CHOICES = [
    OpenApiParameter("shift", str, description="A shift's name. By default the whole day."),
    OpenApiParameter("revision", int, description="By default the latest."),
    OpenApiParameter(
        "edition", str, enum=["managers"], description="Adds the annex of payout errors. Not for pit bosses."
    ),
    OpenApiParameter("annex", int, description="In the managers' edition. By default the latest."),
]
WHICH_REPORT = [OpenApiParameter("day", OpenApiTypes.DATE, "path", description="The gaming day."), *CHOICES]
SUMMARY = OpenApiParameter(
    "summary", bool, description="One or two pages: results, exceptions and signatures."
)


def _file_responses(media_type: str) -> dict[Any, Any]:
    no_pango = {503: RefusalSerializer} if media_type == pdf.PDF_TYPE else {}
    return {(200, media_type.partition(";")[0]): OpenApiTypes.BINARY, 404: RefusalSerializer, **no_pango}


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
        choice = report_choice(day, request.query_params, by=staff_of(request))
        report = choice.report()
        return Response(files.as_json(report, choice.annex))


def report_file_view(kind: str) -> type[FileView]:
    class ReportFileView(FileView):
        """The same report as a file. A finished report's PDF is the archived one."""

        roles = RESULT_READERS

        @extend_schema(
            operation_id=f"report_{kind}",
            parameters=[*WHICH_REPORT, SUMMARY] if kind == "pdf" else WHICH_REPORT,
            responses=_file_responses(files.KINDS[kind]),
        )
        def get(self, request: Request, day: str) -> HttpResponseBase:
            return files.report_download(report_choice(day, request.query_params, by=staff_of(request)), kind)

    return ReportFileView


class RevisionList(ListView):
    """Finished reports, newest first. A sign-off makes the first, and each later correction one more."""

    roles = RESULT_READERS
    serializer_class = RevisionSerializer
    filterset_class = RevisionFilter

    def get_queryset(self) -> QuerySet[Revision]:
        return days.every_revision()


class RecordPdfView(FileView):
    """One form, for whoever may read it. Every copy after the first is marked as a reprint."""

    roles = EVERYONE | VISITORS

    @extend_schema(operation_id="record_pdf", responses=_file_responses(pdf.PDF_TYPE))
    def get(self, request: Request, id: int) -> HttpResponse:
        staff = staff_of(request)
        record = records.find_record(id, by=staff)
        pdf.require()
        return operations.print_record(record, by=staff).as_file()


class BlankFormView(FileView):
    """An empty form, to keep on paper during an outage."""

    roles = EVERYONE

    @extend_schema(operation_id="blank_form", responses=_file_responses(pdf.PDF_TYPE))
    def get(self, request: Request, code: str) -> HttpResponse:
        return printouts.print_blank(records.find_blank_form(code)).as_file()


class ResultsPreview(PreviewView):
    Output = ResultsPreviewSerializer
    operation_id, input_name = "preview_results", "PreviewUpload"

    def more(self, preview: Preview) -> dict[str, Any]:
        found, report = preview.found, preview.report
        return {
            "results": len(found.rows) if found else 0,
            "totals": found.yearly_totals() if found else [],
            "notes": report.remarks,
            "problems": [*report.problems, *report.questions.values()],
        }
