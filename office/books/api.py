from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import long_date
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.refusals import Refused
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, results_of
from casino.web.downloads import MEDIA_TYPES
from casino.web.params import validated
from floats.ledger import queries as ledger
from floats.ledger.statements import statement_of
from floats.tills.queries.tills import check_reads_books
from office.books import exports, queries, serializers
from office.books.serializers import MOST_DAYS_EXPORTED, SpanQuery, StatementQuery, UntilQuery, span_of


class BooksView(views.APIView):
    roles = OVERSIGHT

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        check_reads_books(staff_of(request))


class TrialBalanceView(BooksView):
    """Every account's balance, in each currency apart. The books are closed to anyone who holds a till."""

    @extend_schema(
        operation_id="trial_balance",
        parameters=[UntilQuery],
        responses=results_of("TrialBalances", serializers.TrialBalanceSerializer),
    )
    def get(self, request: Request) -> Response:
        until = validated(UntilQuery, request.query_params).get("until")
        with journal.snapshot():
            ledger.open_books()
            found = ledger.trial_balances(until)
        return Response({"results": serializers.TrialBalanceSerializer(found, many=True).data})


class ProofView(BooksView):
    """What changed the house's money over one gaming day, or up to 92, as the books stand now."""

    @extend_schema(operation_id="proof", parameters=[SpanQuery], responses=serializers.MoneyProofSerializer)
    def get(self, request: Request) -> Response:
        span = span_of(validated(SpanQuery, request.query_params))
        with journal.snapshot():
            first, proof = ledger.open_books().first_day, queries.proof_of(*span)
        if proof is None:
            raise Refused(f"The books begin with {long_date(first)}.", field="until")
        return Response(serializers.MoneyProofSerializer(proof).data)


class StatementView(BooksView):
    """An account's transfers over up to 92 gaming days, each with its form."""

    @extend_schema(
        operation_id="statement", parameters=[StatementQuery], responses=serializers.StatementSerializer
    )
    def get(self, request: Request) -> Response:
        given = validated(StatementQuery, request.query_params)
        with journal.snapshot():
            found = statement_of(
                given["currency"],
                *span_of(given),
                account=given.get("account", ""),
                kind=given.get("kind", ""),
            )
        return Response(serializers.StatementSerializer(found).data)


def ledger_view(kind: str) -> type[BooksView]:
    class LedgerView(BooksView):
        """The books for an accountant, over up to 366 gaming days, as `pitbook ledger` writes them."""

        content_negotiation_class = FileByURL

        @extend_schema(
            operation_id=f"ledger_{kind}",
            parameters=[SpanQuery],
            responses={(200, MEDIA_TYPES[kind].partition(";")[0]): OpenApiTypes.BINARY},
        )
        def get(self, request: Request) -> HttpResponse:
            given = validated(SpanQuery, request.query_params)
            return exports.ledger_download(kind, *span_of(given, most_days=MOST_DAYS_EXPORTED))

    return LedgerView
