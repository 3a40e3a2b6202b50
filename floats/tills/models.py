from django.db import models
from django.db.models import Q

from casino.house.kinds import MoneyField, State
from casino.house.models import Currency, Denomination, Float, Player, Staff
from casino.house.remarks import RemarkField
from casino.records.models import Body, Line, Record
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Account, Kind

MAX_NAME, MAX_REFERENCE, MAX_DETAILS = 30, 60, 200
# How the names of the tills' accounts and the safe's begin.
TILL_ACCOUNTS = "Assets:Tills:"
ACCOUNTS = (TILL_ACCOUNTS, "Assets:Safe:")


class Till(State):
    """A drawer of cash and chips, or the safe. Its name never changes: its accounts are named after it."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    is_safe = models.BooleanField(default=False)
    active = models.BooleanField(default=True)
    # Whose it is, by its last count. Null while it is closed, and always for the safe.
    cashier = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    # The last journal entry in which one of its counts was signed or voided.
    counted_in = models.BigIntegerField(default=0)

    class Meta:
        db_table = "till"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def title(self) -> str:
        return "the safe" if self.is_safe else f"till {self.name}"

    @property
    def cash(self) -> Heading:
        return self._account("Cash", Kind.MONEY)

    @property
    def chips(self) -> Heading:
        """Chips and plaques."""
        return self._account("Chips", Kind.CHIPS)

    def _account(self, part: str, kind: str) -> Heading:
        name, title = (
            ("Safe", "Safe") if self.is_safe else (f"Tills:{chart.word(self.name)}", f"Till {self.name}")
        )
        return Heading(f"Assets:{name}:{part}", f"{title}, {part.lower()}", kind)


class Method(State):
    """A way to pay other than cash. Its name and provider never change."""

    class Kind(models.TextChoices):
        MOBILE_MONEY = "mobile_money", "Mobile money"
        CARD = "card", "Card"
        TRANSFER = "transfer", "Transfer"
        CHEQUE = "cheque", "Cheque"

    name = models.CharField(max_length=MAX_NAME, unique=True)
    kind = models.CharField(max_length=15, choices=Kind)
    # A reference is used once among all the methods of one provider.
    provider = models.CharField(max_length=MAX_NAME)
    # What the house pays the provider, as an exact decimal.
    fee_percent = models.CharField(max_length=25, default="0")
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "payment_method"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def account(self) -> Heading:
        return Heading(f"Assets:Methods:{chart.word(self.name)}", self.name, Kind.MONEY)


class DeskLimits(State):
    """With no row, the managers are asked to set them."""

    currency = models.OneToOneField(Currency, models.PROTECT, related_name="+")
    # A larger sum takes a manager's signature. Null for never.
    manager_above = MoneyField(null=True)
    # A count that is further out than this is an exception.
    tolerance = MoneyField(default=0)

    class Meta:
        db_table = "desk_limits"

    def __str__(self) -> str:
        return str(self.currency)

    @property
    def in_words(self) -> str:
        face, limit = self.currency.face, self.manager_above
        signs = (
            "No amount needs a manager’s signature"
            if limit is None
            else f"A manager signs above {face(limit)}"
        )
        out = f"by more than {face(self.tolerance)}" if self.tolerance else "at all"
        return f"{signs}; a count that is out {out} is an exception."


class OpeningBalance(Body):
    day = models.DateField("from the gaming day")

    class Meta:
        db_table = "opening_balance"


class OpeningLine(Line):
    """What the house holds, or owes."""

    account = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()

    class Meta:
        db_table = "opening_line"
        verbose_name_plural = "balances"


class OpeningFloat(Line):
    """A float at its last count. One that is out of use holds nothing."""

    float = models.ForeignKey(Float, models.PROTECT, related_name="+", db_index=False)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()

    class Meta:
        db_table = "opening_float"
        verbose_name_plural = "floats"


class TillCount(Body):
    """It never holds what was expected, which the cashiers who read it may not know."""

    class Occasion(models.TextChoices):
        OPEN = "open", "Opening"
        HANDOVER = "handover", "Handover"
        CHECK = "check", "Check"
        CLOSE = "close", "Closing"

    till = models.ForeignKey(Till, models.PROTECT, related_name="+")
    occasion = models.CharField(max_length=10, choices=Occasion)
    day = models.DateField("for the gaming day")
    # Who answers for any difference, and who has the till afterwards.
    outgoing = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", verbose_name="held by")
    incoming = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", verbose_name="taken by")

    class Meta:
        db_table = "till_count"
        indexes = [
            models.Index(fields=["till", "record"], name="counts_of_a_till"),
            models.Index(fields=["day"], name="till_count_day"),
        ]

    @property
    def changes_holder(self) -> bool:
        return self.incoming_id != self.outgoing_id


class CountedTotal(Line):
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    notes = MoneyField()
    coins = MoneyField()
    chips = MoneyField()
    plaques = MoneyField()
    total = MoneyField()

    class Meta:
        db_table = "till_total"
        verbose_name_plural = "counted"


class CountedPieces(Line):
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Denomination.Kind)
    value = MoneyField()
    pieces = models.PositiveIntegerField()

    class Meta:
        db_table = "till_pieces"
        verbose_name_plural = "by value"


class Payment(Line):
    """Where and how a form's money crossed the desk. A form between two tills has one for each."""

    # Null where no till had a part in it, or the books were not open.
    till = models.ForeignKey(Till, models.PROTECT, null=True, related_name="+", db_index=False)
    day = models.DateField("gaming day")
    method = models.ForeignKey(Method, models.PROTECT, null=True, related_name="+", db_index=False)
    reference = models.CharField(max_length=MAX_REFERENCE, blank=True)
    fee = MoneyField(null=True)
    # True where somebody named the till. Null where it follows from who held which.
    till_chosen = models.BooleanField(null=True)

    class Meta:
        db_table = "desk_till_payment"
        verbose_name_plural = "at the cash desk"
        indexes = [
            models.Index(fields=["reference"], condition=Q(method__isnull=False), name="method_references")
        ]


