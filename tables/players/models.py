from functools import partial
from typing import cast

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import ngettext

from casino.house.kinds import Evidence, MoneyField, State, Working
from casino.house.models import Currency, Player, long_date
from casino.house.queries import clock_day
from casino.house.remarks import LongRemarkField, RemarkField
from casino.records.models import Body, Line, Record
from casino.records.models.records import MAX_REASON
from tables.floor.models import Game, Seat
from tables.players.cash_rules import CASH, OTHERS, Action, Rule, Window


class PlayerChange(Evidence):
    """A line of a player's history. It keeps the earlier name and merge, for finished reports."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    by_name = models.CharField(max_length=110)
    text = LongRemarkField()
    was_called = models.CharField(max_length=200)
    was_merged_into = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "player_change"
        indexes = [models.Index(fields=["entry"], name="player_change_entry")]


class Merge(State):
    """Two entries are one person. `Player.merged_into` is derived from the merges that stand."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    into = models.ForeignKey(Player, models.PROTECT, related_name="+")
    stands = models.BooleanField(default=True)

    class Meta:
        db_table = "player_merge"
        constraints = [
            models.UniqueConstraint(fields=["player"], condition=models.Q(stands=True), name="one_merge")
        ]


class Bar(State):
    """It stays with the entry that it was put on. `Player.bar` is derived from the bars that stand."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=15, choices=Player.Bar)
    until = models.DateField(null=True)
    stands = models.BooleanField(default=True)
    # A self-exclusion holds after its last day, until a return interview. Null if it ran out before 0.11.
    outlasts_term = models.BooleanField(null=True)

    class Meta:
        db_table = "player_bar"

    def __str__(self) -> str:
        length = f"until {long_date(self.until)}" if self.until else "with no end"
        return f"{self.get_kind_display()} {length}"


class ExclusionVoid(Body):
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    exclusion = models.ForeignKey(Bar, models.PROTECT, related_name="+", verbose_name="entered in error")

    class Meta:
        db_table = "exclusion_void"


class Identity(Working):
    FOR_A_REPORT = ("full_name", "born", "address", "document", "document_number")

    player = models.OneToOneField(Player, models.PROTECT, related_name="+")
    full_name = models.CharField(max_length=120)
    born = models.DateField("date of birth", null=True)
    address = models.CharField(max_length=300, blank=True)
    document = models.CharField(max_length=80)
    document_number = models.CharField(max_length=40)
    tax_number = models.CharField(max_length=40, blank=True)
    occupation = models.CharField(max_length=80, blank=True)
    expires = models.DateField("document’s expiry", null=True)
    source_of_funds = models.CharField(max_length=300, blank=True, default="", db_default="")
    # The last day on which they cannot be erased.
    keep_until = models.DateField(null=True)
    taken_at = models.DateTimeField()
    taken_by = models.CharField(max_length=110)

    class Meta:
        db_table = "player_identity"

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires < clock_day(timezone.now())


class Photo(Working):
    """A picture drawn again as a JPEG. Unlike a form's file, it is not in the journal, and can be erased."""

    class Kind(models.TextChoices):
        FACE = "face", "Their face"
        DOCUMENT = "document", "Their identity document"

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    taken_at = models.DateTimeField()
    taken_by = models.CharField(max_length=110)
    content = models.BinaryField()

    class Meta:
        db_table = "player_photo"

    def __str__(self) -> str:
        return f"Photo of {self.get_kind_display().lower()}"

    def get_absolute_url(self) -> str:
        return reverse("player-photo", args=[self.pk])


class Seating(Body):
    """A player sits down. Its record's amount is the chips that they brought."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    seat = models.ForeignKey(Seat, models.PROTECT, related_name="+", verbose_name="at the table")

    class Meta:
        db_table = "seating"
        indexes = [models.Index(fields=["player", "record"], name="seatings_of_a_player")]


class Rating(Body):
    """Its record's amount is the chips out. Buy-ins are read from the clicker, so corrections count."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    game = models.CharField(max_length=30, choices=Game)
    minutes = models.PositiveIntegerField("minutes played")
    chips_in = MoneyField("chips brought")
    average_bet = MoneyField(null=True)
    rounds = models.PositiveIntegerField(null=True)
    # Null where the rounds were counted.
    pace = models.PositiveIntegerField("rounds an hour, assumed", null=True)
    edge = models.CharField("house edge, %", max_length=12, blank=True)
    theoretical_win = MoneyField(null=True)
    remark = models.TextField("no theoretical win", blank=True)

    class Meta:
        db_table = "rating"
        indexes = [models.Index(fields=["player", "record"], name="ratings_of_a_player")]


class RatedSeat(Line):
    """A stay that a rating closes. There are two where two entries at one table proved to be one person."""

    seat = models.ForeignKey(Seat, models.PROTECT, related_name="+")

    class Meta:
        db_table = "rated_seat"


