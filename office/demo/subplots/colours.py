"""Colours at the wheels: a high one each day, a few pieces walked off with, and some brought back."""

from decimal import Decimal
from typing import TYPE_CHECKING

from casino.records import notices
from casino.records.models import Record
from casino.records.players import NewPlayer
from office.demo.sitting import Sitting
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from tables.colours import queries
from tables.colours.operations import debts, markers
from tables.colours.palette import USUAL
from tables.colours.queries import terms_at

if TYPE_CHECKING:
    from office.demo.days import GamingDay

MOST_WHEELS = 3


class Colours(Subplot):
    def during(self, day: "GamingDay") -> Story:
        # Tonight's play is cut off at any moment, and a colour left marked would keep its table from closing.
        if not day.ago:
            return
        yield day.at(self.luck.uniform(14, 16))
        wheels = _wheels(day)
        if not wheels:
            return
        sitting, colour = self.luck.choice(wheels), self.luck.choice(USUAL[1:])
        if day.ago % 2 and (debt := queries.owed().first()):
            cashier = self.hands.casino.cashiers[0]
            debts.redeem_colour(self.hands.act(cashier), debt=debt, pieces=1, way="desk")
        self._seen(sitting, self._mark(sitting, colour, times=5))
        yield day.at(self.luck.uniform(17, 21))
        short = self.luck.randint(2, 4) if day.ago in (1, 2, 4) else 0
        self._seen(sitting, self._cash_in(sitting, colour, short=short))

    def tonight(self, day: "GamingDay") -> None:
        for place, sitting in enumerate(_wheels(day)):
            if not place:
                self._seen(sitting, self._mark(sitting, "red", times=5))
                self._cash_in(sitting, "red", short=3)
            high, *others = self.luck.sample(USUAL[1:], 2 if place else 4)
            for colour in others:
                self._mark(sitting, colour, times=1)
            if not place:
                self._mark(sitting, high, times=25, player=NewPlayer(description="Linen jacket, seat 2"))

    def _mark(self, sitting: Sitting, colour: str, *, times: int, player: NewPlayer | None = None) -> Record:
        table, terms = sitting.table, terms_at(sitting.table)
        worth = min(terms.usual * times, terms.most)
        value = Decimal(table.currency.plain(worth))
        return markers.mark_up(
            self.hands.act(sitting.crew.inspector),
            table=table,
            colour=colour,
            value=value,
            amount=value * 20 * self.luck.randint(1, 4),
            proved=terms.needs_proof(worth),
            player=player,
        )

    def _cash_in(self, sitting: Sitting, colour: str, *, short: int) -> Record:
        return markers.cash_in(
            self.hands.act(sitting.crew.inspector),
            table=sitting.table,
            colour=colour,
            pieces=self.luck.randint(20, 140),
            short=short,
            proved=True,
        )

    def _seen(self, sitting: Sitting, record: Record) -> None:
        for alert in record.notices.all():
            notices.acknowledge(self.hands.act(sitting.crew.boss), notice=alert)


def _wheels(day: "GamingDay") -> list[Sitting]:
    return [sitting for sitting in day.in_play() if sitting.table.has_wheel][:MOST_WHEELS]
