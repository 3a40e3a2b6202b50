"""Whether the days that one dealer worked went worse than the same tables' other days. No Django.

Days are compared by rank within their table, so one high roller weighs no more than any other bad night,
and no two currencies meet.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

FEWEST_DAYS = 8
_NORMAL = NormalDist()


@dataclass(frozen=True, slots=True)
class Dealt:
    """One day of one table: its count, and each dealer's share of the dealing."""

    drop: float
    win: float
    shares: Mapping[int, float]


def chances(tables: Iterable[Sequence[Dealt]]) -> dict[int, float]:
    """For each dealer who can be tested, the chance of days this poor if days fell to dealers by lot."""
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
        if worked[dealer] >= FEWEST_DAYS and variance > 1e-9
    }


def _normal_scores(values: Sequence[float]) -> list[float]:
    """Equal values share a score, and the scores add up to zero."""
    places: dict[float, list[float]] = defaultdict(list)
    for rank, value in enumerate(sorted(values), 1):
        places[value].append(_NORMAL.inv_cdf(rank / (len(values) + 1)))
    return [fmean(places[value]) for value in values]
