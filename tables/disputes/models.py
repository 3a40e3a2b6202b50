from django.db import models
from django.db.models import Q

from casino.house.kinds import MoneyField, State
from casino.house.models import Currency, Player, Staff
from casino.house.remarks import RemarkField
from casino.records.models import Body, Record
from tables.floor.models import Game

MAX_ACCOUNT = 20_000
MAX_REFERENCE = 200


class Kind(models.TextChoices):
    NOT_PAID = "not_paid", "Not paid"
    UNDERPAID = "underpaid", "Paid too little"
    WHOSE_BET = "whose_bet", "Two players claim one bet"
    MISPLACED = "misplaced", "Where a bet was placed"
    CARD_CALL = "card_call", "Whether a card was called"
    OTHERS_BOX = "others_box", "Calling on another's box"
    HAND_READ = "hand_read", "How a hand was read"
    PLAY_TAKEN = "play_taken", "Fold, raise or exchange mistaken"
    MISDEAL = "misdeal", "Misdeal or exposed card"
    RESULT = "result", "The result that was called"
    CHANGE = "change", "Wrong change"
    PACE = "pace", "Game too slow or too fast"
    DEALER = "dealer", "Wants another dealer"
    INSULT = "insult", "Felt insulted"
    OTHER = "other", "Something else"


# The rules can answer these.
ABOUT_A_PAYOUT = frozenset({Kind.NOT_PAID, Kind.UNDERPAID, Kind.HAND_READ})
# These have a second player, who is heard too.
BETWEEN_PLAYERS = frozenset({Kind.WHOSE_BET, Kind.OTHERS_BOX})
_DRAWING = (Kind.CARD_CALL, Kind.OTHERS_BOX)
_POKER = (Kind.HAND_READ, Kind.PLAY_TAKEN, Kind.MISDEAL)
_OWN: dict[str, tuple[Kind, ...]] = {
    Game.ROULETTE: (Kind.MISPLACED,),
    Game.BLACKJACK: _DRAWING,
    Game.PONTOON: _DRAWING,
    Game.CARIBBEAN_STUD: _POKER,
    Game.RUSSIAN_POKER: _POKER,
}


def kinds_at(game: str) -> list[Kind]:
    """The kinds of dispute that can arise at this game."""
    own = _OWN.get(game, (Kind.MISPLACED, Kind.RESULT, Kind.MISDEAL))
    anywhere = (Kind.CHANGE, Kind.PACE, Kind.DEALER, Kind.INSULT, Kind.OTHER)
    return [Kind.NOT_PAID, Kind.UNDERPAID, Kind.WHOSE_BET, *own, *anywhere]


class Level(models.TextChoices):
    """In rising order."""

    INSPECTOR = "inspector", "Inspector"
    PIT_BOSS = "pit_boss", "Pit boss"
    MANAGER = "manager", "Manager"
    REGULATOR = "regulator", "Regulator"


class Stage(models.TextChoices):
    OPEN = "open", "Open"
    SETTLED = "settled", "Settled, to be written up"
    CLOSED = "closed", "Closed"
    VOID = "void", "Void"


class Particulars(Body):
    """What can be given when a dispute is opened, or at any time after."""

    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    player_name = models.CharField("player's name at the time", max_length=160, blank=True)
    dealer = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    dealer_name = models.CharField("dealer's name at the time", max_length=110, blank=True)
    claimed = MoneyField(null=True)
    held = MoneyField("bet held at the back of the table", null=True)
    video = RemarkField("video reference", max_length=MAX_REFERENCE, blank=True)
    player_account = RemarkField("player's account", max_length=MAX_ACCOUNT, blank=True)
    other_account = RemarkField("other player's account", max_length=MAX_ACCOUNT, blank=True)
    staff_account = RemarkField("dealer's account", max_length=MAX_ACCOUNT, blank=True)

    class Meta:
        abstract = True


class Dispute(Particulars):
    kind = models.CharField("about", max_length=20, choices=Kind)
    level = models.CharField("first with", max_length=10, choices=Level)

    class Meta:
        db_table = "dispute"


class DisputeNote(Particulars):
    dispute = models.ForeignKey(Record, models.PROTECT, related_name="+")
    payout_check = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "dispute_note"


class DisputeDecision(Body):
    """Its record's amount is the payment."""

    class Outcome(models.TextChoices):
        UPHELD = "upheld", "Upheld"
        PARTLY = "partly", "Partly upheld"
        REJECTED = "rejected", "Not upheld"
        GOODWILL = "goodwill", "Goodwill"

    class PaidAt(models.TextChoices):
        TABLE = "table", "At the table"
        CASH_DESK = "cash_desk", "At the cash desk"

    class HeldTo(models.TextChoices):
        PLAYER = "player", "To the player"
        OTHER = "other", "To the other player"
        SHARED = "shared", "Shared"
        HOUSE = "house", "To the house"

    dispute = models.ForeignKey(Record, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    level = models.CharField("decided by", max_length=10, choices=Level)
    paid_to = models.CharField(max_length=160, blank=True)
    paid_at = models.CharField("paid", max_length=10, choices=PaidAt, blank=True)
    held_to = models.CharField("held bet", max_length=10, choices=HeldTo, blank=True)
    payout_check = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    # Null where the rules had given no answer to follow.
    by_the_rules = models.BooleanField("follows the rules' answer", null=True)

    class Meta:
        db_table = "dispute_decision"


class DisputeEscalation(Body):
    class Step(models.TextChoices):
        PIT_BOSS = "pit_boss", "Passed to the pit boss"
        MANAGER = "manager", "Passed to a manager"
        REGULATOR = "regulator", "Sent to the regulator"
        ASKED = "asked", "The player asks for the regulator"
        WITHDRAWN = "withdrawn", "The player no longer asks for the regulator"

    dispute = models.ForeignKey(Record, models.PROTECT, related_name="+")
    step = models.CharField(max_length=10, choices=Step)
    reference = models.CharField("regulator's reference", max_length=MAX_REFERENCE, blank=True)

    class Meta:
        db_table = "dispute_escalation"


class DisputeStanding(State):
    """A dispute's present state, kept so that the open ones are found without reading every record."""

    dispute = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, db_index=True)
    level = models.CharField(max_length=10, choices=Level)
    waiting_for = models.CharField(max_length=100, blank=True)
    due_at = models.DateTimeField(null=True)
    held = MoneyField(null=True)

    class Meta:
        db_table = "dispute_standing"


class InspectorLimit(State):
    """The most that an inspector may decide on. Without one, it is the table's maximum bet."""

    currency = models.OneToOneField(Currency, models.PROTECT, related_name="+")
    amount = MoneyField(null=True)

    class Meta:
        db_table = "dispute_limit"


class DisputeTimes(State):
    """How long each step may take before it is overdue."""

    inspector_minutes = models.PositiveIntegerField(default=15)
    pit_boss_minutes = models.PositiveIntegerField(default=60)
    manager_hours = models.PositiveIntegerField(default=24)
    regulator_days = models.PositiveIntegerField(default=30)
    write_up_hours = models.PositiveIntegerField(default=8)

    class Meta:
        db_table = "dispute_times"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_set_of_dispute_times")]
