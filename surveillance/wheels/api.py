from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.api.base import ListView
from surveillance.wheels import queries, serializers


class WheelList(ListView):
    """The physical wheels."""

    roles = OVERSIGHT
    serializer_class = serializers.RouletteWheelSerializer
    queryset = queries.wheels()


class WheelCheck(views.APIView):
    """One wheel, tested on all its spins since its last service."""

    roles = OVERSIGHT

    @extend_schema(operation_id="wheel_check", responses=serializers.WheelCheckSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            found = queries.last_checked(generics.get_object_or_404(queries.wheels(), pk=id))
        return Response(
            serializers.WheelCheckSerializer({"wheel": found.wheel, **found.check.as_json()}).data
        )
