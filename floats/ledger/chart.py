"""The chart of accounts. A name is stored and exported, so it never changes, and it is valid in beancount."""

import re
import unicodedata
from typing import NamedTuple

from casino.house.models import Float
from floats.ledger.models import Account, Kind
from tables.floor.models import Table

# In the order of a trial balance.
ROOTS = ("Assets", "Liabilities", "Equity", "Income", "Expenses")


class Heading(NamedTuple):
    """An account of the chart, in any currency."""

    name: str
    title: str
    kind: str

    @classmethod
    def of(cls, account: Account) -> "Heading":
        return cls(account.name, account.title, account.kind)


BANK = Heading("Assets:Bank", "Bank", Kind.MONEY)
COUNT_ROOM = Heading("Assets:CountRoom", "Count room, cash", Kind.MONEY)
COUNT_ROOM_CHIPS = Heading("Assets:CountRoom:Chips", "Count room, chips and plaques", Kind.CHIPS)
IN_TRANSIT = Heading("Assets:InTransit", "Chips on their way", Kind.CHIPS)
OTHER_MEANS = Heading("Assets:OtherPayments", "Cheques and transfers with no method", Kind.MONEY)
OWED = Heading("Assets:Owed", "Owed by players", Kind.OWED)
CHIPS_OWNED = Heading("Liabilities:Chips", "All chips and plaques that the house owns", Kind.CHIPS)
FRONT_MONEY = Heading("Liabilities:FrontMoney", "Front money", Kind.FRONT_MONEY)
TIPS = Heading("Liabilities:Tips", "Tips to share", Kind.TIPS)
TIPS_SHARED = Heading("Liabilities:TipsShared", "Tips shared, not yet paid", Kind.TIPS)
TAX_DUE = Heading("Liabilities:Tax", "Tax due", Kind.TAX)
OPENING = Heading("Equity:Opening", "Opening balance", Kind.OPENING)
OWNERS = Heading("Equity:Owners", "Owners’ money", Kind.OWNERS)
EXCHANGE = Heading("Equity:Exchange", "Currency exchanged", Kind.EXCHANGE)
ANTES = Heading("Income:Antes", "Antes", Kind.ANTES)
REVENUE = Heading("Income:Other", "Other revenue", Kind.REVENUE)
FOUND = Heading("Income:FoundMoney", "Found money", Kind.FOUND)
ADJUSTMENTS = Heading("Expenses:Adjustments", "Adjustments", Kind.ADJUSTMENTS)
OVER_SHORT = Heading("Expenses:OverShort", "Over and short", Kind.OVER_SHORT)
FEES = Heading("Expenses:Fees", "Fees on payments", Kind.FEES)
COUNTERFEITS = Heading("Expenses:Counterfeits", "Counterfeits", Kind.COUNTERFEITS)
BAD_DEBTS = Heading("Expenses:BadDebts", "Debts written off", Kind.EXPENSES)
TAX = Heading("Expenses:Tax", "Gaming tax", Kind.TAX)


def word(name: str) -> str:
    """A name as one part of an account's: `Mobile money` is `MobileMoney`."""
    pieces = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name))
    joined = "".join(piece[0].upper() + piece[1:] for piece in pieces)
    joined = "".join(letter for letter in joined if letter.isalpha() or letter.isdecimal())[:30]
    return joined if joined and unicodedata.category(joined[0]) in ("Lu", "Nd") else f"X{joined}"


def _unique_word(name: str, key: int) -> str:
    """Tables `AR 1` and `AR1` may both exist."""
    return name if re.fullmatch("[A-Z0-9](-?[A-Za-z0-9])*", name) else f"{word(name)}--{key}"


def win(table: Table) -> Heading:
    return Heading(f"Income:Win:{_unique_word(table.name, table.pk)}", f"Win of {table}", Kind.WIN)


def tray(chip_float: Float) -> Heading:
    name = f"Assets:Floats:{_unique_word(chip_float.number, chip_float.pk)}"
    return Heading(name, str(chip_float), Kind.CHIPS)


def expense(category: str, title: str) -> Heading:
    return Heading(f"Expenses:Running:{word(category)}", title, Kind.EXPENSES)


def order(name: str) -> tuple[int, str]:
    return ROOTS.index(name.partition(":")[0]), name


def is_under(name: str, parent: str) -> bool:
    return f"{name}:".startswith(f"{parent}:")
