"""The statistics alone. `python -m benchmarks.luck` runs the same simulations at length."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random
from statistics import NormalDist, fmean

import pytest

from benchmarks import luck as trial
from benchmarks.fair_play import FLOORS, play
from casino.chance import luck, spreads
from casino.chance.luck import Takings, Verdict
from casino.chance.spreads import Spread
from casino.rules import roulette
from casino.rules.games import GAMES
from casino.rules.settlement import Wager


@cache
def pool(floor):
    return play(FLOORS[floor], days=4000, seed=2)


def spin(*wagers, game="roulette"):
    settled = [roulette.settle(GAMES[game], Wager(bet=bet, stake=stake, result="5")) for bet, stake in wagers]
    return spreads.of_spin(GAMES[game], settled)


@pytest.mark.parametrize("basis", trial.BASES)
@pytest.mark.parametrize("floor", ["roulette", "cards"])
@pytest.mark.slow
def test_the_band_holds_its_share_of_fair_months(floor, basis):
    runs = list(trial.periods(pool(floor), basis, length=30, trials=500, past=120))
    assert len(runs) > 490
    # Two standard errors under 95%, and not so wide that it holds every month.
    assert 0.93 <= fmean(trial.is_held(*run) for run in runs) < 1
    assert fmean(trial.ever_alarms(*run) for run in runs) <= 0.01


@pytest.mark.parametrize("basis", trial.BASES)
@pytest.mark.slow
def test_a_fifth_of_a_card_tables_drop_falls_under_the_band(basis):
    rng, under = Random(1), []
    for _ in range(50):
        days = [day.less(0.2) for day in rng.choices(pool("cards"), k=30)]
        if path := trial.path_of(basis, rng.choices(pool("cards"), k=120), days):
            under.append(trial.win_of(days) < path[-1].band(luck.SHARE)[0])
    assert sum(under) >= 45


def test_fair_dealers_seldom_stand_out_and_a_leaking_one_does():
    assert trial.dealer_alarms(pool("cards"), length=30, trials=40, leak=0) <= 0.025
    assert trial.dealer_alarms(pool("cards"), length=30, trials=10, leak=1) == 1


def test_a_dealer_who_is_never_relieved_or_seldom_deals_is_not_tested():
    alone = [luck.Dealt(100, n, {1: 1}) for n in range(20)]
    shared = [luck.Dealt(100, n, {2 if n < 7 else 3: 1}) for n in range(20)]
    assert set(luck.dealer_chances([alone, shared])) == {3}


def test_more_tests_need_a_lower_result():
    spread, win = Spread(0, 1), NormalDist().inv_cdf(0.001)
    assert [luck.verdict(spread, win, tested=n) for n in (1, 30)] == [Verdict.REVIEW, Verdict.BELOW]
    assert [luck.verdict(spread, z, tested=1) for z in (-1.9, 2)] == [Verdict.WITHIN, Verdict.ABOVE]


def test_a_long_tail_moves_only_its_own_edge():
    # The house's side of a gamma variable of shape 4, whose 97.5% point is 8.767.
    spread = Spread(-4, 4, -8)
    assert spread.band(0.95) == pytest.approx((-8.767, -4 + 1.96 * 2), abs=0.01)
    assert spread.below(-8.767) == pytest.approx(0.025, abs=0.001)


def test_bets_on_one_spin_are_priced_together():
    one = spin(("17", 100))
    assert (one.mean, one.variance) == pytest.approx((100 / 37, 3600**2 * Fraction(36, 37**2)))
    assert one.third < 0
    assert spin(("17", 100), ("17", 100)).variance == pytest.approx(4 * one.variance)
    assert spin(*((str(number), 100) for number in range(37))) == Spread(100, 0, 0)


def test_a_jackpot_widens_the_band():
    assert spreads.of_deal(GAMES["blackjack"], [100], 150).sd == pytest.approx(113, abs=2)
    assert spreads.of_deal(GAMES["blackjack"], [100], 500_000).sd == 500_000


def test_logs_of_part_of_the_play_are_not_used():
    days, others = pool("cards")[:30], pool("cards")[30:60]
    partial = [
        replace(
            day.logged, drop=day.takings.drop + other.takings.drop, win=day.takings.win + other.takings.win
        )
        for day, other in zip(days, others, strict=True)
    ]
    assert luck.from_bets([day.logged for day in days])
    assert luck.from_bets(partial) is None


def test_too_little_play():
    days = [day.takings for day in pool("cards")]
    assert luck.from_history(days[:60], days[60:65])
    assert luck.from_history(days[:59], days[60:65]) is None
    assert luck.from_history(days[:60], days[60:64]) is None
    assert luck.from_history([Takings(100, 20)] * 60, days[:30]) is None
    assert luck.from_history([Takings(0, 0)] * 60, days[:30]) is None
