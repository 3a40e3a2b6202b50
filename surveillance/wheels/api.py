from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.api_reading import Listing
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.api.imports import import_paths
from surveillance.wheels import queries, shapes
from surveillance.wheels.imports import EnterSpins


class WheelList(Listing):
    """The physical wheels."""

    roles = OVERSIGHT
    serializer_class = shapes.RouletteWheelSerializer
    queryset = queries.wheels()


class WheelCheck(views.APIView):
    """One wheel, tested on all its spins since its last service."""

    roles = OVERSIGHT

    @extend_schema(operation_id="wheel_check", responses=shapes.WheelCheckSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            found = queries.tested(generics.get_object_or_404(queries.wheels(), pk=id))
        return Response(shapes.WheelCheckSerializer({"wheel": found.wheel, **found.check.as_json()}).data)


urlpatterns = [
    path("roulette-wheels/", WheelList.as_view()),
    path("roulette-wheels/<int:id>/", WheelCheck.as_view()),
    *import_paths(EnterSpins(), "spin-lists", "spin-list-previews", takes_json=True),
]
