"""The closed register of suspicious activity."""

from datetime import timedelta

import pytest

from casino.backup import exports
from casino.house.roles import Role
from casino.records import notices
from casino.records.attachments.files import inspect
from casino.records.attachments.operations import attach
from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from office.setup.operations.staff import add_staff
from tests.api.caller import Caller, signed_in, signer
from tests.compliance.desk import decide, hire_officer, report
from tests.disputes.desk import picture
from tests.leaks import sightings
from tests.pages.posting import visit
from tests.pit import DAY

SECRET = "Quetzalcoatl"
OTHERS = ["701", "601", "101", "201", "301", "351", "401", "501", "801", "901", "V1"]


@pytest.fixture
def reported(pit, wong):
    """A cashier's report on a player and on a second compliance officer, with a file and a decision."""
    pit.admit_visitor()
    subject = hire_officer(pit, "752", Role.DUTY_MANAGER)
    suspicion = report(pit, f"{SECRET} paid in small notes.", player=wong, staff=[subject])
    attach(pit.act("751"), record=suspicion, file=inspect(f"{SECRET}.png", picture()), caption=SECRET)
    notices.acknowledge(pit.act("751"), notice=suspicion.notices.get(), note=SECRET)
    decide(pit, suspicion, reasons=f"{SECRET} gave no source.")
    return suspicion


@pytest.mark.slow
def test_only_a_compliance_officer_who_is_not_its_subject_reads_a_word_of_it(reported):
    assert sightings([*OTHERS, "752"], SECRET) == []
    seen = {address for _, address in sightings(["751"], SECRET)}
    assert seen >= {
        f"/suspicious-activity/{reported.pk}/",
        f"/api/v1/suspicions/{reported.pk}/",
        f"/records/{reported.pk}/pdf/",
        "/registers/export.xlsx?form=suspicion",
        f"/search/?q={SECRET[:-1]}",
        "/attachments/1/file/",
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "sign", ["About Wong", "Suspicious activity report 1", "_suspicion", "activity has been reported"]
)
def test_nobody_else_learns_that_there_is_one(reported, sign):
    assert sightings(["701", "501", "901", "V1", "752"], sign) == []


def test_an_officer_who_is_named_later_loses_it_and_its_alert(pit):
    later, suspicion = hire_officer(pit, "752"), report(pit, SECRET)
    assert signed_in("752").get(f"/suspicious-activity/{suspicion.pk}/").status_code == 200
    with pytest.raises(Forbidden, match="closed to its subjects"):
        decide(pit, suspicion, "looking", by="752", staff=[later])
    decide(pit, suspicion, "looking", staff=[later])
    assert sightings(["752"], SECRET) == []
    with pytest.raises(Refused, match="no such report"):
        decide(pit, suspicion, "no_report", by="752")


def test_its_writer_gets_only_a_receipt(pit):
    answer = Caller().send("301", "suspicion-reports", {"grounds": SECRET, "signer": signer("301")})
    page = visit("301", "/do/suspicion/").sign("301", grounds=SECRET)
    assert (answer.status_code, page.status) == (201, 200)
    assert SECRET not in answer.text + page.html
    assert Record.objects.filter(form="suspicion").count() == 2


def test_it_waits_for_compliance_with_its_deadline_until_it_is_decided(pit, wong):
    suspicion = report(pit, player=wong)
    assert "Suspicious activity has been reported" in visit("751", "/waiting/").text
    (row,) = Caller().rows("751", "suspicions")
    assert row["due_on"] == str(DAY + timedelta(days=30))
    with pytest.raises(Invalid, match="authority's reference"):
        decide(pit, suspicion, reference=" ")
    page = visit("751", f"/do/suspicion-decision/?suspicion={suspicion.pk}")
    assert "FIU-9" in page.sign("751", outcome="reported", reasons="No source.", reference="FIU-9").text
    (row,) = Caller().rows("751", "suspicions")
    assert (row["decision"], row["due_on"]) == ("reported", None)
    assert "has been reported" not in visit("751", "/waiting/").text
    assert verify().findings == []


def test_a_report_on_the_only_officer_asks_the_casino_manager_for_another(pit):
    report(pit, staff=[pit.person("751")])
    assert "No compliance officer can read a waiting report" in visit("701", "/waiting/").text
    assert "report" not in visit("751", "/waiting/").text.replace("Report suspicious", "")


def test_a_duty_manager_cannot_make_a_compliance_officer(pit):
    with pytest.raises(Forbidden):
        add_staff(pit.act("601"), number="753", name="A friend", roles=[Role.COMPLIANCE])


def test_an_export_holds_it_only_when_that_is_asked_for(pit, tmp_path):
    report(pit, SECRET)
    with pytest.raises(Refused, match="--with-closed-registers"):
        exports.export(tmp_path / "out.zip", DAY, DAY)
    assert list(tmp_path.iterdir()) == []
    assert exports.export(tmp_path / "out.zip", DAY, DAY, with_closed=True).findings == []
