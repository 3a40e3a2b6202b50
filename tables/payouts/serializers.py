"""A round, its answer, a game and a table's dated rules, as the API takes and gives them."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.rules import games, money
from casino.web.fields import AmountField, MomentField, MoneyField, as_given
from casino.web.filters import NameFilter, YesNoFilter
from tables.floor.serializers import TableField
from tables.payouts import queries, rounds
from tables.payouts.models import MAX_TEXT, ConfirmedPayTable, GameCopy, HouseGame, TableRules, Terms, Verdict
from tables.payouts.rounds import Answer, Bet, Round

OUTSIDE_LIMITS = ("dozen_minimum", "dozen_maximum", "even_chance_minimum", "even_chance_maximum")


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_TEXT, required=False, allow_blank=True, help_text=help_text)


def _amount(help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(allow_null=True, help_text=help_text)


def _stored(help_text: str | None = None) -> MoneyField:
    return MoneyField(read_only=True, allow_null=True, help_text=help_text)


class PlacedBet(serializers.Serializer):
    stake = AmountField(help_text="For an announced bet its total; in card games the original bet or ante.")
    bet = _text(
        "Roulette: `17`, `14/17`, `13-18`, `red`, `dozen 2`, `voisins`, `neighbours 5`, `complete 17`."
    )
    box = _text("Card games: the box's number.")
    cards = _text("Card games: in the order dealt. `|` separates split hands and `*` ends a doubled one.")
    insurance = AmountField(required=False)
    even_money = serializers.BooleanField(required=False)
    sevens = AmountField(required=False, help_text="Blackjack: the Super Sevens stake, where it is offered.")
    action = _text("Poker: `raise` or `fold`.")
    bought = _text("Russian Poker: any of `exchange`, `sixth` and `dealer card`, separated by commas.")


class PlayedRound(serializers.Serializer):
    table = TableField()
    bets = serializers.ListField(
        child=PlacedBet(), max_length=rounds.MAX_BETS, help_text="One player's, in the order placed."
    )
    result = _text("Roulette: a number, three cards, `no spin` or `cancelled`.")
    multipliers = _text("Like `17x100 5x50`.")
    dealer_cards = _text("Card games: in the order dealt. A card bought for the dealer stands sixth.")
    recorded = AmountField(required=False, allow_null=True, help_text="What was actually paid, in `terms`.")
    terms = serializers.ChoiceField(Terms.choices, required=False, help_text="By default `paid`.")
    colour_value = AmountField(required=False, help_text="To pay in a colour: what one piece is worth.")
    colour_available = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=money.MAX_PIECES,
        help_text="For a part payout: the most pieces.",
    )


class PayoutCheck(PlayedRound):
    at = MomentField(required=False, help_text="When it was played. By default, now.")


def round_of(data: Mapping[str, Any]) -> Round:
    """From what `PlayedRound` has found valid."""
    given = {name: data[name] for name in Round.__dataclass_fields__ if name in data}
    given["bets"] = [Bet(**bet) for bet in data["bets"]]
    return Round(**given)


class PayoutPart(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    stake = serializers.CharField()
    odds = serializers.CharField(
        help_text="To 1, as a whole number or a fraction: `35`, `3/2`, `-1` if lost."
    )
    amount = serializers.CharField(help_text="The player's gain, negative for a loss.")


class PayoutChips(serializers.Serializer):
    colour_pieces = serializers.IntegerField()
    pieces = serializers.DictField(child=serializers.IntegerField(), help_text="Value chips, by face value.")
    remainder = serializers.CharField(help_text="What the table's chips cannot make up.")


class PayoutAnswer(serializers.Serializer):
    """Where the play was irregular nothing is due, and every amount but the stake is null."""

    table = serializers.CharField()
    currency = serializers.CharField()
    rules = serializers.IntegerField(help_text="The id of the table's rules that it was judged by.")
    verdict = serializers.ChoiceField(Verdict.choices)
    irregular = serializers.CharField(allow_null=True, help_text="The rule that was broken.")
    stake = serializers.CharField(help_text="All that was put down.")
    handed_back = _amount("What did not play.")
    paid = _amount("Winnings alone.")
    returned = _amount("All that comes back, stakes included.")
    net = _amount("The player's gain or loss.")
    difference = _amount("What was recorded less what is due.")
    slip = serializers.CharField(allow_null=True, help_text="The one usual mistake that gives that amount.")
    parts = PayoutPart(many=True, help_text="In the order of paying.")
    notes = serializers.ListField(child=serializers.CharField())
    chips = PayoutChips(allow_null=True, help_text="The winnings, made up in the table's chips.")

    def to_representation(self, instance: Answer) -> dict[str, Any]:
        whole, chips, currency = instance.whole, instance.chips, instance.rules.currency
        show = currency.plain
        due = {name: show(getattr(whole, name)) for name in ("handed_back", "paid", "returned", "net")}
        made_up = {
            "colour_pieces": chips.colour_pieces,
            "pieces": as_given(dict(chips.pieces), currency.decimals),
            "remainder": show(chips.remainder),
        }
        return {
            "table": instance.rules.row.table.name,
            "currency": currency.code,
            "rules": instance.rules.row.pk,
            "verdict": instance.verdict.value,
            "irregular": whole.irregular or None,
            "stake": show(whole.stake),
            **(dict.fromkeys(due) if whole.irregular else due),
            "difference": None if instance.difference is None else show(instance.difference),
            "slip": instance.likely_mistake or None,
            "parts": [
                {"label": p.label, "stake": show(p.stake), "odds": str(p.odds), "amount": show(p.amount)}
                for p in whole.parts
            ],
            "notes": list(whole.notes),
            "chips": None if whole.irregular else made_up,
        }


class _GameCopySerializer(serializers.Serializer):
    name = serializers.CharField()
    game = serializers.SerializerMethodField(help_text="Its odds and options.")
    smallest_chip = _stored("One minor unit where none is set, and the table's float decides.")
    dozen_minimum = _stored("The outside limits are null where they follow from the table's.")
    dozen_maximum = _stored()
    even_chance_minimum = _stored()
    even_chance_maximum = _stored()

    def get_game(self, copy: GameCopy) -> dict[str, Any] | None:
        return games.to_dict(queries.game_of(copy)) if copy.game else None


class HouseGameSerializer(_GameCopySerializer, serializers.ModelSerializer):
    currency = serializers.CharField(source="currency.code")
    from_day = serializers.SerializerMethodField(
        help_text="The gaming day that these rules wait for. Null once they hold."
    )

    class Meta:
        model = HouseGame
        fields = [
            "name",
            "based_on",
            "currency",
            "active",
            "from_day",
            "game",
            "smallest_chip",
            *OUTSIDE_LIMITS,
        ]

    def get_from_day(self, game: HouseGame) -> date | None:
        return queries.pending_change_day(game, timezone.now())


class ConfirmedPayTableSerializer(serializers.ModelSerializer):
    odds = serializers.SerializerMethodField(help_text="What each hand pays, highest first.")
    by = serializers.CharField(source="by.number", help_text="The manager's staff number.")

    class Meta:
        model = ConfirmedPayTable
        fields = ["name", "family", "odds", "by", "at"]

    def get_odds(self, row: ConfirmedPayTable) -> dict[str, str]:
        return dict(json.loads(row.odds))


class TableRulesSerializer(_GameCopySerializer):
    id = serializers.IntegerField()
    table = serializers.CharField(source="table.name")
    currency = serializers.CharField(source="table.currency.code")
    since = serializers.SerializerMethodField(help_text="For rules that still wait, when they are expected.")
    from_day = serializers.DateField(allow_null=True, help_text="The gaming day that they were saved for.")
    chips = serializers.SerializerMethodField(help_text="What payouts are made in. Empty if not known.")
    minimum = _stored()
    maximum = _stored()
    sign = serializers.SerializerMethodField(help_text="The lines of the table's sign.")

    @extend_schema_field(serializers.DateTimeField)
    def get_since(self, row: TableRules) -> str:
        return serializers.DateTimeField().to_representation(queries.start_of(row))

    def get_chips(self, row: TableRules) -> list[str]:
        return [row.currency.plain(value) for value in queries.paid_in(row)]

    def get_sign(self, row: TableRules) -> list[str]:
        rules = queries.in_force(row)
        return games.sign(rules.game, rules.conditions) if rules else []


class TableRulesFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    upcoming = YesNoFilter(
        method="unfiltered", help_text="True lists those that wait for their gaming day instead."
    )

    def unfiltered(self, rows: QuerySet[TableRules], name: str, value: bool) -> QuerySet[TableRules]:
        """`filter_queryset` applies it, because leaving it out filters too."""
        return rows

    def filter_queryset(self, queryset: QuerySet[TableRules]) -> QuerySet[TableRules]:
        rows: QuerySet[TableRules] = super().filter_queryset(queryset)
        history = queries.RulesHistory(rows & queries.rules_around_later_days())
        upcoming = self.form.cleaned_data.get("upcoming")
        listed = history.upcoming if upcoming else history.begun
        wanted = Q(pk__in=[row.pk for table in history.tables() for _, row in listed(table) if row.from_day])
        return rows.filter(wanted if upcoming else wanted | Q(from_day=None))
