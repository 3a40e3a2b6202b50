from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.access import staff_of
from surveillance.pairs.serializers import PairsQuery, PairsSerializer, floor_for


class PairsView(views.APIView):
    """Dealers and players who were together more than chance explains. Each is a lead, never proof."""

    roles = OVERSIGHT

    @extend_schema(operation_id="pairs", parameters=[PairsQuery], responses=PairsSerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            floor = floor_for(request.query_params)
            found = {"tested": floor.screening.tested, "results": floor.leads(staff_of(request))}
        return Response(PairsSerializer({"since": floor.since, "until": floor.until, **found}).data)
