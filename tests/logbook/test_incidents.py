from datetime import date, timedelta

import pytest

from casino.house.models import Player
from casino.house.roles import Role
from casino.records import journal
from casino.records.models import Record
from casino.records.operations import Paper
from casino.records.players import NewPlayer
from casino.records.queries import open_notices_for
from casino.refusals import Forbidden, Invalid, Refused
from tables.logbook import operations, queries
from tables.logbook.kinds import errors_at
from tests.api.caller import Caller, signed_in, signer
from tests.logbook import desk
from tests.pages.posting import visit


def told(pit, record):
    people = ("101", "201", "401", "501", "601", "701")
    return {number for number in people if open_notices_for(pit.person(number)).filter(record=record)}


def test_each_kind_is_told_to_those_who_must_know(pit):
    kinds = ("irregularity", "approach", "cheating", "conduct", "observation")
    assert {kind: told(pit, desk.report(pit, kind, by="301")) for kind in kinds} == {
        "irregularity": {"701"},
        "approach": {"101", "701"},
        "cheating": {"501", "701"},
        "conduct": {"501", "601"},
        "observation": set(),
    }


def test_an_incident_is_signed_by_whoever_gives_the_pin_on_any_screen(pit):
    pit.open("AR1")
    page = visit("101", "/do/incident/?table=AR1").sign("301", kind="approach", account="Offered me <b>money")
    assert "Recorded: Incident 1. Approach to staff at AR1: Offered me <b>money" in page.text
    record = Record.objects.get(form="incident")
    assert (record.author.number, record.signatures.get().staff_number) == ("301", "301")
    assert (record.status, record.period) == ("in_effect", pit.table("AR1").period)
    assert "Offered me &lt;b&gt;money" in visit("201", "/incidents/").html


def test_a_no_spin_has_its_cause_and_the_posted_dealer(pit):
    with pytest.raises(Refused, match="AR1 is closed"):
        desk.no_spin(pit, "AR1")
    pit.open("AR1")
    with pytest.raises(Refused, match="BJ1 has no wheel"):
        desk.no_spin(pit, "BJ1")
    with pytest.raises(Invalid, match="Say what the cause was"):
        desk.no_spin(pit, "AR1", "other")
    record = desk.no_spin(pit, "AR1", "short_spin")
    assert record.summary == "No-spin at AR1: Fewer than three turns"
    assert queries.incidents(pit.person("101")).get().staff == pit.table("AR1").dealer
    assert told(pit, record) == set()


def test_only_the_pit_boss_grants_a_reshuffle_and_the_duty_manager_is_told(pit):
    pit.open("BJ1")

    def reshuffle(screen, pin, table="BJ1"):
        return operations.reshuffle(pit.act(screen), table=pit.table(table), signer=pit.signer(pin))

    for screen, pin in (("201", "101"), ("101", "201"), ("101", "301")):
        with pytest.raises(Forbidden):
            reshuffle(screen, pin)
    with pytest.raises(Refused, match="No cards are dealt at AR1"):
        reshuffle("101", "101", "AR1")
    record = reshuffle("101", "101")
    assert (record.serial, told(pit, record)) == (1, {"601"})
    with journal.writing("leave", by=None, now=pit.now):
        journal.put(pit.person("601"), active=False)
    assert "701" in told(pit, reshuffle("101", "101"))


def test_procedure_errors_follow_the_game_and_are_tallied_by_dealer_without_the_voids(pit):
    pit.open("BJ1")
    # The manual lists nineteen for blackjack. Two more are for clean hands and for anything else.
    assert len(errors_at(pit.table("BJ1"))) == 19 + 2
    with pytest.raises(Invalid, match="At AR1 the error is one of"):
        desk.error(pit, "AR1", "no_insurance")
    with pytest.raises(Invalid, match="Say who was dealing"):
        desk.error(pit, "AR1", "wrong_number")
    with pytest.raises(Invalid, match="is not a dealer"):
        desk.error(pit, "BJ1", "no_cut", dealer=pit.person("401"))
    for code in ("no_cut", "no_burn", "no_burn"):
        desk.error(pit, "BJ1", code, dealer=pit.person("302"))
    pit.void(desk.error(pit, "BJ1", "no_cut", dealer=pit.person("303")))
    (tally,) = queries.errors_by_dealer(queries.incidents(pit.person("101")))
    assert (tally.name, tally.count, [count for _, count in tally.parts]) == ("Grace Mrema (302)", 3, [2, 1])


