import pytest

from casino.rules import roulette
from tests.rules.roulette.table import CARDS, HALF, ONE_TO_25, ROULETTE, ULTRA, WHOLE, wager


def slip(placed, recorded, terms="net", *, game=ROULETTE, at=WHOLE, ask=roulette.likely_slip):
    return ask(game, placed, roulette.settle(game, placed, at), recorded, terms, at)


@pytest.mark.parametrize(
    ("bet", "stake", "result", "recorded", "terms", "words"),
    [
        ("17", 10, 34, 350, "net", "next number: 17 (beside 34 on the wheel)"),
        ("17", 10, 18, 360, "returned", "next number: 17 (beside 18 on the layout)"),
        ("tiers", 6, 6, 17, "paid", "next number"),
        ("17", 10, 1, 350, "net", "losing bet was paid"),
        ("red", 10, 2, 10, "net", "losing bet was paid"),
        ("17", 10, 17, 170, "net", "straight was paid at 17 to 1 instead of 35 to 1"),
        ("25/29", 10, 28, 120, "returned", "corner was paid at 11 to 1"),
        ("dozen 2", 10, 17, 10, "paid", "dozen was paid at 1 to 1"),
        ("17", 10, 17, 360, "net", "stake was counted in"),
        ("complete 17", 4000, 17, 43200, "paid", "stake was counted in"),
        ("17", 10, 17, 350, "returned", "stake was not returned"),
        ("14/17", 10, 17, 340, "net", "split was paid twice"),
        ("complete 17", 40, 17, 358, "paid", "split was missed"),
        ("voisins", 9, 0, 22, "net", "losing pieces were not taken"),
        ("17", 10, 17, -10, "net", "cleared as a loser"),
        ("17", 10, 17, 0, "paid", "was not paid"),
        ("17", 10, 1, 0, "net", "was not taken"),
        ("17", 10, "no spin", -10, "net", "had no result"),
        ("tiers", 8, 0, 0, "returned", "2 that did not play"),
        ("red", 10, 0, -5, "net", "here it takes all"),
    ],
)
def test_the_one_slip_that_fits_is_named(bet, stake, result, recorded, terms, words):
    assert words in slip(wager(bet, stake, result), recorded, terms)


@pytest.mark.parametrize(("result", "recorded"), [(17, 1400), (5, -40)])
def test_an_ignored_maximum_is_named_win_or_lose(result, recorded):
    assert slip(wager("17", 40, result), recorded, at=ONE_TO_25) == "The maximum was ignored."


def test_slips_of_the_other_games():
    assert "it takes half" in slip(wager("red", 10, 0), -10, game=HALF)
    assert "100× multiplier was missed" in slip(wager("17", 1, 17, multipliers="17x100"), 30, game=ULTRA)
    assert "35 to 1 instead of 30" in slip(wager("17", 1, 17, multipliers="5x100"), 35, game=ULTRA)
    assert "straights only" in slip(wager("14/17", 1, 17, multipliers="17x100"), 99, game=ULTRA)
    assert "on the layout" in slip(wager("3", 1, "00"), 35, game=CARDS)
    assert "wrong card: 4" in slip(wager("4", 1, "4 00 17"), 35, game=CARDS)


@pytest.mark.parametrize("recorded", [350, 351, 123])
def test_no_slip_is_named_for_a_right_payout_or_one_that_nothing_explains(recorded):
    assert slip(wager("17", 10, 17), recorded) is None


def test_where_two_slips_fit_neither_is_called_likely():
    red = wager("red", 10, 1)
    assert slip(red, 20) is None
    odds, stake = slip(red, 20, ask=roulette.possible_slips)
    assert "2 to 1" in odds
    assert "stake" in stake
