import pytest

from casino.rules import blackjack
from casino.rules.blackjack import Blackjack
from tests.rules.blackjack.table import bet, conditions, play


def slip(wager, recorded, terms="net", limits=None):
    [settlement] = play(wager, limits=limits, surrender="late")
    game = Blackjack(surrender="late")
    return blackjack.likely_slip(game, wager, settlement, recorded, terms, conditions(limits))


@pytest.mark.parametrize(
    ("wager", "recorded", "words"),
    [
        (bet("A K", "9"), 10, "Blackjack was paid even money"),
        (bet("A K", "9"), 12, "paid at 6 to 5"),
        (bet("A K", "9"), 25, "stake was counted in"),
        (bet("A K", "9", 7), 11, "rounded up"),
        (bet("A K", "A K"), 15, "stand-off was paid"),
        (bet("A K", "A", even_money=True), 15, "Even money was paid at blackjack odds"),
        (bet("T 9", "T 7"), 20, "stake was counted in"),
        (bet("T 9", "T 7"), 0, "winning hand was not paid"),
        (bet("T 9", "T 7"), -10, "winning hand was taken"),
        (bet("T 7", "T 7"), 10, "stand-off was paid"),
        (bet("T 7", "T 7"), -10, "stand-off was taken"),
        (bet("T 6", "T 7"), 0, "losing hand was not taken"),
        (bet("8 T | 8 8", "T 7"), 20, "losing hand was paid"),
        (bet("8 T | 8 T", "T 7"), 10, "winning hand was not paid"),
        (bet("A K | A 5", "T 9"), 5, "21 was paid as a blackjack"),
        (bet("6 5 T*", "T 7"), 10, "double was not paid"),
        (bet("6 5 2*", "T 7"), -10, "double was not taken"),
        (bet("T 9", "A K", insurance=5), -5, "Insurance was paid even money"),
        (bet("T 9", "A K", insurance=5), -10, "Insurance was not paid"),
        (bet("T 9", "A K", insurance=8), 6, "over half the bet"),
        (bet("T 8", "A 7", insurance=5), 0, "insurance was not taken"),
        (bet("T 6 surrender", "9"), -10, "surrender lost the whole bet"),
        (bet("T 9", "T 7", 130), 130, "maximum was ignored"),
        (bet("T 6", "T 7", 130), -130, "maximum was ignored"),
        (bet("T 9", "T 7", 3, warned=True), 3, "minimum was ignored"),
    ],
)
def test_the_one_slip_that_gives_the_recorded_amount_is_named(wager, recorded, words):
    assert words in slip(wager, recorded, limits=(5, 100))


def test_slips_are_found_in_the_terms_of_the_log():
    assert "even money" in slip(bet("A K", "9"), 20, "returned")
    assert "stake was left out" in slip(bet("A K", "9"), 15, "returned")
    assert "even money" in slip(bet("A K", "9"), 10, "paid")
    assert "not paid" in slip(bet("T 9", "T 7"), 0, "paid")


def test_no_slip_is_named_for_a_right_amount_an_odd_one_or_irregular_play():
    assert slip(bet("A K", "9"), 15) is None
    assert slip(bet("A K", "9"), 13) is None
    assert slip(bet("T 9", "T 6"), 10) is None


def test_no_slip_is_named_where_two_fit():
    # Either the winning hand was not paid, or the stand-off was taken.
    assert slip(bet("8 T | 8 9", "T 7"), 0) is None
