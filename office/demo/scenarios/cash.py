"""The cash desk's chips, and the results from before the practice casino kept Pitbook."""

import hashlib
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

from casino.house.models import Currency, Float, House, Staff
from floats.desk import operations, queries
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.house import Station
from office.demo.simulation import Steps
from office.demo.table_day import Tray
from office.reports.figures import IMPORTED, DailyResult
from office.reports.operations import import_results
from office.reports.queries.results import Batch

# The house owns three times what its floats hold, and this many more of each value.
SPARE = 1000
BOUGHT = 500
MOST_RESULTS, FEWEST_DAYS = 6000, 95
HOLD, HOLD_SPREAD = 0.16, 0.35
# The second table's last weeks, which luck or leak should pick out.
LEAKING_DAYS, LEAKING_HOLD = 25, -0.1


class DeskChips(Scenario):
    """Its chips are counted each night, once the floats are back."""

    def set_up(self) -> None:
        casino = self.sim.casino
        self.owned: dict[Currency, Counter[int]] = {}
        # At the latest count.
        self.at_desk: dict[Currency, Counter[int]] = {}
        for currency in Currency.objects.all():
            in_floats = _in_floats(currency)
            owned = Counter({v: 3 * in_floats[v] + SPARE for v in sorted(queries.values_to_count(currency))})
            self.owned[currency] = owned
            self._stock(currency, "owned", owned)
            self._count(currency, casino.cashiers[0])

    def during(self, day: GamingDay) -> Steps:
        if day.ago == 2:
            yield day.at(15)
            currency, owned = next(iter(self.owned.items()))
            new = Counter({sorted(owned)[len(owned) // 2]: BOUGHT})
            owned.update(new)
            self._stock(currency, "bought", new, reason="Delivery note 20417.")
        yield day.at(28.3)
        for currency in self.owned:
            self._count(currency, self.sim.casino.cashiers[0])

    def _stock(self, currency: Currency, kind: str, chips: Counter[int], reason: str = "") -> None:
        casino = self.sim.casino
        ctx, pieces = self.sim.ctx(casino.cashiers[0]), faces(chips, currency)
        record = operations.change_stock(ctx, currency=currency, kind=kind, chips=pieces, reason=reason)
        self.sim.sign_in_order(record, casino.cashiers[0], casino.manager)

    def _count(self, currency: Currency, cashier: Staff) -> None:
        """Players take home many small chips and few large ones."""
        at_desk = self.at_desk[currency] = self.owned[currency] - _in_floats(currency)
        for rank, value in enumerate(sorted(at_desk), 1):
            at_desk[value] -= self.rng.randint(180, 260) // rank**2
        record = operations.count_desk(
            self.sim.ctx(cashier), currency=currency, chips=faces(at_desk, currency)
        )
        self.sim.sign_in_order(record, cashier, self.sim.casino.duty_manager)


def _in_floats(currency: Currency) -> Counter[int]:
    chips: Counter[int] = Counter()
    for each in Float.objects.filter(currency=currency, active=True).prefetch_related("par_lines"):
        chips.update(each.par())
    return chips


def faces(chips: Counter[int], currency: Currency) -> dict[Decimal, int]:
    return {Decimal(currency.plain(value)): pieces for value, pieces in chips.items()}


class EarlierResults(Scenario):
    """Imported years, so that the reports have something to compare with."""

    def set_up(self) -> None:
        stations, first = self.sim.casino.stations, House.get().date_at(self.sim.now)
        since_last_year = (first - date(first.year - 1, 1, 1)).days
        days = min(since_last_year, max(MOST_RESULTS // len(stations), FEWEST_DAYS))
        rows = [
            self._row(station, first - timedelta(days=ago), leaking=n == 1 and ago <= LEAKING_DAYS)
            for ago in range(1, days + 1)
            for n, station in enumerate(stations)
        ]
        batch = Batch("earlier-results.xlsx", hashlib.sha256(repr(rows).encode()).hexdigest(), rows)
        import_results(self.sim.ctx(self.sim.casino.manager), batch=batch)

    def _row(self, station: Station, day: date, *, leaking: bool) -> DailyResult:
        table, tray = station.table, Tray(station.par, station.usual_buy_in, self.rng)
        bought = [tray.buy_in() for _ in range(self.rng.randint(8, 13))]
        win = sum(
            round(each * self.rng.gauss(LEAKING_HOLD if leaking else HOLD, HOLD_SPREAD)) for each in bought
        )
        unit = 10**table.currency.decimals
        return DailyResult(
            day, "", table.name, table.game, table.currency.pk, IMPORTED, sum(bought) * unit, win * unit
        )
