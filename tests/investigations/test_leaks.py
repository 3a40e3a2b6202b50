"""A case is closed to its subjects, whatever their role, and to every role but the two that keep cases."""

import pytest

from casino.house.roles import Role
from casino.refusals import Forbidden
from tests.api.caller import Caller, signed_in, signer
from tests.disputes.desk import Desk as Disputes
from tests.leaks import sightings
from tests.logbook.desk import watch
from tests.players.desk import Desk

SECRET = "Xylophonist"
NOWHERE = 999_999


@pytest.fixture
def case(pit, office):
    """502 and 702 are subjects from the start. 503 opened it, and became one later."""
    for number, role in (
        ("502", Role.SURVEILLANCE),
        ("503", Role.SURVEILLANCE),
        ("702", Role.CASINO_MANAGER),
    ):
        pit.house.add_person(number, role)
    pit.start_day()
    about = {"staff": ["502", "702", "301"], "player": Desk(pit).add("Mr Sly"), "forms": [watch(pit)]}
    case = office.open(f"{SECRET} title", f"{SECRET} account", by="503", alarm=office.alarm(), **about)
    office.add(case, by="503", note=f"{SECRET} before", loss=900)
    Disputes(pit).attach(case, name=f"{SECRET}.png", by="503", caption=f"{SECRET} still")
    office.conclude(case, f"{SECRET} first conclusion", by="503")
    office.add(case, note=f"{SECRET} added", status="open", staff=["503"], owner="501")
    office.add(case, note=f"{SECRET} after")
    office.conclude(case, f"{SECRET} last conclusion")
    return case


def about_people(pit):
    return [f"/api/v1/known-of/?{each}" for each in ("staff=301", "staff=502", "staff=503", "player=1")]


@pytest.mark.slow
def test_those_who_keep_cases_see_it_by_every_way_out(pit, case):
    seen = {address.partition("?")[0] for _, address in sightings(["701"], SECRET, about_people(pit))}
    pages = [
        f"/cases/{case.pk}/",
        f"/cases/{case.pk}/pdf/",
        f"/records/{case.pk}/",
        f"/records/{case.pk}/pdf/",
    ]
    pages += ["/cases/", "/search/"]
    assert seen >= {
        *pages,
        *(f"/api/v1{page}" for page in pages),
        "/api/v1/known-of/",
        "/api/v1/attachments/",
    }
    assert seen >= {"/registers/export.csv", "/registers/export.xlsx", "/registers/export.pdf"}
    assert f"/cases/staff/{pit.person('301').pk}/" in seen
    assert any(address.endswith("/file/") for address in seen)


@pytest.mark.slow
def test_its_subjects_see_none_of_it(pit, case):
    assert sightings(["502", "503", "702"], SECRET, about_people(pit)) == []


@pytest.mark.slow
def test_no_other_role_sees_any_of_it(pit, case):
    pit.house.add_person("751", Role.COMPLIANCE)
    pit.admit_visitor()
    others = ["101", "201", "301", "351", "401", "601", "751", "801", "901", "V1"]
    assert sightings(others, SECRET, about_people(pit)) == []


@pytest.mark.slow
def test_nothing_tells_a_subject_or_a_duty_manager_that_there_is_a_case(case):
    for secret in ("Case 1", "add_to_case"):
        assert sightings(["503", "601"], secret) == []


@pytest.mark.slow
def test_the_reason_for_no_case_is_closed_to_the_dealer_of_the_pair(pit, office):
    reason = office.explain(office.pair_alarm("501", Desk(pit).add("Mr Sly")), SECRET, by="701")
    assert SECRET in signed_in("701").get(reason.get_absolute_url()).text
    assert sightings(["501", "601"], SECRET) == []


def test_to_a_subject_it_is_like_a_case_that_does_not_exist(case):
    api = Caller()

    def answers(key):
        ending = {"outcome": "cleared", "conclusion": "All well", "signer": signer("702")}
        found = [api.client("702").get(f"/api/v1/cases/{key}/{end}") for end in ("", "pdf/")]
        found.append(api.send("702", "case-entries", {"case": key, "status": "open"}))
        found.append(api.send("702", "case-conclusions", {"case": key, **ending}))
        pages = (f"/cases/{key}/", f"/do/case-entry/?case={key}", f"/do/case-conclusion/?case={key}")
        return [(each.status_code, each.json()) for each in found] + [
            (signed_in("702").get(page).status_code, None) for page in pages
        ]

    assert answers(case.pk) == answers(NOWHERE)
    assert {status for status, _ in answers(case.pk)} == {404}


def test_a_subject_cannot_attach_a_file_and_still_reads_other_cases(pit, office, case):
    with pytest.raises(Forbidden):
        Disputes(pit).attach(case, by="502")
    other = office.open()
    assert [each["id"] for each in Caller().rows("502", "cases")] == [other.pk]
