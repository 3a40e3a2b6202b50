from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.web.api.base import results_of
from casino.web.fields import NearDateField
from casino.web.params import validated
from floats.ledger.queries import desk_day
from floats.rates import queries
from floats.rates.record_types import RatesType
from floats.rates.serializers import SignedRatesSerializer


class RatesQuery(serializers.Serializer):
    day = NearDateField(required=False, help_text="By default, the present gaming day.")


class RatesView(views.APIView):
    """The rates in force on a gaming day. A currency with none is left out."""

    roles = RatesType.readers

    @extend_schema(parameters=[RatesQuery], responses=results_of("RatesInForce", SignedRatesSerializer))
    def get(self, request: Request) -> Response:
        day = validated(RatesQuery, request.query_params).get("day") or desk_day(timezone.now())
        found = filter(None, queries.present_rates(day).values())
        return Response({"results": SignedRatesSerializer(list(found), many=True).data})
