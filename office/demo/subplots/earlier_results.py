"""The years before the practice casino kept Pitbook, so that there is something to compare and judge by."""

import hashlib
from datetime import date, timedelta

from casino.house.models import House
from office.demo.building import Station
from office.demo.subplots import Subplot
from office.demo.tray import Tray
from office.reports.figures import IMPORTED, DailyResult
from office.reports.operations import import_results
from office.reports.queries.results import Batch

MOST_RESULTS, FEWEST_DAYS = 6000, 95
HOLD, SPREAD = 0.16, 0.35
# The second table's last weeks, which luck or leak should pick out.
LEAKING_DAYS, LEAKING_HOLD = 25, -0.1


class EarlierResults(Subplot):
    def set_up(self) -> None:
        stations, first = self.hands.casino.stations, self.hands.now.astimezone(House.get().zone).date()
        since_last_year = (first - date(first.year - 1, 1, 1)).days
        days = min(since_last_year, max(MOST_RESULTS // len(stations), FEWEST_DAYS))
        rows = [
            self._row(station, first - timedelta(days=ago), leaking=place == 1 and ago <= LEAKING_DAYS)
            for ago in range(1, days + 1)
            for place, station in enumerate(stations)
        ]
        batch = Batch("earlier-results.xlsx", hashlib.sha256(repr(rows).encode()).hexdigest(), rows)
        import_results(self.hands.act(self.hands.casino.manager), batch=batch)

    def _row(self, station: Station, day: date, *, leaking: bool) -> DailyResult:
        table, tray = station.table, Tray(station.par, station.usual_buy_in, self.luck)
        bought = [tray.buy_in() for _ in range(self.luck.randint(8, 13))]
        win = sum(round(each * self.luck.gauss(LEAKING_HOLD if leaking else HOLD, SPREAD)) for each in bought)
        unit = 10**table.currency.decimals
        return DailyResult(
            day, "", table.name, table.game, table.currency.pk, IMPORTED, sum(bought) * unit, win * unit
        )
