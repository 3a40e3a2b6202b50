from dataclasses import replace
from fractions import Fraction

import pytest

from casino.rules import blackjack, games, poker, pontoon
from casino.rules.edges import house_edge
from casino.rules.pontoon import edges
from tests.games.table import PONTOON, RUSSIAN, SEVENS, STUD
from tests.rounds.test_commands import answer


def test_each_figure_says_what_it_rests_on():
    bases = {name: (found := house_edge(game)) and found.basis for name, game in games.GAMES.items()}
    assert bases == {
        **dict.fromkeys(["roulette", "roulette-half", "live-roulette", "card-roulette"], "exact"),
        **{"blackjack": "computed", "super-sevens": "computed", "pontoon": "estimated"},
        **{"caribbean-stud": "published", "ultra-roulette": None, "russian-poker": None},
    }
    assert house_edge(games.GAMES["ultra-roulette"], "red").edge == 1 / 37
    assert house_edge(replace(RUSSIAN, flush=6)) is None


@pytest.mark.slow
def test_the_stored_blackjack_figures_are_the_computed_ones():
    quick, worked = house_edge(SEVENS), blackjack.edge(games.GAMES["blackjack"])
    assert (quick.edge, quick.sd) == pytest.approx((worked.edge, worked.sd))


@pytest.mark.slow
def test_the_stored_pontoon_figures_are_the_computed_ones_and_serve_only_the_usual_odds():
    quick = house_edge(PONTOON)
    assert (quick.edge, quick.sd) == pytest.approx(edges.estimate(PONTOON))
    assert house_edge(replace(PONTOON, pontoon_odds=1)).edge > quick.edge + 0.04


@pytest.mark.parametrize(
    ("rules", "game"),
    [
        (pontoon, replace(PONTOON, pontoon_odds=Fraction(4))),
        (poker, STUD),
        (poker, replace(STUD, two_pair=3)),
    ],
)
@pytest.mark.slow
def test_a_simulation_agrees_with_the_quick_figure(rules, game):
    run, quick = rules.simulate(game, rounds=30_000, seed=1), house_edge(game)
    low, high = run.interval
    assert low < quick.edge < high
    assert run.sd == pytest.approx(quick.sd, rel=0.1)


def test_better_odds_lower_studs_edge_by_what_they_pay():
    # 4 royal flushes in 2,598,960 hands, 56% of them against a dealer who qualifies, win 200 antes more.
    moved = house_edge(STUD).edge - house_edge(replace(STUD, royal_flush=200)).edge
    assert moved == pytest.approx(4 / 2_598_960 * 0.563 * 200, rel=0.01)


@pytest.mark.slow
def test_the_command_marks_each_figure():
    sevens, stud, russian = (
        answer("edge", name) for name in ("super-sevens", "caribbean-stud", "russian-poker")
    )
    assert (round(sevens["edge"], 5), sevens["basis"]) == (0.114, "exact")
    assert answer("edge", "blackjack", "--bet", "sevens")["edge"] == sevens["edge"]
    assert (stud["edge"], stud["basis"]) == (0.05224, "published")
    assert (russian["edge"], russian["sd"], russian["basis"]) == (None, None, "none")


def test_the_same_seed_deals_the_same_rounds():
    first, again, other = (answer("edge", "pontoon", "--rounds=2000", f"--seed={seed}") for seed in (7, 7, 8))
    assert first == again
    assert first["edge"] != other["edge"]
    assert (first["basis"], first["rounds"]) == ("simulated", 2000)
    assert first["interval"][0] < first["edge"] < first["interval"][1]
