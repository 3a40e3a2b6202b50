from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from casino.house.kinds import Evidence, MoneyField, State
from casino.house.models import Currency, Day, Float, House, Player, Shift, Staff
from casino.records.models import Body, Record


class Game(models.TextChoices):
    ROULETTE = "roulette", "Roulette"
    BLACKJACK = "blackjack", "Blackjack"
    PONTOON = "pontoon", "Pontoon"
    CARIBBEAN_STUD = "caribbean-stud", "Caribbean Stud"
    RUSSIAN_POKER = "russian-poker", "Russian Poker"
    OTHER = "other", "Other game"


class Phase(models.TextChoices):
    CLOSED = "closed", "Closed"
    OPENING = "opening", "Opening"
    OPEN = "open", "Open"
    COUNTING = "counting", "Shift count"
    CLOSING = "closing", "Closing"


IN_PLAY = (Phase.OPEN, Phase.COUNTING, Phase.CLOSING)


class Pit(State):
    """Its name never changes. Its shift changes when someone hands over, never by the clock."""

    name = models.CharField(max_length=30, unique=True)
    active = models.BooleanField(default=True)
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="+")
    # When it was handed over into that shift. Null if the day began there.
    handed_over_at = models.DateTimeField(null=True)
    boss = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "pit"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Table(State):
    """Its name and currency never change, because its records are read by them."""

    name = models.CharField(max_length=20, unique=True)
    pit = models.ForeignKey(Pit, models.PROTECT, related_name="tables")
    game = models.CharField(max_length=30, choices=Game)
    # The name of the built-in or house game that it plays. Blank for any other game.
    rules = models.CharField(max_length=30, blank=True)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    minimum = MoneyField()
    maximum = MoneyField()
    tip_box = models.BooleanField(default=True)
    has_wheel = models.BooleanField(default=False)
    # Packs of cards in its pouch. None are dealt where this is 0.
    packs = models.PositiveSmallIntegerField(default=0)
    home_float = models.ForeignKey(Float, models.PROTECT, null=True, related_name="+")
    active = models.BooleanField(default=True)

    phase = models.CharField(max_length=10, choices=Phase, default=Phase.CLOSED)
    lid_locked = models.BooleanField(default=False)
    # The period in progress or, once the table has closed, its last.
    period = models.ForeignKey("Period", models.PROTECT, null=True, related_name="+")
    box = models.ForeignKey("Box", models.PROTECT, null=True, related_name="+")
    float = models.OneToOneField(Float, models.PROTECT, null=True, related_name="table")
    dealer = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    inspector = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "gaming_table"
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(minimum__gt=0, maximum__gte=models.F("minimum")), name="limits_are_in_order"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def in_play(self) -> bool:
        return self.phase in IN_PLAY


