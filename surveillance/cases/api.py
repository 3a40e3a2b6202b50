from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.records import journal
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView, results_of
from casino.web.params import validated
from surveillance.cases import exports
from surveillance.cases.models import Case
from surveillance.cases.queries import alarms, cases, people
from surveillance.cases.record_types import CASE_READERS
from surveillance.cases.serializers import (
    AlarmSerializer,
    CaseFileSerializer,
    CaseFilter,
    KnownQuery,
    KnownSerializer,
    ListedCaseSerializer,
)


class CaseList(ListView):
    """The cases, newest first, without any that the caller is a subject of."""

    roles = CASE_READERS
    serializer_class = ListedCaseSerializer
    filterset_class = CaseFilter
    queryset = Case.objects.none()

    def get_queryset(self) -> QuerySet[Case]:
        return cases.cases_for(staff_of(self.request))


class CaseView(views.APIView):
    """One case, whole. Its files are under `attachments`, by the `id` of its opening record."""

    roles = CASE_READERS

    @extend_schema(operation_id="case", responses=CaseFileSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            return Response(CaseFileSerializer(cases.case_file(staff_of(request), id)).data)


class CasePdfView(views.APIView):
    """One case as a PDF, with its linked forms and its files."""

    roles = CASE_READERS
    content_negotiation_class = FileByURL

    @extend_schema(operation_id="case_pdf", responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponse:
        printout = exports.case_printout(id, by=staff_of(request))
        pdf.require()
        return printout.as_file()


class AlarmList(views.APIView):
    """The luck, wheel and pair alarms that have yet to end in a case or a written reason, oldest first."""

    roles = CASE_READERS

    @extend_schema(operation_id="alarms", responses=results_of("Alarms", AlarmSerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            return Response(
                {"results": AlarmSerializer(alarms.open_alarms(staff_of(request)), many=True).data}
            )


class KnownView(views.APIView):
    """The cases, pair alarms and forms that are about one player or member of staff."""

    roles = CASE_READERS

    @extend_schema(operation_id="known_of", parameters=[KnownQuery], responses=KnownSerializer)
    def get(self, request: Request) -> Response:
        viewer, given = staff_of(request), validated(KnownQuery, request.query_params)
        with journal.snapshot():
            if "staff" in given:
                return Response(KnownSerializer(people.known_of_staff(viewer, given["staff"])).data)
            return Response(KnownSerializer(people.known_of_player(viewer, given["player"])).data)
