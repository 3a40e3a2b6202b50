from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.records import journal
from casino.web.api.base import ListView, results_of
from tables.welfare import queries
from tables.welfare.record_types import MarkType, WelfareType


class ExclusionSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="bar.pk")
    player = serializers.IntegerField(source="person.id")
    name = serializers.CharField(source="person.name")
    until = serializers.DateField(source="bar.until", allow_null=True, help_text="Null if it has no end.")
    form = serializers.IntegerField(source="form.pk", allow_null=True, help_text="Its record.")
    signed = serializers.BooleanField(source="is_signed", help_text="The form carries the signed paper.")
    may_end = serializers.BooleanField(help_text="Its term has run, and it holds until an interview.")


class PlayerMarkSerializer(serializers.Serializer):
    player = serializers.IntegerField(source="player.main_id")
    name = serializers.CharField(source="player.main")
    other = serializers.IntegerField(
        source="other.main_id",
        allow_null=True,
        help_text="With whom they share a bankroll. Null: they are watched.",
    )
    record = serializers.IntegerField(source="record_id")
    reason = serializers.CharField(source="record.reason")


class ExclusionList(views.APIView):
    """Who is self-excluded now, each with their longest term. The soonest to end come first."""

    roles = WelfareType.readers

    @extend_schema(operation_id="self_exclusions", responses=results_of("Exclusions", ExclusionSerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            return Response(
                {"results": ExclusionSerializer(queries.exclusions(timezone.now()), many=True).data}
            )


class MarkList(ListView):
    """Who is watched or linked now, newest first."""

    roles = MarkType.readers
    serializer_class = PlayerMarkSerializer
    queryset = queries.marks()
