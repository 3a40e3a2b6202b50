"""How often a fair month names a dealer and a player, and how often a planted pair is named.

Run: python -m benchmarks.pairs [MONTHS [SEED]]
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random

from casino import planner
from casino.chance.pairs import DAY, SLOT, Stay, Stint, screen, stands_out, together

DEALERS, PLAYERS, DAYS = 18, 300, 30
# Each month of break lists is played by so many different sets of players.
CROWDS = 10
PLANTED, HOURS = PLAYERS, 20
SICK, TWO_HABITS = 0.03, 0.25


@dataclass(frozen=True)
class House:
    name: str
    # For each table: its game, the grade that it needs, and how big its action is.
    tables: Sequence[tuple[str, int, int]]
    # Of eight hours each. The dealers are shared among them.
    shifts: int = 1
    stay_put: bool = True

    @property
    def minutes(self) -> int:
        return 480 * self.shifts


_FLOOR = [("roulette", 1, 1)] * 3 + [("blackjack", 1, 1)] * 4 + [("roulette", 3, 2), ("blackjack", 2, 2)]
HOUSES = (
    House("Nine tables, an hour at each", _FLOOR),
    House("Nine tables, moving on every 20 minutes", _FLOOR, stay_put=False),
    House("Four tables and two shifts, an hour at each", _FLOOR[2:5] + _FLOOR[7:8], shifts=2),
    House("Four tables and two shifts, moving on", _FLOOR[2:5] + _FLOOR[7:8], shifts=2, stay_put=False),
)


def break_lists(house: House, rng: Random) -> list[Stint]:
    """A month from the product's planner. Dealers have grades, two fixed days off a week, and fall sick."""
    slots, stints = 480 // SLOT, []
    tables = [
        planner.Table(str(n), game, range(slots), grade, action)
        for n, (game, grade, action) in enumerate(house.tables)
    ]
    skills = [{game: rng.randint(1, 5) for game in ("roulette", "blackjack")} for _ in range(DEALERS)]
    finished: dict[int, int] = {}
    for day in range(DAYS):
        for shift in range(house.shifts):
            crew = [n for n in range(shift, DEALERS, house.shifts) if (day + 3 * n) % 7 > 1]
            staff = [
                planner.Person(str(n), skills[n], range(slots), owed=finished.get(n, 0))
                for n in crew
                if rng.random() > SICK
            ]
            plan = planner.plan(planner.Pit(slots, 3, tables, staff, stay_put=house.stay_put))
            for name, row in plan.rows.items():
                for stint in _stints(int(name), row, day * DAY + shift * 480):
                    stints.append(stint)
                    finished[stint.dealer] = stint.end % DAY
    return sorted(stints, key=lambda stint: stint.start)


def _stints(dealer: int, row: Sequence[str], at: int) -> Iterator[Stint]:
    for post, run in groupby(row):
        start, at = at, at + SLOT * len(list(run))
        if post not in (planner.BREAK, planner.OFF):
            yield Stint(int(post), dealer, start, at)


class Habits:
    """A player's favourite table, hour and two days of the week. Some have others for the second day."""

    def __init__(self, house: House, rng: Random) -> None:
        self.house, self.rng = house, rng
        self.loyalty, self.strays = rng.uniform(0.6, 1), rng.choice([5, 20, 60])
        weekdays = rng.sample(range(7), 2)
        usual, other = ((rng.randrange(len(house.tables)), rng.uniform(0, house.minutes - 120)) for _ in "ab")
        self.by_weekday = [usual] * 7
        if rng.random() < TWO_HABITS:
            self.by_weekday[weekdays[1]] = other
        self.liking = [6 if day % 7 in weekdays else 1 for day in range(DAYS)]

    def days(self, how_many: int) -> list[int]:
        """Drawn by their liking, none twice."""
        return sorted(range(DAYS), key=lambda day: self.rng.expovariate(self.liking[day]))[:how_many]

    def visit(self, player: int, day: int, minutes: int) -> Iterator[Stay]:
        """At one table, or at two."""
        rng, minutes = self.rng, min(minutes, self.house.minutes)
        favourite, arrives = self.by_weekday[day % 7]
        at = day * DAY + round(min(max(rng.gauss(arrives, self.strays), 0), self.house.minutes - minutes))
        first = minutes if rng.random() < 0.6 else round(minutes * rng.uniform(0.2, 0.8))
        for start, end in ((at, at + first), (at + first, at + minutes)):
            table = favourite if rng.random() < self.loyalty else rng.randrange(len(self.house.tables))
            if start < end:
                yield Stay(player, table, start, end)


def fair_players(house: House, rng: Random) -> list[Stay]:
    """Most come a few times, and a few nearly every night."""
    stays: list[Stay] = []
    for player in range(PLAYERS):
        habits = Habits(house, rng)
        for day in habits.days(min(max(round(rng.lognormvariate(1.4, 0.8)), 1), 26)):
            stays += habits.visit(player, day, round(rng.uniform(60, 270)))
    return stays


def planted_player(
    house: House, stints: Sequence[Stint], dealer: int, share: float, rng: Random
) -> list[Stay]:
    """Of 20 hours, exactly this share is with the dealer, whom they follow for up to three stints a night.

    The rest is by their own habits, and at times when that dealer is elsewhere.
    """
    habits, stays = Habits(house, rng), list[Stay]()
    with_dealer = round(HOURS * 60 * share)
    without = HOURS * 60 - with_dealer
    for day in habits.days(DAYS):
        theirs = [each for each in stints if each.dealer == dealer and each.start // DAY == day]
        if with_dealer and theirs:
            first, tonight = rng.randrange(len(theirs)), rng.choice([120, 180])
            for table, _, start, end in theirs[first:]:
                if minutes := min(end - start, tonight, with_dealer):
                    stays.append(Stay(PLANTED, table, start, start + minutes))
                    tonight, with_dealer = tonight - minutes, with_dealer - minutes
            continue
        for stay in habits.visit(PLANTED, day, round(rng.uniform(60, 270))):
            for part in together([each for each in stints if each.table == stay.table], stay):
                if part.dealer != dealer and (minutes := min(part.end - part.start, without)):
                    stays.append(Stay(PLANTED, part.table, part.start, part.start + minutes))
                    without -= minutes
    return stays


def is_named(stints: Sequence[Stint], stays: Sequence[Stay], dealer: int, *, others: int) -> bool:
    """Other players change only how many pairs are tested, so they need not be screened again."""
    tested, leads = screen(stints, stays)
    return any(lead.dealer == dealer and stands_out(lead.chance, tested + others) for lead in leads)


def main() -> None:
    months = int(sys.argv[1]) if sys.argv[1:] else 1000
    seed = sys.argv[2] if sys.argv[2:] else "1"
    print(f"{months:,} months each: fair ones that name a pair | planted pair named, at a half | at a third")
    for house in HOUSES:
        false, named = 0, {1 / 2: 0, 1 / 3: 0}
        for month in range(months):
            rng = Random(f"{seed}/{house.name}/{month}")
            if month % CROWDS == 0:
                stints = break_lists(house, rng)
            crowd, dealer = fair_players(house, rng), rng.randrange(DEALERS)
            fair = screen(stints, crowd)
            false += bool(fair.leads)
            for share in named:
                planted = planted_player(house, stints, dealer, share, rng)
                named[share] += is_named(stints, planted, dealer, others=fair.tested)
        rates = " | ".join(f"{count / months:6.1%}" for count in (false, *named.values()))
        print(f"{house.name:<46}{rates}", flush=True)


if __name__ == "__main__":
    main()
