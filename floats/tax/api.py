from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.api.base import results_of
from casino.web.params import SinceQuery, first_day_asked
from floats.ledger.queries import desk_day
from floats.tax import queries
from floats.tax.serializers import TaxSerializer


class TaxesView(views.APIView):
    """Each tax, with its rules, its returns and whatever is due."""

    roles = OVERSIGHT

    @extend_schema(
        operation_id="taxes", parameters=[SinceQuery], responses=results_of("Taxes", TaxSerializer)
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            found = queries.taxes(desk_day(timezone.now()), since=first_day_asked(request.query_params))
            return Response({"results": TaxSerializer(found, many=True).data})