class Allocation(Line):
    """Which of a person's merged entries a sum is taken from, so that parting them leaves none below zero."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    amount = MoneyField()

    class Meta:
        db_table = "player_allocation"


class PlayerMoney(Body):
    """Front money deposited or withdrawn, or a debt settled."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    in_chips = models.BooleanField("in chips or plaques")

    class Meta:
        db_table = "player_money"


class CurrencyExchange(Body):
    """Its record's amount is what the desk received."""

    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # Of `paid`.
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", verbose_name="paid in")
    paid = MoneyField()
    # The signed rates that it was worked out at. Blank for the reporting currency.
    bought_at = models.CharField(max_length=25, blank=True)
    sold_at = models.CharField(max_length=25, blank=True)

    class Meta:
        db_table = "currency_exchange"


class Voucher(Body):
    """One sum from one account to another."""

    kind = models.CharField("for", max_length=20, blank=True)
    paid_from = models.CharField(max_length=MAX_NAME, blank=True)
    paid_into = models.CharField(max_length=MAX_NAME, blank=True)
    in_chips = models.BooleanField("in chips or plaques")
    details = RemarkField(max_length=MAX_DETAILS, blank=True)
    debit = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    credit = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "voucher"
        indexes = [
            models.Index(fields=["paid_from"], name="voucher_paid_from"),
            models.Index(fields=["paid_into"], name="voucher_paid_into"),
        ]


class PaymentFailure(Body):
    payment = models.ForeignKey(Record, models.PROTECT, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    method = models.ForeignKey(Method, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "payment_failure"


class Counterfeit(Body):
    """Its record's amount is their face value."""

    was_accepted = models.BooleanField("the till had paid for them")
    details = RemarkField("serial numbers, and who had them", max_length=MAX_DETAILS, blank=True)

    class Meta:
        db_table = "counterfeit"


class FloatMakeUp(Body):
    float = models.ForeignKey(Float, models.PROTECT, related_name="+")
    is_broken_up = models.BooleanField("broken up")

    class Meta:
        db_table = "float_make_up"
