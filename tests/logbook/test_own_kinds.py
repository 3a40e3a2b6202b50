"""Clean hands, media calls and emergencies, and the kinds that a house adds."""

import pytest

from casino.records import levels
from casino.records.models import Notice, Record
from casino.refusals import Invalid, Refused
from office.reports.exports.files import export
from tables.logbook import operations
from tests.api.caller import Caller, signer
from tests.logbook import desk
from tests.logbook.test_incidents import told
from tests.pages.posting import visit
from tests.reports.reading import words


def test_the_media_go_to_the_casino_manager_and_an_emergency_is_urgent(pit):
    media, emergency = (desk.report(pit, kind, by="301") for kind in ("media", "emergency"))
    assert (told(pit, media), told(pit, emergency)) == ({"701"}, {"501", "601", "701"})
    urgent = levels.with_level(Notice.objects.all()).filter(level=levels.Level.URGENT)
    assert {each.record_id for each in urgent} == {emergency.pk}


def test_clean_hands_are_shown_at_every_game(pit):
    for table in ("AR1", "BJ1"):
        pit.open(table)
        assert "Did not show clean hands" in desk.error(pit, table, "clean_hands").summary


def test_an_own_kind_alerts_the_duty_manager_if_the_house_says_so(pit):
    quiet, loud = desk.add_kind(pit, "Lost property"), desk.add_kind(pit, "Power cut", tells_manager=True)
    assert [told(pit, desk.report(pit, each.code)) for each in (quiet, loud)] == [set(), {"601"}]
    assert told(pit, desk.report(pit, loud.code, in_confidence=True)) == {"701"}


def test_each_keeps_to_its_own_list_and_to_the_time_that_it_is_in_use(pit):
    pit.open("AR1")
    incident, error = desk.add_kind(pit, "Power cut"), desk.add_kind(pit, "Chewed gum", "errors")
    desk.report(pit, incident.code)
    operations.change_own_kind(pit.act("601"), kind=incident, tells_manager=False, active=False)
    for code in (incident.code, error.code, "own"):
        with pytest.raises(Invalid):
            desk.report(pit, code)
    for code in (incident.code, "own"):
        with pytest.raises(Invalid):
            desk.error(pit, "AR1", code)
    assert incident.code not in visit("101", "/do/incident/").html
    assert "Power cut" in visit("101", "/incidents/").text


@pytest.mark.parametrize("name", ["power  CUT", "Emergency", " "])
def test_a_name_is_on_a_list_once(pit, name):
    desk.add_kind(pit, "Power cut")
    with pytest.raises(Refused):
        desk.add_kind(pit, name)


def test_they_go_by_their_names_on_pages_in_the_api_and_in_the_days_report(pit):
    pit.open("AR1")
    api = Caller()
    visit("601", "/do/add-own-kind/").send(list="incidents", name="<i>Power cut")
    error = api.post("601", "setup/own-kinds", list="errors", name="Chewed gum")["code"]
    incident = api.rows("301", "own-kinds")[-1]["code"]
    visit("101", "/do/incident/?table=AR1").sign("101", kind=incident, account="Ten minutes")
    visit("201", "/do/dealer-error/?table=AR1").sign("201", error=error)
    api.post("201", "dealer-errors", table="AR1", error=error, signer=signer("201"))
    assert [row["own_kind"] for row in api.rows("101", "incidents")] == [*["Chewed gum"] * 2, "<i>Power cut"]
    page = visit("101", "/incidents/")
    assert "<i>Power" not in page.html
    for text in (page.text, words(export(pit.day(), kind="pdf"))):
        assert ("<i>Power cut" in text, "Chewed gum" in text) == (True, True)
        assert "One of the house’s own at" not in text
    assert Record.objects.filter(form="incident").earliest("pk").summary == "<i>Power cut at AR1: Ten minutes"
