"""What players bring about at the practice casino: ratings and the cash log, colours, and disputes."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from casino.house.models import Currency, Player, Staff
from casino.house.roles import Role
from casino.records import notices, signing
from casino.records.attachments.operations import attach
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer
from casino.records.players import NewPlayer, Someone
from floats.tills.operations import deals
from office.demo import drawings
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.simulation import Steps, interleaved
from office.demo.table_day import TableDay, minimum_bet
from tables.colours import queries
from tables.colours.operations import debts, markers
from tables.colours.palette import USUAL
from tables.colours.queries import terms_at
from tables.disputes.models import Kind
from tables.disputes.operations import cases, decisions
from tables.disputes.record_types import PAYER
from tables.floor.models import Game
from tables.floor.operations import click
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round
from tables.players.operations import book, cash, play
from tables.players.queries.cash import CASH_FLAG

REGULARS = (
    NewPlayer("Marta Oyelaran", "20417"),
    NewPlayer("Dev Raghunathan", "20852"),
    NewPlayer("Ingrid Falk", "21130", "Always takes the last seat"),
    NewPlayer(description="Tall man, linen jacket"),
)
HIGH_ROLLERS = (NewPlayer("Teo Lindqvist", "30001"), NewPlayer("Mei Ling Soh", "30007"))
MOST_WHEELS = 3
_SMALL_DISPUTES = (
    (Kind.CHANGE, "I put down 200 and got chips for 150.", "It was 150. I spread it for the camera."),
    (Kind.PACE, "I have no time to get my bets down.", "I kept to the usual pace, and called in good time."),
    (Kind.DEALER, "I have lost since this dealer came. I want another.", "Nothing else was said to me."),
)


class Players(Scenario):
    """Rated regulars, and a high roller whose cash is flagged."""

    def set_up(self) -> None:
        sim, manager = self.sim, self.sim.casino.manager
        self.regulars, self.high_rollers = (
            [book.add_player(sim.ctx(manager), **vars(new)) for new in group]
            for group in (REGULARS, HIGH_ROLLERS)
        )
        for currency in Currency.objects.exclude(code="USD"):
            cash.set_thresholds(
                sim.ctx(manager),
                currency=currency,
                log_from=Decimal(2000),
                flag_above=Decimal(10_000),
                large_from=Decimal(5000),
                days_to_file=None,
            )

    def during(self, day: GamingDay) -> Steps:
        visits = [self._visit(day, player, 13 + 2 * n) for n, player in enumerate(self.regulars[:3])]
        if day.ago in (1, 2):
            visits.append(self._high_roller(day, self.high_rollers[day.ago - 1]))
        return interleaved(visits)

    def tonight(self, day: GamingDay) -> None:
        table_days = day.in_play()
        for table_day, player in zip(table_days * 2, self.regulars, strict=False):
            self._buy(table_day, player, self.rng.choice([200, 300, 500]))

    def _visit(self, day: GamingDay, player: Player, hour: int) -> Steps:
        yield day.at(hour + self.rng.random())
        if not (table_days := day.in_play()):
            return
        table_day, bought = self.rng.choice(table_days), self.rng.choice([300, 500, 800, 1500])
        self._buy(table_day, player, bought)
        yield day.at(hour + self.rng.uniform(1.5, 3))
        self._leave(table_day, player, bought * self.rng.choice([0, 0, 2, 3, 4, 6, 9]) // 4, bought // 20)

    def _high_roller(self, day: GamingDay, player: Player) -> Steps:
        """Yesterday's is first known only by sight, and is flagged when the two entries are merged."""
        sim, casino = self.sim, self.sim.casino
        yield day.at(18.2)
        table_days = [each for each in day.in_play() if each.table.currency.code == "USD"]
        if not table_days:
            return
        first, last = table_days[0], table_days[-1]
        by_sight = book.add_player(self._by(first), description="Silver watch, plays the neighbours")
        self._buy(first, by_sight, 4000)
        yield day.at(19.1)
        self._leave(first, by_sight, 0, 150)
        self._buy(last, player, 3500)
        yield day.at(19.9)
        self._buy(last, player, 3000)
        yield day.at(20.4)
        boss = first.crew.boss
        book.merge_players(sim.ctx(boss), player=by_sight, into=player, reason="Recognised by the inspector.")
        if day.ago == 2:
            self._identify(player, boss)
        for alert in notices.open_notices().filter(kind=CASH_FLAG):
            notices.acknowledge(sim.ctx(boss), notice=alert)
        yield day.at(21.2)
        chips = 16_500 if day.ago == 2 else 3200
        self._leave(last, player, chips, 200)
        currency = last.table.currency
        deals.cash_out(sim.ctx(casino.cashiers[0]), player=player, currency=currency, amount=Decimal(chips))
        if day.ago == 2:
            yield day.at(26)
            reported: dict[str, Any] = {"cash_in": Decimal(10_500), "cash_out": Decimal(chips)}
            ctx, reference = sim.ctx(casino.manager), f"CR-{day.date:%y%m%d}-1"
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
        book.take_identity(self.sim.ctx(by), player=player, details=book.Details(details))

    def _by(self, table_day: TableDay) -> OperationContext:
        return self.sim.ctx(table_day.crew.inspector)

    def _buy(self, table_day: TableDay, player: Someone, amount: int) -> None:
        click(self._by(table_day), table=table_day.table, amount=Decimal(amount), player=player)
        table_day.boxes[-1].notes += Counter({Decimal(100): amount // 100})
        self._hand_over(table_day, amount)

    def _leave(self, table_day: TableDay, player: Player, chips: int, bet: int) -> None:
        chips -= chips % 100
        ctx, table = self._by(table_day), table_day.table
        play.rate(ctx, table=table, player=player, chips_out=Decimal(chips), average_bet=Decimal(bet))

    def _hand_over(self, table_day: TableDay, amount: int) -> None:
        """What crosses the float is the table's usual luck, so that its hold stays believable."""
        table_day.tray.play(amount)
        if wanted := table_day.tray.wanted():
            table_day.fill(wanted)


class Colours(Scenario):
    """A high colour each day, a few pieces walked off with, and some brought back."""

    def during(self, day: GamingDay) -> Steps:
        # Tonight's play is cut off at any moment, and a colour left marked would keep its table from closing.
        if not day.ago:
            return
        yield day.at(self.rng.uniform(14, 16))
        wheels = _wheels(day)
        if not wheels:
            return
        table_day, colour = self.rng.choice(wheels), self.rng.choice(USUAL[1:])
        if day.ago % 2 and (debt := queries.owed().first()):
            cashier = self.sim.casino.cashiers[0]
            debts.redeem_colour(self.sim.ctx(cashier), debt=debt, pieces=1, way="desk")
        self._seen(table_day, self._mark(table_day, colour, times=5))
        yield day.at(self.rng.uniform(17, 21))
        short = self.rng.randint(2, 4) if day.ago in (1, 2, 4) else 0
        self._seen(table_day, self._cash_in(table_day, colour, short=short))

    def tonight(self, day: GamingDay) -> None:
        for n, table_day in enumerate(_wheels(day)):
            if not n:
                self._seen(table_day, self._mark(table_day, "red", times=5))
                self._cash_in(table_day, "red", short=3)
            high, *others = self.rng.sample(USUAL[1:], 2 if n else 4)
            for colour in others:
                self._mark(table_day, colour, times=1)
            if not n:
                self._mark(table_day, high, times=25, player=NewPlayer(description="Linen jacket, seat 2"))

    def _mark(
        self, table_day: TableDay, colour: str, *, times: int, player: NewPlayer | None = None
    ) -> Record:
        table, terms = table_day.table, terms_at(table_day.table)
        worth = min(terms.usual * times, terms.most)
        value = Decimal(table.currency.plain(worth))
        return markers.mark_up(
            self.sim.ctx(table_day.crew.inspector),
            table=table,
            colour=colour,
            value=value,
            amount=value * 20 * self.rng.randint(1, 4),
            proved=terms.needs_proof(worth),
            player=player,
        )

    def _cash_in(self, table_day: TableDay, colour: str, *, short: int) -> Record:
        return markers.cash_in(
            self.sim.ctx(table_day.crew.inspector),
            table=table_day.table,
            colour=colour,
            pieces=self.rng.randint(20, 140),
            short=short,
            proved=True,
        )

    def _seen(self, table_day: TableDay, record: Record) -> None:
        for alert in record.notices.all():
            notices.acknowledge(self.sim.ctx(table_day.crew.boss), notice=alert)


def _wheels(day: GamingDay) -> list[TableDay]:
    return [table_day for table_day in day.in_play() if table_day.table.has_wheel][:MOST_WHEELS]


class Disputes(Scenario):
    """A few each week, and some still open tonight."""

    def during(self, day: GamingDay) -> Steps:
        if day.ago == 0:
            return
        yield day.at(self.rng.uniform(14, 21))
        if (in_play := day.in_play()) and self.rng.random() < 0.4:
            kind, player, dealer = self.rng.choice(_SMALL_DISPUTES)
            table_day = self.rng.choice(in_play)
            dispute = self._open(table_day, kind, player_account=player, staff_account=dealer)
            self._decide(dispute, table_day.crew.inspector, outcome="rejected")
        yield day.at(self.rng.uniform(23, 26))
        wheels = [table_day for table_day in day.in_play() if table_day.table.game == Game.ROULETTE]
        if wheels and day.ago % 6 == 1:
            self._short_payout(self.rng.choice(wheels))

    def tonight(self, day: GamingDay) -> None:
        if in_play := day.in_play():
            self._for_the_regulator(in_play[-1])
            self._held_bet(in_play[0])

    def _open(self, table_day: TableDay, kind: Kind, **given: Any) -> Record:
        ctx = self.sim.ctx(table_day.crew.inspector)
        return cases.open_dispute(ctx, table=table_day.table, kind=kind, **given)

    def _decide(self, dispute: Record, by: Staff, **terms: Any) -> Record:
        return decisions.decide(self.sim.ctx(by), dispute=dispute, signer=Signer(by), **terms)

    def _short_payout(self, table_day: TableDay) -> None:
        """A split was overlooked, and the player came back for it at the cash desk."""
        sim, crew, chip = self.sim, table_day.crew, 5 * minimum_bet(table_day)
        dispute = self._open(
            table_day,
            Kind.UNDERPAID,
            claimed=17 * chip,
            player=NewPlayer(description="Linen jacket, by the wheel"),
            player_account="I had 17 straight up and both splits. Only one split was paid.",
            staff_account="I saw one split. The other may have been under a neighbour's stack.",
        )
        bets = [Bet(bet=bet, stake=chip) for bet in ("17", "14/17", "17/20")]
        played = Round(bets=bets, result="17", recorded=52 * chip)
        people: dict[str, Any] = {"dealer": crew.dealer, "signer": Signer(crew.inspector)}
        check = save_round(sim.ctx(crew.inspector), table=table_day.table, played=played, **people)
        cases.write_up(sim.ctx(crew.inspector), dispute=dispute, payout_check=check)
        self._still(dispute, "Three chips touch 17")
        decision = self._decide(dispute, crew.boss, outcome="upheld", payment=17 * chip, paid_at="cash_desk")
        cashier = sim.casino.cashiers[0]
        shown = [signing.Shown.of(decision)]
        signing.sign(sim.ctx(cashier), shown=shown, place=PAYER.code, signer=Signer(cashier))
        for alert in notices.open_notices().filter(record__in=[dispute, decision], is_exception=False):
            reader = sim.casino.surveillance if Role.SURVEILLANCE in alert.addressees else crew.boss
            notices.acknowledge(sim.ctx(reader), notice=alert)

    def _held_bet(self, table_day: TableDay) -> None:
        self._open(
            table_day,
            Kind.WHOSE_BET,
            held=5 * minimum_bet(table_day),
            player=NewPlayer(description="Green scarf, seat 2"),
            player_account="That bet is mine. I have made it every time since I sat down.",
        )

    def _for_the_regulator(self, table_day: TableDay) -> None:
        sim, crew = self.sim, table_day.crew
        dispute = self._open(
            table_day,
            Kind.NOT_PAID,
            claimed=20 * minimum_bet(table_day),
            player=NewPlayer(name="Tomas Verhoeven"),
            player_account="My bet was down before the call, and it won. The dealer pushed it back to me.",
            staff_account="The bet came after I had called no more bets. I said so and returned it.",
        )
        self._decide(dispute, crew.boss, outcome="rejected", reason="The recording shows the bet was late.")
        cases.ask_for_regulator(sim.ctx(crew.boss), dispute=dispute, reason="He does not accept that.")

    def _still(self, dispute: Record, caption: str) -> None:
        watcher = self.sim.casino.surveillance
        video = f"Camera 4, from {self.sim.now:%H:%M}"
        cases.write_up(self.sim.ctx(watcher), dispute=dispute, video=video)
        attach(self.sim.ctx(watcher), record=dispute, file=drawings.camera_still(), caption=caption)
