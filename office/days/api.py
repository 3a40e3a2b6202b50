from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino.house.models import Day
from casino.house.roles import SETUP_READERS
from office.days import queries


class ToAcknowledgeSerializer(serializers.Serializer):
    key = serializers.CharField()
    text = serializers.CharField()


class BeforeSignOffSerializer(serializers.Serializer):
    obstacles = serializers.ListField(child=serializers.CharField())
    to_acknowledge = ToAcknowledgeSerializer(many=True)


class BeforeSignOff(APIView):
    """What stands in the way of a day's sign-off, and the keys of the exceptions to acknowledge."""

    roles = SETUP_READERS

    @extend_schema(responses=BeforeSignOffSerializer)
    def get(self, request: Request, date: str) -> Response:
        day = get_object_or_404(Day, date=date)
        found = {"obstacles": queries.obstacles(day), "to_acknowledge": queries.to_acknowledge(day)}
        return Response(BeforeSignOffSerializer(found).data)


urlpatterns = [path("days/<str:date>/sign-off/", BeforeSignOff.as_view(), name="api-before-sign-off")]
