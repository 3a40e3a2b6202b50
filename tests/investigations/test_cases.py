import io

import pytest
from pypdf import PdfReader

from casino.house.models import Player
from casino.records import voids
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tests.api.caller import Caller, signed_in, signer
from tests.disputes.desk import Desk as Disputes
from tests.leaks import text_of
from tests.logbook.desk import watch
from tests.pages.posting import visit
from tests.players.desk import Desk


def file_of(case, by="501"):
    return Caller().get(by, f"cases/{case.pk}")


def standing(case):
    found = file_of(case)["case"]
    return found["status"], found["owner"]


def follow(screen, number, start):
    return visit(number, next(link for link in screen.links if link.startswith(start)))


@pytest.mark.both_databases
def test_a_case_runs_from_opening_to_conclusion_by_the_api(pit):
    api, sly, opening = Caller(), Desk(pit).add("Mr Sly"), pit.open("AR1")
    about = {"staff": ["301"], "player": sly.pk, "forms": [opening.label]}
    api.post("501", "case-openings", title=" Late  bets ", account="On camera 4", **about)
    (case,) = api.rows("701", "cases", status="open")
    assert (case["title"], case["owner"], case["serial"]) == ("Late bets", "501", 1)
    changes = {"owner": "701", "status": "referred", "currency": "USD", "loss": "900", "recovered": "250"}
    api.send("501", "case-entries", {"case": case["id"], "staff": ["301", "201"], **changes})
    assert [each["owner"] for each in api.rows("501", "cases", status="referred")] == ["701"]
    ending = {"outcome": "proved", "conclusion": "Both dismissed", "signer": signer("701")}
    api.post("501", "case-conclusions", case=case["id"], **ending)
    found = api.get("501", f"cases/{case['id']}")
    assert found["case"]["status"] == "closed"
    assert [each["staff"] or each["player"] for each in found["subjects"]] == ["301", sly.pk, "201"]
    assert [each["id"] for each in found["linked"]] == [opening.pk]
    assert found["losses"] == [
        {"currency": "USD", "loss": "900.00", "recovered": "250.00", "outstanding": "650.00"}
    ]
    assert [each["form"] for each in found["records"]] == ["case", "case_entry", "case_conclusion"]
    assert api.rows("501", "cases", status="open") == []
    assert verify().findings == []


def test_a_case_runs_from_opening_to_conclusion_by_its_pages(pit):
    opening = pit.open("AR1")
    form = follow(visit("501", f"/cases/?add={opening.pk}"), "501", "/do/case/")
    listed = form.send(title="Late bets", account="On camera 4", staff="301")
    case = visit("501", f"/cases/{Caller().rows('501', 'cases')[0]['id']}/")
    assert "Case 1: Late bets" in listed.text
    assert [each for each in ("Faraji Said", opening.label, "Owned by Lucy") if each not in case.text] == []
    case = follow(case, "501", "/do/case-entry/").send(note="Twice more", currency="USD", loss="900")
    assert "Twice more" in case.text
    assert "in USD" in case.text
    case = follow(case, "501", "/do/case-entry/").send(recovered="250")
    assert "Outstanding650.00" in case.text
    case = follow(case, "501", "/do/case-conclusion/").sign(
        "701", outcome="cleared", conclusion="A slow wheel"
    )
    assert "No case to answer. Signed by Neema Mwakyusa" in case.text
    assert not [link for link in case.links if link.startswith("/do/case-conclusion/")]


def test_a_case_that_is_opened_from_a_persons_page_is_about_them(pit):
    sly = Desk(pit).add("Mr Sly")
    for page in (f"/cases/staff/{pit.person('701').pk}/", f"/cases/players/{sly.pk}/"):
        assert (
            "Late bets"
            in follow(visit("501", page), "501", "/do/case/").send(title="Late bets", account="Seen").text
        )
    assert len(Caller().rows("501", "cases")) == 2
    assert len(Caller().rows("701", "cases")) == 1


def test_a_form_is_added_to_a_case_from_its_own_page(pit, office):
    case, opening = office.open(), pit.open("AR1")
    cases = follow(visit("501", opening), "501", "/cases/?add=")
    follow(cases, "501", "/do/case-entry/").send()
    assert [each["id"] for each in file_of(case)["linked"]] == [opening.pk]


def test_each_currency_keeps_its_last_loss_and_its_last_recovery(office):
    case = office.open()
    office.add(case, loss=900)
    office.add(case, recovered=100)
    office.add(case, loss=1000)
    office.add(case, currency="TZS", recovered=5000)
    assert [list(each.values()) for each in file_of(case)["losses"]] == [
        ["USD", "1000.00", "100.00", "900.00"],
        ["TZS", None, "5000", None],
    ]


