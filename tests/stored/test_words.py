"""Words that releases have stored as keys. A screen may be reworded, but these stay as 0.3.0 wrote them."""

import json

import pytest

from casino.rules import games
from tables.logbook.kinds import Kind
from tables.payouts.queries import pay_table_key

POKER = ["Royal flush", "Straight flush", "Four of a kind", "Full house", "Flush", "Straight"]
POKER += ["Three of a kind", "Two pair", "Pair", "Ace-king"]
SEVENS = ["three sevens of one suit", "three sevens", "two sevens of one suit", "two sevens"]
HANDS = {
    "caribbean-stud": POKER,
    "russian-poker": POKER,
    "pontoon": ["Royal Pontoon", "Pontoon", "Five Card Trick", "Any other win"],
    "super-sevens": [f"Super Sevens: {hand}" for hand in (*SEVENS, "first card a seven")],
}


@pytest.mark.parametrize("game", HANDS)
def test_a_confirmed_pay_table_is_still_found_by_the_names_of_its_hands(game):
    _, odds = pay_table_key(games.GAMES[game])
    assert [hand for hand, _ in json.loads(odds)] == HANDS[game]


def test_a_signed_report_is_drawn_again_with_the_same_kinds_of_incident():
    released = {
        "irregularity": "Irregularity",
        "approach": "Approach to staff",
        "cheating": "Suspected cheating",
        "conduct": "Disorderly conduct",
        "observation": "Observation",
        "no_spin": "No-spin",
        "reshuffle": "Reshuffle on request",
        "dealer_error": "Procedure error",
    }
    assert {code: Kind(code).label for code in released} == released
