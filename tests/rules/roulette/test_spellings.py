"""Bets as published rules and a procedures manual write them."""

import pytest

from casino.rules import roulette
from casino.rules.settlement import Unreadable
from tests.rules.roulette.table import CARDS, ROULETTE, wager

SPELLINGS = {
    "17": "Straight Up 17; Straight-Up Bet 17; 17 straight up; 17 in Straight-Up; No. 17; number 17",
    "0": "straight up zero",
    "5/6": "5, 6; 5,6; 6 and 5; 5/6 split; Split Bet: 5, 6; Two Number 5, 6; Two Number (Split) 5, 6",
    "0/1": "0, 1; 1, 0",
    "0/2/3": "0, 2, 3; 0/2/3 street; Street 0/2/3; Three Number (Street) 0, 2, 3",
    "13/14/15": "13, 14 and 15; 13, 14, and 15; Street Bet 13-15",
    "25/26/28/29": "25/29 corner; corner 25, 29; 25, 26, 28, 29; Four Number (Corner) 25, 26, 28 and 29",
    "0/1/2/3": "0, 1, 2, 3; 0-3 corner",
    "31-36": "double street 31-36; Line 31-36; Six-Line 31-36; Six-Line bets 31 to 36; 31-36 six line; "
    "sixline 31-36; 31, 32, 33, 34, 35 and 36; Six Number (Line) 31-36",
    "column 2": "Column Bet 2; column 2nd; Row (Column) 2nd",
    "dozen 2": "Dozen Bet 2nd 12; dozen 13-24; Set (Dozen) 2nd 12; 2nd set",
    "red": "Chances: Red; even chance red; red bet",
    "even": "even chance even",
    "voisins": "the vision; Voison de zero. (Neighbour to Zero); Neighbors to zero",
    "tiers": "The tier; Tier. (Series 5/8); The Third; Tiers Du Cylindre",
    "orphelins": "The orphans.",
    "neighbours 0": "0 number and two Neighbors; Neighbor Bet 0; 0 and the neighbors",
    "neighbours 5+3": "5 and three neighbours; 5 and 3 neighbors",
    "neighbours 5+1": "5 and one neighbour",
    "complete 8": "complete on No. 8; complete bet on 8; number 8 complete; number 8 to the maximum",
}


@pytest.mark.parametrize(
    ("written", "bet"), [(written, bet) for bet, ways in SPELLINGS.items() for written in ways.split("; ")]
)
def test_a_bet_is_read_as_the_published_rules_write_it(written, bet):
    assert str(roulette.parse_bet(ROULETTE, written)) == bet


def test_a_double_street_pays_5_to_1():
    assert roulette.settle(ROULETTE, wager("double street 13-18", 10, 15)).net == 50


@pytest.mark.parametrize("game", [ROULETTE, CARDS], ids=["single zero", "double zero"])
def test_an_inside_bet_takes_its_own_name_on_either_side_and_no_other(game):
    inside = [bet for bet in roulette.every_bet(game) if bet.placings[0][0].inside and not bet.announced]
    for bet in inside:
        listed = ", ".join(bet.numbers)
        assert roulette.parse_bet(game, listed) == bet
        for kind in {each.kind for each in inside}:
            for written in (f"{kind} {listed}", f"{bet} {kind}"):
                if kind == bet.kind:
                    assert roulette.parse_bet(game, written) == bet
                else:
                    with pytest.raises(Unreadable, match=f"is a {bet.kind}, not a {kind}"):
                        roulette.parse_bet(game, written)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("corner 5/6", "“5/6” is a split, not a corner"),
        ("double street 13-15", "is a street, not a six line"),
        ("Line 1-18", "is an even chance, not a six line"),
        ("even chance 17", "is a straight, not an even chance"),
        ("column 1st 12", "is a dozen, not a column"),
        ("split 5/6 corner", "is a split, not a corner"),
        ("Two Number (Street) 5, 6", "is a split, not a street"),
        ("25, 29", "no one chip covers"),
        ("dozen 13-14", "is a split, not a dozen"),
        ("2nd row", "could be a street or a column"),
        ("2,00", "could be one number or a split"),
        ("0,0", "could be one number or a split"),
        ("neighbors – 3", "is not a bet"),
        ("2 to 1", "is not a run"),
        ("split", "is not a bet"),
        ("the bet", "is not a bet"),
    ],
)
def test_a_bet_that_disagrees_with_itself_or_could_be_two_is_refused_with_the_cause(written, cause):
    with pytest.raises(Unreadable, match=cause):
        roulette.parse_bet(CARDS, written)
