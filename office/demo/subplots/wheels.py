"""Each wheel comes with the spins from its display. The second has a heavy arc."""

from casino.rules.roulette.layout import WHEELS, around
from office.demo.days import GamingDay
from office.demo.subplots import Subplot
from surveillance.wheels import operations

SPINS, HEAVY = 12_000, 1.2


class Wheels(Subplot):
    def tonight(self, day: GamingDay) -> None:
        hands, watcher = self.hands, self.hands.casino.surveillance
        tables = [station.table for station in hands.casino.stations if station.table.has_wheel]
        for n, table in enumerate(tables[:4]):
            wheel = operations.add_wheel(hands.act(watcher), name=f"W-{2041 + 7 * n}", table=table)
            pockets = WHEELS[wheel.pockets == 38]
            weights = [HEAVY if n == 1 and pocket in around("17", 2) else 1 for pocket in pockets]
            numbers = " ".join(self.luck.choices(pockets, weights, k=SPINS))
            operations.list_spins(
                hands.act(watcher), wheel=wheel, numbers=numbers, source=f"{table}-display.csv"
            )
            operations.check_wheel(wheel.pk, now=hands.now)
