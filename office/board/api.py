"""The pit board, and what is open in each pit, as JSON."""

from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import FLOOR_READERS
from casino.records import journal
from casino.web.access import staff_of
from casino.web.api.base import results_of
from casino.web.submissions import SUBMISSIONS
from office.board.queries.tiles import BOARD_READERS, Tile, board_for
from office.board.steps import Step
from office.days.queries import Group, open_items
from tables.floor.models import Game, Phase, Pit
from tables.floor.queries.periods import find_pit


class NextStepSerializer(serializers.Serializer):
    title = serializers.CharField(source="label")
    route = serializers.SerializerMethodField(help_text="Where to POST, under /api/v1/.")
    record = serializers.IntegerField(allow_null=True, help_text="The record to sign or recount.")
    waits_for = serializers.CharField(allow_blank=True, help_text="Who signs next, like “the cashier”.")

    def get_route(self, step: Step) -> str | None:
        return f"{SUBMISSIONS[step.submission].path}/" if step.submission else None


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

    roles = BOARD_READERS

    @extend_schema(responses=BoardSerializer)
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            found = board_for(staff_of(request))
        return Response(BoardSerializer(found, context={"pits": {pit.pk: pit for pit in found.pits}}).data)


class OpenItemSerializer(serializers.Serializer):
    group = serializers.ChoiceField(Group.choices)
    subject = serializers.CharField()
    text = serializers.CharField()
    record = serializers.IntegerField(allow_null=True)


class OpenInAPitSerializer(serializers.Serializer):
    pit = serializers.CharField()
    items = OpenItemSerializer(many=True)


class OpenItemsView(views.APIView):
    """What is open in each pit: all that a handover would gather now."""

    roles = FLOOR_READERS

    @extend_schema(
        parameters=[OpenApiParameter("pit", description="By default, every pit in use.")],
        responses=results_of("OpenItems", OpenInAPitSerializer),
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            chosen = find_pit(request.query_params.get("pit"))
            pits = [chosen] if chosen else Pit.objects.filter(active=True).select_related("shift__day")
            found = [{"pit": pit.name, "items": open_items(pit)} for pit in pits]
        return Response({"results": OpenInAPitSerializer(found, many=True).data})
