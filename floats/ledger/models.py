from django.db import models
from django.db.models import F, Q

from casino.house import rows
from casino.house.kinds import Evidence, MoneyField, State
from casino.house.models import Currency, Player, Staff
from casino.records.models import Record
from casino.records.moments import Moment


class Kind(models.TextChoices):
    """What an account is for. Each kind but money is a line of the daily proof, in this order."""

    WIN = "win", "Win"
    ADJUSTMENTS = "adjustments", "Adjustments"
    ANTES = "antes", "Antes"
    TIPS = "tips", "Tips held"
    CHIPS = "chips", "Chips outstanding"
    FRONT_MONEY = "front_money", "Front money"
    OWED = "owed", "Sums owed by players"
    REVENUE = "revenue", "Other revenue"
    FOUND = "found", "Found money"
    EXPENSES = "expenses", "Expenses"
    FEES = "fees", "Fees"
    COUNTERFEITS = "counterfeits", "Counterfeits"
    TAX = "tax", "Tax paid"
    OWNERS = "owners", "Owners’ money"
    OPENING = "opening", "From before the books"
    EXCHANGE = "exchange", "Currency exchanged"
    OVER_SHORT = "over_short", "Over or short"
    MONEY = "money", "Change in money"


class Books(State):
    """There is no row until an opening balance is in effect."""

    opening = models.ForeignKey(Record, models.PROTECT, related_name="+")
    first_day = models.DateField()
    # When the tills were counted for the opening balance, and the entries that wrote and signed it.
    counted_at = models.DateTimeField()
    counted_in = models.BigIntegerField()
    opened_in = models.BigIntegerField()
    # Whether there is any `Redating`, which saves every posting a query.
    is_redated = models.BooleanField(default=False)

    class Meta:
        db_table = "books"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_set_of_books")]

    @classmethod
    def find(cls) -> "Books | None":
        return next(iter(rows.where(cls)), None)

    @property
    def moment(self) -> Moment:
        return Moment(self.counted_at, self.counted_in)


class Account(State):
    """One currency of an account in the chart. It is added when it is first used."""

    name = models.CharField(max_length=80)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    title = models.CharField(max_length=80)
    kind = models.CharField(max_length=15, choices=Kind)
    # Debits less credits, so that no page has to add up the whole history.
    balance = MoneyField()

    class Meta:
        db_table = "ledger_account"
        constraints = [models.UniqueConstraint(fields=["name", "currency"], name="one_account")]

    def __str__(self) -> str:
        return self.name


class Transfer(Evidence):
    """One row always balances. A transfer is undone by another with its accounts the other way round."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    # The other form that voided, corrected or restated it.
    cause = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    day = models.DateField(db_index=True)
    debit = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    credit = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()
    # The `Moment` at which the money moved, which says which count of a till it comes before.
    moved_at = models.DateTimeField()
    moved_in = models.BigIntegerField()
    entered_at = models.DateTimeField(null=True)
    # Whose front money or debt it is, and whose over or short.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    cashier = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "transfer"
        indexes = [
            models.Index(fields=["entry"], name="transfer_entry"),
            # It holds all that players' balances are added up from.
            models.Index(
                fields=["player", "debit", "credit", "amount"],
                condition=Q(player__isnull=False),
                name="transfer_player_amounts",
            ),
            models.Index(
                fields=["player", "id"], condition=Q(player__isnull=False), name="transfers_of_a_player"
            ),
            models.Index(
                fields=["player", "day"], condition=Q(player__isnull=False), name="days_of_a_player"
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0) & ~Q(debit=F("credit")), name="transfer_is_real")
        ]

    @property
    def moment(self) -> Moment:
        return Moment(self.moved_at, self.moved_in, self.entered_at)


class Redating(Evidence):
    """A gaming day was given its true date. What had been posted to the wrong one goes with it."""

    was = models.DateField()
    now = models.DateField()

    class Meta:
        db_table = "ledger_redating"


class AccountCode(State):
    """The house's own code for an account and all below it, in one currency or in every one."""

    account = models.CharField(max_length=80)
    currency = models.ForeignKey(Currency, models.PROTECT, null=True, related_name="+", db_index=False)
    code = models.CharField(max_length=30, blank=True)

    class Meta:
        db_table = "account_code"

    def __str__(self) -> str:
        return f"{self.account} in {self.currency}" if self.currency else self.account
