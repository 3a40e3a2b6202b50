"""The cash desk's chips, counted each night once the floats are home."""

from collections import Counter
from decimal import Decimal
from typing import TYPE_CHECKING

from casino.house.models import Currency, Float, Staff
from casino.records import signing
from casino.records.models import Record
from casino.records.operations import Signer
from floats.desk import operations, queries
from office.demo.subplots import Subplot
from office.demo.timetable import Story

if TYPE_CHECKING:
    from office.demo.days import GamingDay

# The house owns three times what its floats hold, and this many more of each value.
SPARE = 1000
BOUGHT = 500


class CashDesk(Subplot):
    def set_up(self) -> None:
        casino = self.hands.casino
        self.owned: dict[Currency, Counter[int]] = {}
        for currency in Currency.objects.all():
            in_floats = _in_floats(currency)
            owned = Counter({v: 3 * in_floats[v] + SPARE for v in sorted(queries.values_to_count(currency))})
            self.owned[currency] = owned
            self._stock(currency, "owned", owned)
            self._count(currency, casino.cashiers[0])

    def during(self, day: "GamingDay") -> Story:
        if day.ago == 2:
            yield day.at(15)
            currency, owned = next(iter(self.owned.items()))
            new = Counter({sorted(owned)[len(owned) // 2]: BOUGHT})
            owned.update(new)
            self._stock(currency, "bought", new, reason="Delivery note 20417.")
        yield day.at(28.3)
        for currency in self.owned:
            self._count(currency, self.hands.casino.cashiers[0])

    def _stock(self, currency: Currency, kind: str, chips: Counter[int], reason: str = "") -> None:
        casino = self.hands.casino
        ctx, pieces = self.hands.act(casino.cashiers[0]), _faces(chips, currency)
        record = operations.change_stock(ctx, currency=currency, kind=kind, chips=pieces, reason=reason)
        self._sign(record, casino.cashiers[0], casino.manager)

    def _count(self, currency: Currency, cashier: Staff) -> None:
        """Players take home many small chips and few large ones."""
        at_desk = self.owned[currency] - _in_floats(currency)
        for rank, value in enumerate(sorted(at_desk), 1):
            at_desk[value] -= self.luck.randint(180, 260) // rank**2
        record = operations.count_desk(
            self.hands.act(cashier), currency=currency, chips=_faces(at_desk, currency)
        )
        self._sign(record, cashier, self.hands.casino.duty_manager)

    def _sign(self, record: Record, *people: Staff) -> None:
        shown = [signing.Shown.of(record)]
        for place, person in zip(record.place_codes.split(), people, strict=True):
            signing.sign(self.hands.act(person), shown=shown, place=place, signer=Signer(person))


def _in_floats(currency: Currency) -> Counter[int]:
    chips: Counter[int] = Counter()
    for each in Float.objects.filter(currency=currency, active=True).prefetch_related("par_lines"):
        chips.update(each.par())
    return chips


def _faces(chips: Counter[int], currency: Currency) -> dict[Decimal, int]:
    return {Decimal(currency.plain(value)): pieces for value, pieces in chips.items()}
