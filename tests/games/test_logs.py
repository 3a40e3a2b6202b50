from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.rules import games
from casino.rules.cards import RANKS, SUITS
from casino.rules.settlement import Settlement, Unreadable, Wager
from casino.tabular import Unusable
from tests.games.table import PONTOON, RUSSIAN, SEVENS, STUD, play
from tests.rounds.logs import rows, rules, verdicts
from tests.rounds.test_commands import answer

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize(
    ("game", "count"), [("blackjack", 21), ("pontoon", 5), ("caribbean-stud", 6), ("russian-poker", 5)]
)
def test_every_worked_case_is_correct(game, count):
    found = answer("audit", CASES / f"{game}.csv", "--game", game)["rows"]
    assert [row["verdict"] for row in found] == ["correct"] * count


def test_a_poker_log_needs_its_action_column():
    with pytest.raises(Unusable, match="no “action” column"):
        rows("stake,cards,dealer_cards\n10,A K,T", rules("caribbean-stud"))


def test_a_poker_log_in_returned_terms_counts_every_stake_and_names_a_bad_cell():
    log = "Stake;Cards;Dealer cards;Action;Bought;Returned\n"
    log += "10;8h 8d A♣ K♠ 3h;4s 4d 9c 5d 2c;RAISE;Exchange;70,00\n10;;;Fold;;0\n10;;;stay;;0"
    found = rows(log, rules("russian-poker"))
    assert [(row.verdict, row.cell) for row in found] == [
        ("correct", ""),
        ("correct", ""),
        ("unreadable", "D4"),
    ]


def test_a_second_ante_under_the_minimum_is_handed_back():
    log = "round,player,stake,cards,dealer_cards,action,net\n1,Ann,2,,,fold,-2\n2,Ann,2,,,fold,0"
    assert verdicts(log, rules("caribbean-stud", "5-100")) == ["correct", "correct"]


def _hands(least, most, suits):
    cards = st.sampled_from([rank + suit for rank in RANKS for suit in suits])
    return st.lists(cards, min_size=least, max_size=most).map(" ".join)


_TEXT = st.text(max_size=20) | st.text("A27TKhs |*(),", max_size=20)
_CARDS = (
    _TEXT | _hands(5, 6, SUITS) | _hands(5, 6, ["", "h"]) | _hands(1, 3, ["", "h"]) | st.just("7h 7 | 7s 2 3")
)
_WAGERS = st.builds(
    Wager,
    stake=st.sampled_from([0, 1, 10, 10, 10, 500]),
    cards=_CARDS,
    dealer_cards=_CARDS,
    box=st.sampled_from(["", "1", "2"]),
    action=st.sampled_from(["raise", "raise", "fold"]) | _TEXT,
    bought=st.sampled_from(["", "", "sixth", "exchange", "dealer card", "sixth dealer card"]) | _TEXT,
    insurance=st.sampled_from([0, 0, 0, -1, 5, 10**6]),
    sevens=st.sampled_from([0, 0, 0, -1, 5]),
)


@pytest.mark.parametrize("game", [STUD, RUSSIAN, PONTOON, SEVENS], ids=lambda game: game.name)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(wagers=st.lists(_WAGERS, min_size=1, max_size=2))
@pytest.mark.slow
def test_no_text_crashes_the_rules_and_nobody_loses_more_than_they_staked(game, wagers):
    for wager, due in zip(wagers, play(game, *wagers, limits=(5, 100)), strict=True):
        assert isinstance(due, Settlement | Unreadable)
        if isinstance(due, Settlement):
            assert 0 <= due.played <= due.stake
            assert due.returned >= due.handed_back
            assert games.possible_slips(game, wager, due, due.net) == []
            assert all(games.possible_slips(game, wager, due, due.net + 10))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(dealt=st.permutations([rank + suit for rank in RANKS for suit in SUITS]))
def test_a_fair_poker_deal_is_always_settled_whatever_the_order_of_the_cards(dealt):
    def due(cards, dealer):
        wager = Wager(
            stake=10, cards=" ".join(cards), dealer_cards=" ".join(dealer), action="raise", bought="sixth"
        )
        return play(RUSSIAN, wager)[0]

    one = due(dealt[:6], dealt[6:11])
    assert not one.irregular
    assert one == due(sorted(dealt[:6]), sorted(dealt[6:11]))
