from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.api.base import FileByURL, ListView
from casino.web.errors import RefusalSerializer
from casino.web.params import validated
from surveillance.audit import exports
from surveillance.audit.models import RoundLog
from surveillance.audit.queries.errors import Breakdown, error_days, payout_errors
from surveillance.audit.queries.findings import findings, round_logs
from surveillance.audit.serializers import (
    DaysSerializer,
    FindingFilter,
    FindingSerializer,
    LogFilter,
    PayoutErrorsSerializer,
    RoundLogSerializer,
)


class LogList(ListView):
    """Uploaded round logs, newest first."""

    roles = OVERSIGHT
    serializer_class = RoundLogSerializer
    filterset_class = LogFilter
    queryset = round_logs()


class LogView(generics.RetrieveAPIView):
    """One log, with the progress or the outcome of its audit."""

    roles = OVERSIGHT
    serializer_class = RoundLogSerializer
    queryset = round_logs()
    lookup_field = "id"


class FindingList(ListView):
    """What the audits have found. With `status=waiting` it is the queue."""

    roles = OVERSIGHT
    serializer_class = FindingSerializer
    filterset_class = FindingFilter
    queryset = findings()


class FindingsFile(views.APIView):
    """A log's findings as CSV."""

    roles = OVERSIGHT
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="round_log_findings_csv",
        responses={(200, "text/csv"): OpenApiTypes.BINARY, 404: RefusalSerializer},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        return exports.findings_csv(generics.get_object_or_404(RoundLog, pk=id))


class ErrorsView(views.APIView):
    """Confirmed findings and wrong payouts from the payout check, by dealer, table and kind."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="payout_errors", parameters=[DaysSerializer], responses=PayoutErrorsSerializer
    )
    def get(self, request: Request) -> Response:
        given = validated(DaysSerializer, request.query_params)
        since, until = error_days(given.get("since"), given.get("until"))
        with journal.snapshot():
            found = Breakdown.of(payout_errors(since, until))
        return Response(PayoutErrorsSerializer({"since": since, "until": until, **vars(found)}).data)
