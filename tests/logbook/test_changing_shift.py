"""Pits are handed over and tables counted one by one. Nothing falls between two pit bosses meanwhile."""

import pytest

from office.days.queries import open_items
from tests.board.reading import words
from tests.disputes.desk import BOTH, Desk
from tests.logbook import desk
from tests.players.desk import Desk as Players


def listed(pit, group):
    return [item.subject for item in open_items(pit.pit()) if item.group == group]


@pytest.fixture(params=["the next shift", "the next day"])
def due(request, pit):
    """AR1 is open, and the pit is about to be handed over into this."""
    pit.open("AR1")
    if request.param == "the next day":
        pit.hand_over()
        pit.shift_count("AR1")
        pit.at(15, 11, 50)


@pytest.mark.slow
def test_an_incident_between_the_handover_and_the_shift_count_is_in_the_incoming_book(pit, due):
    desk.report(pit, table="AR1", account="Told at the handover")
    pit.hand_over()
    desk.report(pit, table="AR1")
    assert listed(pit, "incidents") == ["Incident 2"]
    pit.shift_count("AR1")
    assert "Incident 2" in words("102", "/messages/")
    pit.at(15, 22)
    handover = pit.hand_over()
    assert "Incident 2" in words("102", handover.get_absolute_url())
    assert listed(pit, "incidents") == []


def test_an_incident_while_the_handover_waits_for_signatures_is_in_the_incoming_book(pit, due):
    handover = pit.hand_over(sign=False)
    desk.report(pit, table="AR1")
    pit.finish(handover)
    assert listed(pit, "incidents") == ["Incident 1"]


def test_an_incident_at_a_table_counted_before_the_handover_is_in_both_books(pit, due):
    pit.shift_count("AR1")
    desk.report(pit, table="AR1")
    assert listed(pit, "incidents") == ["Incident 1"]
    pit.hand_over()
    assert listed(pit, "incidents") == ["Incident 1"]


def test_a_dispute_closed_before_the_shift_count_is_in_the_incoming_book(pit, due):
    disputes = Desk(pit)
    disputes.decide(disputes.open(**BOTH), "rejected")
    pit.hand_over()
    disputes.decide(disputes.open(**BOTH), "rejected")
    assert listed(pit, "disputes") == ["Dispute 2"]


def test_a_large_buy_in_before_the_shift_count_is_in_the_incoming_book(pit, due):
    pit.hand_over()
    Players(pit).buy(Players(pit).add("Wong"), "AR1", 12_000)
    (item,) = [item for item in open_items(pit.pit()) if item.group == "players"]
    assert (item.subject, "Wong at AR1: bought USD 12,000.00" in item.text) == ("Flagged player", True)


def test_a_large_buy_in_after_an_early_shift_count_is_in_the_outgoing_book(pit, due):
    pit.shift_count("AR1")
    Players(pit).buy(Players(pit).add("Wong"), "AR1", 12_000)
    assert listed(pit, "players") == ["Flagged player"]


def test_yesterdays_large_player_leaves_the_book_with_the_handover_that_told_of_him(pit):
    pit.open("AR1")
    pit.hand_over()
    pit.shift_count("AR1")
    Players(pit).buy(Players(pit).add("Wong"), "AR1", 12_000)
    pit.at(15, 11, 50)
    pit.hand_over()
    pit.click("AR1", 20)
    assert listed(pit, "players") == []


def test_flagged_players_come_before_large_ones(pit):
    pit.open("AR1")
    players = Players(pit)
    for name, amount in (("Abel", 4_000), ("Wong", 12_000), ("Zuri", 5_000)):
        players.buy(players.add(name), "AR1", amount)
    assert listed(pit, "players") == ["Flagged player", "Large player", "Large player"]
