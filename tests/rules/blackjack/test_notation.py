from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.rules.blackjack import SURRENDERS, Hand, parse_hands, show_hands
from casino.rules.cards import MAX_TEXT, RANKS, SUITS, Card, parse_cards, show_cards
from casino.rules.settlement import Unreadable
from tests.rules.blackjack.table import bet, play

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
PACK = [Card(rank, suit) for rank in RANKS for suit in ("", *SUITS)]
cards = st.lists(st.sampled_from(PACK), min_size=1, max_size=5).map(tuple)
hand = st.builds(Hand, cards, st.booleans(), st.booleans(), st.booleans())
hands = st.lists(hand, min_size=1, max_size=5).map(tuple).filter(lambda some: any(h.backed for h in some))
pieces = st.sampled_from([*"AT98h♠ ,|*()", "10", "surrender", " A ", " 8 "])
texts = st.text() | st.lists(pieces).map("".join)


def test_every_card_reads_back_in_either_case():
    for spell in (str, str.lower, str.upper):
        assert parse_cards(spell(show_cards(PACK))) == tuple(PACK)


def test_tens_commas_and_suit_symbols_are_read():
    assert show_cards(parse_cards(" 10,10h\tA♠\ufe0f  q♦ ")) == "T Th As Qd"


@pytest.mark.parametrize("text", ["1", "11", "AK", "Ax", "h", "5/8", "١", "A " * MAX_TEXT])
def test_what_is_no_card_is_unreadable_in_the_column_given(text):
    with pytest.raises(Unreadable) as raised:
        parse_cards(text, "dealer_cards")
    assert raised.value.column == "dealer_cards"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("8 T |", "no cards"),
        ("(8 T | 8 K)", "Brackets"),
        ("8* 3 T", "after the last card"),
        ("(8 T) | (8 K)", "Every hand"),
        ("8 T | " * 100, "too long"),
    ],
)
def test_bad_notation_says_how_to_write_it(text, advice):
    with pytest.raises(Unreadable, match=advice):
        parse_hands(text)


@seeded
@given(hands)
def test_printed_hands_read_back(some):
    assert parse_hands(show_hands(some)) == some


@seeded
@given(texts)
def test_any_text_is_unreadable_or_reads_back_as_printed(text):
    for parse, show in ((parse_cards, show_cards), (parse_hands, show_hands)):
        read = None
        with suppress(Unreadable):
            read = parse(text)
        assert read is None or parse(show(read)) == read


plain_hands = st.lists(st.sampled_from("A258T"), min_size=2, max_size=3).map(" ".join)


@seeded
@given(
    st.lists(
        st.tuples(plain_hands | hands.map(show_hands), st.integers(1, 150), st.integers(0, 1)), max_size=4
    ),
    plain_hands,
    st.booleans(),
    st.sampled_from(SURRENDERS),
)
def test_no_round_crashes_or_loses_more_than_was_in_play(rows, dealer, hole_card, surrender):
    wagers = [bet(text, dealer, stake, insurance=7 * insured) for text, stake, insured in rows]
    settlements = play(*wagers, limits=(10, 100), hole_card=hole_card, surrender=surrender)
    assert len(settlements) == len(wagers)
    for each in settlements:
        assert -each.played <= each.net <= 2 * each.played <= 2 * each.stake
