"""How often the wheel alarm fires, on seeded wheels that are looked at every 100 spins."""

import math

import numpy as np
from scipy.special import chdtrc

from casino.chance.wheel_odds import ALARM_AT, Counts, log_odds

POCKETS, LOOK_EVERY = 37, 100


def looks(luck: np.random.Generator, shares: list[float], spins: int) -> Counts:
    return luck.multinomial(LOOK_EVERY, shares, size=spins // LOOK_EVERY).cumsum(axis=0)


def first_alarm(counts: Counts) -> float:
    alarms = log_odds(counts) >= math.log(ALARM_AT)
    return (int(alarms.argmax()) + 1) * LOOK_EVERY if alarms.any() else math.inf


def fair(wheels: int, spins: int) -> None:
    luck, alarmed, by_chi_square = np.random.default_rng(1), 0, 0
    for _ in range(wheels):
        counts = looks(luck, [1 / POCKETS] * POCKETS, spins)
        expected = counts.mean(axis=1, keepdims=True)
        alarmed += first_alarm(counts) <= spins
        by_chi_square += (chdtrc(POCKETS - 1, ((counts - expected) ** 2 / expected).sum(axis=1)) < 0.01).any()
    print(f"{wheels:,} fair wheels to {spins:,} spins: {alarmed / wheels:.2%} ever alarm")
    print(f"  chi-square below p = 0.01 at any look would alarm on {by_chi_square / wheels:.1%}")


def biased(name: str, width: int, share: float, wheels: int, spins: int) -> None:
    luck = np.random.default_rng(2)
    shares = [share / width] * width + [(1 - share) / (POCKETS - width)] * (POCKETS - width)
    caught = np.array([first_alarm(looks(luck, shares, spins)) for _ in range(wheels)])
    print(f"{name}: {(caught <= spins).sum():,} of {wheels:,} caught within {spins:,} spins,", end=" ")
    print(f"half of them by {np.sort(caught)[wheels // 2]:,.0f}")


if __name__ == "__main__":
    fair(10_000, 20_000)
    biased("One pocket at 1 in 28", 1, 1 / 28, 1_000, 30_000)
    biased("Nine pockets at 9.9 in 37", 9, 9.9 / 37, 1_000, 30_000)
    biased("One pocket at 1 in 33", 1, 1 / 33, 200, 200_000)
