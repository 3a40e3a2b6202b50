import pytest

from casino.records import notices
from casino.records.players import NewPlayer
from casino.records.queries import open_notices_for, readable_notices, waiting_count
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from office.days.models import OpenItem
from office.days.queries import open_items
from office.tasks import finish_upgrade
from tables.logbook import queries
from tables.logbook.record_types import MessageType
from tests.api.caller import Caller
from tests.colours.wheel import Wheel
from tests.disputes.desk import BOTH, Desk
from tests.logbook import desk
from tests.pages.posting import visit


def still_open(pit, name=None):
    return [thread.message.text for thread in queries.open_threads(pit.pit(name))]


def gathered(handover):
    return [
        f"{item.subject}: {item.text}" for item in OpenItem.objects.filter(record=handover).order_by("pk")
    ]


@pytest.mark.both_databases
def test_a_message_stays_open_through_handovers_until_it_is_dealt_with(pit):
    pit.house.add_pit("Salon")
    pit.start_day()
    message = desk.write(pit, "The lamp flickers")
    assert (still_open(pit), still_open(pit, "Salon")) == (["The lamp flickers"], [])
    for _ in range(3):
        pit.at(15, 13)
        assert gathered(pit.hand_over()) == ["Message 1: “The lamp flickers” From Amina Juma (101)."]
    answer = desk.done(pit, message, "Mended", by="201")
    assert still_open(pit) == []
    with pytest.raises(Refused, match=r"Clara Nyerere \(201\) has already dealt with Message 1"):
        desk.done(pit, message)
    pit.void(answer, by="201")
    assert still_open(pit) == ["The lamp flickers"]
    pit.void(message, by="101")
    assert (still_open(pit), pit.exceptions()) == ([], [])
    with pytest.raises(Refused, match="is void"):
        desk.done(pit, message)
    with pytest.raises(Invalid, match="not a message"):
        desk.done(pit, answer)


def test_an_alert_to_a_person_waits_for_that_person_alone(pit):
    baraka, amina = pit.person("102"), pit.person("101")
    message = desk.write(pit, "Ring the manager", by="601", to_staff=baraka)
    desk.done(pit, message, by="101")
    alert = open_notices_for(baraka).get()
    assert (waiting_count(baraka), waiting_count(amina), readable_notices(amina).count()) == (1, 0, 0)
    assert "From Musa Shayo (601), Main: Ring the manager" in visit("102", "/waiting/").text
    for other in ("101", "701"):
        with pytest.raises(Forbidden, match="Only the person"):
            notices.acknowledge(pit.act(other), notice=alert)
    api = Caller()
    assert api.rows("101", "messages")[0]["acknowledgement"] is None
    assert api.post("102", "acknowledgements", notice=alert.pk, note="Rang")["to_staff"] == "102"
    assert waiting_count(baraka) == 0
    (row,) = api.rows("101", "messages", open="false")
    assert (row["acknowledgement"]["note"], row["dealt_with"]["by"]) == ("Rang", "Amina Juma (101)")


def test_an_alert_to_a_role_ends_when_one_of_its_holders_acknowledges_or_deals_with_it(pit):
    desk.write(pit, "More 25s tonight", to_role="cashier")
    notices.acknowledge(pit.act("402"), notice=open_notices_for(pit.person("401")).get())
    assert (waiting_count(pit.person("401")), still_open(pit)) == (0, ["More 25s tonight"])
    desk.done(pit, desk.write(pit, "Watch AR1", to_role="surveillance"), by="501")
    assert waiting_count(pit.person("501")) == 0


def test_an_alert_that_nobody_could_acknowledge_is_refused(pit):
    both = {"to_role": "cashier", "to_staff": pit.person("102")}
    for to in ({"to_staff": pit.person("901")}, {"to_role": "auditor"}, both):
        with pytest.raises(Invalid):
            desk.write(pit, "Hello", **to)
    with pytest.raises(Invalid, match="Write the message"):
        desk.write(pit, "  ")


