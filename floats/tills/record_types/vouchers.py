"""The house's own money: between its tills, the safe and the bank, and in or out of its books."""

from collections.abc import Sequence
from typing import cast

from casino.house.models import Currency
from casino.house.roles import DESK_STAFF
from casino.records import notices
from casino.records.models import Record
from casino.records.slots import CASHIER, DESK_OR_MANAGER, MANAGER, WITNESS, SignatureSlot
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger.models import Transfer
from floats.ledger.operations import Rule
from floats.ledger.queries import balance_of
from floats.tills.models import Counterfeit, FloatMakeUp, Voucher
from floats.tills.record_types.base import DeskFormType
from floats.tills.transfers import desk

REGISTER = "Safe, bank and expenses"
GIVER = SignatureSlot("handed_over", "Handed over by", DESK_STAFF, approval=True)
TAKER = SignatureSlot("taken_in", "Taken in by", DESK_STAFF, approval=True)


def check_tips_not_overpaid(record: Record, transfers: Sequence[Transfer]) -> None:
    currency = cast(Currency, record.currency)
    if (over := balance_of(chart.TIPS_SHARED, currency)) > 0:
        raise Refused(
            f"That would leave {currency} {currency.show(over)} more paid in tips than has been shared."
        )


class VoucherType(DeskFormType):
    register = REGISTER
    body = Voucher
    slots = (DESK_OR_MANAGER, MANAGER)
    takes_files = True
    rule = Rule(desk.voucher)


class TransferType(VoucherType):
    code = "money_transfer"
    title = "Transfer"
    slots = (GIVER, TAKER)
    blank_asks = ("From", "To", "Currency", "Amount", "Cash or chips", "Paying-in slip or bag number")


class ExpenseType(VoucherType):
    code = "expense"
    title = "Expense"
    blank_asks = ("Paid from", "Currency", "Amount", "For", "Paid to, and details")


class MoneyInType(VoucherType):
    code = "money_in"
    title = "Money in"
    blank_asks = ("Paid into", "Currency", "Amount", "Cash or chips", "For", "Details")


class MoneyOutType(VoucherType):
    code = "money_out"
    title = "Money out"
    blank_asks = ("Paid from", "Currency", "Amount", "Cash or chips", "For", "Details")
    rule = Rule(desk.voucher, check=check_tips_not_overpaid)


class CounterfeitType(DeskFormType):
    code = "counterfeit"
    title = "Counterfeit"
    register = REGISTER
    body = Counterfeit
    parts = {"notes": "Notes", "chips": "Chips"}
    amount_label = "Face value"
    blank_asks = ("Currency", "Had the till paid for them?", "Serial numbers, and who had them")
    slots = (CASHIER, MANAGER)
    takes_files = True
    rule = Rule(desk.counterfeit)

    def on_effect(self, record: Record) -> None:
        notices.raise_exception("counterfeit", f"{record}: {record.summary}.", record=record)


class MakeUpType(DeskFormType):
    code = "float_make_up"
    title = "Float make-up"
    register = "Floats issued"
    body = FloatMakeUp
    slots = (CASHIER, WITNESS)
    has_blank = False
    is_correctable = False
    rule = Rule(desk.make_up, desk.after_make_up)
