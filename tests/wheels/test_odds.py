import math
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy import stats

from casino.chance import wheel_odds, wheels
from casino.rules.roulette.layout import WHEELS, around

WHEEL = WHEELS[False]


def spun(spins, seed=1, wheel=WHEEL, **weights):
    heavy = {name.removeprefix("on_"): weight for name, weight in weights.items()}
    return Random(seed).choices(wheel, [heavy.get(pocket, 1) for pocket in wheel], k=spins)


@pytest.mark.parametrize("pockets", [37, 38])
def test_the_odds_are_a_fair_bet_on_a_fair_wheel(pockets):
    """What Ville's inequality needs: they start at 1, and on average a spin leaves them as they are."""
    assert wheel_odds.log_odds(np.zeros(pockets, dtype=np.int64)) == pytest.approx(0, abs=1e-9)
    for spins in (0, 50, 20_000):
        counts = np.random.default_rng(spins).multinomial(spins, [1 / pockets] * pockets)
        after = wheel_odds.log_odds(counts + np.eye(pockets, dtype=np.int64))
        assert np.exp(after - wheel_odds.log_odds(counts)).mean() == pytest.approx(1)


def test_an_arc_runs_on_past_the_zero():
    counts = np.random.default_rng(0).integers(0, 99, 37)
    for width, start in product(wheel_odds.ARC_WIDTHS, range(37)):
        wanted = sum(counts[(start + step) % 37] for step in range(width))
        assert wheel_odds.arc_counts(counts, width)[start] == wanted


@pytest.mark.slow
def test_few_fair_wheels_ever_alarm_however_often_they_are_looked_at():
    looks = np.random.default_rng(1).multinomial(100, [1 / 37] * 37, size=(300, 60)).cumsum(axis=1)
    assert (wheel_odds.log_odds(looks) >= math.log(100)).any(axis=1).sum() <= 3


def test_chi_square_and_the_hottest_pocket_agree_with_scipy():
    found = wheels.check(spun(5_000))
    wanted = stats.chisquare(list(found.counts.values()))
    assert (found.chi_square, found.p_value) == pytest.approx((wanted.statistic, wanted.pvalue))
    found = wheels.check(spun(5_000, on_8=1.3))
    alone = stats.binomtest(found.counts["8"], 5_000, 1 / 37, alternative="greater").pvalue
    assert (found.hottest.pockets, found.hottest.p_value) == (("8",), pytest.approx(37 * alone))


@pytest.mark.parametrize("spins", [1, 3, 40, 5_000, 400_000])
def test_the_unusual_count_is_the_first_that_is_not_within_chance(spins):
    count = wheels.unusual_count(spins, 37)
    assert (
        37 * stats.binom.sf(count - 1, spins, 1 / 37) < 0.05 <= 37 * stats.binom.sf(count - 2, spins, 1 / 37)
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_pocket_at_1_in_28_is_named(seed):
    found = wheels.check(spun(30_000, seed, on_17=36 / 27))
    assert (found.biased, found.as_json()["suspects"]) == (True, [17])


def test_a_heavy_arc_is_named_in_the_order_of_the_wheel():
    arc = around("0", 4)
    found = wheels.check(spun(100_000, **{f"on_{pocket}": 1.15 for pocket in arc}))
    assert found.suspects == found.arc.pockets == arc
    assert found.arc.name == "12, 35, 3, 26, 0, 32, 15, 19, 4"


def test_the_double_zero_stays_apart_from_the_zero():
    found = wheels.check(spun(30_000, wheel=WHEELS[True], on_00=1.5), 38)
    assert found.as_json()["suspects"] == ["00"]


def test_a_short_list_claims_nothing():
    found = wheels.check(["17", "17", "5"])
    assert (found.biased, found.p_value) == (False, None)
    assert "only a gross bias would show" in found.verdict
    assert wheels.check([]).as_json()["chi_square"] is None


FAIR = spun(20_000)


@pytest.mark.parametrize(
    ("numbers", "said"),
    [
        ([n for at, pocket in enumerate(FAIR) for n in [pocket] * (1 + (at % 100 == 0))], "double entry"),
        ([b for a, b in zip([None, *FAIR], FAIR, strict=False) if a != b], "dropping repeats"),
        (FAIR + FAIR[500:900], "400 spins, the first being spin 20,001, repeat an earlier stretch"),
        ([pocket for pocket in FAIR if pocket != "0"], "0 never comes up"),
        (sorted(FAIR), "a sorted list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_signs_of_bad_data_are_noted(numbers, said):
    assert said in " ".join(wheels.check(numbers).doubts)


def test_good_data_gets_no_note_even_from_a_biased_wheel():
    assert wheels.check(FAIR).doubts == wheels.check(spun(20_000, on_17=6)).doubts == ()
    assert "turned each 00 into 0" in wheels.check(FAIR, 38).doubts[0]
