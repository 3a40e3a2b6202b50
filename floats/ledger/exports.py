"""The books for an accountant, as CSV or for beancount. Both are dated by the gaming day."""

import json
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import IO

from django.db.models import Min

from casino.house.models import House
from casino.records import journal
from casino.refusals import Invalid
from casino.rules import money
from casino.tabular.writer import CsvWriter
from floats.ledger import chart, queries
from floats.ledger.models import Account, Transfer
from floats.ledger.queries import ONE_DAY

KINDS = ("csv", "beancount")
COLUMNS = ("date", "record", "account", "code", "currency", "debit", "credit")


def write_ledger(file: IO[str], *, kind: str, since: date, until: date) -> None:
    """To a UTF-8 text file that was opened with `newline=""`."""
    if not date.min < since <= until < date.max:
        raise Invalid("Give a first day, and a last that is not before it.", field="until")
    with journal.snapshot():
        queries.open_books()
        if kind == "csv":
            _write_csv(CsvWriter(file), since, until)
        else:
            file.writelines(f"{line}\n" for line in _beancount(since, until))


def _transfers(since: date, until: date) -> Iterator[tuple[date, str, int, int, int, int | None]]:
    found = Transfer.objects.filter(day__range=(since, until)).order_by("day", "pk")
    return found.values_list("day", "record__label", "debit", "credit", "amount", "player").iterator()


def _write_csv(writer: CsvWriter, since: date, until: date) -> None:
    codes = queries.Codes()
    accounts = {key: (account, codes.of(account)) for key, account in queries.accounts().items()}
    writer.add(COLUMNS)
    for day, label, debit, credit, amount, _ in _transfers(since, until):
        for key in (debit, credit):
            account, code = accounts[key]
            figure = money.to_major(amount, account.currency.decimals)
            sides = (figure, None) if key == debit else (None, figure)
            writer.add([day.isoformat(), label, account.name, code or None, account.currency.code, *sides])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _posting(account: Account, amount: int) -> str:
    return f"  {account.name}  {account.currency.plain(amount)} {account.currency}"


def _beancount(since: date, until: date) -> Iterator[str]:
    """It starts from the balances brought forward, and ends by asserting each closing balance exactly."""
    accounts, codes, before = queries.accounts(), queries.Codes(), since - ONE_DAY
    yield f'option "title" {_quoted(House.get().name)}'
    yield f"; Journal {journal.anchor()}\n"
    opened = min(before, Transfer.objects.aggregate(first=Min("day"))["first"] or before)
    for name, alike in groupby(
        sorted(accounts.values(), key=lambda a: chart.order(a.name)), lambda a: a.name
    ):
        own = list(alike)
        yield f"{opened} open {name} {','.join(account.currency.code for account in own)}"
        yield f"  title: {_quoted(own[0].title)}"
        yield from (f"  code-{a.currency.code.lower()}: {_quoted(codes.of(a))}" for a in own if codes.of(a))
    if brought := {account: amount for account, amount in queries.balances(before).items() if amount}:
        yield f'\n{before} * "Brought forward"'
        yield from (_posting(account, amount) for account, amount in brought.items())
    for (day, label), transfers in groupby(_transfers(since, until), lambda row: row[:2]):
        yield f"\n{day} * {_quoted(label)}"
        for *_, debit, credit, amount, player in transfers:
            for account, signed in ((accounts[debit], amount), (accounts[credit], -amount)):
                yield _posting(account, signed)
                if player and account.name in (chart.FRONT_MONEY.name, chart.OWED.name):
                    yield f"    player: {player}"
    yield ""
    closing = queries.balances(until)
    for account in closing:
        # In beancount a balance takes in the accounts below it.
        under = (each for each in closing if chart.is_under(each.name, account.name))
        total = sum(closing[each] for each in under if each.currency == account.currency)
        exactly = f"{account.currency.plain(total)} ~ 0 {account.currency}"
        yield f"{until + ONE_DAY} balance {account.name}  {exactly}"