@pytest.mark.slow
def test_the_book_and_the_handover_gather_what_is_open_in_their_own_pit(pit):
    salon = pit.house.add_pit("Salon")
    pit.house.add_table("AR9", pit=salon)
    for table in ("AR1", "AR9"):
        pit.open(table)
    wheel, cases = Wheel(pit, "AR1"), Desk(pit)
    wheel.mark("red", 5)
    wheel.cash_in("red", 140, short=3)
    wheel.mark("blue", 10)
    cases.decide(cases.open(**BOTH), "rejected")
    cases.send(cases.open(**BOTH))
    pit.click("AR1", 10_001, player=NewPlayer(name="Wong"))
    desk.report(pit, "conduct", "Drunk", table="AR1")
    desk.no_spin(pit, "AR1")
    pit.fill("AR1", {25: 20}, sign=False)
    desk.read(pit, "AR1", 5000)
    desk.write(pit, "Ring me", to_staff=pit.person("102"))

    items = open_items(pit.pit())
    assert [(item.group, item.subject) for item in items] == [
        *(("messages", "Message 1"), ("disputes", "Dispute 2"), ("disputes", "Dispute 1")),
        *(("colours_owed", "AR1"), ("high_colours", "AR1"), ("players", "Flagged player")),
        ("incidents", "Incident 1"),
        *(("low_floats", "AR1"), ("forms", "Fill 1"), ("tables", "AR1")),
    ]
    assert [item.subject for item in open_items(pit.pit("Salon"))] == ["AR9"]
    assert [row["text"] for row in Caller().rows("201", "open-items")[0]["items"]] == [i.text for i in items]
    handover = pit.hand_over(sign=False)
    pages = ("/messages/", "/do/handover/?pit=Main", handover)
    for text in (visit("101", page).text for page in pages):
        for said in (
            "USD 15.00 owed",
            "Blue is marked at USD 10",
            "regulator",
            "Wong",
            "Drunk",
            "Ring me",
            "Fill 1",
        ):
            assert said in text
    pit.finish(handover)
    assert [item.subject for item in open_items(pit.pit()) if item.group in ("disputes", "incidents")] == [
        "Dispute 2"
    ]
    assert "USD 15.00 owed" in visit("102", "/messages/").text


def test_the_book_leaves_out_the_count_room_and_does_not_call_a_closing_table_open(pit):
    pit.open("AR1")
    pit.change_box("AR1")
    pit.soft_count("AR1", {100: 5}, sign=False)
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    assert [(item.subject, item.text.split()[0]) for item in open_items(pit.pit())] == [
        ("Closing sheet 1", "Waiting"),
        ("AR1", "Closing;"),
    ]


def test_the_book_opens_at_ones_own_pit_and_an_auditor_only_reads(pit):
    pit.house.add_pit("Salon")
    pit.start_day()
    pit.hand_over("Salon", message="Quiet all day")
    desk.write(pit, "Mind the step", at="Salon")
    assert "Message book · Salon" in (text := visit("102", "/messages/").text)
    assert "Quiet all day" in text
    text = visit("901", "/messages/?pit=Salon").text
    assert ("Mind the step" in text, "Dealt with" in text, "Write it in" in text) == (True, False, False)
    assert visit("101", "/messages/?pit=Attic").status == 400


@pytest.mark.both_databases
def test_an_earlier_releases_messages_stay_open_before_during_and_after_they_are_sorted(pit, monkeypatch):
    pit.start_day()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(MessageType, "on_effect", lambda *_: None)
        lamp, stool, _, glasses = (desk.write(pit, text) for text in ("Lamp", "Stool", "Carpet", "Glasses"))
        answer = desk.done(pit, lamp)
        pit.void(stool, by="101")
    assert still_open(pit) == ["Carpet", "Glasses"]
    desk.write(pit, "Camera")
    desk.done(pit, glasses)
    assert still_open(pit) == ["Carpet", "Camera"]
    monkeypatch.setattr("tables.logbook.operations.BATCH", 3)
    finish_upgrade()
    assert (still_open(pit), queries.without_standing().count()) == (["Carpet", "Camera"], 0)
    pit.void(answer, by="101")
    assert still_open(pit) == ["Lamp", "Carpet", "Camera"]
    assert verify().findings == []
