from dataclasses import replace

import pytest

from casino.rules.settlement import Unreadable
from tests.games.table import ACE_KING, NO_HAND, RUSSIAN, STUD, bet, net, play, settle, slips

TRIPS, PAIR = "8h 8d 8s Js 3h", "8h 8d Qs Js 3h"


@pytest.mark.parametrize(
    ("cards", "odds"),
    [
        *[("Ah Kh 9d 5s 2d", 1), (PAIR, 1), ("8h 8d Jh Js 3h", 2), (TRIPS, 3), ("9h 8d 7s 6s 5h", 4)],
        *[("Qh 9h 7h 4h 2h", 5), ("8h 8d 8s Js Jh", 7), ("8h 8d 8s 8c 3h", 20), ("9h 8h 7h 6h 5h", 50)],
        ("Ah Kh Qh Jh Th", 100),
    ],
)
def test_a_winning_raise_is_paid_by_the_table_and_only_stud_pays_the_ante_too(cards, odds):
    assert net(STUD, cards, ACE_KING) == 20 * odds + 10
    assert net(RUSSIAN, cards, ACE_KING) == 20 * odds
    assert net(STUD, cards, NO_HAND) == net(RUSSIAN, cards, NO_HAND) == 10


@pytest.mark.parametrize(
    ("cards", "odds"),
    [
        ("8h 8d Ah Ks 3h", 2),
        ("Ah Ad Ks 7s 3h", 2),
        ("8h 8d Jh Js 3h 3s", 4),
        ("Qh 9h 7h 4h 2h 9s", 6),
        ("Kh Qd Jc Ts 9h 9d", 8),
        ("Qh 9h 7h 4h 2h Jh", 10),
        ("8h 8d 8s Js Jh Jd", 14),
        ("8h 8d 8s 8c Jh Jd", 27),
        # By the same rule, beyond its own examples.
        ("Ah Ad Ks Kh 3h", 2),
        ("Ah Ad Qs Qh Kh", 3),
        ("8h 8d 8s Ah Ks", 4),
        ("Ah Ad As Ks Kh", 7),
        ("Ah Kh 9h 4h 2h", 5),
        ("As Kh 9h 4h 2h 7h", 6),
        ("Ah 2d 3c 4s 5h Ks", 5),
        ("9h 8h 7h 6h 2h 5s", 9),
        ("8h 8d 8s 8c Jh 3h", 20),
        ("8h 8d 8s Js Jh 3h", 7),
        ("Ah Kh Qh Jh Th 9h", 150),
        ("Ah Kh Qd 9s 7h 5s", 1),
    ],
)
def test_russian_poker_adds_the_odds_of_a_second_combination(cards, odds):
    sixth = len(cards.split()) == 6
    assert net(RUSSIAN, cards, ACE_KING, bought="sixth" * sixth) == 20 * odds - 10 * sixth


def test_a_second_combination_does_not_help_to_beat_the_dealer():
    assert net(RUSSIAN, "8h 8d Ah Ks 3h", "9s 9d 5c 4d 2c") == -30


@pytest.mark.parametrize(
    ("dealer", "bought", "expected"),
    [
        (NO_HAND, "", 10 + 25),
        (ACE_KING, "", 60 - 25),
        ("9h 9d 9s 4d 2c", "", -30),
        (f"{NO_HAND} 6s", "dealer card", 60 - 10 + 25),
        # The ace goes, so a king does not make ace-king.
        (f"{NO_HAND} Kd", "dealer card", -10 + 25),
        ("Kc 5c 6d 4d 2c 3s", "exchange, dealer card", -30 - 20 + 25),
    ],
)
def test_insurance_goes_by_the_dealers_first_five_cards(dealer, bought, expected):
    assert net(RUSSIAN, TRIPS, dealer, insurance=25, bought=bought) == expected


def test_insurance_over_the_possible_win_is_handed_back():
    due = settle(RUSSIAN, TRIPS, NO_HAND, insurance=100)
    assert (due.net, due.handed_back, due.returned) == (70, 40, 200)


def test_a_fold_loses_the_ante_and_what_was_bought_and_needs_no_cards():
    assert net(STUD, "", "", action="Fold") == -10
    assert settle(RUSSIAN, PAIR, "", action="fold", bought="exchange").returned == 0
    assert net(RUSSIAN, PAIR, "", action="fold", bought="exchange") == -20


def test_a_cap_holds_the_raise_and_leaves_the_ante():
    capped = replace(STUD, payout_cap=500)
    assert net(capped, "Ah Kh Qh Jh Th", ACE_KING) == 510
    assert slips(capped, 2010, "Ah Kh Qh Jh Th", ACE_KING) == ["The cap on the payout was ignored."]


def test_limits_hold_the_ante_and_the_raise_follows_it():
    over, behind = play(STUD, *[bet(TRIPS, ACE_KING, 70, box="1")] * 2, limits=(5, 100))
    assert (over.net, behind.net, behind.handed_back) == (490, 210, 40)


def test_the_dealer_takes_before_paying():
    due = settle(RUSSIAN, "8h 8d 8s Ah Ks 3h", ACE_KING, bought="sixth", insurance=5)
    assert [(part.label, part.amount) for part in due.parts] == [
        ("The sixth card costs an ante", -10),
        ("Insurance loses", -5),
        ("The raise wins: three eights beats ace-king. It also holds ace-king, so the odds are 3 + 1", 80),
        ("The ante stands off", 0),
    ]


