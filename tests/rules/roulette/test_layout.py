from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from casino.rules import roulette
from casino.rules.settlement import Conditions, Unreadable
from tests.rules.roulette.table import (
    CARDS,
    HALF,
    RED,
    ROULETTE,
    ULTRA,
    gain,
    layout,
    pockets,
    settle,
    wager,
)  # fmt: skip

every_game = pytest.mark.parametrize("game", roulette.GAMES.values(), ids=roulette.GAMES)


@every_game
def test_every_bet_against_every_pocket(game):
    bets = layout(game)
    for pocket in pockets(game):
        settled = roulette.settle_round(game, [wager(text, 10, pocket) for text in bets])
        assert [s.net for s in settled] == [10 * gain(game, covered, pocket) for covered in bets.values()]


@every_game
def test_the_short_way_agrees_with_the_rules_and_only_declines_what_needs_a_word(game):
    for text, covered in layout(game).items():
        for pocket in pockets(game):
            rate, due = roulette.plain_rate(game, text, pocket), gain(game, covered, pocket)
            assert (rate and rate.odds) == (None if due in (-0.5, 30) else due)


@pytest.mark.parametrize(
    ("bet", "result", "multipliers"),
    [("tiers", "5", ""), ("17", "no spin", ""), ("3/4", "3", ""), ("17", "37", ""), ("red", "1", "5x2")],
)
def test_the_short_way_declines_all_but_a_plain_win_or_loss(bet, result, multipliers):
    assert roulette.plain_rate(ULTRA, bet, result, multipliers) is None


@every_game
def test_the_bets_offered_are_those_on_the_felt(game):
    offered = [sorted(bet.numbers) for bet in roulette.every_bet(game) if not bet.announced]
    assert sorted(offered) == sorted(map(sorted, layout(game).values()))


def test_the_single_zero_layout_has_145_inside_bets():
    bets = [bet for bet in roulette.every_bet(ROULETTE) if not bet.announced and bet.placings[0][0].inside]
    kinds = Counter(bet.kind for bet in bets)
    assert kinds == {"straight": 37, "split": 60, "street": 14, "corner": 23, "six line": 11}
    assert kinds.total() == 145


@pytest.mark.parametrize("game", [ROULETTE, CARDS], ids=["single zero", "double zero"])
def test_two_numbers_are_a_bet_only_if_they_touch_or_end_a_corner(game):
    bets = list(layout(game).values())
    for low, high in combinations(pockets(game), 2):
        n = int(low)
        corner = {str(n + step) for step in (0, 1, 3, 4)}
        expected = corner if int(high) == n + 4 and corner in bets else {low, high}
        if expected in bets:
            assert set(roulette.parse_bet(game, f"{high}/{low}").numbers) == expected
        else:
            with pytest.raises(Unreadable):
                roulette.parse_bet(game, f"{low}/{high}")


@every_game
def test_the_wheel_has_each_pocket_once_and_its_colours_alternate(game):
    wheel = roulette.wheel(game)
    colours = [roulette.colour(pocket) for pocket in wheel]
    assert sorted(wheel) == sorted(pockets(game))
    assert all(one != other for one, other in pairwise(colours))
    assert {int(pocket) for pocket in wheel if roulette.colour(pocket) == "red"} == RED


@pytest.mark.parametrize("result", ["no spin", "No-Spin", "CANCELLED", "canceled"])
def test_a_round_without_a_result_wins_and_loses_nothing(result):
    settled = settle("voisins", 90, result)
    assert (settled.net, settled.returned, settled.paid, settled.parts) == (0, 90, 0, ())
    assert settled.notes


@pytest.mark.parametrize(
    ("stake", "chip", "returned"), [(5, 1, 2), (500, 100, 200), (500, 50, 250), (1, 1, 0)]
)
def test_the_half_that_zero_gives_back_rounds_down_to_a_chip(stake, chip, returned):
    settled = settle("red", stake, 0, game=HALF, at=Conditions(smallest_chip=chip))
    assert settled.returned == returned
    assert bool(settled.notes) == (2 * returned != stake)


def test_winnings_between_chips_round_down():
    assert settle("17", 250, 17, at=Conditions(smallest_chip=100)).net == 8700


def test_a_house_is_paid_out_at_its_own_odds():
    assert settle("17", 10, 17, game=replace(ROULETTE, straight=34)).net == 340
    assert settle("17", 10, 17).net == 350


def test_a_multiplier_pays_one_less_to_one_on_its_own_straight_only():
    nets = [settle(bet, 5, 17, game=ULTRA, multipliers="5X50, 17 × 100").net for bet in ("17", "14/17", "5")]
    assert nets == [495, 85, -5]
    assert roulette.plain_rate(ULTRA, "17", "17", "17x100").odds == 99
    assert settle("17", 5, 17, multipliers="17x100").net == 175


def test_a_winning_straight_without_recorded_multipliers_says_so():
    assert "No multipliers are recorded" in settle("17", 5, 17, game=ULTRA).notes[0]


@pytest.mark.parametrize("multipliers", ["17x49", "17x1001", "17x50 17x60", "1x50 2x50 3x50 4x50 5x50 6x50"])
def test_multipliers_outside_the_rules_are_irregular(multipliers):
    assert settle("17", 5, 17, game=ULTRA, multipliers=multipliers).irregular


def test_a_card_cannot_be_drawn_twice():
    assert settle("17", 5, "4 17 4", game=CARDS).irregular
    assert settle("17", 5, "0 17 00", game=CARDS).net == 175


def test_a_round_with_two_winning_numbers_is_noted():
    settled = roulette.settle_round(ROULETTE, [wager("red", 1, result) for result in ("no spin", 1, 2)])
    assert [s.net for s in settled] == [0, 1, -1]
    assert "2 different winning numbers" in settled[2].notes[0]
