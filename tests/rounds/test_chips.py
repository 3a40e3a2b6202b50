"""A log is judged in the chips that are given. With none, an announced bet may be in whole units."""

import pytest

from tests.rounds.logs import opened, rows, rules, verdicts
from tests.rounds.test_commands import answer, run

# Nine pieces of 5, and nine of 5.55. The split 4/7 holds one.
VOISINS = "bet,stake,result,paid\nvoisins,50,4,85\nvoisins,50,4,94.35\nvoisins,50,4,90\n"
BLACKJACK = "stake,cards,dealer_cards,paid\n12.50,A K,7,18.50\n"


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ([], ["correct", "correct", "underpaid"]),
        (["--smallest-chip=1"], ["correct", "overpaid", "overpaid"]),
        (["--chips=1/2.50/5"], ["correct", "overpaid", "overpaid"]),
        (["--smallest-chip=0.01"], ["underpaid", "correct", "underpaid"]),
    ],
)
def test_voisins_for_50_is_nine_pieces_of_5_unless_a_smaller_chip_is_given(options, found):
    judged = answer("audit", "-", "--game=roulette", *options, log=VOISINS, status=1)["rows"]
    assert [row["verdict"] for row in judged] == found


@pytest.mark.parametrize(
    ("options", "due"),
    [
        (["--chips=1/2.50/5"], "18.50"),
        (["--chips=25 / 5 / 2.50"], "17.50"),
        (["--chips=1/2.50/5", "--smallest-chip=5"], "15.00"),
        ([], "18.75"),
    ],
)
def test_blackjack_on_12_50_is_due_the_most_that_the_chips_can_make(options, due):
    [row] = answer("audit", "-", "--game=blackjack", *options, log=BLACKJACK, status=due != "18.50")["rows"]
    assert row["due"] == due


@pytest.mark.parametrize(
    ("chips", "words"),
    [("1,5", "Put / between"), ("0/5", "at least one"), ("1//5", "not clear"), ("", "not clear")],
)
def test_chips_that_cannot_be_read_are_refused(chips, words):
    done = run("audit", "-", "--game=blackjack", f"--chips={chips}", log=BLACKJACK)
    assert (done.exit_code, "--chips: " in done.output, words in done.output) == (2, True, True)


@pytest.mark.parametrize(("column", "amount"), [("paid", 85), ("returned", 95), ("net", 45)])
def test_whole_units_are_correct_in_every_term_and_carry_a_note(column, amount):
    log = f"bet,stake,result,{column}\nvoisins,50,4,{amount}"
    [row] = rows(log)
    assert (row.verdict, row.due) == ("correct", amount * 100)
    assert "whole units: 45 plays and 5 is handed back" in row.notes[0]
    assert opened(log).summarise().counts["correct"] == 1


def test_whole_units_excuse_no_plain_bet_and_no_winner_that_went_unpaid():
    assert verdicts("bet,stake,result,paid\n17,2.50,17,70\nvoisins,4.50,4,0") == ["underpaid"] * 2


def test_whole_units_leave_a_later_bet_the_rest_of_the_maximum():
    log = "round,player,bet,stake,result,paid\n1,Al,voisins,50,4,85\n1,Al,4/7,50,4,765"
    assert list(opened(log, rules(limits="1-25")).findings()) == []
