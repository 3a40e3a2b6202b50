"""Plays the cash desk's forms through the operations, in few words. Sums are in USD unless it is said."""

from collections import Counter
from decimal import Decimal

from casino.house.models import Currency, Denomination, Float, Player
from casino.house.queries import denominations
from casino.records.players import NewPlayer
from floats.ledger import queries as ledger
from floats.ledger.models import Transfer
from floats.rates.operations import set_rates
from floats.tills.models import Method, Till
from floats.tills.operations import counts, deals, front_money, setup, vouchers
from floats.tills.queries.counts import variances
from office.books.queries import proof_of
from tables.players.operations.book import add_player
from tests.pit import DAY

CASH, CHIPS = "Assets:Tills:Main:Cash", "Assets:Tills:Main:Chips"
TRANSIT, OVER_SHORT, OPENING = "Assets:InTransit", "Expenses:OverShort", "Equity:Opening"
# What the main till starts with: cash and chips.
START = {"USD": (20_000, 50_000), "TZS": (20_000_000, 50_000_000)}
OUTSTANDING = 1000


def currency_of(code):
    return Currency.objects.get(code=code)


def major(currency, minor):
    return Decimal(currency.plain(minor))


def in_pieces(amount, currency, kind):
    """Every value, the largest first, and what is left over. A half is one 2.50 chip."""
    pieces, left = {}, Decimal(amount)
    faces = sorted((major(currency, each.value) for each in denominations(currency, kind)), reverse=True)
    for face in sorted(faces, key=lambda face: face % 1 == 0):
        pieces[face] = int(left % 1 > 0) if face % 1 else int(left // face)
        left -= face * pieces[face]
    return pieces, left


def as_counted(code, cash, chips=0):
    currency = currency_of(code)
    notes, coins = in_pieces(cash, currency, Denomination.Kind.NOTE)
    pieces, left = in_pieces(chips, currency, Denomination.Kind.CHIP)
    assert not left
    return {"notes": notes, "coins": coins, "chips": pieces}


class CashDesk:
    def __init__(self, pit):
        self.pit = pit

    def open_books(self, start=None, *, more=None, by="401", sign=True, **options):
        """`more` has other USD balances. The players hold 1,000 in chips."""
        balances = {}
        for code, (cash, chips) in (start or {"USD": START["USD"]}).items():
            balances[code] = {CASH: Decimal(cash), CHIPS: Decimal(chips)}
        for currency in Currency.objects.all():
            floats = sum(major(currency, each.par_total) for each in Float.objects.filter(currency=currency))
            own = balances.setdefault(currency.code, {})
            own["Liabilities:Chips"] = own.get(CHIPS, 0) + floats + Decimal(OUTSTANDING)
        balances["USD"] |= {name: Decimal(amount) for name, amount in (more or {}).items()}
        record = counts.open_the_books(self.pit.act(by), balances=balances, **options)
        return self.pit.finish(record, cashier=by) if sign else record

    def send(self, operation, amount, /, *, currency="USD", by="401", sign=True, paper=None, **given):
        act = self.pit.act(by, paper=paper)
        record = operation(act, currency=currency_of(currency), amount=Decimal(amount), **given)
        return self.pit.finish(record) if sign else self.pit.fresh(record)

    def cash_out(self, amount, **given):
        return self.send(deals.cash_out, amount, **given)

    def buy_in(self, amount, **given):
        return self.send(deals.desk_buy_in, amount, **given)

    def deposit(self, player, amount, **given):
        return self.send(front_money.deposit_front_money, amount, player=player, **given)

    def withdraw(self, player, amount, **given):
        return self.send(front_money.withdraw_front_money, amount, player=player, **given)

    def expense(self, amount, **given):
        return self.send(vouchers.pay_expense, amount, kind="transport", details="A taxi", **given)

    def transfer(self, amount, paid_from, paid_into, **given):
        return self.send(vouchers.transfer_money, amount, paid_from=paid_from, paid_into=paid_into, **given)

    def count(self, cash, chips=0, *, till="Main", by="401", others=None, sign=True, paper=None, **options):
        """By default a check. `others` has (cash, chips) for other currencies."""
        counted = {
            code: as_counted(code, *held) for code, held in {"USD": (cash, chips), **(others or {})}.items()
        }
        record = counts.count_till(
            self.pit.act(by, paper=paper),
            counted=counted,
            till=self.till(till),
            signer=self.pit.signer(by),
            **{"occasion": "check", **options},
        )
        return self.pit.finish(record) if sign else self.pit.fresh(record)

    def hand_over(self, cash, chips, to="402", **options):
        return self.count(cash, chips, occasion="handover", incoming=self.pit.person(to), **options)

    # Set-up.

    def till(self, name="Main"):
        return Till.objects.get(name=name)

    def add_till(self, name="Two", cashier="402"):
        """It opens empty."""
        setup.add_till(self.pit.act("701"), name=name)
        return self.count(0, till=name, by=cashier, occasion="open")

    def method(self, name="Mobile money", kind="mobile_money", **options):
        found = Method.objects.filter(name=name).first()
        return found or setup.add_method(self.pit.act("701"), name=name, kind=kind, **options)

    def player(self, name="Wong"):
        return Player.objects.filter(name=name).first() or add_player(self.pit.act(), **vars(NewPlayer(name)))

    def limits(self, manager_above, tolerance=0):
        figures = {"manager_above": manager_above and Decimal(manager_above), "tolerance": Decimal(tolerance)}
        return setup.set_desk_limits(self.pit.act("701"), currency=currency_of("USD"), **figures)

    def rates(self, code, buy, sell, book, **options):
        self.pit.house.change(reporting_currency=currency_of("USD"))
        figures = {"buy": Decimal(buy), "sell": Decimal(sell), "book": Decimal(book)}
        signer = self.pit.signer("701")
        return set_rates(self.pit.act("701"), currency=currency_of(code), signer=signer, **figures, **options)

    # Reading.

    def balances(self, code="USD", until=None):
        """By name, debits positive. An account that is not there has nothing."""
        found = ledger.balances(until).items()
        return Counter({a.name: major(a.currency, n) for a, n in found if a.currency.code == code})

    def held(self, code="USD"):
        """The main till's cash and chips, by the books."""
        balances = self.balances(code)
        return balances[CASH], balances[CHIPS]

    def moved(self, account, day=DAY, code="USD"):
        """What that account was debited with on one gaming day."""
        found = Transfer.objects.filter(day=day, debit__currency__code=code)
        amounts = [t.amount * ((t.debit.name == account) - (t.credit.name == account)) for t in found]
        return major(currency_of(code), sum(amounts))

    def out_by(self, count):
        """By currency. Short is negative."""
        return {currency.code: major(currency, amount) for currency, amount in variances(count).items()}

    def proof(self, day=DAY, code="USD"):
        """The lines that are not zero, or None for those that are pending."""
        (own,) = (each for each in proof_of(day, day).currencies if each.currency.code == code)
        assert sum(line.amount for line in own.lines) == own.change
        found = {line.kind: None if line.pending else major(own.currency, line.amount) for line in own.lines}
        return {kind: amount for kind, amount in found.items() if amount != 0}


def assert_books_balance():
    """Each kept balance is the sum of its transfers, and in each currency they come to nothing."""
    added = Counter()
    for transfer in Transfer.objects.select_related("debit", "credit"):
        assert transfer.debit.currency_id == transfer.credit.currency_id
        added[transfer.debit_id] += transfer.amount
        added[transfer.credit_id] -= transfer.amount
    kept = ledger.balances()
    assert {each.pk: amount for each, amount in kept.items()} == {each.pk: added[each.pk] for each in kept}
    assert all(trial.debits == trial.credits for trial in ledger.trial_balances())
