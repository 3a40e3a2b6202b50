from functools import partial

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Player
from casino.house.roles import DESK_READERS
from casino.records import journal
from casino.web.api.base import days_of, results_of
from casino.web.pagination import DaysQuery, days_page
from floats.ledger.models import Books
from floats.ledger.queries import desk_day
from floats.tills.models import DeskLimits, Method
from floats.tills.queries import players
from floats.tills.queries.tills import all_tills
from floats.tills.serializers import DeskSerializer, PlayerLineSerializer, PlayerStandingSerializer


class DeskView(views.APIView):
    """The cash desk's tills with their holders, its methods of payment and its limits."""

    roles = DESK_READERS

    @extend_schema(operation_id="cash_desk", responses=DeskSerializer)
    def get(self, request: Request) -> Response:
        books = Books.find()
        found = {
            "books_open_from": books and books.first_day,
            "day": desk_day(timezone.now()),
            "tills": all_tills(),
            "methods": Method.objects.all(),
            "limits": DeskLimits.objects.select_related("currency").order_by("currency"),
        }
        return Response(DeskSerializer(found).data)


class StandingsView(views.APIView):
    """Everyone who has front money with the house, or owes it."""

    roles = DESK_READERS

    @extend_schema(
        operation_id="front_money", responses=results_of("PlayerStandings", PlayerStandingSerializer)
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            return Response({"results": PlayerStandingSerializer(players.standings(), many=True).data})


class PlayerStatementView(views.APIView):
    """The changes to one player's front money and debt. Within a page, oldest first."""

    roles = DESK_READERS

    @extend_schema(
        operation_id="front_money_statement",
        parameters=[DaysQuery],
        responses=days_of("PlayerLines", PlayerLineSerializer),
    )
    def get(self, request: Request, id: int) -> Response:
        player = get_object_or_404(Player, pk=id)
        with journal.snapshot():
            page = days_page(request, partial(players.last_day_on_statement, player))
            lines = players.statement(player, since=page.since, until=page.until)
        return page.response(PlayerLineSerializer(lines, many=True))
