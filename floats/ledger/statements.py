"""An account's statement. Call it inside a snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from casino.house.models import Currency
from casino.refusals import Invalid
from floats.ledger import chart
from floats.ledger import queries as ledger
from floats.ledger.models import Account, Kind, Transfer


@dataclass(frozen=True)
class StatementLine(ledger.Sided):
    transfer: Transfer
    # The account on its other side.
    other: Account
    balance: int


@dataclass(frozen=True)
class Statement:
    title: str
    currency: Currency
    since: date
    until: date
    brought_forward: int
    lines: Sequence[StatementLine]

    @property
    def carried_forward(self) -> int:
        return self.lines[-1].balance if self.lines else self.brought_forward


def statement_of(
    currency: Currency, since: date, until: date, *, account: str = "", kind: str = ""
) -> Statement:
    """Of an account with all below it, or of every account of one kind, without what moves among them."""
    ledger.open_books()
    if bool(account) == bool(kind):
        raise Invalid("Choose an account, or a line of the proof.", field="account")
    if account and account not in ledger.account_names():
        raise Invalid(f"The books have no account “{account}”.", field="account")
    before = ledger.balances(since - ledger.ONE_DAY)
    accounts = {each.pk: each for each in before}
    own = {
        each.pk: each
        for each in before
        if each.currency == currency and (each.kind == kind if kind else chart.is_under(each.name, account))
    }
    balance = brought = sum(before[each] for each in own.values())
    transfers = Transfer.objects.filter(ledger.touching(own.values()), day__range=(since, until))
    lines = []
    for transfer in transfers.select_related("record", "cause").order_by("day", "pk"):
        if (is_debit := transfer.debit_id in own) != (transfer.credit_id in own):
            amount = transfer.amount if is_debit else -transfer.amount
            balance += amount
            lines.append(
                StatementLine(
                    amount, transfer, accounts[transfer.credit_id if is_debit else transfer.debit_id], balance
                )
            )
    titles = {each.name: each.title for each in own.values()}
    title = titles.get(account, account) or ("Money" if kind == Kind.MONEY else str(Kind(kind).label))
    return Statement(title, currency, since, until, brought, lines)
