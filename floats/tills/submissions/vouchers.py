"""The safe, the bank, expenses, other money in and out, counterfeits, and making a float up."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rest_framework import serializers

from casino.house.models import Denomination, Staff
from casino.records.issuing import check_unclaimed
from casino.records.models import Record
from casino.web.fields import CurrencyField, FloatField, PiecesField, ReasonField, RecordField
from casino.web.staleness import Given, Watched, latest
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import up_to_par
from floats.ledger import chart
from floats.ledger.queries import balance_of
from floats.tills.models import MAX_DETAILS, MAX_NAME, FloatMakeUp
from floats.tills.operations import vouchers
from floats.tills.operations.vouchers import EXPENSES, MONEY_IN, MONEY_OUT, Purpose
from floats.tills.queries.tills import drawers, places, till_of, tills_in_use
from floats.tills.serializers import TillField
from floats.tills.submissions.base import DeskSubmission, SumInput, not_asked

# A night's takings may be many times the largest float.
LARGE = up_to_par(20)


def _place(label: str, *, required: bool = False) -> serializers.CharField:
    return serializers.CharField(label=label, max_length=MAX_NAME, required=required)


def _kind(purposes: Mapping[str, Purpose]) -> serializers.ChoiceField:
    return serializers.ChoiceField([(code, each.label) for code, each in purposes.items()], label="For")


def _in_chips() -> serializers.BooleanField:
    return serializers.BooleanField(label="In chips or plaques", required=False)


class VoucherSubmission(DeskSubmission):
    button = "Go on to sign"
    # The field that starts at the author's own till.
    own_end: ClassVar[str] = "paid_from"

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        offered = [(place.name, place.name) for place in places(tills_in_use())]
        return PageOptions(
            choices={"paid_from": offered, "paid_into": offered},
            initial={self.own_end: (till_of(staff) or drawers()[0]).name},
        )


class TransferSubmission(VoucherSubmission):
    """Move cash or chips between two places. Each is a till's name, `Safe`, `Bank` or a method's name."""

    code, path, title = "money-transfer", "money-transfers", "Safe, bank or another till"
    operation = vouchers.transfer_money
    usual = {"amount": LARGE}

    class Input(SumInput):
        paid_from = _place("From", required=True)
        paid_into = _place("To", required=True)
        in_chips = _in_chips()
        details = serializers.CharField(
            label="Paying-in slip or bag number", max_length=MAX_DETAILS, required=False, allow_blank=True
        )


class ExpenseSubmission(VoucherSubmission):
    """Pay a running cost, by default from the author's till. Attach its receipt to the form."""

    code, path, title = "expense", "expenses", "Expense"
    operation = vouchers.pay_expense
    usual = {"amount": up_to_par(0.2)}

    class Input(SumInput):
        kind = _kind(EXPENSES)
        details = serializers.CharField(label="Paid to, and for what", max_length=MAX_DETAILS)
        paid_from = _place("Paid from")


class MoneyInSubmission(VoucherSubmission):
    """Money that is not from the tables, by default into the author's till."""

    code, path, title = "money-in", "money-in", "Other money in"
    operation = vouchers.take_money_in
    own_end = "paid_into"
    usual = {"amount": LARGE}

    class Input(SumInput):
        kind = _kind(MONEY_IN)
        details = serializers.CharField(label="From whom, or where", max_length=MAX_DETAILS)
        paid_into = _place("Paid into")
        in_chips = _in_chips()


class MoneyOutSubmission(VoucherSubmission):
    """Pay tips that have been shared, or tax, give found money back, or pay the owners."""

    code, path, title = "money-out", "money-out", "Tips, tax or other money out"
    operation = vouchers.pay_money_out
    usual = {"amount": LARGE}

    class Input(SumInput):
        kind = _kind(MONEY_OUT)
        details = serializers.CharField(label="Paid to, and for what", max_length=MAX_DETAILS)
        paid_from = _place("Paid from")
        in_chips = _in_chips()

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page, currency = super().new_page(staff, given), given["currency"]
        page.facts = [
            (heading.title, f"{currency} {currency.show(-due)}")
            for heading in (chart.TIPS_SHARED, chart.TAX_DUE)
            if (due := balance_of(heading, currency))
        ]
        return page


class CounterfeitSubmission(DeskSubmission):
    """Record false notes or chips at the desk. Those in a drop box go on its soft count."""

    code, path, title, button = "counterfeit", "counterfeits", "Counterfeit", "Go on to sign"
    operation = vouchers.record_counterfeit
    needs_books = False

    class Input(serializers.Serializer):
        currency = CurrencyField()
        was_accepted = serializers.BooleanField(
            label="The till had already paid for them",
            help_text="If so they are written off. Leave them out of the till’s next count.",
        )
        details = serializers.CharField(
            label="Serial numbers, and who had them", max_length=MAX_DETAILS, required=False, allow_blank=True
        )
        notes = PiecesField(Denomination.Kind.NOTE, required=False)
        chips = PiecesField(required=False)
        till = TillField(required=False, help_text="By default your own, or else the main one.")
        replaces = RecordField(
            required=False, help_text="One in effect to correct, or a void one to reissue."
        )
        reason = ReasonField(required=False)

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(folded={"chips"})


def _last_make_up(given: Given) -> list[Watched]:
    made = FloatMakeUp.objects.filter(float=given["float"]).values("record")
    return [latest("make-up", Record.objects.filter(pk__in=made))]


class MakeUpSubmission(Submission):
    """Make an empty float up from a till's chips, or break one up into them."""

    code, path, title, button = (
        "float-make-up",
        "float-make-ups",
        "Make up or break up a float",
        "Go on to sign",
    )
    operation = vouchers.make_up_float
    subject = ("float",)
    acts_on = (_last_make_up,)

    class Input(serializers.Serializer):
        float = FloatField()
        till = TillField(required=False, help_text="By default your own, or else the main one.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        chip_float = given["float"]
        check_unclaimed(f"make-up-{chip_float.pk}")
        is_broken_up, amount = vouchers.making_up(chip_float)
        worth = f"{chip_float.currency} {chip_float.currency.show(amount)}"
        return PageOptions(
            heading=f"{'Break up' if is_broken_up else 'Make up'} {str(chip_float).lower()}",
            facts=[("Into the till" if is_broken_up else "From the till", worth)],
            omit=not_asked(staff),
        )