def test_one_from_paper_goes_into_the_shift_in_which_it_happened(pit):
    pit.open("AR1")
    paper = Paper("17", pit.now + timedelta(hours=2))
    pit.at(14, 22)
    pit.shift_count("AR1")
    pit.hand_over()
    assert desk.report(pit, table="AR1", act=pit.act("201", paper=paper)).shift.name == "Early"
    assert desk.report(pit, table="AR1").shift.name == "Late"


def test_one_from_paper_about_a_closed_table_goes_by_the_time_too(pit):
    pit.open("AR1")
    pit.open("BJ1")
    pit.at(14, 15)
    pit.close("AR1")
    pit.at(14, 20)
    pit.hand_over()
    pit.shift_count("BJ1")
    late = pit.now + timedelta(hours=1)
    pit.at(14, 23)
    pit.hand_over()
    for table in ("AR1", "AR2"):
        record = desk.report(pit, table=table, act=pit.act("201", paper=Paper(table, late)))
        assert (record.shift.name, record.table.name, record.period) == ("Late", table, None)


def test_a_report_keeps_the_incidents_that_stood_at_its_entry(pit):
    pit.open("AR1")
    first, shifts = desk.report(pit, table="AR1"), [pit.pit().shift]
    desk.report(pit, table="AR1", in_confidence=True)
    fixed = journal.head().entry
    pit.void(first)
    desk.no_spin(pit, "AR1")
    assert [(each.label, each.table) for each in queries.in_report(shifts, as_of=fixed)] == [
        ("Incident 1", "AR1")
    ]
    assert [each.kind for each in queries.in_report(shifts, as_of=journal.head().entry)] == ["no_spin"]


def test_a_report_in_confidence_passes_the_pit_by(pit):
    api, stranger = Caller(), {"description": "Red scarf"}
    sent = {"kind": "approach", "account": "It was the pit boss", "player": stranger, "in_confidence": True}
    receipt = api.post("301", "incident-reports", signer=signer("301"), **sent)
    assert "pit boss" not in str(receipt)
    assert told(pit, Record.objects.get(pk=receipt["id"])) == {"701"}
    assert api.rows("101", "incidents") == []
    assert [(row["person"], row["in_confidence"]) for row in api.rows("701", "incidents")] == [
        ("Red scarf", True)
    ]
    assert not Player.objects.exists()
    with pytest.raises(Invalid, match="which pit bosses read"):
        desk.report(pit, in_confidence=True, act=pit.act("301", paper=Paper("3", pit.now)))


def test_the_book_is_filtered_alike_on_its_page_and_in_the_api(pit):
    pit.open("AR1")
    pit.house.add_person("999", Role.DEALER)
    desk.report(pit, account="Chips in a sleeve", staff=pit.person("999"), player=NewPlayer(name="Ana Ruiz"))
    desk.no_spin(pit, "AR1")
    api, player = Caller(), Player.objects.get().pk
    wanted = {"staff": "999", "words": "SLEEVE", "kind": "irregularity", "player": player}
    for name, value in wanted.items():
        assert [row["title"] for row in api.rows("201", "incidents", **{name: value})] == ["Incident 1"]
        text = visit("201", f"/incidents/?{name}={value}").text
        assert ("Incident 1," in text, "Incident 2," in text) == (True, False)
    assert api.rows("201", "incidents", since="2026-03-15") == []
    page = visit("201", "/incidents/?since=yesterday")
    assert (page.status, "Give a date like 2026-03-14" in page.text) == (400, True)


def test_the_tallies_cover_thirty_days_unless_a_first_day_is_chosen(pit):
    def tally(query=""):
        (found,) = (
            signed_in("101").get(f"/incidents/{query}").context["tallies"]["Procedure errors by dealer"]
        )
        return found.count

    for day in (date(2026, 3, 14), date(2026, 3, 15), date(2026, 4, 13)):
        pit.now += day - pit.now.date()
        pit.start_day(day)
        desk.error(pit, "BJ1", "no_cut", dealer=pit.person("302"))
    assert [tally(), tally("?since=2026-03-14"), tally("?until=2026-03-14")] == [2, 3, 1]
