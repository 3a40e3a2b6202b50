"""Fair days at a table, played bet by bet, with what a count, a log and an inspector would say of each."""

from dataclasses import dataclass
from random import Random

import numpy as np

from casino.chance.luck import Logged, Rated, Takings
from casino.chance.spreads import Spread


@dataclass(frozen=True)
class Floor:
    players: int
    # The bets that players favour, as (chance of winning, odds to 1).
    bets: tuple[tuple[float, float], ...]
    edge: float
    # One player in this many stakes twenty times as much.
    high_rollers: int


FLOORS = {
    # Even chances, dozens, and chips spread over nine, six, three and one numbers.
    "roulette": Floor(40, tuple((n / 37, 36 / n - 1) for n in (18, 12, 9, 9, 6, 6, 3, 1)), 1 / 37, 300),
    # Even money, at the edge that ordinary players give away.
    "cards": Floor(30, ((0.4925, 1),), 0.015, 300),
    "quiet roulette": Floor(8, tuple((n / 37, 36 / n - 1) for n in (18, 9, 6, 3, 1)), 1 / 37, 100),
}


@dataclass(frozen=True)
class FairDay:
    takings: Takings
    logged: Logged
    rated: Rated

    def less(self, share: float) -> "FairDay":
        """With this share of the drop gone in chips."""
        drop, logged, rated = self.takings.drop, self.logged, self.rated
        win = self.takings.win - share * drop
        return FairDay(
            Takings(drop, win),
            Logged(drop, win, logged.spread, logged.rounds, logged.result),
            Rated(drop, win, rated.spread, rated.bought_in),
        )


def play(floor: Floor, *, days: int, seed: int) -> list[FairDay]:
    """Stakes are log-normal. Players buy in again when they run out, and leave when broke, rich or tired."""
    rng = np.random.default_rng(seed)
    crowds = 1 + rng.poisson(floor.players * rng.choice([0.7, 0.7, 0.8, 0.8, 1, 1.5, 1.5], days))
    day = np.repeat(np.arange(days), crowds)
    size = len(day)
    stake = np.ceil(rng.lognormal(2.5, 0.9, size)) * np.where(
        rng.random(size) * floor.high_rollers < 1, 20, 1
    )
    chance, odds = np.array(floor.bets)[rng.integers(len(floor.bets), size=size)].T
    buy_in, wallet, patience = (
        rng.integers(8, 25, size),
        rng.integers(1, 4, size),
        rng.integers(15, 120, size),
    )

    chips, buys, rounds = buy_in.astype(float), np.ones(size), np.zeros(size)
    playing = np.arange(size)
    while len(playing):
        chips[playing] += np.where(rng.random(len(playing)) < chance[playing], odds[playing], -1)
        rounds[playing] += 1
        again = playing[(chips[playing] < 1) & (buys[playing] < wallet[playing])]
        chips[again] += buy_in[again]
        buys[again] += 1
        left = chips[playing]
        playing = playing[(left >= 1) & (left < 6 * buy_in[playing]) & (rounds[playing] < patience[playing])]

    drop, swing = stake * buy_in * buys, stake * (odds + 1)
    # One player in ten is not rated. The others' bets and rounds are each out by about a quarter.
    seen = rng.random(size) < 0.9
    said_stake, said_rounds = (true * rng.lognormal(0, 0.25, size) * seen for true in (stake, rounds))
    columns = (
        drop,
        drop - stake * chips,
        rounds,
        rounds * stake * floor.edge,
        rounds * swing**2 * chance * (1 - chance),
        -rounds * swing**3 * chance * (1 - chance) * (1 - 2 * chance),
        said_rounds * said_stake * floor.edge,
        said_rounds * said_stake**2,
        drop * seen,
    )
    sums = np.array([np.bincount(day, column) for column in columns]).T.tolist()
    return [
        FairDay(
            Takings(dropped, win),
            Logged(dropped, win, Spread(mean, variance, third), int(played), win),
            Rated(dropped, win, Spread(said_mean, said_variance), bought),
        )
        for dropped, win, played, mean, variance, third, said_mean, said_variance, bought in sums
    ]


def rota(rng: Random, dealers: int) -> dict[int, float]:
    """Four of the dealers share a table's day unevenly."""
    minutes = {dealer: rng.randint(1, 8) for dealer in rng.sample(range(dealers), 4)}
    return {dealer: own / sum(minutes.values()) for dealer, own in minutes.items()}
