import pytest

from tests.rules.blackjack.table import bet, net, play, settle


@pytest.mark.parametrize(
    ("cards", "dealer", "more", "rule"),
    [
        ("T 9", "T 6", {}, "stood on 16"),
        ("T 9", "T", {}, "no second card"),
        ("T 9", "T 7 2", {}, "drew on 17"),
        ("T 9", "A 6 4", {}, "drew on soft 17"),
        ("T 9", "T 6 T 2", {}, "drew on 26"),
        ("T 9", "A 6", {"hits_soft_17": True}, "stood on soft 17"),
        ("A K", "T", {}, "no second card"),
        ("T 6 T", "A", {"insurance": 5}, "no second card"),
        ("T 6 surrender", "T", {"surrender": "late"}, "no second card"),
        ("T", "T 7", {}, "second card"),
        ("8 T | 8", "T 7", {}, "second card"),
        ("A K 5", "T 7", {}, "drew on 21"),
        ("A 5 5 2", "T 7", {}, "drew on 21"),
        ("T 6 T 2", "T 7", {}, "drew on 26"),
        ("A K 5*", "T 7", {}, "doubled on 21"),
        ("T A 5* | T 9", "T 7", {}, "doubled on 21"),
        ("6 5*", "T 7", {}, "one card on the first two"),
        ("2 3 4 T*", "T 7", {}, "one card on the first two"),
        ("8 T | 9 T", "T 7", {}, "equal value"),
        ("8 T | 8 T | 8 T | 8 T | 8 T", "T 7", {}, "5 hands"),
        ("A 5 | A 6 | A 7", "T 7", {}, "only once"),
        ("A 5 4 | A 6", "T 7", {}, "one card only"),
        ("(A 5 4*) | A 6", "T 7", {}, "split ace was doubled"),
        ("T 9", "T A", {"insurance": 5}, "against an ace only"),
        ("A K", "T 7", {"even_money": True}, "against an ace only"),
        ("T 9", "A 7", {"even_money": True}, "Only a blackjack"),
        ("A K", "A 7", {"even_money": True, "insurance": 5}, "not both"),
        ("T 6 surrender", "9", {}, "no surrender"),
        ("T 2 4 surrender", "9", {"surrender": "late"}, "first two cards"),
        ("8 8 surrender | 8 T", "9 T", {"surrender": "late"}, "first two cards"),
        ("A K surrender", "9", {"surrender": "late"}, "blackjack cannot"),
        ("T 6 surrender", "A", {"surrender": "early-not-ace"}, "against an ace"),
        ("As As As As As As As", "T 7", {}, "ace of spades appears 7 times"),
        ("2 2 2 2 T", "2 T 7", {"decks": 1}, "2 appears 5 times"),
    ],
)
def test_play_that_breaks_a_rule_names_it_and_has_nothing_due(cards, dealer, more, rule):
    settlement = settle(cards, dealer, **more)
    assert rule in settlement.irregular
    assert not settlement.parts


def test_any_two_ten_count_cards_split_and_four_hands_are_allowed():
    assert net("K 9 | Q 9 | J 9 | T T", "T 7") == 40


def test_a_house_that_hits_soft_17_draws_to_it():
    assert net("T 9", "A 6 4", hits_soft_17=True) == -10


@pytest.mark.parametrize(
    ("cards", "dealer"), [("T 6 T", ""), ("T 6 T", "T"), ("T 6 T", "T 6"), ("A K", "T 5")]
)
def test_the_dealer_need_not_finish_for_a_bet_that_is_decided(cards, dealer):
    settlement = settle(cards, dealer)
    assert (settlement.irregular, settlement.notes) == ("", ())


@pytest.mark.parametrize(
    ("cards", "dealer", "due"),
    [
        ("T 6 T", "A 6 4", -10),
        ("A K", "T 7 4", 15),
        ("A K", "5 2 3", 15),
        ("T 9", "A K 5", -10),
        ("A K", "A K 5", 0),
    ],
)
def test_a_dealers_fault_after_the_bet_is_decided_is_a_note(cards, dealer, due):
    settlement = settle(cards, dealer)
    assert (settlement.net, settlement.irregular) == (due, "")
    assert "already decided" in settlement.notes[0]


def test_a_player_behind_whose_hand_was_too_many_does_not_wait_for_the_other():
    caller, behind = play(bet("8 6 T | 8 T", "T 6", box="1"), bet("8 6 T | (8 T)", "T 6", box="1"))
    assert caller.irregular
    assert (behind.irregular, behind.net) == ("", -10)


def test_a_seventh_ace_of_spades_across_the_boxes_fouls_the_round():
    wagers = [bet("As 9", "T 7", box=str(box)) for box in range(1, 8)]
    assert all("ace of spades" in settlement.irregular for settlement in play(*wagers))
    assert not any(settlement.irregular for settlement in play(*wagers[:6]))


def test_cards_shared_by_a_box_and_the_dealers_are_counted_once():
    wagers = [bet("As 9c", "Td 7h", box="1")] * 3
    assert [settlement.net for settlement in play(*wagers, decks=1)] == [10, 10, 10]


def test_a_card_too_many_fouls_only_the_bets_that_needed_it():
    waiting, paid = play(bet("9s 9c", "7h 9s 2c"), bet("As Kc", "7h"), decks=1)
    assert "9 of spades" in waiting.irregular
    assert (paid.net, paid.irregular) == (15, "")
    assert "9 of spades" in paid.notes[0]


def test_a_ten_without_a_suit_may_be_any_ten_count_card():
    four_hands = bet("T T | T T | T T | T T", "9 9")
    assert [settlement.net for settlement in play(four_hands, four_hands, decks=1)] == [40, 40]
    assert "17 times" in play(four_hands, four_hands, bet("K 9", "9 9"), decks=1)[0].irregular
