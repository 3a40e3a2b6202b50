from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino.house.models import Day
from casino.house.roles import SETUP_READERS
from casino.web.api.serializers import LevelField
from office.days import queries


class ToAcknowledgeSerializer(serializers.Serializer):
    key = serializers.CharField()
    text = serializers.CharField()
    level = LevelField()


class BeforeSignOffSerializer(serializers.Serializer):
    obstacles = serializers.ListField(child=serializers.CharField())
    to_acknowledge = ToAcknowledgeSerializer(many=True)


class BeforeSignOffView(APIView):
    """What stands in the way of a day's sign-off, and the keys of the exceptions to acknowledge."""

    roles = SETUP_READERS

    @extend_schema(
        parameters=[OpenApiParameter("day", OpenApiTypes.DATE, "path", description="The gaming day.")],
        responses=BeforeSignOffSerializer,
    )
    def get(self, request: Request, day: str) -> Response:
        row = get_object_or_404(Day, date=day)
        found = {"obstacles": queries.obstacles(row), "to_acknowledge": queries.to_acknowledge(row)}
        return Response(BeforeSignOffSerializer(found).data)
