from contextlib import suppress

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from casino.rules import roulette
from casino.rules.settlement import Conditions, Limits, Settlement, Unreadable, Wager
from tests.rules.roulette.table import CARDS, ROULETTE, ULTRA, wager

WORDS = ["0", "00", "1", "2", "3", "17", "18", "37", "100", "9" * 30, "٣", "²", "/", "-", "+", " ", "x", ":"]
WORDS += ["neighbours ", "complete ", "dozen ", "split ", "red", "tiers", " of ", ".", "no spin", "\n"]
WORDS += [", ", " and ", "line ", " corner", "(", "2nd", "column ", "two ", "the ", "no. "]
texts = st.text() | st.lists(st.sampled_from(WORDS), max_size=6).map("".join)
games = st.sampled_from(list(roulette.GAMES.values()))


@pytest.mark.parametrize("game", [ROULETTE, CARDS], ids=["single zero", "double zero"])
def test_every_bet_reads_back_as_printed(game):
    for bet in roulette.every_bet(game):
        assert roulette.parse_bet(game, str(bet)) == bet == roulette.parse_bet(game, f" {bet} ".upper())


@pytest.mark.parametrize(
    ("written", "bet"),
    [
        ("17 / 14", "14/17"),
        ("07", "7"),
        ("25/29", "25/26/28/29"),
        ("13–15", "13/14/15"),
        ("13/14/15/16/17/18", "13-18"),
        ("Split 0/3", "0/3"),
        ("first four", "0/1/2/3"),
        ("1 to 18", "1-18"),
        ("13-24", "dozen 2"),
        ("Tier", "tiers"),
        ("series 5/8", "tiers"),
        ("orphans", "orphelins"),
        ("Neighbors of Zero", "voisins"),
        ("Voisins du Zéro", "voisins"),
        ("Jeu Zero", "jeu 0"),
        ("5 and the neighbours", "neighbours 5"),
        ("neighbors 5 + 2", "neighbours 5"),
    ],
)
def test_the_pits_other_ways_of_writing_a_bet(written, bet):
    assert str(roulette.parse_bet(ROULETTE, written)) == bet


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3/4",
        "1/3",
        "37",
        "00",
        "17/17",
        "14-19",
        "14-17",
        "17-17",
        "18-13",
        "13/18",
        "dozen 4",
        "-1",
        "neighbours 5+10",
        "neighbours 37",
        "complete 00",
        "corner 14/17",
        "0/00/1/2/3",
        "1" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_bet_is_unreadable(text):
    with pytest.raises(Unreadable) as refusal:
        roulette.parse_bet(ROULETTE, text)
    assert refusal.value.column == "bet"


@pytest.mark.parametrize("text", ["voisins", "neighbours 5", "complete 17", "0/3", "0/2/3", "0/1/2/3"])
def test_card_roulette_has_no_announced_bets_and_its_own_zero_bets(text):
    with pytest.raises(Unreadable):
        roulette.parse_bet(CARDS, text)


def test_an_unreadable_wager_names_its_column_and_spoils_no_other():
    wagers = [
        wager("3/4", 5, 17),
        wager("17", 5, "4 17 9"),
        wager("17", 0, 17),
        wager("17", 5, 17, multipliers="17 by 50"),
        wager("17", 5, 17, multipliers="17x50"),
    ]
    *bad, good = roulette.settle_round(ULTRA, wagers)
    assert [fault.column for fault in bad] == ["bet", "result", "stake", "multipliers"]
    assert good.net == 245


@seed(1)
@given(games, texts)
def test_any_text_is_unreadable_or_a_bet_that_reads_back(game, text):
    try:
        bet = roulette.parse_bet(game, text)
    except Unreadable:
        return
    assert roulette.parse_bet(game, str(bet)) == bet


@seed(2)
@given(games, texts | st.just("voisins"), texts | st.just("0"), texts, st.integers(-5, 10**15))
def test_no_text_crashes_a_settlement(game, bet, result, multipliers, stake):
    placed = Wager(bet=bet, result=result, multipliers=multipliers, stake=stake)
    (answer,) = roulette.settle_round(game, [placed], Conditions(limits=Limits(100, 2500)))
    rate = roulette.plain_rate(game, bet, result, multipliers)
    if isinstance(answer, Settlement):
        assert 0 <= answer.played <= stake
        assert answer.returned >= answer.handed_back
        assert not rate or answer.net == rate.odds * answer.played
    else:
        assert answer.column in ("bet", "result", "multipliers", "stake")


@seed(3)
@given(texts)
def test_any_text_is_refused_or_read_as_limits_or_a_spread(text):
    with suppress(ValueError):
        assert Limits.parse(Limits.parse(text).text()) == Limits.parse(text)
    with suppress(ValueError):
        assert roulette.Spread.parse(text).mean >= 1


@pytest.mark.parametrize(
    ("written", "kind", "run"), [("0-2", "street", "0/1/2"), ("0-3", "corner", "0/1/2/3")]
)
def test_a_run_that_could_be_a_split_needs_its_kind(written, kind, run):
    with pytest.raises(Unreadable, match="could be"):
        roulette.parse_bet(ROULETTE, written)
    assert str(roulette.parse_bet(ROULETTE, f"{kind} {written}")) == run
