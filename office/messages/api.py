from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from casino.records import journal
from casino.web.api.base import results_of
from office.days.queries import Group, open_items
from office.hourly.api import Reading
from office.hourly.asking import pit_in
from tables.floor.models import Pit


class OpenItemSerializer(serializers.Serializer):
    group = serializers.ChoiceField(Group.choices)
    subject = serializers.CharField()
    text = serializers.CharField()
    record = serializers.IntegerField(allow_null=True)


class OpenInAPitSerializer(serializers.Serializer):
    pit = serializers.CharField()
    items = OpenItemSerializer(many=True)


class OpenItems(Reading):
    """What is open in each pit: all that a handover would gather now."""

    @extend_schema(
        parameters=[OpenApiParameter("pit", description="By default, every pit in use.")],
        responses=results_of("OpenItems", OpenInAPitSerializer),
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            chosen = pit_in(request.query_params)
            pits = [chosen] if chosen else Pit.objects.filter(active=True).select_related("shift__day")
            found = [{"pit": pit.name, "items": open_items(pit)} for pit in pits]
        return Response({"results": OpenInAPitSerializer(found, many=True).data})
