from django.db import models

from casino.house.kinds import State
from casino.house.models import Player
from casino.house.remarks import RemarkField
from casino.records.models import Body, Record
from casino.records.models.records import MAX_REASON
from tables.logbook.models import MAX_ACCOUNT
from tables.players.models import Bar


class ExclusionForm(Body):
    """The paper on which a player asks to be kept out. The exclusion holds with or without it."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    exclusion = models.ForeignKey(Bar, models.PROTECT, related_name="+")
    remarks = RemarkField(max_length=MAX_REASON, blank=True)

    class Meta:
        db_table = "exclusion_form"


class ReturnInterview(Body):
    class Outcome(models.TextChoices):
        RETURNS = "returns", "They may play again"
        STAYS_OUT = "stays_out", "They stay excluded"

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    new_term = models.ForeignKey(Bar, models.PROTECT, null=True, related_name="+")
    account = RemarkField("what was said", max_length=MAX_ACCOUNT)

    class Meta:
        db_table = "return_interview"


class Conversation(Body):
    class Outcome(models.TextChoices):
        NO_CONCERN = "no_concern", "No cause for concern"
        ADVISED = "advised", "Told where to find help"
        BREAK = "break", "Took a break, or left"
        LIMIT = "limit", "Agreed a limit"
        EXCLUDED = "excluded", "Asked to be excluded"
        DECLINED = "declined", "Would not talk"

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    concern = RemarkField("what led to it", max_length=MAX_REASON)
    account = RemarkField("what was said", max_length=MAX_ACCOUNT, blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome)

    class Meta:
        db_table = "welfare_conversation"


class WatchListing(Body):
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    is_added = models.BooleanField("on the watch list")

    class Meta:
        db_table = "watch_listing"


class BankrollLink(Body):
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    other = models.ForeignKey(Player, models.PROTECT, related_name="+", verbose_name="other player")
    is_added = models.BooleanField("they share a bankroll")

    class Meta:
        db_table = "bankroll_link"


class Mark(State):
    """A player is watched or, with `other`, linked. It stays with the entries that it was put on.

    `Player.is_watched` and `is_linked` are derived from the marks that stand.
    """

    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    other = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    stands = models.BooleanField(default=True)

    class Meta:
        db_table = "player_mark"
        indexes = [models.Index(fields=["player"], condition=models.Q(stands=True), name="standing_marks")]
