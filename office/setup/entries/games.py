from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode
from rest_framework import serializers

from casino.house.models import Currency, Staff
from casino.records.entries import Page
from casino.records.fields import AmountField, RowField
from casino.rules import games
from casino.rules.blackjack import SURRENDERS
from casino.rules.roulette import Roulette
from casino.rules.settlement import show_odds
from office.setup.entries.base import CurrencyField, SetupEntry, switch
from office.setup.operations import games as operations
from tables.payouts import dating
from tables.payouts.models import HouseGame
from tables.payouts.queries import game_of
from tables.payouts.serializers import HouseGameSerializer

_MULTIPLIERS = {"most_multiplied", "lowest_multiplier", "highest_multiplier", "maximum_return"}


class HouseGameField(RowField):
    model, column = HouseGame, "name"


def rules_on_offer(currency: Currency) -> Sequence[tuple[str, str]]:
    return [(name, f"{game.title} ({name})") for name, game in dating.on_offer(currency).items()]


def _whole(label: str, help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(label=label, required=False, min_value=0, help_text=help_text)


def _amount(label: str, help_text: str | None = None) -> AmountField:
    return AmountField(label=label, required=False, allow_null=True, help_text=help_text)


class CopyGame(SetupEntry):
    """Copy a built-in game, so that the house can change it."""

    code, path, title, button = "copy-game", "setup/games", "Copy a game", "Copy, and go on to change it"
    operation, Output, listed_on = operations.copy_game, HouseGameSerializer, "setup-games"

    class Input(serializers.Serializer):
        based_on = serializers.ChoiceField([(n, g.title) for n, g in games.GAMES.items()], label="Copy of")
        name = serializers.CharField(max_length=30, help_text="What tables choose it by. It never changes.")
        currency = CurrencyField(help_text="It is for the tables that play in this.")
        title = serializers.CharField(
            label="Title on the sign", max_length=60, required=False, help_text="By default, the original's."
        )

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        return Page(initial={"currency": Currency.objects.values_list("code", flat=True).first()})

    def after(self, answer: Any) -> str:
        return f"{reverse('entry', args=['change-game'])}?{urlencode({'game': answer.name})}"


class ChangeGame(SetupEntry):
    """Change a house game's odds, limits and options. What is left out stays as it is."""

    code, path, title = "change-game", "setup/game-changes", "Change a game"
    operation, Output, listed_on = operations.change_game, HouseGameSerializer, "setup-games"
    subject = ("game",)

    class Input(serializers.Serializer):
        game = HouseGameField()
        title = serializers.CharField(label="Title on the sign", max_length=60, required=False)
        smallest_chip = _amount("Smallest chip", "A payout rounds down to it.")
        straight = _whole("Straight pays, to 1")
        split = _whole("Split pays, to 1")
        street = _whole("Street pays, to 1")
        corner = _whole("Corner pays, to 1")
        top_line = _whole("Top line pays, to 1")
        six_line = _whole("Six line pays, to 1")
        dozen = _whole("Dozen pays, to 1")
        column = _whole("Column pays, to 1")
        even_chance = _whole("Even chance pays, to 1")
        revolutions = _whole("Revolutions for a valid spin")
        dozen_minimum = _amount("Dozen minimum", "Columns too. Usually 5 times the table's.")
        dozen_maximum = _amount("Dozen maximum", "Columns too. Usually 10 times the table's.")
        even_chance_minimum = _amount("Even chance minimum", "Usually 5 times the table's.")
        even_chance_maximum = _amount("Even chance maximum", "Usually 20 times the table's.")
        most_multiplied = _whole("Numbers with a multiplier, at most", "0 for a game without multipliers.")
        lowest_multiplier = _whole("Lowest multiplier")
        highest_multiplier = _whole("Highest multiplier")
        maximum_return = serializers.CharField(max_length=30, required=False, help_text="Like 0.973.")
        zero_takes_half = switch("Zero takes only half of an even chance")
        announced_bets = switch("Announced bets are taken")
        double_zero = switch("It has a double zero")
        shared_bets_are_no_bets = switch("Bets on one bankroll that together pass the maximum are no bets")
        no_spin_causes = serializers.ListField(
            label="It is also no spin if",
            child=serializers.CharField(max_length=120, allow_blank=True),
            max_length=12,
            required=False,
        )
        decks = _whole("Decks")
        blackjack_odds = serializers.CharField(
            label="Blackjack pays", max_length=30, required=False, help_text="Like 3 to 2, or 6 to 5."
        )
        surrender = serializers.ChoiceField(
            [(name, name.replace("-not-", ", but not against an ").capitalize()) for name in SURRENDERS],
            required=False,
        )
        hits_soft_17 = switch("The dealer draws to soft 17")
        hole_card = switch("The dealer takes a hole card")
        active = switch("In use")

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        own, game = given["game"], game_of(given["game"])
        initial = {name: _as_typed(name, getattr(game, name)) for name in operations.options_of(game)}
        for name in operations.amounts_of(game):
            initial[name] = getattr(own, name) and own.currency.plain(getattr(own, name))
        omit = set(self.Input().fields) - {*initial, "active"}
        folded = {"no_spin_causes"}
        if isinstance(game, Roulette):
            omit |= {"revolutions", "no_spin_causes"} if game.drawn_from_cards else set()
            folded |= (set() if game.most_multiplied else _MULTIPLIERS) | (
                set() if game.double_zero else {"top_line"}
            )
        return Page(
            heading=f"Game {own}",
            facts=[("Copy of", own.based_on), ("For tables in", own.currency.code)],
            currency=own.currency,
            initial=initial | {"active": own.active},
            omit=omit,
            folded=folded,
            boxes={"no_spin_causes": min(len(initial.get("no_spin_causes", ())) + 2, 12)},
        )


def _as_typed(name: str, value: Any) -> Any:
    if not isinstance(value, Fraction):
        return value
    if name.endswith("_odds"):
        return show_odds(value)
    return f"{float(value):g}" if 10**6 % value.denominator == 0 else str(value)