def test_a_figure_from_a_stale_page_does_not_undo_a_newer_one(office):
    case = office.open()
    stale = visit("701", f"/do/case-entry/?case={case.pk}")
    office.add(case, loss=900)
    assert "The loss or the recovery has changed." in stale.send(currency="USD", loss="100").text
    assert file_of(case)["losses"][0]["loss"] == "900.00"


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"note": " "}, "Write a note, or change something"),
        ({"status": "closed"}, "closed by signing its conclusion"),
        ({"owner": "601"}, "is neither"),
        ({"staff": ["701"], "by": "701"}, "you cannot be one"),
        ({"staff": ["501"], "by": "701"}, "cannot both own the case and be its subject"),
        ({"loss": -1}, "negative|less than|zero"),
    ],
)
def test_an_entry_is_refused(office, given, refusal):
    with pytest.raises(Refused, match=refusal):
        office.add(office.open(), **given)


def test_a_closed_case_takes_notes_and_recoveries_and_a_new_status_opens_it_again(office):
    case = office.open()
    office.conclude(case)
    office.add(case, note="Paid back", recovered=100)
    assert standing(case) == ("closed", "501")
    for change in ({"loss": 5}, {"staff": ["302"]}, {"owner": "701"}):
        with pytest.raises(Refused, match="is closed"):
            office.add(case, **change)
    with pytest.raises(Refused, match="already closed"):
        office.conclude(case)
    office.add(case, status="waiting", owner="701")
    assert standing(case) == ("waiting", "701")
    assert "Signed by" not in visit("501", f"/cases/{case.pk}/").text
    office.conclude(case, outcome="unproved")
    assert "Not proved. Signed by" in visit("501", f"/cases/{case.pk}/").text


@pytest.mark.parametrize("number", ["701", "601"], ids=["a subject", "a duty manager"])
def test_a_conclusion_cannot_be_signed_by(office, number):
    case = office.open(staff=["701"])
    with pytest.raises(Forbidden):
        office.conclude(case, signer=number)
    assert standing(case) == ("open", "501")


def test_a_case_is_never_void_and_no_other_form_refers_to_it(pit, office):
    case = office.open()
    with pytest.raises(Refused, match="Add an entry to the case"):
        voids.void(pit.act("701"), record=case, reason="Wrong", signer=pit.signer("701"))
    with pytest.raises(Invalid, match="closed register"):
        office.open(forms=[case])
    with pytest.raises(Invalid, match="closed register"):
        watch(pit, follows=case)


def test_a_stranger_is_described_and_not_put_in_the_players_book(office):
    case = office.open(player=NewPlayer("Mr Sly", description="Grey suit"))
    assert file_of(case)["subjects"] == [{"staff": None, "player": None, "name": "Mr Sly, Grey suit"}]
    assert not Player.objects.exists()


def test_one_pdf_holds_the_entries_the_linked_forms_the_files_and_the_signature(pit, office):
    pit.open("AR1")
    case = office.open(staff=["301"], forms=[watch(pit, "The dealer palmed a chip")])
    office.add(case, note="Twice more", forms=[pit.fill("AR1", {25: 80})], loss=900, recovered=250)
    Disputes(pit).attach(case, by="501", caption="A still from the tape")
    office.conclude(case, "Dismissed on Monday", signer="701")
    answer = signed_in("501").get(f"/api/v1/cases/{case.pk}/pdf/")
    text = " ".join(text_of(answer).split())
    wanted = ["Late bets", "Faraji Said", "palmed a chip", "Twice more", "Fill 1", "2,000", "900", "250"]
    wanted += ["A still from the tape", "Dismissed on Monday", "Neema Mwakyusa"]
    assert [each for each in wanted if each not in text] == []
    assert any(page.images for page in PdfReader(io.BytesIO(answer.content)).pages)


def test_one_page_gathers_what_is_known_of_a_person(pit, office):
    desk = Desk(pit)
    sly, double = desk.add("Mr Sly"), desk.add("Sly, Mr")
    pit.open("AR1")
    desk.buy(sly, "AR1", 700)
    first, second, _ = office.open(player=double), office.open("Short pays"), office.open("Another matter")
    office.add(second, player=sly, staff=["301"])
    note = watch(pit, player=sly, staff=pit.person("301"))
    office.pair_alarm("301", double)
    desk.merge(double, sly)
    for asked, cases in (({"player": sly.pk}, [second, first]), ({"staff": "301"}, [second])):
        known = Caller().get("701", "known-of", **asked)
        assert [each["id"] for each in known["cases"]] == [case.pk for case in cases]
        assert [each["id"] for each in known["forms"]] == [note.pk]
        assert [each["dealer"] for each in known["pairs"]] == ["301"]
    for url in (f"/cases/players/{double.pk}/", f"/cases/staff/{pit.person('301').pk}/"):
        text = visit("701", url).text
        assert all(each in text for each in ("Short pays", note.label, "Stood out in the days to"))
        assert "Another matter" not in text
    Caller().get("701", "known-of", expected=400)
