from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.models import Record
from casino.web.fields import AmountField, PlayerField, ReasonField, RecordField
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import at_most, up_to_par
from tables.floor import queries as floor
from tables.floor import seats
from tables.floor.fields import TableField
from tables.floor.models import Game, Table
from tables.players import stays, theory
from tables.players.models import Pace
from tables.players.operations import play
from tables.players.serializers import PaceSerializer, PlayerSerializer
from tables.players.settings import paces


class SitDownSubmission(Submission):
    """Note a player at a table who buys nothing there, or who brings chips. A buy-in seats them by itself.

    It is kept as a `seating` record. To take it back, void that.
    """

    code, path, title, button = "sit-down", "seatings", "Player sits down", "Save"
    operation = play.sit_down
    subject = ("table",)
    Output = PlayerSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField()
        chips_in = AmountField(label="Chips brought", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        floor.open_period(table)
        return PageOptions(currency=table.currency, choices={"player": seats.choices(table)})


class RatingSubmission(Submission):
    """A player leaves a table: their chips out, average bet and time. What is left out is unknown."""

    code, path, title, button = "rating", "ratings", "Chips out", "Save the rating"
    operation = play.rate
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    acts_on = ()
    usual = {"average_bet": up_to_par(0.1), "minutes": at_most(12 * 60), "rounds": at_most(1500)}

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField()
        chips_out = AmountField(required=False, help_text="0 if they lost it all. Blank if nobody saw.")
        average_bet = AmountField(required=False, help_text="All that they staked on a round.")
        minutes = serializers.IntegerField(
            label="Minutes played", required=False, help_text="Blank for the time since they sat down."
        )
        chips_in = AmountField(label="Chips brought", required=False, help_text="Blank for what was noted.")
        rounds = serializers.IntegerField(required=False, help_text="Only if they were counted.")
        replaces = RecordField(required=False, help_text="A rating to correct.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        if "replaces" in given:
            return _correcting(given["replaces"], table)
        waiting = {seat.player.main_id: seat.player for seat in stays.unrated(table, timezone.now())}
        edge, pace = theory.edge_at(table), paces().get(table.game)
        basis = f"Average bet × {pace} rounds an hour × {edge}%"
        return PageOptions(
            currency=table.currency,
            facts=[("Theoretical win", basis if edge else "None: this game has no known house edge.")],
            choices={"player": [(player.pk, str(player)) for player in waiting.values()]},
            folded={"chips_in", "rounds"},
            omit={"reason"},
        )


def _correcting(record: Record, table: Table) -> PageOptions:
    was, currency = play.corrected_rating(record, table), table.currency
    amounts = {"chips_out": record.amount, "average_bet": was.average_bet, "chips_in": was.chips_in}
    return PageOptions(
        heading=f"Correct {record}",
        facts=[("Was", record.summary), ("Signed by", "a manager and a witness")],
        currency=currency,
        initial={
            "player": was.player_id,
            "minutes": was.minutes,
            "rounds": None if was.pace else was.rounds,
            **{name: currency.plain(amount) for name, amount in amounts.items() if amount is not None},
        },
        needed={"reason"},
        omit={"paper_number", "happened_at"},
    )


class PaceSubmission(Submission):
    """Set how many rounds an hour a game is taken to deal, for theoretical win from now on."""

    code, path, title, button = "game-pace", "setup/game-paces", "Pace of a game", "Save"
    operation = play.set_pace
    subject = ("game",)
    Output = PaceSerializer
    edits = Pace

    class Input(serializers.Serializer):
        game = serializers.ChoiceField(Game.choices)
        rounds_an_hour = serializers.IntegerField(
            help_text="For theoretical win. Earlier ratings keep theirs."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        game = Game(given["game"])
        return PageOptions(heading=f"Pace of {game.label}", initial={"rounds_an_hour": paces().get(game)})
