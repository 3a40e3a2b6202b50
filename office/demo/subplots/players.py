"""Regulars who are rated, one night's high roller whose cash is flagged, and a self-excluded visitor."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from casino.house.models import Currency, Player, Staff
from casino.records import notices
from casino.records.operations import OperationContext
from casino.records.players import NewPlayer, Someone
from office.demo.sitting import Sitting
from office.demo.subplots import Subplot
from office.demo.timetable import Story, interleaved
from tables.floor.operations import click
from tables.players.operations import bars, book, cash, play
from tables.players.queries.cash import CASH_FLAG

if TYPE_CHECKING:
    from office.demo.days import GamingDay

REGULARS = (
    NewPlayer("Marta Oyelaran", "20417"),
    NewPlayer("Dev Raghunathan", "20852"),
    NewPlayer("Ingrid Falk", "21130", "Always takes the last seat"),
    NewPlayer(description="Tall man, linen jacket"),
)
HIGH_ROLLERS = (NewPlayer("Teo Lindqvist", "30001"), NewPlayer("Mei Ling Soh", "30007"))


class Players(Subplot):
    def set_up(self) -> None:
        hands, manager = self.hands, self.hands.casino.manager
        self.regulars, self.high_rollers = (
            [book.add_player(hands.act(manager), **vars(new)) for new in group]
            for group in (REGULARS, HIGH_ROLLERS)
        )
        for currency in Currency.objects.exclude(code="USD"):
            limits = {"log_from": Decimal(2000), "flag_above": Decimal(10_000), "large_from": Decimal(5000)}
            cash.set_thresholds(hands.act(manager), currency=currency, days_to_file=None, **limits)
        bars.bar_player(
            hands.act(manager),
            player=NewPlayer("Conrad Veil", "19044", "Grey beard, reading glasses"),
            kind=Player.Bar.SELF_EXCLUDED,
            until=hands.end.date() + timedelta(days=180),
            reason="Asked at reception to be kept from the tables.",
        )

    def during(self, day: "GamingDay") -> Story:
        visits = [self._visit(day, player, 13 + 2 * n) for n, player in enumerate(self.regulars[:3])]
        if day.ago in (1, 2):
            visits.append(self._high_roller(day, self.high_rollers[day.ago - 1]))
        return interleaved(visits)

    def tonight(self, day: "GamingDay") -> None:
        sittings = day.in_play()
        for sitting, player in zip(sittings * 2, self.regulars, strict=False):
            self._buy(sitting, player, self.luck.choice([200, 300, 500]))

    def _visit(self, day: "GamingDay", player: Player, hour: int) -> Story:
        yield day.at(hour + self.luck.random())
        if not (sittings := day.in_play()):
            return
        sitting, bought = self.luck.choice(sittings), self.luck.choice([300, 500, 800, 1500])
        self._buy(sitting, player, bought)
        yield day.at(hour + self.luck.uniform(1.5, 3))
        self._leave(sitting, player, bought * self.luck.choice([0, 0, 2, 3, 4, 6, 9]) // 4, bought // 20)

    def _high_roller(self, day: "GamingDay", player: Player) -> Story:
        """Yesterday's is first known only by sight, and is flagged when the two entries are merged."""
        hands, casino = self.hands, self.hands.casino
        yield day.at(18.2)
        sittings = [each for each in day.in_play() if each.table.currency.code == "USD"]
        if not sittings:
            return
        first, last = sittings[0], sittings[-1]
        by_sight = book.add_player(self._by(first), description="Silver watch, plays the neighbours")
        self._buy(first, by_sight, 4000)
        yield day.at(19.1)
        self._leave(first, by_sight, 0, 150)
        self._buy(last, player, 3500)
        yield day.at(19.9)
        self._buy(last, player, 3000)
        yield day.at(20.4)
        boss = first.crew.boss
        book.merge_players(
            hands.act(boss), player=by_sight, into=player, reason="Recognised by the inspector."
        )
        if day.ago == 2:
            self._identify(player, boss)
        for alert in notices.open_notices().filter(kind=CASH_FLAG):
            notices.acknowledge(hands.act(boss), notice=alert)
        yield day.at(21.2)
        chips = 16_500 if day.ago == 2 else 3200
        self._leave(last, player, chips, 200)
        currency = last.table.currency
        cash.cash_out(hands.act(casino.cashiers[0]), player=player, currency=currency, amount=Decimal(chips))
        if day.ago == 2:
            yield day.at(26)
            reported = {"cash_in": Decimal(10_500), "cash_out": Decimal(chips)}
            ctx, reference = hands.act(casino.manager), f"CR-{day.date:%y%m%d}-1"
            cash.mark_filed(
                ctx, player=player, day=day.date, currency=currency, reference=reference, **reported
            )

    def _identify(self, player: Player, by: Staff) -> None:
        details = {
            "full_name": player.name,
            "born": date(1970, 1, 1),
            "address": "1 Specimen Street",
            "document": "Passport (specimen)",
            "document_number": "X0000000",
        }
        book.take_identity(self.hands.act(by), player=player, details=book.Details(details))

    def _by(self, sitting: Sitting) -> OperationContext:
        return self.hands.act(sitting.crew.inspector)

    def _buy(self, sitting: Sitting, player: Someone, amount: int) -> None:
        click(self._by(sitting), table=sitting.table, amount=Decimal(amount), player=player)
        sitting.boxes[-1].notes += Counter({Decimal(100): amount // 100})
        self._hand_over(sitting, amount)

    def _leave(self, sitting: Sitting, player: Player, chips: int, bet: int) -> None:
        chips -= chips % 100
        ctx, table = self._by(sitting), sitting.table
        play.rate(ctx, table=table, player=player, chips_out=Decimal(chips), average_bet=Decimal(bet))

    def _hand_over(self, sitting: Sitting, amount: int) -> None:
        """What crosses the float is the table's usual luck, so that its hold stays believable."""
        sitting.tray.play(amount)
        if wanted := sitting.tray.wanted():
            sitting.fill(wanted)
