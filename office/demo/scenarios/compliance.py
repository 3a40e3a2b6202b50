"""Compliance at the practice casino: a cash rule, chips that nobody saw won, and a visiting inspector."""

from decimal import Decimal

from casino.house.models import Currency, Player, Staff
from casino.records import notices
from casino.records.levels import CASH_PATTERN
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from floats.tills.operations import deals
from office.accounts import practice
from office.cash_rules.operations import add_cash_rule
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.simulation import Steps
from office.inspection import operations as inspection
from office.suspicions.models import Outcome
from office.suspicions.operations import register
from tables.players.cash_rules import CASH, OTHERS, Action, Window
from tables.players.operations.book import add_player
from tables.welfare.operations import link_players
from tables.wins import operations as wins
from tables.wins.models import WinAnswer

# Beyond what anyone buys here unidentified, so that the desk is never stopped.
IDENTIFY_FROM = Decimal(15_000)
PARTNERS = (NewPlayer("Viktor Halloran", "25108"), NewPlayer("Sabine Orlo", "25109"))


class Suspicions(Scenario):
    """Two partners cash chips with no play behind them. Yesterday's is reported, and tonight's is open."""

    yesterdays: Record | None = None

    def set_up(self) -> None:
        sim, officer = self.sim, self.sim.casino.compliance
        self.usd = Currency.objects.get(code="USD")
        self.first, self.second = (add_player(sim.ctx(sim.casino.manager), **vars(new)) for new in PARTNERS)
        add_cash_rule(
            sim.ctx(officer),
            action=Action.IDENTIFY,
            currency=self.usd,
            figure=IDENTIFY_FROM,
            window=Window.HOURS_24,
            methods=(CASH, OTHERS),
            cites="Made up for practice. It is no country's law.",
            signer=Signer(officer),
        )

    def during(self, day: GamingDay) -> Steps:
        if day.ago != 1:
            return
        sim, boss, chips = self.sim, self.sim.casino.stations[0].late.boss, Decimal(3400)
        yield day.at(24.2)
        question = self._ask(self.first, chips)
        yield day.at(24.3)
        wins.answer_about_win(
            sim.ctx(boss),
            question=question,
            outcome=WinAnswer.Outcome.UNKNOWN,
            remarks="No inspector has seen him play.",
            signer=Signer(boss),
        )
        self._acknowledge(wins.WIN_CHECK, sim.casino.cashiers[0])
        grounds = "He says that he won them at roulette, but nobody saw him play. He wanted no receipt."
        self.yesterdays = self._pay_and_report(self.first, chips, grounds, question)

    def after_the_count(self, day: GamingDay) -> None:
        if self.yesterdays:
            officer = self.sim.casino.compliance
            register.decide_on_suspicion(
                self.sim.ctx(officer),
                suspicion=self.yesterdays.pk,
                outcome=Outcome.REPORTED,
                reasons="The recordings show him at no table. Someone else must have bought the chips.",
                reference="SPECIMEN-0001",
                signer=Signer(officer),
            )
            self._acknowledge(CASH_PATTERN, officer)

    def tonight(self, day: GamingDay) -> None:
        officer, chips = self.sim.casino.compliance, Decimal(3100)
        link_players(
            self.sim.ctx(officer),
            player=self.first,
            other=self.second,
            reason="They arrive together, and pass chips to each other.",
            signer=Signer(officer),
        )
        grounds = "She would not say at which table she had won them, and would not wait for the pit."
        self._pay_and_report(self.second, chips, grounds, self._ask(self.second, chips))

    def _ask(self, player: Player, chips: Decimal) -> Record:
        ctx = self.sim.ctx(self.sim.casino.cashiers[0])
        return wins.ask_about_win(ctx, player=player, currency=self.usd, amount=chips)

    def _pay_and_report(self, player: Player, chips: Decimal, grounds: str, question: Record) -> Record:
        sim, cashier = self.sim, self.sim.casino.cashiers[0]
        payment = deals.cash_out(sim.ctx(cashier), player=player, currency=self.usd, amount=chips)
        return register.report_suspicion(
            sim.ctx(cashier),
            grounds=grounds,
            player=player,
            forms=[question, payment],
            signer=Signer(cashier),
        )

    def _acknowledge(self, kind: str, by: Staff) -> None:
        for alert in notices.open_notices().filter(kind=kind):
            notices.acknowledge(self.sim.ctx(by), notice=alert)


class Inspection(Scenario):
    """A regulator's inspector is let in tonight, for as long as a visit can last."""

    def tonight(self, day: GamingDay) -> None:
        ctx = self.sim.ctx(self.sim.casino.manager)
        visitor = inspection.admit_visitor(
            ctx, name="Edith Amankwah", organisation="Example Gaming Board", days=inspection.MOST_DAYS
        )
        practice.enrol(ctx, visitor)
