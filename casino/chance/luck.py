"""The band that chance allows a table's win, from its bets, its ratings or its own history. No Django.

Each basis gives the spread of the running total after each day, or None where there is too little to tell.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate
from statistics import fmean, median

from casino.chance.spread import Spread

SHARE = 0.95
# Shared among all that is tested. It is this small because a running period is looked at every night.
ALARM = 0.005
FEWEST_DAYS, FEWEST_RATED_DAYS, FEWEST_PAST_DAYS, FEWEST_ROUNDS = 5, 20, 60, 500
# Bets or ratings are needed on this share of the days, and ratings for this share of the drop.
ENOUGH = 0.8
# Logs hold a table's play if the count strays from them by no more than this, in standard deviations a day.
STRAY = 0.3
# Ratings are made by eye, so all of a table's may be out by this share in the same direction.
RATING_DOUBT = 0.25
# Beyond this skew a few rounds decide the result, and no band of this shape fits.
MOST_SKEW = 1.5
# Tails are made longer than the normal curve's, by Student's curve with at most this freedom. Winners leave
# early, and the next high roller may be larger than any before. `benchmarks.luck` measures the outcome.
BETS_FREEDOM, PAST_FREEDOM = 30, 12


class Verdict(StrEnum):
    TOO_LITTLE = "too_little"
    WITHIN = "within"
    ABOVE = "above"
    # Under the band, but no further than one of so many tested may well be.
    BELOW = "below"
    REVIEW = "review"


@dataclass(frozen=True, slots=True)
class Takings:
    """One day of one table, as counted."""

    drop: float
    win: float


@dataclass(frozen=True, slots=True)
class Logged:
    """A day's counted win, beside what its recorded bets should bring and did bring."""

    drop: float
    win: float
    spread: Spread
    rounds: int
    result: float


@dataclass(frozen=True, slots=True)
class Rated:
    """A day's count beside its ratings. `spread` takes each bet as the steadiest that the game offers."""

    drop: float
    win: float
    spread: Spread
    bought_in: float


def verdict(spread: Spread | None, win: float, *, tested: int) -> Verdict:
    if spread is None:
        return Verdict.TOO_LITTLE
    if spread.below(win) <= alarm_chance(tested):
        return Verdict.REVIEW
    low, high = spread.band(SHARE)
    return Verdict.BELOW if win < low else Verdict.ABOVE if win > high else Verdict.WITHIN


def alarm_chance(tested: int) -> float:
    return ALARM / max(tested, 1)


def from_bets(days: Sequence[Logged]) -> list[Spread] | None:
    """A log of part of a day would give too narrow a band, so the logs have to move with the count."""
    if len(days) < FEWEST_DAYS or sum(day.rounds for day in days) < FEWEST_ROUNDS:
        return None
    if not all(day.spread.variance for day in days):
        return None
    # A steady leak, of a sum a day or of a share of the drop, must not pass for unlogged play.
    stray = min(_stray(days, [1] * len(days)), _stray(days, [day.drop or 1 for day in days]))
    if stray > STRAY:
        return None
    path = [
        replace(total, variance=total.variance * (1 + stray**2), freedom=BETS_FREEDOM)
        for total in accumulate((day.spread for day in days), lambda *two: Spread.total(two))
    ]
    return path if abs(path[-1].skew) <= MOST_SKEW else None


def from_ratings(past: Sequence[Rated], days: Sequence[Rated]) -> list[Spread] | None:
    """Ratings say how much was bet, but not on what. The table's own swings say how wild those bets are."""
    drop, bought_in = sum(day.drop for day in days), sum(day.bought_in for day in days)
    past = [day for day in past if day.spread.variance]
    if len(days) < FEWEST_DAYS or len(past) < FEWEST_RATED_DAYS or not 0 < ENOUGH * drop <= bought_in:
        return None
    # Those who were not rated are taken to play like those who were.
    whole = max(1, drop / bought_in)
    misses = [day.win - whole * day.spread.mean for day in past]
    if not any(misses):
        return None
    padding = fmean(day.spread.variance for day in past) / 4
    swings = _swings(misses, *([day.spread.variance + padding for day in each] for each in (past, days)))
    means = accumulate(whole * day.spread.mean for day in days)
    steadiest = accumulate(day.spread.variance for day in days)
    return [
        replace(swing, mean=mean, variance=max(swing.variance, least) + (RATING_DOUBT * mean) ** 2)
        for swing, mean, least in zip(swings, means, steadiest, strict=True)
    ]


def from_history(past: Sequence[Takings], days: Sequence[Takings]) -> list[Spread] | None:
    """The hold of earlier days on this period's drop, with swings like those days' own."""
    if len(days) < FEWEST_DAYS or sum(day.drop > 0 for day in past) < FEWEST_PAST_DAYS:
        return None
    past_drop = sum(day.drop for day in past)
    hold, usual = sum(day.win for day in past) / past_drop, past_drop / len(past)
    misses = [day.win - hold * day.drop for day in past]
    if not any(misses):
        return None
    hold_variance = sum(miss * miss for miss in misses) / past_drop**2
    # A table can lose with no drop at all, to chips that were bought elsewhere.
    sizes = [[day.drop / usual + 0.25 for day in each] for each in (past, days)]
    # Variance grows as the drop where more players come, and as its square where larger ones do.
    by_crowd = _swings(misses, *sizes)
    by_stake = _swings(misses, *([size * size for size in each] for each in sizes))
    path = []
    for drop, *both in zip(accumulate(day.drop for day in days), by_crowd, by_stake, strict=True):
        wider = max(both, key=lambda swing: swing.variance)
        path.append(replace(wider, mean=hold * drop, variance=wider.variance + hold_variance * drop**2))
    return path


def _stray(days: Sequence[Logged], sizes: Sequence[float]) -> float:
    """How far the count is from the logs, beyond a steady gap. Medians keep one bad night out of it."""
    sized = list(zip(days, sizes, strict=True))
    usual = median((day.win - day.result) / size for day, size in sized)
    return 1.4826 * median(abs(day.win - day.result - usual * size) / day.spread.sd for day, size in sized)


def _swings(misses: Sequence[float], then: Sequence[float], now: Sequence[float]) -> list[Spread]:
    """From how far past days missed what was expected. `then` and `now` weigh each day's variance."""
    second, third, fourth = (sum(miss**power for miss in misses) / len(misses) for power in (2, 3, 4))
    # Wild days make a variance harder to measure.
    measured = 2 * (len(misses) - 1) / (max(fourth / second**2, 3) - 1)
    freedom, usual = max(1 / (1 / measured + 1 / PAST_FREEDOM), 3), fmean(then)
    path = []
    for days, weight in enumerate(accumulate(now), 1):
        variance = second * weight / usual
        path.append(Spread(0, variance, third * (variance / second) ** 1.5 / math.sqrt(days), freedom))
    return path
