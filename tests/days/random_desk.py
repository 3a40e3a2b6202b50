"""The cash desk of the random days: two tills, three cashiers and a thief."""

from collections import Counter
from datetime import timedelta
from functools import partial
from random import Random

from casino.house.roles import Role
from tests.books.desk import CashDesk
from tests.days.tally import RealTill

CASHIERS = ("401", "402", "403")
# By currency: a usual note, and what each till starts with in cash and in chips.
NOTES, START = {"USD": 100, "TZS": 10_000}, {"USD": 200_000, "TZS": 200_000_000}


class RandomDesk:
    def __init__(self, days):
        self.days, self.pit, self.forms = days, days.pit, CashDesk(days.pit)
        # Its own draws, so that they never change the pit's.
        self.random, self.seen = Random(str(days.random.getstate())), Counter()
        # Each with the cashier who answers for it, and what had been stolen.
        self.counts = []
        self.front_money = Counter()
        # A handover that is still on paper, as a function that enters it.
        self.on_paper = None
        self.tills = [
            RealTill(name, cashier, Counter(START), Counter(START))
            for name, cashier in (("Main", "401"), ("Two", "402"))
        ]
        self.pit.house.add_person("403", Role.CASHIER)
        self.forms.open_books({code: (2 * each, 2 * each) for code, each in START.items()})
        self.forms.add_till("Two", "402")
        self.player = self.forms.player()
        for code, each in START.items():
            for in_chips in (False, True):
                self.forms.transfer(each, "Main", "Two", currency=code, in_chips=in_chips)

    def serve(self, code, *, cash=0, chips=0):
        """One of the tills takes this in. Returns its cashier."""
        till = self.random.choice(self.tills)
        till.cash[code] += cash
        till.chips[code] += chips
        return till.cashier

    def step(self):
        self.tick()
        code = self.random.choice(list(NOTES))
        moves = [
            self.cash_out,
            self.move_front_money,
            self.expense,
            self.lend,
            self.steal,
            self.count,
            self.count,
        ]
        self.random.choice(moves)(code, self.random.randint(1, 9) * NOTES[code])
        self.tick()

    def wind_up(self):
        self.steal("USD", 500)
        for till in self.tills:
            self.tick()
            self.count_till(till, hand_over=True)
        self.enter_paper()

    def tick(self):
        self.days.time = self.pit.now = self.days.time + timedelta(minutes=3)

    def cash_out(self, code, amount):
        """Or a buy-in. Half of them are never entered."""
        sign = self.random.choice([1, -1])
        by = self.serve(code, cash=-sign * amount, chips=sign * amount)
        if self.random.random() < 0.5:
            send = self.forms.cash_out if sign > 0 else self.forms.buy_in
            send(amount, currency=code, by=by, player=self.player)

    def move_front_money(self, code, amount):
        if amount > self.front_money[code]:
            self.forms.deposit(self.player, amount, currency=code, by=self.serve(code, cash=amount))
            self.front_money[code] += amount
        else:
            by = self.serve(code, chips=-amount)
            self.forms.withdraw(self.player, amount, currency=code, by=by, in_chips=True)
            self.front_money[code] -= amount

    def expense(self, code, amount):
        """It may be kept on paper, typed wrongly, or entered twice. Each is put right later."""
        self.enter_paper()
        given, fate = {"currency": code, "by": self.serve(code, cash=-amount)}, self.random.randrange(4)
        if fate == 0:
            paper = self.days.new_paper()
            return self.days.put_off.append(lambda: self.forms.expense(amount, paper=paper, **given))
        record = self.forms.expense(amount * (10 if fate == 1 else 1), **given)
        if fate == 1:
            right = {"replaces": record, "reason": "A nought too many", **given, "by": "601"}
            self.days.put_off.append(lambda: self.forms.expense(amount, **right))
        elif fate == 2:
            again = self.forms.expense(amount, **given)
            self.days.put_off.append(lambda: self.pit.void(again))
        return None

    def lend(self, code, amount):
        self.enter_paper()
        giver, taker = self.random.sample(self.tills, 2)
        giver.cash[code] -= amount
        taker.cash[code] += amount
        self.forms.transfer(amount, giver.name, taker.name, currency=code, by=giver.cashier)

    def steal(self, code, amount):
        till = self.random.choice(self.tills)
        self.random.choice([till.cash, till.chips])[code] -= amount
        till.stolen[code] += amount
        self.seen["theft"] += 1

    def count(self, *_):
        self.count_till(self.random.choice(self.tills), hand_over=self.random.random() < 0.5)

    def count_till(self, till, *, hand_over):
        self.enter_paper()
        usd, tzs = ((till.cash[code], till.chips[code]) for code in NOTES)
        given = {"till": till.name, "by": till.cashier, "others": {"TZS": tzs}}
        (free,) = set(CASHIERS) - {each.cashier for each in self.tills}
        cashier, stolen = till.cashier, till.stolen
        till.stolen, till.cashier = Counter(), free if hand_over else till.cashier
        send = partial(self.forms.hand_over, to=free) if hand_over else self.forms.count

        def enter(paper=None):
            self.counts.append((send(*usd, **given, paper=paper), cashier, stolen))

        if hand_over and self.random.random() < 0.5:
            self.on_paper = partial(enter, self.days.new_paper())
            self.days.put_off.append(self.enter_paper)
            self.seen["paper handover"] += 1
        else:
            enter()
        self.seen["handover" if hand_over else "check"] += 1

    def enter_paper(self):
        """It has to come before the next count, and before any form that a till's holder must sign."""
        enter, self.on_paper = self.on_paper, None
        if self.enter_paper in self.days.put_off:
            self.days.put_off.remove(self.enter_paper)
        if enter:
            enter()
