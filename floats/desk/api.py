from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.queries import clock_day
from casino.house.roles import DESK_READERS
from casino.records import journal
from casino.rules import money
from casino.web.fields import CurrencyField, as_given
from casino.web.params import validated
from floats.desk import queries
from floats.desk.queries import Chips

USUAL_DAYS = 31


@extend_schema_field(
    {
        "type": "object",
        "properties": {
            "pieces": {
                "type": "object",
                "additionalProperties": {"type": "integer"},
                "example": {"25.00": 80},
            },
            "total": {"type": "string", "format": "decimal"},
        },
        "required": ["pieces", "total"],
    }
)
class ChipsField(serializers.Field):
    def to_representation(self, value: Chips) -> dict[str, Any]:
        currency = self.context["currency"]
        return {"pieces": as_given(value, currency.decimals), "total": currency.plain(money.total(value))}


class DeskMovementsSerializer(serializers.Serializer):
    """Into the desk is positive, and out of it negative."""

    fills = ChipsField()
    credits = ChipsField()
    exchanges = ChipsField()
    floats = ChipsField(help_text="Floats made up from the desk's chips, or broken up into them.")
    bought = ChipsField()
    destroyed = ChipsField()


class DeskPositionSerializer(serializers.Serializer):
    count = serializers.IntegerField(source="count.pk", help_text="The desk count's record.")
    date = serializers.DateField()
    at = serializers.DateTimeField()
    moved = DeskMovementsSerializer(allow_null=True, help_text="Since the count before. Null for the first.")
    from_players = ChipsField(allow_null=True, help_text="The count, less what the books expect.")
    desk = ChipsField()
    floats = ChipsField()
    owned = ChipsField(allow_null=True, help_text="Null until the house's stock has been stated.")
    outstanding = ChipsField(allow_null=True)
    basis = serializers.ChoiceField(["counted", "estimated", "pending"])


class DeskChipsSerializer(serializers.Serializer):
    currency = serializers.CharField()
    counts = DeskPositionSerializer(many=True, help_text="Latest first.")
    moved_since = DeskMovementsSerializer(
        allow_null=True, help_text="Since the first of `counts`, if that is the latest of all."
    )


class DeskChipsQuery(serializers.Serializer):
    currency = CurrencyField()
    since = serializers.DateField(required=False, help_text=f"By default, {USUAL_DAYS} days are given.")
    until = serializers.DateField(required=False, help_text="By default, the clock's gaming day.")


class DeskChipsView(views.APIView):
    """Each count of the cash desk's chips, against what moved, with the chips outstanding."""

    roles = DESK_READERS

    @extend_schema(parameters=[DeskChipsQuery], responses=DeskChipsSerializer)
    def get(self, request: Request) -> Response:
        given = validated(DeskChipsQuery, request.query_params)
        currency = given["currency"]
        until = given.get("until") or clock_day(timezone.now())
        since = given.get("since") or until - timedelta(days=min(USUAL_DAYS, until.toordinal()) - 1)
        with journal.snapshot():
            counts, latest = queries.positions(currency, since=since, until=until), None
            if counts and (last := queries.counts_in(currency).first()) and last.pk == counts[0].count.pk:
                latest = queries.moved_since(last, currency)
        answer = {"currency": currency.code, "counts": counts, "moved_since": latest}
        return Response(DeskChipsSerializer(answer, context={"currency": currency}).data)
