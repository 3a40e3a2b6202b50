"""The practice casino's books: its till, what crosses the window, and its tips and tax."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, cast

from casino.house.models import Currency, House, Staff
from casino.house.queries import clock_day
from casino.house.roles import Role
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from casino.rules import money
from floats.ledger import chart
from floats.ledger.operations import set_account_code
from floats.ledger.queries import ONE_DAY, balance_of
from floats.rates.operations import set_rates
from floats.tax import operations as tax
from floats.tax.queries import all_due
from floats.tills.models import Method, Till, TillCount
from floats.tills.operations import counts, deals, front_money, setup, vouchers
from floats.tills.queries.tills import BANK, MAIN
from floats.tips import operations as tips
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.house import PLAQUE
from office.demo.scenarios.cash import DeskChips, faces
from office.demo.simulation import Simulation, Steps, interleaved
from office.demo.table_day import notes_for
from tables.players.operations.book import add_player

# The till starts each day with this much cash for each table, and the rest goes to the bank.
CASH_A_TABLE, IN_THE_SAFE = 30_000, 100_000
MANAGER_ABOVE, TOLERANCE = Decimal(20_000), Decimal(5)
# By how many days ago, what the night's last count finds too much of in the first currency.
OVER = {1: -100, 3: 2}
SPREAD = Decimal("0.03")
TAX = "Example gaming tax"
_CODES = {"Assets:Tills": "1010", "Assets:Safe": "1020", "Assets:Bank": "1200", "Income:Win": "4000"}
_EXPENSES = (("transport", "Taxi home for a player"), ("hospitality", "Sandwiches for the salon"))


def _till() -> Till:
    return Till.objects.select_related("cashier").get(name=MAIN)


def _cashier() -> Staff:
    return cast(Staff, _till().cashier)


def _cash_to_keep(sim: Simulation, currency: Currency) -> int:
    return CASH_A_TABLE * (1 + sum(each.table.currency == currency for each in sim.casino.stations))


def _worth(chips: Counter[int], currency: Currency) -> Decimal:
    return money.to_major(money.total(chips), currency.decimals)


class Tills(DeskChips):
    """One till, which changes hands with the shift. Its night count finds the chips that the desk's did."""

    def set_up(self) -> None:
        super().set_up()
        sim, casino = self.sim, self.sim.casino
        balances = {}
        for currency, owned in self.owned.items():
            limits = {"manager_above": MANAGER_ABOVE, "tolerance": TOLERANCE}
            setup.set_desk_limits(sim.ctx(casino.manager), currency=currency, **limits)
            balances[currency.code] = {
                Till(name=MAIN).cash.name: Decimal(_cash_to_keep(sim, currency)),
                Till(name=MAIN).chips.name: _worth(self.at_desk[currency], currency),
                Till(is_safe=True).cash.name: Decimal(IN_THE_SAFE),
                chart.CHIPS_OWNED.name: _worth(owned, currency),
            }
        early = casino.cashiers[1]
        opening = counts.open_the_books(sim.ctx(early), balances=balances, day=clock_day(sim.now) + ONE_DAY)
        sim.sign_in_order(opening, early, casino.manager)

    def during(self, day: GamingDay) -> Steps:
        return interleaved([super().during(day), self._change_of_shift(day)])

    def _change_of_shift(self, day: GamingDay) -> Steps:
        yield day.at(22.2)
        self._hand_over(self.sim.casino.cashiers[0], over=0)

    def after_the_count(self, day: GamingDay) -> None:
        sim = self.sim
        for currency, chips in self.at_desk.items():
            spare = int(self._held(currency) - _worth(chips, currency)) - _cash_to_keep(sim, currency)
            if (amount := spare // 1000 * 1000) > 0:
                transfer = vouchers.transfer_money(
                    sim.ctx(_cashier()),
                    currency=currency,
                    amount=Decimal(amount),
                    paid_from=MAIN,
                    paid_into=BANK,
                    details=f"Bag {sim.next_number()}",
                )
                sim.sign_in_order(transfer, _cashier(), sim.casino.manager)
        self._hand_over(sim.casino.cashiers[1], over=OVER.get(day.ago, 0))

    def _held(self, currency: Currency) -> Decimal:
        till = _till()
        held = sum(balance_of(account, currency) for account in (till.cash, till.chips))
        return money.to_major(held, currency.decimals)

    def _hand_over(self, incoming: Staff, *, over: int) -> None:
        counted, outgoing = {}, _cashier()
        for n, (currency, at_desk) in enumerate(self.at_desk.items()):
            chips = at_desk.copy()
            if incoming == self.sim.casino.cashiers[0]:
                # With the tables in play, the till has about the chips that the forms leave it.
                hundred = 100 * 10**currency.decimals
                gap = balance_of(_till().chips, currency) - money.total(chips)
                chips[hundred] = max(0, chips[hundred] + gap // hundred + self.rng.randint(10, 40))
            cash = self._held(currency) - _worth(chips, currency) + (0 if n else over)
            notes = int(cash) // 10 * 10
            counted[currency.code] = {
                "notes": notes_for(notes, self.rng),
                "coins": cash - notes,
                "chips": faces(chips, currency),
                "plaques": {Decimal(PLAQUE): 0},
            }
        count = counts.count_till(
            self.sim.ctx(outgoing),
            counted=counted,
            signer=Signer(outgoing),
            occasion=TillCount.Occasion.HANDOVER,
            incoming=incoming,
        )
        self.sim.sign_in_order(count, incoming)


class Window(Scenario):
    """Each day's rates, a change of currency, a payment by phone, front money and an expense."""

    def set_up(self) -> None:
        ctx = self.sim.ctx(self.sim.casino.manager)
        self.mobile = setup.add_method(ctx, name="Mobile money", kind=Method.Kind.MOBILE_MONEY)
        setup.add_method(ctx, name="Card", kind=Method.Kind.CARD, fee_percent=Decimal("1.5"))
        self.player = add_player(ctx, **vars(NewPlayer("Noor Castellane", "30412")))
        self.usd, self.eur = (Currency.objects.get(code=code) for code in ("USD", "EUR"))
        # For the imported results.
        self._sign_rates(Decimal("1.08"), day=date(self.sim.now.year - 2, 1, 1))

    def _sign_rates(self, book: Decimal, day: date | None = None) -> None:
        manager = self.sim.casino.manager
        rates = {"buy": book - SPREAD, "sell": book + SPREAD, "book": book}
        set_rates(self.sim.ctx(manager), currency=self.eur, day=day, signer=Signer(manager), **rates)

    def during(self, day: GamingDay) -> Steps:
        sim, rng = self.sim, self.rng
        yield day.at(12.05)
        self._sign_rates(Decimal(rng.randint(1070, 1090)) / 1000)
        theirs: dict[str, Any] = {"player": self.player, "currency": self.usd}
        yield day.at(rng.uniform(14, 16))
        deals.exchange_currency(sim.ctx(_cashier()), currency=self.eur, amount=self._hundreds(2, 9))
        front_money.deposit_front_money(sim.ctx(_cashier()), amount=self._hundreds(10, 15), **theirs)
        yield day.at(rng.uniform(17, 19))
        front_money.withdraw_front_money(
            sim.ctx(_cashier()), amount=self._hundreds(3, 9), in_chips=True, **theirs
        )
        yield day.at(rng.uniform(20, 21.5))
        paid: dict[str, Any] = {"method": self.mobile, "reference": f"QX{sim.next_number()}"}
        deals.desk_buy_in(sim.ctx(_cashier()), amount=self._hundreds(5, 15), **theirs, **paid)
        yield day.at(rng.uniform(22.4, 22.7))
        deals.cash_out(sim.ctx(_cashier()), currency=self.usd, amount=Decimal(5 * rng.randint(20, 120)))
        (kind, details), amount = rng.choice(_EXPENSES), Decimal(rng.randint(25, 140))
        expense = vouchers.pay_expense(
            sim.ctx(_cashier()), currency=self.usd, amount=amount, kind=kind, details=details
        )
        sim.sign_in_order(expense, _cashier(), sim.casino.duty_manager)

    def _hundreds(self, least: int, most: int) -> Decimal:
        return Decimal(100 * self.rng.randint(least, most))


class BackOffice(Scenario):
    """Account codes, a weekly tax whose first week ends on the third day, and a share-out of tips."""

    def set_up(self) -> None:
        ctx, self.first_day = self.sim.ctx(self.sim.casino.manager), clock_day(self.sim.now) + ONE_DAY
        self.currency = cast(Currency, House.get().reporting_currency)
        for account, code in _CODES.items():
            set_account_code(ctx, account=account, code=code)
        for role, points in ((Role.DEALER, 2), (Role.INSPECTOR, 3), (Role.PIT_BOSS, 0)):
            tips.set_tip_points(ctx, role=role, points=Decimal(points))
        tax.set_tax_rule(
            ctx,
            name=TAX,
            currency=self.currency,
            since=self.first_day - timedelta(days=4),
            period="week",
            rate=Decimal(18),
            days_to_pay=14,
            carries_losses=True,
        )

    def during(self, day: GamingDay) -> Steps:
        yield day.at(13)
        sim, casino = self.sim, self.sim.casino
        if all_due(day.date):
            sim.sign_in_order(tax.make_tax_return(sim.ctx(casino.manager), tax=TAX), casino.manager)
        if not day.ago and day.date > self.first_day:
            shares = tips.share_tips(
                sim.ctx(casino.manager), currency=self.currency, until=day.date - ONE_DAY
            )
            sim.sign_in_order(shares, casino.manager, casino.duty_manager)
