import random
from collections import Counter
from dataclasses import replace

import pytest

from casino.rules import roulette
from casino.rules.settlement import Conditions, Limits
from tests.rules.roulette.table import ONE_TO_25, ROULETTE, layout, settle, wager

STRICT = replace(ROULETTE, shared_bets_are_no_bets=True)


def played(*wagers, game=ROULETTE):
    return [settled.played for settled in roulette.settle_round(game, wagers, ONE_TO_25)]


@pytest.mark.parametrize(
    ("bet", "low", "high"),
    [
        ("17", (1, 25), (5, 50)),
        ("14/17", (1, 50), (5, 100)),
        ("0/2/3", (1, 75), (5, 150)),
        ("25/29", (1, 100), (5, 200)),
        ("13-18", (1, 150), (5, 300)),
        ("dozen 1", (5, 250), (25, 500)),
        ("column 1", (5, 250), (25, 500)),
        ("red", (5, 500), (25, 1000)),
        ("voisins", (9, 333), (45, 675)),
        ("complete 17", (40, 1000), (200, 2000)),
    ],
)
def test_the_ranges_of_the_presets(bet, low, high):
    bet = roulette.parse_bet(ROULETTE, bet)
    assert [roulette.limits_of(bet, Limits.parse(text, 0)) for text in ("1-25", "5-50")] == [low, high]


def test_a_table_may_set_its_own_outside_ranges():
    at = Conditions(limits=Limits(1, 25, dozens=(2, 30), even_chances=(3, 40)))
    assert [settle(bet, 99, 1, at=at).played for bet in ("dozen 1", "red")] == [30, 40]


@pytest.mark.parametrize(("result", "net", "returned"), [(17, 875, 915), (5, -25, 15)])
def test_the_excess_is_handed_back_win_or_lose(result, net, returned):
    settled = settle("17", 40, result, at=ONE_TO_25)
    assert (settled.net, settled.returned) == (net, returned)
    assert settled.notes == ("Over the maximum of 25 on 17: 15 is handed back.",)


def test_a_bet_under_the_minimum_is_settled_with_a_note():
    settled = settle("red", 4, 1, at=ONE_TO_25)
    assert (settled.net, settled.notes) == (4, ("Under the minimum of 5: settled as placed.",))
    assert not settle("red", 5, 1, at=ONE_TO_25).notes


def test_pieces_of_announced_bets_count_towards_the_maximum():
    assert played(wager("26", 20, 1, player="Red"), wager("jeu 0", 40, 1, player="red ")) == [20, 35]


def test_one_position_is_the_same_however_it_is_written():
    assert played(wager("25/29", 80, 1, player="a"), wager("29/28/26/25", 80, 1, player="a")) == [80, 20]


def test_unnamed_players_each_have_their_own_maximum():
    assert played(wager("17", 25, 17), wager("17", 25, 17)) == [25, 25]


def test_a_bet_in_a_no_spin_does_not_count_against_the_respin():
    assert played(wager("17", 25, "no spin", player="a"), wager("17", 25, 17, player="a")) == [0, 25]


def test_players_on_one_bankroll_share_one_maximum():
    a, b = (wager("17", 20, 17, player=player, bankroll="x") for player in "ab")
    assert played(a, b, wager("17", 20, 17, player="b"), wager("17", 20, 17, player="c")) == [20, 5, 0, 20]


def test_a_house_may_call_shared_bets_over_the_maximum_no_bets():
    a, b = (wager("17", 20, 17, player=player, bankroll="x") for player in "ab")
    assert played(a, b, replace(b, bet="18"), game=STRICT) == [0, 0, 20]
    assert played(a, replace(b, stake=5), game=STRICT) == [20, 5]
    assert played(a, a, game=STRICT) == [20, 5]


def test_random_rounds_agree_with_placing_the_bets_one_by_one():
    chance, bets = random.Random(3), layout(ROULETTE)
    for _ in range(100):
        texts = chance.sample(sorted(bets), 4)
        wagers = [
            wager(chance.choice(texts), chance.randint(1, 120), 7, player=chance.choice("ab"))
            for _ in range(12)
        ]
        down, expected = Counter(), []
        for bet in wagers:
            size = len(bets[bet.bet])
            expected.append(
                min(bet.stake, {12: 250, 18: 500}.get(size, 25 * size) - down[bet.player, bet.bet])
            )
            down[bet.player, bet.bet] += expected[-1]
        assert played(*wagers) == expected


@pytest.mark.parametrize("text", ["", "25", "25-1", "1-2-3", "-1-25", "a-b", "0-0", "0.001-5"])
def test_unclear_limits_are_refused(text):
    with pytest.raises(ValueError, match=r"limits|minimum|amount|decimals"):
        Limits.parse(text)


@pytest.mark.parametrize("style", ["1,234.56", "1.234,56", "1 234,56"])
def test_limits_read_back_as_printed(style):
    limits = Limits(250, 100_000)
    assert Limits.parse(limits.text(2, style), 2, style) == limits
