from dataclasses import replace
from fractions import Fraction

import pytest

from casino.rules import roulette
from casino.rules.roulette import Spread
from tests.rules.roulette.table import CARDS, HALF, LIVE, ROULETTE, ULTRA, layout


@pytest.mark.parametrize(
    ("game", "bet", "percent"),
    [
        (ROULETTE, "17", "2.703"),
        (LIVE, "voisins", "2.703"),
        (ROULETTE, "complete 17", "2.703"),
        (HALF, "red", "1.351"),
        (HALF, "dozen 1", "2.703"),
        (CARDS, "00", "5.263"),
        (CARDS, "0/00/1/2/3", "7.895"),
        (ULTRA, "17", "16.216"),
        (replace(ROULETTE, straight=34), "17", "5.405"),
    ],
)
def test_the_known_edges(game, bet, percent):
    assert f"{float(roulette.edge(game, bet).edge) * 100:.3f}" == percent


def test_every_single_zero_bet_has_one_edge_and_the_variance_of_a_weighted_coin():
    for text, covered in layout(ROULETTE).items():
        chance, returned = Fraction(len(covered), 37), Fraction(36, len(covered))
        assert roulette.edge(ROULETTE, text) == roulette.Edge(
            Fraction(1, 37), returned**2 * chance * (1 - chance)
        )
    assert round(roulette.edge(ROULETTE).sd, 4) == 5.8378


def test_ultras_return_and_variance_follow_from_the_spread():
    spread = Spread.parse("2 of 50x:75% 250x:25%")
    assert spread == Spread.stated(2, {50: 3, 250: 1})
    rate = Fraction(35 * 31 + 2 * 100, 37 * 37)
    square = Fraction(35 * 31**2 + 2 * (3 * 50**2 + 250**2) // 4, 37 * 37)
    assert roulette.ultra_return(ULTRA, spread) == roulette.UltraReturn(rate, False)
    assert roulette.edge(ULTRA, "17", spread).variance == square - rate**2


def test_multipliers_reach_only_the_straights_of_a_bet():
    spread = Spread.stated(3, 90)
    straight = roulette.edge(ULTRA, "26", spread).edge
    assert roulette.edge(ULTRA, "0/3", spread).edge == Fraction(1, 37)
    assert roulette.edge(ULTRA, "jeu 0", spread).edge == (straight + Fraction(3, 37)) / 4


@pytest.mark.parametrize(("mean", "flagged"), [(216, False), (217, True)])
def test_a_return_above_97_30_per_cent_is_flagged(mean, flagged):
    # One number a round at 216× returns 36/37, or 97.297%.
    assert roulette.ultra_return(ULTRA, Spread.stated(1, mean)).above_maximum is flagged


def test_an_observed_spread_leaves_out_rounds_that_tell_nothing():
    spread = Spread.observed(ULTRA, ["17x100 5x50", "", "1x150", "lost"])
    assert (spread.rounds, spread.numbers, spread.mean) == (2, Fraction(3, 2), 100)
    with pytest.raises(ValueError, match="No round"):
        Spread.observed(ULTRA, [""])


@pytest.mark.parametrize("text", ["", "3", "0 of 50", "38 of 50", "3 of 50:0", "3 of 0"])
def test_an_impossible_spread_is_refused(text):
    with pytest.raises(ValueError, match="multiplier"):
        Spread.parse(text)


def test_a_spread_does_not_apply_to_a_game_without_multipliers():
    with pytest.raises(ValueError, match="no multipliers"):
        roulette.edge(ROULETTE, "17", Spread.stated(1, 50))
