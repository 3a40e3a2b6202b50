from collections.abc import Sequence
from datetime import date
from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Player, entries_of
from casino.house.roles import FLOOR_READERS, PLAYER_READERS
from casino.records import journal, players
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView, results_of
from casino.web.errors import RefusalSerializer
from casino.web.fields import KnownPlayerField
from casino.web.filters import WholeNumberFilter, YesNoFilter
from casino.web.params import validated
from tables.floor import seats
from tables.players import export, flags, play, queries, reading, settings
from tables.players.cash import CashDay
from tables.players.models import Identity
from tables.players.roles import IDENTITY_READERS
from tables.players.serializers import (
    CashDaySerializer,
    IdentitySerializer,
    PlayerChangeSerializer,
    PlayerSerializer,
    PlayerSettingsSerializer,
    PlaySerializer,
    SeatSerializer,
)


class PlayerFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(method="_matching", help_text="Words of a name, card or description.")
    card = django_filters.CharFilter(method="_holding")
    merged_into = WholeNumberFilter()
    barred = YesNoFilter(method="_barred", help_text="Barred or self-excluded now.")

    def _matching(self, found: QuerySet[Player], name: str, text: str) -> QuerySet[Player]:
        return found & players.matching(text)

    def _holding(self, found: QuerySet[Player], name: str, text: str) -> QuerySet[Player]:
        return found.filter(card=players.card_number(text))

    def _barred(self, found: QuerySet[Player], name: str, wanted: bool) -> QuerySet[Player]:
        return found.filter(reading.is_barred() if wanted else ~reading.is_barred())


class PlayerList(ListView):
    """The book of players, newest first."""

    roles = PLAYER_READERS
    serializer_class = PlayerSerializer
    filterset_class = PlayerFilter
    queryset = Player.objects.all()


class PlayerView(generics.RetrieveAPIView):
    """One entry in the book of players."""

    roles = PLAYER_READERS
    serializer_class = PlayerSerializer
    queryset = Player.objects.all()
    lookup_field = "id"


class ChangeFilter(django_filters.FilterSet):  # type: ignore[misc]
    player = WholeNumberFilter()


class HistoryList(ListView):
    """Changes of name, merges, bars, and when identity details were taken or erased."""

    roles = PLAYER_READERS
    serializer_class = PlayerChangeSerializer
    filterset_class = ChangeFilter
    queryset = reading.changes()


class IdentityView(views.APIView):
    """The identity details held for a person, under any of their entries."""

    roles = IDENTITY_READERS

    @extend_schema(operation_id="player_identity", responses=results_of("Identities", IdentitySerializer))
    def get(self, request: Request, id: int) -> Response:
        held = Identity.objects.filter(entries_of(generics.get_object_or_404(Player, pk=id).main_id))
        return Response({"results": IdentitySerializer(held.order_by("pk"), many=True).data})


class SeatList(ListView):
    """Who is at which table now."""

    roles = FLOOR_READERS
    serializer_class = SeatSerializer
    queryset = seats.taken()


class DayChoice(serializers.Serializer):
    day = serializers.DateField(required=False, help_text="By default the present gaming day.")


class Choice(DayChoice):
    player = KnownPlayerField(required=False, help_text="With no `day`, gives all of this person's days.")


def _chosen(given: dict[str, Any], column: str, usual: date) -> Q:
    if "player" not in given:
        return Q(**{column: given.get("day", usual)})
    return entries_of(given["player"].main_id) & (Q(**{column: given["day"]}) if "day" in given else Q())


def _cash(rows: Sequence[CashDay]) -> Response:
    context = {"identified": queries.identities(row.person for row in rows)}
    return Response({"results": CashDaySerializer(rows, many=True, context=context).data})


class PlayView(views.APIView):
    """What each named player bought, won or lost on a gaming day, from largest winner to largest loser."""

    roles = FLOOR_READERS

    @extend_schema(operation_id="play", parameters=[Choice], responses=results_of("Plays", PlaySerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            chosen = _chosen(
                validated(Choice, request.query_params), "record__shift__day__date", reading.day_in_play()
            )
            return Response({"results": PlaySerializer(play.plays(chosen), many=True).data})


_CASH_DAYS = results_of("CashDays", CashDaySerializer)


class CashLogView(views.APIView):
    """Those who are in a day's log, or one player's cash whether logged or not.

    A cashier is given only what crossed the cash desk.
    """

    roles = PLAYER_READERS

    @extend_schema(operation_id="cash_log", parameters=[Choice], responses=_CASH_DAYS)
    def get(self, request: Request) -> Response:
        given = validated(Choice, request.query_params)
        with journal.snapshot():
            rows = reading.cash_for(staff_of(request), _chosen(given, "cash_day", reading.today()))
            return _cash([row for row in rows if row.logged or "player" in given])


class CashLogFile(views.APIView):
    """A day's log as CSV, with a row for each sum of cash."""

    roles = PLAYER_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="cash_log_csv",
        parameters=[DayChoice],
        responses={(200, "text/csv"): OpenApiTypes.BINARY, 400: RefusalSerializer},
    )
    def get(self, request: Request) -> HttpResponse:
        day = validated(DayChoice, request.query_params).get("day", reading.today())
        with journal.snapshot():
            return export.cash_log_file(day, reading.log_for(staff_of(request), day))


class DueView(views.APIView):
    """Flagged days not marked as filed, and days whose figures have changed since. Oldest first.

    A flagged sum that nobody is named for has a row of its own.
    """

    roles = FLOOR_READERS

    @extend_schema(operation_id="reports_due", responses=_CASH_DAYS)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            return _cash(flags.reports_due())


class SettingsView(views.APIView):
    """Each currency's thresholds on a gaming day, and the present pace of each game."""

    roles = PLAYER_READERS

    @extend_schema(operation_id="player_settings", parameters=[DayChoice], responses=PlayerSettingsSerializer)
    def get(self, request: Request) -> Response:
        thresholds = settings.Limits().all_on(
            validated(DayChoice, request.query_params).get("day", reading.today())
        )
        paces = [{"game": game, "rounds_an_hour": pace} for game, pace in settings.paces().items()]
        return Response(PlayerSettingsSerializer({"thresholds": thresholds, "paces": paces}).data)
