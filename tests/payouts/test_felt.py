import re
from itertools import combinations

import pytest

from casino.rules.games import GAMES
from tables.payouts.felt import drawing


def box(spot):
    left, top, width, height = map(float, re.findall(r"-?[\d.]+", spot.outline)[:4])
    return left, top, left + width, top + height


def overlap(one, other):
    a, b = box(one), box(other)
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@pytest.mark.parametrize(("game", "inside"), [("roulette", 145), ("card-roulette", 149)])
def test_every_bet_has_a_place_of_its_own_that_touches_its_numbers(game, inside):
    drawn = drawing(GAMES[game])
    numbers = [spot for spot in drawn["layout"] if spot.number]
    lines = [spot for spot in drawn["layout"] if not spot.text]
    assert len(numbers) + len(lines) == inside
    assert [(a.bet, b.bet) for a, b in combinations(lines, 2) if overlap(a, b)] == []
    for line in lines:
        touched = {spot.number for spot in numbers if overlap(spot, line)}
        covered = set(drawn["bets"][line.bet].partition("|")[2].split(","))
        at_the_foot = line.y == max(box(spot)[3] for spot in numbers)
        assert touched <= covered if at_the_foot else touched == covered, line.bet