@pytest.mark.parametrize(
    ("game", "cards", "dealer", "more", "fault"),
    [
        (STUD, "8h 8d Qs Js", ACE_KING, {}, "has 4 cards"),
        (STUD, PAIR, "Ac Kc 4d 3d", {}, "dealer has 4 cards"),
        (STUD, PAIR, f"{ACE_KING} 9s", {}, "dealer has 6 cards"),
        (STUD, "Ac 8d Qs Js 3h", ACE_KING, {}, "ace of clubs appears 2 times"),
        (STUD, "8 8 8 8 3", "8 4 4 5 6", {}, "8 appears 5 times"),
        (STUD, PAIR, ACE_KING, {"bought": "exchange"}, "Nothing can be bought"),
        (STUD, TRIPS, ACE_KING, {"insurance": 5}, "no insurance"),
        (RUSSIAN, f"{PAIR} 9s", ACE_KING, {}, "unless a sixth is bought"),
        (RUSSIAN, PAIR, ACE_KING, {"bought": "sixth"}, "has 5 cards"),
        (RUSSIAN, f"{PAIR} 9s", ACE_KING, {"bought": "exchange sixth"}, "not both"),
        (RUSSIAN, PAIR, f"{ACE_KING} 9s", {"bought": "dealer card"}, "already qualified"),
        (RUSSIAN, PAIR, NO_HAND, {"bought": "dealer card"}, "has only five"),
        (RUSSIAN, PAIR, f"{NO_HAND} 8h", {"bought": "dealer card"}, "8 of hearts appears 2 times"),
        (RUSSIAN, "8h 8d Jh Js 3h", NO_HAND, {"insurance": 5}, "three of a kind or better"),
        (RUSSIAN, TRIPS, NO_HAND, {"insurance": 5, "action": "fold"}, "cannot be insured"),
    ],
)
def test_play_that_broke_a_rule_is_irregular(game, cards, dealer, more, fault):
    due = settle(game, cards, dealer, **more)
    assert fault in due.irregular
    assert not due.parts


def test_a_house_may_sell_both_an_exchange_and_a_sixth_card():
    both = replace(RUSSIAN, exchange_and_sixth=True)
    assert net(both, f"{PAIR} 9s", ACE_KING, bought="Exchange + 6th card") == 0


@pytest.mark.parametrize(
    ("cards", "dealer", "more", "column"),
    [
        (PAIR, ACE_KING, {"action": ""}, "action"),
        (PAIR, ACE_KING, {"action": "check"}, "action"),
        (PAIR, ACE_KING, {"bought": "exchange exchange"}, "bought"),
        (PAIR, "", {}, "dealer_cards"),
        ("", ACE_KING, {}, "cards"),
        ("A K 9 5 2", "4 4 9 7 3", {}, "cards"),
        (PAIR, "Ac Qc 6c 4c 2", {}, "dealer_cards"),
        (PAIR, ACE_KING, {"even_money": True}, "insurance"),
    ],
)
def test_a_row_that_leaves_the_answer_open_is_unreadable(cards, dealer, more, column):
    answer = settle(RUSSIAN, cards, dealer, **more)
    assert (type(answer), answer.column) == (Unreadable, column)


def test_suits_are_needed_only_where_they_could_make_a_flush_that_counts():
    assert net(STUD, "8 8 8 J 3", "4 4 9 7 3") == 70
    assert net(STUD, "A K 9 5 2", "Ac Qd 6 4 2") == 10


def test_a_round_shares_one_pack_and_one_dealers_hand():
    first, second = play(STUD, bet(PAIR, ACE_KING), bet("8h 7d 7s Ts 5h", ACE_KING))
    assert first.irregular == second.irregular != ""
    _, reordered, other = play(
        STUD, bet(PAIR, ACE_KING), bet("7h 7d 7s Ts 5h", "2c 3d 4d Kc Ac"), bet("9h 9d 6s Th 5s", NO_HAND)
    )
    assert (reordered.net, other.column) == (70, "dealer_cards")


def test_one_players_bought_card_does_not_change_anothers_hand():
    buyer, other = play(
        RUSSIAN, bet(TRIPS, f"{NO_HAND} 6s", bought="dealer card"), bet("7h 7d 9s Ts 5h", NO_HAND)
    )
    assert (buyer.net, other.net, other.notes) == (50, 10, ())


@pytest.mark.parametrize(
    ("game", "cards", "dealer", "recorded", "slip"),
    [
        (STUD, "Qh 9h 7h 4h 2h", ACE_KING, 90, "Flush was paid as straight."),
        (STUD, "Qh 9h 7h 4h 2h", ACE_KING, 100, "The ante was not paid."),
        (STUD, "Qh 9h 7h 4h 2h", ACE_KING, 60, "The odds were paid on the ante, and not on the raise."),
        (STUD, TRIPS, NO_HAND, 70, "The raise was paid, though the dealer did not qualify."),
        (STUD, PAIR, "9h 9d 5s 4d 2c", 30, "A losing hand was paid."),
        (RUSSIAN, "8h 8d 8s 8c Jh Jd", ACE_KING, 390, "The second combination was not paid."),
        (RUSSIAN, "8h 8d 8s Ah Ks", ACE_KING, 90, "An ante that stands off was paid."),
    ],
)
def test_a_usual_slip_is_named(game, cards, dealer, recorded, slip):
    assert slips(game, recorded, cards, dealer, bought="sixth" * (len(cards.split()) == 6)) == [slip]


@pytest.mark.parametrize("change", [{"flush": 3}, {"pair": 0}, {"royal_flush": 10**6}, {"payout_cap": -1}])
def test_a_pay_table_that_cannot_be_meant_is_refused(change):
    with pytest.raises(ValueError, match="whole"):
        replace(STUD, **change)
