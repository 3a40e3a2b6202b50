"""How often the luck band holds a fair period, and how large a leak it sees: python -m benchmarks.luck"""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, quantiles

from benchmarks.fair_play import FLOORS, FairDay, play, rota
from casino.chance import luck
from casino.chance.spreads import Spread

BASES = ("bets", "ratings", "history")
MONTH, QUARTER, PAST, RATED_PAST = 30, 91, 365, 90
# Ten tables, two games and eighteen dealers.
TESTED, TRIALS = 30, 4000


def path_of(basis: str, past: Sequence[FairDay], days: Sequence[FairDay]) -> list[Spread] | None:
    if basis == "bets":
        return luck.from_bets([day.logged for day in days])
    if basis == "ratings":
        return luck.from_ratings([day.rated for day in past[-RATED_PAST:]], [day.rated for day in days])
    return luck.from_history([day.takings for day in past], [day.takings for day in days])


def periods(
    pool: Sequence[FairDay], basis: str, *, length: int, trials: int, past: int = PAST
) -> Iterator[tuple[list[FairDay], list[Spread]]]:
    """Each trial draws a new past and a new period. Those with too little play to tell are left out."""
    rng = Random(f"{basis}/{length}")
    for _ in range(trials):
        days = rng.choices(pool, k=length)
        if path := path_of(basis, rng.choices(pool, k=past), days):
            yield days, path


def win_of(days: Sequence[FairDay]) -> float:
    return sum(day.takings.win for day in days)


def is_held(days: Sequence[FairDay], path: Sequence[Spread]) -> bool:
    low, high = path[-1].band(luck.SHARE)
    return low <= win_of(days) <= high


def ever_alarms(days: Sequence[FairDay], path: Sequence[Spread]) -> bool:
    """Looked at every night."""
    nights = range(luck.FEWEST_DAYS, len(days) + 1)
    return any(path[n - 1].below(win_of(days[:n])) <= luck.alarm_chance(TESTED) for n in nights)


def leak_seen(runs: Sequence[tuple[list[FairDay], list[Spread]]], chance: float) -> float:
    """The share of the drop whose loss takes four periods in five under the floor for this chance."""
    needed = [
        (win_of(days) - path[-1].floor(chance)) / sum(day.takings.drop for day in days) for days, path in runs
    ]
    return quantiles(needed, n=5)[-1]


def dealer_alarms(pool: Sequence[FairDay], *, length: int, trials: int, leak: float) -> float:
    """With a leak, how often dealer 0, on whose share of the drop it falls, stands out. Else, anybody."""
    rng, found = Random(length), 0

    def dealt(day: FairDay) -> luck.Dealt:
        shares = rota(rng, 18)
        takings = day.less(leak * shares.get(0, 0)).takings
        return luck.Dealt(takings.drop, takings.win, shares)

    for _ in range(trials):
        chances = luck.dealer_chances([dealt(day) for day in rng.choices(pool, k=length)] for _ in range(10))
        found += (chances[0] if leak else min(chances.values())) <= luck.alarm_chance(TESTED)
    return found / trials


def main() -> None:
    print("floor, basis, days: told | held | false alarms a table | leak under the band | leak that alarms")
    pools = {name: play(floor, days=40_000, seed=1) for name, floor in FLOORS.items()}
    for name, pool in pools.items():
        print(f"{name}: hold {win_of(pool) / sum(day.takings.drop for day in pool):.1%}")
        for basis, past in (*((basis, PAST) for basis in BASES), ("history", luck.FEWEST_PAST_DAYS)):
            for length in (MONTH, QUARTER):
                runs = list(periods(pool, basis, length=length, trials=TRIALS, past=past))
                print(
                    f"  {basis:<8} past {past:>3} {length} days: {len(runs) / TRIALS:6.1%}"
                    f" | {fmean(is_held(*run) for run in runs):.1%}"
                    f" | {fmean(ever_alarms(*run) for run in runs):.2%}"
                    f" | {leak_seen(runs, (1 - luck.SHARE) / 2):.0%}"
                    f" | {leak_seen(runs, luck.alarm_chance(TESTED)):.0%}",
                    flush=True,
                )
    for length in (MONTH, QUARTER):
        for leak in (0, 0.25, 0.5, 1):
            rate = dealer_alarms(pools["roulette"], length=length, trials=200 if leak else 1000, leak=leak)
            print(f"dealers, {length} days, one losing {leak:.0%} of the drop dealt: {rate:.1%} stand out")


if __name__ == "__main__":
    main()