class DeskDeal(Body):
    """Chips cashed, or bought, at the cash desk."""

    class Means(models.TextChoices):
        CASH = "cash", "Cash"
        OTHER = "other", "Cheque or transfer"
        METHOD = "method", "A method of payment"

    # Null for a small one that nobody is named for.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    means = models.CharField("paid in", max_length=10, choices=Means)
    cash_day = models.DateField("player's day", db_index=True)

    class Meta:
        db_table = "desk_deal"
        indexes = [models.Index(fields=["player", "record"], name="deals_of_a_player")]


class DeskMovement(Line):
    """A sum for the cash log on any other desk form: front money, an exchange, a method's payment."""

    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    cash_day = models.DateField(db_index=True)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()
    is_out = models.BooleanField()
    # Blank for cash.
    method = models.CharField(max_length=30, blank=True)

    class Meta:
        db_table = "desk_movement"
        indexes = [models.Index(fields=["player", "record"], name="movements_of_a_player")]


class DeskPayment(Evidence):
    """Who was paid in cash on another procedure's record, such as a dispute. Its latest row counts."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    # Null where nobody is named.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    cash_day = models.DateField("player's day", db_index=True)
    at = models.DateTimeField()
    by_name = models.CharField(max_length=110)

    class Meta:
        db_table = "desk_payment"


class Filing(Body):
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    cash_day = models.DateField("player's day", db_index=True)
    cash_in = MoneyField("cash in, as reported")
    cash_out = MoneyField("cash out, as reported")
    reference = models.CharField(max_length=80)
    also = models.TextField("also reported", null=True)

    class Meta:
        db_table = "cash_filing"


class Flag(State):
    """Saves adding up all history to find the reports due. `review_flags` keeps it up to date."""

    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # Where nobody is named: the record that the cash was first entered on, even after a correction.
    record = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    cash_day = models.DateField()
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    is_up = models.BooleanField()
    is_due = models.BooleanField(db_index=True)

    class Meta:
        db_table = "cash_flag"
        constraints = [models.UniqueConstraint(fields=["player", "cash_day", "currency"], name="one_flag")]


class Thresholds(Evidence):
    """A currency's thresholds from a day on. Earlier days keep theirs. Null switches a threshold off."""

    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    since = models.DateField()
    log_from = MoneyField()
    flag_above = MoneyField(null=True)
    large_from = MoneyField(null=True)
    days_to_file = models.PositiveSmallIntegerField(null=True)
    # Other currencies count towards its figures, at their book rates. Null in a row from before 0.11.
    converts = models.BooleanField(null=True)

    class Meta:
        db_table = "cash_thresholds"

    def __str__(self) -> str:
        return str(self.currency)

    @property
    def in_words(self) -> str:
        face, days = self.currency.face, self.days_to_file
        parts = [
            f"Logged from {face(self.log_from)}" if self.log_from else "All cash is logged",
            "nothing is flagged" if self.flag_above is None else f"flagged above {face(self.flag_above)}",
            "" if days is None else ngettext("%d day to file", "%d days to file", days) % days,
            "" if self.large_from is None else f"a large player from {face(self.large_from)}",
        ]
        return f"{'; '.join(filter(None, parts))}."

    @property
    def rules(self) -> list[Rule]:
        """They log and report, and never identify."""
        rule = partial(Rule, window=Window.DAY, currency=self.currency, converts=bool(self.converts))
        found = [rule(Action.LOG, self.log_from, methods=(each,)) for each in (CASH, OTHERS) if self.log_from]
        if self.flag_above is not None:
            found.append(rule(Action.REPORT, self.flag_above, at_least=False, days_to_file=self.days_to_file))
        return found


class CashRule(Body):
    """A rule that the house has added to its thresholds. Its record's amount is its figure."""

    action = models.CharField(max_length=10, choices=Action)
    at_least = models.BooleanField("the figure itself counts")
    window = models.CharField("added up over", max_length=12, choices=Window)
    # One to a line.
    methods = models.TextField("methods counted")
    chips_only = models.BooleanField("only chips and front money count")
    days_to_file = models.PositiveSmallIntegerField(null=True)
    since = models.DateField("from the gaming day")
    starting_set = models.CharField(max_length=40, blank=True)
    source = RemarkField(max_length=MAX_REASON, blank=True)

    class Meta:
        db_table = "cash_rule"

    @property
    def rule(self) -> Rule:
        return Rule(
            Action(self.action),
            cast(int, self.record.amount),
            currency=cast(Currency, self.record.currency),
            window=Window(self.window),
            at_least=self.at_least,
            methods=tuple(self.methods.split("\n")),
            chips_only=self.chips_only,
            days_to_file=self.days_to_file,
        )


class CashRuleEnd(Body):
    rule = models.OneToOneField(Record, models.PROTECT, related_name="+")
    since = models.DateField("no longer applies from")

    class Meta:
        db_table = "cash_rule_end"


class Pace(State):
    game = models.CharField(max_length=30, choices=Game, unique=True)
    rounds_an_hour = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "game_pace"

    def __str__(self) -> str:
        return f"{self.get_game_display()}, {self.rounds_an_hour} rounds an hour"
