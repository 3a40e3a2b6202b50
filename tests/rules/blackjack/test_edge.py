import csv
from fractions import Fraction

import pytest

from casino.rules.blackjack import Blackjack, dealer_totals, edge
from tests.rules.blackjack.table import CASES

TOTALS = list(csv.reader((CASES / "blackjack-dealer-totals.csv").read_text().splitlines()))[1:]


def points(**options):
    return 100 * edge(Blackjack(**options)).edge


@pytest.mark.parametrize("row", TOTALS, ids=lambda row: row[0])
def test_the_dealers_totals_are_reproduced(row):
    chances = dealer_totals(Blackjack(), 1 if row[0] == "A" else int(row[0]))
    assert list(chances.values()) == pytest.approx([float(cell) for cell in row[1:]], abs=1e-6)


def test_the_built_in_game_has_an_edge_of_0_518_per_cent():
    assert points() == pytest.approx(0.518, abs=0.002)


@pytest.mark.parametrize(
    ("option", "published", "within"),
    [
        ({"hits_soft_17": True}, 0.20, 0.02),
        ({"blackjack_odds": Fraction(6, 5)}, 1.36, 0.01),
        ({"surrender": "late"}, -0.08, 0.01),
        ({"surrender": "early"}, -0.63, 0.02),
        ({"decks": 2}, -0.23, 0.02),
    ],
)
@pytest.mark.slow
def test_an_option_moves_the_edge_as_published(option, published, within):
    assert points(**option) - points() == pytest.approx(published, abs=within)


@pytest.mark.slow
def test_the_hole_card_game_has_the_published_edge_and_variance():
    # The Wizard of Odds simulates 0.628% and 1.346 with a cut card, which adds a little to the edge.
    result = edge(Blackjack(hole_card=True, hits_soft_17=True))
    assert 100 * result.edge == pytest.approx(0.628, abs=0.02)
    assert result.sd == pytest.approx(1.346**0.5, abs=0.003)


def test_without_a_hole_card_basic_strategy_keeps_its_money_from_a_ten_or_an_ace():
    chart = {advice.hand: advice.actions for advice in edge(Blackjack()).strategy}
    assert chart["hard 11"] == ("double or hit",) * 8 + ("hit",) * 2
    assert chart["pair 8"] == ("split",) * 8 + ("hit",) * 2
    assert chart["pair A"] == ("split",) * 9 + ("hit",)
    assert chart["hard 12"] == ("hit",) * 2 + ("stand",) * 3 + ("hit",) * 5
    assert chart["soft 18"] == ("stand", *("double or stand",) * 4, "stand", "stand", "hit", "hit", "hit")
