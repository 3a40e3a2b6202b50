from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from casino.house.kinds import MoneyField, Working
from casino.house.models import Currency, Shift, Staff
from casino.records.models import Body, Record
from tables.floor.models import Table
from tables.payouts.models import Terms

MAX_TEXT = 200
# A log's columns that are kept as they were written, in the order in which a round is read out.
QUOTED = (
    "round",
    "player",
    "box",
    "bet",
    "stake",
    "result",
    "multipliers",
    "cards",
    "dealer_cards",
    "insurance",
)
# Kept in the same way, but null where the log does not give them.
QUOTED_IF_GIVEN = ("sevens", "action", "bought")


class Kind(models.TextChoices):
    OVERPAID = "overpaid", "Overpaid"
    UNDERPAID = "underpaid", "Underpaid"
    IRREGULAR = "irregular", "Irregular"
    UNREADABLE = "unreadable", "Unreadable"
    # Only as a later reading of a bet that had a finding.
    CORRECT = "correct", "Correct"


class RoundLog(Working):
    """An uploaded log, and how far its audit has got."""

    class Stage(models.TextChoices):
        QUEUED = "queued", "Queued"
        AUDITING = "auditing", "Auditing"
        AUDITED = "audited", "Audited"
        FAILED = "failed", "Failed"

    class DateOrder(models.TextChoices):
        DAY_FIRST = "day_first", "Day first"
        MONTH_FIRST = "month_first", "Month first"

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    size = models.IntegerField()
    # For rows that give no table, or no date.
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    day = models.DateField(null=True)
    date_order = models.CharField(max_length=12, choices=DateOrder, blank=True)
    # The other choices for reading its file.
    choices = models.JSONField(default=dict)
    # How its last audit read the file, as labels and texts.
    how_read = models.JSONField(default=list)
    uploaded_by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField()

    stage = models.CharField(max_length=10, choices=Stage, default=Stage.QUEUED, db_index=True)
    # The token of the run that is auditing it, and that run's last heartbeat.
    run = models.CharField(max_length=32, blank=True)
    alive_at = models.DateTimeField(null=True)
    attempts = models.IntegerField(default=0)
    percent = models.IntegerField(default=0)
    # Rows by verdict, once audited.
    counts = models.JSONField(null=True)
    left_out = models.IntegerField(default=0)
    notes = models.JSONField(default=list)
    failure = models.TextField(blank=True)
    # The tables and days that it has rounds of. Null until it has been compared with the logs before it.
    covers = models.JSONField(null=True)
    # Its lines that surveillance has separated from the bets of earlier logs.
    apart = models.JSONField(null=True)

    class Meta:
        db_table = "round_log"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("round-log", args=[self.pk])

    @property
    def all_choices(self) -> dict[str, Any]:
        return {**self.choices, "date_order": self.date_order}

    @property
    def is_running(self) -> bool:
        return self.stage in (self.Stage.QUEUED, self.Stage.AUDITING)

    @property
    def is_overdue(self) -> bool:
        waited = timezone.now() - (self.alive_at or self.uploaded_at)
        return self.is_running and waited > timedelta(minutes=2)

    @property
    def rows(self) -> int | None:
        return None if self.counts is None else sum(self.counts.values())


class LogFile(Working):
    """A table of its own, so that listing logs and saving progress never load the bytes."""

    log = models.OneToOneField(RoundLog, models.CASCADE, primary_key=True, related_name="file")
    content = models.BinaryField()

    class Meta:
        db_table = "round_log_file"


def _text(name: str | None = None) -> "models.CharField[str, str]":
    return models.CharField(name, max_length=MAX_TEXT, blank=True)


