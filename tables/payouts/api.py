"""Checking and saving a payout, and reading games and dated rules."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE
from casino.rules import games
from casino.web.api.base import ListView, validated_body
from casino.web.pdf import PDF_TYPE
from tables.payouts import exports, queries, rounds
from tables.payouts.models import ConfirmedPayTable, HouseGame
from tables.payouts.record_types import CHECK_USERS
from tables.payouts.serializers import (
    ConfirmedPayTableSerializer,
    HouseGameSerializer,
    PayoutAnswer,
    PayoutCheck,
    TableRulesFilter,
    TableRulesSerializer,
    round_of,
)


class PayoutCheckView(views.APIView):
    """What is due on one player's bets under the table's rules. Nothing is saved, so it takes no key."""

    roles = CHECK_USERS

    @extend_schema(summary="Check a payout", request=PayoutCheck, responses=PayoutAnswer)
    def post(self, request: Request) -> Response:
        data = validated_body(PayoutCheck, request)
        rules = queries.require_rules(data["table"], data.get("at"))
        return Response(PayoutAnswer(rounds.check(rules, round_of(data))).data)


class GameList(views.APIView):
    """The built-in games, each with its odds and options."""

    roles = EVERYONE

    @extend_schema(
        responses=inline_serializer(
            "Games", {"results": serializers.ListField(child=serializers.DictField())}
        )
    )
    def get(self, request: Request) -> Response:
        return Response({"results": [games.to_dict(game) for game in games.GAMES.values()]})


class HouseGameList(ListView):
    """The house's own copies of built-in games, as last saved. A change may wait for its `from_day`."""

    roles = EVERYONE
    serializer_class = HouseGameSerializer
    queryset = HouseGame.objects.select_related("currency")


class ConfirmedPayTableList(ListView):
    """The pay tables that a manager has confirmed. A table can play any game that has one of them."""

    roles = EVERYONE
    serializer_class = ConfirmedPayTableSerializer
    queryset = ConfirmedPayTable.objects.select_related("by")


class TableRulesList(ListView):
    """Each table's rules and limits, newest first. A row is in force from `since` until the table's next."""

    roles = EVERYONE
    serializer_class = TableRulesSerializer
    filterset_class = TableRulesFilter
    queryset = queries.dated_rules()


class SignView(views.APIView):
    """The table's sign under these rules and limits."""

    roles = CHECK_USERS

    @extend_schema(responses={(200, PDF_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponse:
        row = get_object_or_404(queries.dated_rules(), pk=id)
        return exports.sign_printout(queries.require_in_force(row)).as_file()
