"""Restoring last night's backup: the journal says so, tokens end, and no serial is given out twice unsaid."""

import csv
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.test import Client

from casino.backup import exports, restoration, snapshot, verify_export
from casino.house.models import Invitation
from casino.records import guards, journal, restores
from casino.records.models import Book, LostSerials, Notice, Record
from casino.records.verification import verify
from casino.web import pdf
from office.accounts.credentials import Secret
from office.accounts.operations import invite
from tests.api.caller import Caller, signed_in
from tests.house import PASSWORD
from tests.pages.posting import OWN_PIN, visit
from tests.pit import DAY

RED = "says which serials were used"
SAY = "/do/used-serials/"


def lose_all_and_restore(file, **options):
    guards.drop()
    call_command("flush", interactive=False, verbosity=0)
    return restoration.restore(file, anchor=None, accept_findings=False, progress=lambda _: None, **options)


def fill(pit):
    return pit.fill("AR1", {25: 20}).serial


@pytest.fixture
def restored(pit):
    """As just after a restore to a backup that ends with fill 2."""
    pit.open("AR1")
    fill(pit), fill(pit)
    return restores.note_restore(taken_at=pit.now, is_move=False, now=pit.now)


def export_findings(tmp_path):
    return exports.export(tmp_path / f"{journal.head().entry}.zip", DAY, DAY).findings


@pytest.mark.both_databases
def test_last_nights_backup_is_an_exception_ends_tokens_and_skips_what_a_manager_says(
    transactional_db, pit, tmp_path
):
    pit.open("AR1")
    fill(pit)
    program, browser = Caller().client("101"), signed_in("101")
    invite(pit.act("701"), staff=pit.person("301"), secret=Secret())
    anchor = snapshot.take(tmp_path / "backup").anchor
    assert (fill(pit), fill(pit)) == (2, 3)
    lost_anchor = journal.anchor()

    assert lose_all_and_restore(tmp_path / "backup").anchor == anchor

    [notice] = Notice.objects.filter(kind="restored")
    assert (notice.is_exception, notice.day.date, notice.standing.is_open) == (True, DAY, True)
    assert (program.get("/api/v1/me/").status_code, browser.get("/board/").status_code) == (401, 302)
    assert not Invitation.objects.exists()
    assert RED in visit("601", "/").text
    landing = Client().post("/sign-in/", {"username": "601", "password": PASSWORD}, follow=True)
    assert "Who is active" in landing.text
    assert "/do/change-staff/?staff=301" in landing.text

    page = visit("601", SAY)
    assert (page["fill"], page["credit"]) == ("1", "0")
    assert page.send({OWN_PIN: ""}, fill="3").status == 403
    assert "Fill 2 to 3: skipped" in page.send(fill="3").text
    assert RED not in visit("601", "/").text
    assert fill(pit) == 4
    assert (verify(anchor).findings, export_findings(tmp_path)) == ([], [])
    assert not verify(lost_anchor).ok


@pytest.mark.slow
def test_a_move_keeps_tokens_and_asks_nothing_but_is_still_in_the_journal(transactional_db, pit, tmp_path):
    program = Caller().client("101")
    snapshot.take(tmp_path / "backup")
    lose_all_and_restore(tmp_path / "backup", is_move=True)
    assert program.get("/api/v1/me/").status_code == 200
    assert RED not in visit("601", "/").text
    assert "a move" in Notice.objects.get(kind="restored", is_exception=True).text


@pytest.mark.both_databases
def test_forms_written_before_a_manager_says_are_named_as_given_twice_and_more_can_be_said(pit, restored):
    caller = Caller()
    assert fill(pit) == 3
    said = caller.post("601", "used-serials", fill=5, credit=2, opening=1, watch_entry=7)
    assert {tuple(each.values()) for each in said["lost_serials"]} == {
        ("fill", 3, 4, 5),
        ("credit", 1, 1, 2),
        ("watch_entry", 1, 1, 7),
    }
    text = Notice.objects.get(kind="lost_serials", is_exception=True).text
    assert all(part in text for part in ("Fill 3: given out twice", "Fill 4 to 5: skipped", "Credit 1 to 2"))
    assert "Surveillance" not in text
    assert (fill(pit), fill(pit)) == (6, 7)
    caller.post("601", "used-serials", fill=6)
    caller.post("601", "used-serials", fill=4)
    assert (fill(pit), verify().findings) == (8, [])
    [listed] = caller.rows("901", "restores")
    assert (listed["settled"], listed["lost_serials"][-1]["first"]) == (True, 6)


def test_a_slip_of_the_finger_is_asked_about_and_nothing_is_skipped_without_a_restore(pit):
    assert "has not been restored" in Caller().post("601", "used-serials", 409, fill=5)["detail"]
    restores.note_restore(taken_at=None, is_move=False, now=pit.now)
    assert "fill" in Caller().post("601", "used-serials", 400, fill=100_001)["errors"]
    asked = visit("601", SAY).send(fill="2150")
    assert ("That skips 2,150 serials" in asked.text, LostSerials.objects.count()) == (True, 0)
    asked.send()
    assert Book.objects.get(form="fill").last_serial == 2150


@pytest.mark.parametrize(("moved_to", "next_is"), [(5, 6), (3, 4)], ids=["further", "back into the gap"])
def test_both_verifiers_accept_the_declared_gap_and_no_other(pit, restored, tmp_path, moved_to, next_is):
    restores.skip_used_serials(pit.act("601"), last_used={"fill": 4})
    assert (verify().findings, export_findings(tmp_path)) == ([], [])
    with ZipFile(next(tmp_path.iterdir())) as export:
        assert "Skipped after a restore: 'fill' 3 to 4." in verify_export.check(export, [])[1]
    with journal.writing("forgery", by=None, now=pit.now):
        journal.put(Book.objects.get(form="fill"), last_serial=moved_to)
    assert fill(pit) == next_is
    assert "The fill book" in verify().findings[0]
    assert "The 'fill' book goes from serial 4" in export_findings(tmp_path)[0]


def test_registers_show_the_gap_to_those_who_read_the_book(pit, restored, monkeypatch):
    monkeypatch.setattr(pdf, "_has_pango", [False])
    restores.skip_used_serials(pit.act("601"), last_used={"fill": 4, "credit": 1, "watch_entry": 2})
    fill(pit)
    for address in ("/registers/", "/registers/?serial=3", "/registers/export.pdf?form=fill"):
        assert "Fill 3 to 4: skipped" in visit("101", address).text
    assert "Credit 1: skipped" in visit("101", "/registers/?form=credit").text
    assert "Surveillance note 1 to 2" in visit("501", "/registers/?serial=1").text
    assert "Surveillance note" not in visit("101", "/registers/?serial=1").text
    sheet = signed_in("101").get("/registers/export.csv?form=fill").content.decode("utf-8-sig")
    rows = [(row["Serial"], row["Status"]) for row in csv.DictReader(sheet.splitlines())]
    assert rows == [("1", "In effect"), ("2", "In effect"), ("5", "In effect"), ("", "Lost in a restore")]
    assert Record.objects.filter(form="fill").count() == 3