class FoundRow(models.Model):
    """A row of a log and what was found of it. A decision copies all of this from its finding."""

    verdict = models.CharField(max_length=10, choices=Kind)
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    day = models.DateField("gaming day", null=True, db_index=True)
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="+")
    played_at = models.DateTimeField("played", null=True)
    dealer = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="staff member"
    )
    dealer_name = _text("dealer")
    game = _text()
    round = _text()
    player = _text()
    box = _text()
    bet = _text()
    stake = _text()
    result = _text()
    multipliers = _text()
    cards = _text()
    dealer_cards = _text("dealer's cards")
    insurance = _text()
    sevens = models.CharField("Super Sevens", max_length=MAX_TEXT, null=True)
    action = models.CharField(max_length=MAX_TEXT, null=True)
    bought = models.CharField(max_length=MAX_TEXT, null=True)
    terms = models.CharField("counted as", max_length=10, choices=Terms, blank=True)
    due = MoneyField(null=True)
    recorded = MoneyField(null=True)
    explanation = models.TextField(blank=True)
    slip = models.TextField("likely slip", blank=True)
    line = models.IntegerField()
    cell = models.CharField(max_length=20, blank=True)

    class Meta:
        abstract = True

    @property
    def difference(self) -> int | None:
        """What the player got beyond what was due."""
        return None if self.due is None or self.recorded is None else self.recorded - self.due

    @property
    def play(self) -> str:
        """`10 on 17, result 17`, or `25 on Ah Td against 9c 8d`."""
        on = self.bet or self.cards
        parts = [
            " on ".join(filter(None, [self.stake, on])),
            self.dealer_cards and f" against {self.dealer_cards}",
            self.result and f", result {self.result}",
            self.multipliers and f" ({self.multipliers})",
            self.insurance and f", insurance {self.insurance}",
            self.sevens and f", Super Sevens {self.sevens}",
            self.action and f", {self.action}",
            self.bought and f", bought {self.bought}",
        ]
        return "".join(filter(None, parts)).lstrip(", ")


class Finding(Working, FoundRow):
    class Status(models.TextChoices):
        WAITING = "waiting", "Waiting"
        CONFIRMED = "confirmed", "Confirmed"
        DISMISSED = "dismissed", "Dismissed"
        REPEAT = "repeat", "Waiting in another log"
        REPLACED = "replaced", "Replaced by a later reading"
        CLEARED = "cleared", "Now correct"

    log = models.ForeignKey(RoundLog, models.CASCADE, related_name="findings")
    currency = models.ForeignKey(Currency, models.PROTECT, null=True, related_name="+")
    # Equal for rows with the same table, day, bet and error, however the log writes them.
    likeness = models.CharField(max_length=64, db_index=True)
    # Shared by the rows of different logs that are one and the same bet, which counts once.
    identity = models.CharField(max_length=32, db_index=True)
    caution = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    decision = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "finding"
        constraints = [
            models.UniqueConstraint(fields=["log", "line", "likeness"], name="one_finding_a_row"),
            models.UniqueConstraint(
                fields=["identity"], condition=Q(status="waiting"), name="a_bet_waits_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Line {self.line} of {self.log}"

    @property
    def in_words(self) -> str:
        """`underpaid by USD 180.00`."""
        currency, difference = self.currency, self.difference
        by = f" by {currency} {currency.show(abs(difference))}" if currency and difference else ""
        return f"{self.verdict}{by}"


class Decision(Body, FoundRow):
    class Outcome(models.TextChoices):
        CONFIRMED = "confirmed", "Confirmed"
        DISMISSED = "dismissed", "Dismissed"

    outcome = models.CharField(max_length=10, choices=Outcome)
    log_name = models.CharField("log", max_length=100)
    log_digest = models.CharField("SHA-256 of the log", max_length=64)

    class Meta:
        db_table = "audit_decision"
        constraints = [
            models.CheckConstraint(
                name="a_confirmed_error_is_whole",
                condition=Q(outcome="dismissed")
                | Q(table__isnull=False, day__isnull=False)
                & (
                    Q(verdict__in=["irregular", "correct"])
                    | Q(due__isnull=False, recorded__isnull=False)
                    & (
                        Q(verdict="overpaid", recorded__gt=F("due"))
                        | Q(verdict="underpaid", recorded__lt=F("due"))
                    )
                ),
            )
        ]
