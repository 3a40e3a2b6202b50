from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE
from casino.web.access import staff_of
from casino.web.params import validated
from office.search import queries


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(
        max_length=queries.LONGEST,
        default="",
        allow_blank=True,
        help_text="A serial, seal, pouch, name or phrase.",
    )
    before = serializers.IntegerField(required=False, min_value=1, max_value=10**18)


class ThingSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="table, pouch, staff or player.")
    id = serializers.IntegerField()
    name = serializers.CharField()
    detail = serializers.CharField(allow_blank=True)


class HitSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="record.pk")
    form = serializers.CharField(source="record.form")
    serial = serializers.IntegerField(source="record.serial")
    status = serializers.CharField(source="record.status")
    summary = serializers.CharField(source="record.summary")
    excerpt = serializers.CharField(
        source="text", allow_blank=True, help_text="Blank if it is in the summary."
    )


class FoundSerializer(serializers.Serializer):
    things = ThingSerializer(many=True)
    records = HitSerializer(many=True)
    before = serializers.IntegerField(allow_null=True, help_text="Send it back to look further back.")


class SearchView(views.APIView):
    """Whatever the caller may see that has these words."""

    roles = EVERYONE

    @extend_schema(operation_id="search", parameters=[SearchSerializer], responses=FoundSerializer)
    def get(self, request: Request) -> Response:
        given = validated(SearchSerializer, request.query_params)
        words, before = given["q"], given.get("before")
        return Response(FoundSerializer(queries.search(staff_of(request), words, before=before)).data)