class Period(Evidence):
    """From one count of a table to the next. It counts for results once its first count is in effect."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    shift = models.ForeignKey(Shift, models.PROTECT, related_name="+")
    pit = models.ForeignKey(Pit, models.PROTECT, related_name="+")
    float = models.ForeignKey(Float, models.PROTECT, related_name="+")
    game = models.CharField(max_length=30, choices=Game)
    minimum = MoneyField()
    maximum = MoneyField()
    started_at = models.DateTimeField()
    # Set only on a period that was entered from paper after the next had begun. Others follow in id order.
    followed_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "period"

    def __str__(self) -> str:
        return f"{self.table} {self.shift}"


class DropBox(State):
    """A numbered box. `table` is where it is proposed; it may go on any."""

    number = models.CharField(max_length=30, unique=True)
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "drop_box"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.number


class Box(State):
    """One use of a drop box: from going on a table, within one day, until it has been counted."""

    class Stage(models.TextChoices):
        ON_TABLE = "on_table", "On the table"
        WAITING = "waiting", "Waiting for the count"
        COUNTING = "counting", "Count being signed"
        COUNTED = "counted", "Counted"

    drop_box = models.ForeignKey(DropBox, models.PROTECT, related_name="uses")
    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    day = models.ForeignKey(Day, models.PROTECT, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, db_index=True)

    class Meta:
        db_table = "box"
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["drop_box"], condition=~Q(stage="counted"), name="one_use_of_a_box"
            )
        ]

    def __str__(self) -> str:
        return self.drop_box.number


class CoverQuerySet(models.QuerySet["Cover"]):
    def standing(self, as_of: int | None = None) -> Self:
        written = Q() if as_of is None else Q(entry__lte=as_of)
        return self.filter(written).exclude(Exists(Cover.objects.filter(written, replaces=OuterRef("pk"))))


class Cover(Evidence):
    """A box was on the table for all or part of a period."""

    box = models.ForeignKey(Box, models.PROTECT, related_name="covers")
    period = models.ForeignKey(Period, models.PROTECT, related_name="covers")
    since = models.DateTimeField()
    # The cover that a record from paper, entered later, has shown to be wrong.
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    objects = CoverQuerySet.as_manager()

    class Meta:
        db_table = "cover"
        ordering = ["id"]


class Seat(State):
    """One stay of a player at a table. It gathers their buy-ins until a rating says what they left with."""

    class Stage(models.TextChoices):
        PLAYING = "playing", "At the table"
        LEFT = "left", "Left, not rated"
        RATED = "rated", "Rated"
        # Its only buy-ins were struck out.
        EMPTY = "empty", "Never there"

    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, db_index=True)
    since = models.DateTimeField()
    # When the player was last seen or, once they have left, when they left.
    until = models.DateTimeField()
    # The chips that they sat down with. Null where the stay is known only from its buy-ins.
    chips_in = MoneyField(null=True)
    # The journal entry that began it, which orders stays whatever the clock said. Null for one added late.
    begun_entry = models.BigIntegerField(null=True)

    class Meta:
        db_table = "seat"
        indexes = [models.Index(fields=["since"], name="seats_by_time")]

    def __str__(self) -> str:
        return f"From {timezone.localtime(self.since, House.get().zone):%H:%M}"


class Click(Body):
    class Kind(models.TextChoices):
        CASH = "cash", "Cash"
        PLAQUES = "plaques", "Plaques"

    kind = models.CharField("dropped", max_length=10, choices=Kind)
    box = models.ForeignKey(Box, models.PROTECT, related_name="+", verbose_name="drop box")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="+", verbose_name="at the table")
    # By the clock, whichever day the table is in. A correction keeps the day of what it corrects.
    cash_day = models.DateField("player's day", null=True, db_index=True)

    class Meta:
        db_table = "click"
        indexes = [
            models.Index(
                fields=["player", "record"],
                condition=models.Q(player__isnull=False),
                name="clicks_of_a_player",
            ),
            models.Index(
                fields=["player", "cash_day"],
                condition=models.Q(player__isnull=False),
                name="days_of_a_players_clicks",
            ),
        ]


class Lid(Body):
    locked = models.BooleanField()

    class Meta:
        db_table = "lid"


class BoxChange(Body):
    taken_off = models.ForeignKey(Box, models.PROTECT, related_name="+")
    put_on = models.CharField(max_length=30)

    class Meta:
        db_table = "box_change"


class Posting(Evidence):
    """Who is at a table from this moment until its next posting."""

    class Source(models.TextChoices):
        OPENING = "opening", "Opening sheet"
        BREAK_LIST = "break_list", "Break list"
        HAND = "hand", "By hand"
        CLOSING = "closing", "Closing sheet"

    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    since = models.DateTimeField(db_index=True)
    source = models.CharField(max_length=10, choices=Source)
    dealer = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    inspector = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    chipper = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "posting"


class AdjustmentMove(Evidence):
    """Moves a desk payment, or a shortage or return of colour chips, to another shift. The latest stands."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    shift = models.ForeignKey(Shift, models.PROTECT, related_name="+")
    cause = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "dispute_adjustment_move"
