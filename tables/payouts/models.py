from typing import Any

from django.db import models
from django.db.models import F, Q

from casino.house.kinds import Evidence, MoneyField, State
from casino.house.models import Currency, Staff
from casino.records.models import Body, Line
from tables.floor.models import Table

MAX_TEXT = 200


class Verdict(models.TextChoices):
    CORRECT = "correct", "Correct"
    OVERPAID = "overpaid", "Overpaid"
    UNDERPAID = "underpaid", "Underpaid"
    SETTLED = "settled", "Settled: no payment was given"
    IRREGULAR = "irregular", "Irregular"


class Terms(models.TextChoices):
    PAID = "paid", "Winnings alone"
    RETURNED = "returned", "Winnings and stakes"
    NET = "net", "Net gain or loss"


class GameCopy(models.Model):
    """A game's rules, with the amounts that a house adds to them."""

    # JSON, as `casino.rules.games.to_dict` gives it.
    game = models.TextField(blank=True)
    # One minor unit means that none is set, and the table's float decides.
    smallest_chip = MoneyField(default=1)
    # Roulette's outside limits. Where null, they follow from the table's.
    dozen_minimum = MoneyField(null=True)
    dozen_maximum = MoneyField(null=True)
    even_chance_minimum = MoneyField(null=True)
    even_chance_maximum = MoneyField(null=True)

    class Meta:
        abstract = True

    def copied(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in GameCopy._meta.fields}


class HouseGame(State, GameCopy):
    """The house's own copy of a built-in game, as last saved. Its name and currency never change."""

    name = models.CharField(max_length=30, unique=True)
    based_on = models.CharField(max_length=30)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "house_game"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class GameVersion(Evidence, GameCopy):
    """A house game's rules from a gaming day or, without one, from when they were saved."""

    house_game = models.ForeignKey(HouseGame, models.PROTECT, related_name="+")
    from_day = models.DateField(null=True)

    class Meta:
        db_table = "game_version"
        ordering = ["id"]


class ConfirmedPayTable(Evidence):
    """A manager's confirmation of these odds. `name` is the game in which they were first seen."""

    name = models.CharField(max_length=30)
    family = models.CharField(max_length=30)
    # JSON: each hand and what it pays, highest first.
    odds = models.TextField()
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        db_table = "confirmed_pay_table"
        ordering = ["id"]

    def __str__(self) -> str:
        return f"The pay table of {self.name}"


class TableRules(Evidence, GameCopy):
    """What a table plays from `since` until its next row. `name` is blank for a game without rules here."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    since = models.DateTimeField()
    name = models.CharField(max_length=30, blank=True)
    minimum = MoneyField()
    maximum = MoneyField()
    # The values in its float's par, in minor units, separated by spaces. Where null, its next row has them.
    chips = models.TextField(null=True)
    # The gaming day that it waits for, and that day's cut-over. `queries.start_of` gives its real start.
    from_day = models.DateField(null=True)
    cut_over = models.DateTimeField(null=True)

    class Meta:
        db_table = "table_rules"
        indexes = [
            models.Index(fields=["table", "since"], name="rules_of_a_table"),
            models.Index(
                fields=["table", "from_day"],
                condition=models.Q(from_day__isnull=False),
                name="rules_for_a_later_day",
            ),
        ]
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def currency(self) -> Currency:
        return self.table.currency


class CheckedRound(Body):
    """One player's payout, with the answer that the rules gave at the time."""

    rules = models.ForeignKey(TableRules, models.PROTECT, related_name="+")
    dealer = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    dealer_name = models.CharField("dealer's name at the time", max_length=110)
    result = models.CharField(max_length=MAX_TEXT, blank=True)
    multipliers = models.CharField(max_length=MAX_TEXT, blank=True)
    dealer_cards = models.CharField("dealer's cards", max_length=MAX_TEXT, blank=True)
    terms = models.CharField("counted as", max_length=10, choices=Terms)
    due = MoneyField(null=True)
    recorded = MoneyField("actually paid", null=True)
    returned = MoneyField("returned to the player, with stakes", null=True)
    handed_back = MoneyField(null=True)
    verdict = models.CharField(max_length=10, choices=Verdict)
    slip = models.TextField("likely slip", blank=True)
    notes = models.TextField(blank=True)

    class Meta:
        db_table = "checked_round"
        constraints = [
            models.CheckConstraint(
                name="verdict_follows_the_amounts",
                condition=Q(verdict="irregular", due__isnull=True)
                | Q(verdict="settled", due__isnull=False, recorded__isnull=True)
                | Q(due__isnull=False, recorded__isnull=False)
                & (
                    Q(verdict="correct", recorded=F("due"))
                    | Q(verdict="overpaid", recorded__gt=F("due"))
                    | Q(verdict="underpaid", recorded__lt=F("due"))
                ),
            )
        ]


class CheckedBet(Line):
    bet = models.CharField(max_length=MAX_TEXT, blank=True)
    box = models.CharField(max_length=MAX_TEXT, blank=True)
    cards = models.CharField(max_length=MAX_TEXT, blank=True)
    stake = MoneyField()
    insurance = MoneyField(null=True)
    even_money = models.BooleanField(null=True)
    sevens = MoneyField("Super Sevens", null=True)
    action = models.CharField(max_length=MAX_TEXT, null=True)
    bought = models.CharField(max_length=MAX_TEXT, null=True)

    class Meta:
        db_table = "checked_bet"
        verbose_name_plural = "bets"


class CheckedPart(Line):
    label = models.TextField("part")
    stake = MoneyField()
    odds = models.CharField(max_length=40)
    amount = MoneyField("gain or loss")

    class Meta:
        db_table = "checked_part"
        verbose_name_plural = "in the order of paying"
