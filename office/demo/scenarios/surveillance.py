"""Surveillance at the practice casino: its keys, its cases, and one planted pair for it to find."""

from dataclasses import replace
from decimal import Decimal

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.house import Crew
from office.demo.scenarios import staff
from office.demo.simulation import Steps
from office.demo.table_day import TableDay, minimum_bet
from surveillance.cases import operations as cases
from surveillance.cases.models import Conclusion
from surveillance.keys import operations as keys
from surveillance.keys.models import Key
from surveillance.log.operations import write_note
from surveillance.pairs.operations import raise_pair_alarms
from tables.floor.operations import post_staff
from tables.players.operations import book, play

# Earlier days go without keys, which keeps the demo quick to build.
DAYS_OF_KEYS = 3
_KEYS = {
    Key.Opens.FLOATS: ("F1", Role.PIT_BOSS),
    Key.Opens.BOX_RELEASE: ("R1", Role.INSPECTOR),
    Key.Opens.BOX_CONTENTS: ("C1", Role.COUNT_TEAM),
}

FOLLOWER = NewPlayer("Lucian Marsh", "24466", "Cream waistcoat")
# All within the early shift, which is over at whatever hour the demo is started.
FIRST_TURN, TURNS, TURN_HOURS = 13, 6, 0.7


class Keys(Scenario):
    """Each key goes out when it is needed. The late shift's pit boss has the float key tonight."""

    def set_up(self) -> None:
        ctx = self.sim.ctx(self.sim.casino.manager)
        self.floats, self.release, self.contents = (
            keys.add_key(ctx, name=name, opens=opens, roles=[role]) for opens, (name, role) in _KEYS.items()
        )

    def during(self, day: GamingDay) -> Steps:
        if day.ago >= DAYS_OF_KEYS:
            return
        early, late = self.sim.casino.stations[0].early, self.sim.casino.stations[0].late
        yield day.at(11.3)
        self._issue(self.floats, early.boss)
        yield day.at(21.8)
        self._issue(self.release, early.inspector)
        yield day.at(22.25)
        self._return(self.release, early.inspector)
        self._return(self.floats, early.boss)
        self._issue(self.floats, late.boss)
        yield day.at(26.9)
        self._issue(self.release, late.inspector)
        yield day.at(28.05)
        self._return(self.release, late.inspector)
        self._return(self.floats, late.boss)

    def before_the_count(self, day: GamingDay) -> None:
        if day.ago < DAYS_OF_KEYS:
            self._issue(self.contents, self.sim.casino.counters[0])

    def after_the_count(self, day: GamingDay) -> None:
        if day.ago < DAYS_OF_KEYS:
            self._return(self.contents, self.sim.casino.counters[0])

    def _issue(self, key: Key, to: Staff) -> None:
        keeper = self.sim.casino.surveillance
        self.sim.sign_in_order(keys.issue_keys(self.sim.ctx(keeper), keys=[key], staff=to), to, keeper)

    def _return(self, key: Key, by: Staff) -> None:
        keeper = self.sim.casino.surveillance
        self.sim.sign_in_order(keys.return_keys(self.sim.ctx(keeper), keys=[key], staff=by), by, keeper)


class PlantedPair(Scenario):
    """A relief dealer gives breaks from table to table each afternoon, and one player goes with them."""

    def set_up(self) -> None:
        self.player = book.add_player(self.sim.ctx(self.sim.casino.manager), **vars(FOLLOWER))

    def during(self, day: GamingDay) -> Steps:
        # Before that, the duty roll does not have the dealer at work.
        if day.ago > staff.DAYS_KEPT:
            return
        dealer = self.sim.relief["E"][0]
        yield day.at(FIRST_TURN)
        in_play = day.in_play()
        for turn, table_day in enumerate(self.rng.sample(in_play, min(TURNS, len(in_play)))):
            start, usual = FIRST_TURN + turn, table_day.crew
            yield day.at(start)
            self._post(table_day, replace(usual, dealer=dealer))
            yield day.at(start + self.rng.uniform(0.03, 0.1))
            self._sit_down(table_day)
            yield day.at(start + TURN_HOURS - self.rng.uniform(0.02, 0.05))
            self._leave(table_day)
            yield day.at(start + TURN_HOURS)
            self._post(table_day, usual)

    def tonight(self, day: GamingDay) -> None:
        # The nightly check looks only as far as last Sunday.
        raise_pair_alarms(day.date, self.sim.now)

    def _post(self, table_day: TableDay, crew: Crew) -> None:
        table_day.crew = crew
        post_staff(
            self.sim.ctx(crew.boss), table=table_day.table, dealer=crew.dealer, inspector=crew.inspector
        )

    def _sit_down(self, table_day: TableDay) -> None:
        ctx, chips = self.sim.ctx(table_day.crew.inspector), Decimal(table_day.station.usual_buy_in)
        play.sit_down(ctx, table=table_day.table, player=self.player, chips_in=chips)

    def _leave(self, table_day: TableDay) -> None:
        """Usually a little ahead."""
        brought = table_day.station.usual_buy_in
        play.rate(
            self.sim.ctx(table_day.crew.inspector),
            table=table_day.table,
            player=self.player,
            chips_out=Decimal(brought + 25 * self.rng.randint(-3, 8)),
            average_bet=Decimal(brought // 20),
        )


class Cases(Scenario):
    """One that was concluded this morning, and one that is open. The pair's alarm is left to be taken up."""

    yesterdays: Record | None = None

    def during(self, day: GamingDay) -> Steps:
        yield day.at(23.4)
        if day.ago == 1 and (in_play := day.in_play()):
            self._chips_added_to_a_bet(in_play[0])

    def _chips_added_to_a_bet(self, table_day: TableDay) -> None:
        sim, table, watcher = self.sim, table_day.table, self.sim.casino.surveillance
        account = "A player seemed to add chips to a bet that had already won, while the dealer looked away."
        note = write_note(
            sim.ctx(watcher), kind="observation", account=account, table=table, camera="Camera 4"
        )
        self.yesterdays = cases.open_case(
            sim.ctx(watcher),
            title=f"Chips added to a winning bet at {table}",
            account=account,
            player=NewPlayer(description="Red tie, seat 3"),
            forms=[note],
        )
        overpaid = 70 * minimum_bet(table_day)
        cases.add_to_case(
            sim.ctx(watcher),
            case=self.yesterdays.pk,
            note="The recording shows it twice. The duty manager spoke to him, and he gave the chips back.",
            currency=table.currency,
            loss=overpaid,
            recovered=overpaid,
        )

    def after_the_count(self, day: GamingDay) -> None:
        if self.yesterdays:
            manager = self.sim.casino.manager
            cases.conclude_case(
                self.sim.ctx(manager),
                case=self.yesterdays.pk,
                outcome=Conclusion.Outcome.PROVED,
                conclusion="He acted alone, and was asked to leave. Nothing was lost in the end.",
                signer=Signer(manager),
            )

    def tonight(self, day: GamingDay) -> None:
        sim, watcher, station = self.sim, self.sim.casino.surveillance, self.sim.casino.stations[0]
        case = cases.open_case(
            sim.ctx(watcher),
            title=f"Late bets at {station.table}",
            account="One player keeps betting after the call, and the dealer lets the bets stand.",
            staff=[station.late.dealer],
            player=NewPlayer(description="Grey jacket, seat 4"),
        )
        note = "None has won so far. The earlier recordings are still to be gone through."
        cases.add_to_case(sim.ctx(watcher), case=case.pk, note=note)
