"""Alerts for the ways in which money is laundered, and the pit's word on a win."""

import pytest

from casino.records.models import Notice
from casino.refusals import Refused
from tests.compliance.desk import answer, ask
from tests.leaks import sightings
from tests.pages.posting import visit


def patterns():
    return [each.text for each in Notice.objects.filter(kind="cash_pattern").order_by("pk")]


def play(pit, desk, player, minutes):
    pit.open("AR1")
    pit.at(14, 19)
    desk.buy(player, "AR1", 100)
    pit.at(14, 19, minutes)
    desk.rate(player, "AR1", chips_out=4000)


def test_a_cash_out_with_no_play_behind_it_is_told_to_compliance_once(till, wong):
    till.cash_out(2000, player=wong)
    assert patterns() == []
    till.cash_out(1000, player=wong)
    till.cash_out(1000, player=wong)
    assert patterns() == ["Wong has been paid USD 3,000.00, with no play noted in the 24 hours before."]
    assert sightings(["401", "101", "601", "901"], "with no play noted") == []
    assert ("751", "/waiting/") in sightings(["751"], "with no play noted")


@pytest.mark.parametrize(("minutes", "alerts"), [(5, 1), (45, 0)])
def test_a_few_minutes_are_not_play(pit, desk, till, wong, minutes, alerts):
    play(pit, desk, wong, minutes)
    till.cash_out(4000, player=wong)
    assert len(patterns()) == alerts


@pytest.mark.parametrize(("outcome", "alerts"), [("confirmed", 0), ("unknown", 1)])
def test_a_win_that_the_pit_confirms_raises_nothing(pit, till, wong, outcome, alerts):
    answer(pit, ask(pit, wong), outcome)
    till.cash_out(4000, player=wong)
    assert len(patterns()) == alerts


@pytest.mark.parametrize(("brought", "alerts"), [(2000, 0), (5000, 1)])
def test_cash_in_and_a_transfer_out(pit, desk, till, wong, brought, alerts):
    till.open_books()
    play(pit, desk, wong, 45)
    till.buy_in(brought, player=wong)
    till.cash_out(5000, player=wong, means="other", method=till.method(), reference="T-1")
    assert len([text for text in patterns() if "by another method" in text]) == alerts


@pytest.mark.parametrize(("amount", "later", "alerts"), [(9500, 16, 1), (8900, 16, 0), (9500, 22, 0)])
def test_sums_just_under_a_figure_twice_in_a_week(pit, till, wong, amount, later, alerts):
    till.buy_in(amount, player=wong)
    pit.at(later, 20)
    till.buy_in(amount, player=wong)
    assert patterns() == ["Wong has stopped just under USD 10,000 on 2 occasions within a week."] * alerts


def test_the_cashier_asks_the_pit_answers_once_and_the_cashier_is_told(pit, desk, wong):
    play(pit, desk, wong, 45)
    visit("401", "/do/win-check/?currency=USD").send(player=wong.pk, amount="4000")
    assert "Wong is at the cash desk with USD 4,000.00 in chips" in visit("101", "/waiting/").text
    (link,) = [each for each in visit("101", "/wins/").links if "win-answer" in each]
    first, second = visit("101", link), visit("102", link)
    assert "Bought USD 100.00, and left with 4,000.00" in first.text
    first.sign("101", outcome="confirmed")
    assert "has already answered" in second.sign("102", outcome="unknown").text
    assert "the pit confirms it" in visit("401", "/waiting/").text
    assert "Is it a win?" not in visit("102", "/waiting/").text


def test_nobody_answers_their_own_question(pit, wong):
    pit.house.add_person("402a", "cashier", "inspector")
    with pytest.raises(Refused, match="Someone from the pit answers it"):
        answer(pit, ask(pit, wong, by="402a"), by="402a")
