"""The pit board as JSON."""

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.records import journal
from casino.web.access import staff_of
from casino.web.submissions import SUBMISSIONS
from office.board import queries
from office.board.queries import Tile
from office.board.steps import Step
from tables.floor.models import Game, Phase


class NextStepSerializer(serializers.Serializer):
    title = serializers.CharField(source="label")
    route = serializers.SerializerMethodField(help_text="Where to POST, under /api/v1/.")
    record = serializers.IntegerField(allow_null=True, help_text="The record to sign or recount.")

    def get_route(self, step: Step) -> str | None:
        return f"{SUBMISSIONS[step.entry].path}/" if step.entry else None


class ColourInPlaySerializer(serializers.Serializer):
    colour = serializers.CharField()
    value = serializers.CharField()
    high = serializers.BooleanField(help_text="Marked above the table's minimum.")


class TileSerializer(serializers.Serializer):
    table = serializers.CharField(source="name")
    pit = serializers.SerializerMethodField()
    game = serializers.ChoiceField(Game.choices)
    currency = serializers.CharField(source="currency.code")
    phase = serializers.ChoiceField(Phase.choices)
    lid_locked = serializers.BooleanField()
    dealer_name = serializers.CharField(source="dealer", allow_null=True)
    inspector_name = serializers.CharField(source="inspector", allow_null=True)
    drop = serializers.SerializerMethodField(help_text="By the clicker. Null if the caller may not see it.")
    result = serializers.SerializerMethodField(
        help_text="Estimated, to the last reading or count. Null if pending, or not the caller's to see."
    )
    low_float = serializers.BooleanField()
    colours = serializers.SerializerMethodField(
        help_text="In play. Empty if the caller may not see the drop."
    )
    disputes = serializers.IntegerField(help_text="Open. 0 if the caller may not see the drop.")
    barred_player = serializers.BooleanField(source="bar")
    next_step = NextStepSerializer(source="step", allow_null=True)

    def get_pit(self, tile: Tile) -> str:
        return str(self.context["pits"][tile.pit])

    @extend_schema_field(ColourInPlaySerializer(many=True))
    def get_colours(self, tile: Tile) -> list[dict[str, object]]:
        return [
            {"colour": m.colour, "value": tile.currency.plain(m.value), "high": m.high} for m in tile.colours
        ]

    def get_drop(self, tile: Tile) -> str | None:
        return None if tile.drop is None else tile.currency.plain(tile.drop)

    def get_result(self, tile: Tile) -> str | None:
        return None if tile.result is None else tile.currency.plain(tile.result)


class BoardSerializer(serializers.Serializer):
    tables = TileSerializer(many=True, source="tiles")


class BoardView(views.APIView):
    """Every table in use: its state, its running figures and its next step."""

    roles = queries.BOARD_READERS

    @extend_schema(responses=BoardSerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            found = queries.board(staff_of(request))
        return Response(BoardSerializer(found, context={"pits": {pit.pk: pit for pit in found.pits}}).data)
