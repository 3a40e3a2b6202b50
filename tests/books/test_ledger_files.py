"""The books as an accountant gets them. Beancount is a program of its own, and is only run."""

import json
import sys
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from subprocess import run

import pytest

from floats.ledger import queries
from floats.ledger.operations import set_account_code
from office.demo.run import play
from tests.api.caller import Caller, signed_in
from tests.books.desk import CASH, currency_of, major
from tests.commands.homes import upgraded
from tests.commands.running import ok, refusal
from tests.pages.posting import visit
from tests.pit import DAY
from tests.reports.reading import csv_rows, words

NOW = datetime(2026, 3, 14, 5, 47, tzinfo=UTC)
ADD_UP = """
import collections, json, sys
from beancount import loader
totals = collections.Counter()
for entry in loader.load_file(sys.argv[1])[0]:
    for posting in getattr(entry, "postings", []):
        totals[f"{posting.account} {posting.units.currency}"] += posting.units.number
print(json.dumps({name: str(total) for name, total in totals.items() if total}))
"""


def bean_check(file):
    return run([Path(sys.executable).with_name("bean-check"), file], capture_output=True, text=True)


def assert_beancount_agrees(file, until=None):
    checked = bean_check(file)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")
    theirs = json.loads(run([sys.executable, "-c", ADD_UP, file], capture_output=True, check=True).stdout)
    ours = {f"{a.name} {a.currency}": major(a.currency, n) for a, n in queries.balances(until).items() if n}
    assert {name: Decimal(total) for name, total in theirs.items()} == ours


def download(kind, since, until):
    return signed_in("901").get(f"/books/ledger.{kind}?since={since}&until={until}").content


@pytest.mark.slow
def test_beancount_accepts_a_practice_casino_and_finds_our_balances(db, tmp_path):
    play(days=2, tables=2, now=NOW)
    first, file = queries.open_books().first_day, tmp_path / "casino.beancount"
    second = first + queries.ONE_DAY
    for since, until in ((second, second), (first, NOW.date())):
        file.write_bytes(download("beancount", since, until))
        assert_beancount_agrees(file, until)
    assert len([amount for amount in queries.balances().values() if amount]) > 25
    file.write_text(file.read_text().replace("  Assets:Bank  ", "  Assets:Safe:Cash  ", 1))
    assert bean_check(file).returncode == 1


def test_any_name_makes_a_valid_account(pit, desk, tmp_path):
    for name in ("vip 1", "轮盘", "Été-"):
        pit.house.add_table(name)
        pit.open(name)
        pit.close(name, pit.par(name) | {Decimal(1): 0})
        desk.buy_in(5, player=desk.player(), method=desk.method(f'"{name}";'), reference="1")
    pit.house.change(name='The "Grand" \\ Casino')
    (file := tmp_path / "casino.beancount").write_bytes(download("beancount", DAY, DAY))
    assert_beancount_agrees(file)


def test_the_csv_has_two_lines_for_each_transfer_with_the_houses_nearest_code(pit, desk):
    desk.expense(120)
    for account, code, currency in (
        ("Expenses:Running", "=6000", None),
        ("Assets:Tills", "1000", None),
        (CASH, "1001", "USD"),
    ):
        set_account_code(
            pit.act("701"), account=account, code=code, currency=currency and currency_of(currency)
        )
    rows = csv_rows(download("csv", DAY, DAY))
    assert [list(row.values()) for row in rows if row["record"] == "Expense 1"] == [
        ["2026-03-14", "Expense 1", "Expenses:Running:Transport", "'=6000", "USD", "120.00", ""],
        ["2026-03-14", "Expense 1", CASH, "1001", "USD", "", "120.00"],
    ]
    net = Counter()
    for row in (row for row in rows if row["currency"] == "USD"):
        net[row["account"]] += Decimal(row["debit"] or 0) - Decimal(row["credit"] or 0)
    assert net == desk.balances()
    route = f"/api/v1/books/ledger.csv?since={DAY}&until={DAY}"
    assert Caller().client("901").get(route).content == download("csv", DAY, DAY)


def test_a_statement_runs_from_the_balance_brought_forward_and_prints(pit, desk):
    pit.at(15, 13)
    pit.void(desk.expense(120))
    desk.deposit(desk.player(), 700)
    query = f"?account={CASH}&currency=USD&since=2026-03-15"
    found = Caller().client("901").get(f"/api/v1/books/statement/{query}").json()
    assert (found["brought_forward"], found["carried_forward"]) == ("20000.00", "20700.00")
    assert [line["amount"] for line in found["lines"]] == ["-120.00", "120.00", "700.00"]
    page = visit("901", f"/books/statement/{query}")
    for text in (page.text, words(page.client.get(f"/books/statement/pdf/{query}").content)):
        assert ("because of Void 1" in text, "19,880.00 Dr" in text) == (True, True)
    assert "20,700.00" in words(page.client.get("/books/pdf/").content)
    assert "pending" in words(page.client.get("/books/proof/pdf/").content)


@pytest.mark.slow
def test_the_command_writes_the_ledger_or_says_that_the_books_are_closed(tmp_path, tmp_path_factory):
    span, file = ("--from", "2026-03-14", "--to", "2026-03-15"), tmp_path / "march.beancount"
    before, after = (upgraded(tmp_path_factory, name, tmp_path / name) for name in ("0.3.0", "0.8.0"))
    assert "books are not open" in refusal("ledger", *span, "--out", file, PITBOOK_HOME=before)
    assert not file.exists()
    ok("ledger", *span, "--out", file, PITBOOK_HOME=after)
    assert (bean_check(file).returncode, "Expense 1" in file.read_text()) == (0, True)
