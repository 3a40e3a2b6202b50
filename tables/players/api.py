from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from casino.house.models import Player, entries_of
from casino.house.roles import FLOOR_READERS, PLAYER_READERS
from casino.records import journal
from casino.records.queries import in_gaming_days
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView, days_of, results_of
from casino.web.downloads import picture
from casino.web.errors import RefusalSerializer
from casino.web.pagination import DaysPage, days_page
from casino.web.params import validated
from tables.floor.queries.people import taken_seats
from tables.players import exports
from tables.players.models import Photo
from tables.players.queries.activity import last_day_of_cash, last_day_of_play
from tables.players.queries.cash import CashDay, cash_for, log_for, reports_due
from tables.players.queries.people import identities_held, identities_of, photos_for, player_changes
from tables.players.queries.play import day_in_play, paces, plays
from tables.players.queries.rules import ThresholdHistory, cash_day_now
from tables.players.roles import IDENTITY_READERS
from tables.players.serializers import (
    CashDaySerializer,
    DayParams,
    IdentitySerializer,
    PhotoFilter,
    PhotoSerializer,
    PlayerChangeFilter,
    PlayerChangeSerializer,
    PlayerDayParams,
    PlayerFilter,
    PlayerSerializer,
    PlayerSettingsSerializer,
    PlaySerializer,
    SeatSerializer,
)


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


class HistoryList(ListView):
    """Changes of name, merges, bars, and when identity details were taken or erased."""

    roles = PLAYER_READERS
    serializer_class = PlayerChangeSerializer
    filterset_class = PlayerChangeFilter
    queryset = player_changes()


class IdentityView(views.APIView):
    """The identity details held for a person, under any of their entries."""

    roles = IDENTITY_READERS

    @extend_schema(operation_id="player_identity", responses=results_of("Identities", IdentitySerializer))
    def get(self, request: Request, id: int) -> Response:
        held = identities_of(generics.get_object_or_404(Player, pk=id))
        return Response({"results": IdentitySerializer(held.order_by("pk"), many=True).data})


class PhotoList(ListView):
    """Players' photos, newest first. Those of documents are only for whoever reads identity details."""

    roles = PLAYER_READERS
    serializer_class = PhotoSerializer
    filterset_class = PhotoFilter
    queryset = Photo.objects.none()

    def get_queryset(self) -> QuerySet[Photo]:
        return photos_for(staff_of(self.request))


class PhotoFile(views.APIView):
    """The picture, as a JPEG."""

    roles = PLAYER_READERS
    content_negotiation_class = FileByURL

    @extend_schema(operation_id="player_photo", responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponse:
        return picture(generics.get_object_or_404(photos_for(staff_of(request)), pk=id).content)


class SeatList(ListView):
    """Who is at which table now."""

    roles = FLOOR_READERS
    serializer_class = SeatSerializer
    queryset = taken_seats()


def _asked(
    request: Request, today: date, last_day: Callable[[Player, date], date | None]
) -> tuple[Player | None, DaysPage]:
    """One day, of everyone or of one player, or else a page of a player's days."""
    given = validated(PlayerDayParams, request.query_params)
    player, day = given.get("player"), given.get("day", today)
    if player is None or "day" in given:
        return player, DaysPage(day, day)
    return player, days_page(request, partial(last_day, player))


def _cash_rows(rows: Sequence[CashDay]) -> BaseSerializer:
    context = {"identified": identities_held(row.person for row in rows)}
    return CashDaySerializer(rows, many=True, context=context)


class PlayView(views.APIView):
    """What each named player bought, won or lost on a gaming day, from largest winner to largest loser."""

    roles = FLOOR_READERS

    @extend_schema(
        operation_id="play", parameters=[PlayerDayParams], responses=days_of("Plays", PlaySerializer)
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            player, page = _asked(request, day_in_play(), last_day_of_play)
            theirs = entries_of(player.main_id) if player else Q()
            return page.response(
                PlaySerializer(plays(theirs & in_gaming_days(page.since, page.until)), many=True)
            )


class CashLogView(views.APIView):
    """Those who are in a day's log, or one player's cash whether logged or not.

    A cashier is given only what crossed the cash desk.
    """

    roles = PLAYER_READERS

    @extend_schema(
        operation_id="cash_log", parameters=[PlayerDayParams], responses=days_of("CashLog", CashDaySerializer)
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            player, page = _asked(request, cash_day_now(), partial(last_day_of_cash, staff_of(request)))
            theirs = entries_of(player.main_id) if player else Q()
            rows = cash_for(staff_of(request), theirs & Q(cash_day__range=(page.since, page.until)))
            return page.response(_cash_rows([row for row in rows if row.logged or player]))


class CashLogFile(views.APIView):
    """A day's log as CSV, with a row for each sum of cash."""

    roles = PLAYER_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="cash_log_csv",
        parameters=[DayParams],
        responses={(200, "text/csv"): OpenApiTypes.BINARY, 400: RefusalSerializer},
    )
    def get(self, request: Request) -> HttpResponse:
        day = validated(DayParams, request.query_params).get("day", cash_day_now())
        with journal.snapshot():
            return exports.cash_log_file(day, log_for(staff_of(request), day))


class DueView(views.APIView):
    """Flagged days not marked as filed, and days whose figures have changed since. Oldest first.

    A flagged sum that nobody is named for has a row of its own.
    """

    roles = FLOOR_READERS

    @extend_schema(operation_id="reports_due", responses=results_of("CashDays", CashDaySerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            return Response({"results": _cash_rows(reports_due()).data})


class SettingsView(views.APIView):
    """Each currency's thresholds on a gaming day, and the present pace of each game."""

    roles = PLAYER_READERS

    @extend_schema(operation_id="player_settings", parameters=[DayParams], responses=PlayerSettingsSerializer)
    def get(self, request: Request) -> Response:
        day = validated(DayParams, request.query_params).get("day", cash_day_now())
        by_game = [{"game": game, "rounds_an_hour": pace} for game, pace in paces().items()]
        return Response(
            PlayerSettingsSerializer({"thresholds": ThresholdHistory().all_on(day), "paces": by_game}).data
        )
