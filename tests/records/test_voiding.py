"""Only those who may read a form can void it."""

import pytest
from django.urls import reverse

from casino.records.models import Record
from tests.api.caller import Caller, signer
from tests.audit.desk import UNDERPAID, Desk
from tests.pages.posting import visit


@pytest.fixture
def decision(pit):
    pit.start_day()
    desk = Desk(pit)
    return desk.confirm(desk.audit(UNDERPAID), 2)[0]


def test_an_inspectors_pin_does_not_void_an_audit_decision(decision):
    body = {"record": decision.pk, "reason": "Wrong", "signer": signer("201")}
    answer = Caller().send("501", "voids", body)
    assert (answer.status_code, "may not read" in answer.text) == (403, True)
    page = visit("501", reverse("record-action", args=[decision.pk, "void"]))
    assert sorted(page.options["signer"]) == ["501", "601", "701"]
    assert "may not read" in page.sign("201", reason="Wrong").text
    assert not Record.objects.filter(form="void").exists()


def test_a_void_is_witnessed_by_someone_who_may_read_the_form(pit):
    pit.open("AR1")
    voiding = pit.void(pit.fill("AR1", {25: 20}), sign=False)
    offered = visit("101", voiding).options["signer"]
    assert ("201" in offered, "801" in offered) == (True, False)
