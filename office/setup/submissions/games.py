"""The house's own games, and confirming a built-in game's pay table."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Currency, Staff, long_date
from casino.rules import games
from casino.rules.blackjack import SURRENDERS, Blackjack, sevens
from casino.rules.roulette import Roulette
from casino.rules.settlement import show_odds
from casino.web.fields import AmountField, CurrencyField
from casino.web.submissions import PageOptions
from office.setup.operations import games as operations
from office.setup.queries import usual_from_day
from office.setup.serializers import HouseGameField
from office.setup.submissions.base import SetupSubmission, switch
from tables.payouts import queries
from tables.payouts.models import HouseGame
from tables.payouts.queries import (
    game_of,
    is_playable,
    pay_table_rows,
)
from tables.payouts.serializers import ConfirmedPayTableSerializer, HouseGameSerializer

_MULTIPLIERS = {"most_multiplied", "lowest_multiplier", "highest_multiplier", "maximum_return"}
_SEVENS = {option for option, _ in sevens.ROWS.values()}
_CONFIRM_WARNING = (
    "These are common odds, and houses differ. Check them and the table's sign against your approved rules. "
    "If any odds differ, go back and copy the game to change them."
)
_SAVE_WARNING = "These are common odds, and houses differ. Saving confirms them as the house's own."


def rules_on_offer(currency: Currency) -> Sequence[tuple[str, str]]:
    return [(name, f"{game.title} ({name})") for name, game in queries.games_on_offer(currency).items()]


def _whole(label: str, help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(label=label, required=False, min_value=0, help_text=help_text)


def _odds(label: str, help_text: str = "Like 2 to 1, or 3 to 2.") -> serializers.CharField:
    return serializers.CharField(label=label, max_length=30, required=False, help_text=help_text)


def _amount(label: str, help_text: str | None = None) -> AmountField:
    return AmountField(label=label, required=False, allow_null=True, help_text=help_text)


class CopyGame(SetupSubmission):
    """Copy a built-in game, so that the house can change it."""

    code, path, title, button = "copy-game", "setup/games", "Copy a game", "Copy, and go on to change it"
    operation, Output, listed_on = operations.copy_game, HouseGameSerializer, "setup-games"
    acts_on = ()

    class Input(serializers.Serializer):
        based_on = serializers.ChoiceField([(n, g.title) for n, g in games.GAMES.items()], label="Copy of")
        name = serializers.CharField(
            max_length=30, help_text="The name to choose under a table’s Rules. It never changes."
        )
        currency = CurrencyField(help_text="Only tables that play in this currency can use it.")
        title = serializers.CharField(
            label="Title on the sign", max_length=60, required=False, help_text="By default, the original's."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"currency": Currency.objects.values_list("code", flat=True).first()})

    def after(self, answer: Any) -> str:
        return reverse("submission", args=["change-game"], query={"game": answer.name})


class ConfirmPayTable(SetupSubmission):
    """Confirm that a built-in game's pay table is the house's. Until then no table can play it."""

    code, path, title = "confirm-pay-table", "setup/pay-table-confirmations", "Confirm a pay table"
    operation, Output, listed_on = operations.confirm_pay_table, ConfirmedPayTableSerializer, "setup-games"
    subject, button = ("built_in",), "These are our odds"
    acts_on = ()

    class Input(serializers.Serializer):
        built_in = serializers.ChoiceField(
            [(name, game.title) for name, game in games.GAMES.items() if games.pay_table(game)], label="Game"
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        game = games.GAMES[given["built_in"]]
        return PageOptions(
            heading=f"Pay table of {game.title}", facts=pay_table_rows(game), warnings=[_CONFIRM_WARNING]
        )


class ChangeGame(SetupSubmission):
    """Change a house game's odds, limits and options. What is left out stays as it is."""

    code, path, title = "change-game", "setup/game-changes", "Change a game"
    operation, Output, listed_on = operations.change_game, HouseGameSerializer, "setup-games"
    subject = ("game",)
    edits = HouseGame

    class Input(serializers.Serializer):
        game = HouseGameField()
        from_day = serializers.DateField(
            label="From the gaming day",
            required=False,
            allow_null=True,
            help_text="If left empty: the day of a change that already waits, or the next day while a table "
            "is in play. Otherwise at once.",
        )
        title = serializers.CharField(label="Title on the sign", max_length=60, required=False)
        smallest_chip = _amount("Smallest chip", "Leave it empty to pay in the chips of each table's float.")
        payout_cap = _whole("Most that one raise wins", "A whole amount, or 0 for no cap.")
        ace_king = _whole("Ace-king pays, to 1")
        pair = _whole("Pair pays, to 1")
        two_pair = _whole("Two pair pays, to 1")
        three_of_a_kind = _whole("Three of a kind pays, to 1")
        straight = _whole("Straight pays, to 1")
        flush = _whole("Flush pays, to 1")
        full_house = _whole("Full house pays, to 1")
        four_of_a_kind = _whole("Four of a kind pays, to 1")
        straight_flush = _whole("Straight flush pays, to 1")
        royal_flush = _whole("Royal flush pays, to 1")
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
        blackjack_odds = _odds("Blackjack pays", "Like 3 to 2, or 6 to 5.")
        surrender = serializers.ChoiceField(
            [(name, name.replace("-not-", ", but not against an ").capitalize()) for name in SURRENDERS],
            required=False,
        )
        royal_odds = _odds("Royal Pontoon pays")
        pontoon_odds = _odds("Pontoon pays")
        trick_odds = _odds("Five Card Trick pays")
        hits_soft_17 = switch("The dealer draws to soft 17")
        hole_card = switch("The dealer takes a hole card")
        super_sevens = switch("Super Sevens is offered")
        one_seven = _whole("Super Sevens: first card a seven pays, to 1")
        two_sevens = _whole("Two sevens pay, to 1")
        two_suited_sevens = _whole("Two sevens of one suit pay, to 1")
        three_sevens = _whole("Three sevens pay, to 1")
        three_suited_sevens = _whole("Three sevens of one suit pay, to 1")
        exchange_and_sixth = switch("A player may buy both an exchange and a sixth card")
        active = switch("In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        own, game = given["game"], game_of(given["game"])
        initial = {name: _as_typed(name, getattr(game, name)) for name in operations.options_of(game)}
        for name in operations.amounts_of(game):
            initial[name] = getattr(own, name) and own.currency.plain(getattr(own, name))
        if own.smallest_chip == 1:
            initial["smallest_chip"] = None
        day = usual_from_day(own, timezone.now())
        initial["from_day"] = day and day.isoformat()
        omit = set(self.Input().fields) - {*initial, "active"}
        folded = {"no_spin_causes"}
        if isinstance(game, Roulette):
            omit |= {"revolutions", "no_spin_causes"} if game.drawn_from_cards else set()
            folded |= (set() if game.most_multiplied else _MULTIPLIERS) | (
                set() if game.double_zero else {"top_line"}
            )
        if isinstance(game, Blackjack) and not game.super_sevens:
            folded |= _SEVENS
        return PageOptions(
            heading=f"Game {own}",
            warnings=[*([] if is_playable(game) else [_SAVE_WARNING]), *_timing_warnings(own)],
            facts=[("Copy of", own.based_on), ("For tables in", own.currency.code)],
            currency=own.currency,
            initial=initial | {"active": own.active},
            omit=omit,
            folded=folded,
            boxes={"no_spin_causes": min(len(initial.get("no_spin_causes", ())) + 2, 12)},
        )


def _timing_warnings(game: HouseGame) -> list[str]:
    now = timezone.now()
    if day := queries.pending_change_day(game, now):
        return [
            f"These are the rules that wait for {long_date(day)}. Saving replaces them. "
            "To call the change off, put the present figures back."
        ]
    if tables := queries.tables_playing(game):
        today = long_date(queries.present_day(game, now))
        return [
            f"In play at {', '.join(map(str, tables))}. If you choose {today}, the change applies at once."
        ]
    return []


def _as_typed(name: str, value: Any) -> Any:
    if not isinstance(value, Fraction):
        return value
    if name.endswith("_odds"):
        return show_odds(value)
    return f"{float(value):g}" if 10**6 % value.denominator == 0 else str(value)
