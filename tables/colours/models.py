from django.db import models
from django.db.models import F, Q

from casino.house.kinds import MoneyField, State
from casino.house.models import Currency, Player, Shift
from casino.records.models import Body, Line, Record
from tables.colours.palette import Colour, name_of
from tables.floor.models import Table


class ColourSet(State):
    """A table's colours and their par. Without a row, a roulette table has the usual eight at 200."""

    table = models.OneToOneField(Table, models.PROTECT, primary_key=True, related_name="+")
    colour_codes = models.CharField(max_length=120, blank=True)
    par = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "colour_set"

    def __str__(self) -> str:
        return str(self.table)

    @property
    def colours(self) -> list[str]:
        return self.colour_codes.split()


class ColourLimits(State):
    """The house's amounts for colours in one currency. Without a row they follow its smallest chip."""

    currency = models.OneToOneField(Currency, models.PROTECT, primary_key=True, related_name="+")
    prove_from = MoneyField()
    card_minimum = MoneyField()
    card_first_purchase = MoneyField()

    class Meta:
        db_table = "colour_limits"

    def __str__(self) -> str:
        return str(self.currency)


class Marking(Body):
    """A marker goes up on a colour, or is changed."""

    colour = models.CharField(max_length=12, choices=Colour)
    value = MoneyField("marked at")
    pieces = models.IntegerField("pieces passed out", null=True)
    change = MoneyField("passed out in cash chips", null=True)
    was = MoneyField("was marked at", null=True)
    handed_in = models.IntegerField("pieces handed in", null=True)
    short = models.IntegerField("pieces short", null=True)
    second_marker = models.BooleanField()
    proved = models.BooleanField("a stack was proved")
    dealer = models.CharField(max_length=110)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    follows = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "colour_marking"
        constraints = [models.CheckConstraint(condition=Q(value__gt=0), name="marker_has_a_value")]


class CashIn(Body):
    colour = models.CharField(max_length=12, choices=Colour)
    value = MoneyField("marked at")
    pieces = models.IntegerField("pieces handed in")
    short = models.IntegerField("pieces short")
    owed = MoneyField("left owing")
    proved = models.BooleanField("a stack was proved")
    dealer = models.CharField(max_length=110)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    marking = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="marked by")

    class Meta:
        db_table = "colour_cash_in"
        constraints = [
            models.CheckConstraint(condition=Q(pieces__gte=0, short__gte=0), name="cash_in_is_real")
        ]


class TopUp(Body):
    colour = models.CharField(max_length=12, choices=Colour)
    pieces = models.IntegerField("spare pieces added")
    held = models.IntegerField("the table now has")

    class Meta:
        db_table = "colour_top_up"


class ColourCount(Line):
    """One colour, on an opening or a closing sheet."""

    colour = models.CharField(max_length=12, choices=Colour)
    par = models.IntegerField()
    pieces = models.IntegerField("counted")

    class Meta:
        db_table = "colour_count"
        verbose_name_plural = "colours"
        constraints = [models.UniqueConstraint(fields=["record", "colour"], name="one_line_a_colour")]


class Bank(State):
    """One colour at one table. Without a row it is at par, and has never been marked."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+", db_index=False)
    colour = models.CharField(max_length=12, choices=Colour)
    # Pieces below par.
    missing = models.IntegerField(default=0)
    # Its last marker since the table opened. Triggers forbid deleting that row, so it needs no constraint.
    marking = models.ForeignKey(
        Marking, models.PROTECT, null=True, related_name="+", db_index=False, db_constraint=False
    )
    # Whether that marker is still up.
    in_play = models.BooleanField(default=False)
    # The journal entry of its last count. A void of anything earlier no longer changes `missing`.
    counted = models.BigIntegerField(default=0)

    class Meta:
        db_table = "colour_bank"
        constraints = [
            models.UniqueConstraint(fields=["table", "colour"], name="one_bank"),
            models.CheckConstraint(
                condition=Q(in_play=False) | Q(marking__isnull=False), name="colour_in_play_is_marked"
            ),
        ]

    @property
    def marker(self) -> Marking | None:
        return self.marking if self.in_play else None


class Debt(State):
    """Pieces that were short, which the house owes for until they return."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    shift = models.ForeignKey(Shift, models.PROTECT, related_name="+")
    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    colour = models.CharField(max_length=12, choices=Colour)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    marked_at = MoneyField()
    redeems_at = MoneyField()
    pieces = models.IntegerField()
    outstanding = models.IntegerField()
    # Not its record's: a closing sheet that is corrected becomes void while its colours stay short.
    effect_entry = models.BigIntegerField()
    void_entry = models.BigIntegerField(null=True)

    class Meta:
        db_table = "colour_debt"
        indexes = [models.Index(fields=["table"], condition=Q(outstanding__gt=0), name="colours_owed")]
        constraints = [
            models.CheckConstraint(
                condition=Q(outstanding__gte=0, outstanding__lte=F("pieces")), name="debt_is_real"
            )
        ]

    def __str__(self) -> str:
        return f"{name_of(self.colour)} from {self.table}, short on {self.record}"

    @property
    def owed(self) -> int:
        return self.outstanding * self.redeems_at


class Redemption(Body):
    class Way(models.TextChoices):
        TABLE = "table", "Paid at the table"
        DESK = "desk", "Paid at the cash desk"
        FOUND = "found", "Found, and nothing paid"

    debt = models.ForeignKey(Debt, models.PROTECT, related_name="+", verbose_name="returns")
    way = models.CharField("how", max_length=10, choices=Way)
    pieces = models.IntegerField("pieces returned")
    value = MoneyField("owed for each")
    put_back = models.IntegerField("put back on the table")

    class Meta:
        db_table = "colour_redemption"
        constraints = [models.CheckConstraint(condition=Q(pieces__gt=0), name="something_returns")]
