import doctest
import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from casino.registry import AlreadyRegistered, Registry
from casino.rules import games, limits, payout, roulette, settlement
from casino.rules.settlement import Conditions, Limits

ROULETTE = games.GAMES["roulette"]


@pytest.mark.parametrize("game", games.GAMES.values(), ids=games.GAMES)
def test_a_game_survives_being_stored_as_json(game):
    assert games.from_dict(json.loads(json.dumps(games.to_dict(game)))) == game


def test_a_house_changes_a_copy():
    changed = games.from_dict(games.to_dict(games.GAMES["blackjack"]) | {"blackjack_odds": "1.2"})
    assert changed.blackjack_odds == Fraction(6, 5)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"family": "craps"}, "family"),
        ({"name": " "}, "needs a name"),
        ({"strait": 30}, "“strait” is no option"),
        ({"straight": "35"}, "whole number"),
        ({"straight": True}, "whole number"),
        ({"straight": 0}, "odds of the straight"),
        ({"zero_takes_half": 1}, "true or false"),
        ({"double_zero": True}, "Announced bets"),
        ({"maximum_return": "1/0"}, "fraction"),
        ({"maximum_return": "97.3"}, "share of the stake"),
        ({"lowest_multiplier": 2000}, "lowest first"),
        ({"no_spin_causes": "rain"}, "a list"),
        ({"title": "x" * 201}, "200 characters"),
    ],
)
def test_a_bad_copy_is_refused_with_its_cause(change, words):
    with pytest.raises(ValueError, match=words):
        games.from_dict(games.to_dict(ROULETTE) | change)


def test_a_game_is_found_by_the_title_of_its_table():
    assert games.game_named(" Turkish roulette").name == "live-roulette"
    assert games.game_named("Roulette") is ROULETTE
    with pytest.raises(ValueError, match="Choose from roulette, "):
        games.game_named("craps")


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (ROULETTE, "Six line pays 5 to 1. Minimum 1, maximum 150."),
        (ROULETTE, "fewer than 3 revolutions"),
        (games.GAMES["roulette-half"], "half of an even chance"),
        (games.GAMES["live-roulette"], "fewer than 4 revolutions"),
        (games.GAMES["ultra-roulette"], "fewer than 5 revolutions"),
        (games.GAMES["ultra-roulette"], "Straight pays 30 to 1."),
        (games.GAMES["card-roulette"], "Top line pays 6 to 1. Minimum 1, maximum 125."),
        (replace(ROULETTE, shared_bets_are_no_bets=True), "are no bets"),
        (games.GAMES["blackjack"], "3 to 2"),
    ],
)
def test_the_sign_follows_the_game_and_its_limits(game, words):
    assert words in "\n".join(games.sign(game, Conditions(limits=Limits.parse("1-25"))))


@pytest.mark.parametrize(
    "module", [games, limits, payout, settlement, roulette, roulette.layout, roulette.edges]
)
def test_the_examples_in_docstrings_hold(module):
    failed, tried = doctest.testmod(module)
    assert tried
    assert not failed


def test_two_games_cannot_have_one_name():
    with pytest.raises(AlreadyRegistered):
        games.GAMES["roulette"] = games.GAMES["blackjack"]
    with pytest.raises(AlreadyRegistered):
        Registry([*roulette.GAMES.items(), ("roulette", ROULETTE)])


def test_the_examples_in_the_manual_hold():
    manual = (Path(__file__).parents[2] / "docs/reference/rules.md").read_text("utf-8").replace("```", "")
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(manual, {}, "rules", None, 0)
    )
    assert tried
    assert not failed
