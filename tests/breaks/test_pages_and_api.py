import io
from datetime import date, timedelta

import pytest
from pypdf import PdfReader

from casino.house.roles import Role
from casino.records.operations import OperationContext
from tables.breaks import exports
from tables.breaks.grid import Grid, GridCell
from tables.breaks.queries.schedules import schedule_for
from tables.staffing.models import Duty
from tables.staffing.operations.duty import report_for_duty
from tables.staffing.operations.rota import RotaCell, write_rota
from tests.api.caller import Caller, signed_in
from tests.house import PIN
from tests.pages.posting import OWN_PIN

pytestmark = pytest.mark.usefixtures("_clock")


def test_a_program_plans_edits_and_sends_someone_home(shift):
    api = Caller()
    assert api.post("101", "break-list/plans")["text"] == "Shift planned"
    listed = api.get("101", "break-list")
    assert (listed["shift"], len(listed["slots"]), listed["now"], listed["version"]) == ("Early", 30, 0, 1)
    assert listed["slots"][3] == "2026-03-14T13:00:00+03:00"
    assert {row["staff"]: row["posts"] for row in listed["rows"]} == shift.rows

    long_run = {"staff": "301", "slot": 10, "slots": 4, "post": "AR1", "version": 1}
    assert api.post("101", "break-list/cells", 409, **long_run)["code"] == "needs_reason"
    api.post("101", "break-list/cells", **long_run, reason="A big game")
    assert api.post("102", "break-list/cells", 409, **long_run | {"post": "break"})["code"] == "stale"
    assert [row["reason"] for row in api.rows("501", "break-list/overrides", staff="301")] == ["A big game"]

    shift.at(13, 5)
    wish = {"leaving": shift.holder("BJ1", 3), "sick": True}
    shown = api.get("101", "break-list/changes", **wish)
    answers = [api.post("101", "break-list/plans", key="k", **wish, basis=shown["basis"]) for _ in range(2)]
    assert answers[0] == answers[1]
    rows = shift.rows
    assert shown["changes"]
    assert all(rows[each["staff"]][each["slot"]] == each["post"] for each in shown["changes"])
    (then,) = api.rows("501", "who-was-where", table="BJ1", at="2026-03-14T13:04:00+03:00")
    assert (then["dealer"], then["posted_by"]) == (wish["leaving"], "break_list")


def test_bad_input_is_explained(shift):
    api, browser = Caller(), signed_in("101")
    assert "Early, Late" in api.get("101", "break-list", 400, shift="Lunch")["detail"]
    assert "no filter" in api.get("101", "break-list", 400, pit="Main")["detail"]
    assert "staff, slot and post" in api.get("101", "break-list/changes", 400, post="AR1")["detail"]
    for address in ("?day=soon", "cell/?staff=301&slot=99", "cell/", "person/?staff=401", "table/?table=X"):
        assert browser.get(f"/breaks/{address}").status_code == 400


@pytest.mark.parametrize("name", ["since", "before", "at"])
@pytest.mark.parametrize("moment", ["0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00", "0001-01-01T00:00"])
def test_a_time_at_either_end_of_the_calendar_is_refused(shift, name, moment):
    assert "Check the year" in Caller().get("501", "who-was-where", 400, **{name: moment})["detail"]


def test_colleagues_see_the_posts_but_not_who_is_sick_or_why(planned):
    planned.put("302", 10, "AR1", slots=4, reason="A private matter")
    planned.at(12, 30)
    planned.plan(leaving=planned.pit.person("301"), sick=True)
    for by, sees in (("101", True), ("303", False), ("201", False)):
        page = signed_in(by).get("/breaks/").text
        answer = str(Caller().get(by, "break-list"))
        assert ("Sick" in page, "A private matter" in page, "data-cell" in page) == (sees,) * 3
        assert ("'sick'" in answer, "A private matter" in answer) == (sees,) * 2
    wall = signed_in("101").get("/breaks/wall/").text
    assert ("Grace Mrema" in wall, "Faraji Said" in wall) == (True, False)


def test_a_refresh_is_empty_until_something_has_changed(planned):
    browser = signed_in("101")
    url, headers = browser.get("/breaks/").context["refresh"], {"HX-Request": "true"}
    assert browser.get(url, headers=headers).status_code == 204
    planned.lock("301", 5, by="102")
    assert ", locked" in browser.get(url, headers=headers).text


def test_saving_a_table_s_hours_leads_to_the_changes(planned):
    sent = {"table": "AR2", "opens": 0, "closes": 12, "chipper": "false", "action": 1, "watched_with": "AR2"}
    page = signed_in("101").post("/breaks/table/", sent, follow=True)
    assert page.context["preview"].cells >= 18
    assert planned.bare() == []


def test_a_manager_changes_the_rules_on_their_page(shift):
    sent = {"longest_run": 4, "inspectors_run": 6, "tables_per_inspector": 3, "rusty_after_days": 90}
    assert signed_in("701").post("/do/break-rules/", sent | {OWN_PIN: PIN}).status_code == 302
    assert Caller().get("301", "break-list")["rules"] == {**sent, "stay_put": False}


@pytest.mark.parametrize("more", [0, 60])
@pytest.mark.slow
def test_the_list_prints_on_one_sheet(shift, more):
    for n in range(more):
        shift.pit.house.add_person(f"39{n:02}", Role.DEALER, name=f"<b>Relief {n}")
    shift.plan()
    (page,) = PdfReader(io.BytesIO(signed_in("301").get("/breaks/sheet.pdf").content)).pages
    text = page.extract_text()
    assert all(word in text for word in ("Early, 14 March 2026", "Faraji Said", "Imani Lyimo", "BJ1"))
    assert ("<b>Relief 59" in text) == bool(more)


def test_not_coming_on_tomorrows_list_is_noted_for_tomorrow(shift):
    pit, browser = shift.pit, signed_in("101")
    days = [date(2026, 3, 14), date(2026, 3, 15)]
    write_rota(pit.act(), cells=[RotaCell(pit.person("301"), day, "E") for day in days])
    panel = browser.get("/breaks/person/", {"day": days[1], "shift": "Early", "staff": "301"})
    links = {label: link for link, label in panel.context["duties"]}
    assert list(links) == ["Running late", "Not coming"]
    browser.post(links["Not coming"], {"_key": "k", "sick": "true"})
    assert Duty.objects.get().day == days[1]


def test_sending_home_from_the_list_does_not_end_a_spell_that_was_forgotten_yesterday(shift):
    pit, dealer = shift.pit, shift.pit.person("301")
    report_for_duty(OperationContext(pit.person("101"), now=pit.now - timedelta(hours=20)), staff=dealer)
    shift.plan()
    shift.at(13)
    shift.plan(leaving=dealer, sick=True)
    found = list(Duty.objects.values_list("day__day", "status", "left_at"))
    assert found == [(13, "left", None), (14, "sick", pit.now)]


@pytest.mark.parametrize(
    ("post", "printed"),
    [("Roulette 1+Roulette 2 insp", "Roulette 1+"), ("Roulette 1 insp", "Roulette 1"), ("A+B insp", "A B")],
)
def test_a_narrow_cell_on_paper_names_the_whole_of_an_inspectors_first_table(shift, post, printed):
    cell = GridCell(0, Grid(schedule_for({}), with_reasons=False).badge(post))
    assert exports._fitted(cell, width=10, size=8).badge.label == printed
