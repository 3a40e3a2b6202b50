"""The band that chance allows a table's win, and whether a dealer's days went worse than chance allows.

A band comes from bets, ratings or history. Each gives the spread of the running total after each day, or
None where there is too little to tell.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate
from statistics import NormalDist, fmean, median

from casino.chance.spreads import Spread

SHARE = 0.95
# The chance of a false alarm, shared among all that is tested. It is small because checks run every night.
ALARM = 0.005
FEWEST_DAYS, FEWEST_RATED_DAYS, FEWEST_PAST_DAYS, FEWEST_ROUNDS = 5, 20, 60, 500
# Bets or ratings are needed on this share of the days, and ratings for this share of the drop.
ENOUGH = 0.8
# Logs are taken to be complete if the count is no further from them than this, in standard deviations a day.
STRAY = 0.3
# Ratings are made by eye, so all of a table's may be out by this share in the same direction.
RATING_DOUBT = 0.25
# Beyond this skew a few rounds decide the result, and no band of this shape fits.
MOST_SKEW = 1.5
# The t distribution's degrees of freedom, at most. Its tails are longer than normal because winners leave
# early, and the next high roller may be larger than any before. `benchmarks.luck` measures the outcome.
BETS_FREEDOM, PAST_FREEDOM = 30, 12
FEWEST_DAYS_DEALT = 8
_NORMAL = NormalDist()


class Verdict(StrEnum):
    TOO_LITTLE = "too_little"
    WITHIN = "within"
    ABOVE = "above"
    # Under the band, but not unusually so for the number of tables tested.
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


@dataclass(frozen=True, slots=True)
class Dealt:
    """One day of one table: its count, and each dealer's share of the dealing."""

    drop: float
    win: float
    shares: Mapping[int, float]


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
    """Ratings say how much was bet, but not on what. The variance comes from the table's past days."""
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
    # Heavy tails make a variance harder to estimate.
    measured = 2 * (len(misses) - 1) / (max(fourth / second**2, 3) - 1)
    freedom, usual = max(1 / (1 / measured + 1 / PAST_FREEDOM), 3), fmean(then)
    path = []
    for days, weight in enumerate(accumulate(now), 1):
        variance = second * weight / usual
        path.append(Spread(0, variance, third * (variance / second) ** 1.5 / math.sqrt(days), freedom))
    return path


def dealer_chances(tables: Iterable[Sequence[Dealt]]) -> dict[int, float]:
    """For each dealer who can be tested, the chance of days this poor if dealers were given days at random.

    Days are compared by rank within their table, so one high roller weighs no more than any other bad night,
    and currencies are never mixed.
    """
    sums: dict[int, float] = defaultdict(float)
    variances: dict[int, float] = defaultdict(float)
    worked: dict[int, int] = defaultdict(int)
    for days in tables:
        drop = sum(day.drop for day in days)
        if len(days) < 2 or not drop:
            continue
        # By hold. A day with no drop is given the table's usual one.
        scores = _normal_scores([day.win / (day.drop or drop / len(days)) for day in days])
        width = sum(score**2 for score in scores) / (len(days) - 1)
        for dealer in {dealer for day in days for dealer in day.shares}:
            shares = [day.shares.get(dealer, 0) for day in days]
            usual = fmean(shares)
            sums[dealer] += sum(share * score for share, score in zip(shares, scores, strict=True))
            variances[dealer] += width * sum((share - usual) ** 2 for share in shares)
            worked[dealer] += sum(share > 0 for share in shares)
    return {
        dealer: _NORMAL.cdf(sums[dealer] / math.sqrt(variance))
        for dealer, variance in variances.items()
        if worked[dealer] >= FEWEST_DAYS_DEALT and variance > 1e-9
    }


def _normal_scores(values: Sequence[float]) -> list[float]:
    """Equal values share a score, and the scores add up to zero."""
    places: dict[float, list[float]] = defaultdict(list)
    for rank, value in enumerate(sorted(values), 1):
        places[value].append(_NORMAL.inv_cdf(rank / (len(values) + 1)))
    return [fmean(places[value]) for value in values]
