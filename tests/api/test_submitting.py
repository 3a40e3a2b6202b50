import json

import pytest
from django.test import Client

from casino.house.roles import WORKERS
from casino.records.models import Record
from casino.web.actions import ACTIONS, Acknowledge, Sign
from casino.web.submissions import SUBMISSIONS
from tests.api.caller import shown, signed_in, signer

FILL = {"table": "AR1", "chips": {"25": 80, "100": 20}}


@pytest.fixture(autouse=True)
def _open_table(pit):
    pit.open("AR1", dealer=pit.person("301"))


def fills():
    return Record.objects.filter(form="fill").count()


def test_a_form_is_answered_whole_with_amounts_as_decimal_strings(api):
    fill = api.post("101", "fills", **FILL)
    assert (fill["title"], fill["status"], fill["currency"], fill["amount"]) == (
        "Fill 1",
        "pending",
        "USD",
        "4000.00",
    )
    assert (fill["day"], fill["shift"], fill["table"]) == ("2026-03-14", "Early", "AR1")
    assert fill["counts"] == {"chips": {"pieces": {"100.00": 20, "25.00": 80}, "total": "4000.00"}}
    assert [place["place"] for place in fill["places"] if place["due"]] == ["pit_boss"]
    assert api.get("401", f"records/{fill['id']}") == fill


def test_the_same_key_and_content_is_done_once_and_answered_alike(api):
    assert api.post("101", "fills", key="k", **FILL) == api.post("101", "fills", key="k", **FILL)
    assert fills() == 1


def test_the_same_key_with_other_content_is_refused(api):
    api.post("101", "fills", key="k", **FILL)
    assert api.post("101", "fills", 409, key="k", table="AR1", chips={"25": 8})["code"] == "key_reused"
    assert api.post("101", "credits", 409, key="k", **FILL)["code"] == "key_reused"
    assert fills() == 1


def test_one_persons_key_never_answers_with_anothers_record(api):
    assert api.post("101", "fills", key="k", **FILL)["id"] != api.post("102", "fills", key="k", **FILL)["id"]


def test_a_repeat_by_someone_who_may_no_longer_read_the_record_is_only_a_receipt(api, monkeypatch):
    first = api.post("101", "fills", key="k", **FILL)
    monkeypatch.setattr("floats.slips.record_types.FillType.readers", frozenset({"auditor"}))
    receipt = {name: first[name] for name in ("id", "form", "serial", "title", "status")}
    assert api.post("101", "fills", key="k", **FILL) == receipt


def test_a_write_needs_a_key_of_visible_characters(api):
    for key in ("", "two words", "é", "k" * 101):
        assert "Idempotency-Key" in api.post("101", "fills", 400, key=key, **FILL)["errors"]
    assert fills() == 0


def test_a_misspelt_key_is_refused_and_not_passed_over(api):
    refusal = api.post("101", "clicks", 400, table="AR1", amount="1000", knid="plaques")
    assert "kind" in refusal["errors"]["knid"]
    fill = api.post("101", "fills", **FILL)
    nested = {"records": [{**shown(fill)[0], "serial": 1}], "signer": {**signer("101"), "role": "x"}}
    refusal = api.post("101", "signatures", 400, place="pit_boss", **nested)
    assert set(refusal["errors"]) == {"records.0.serial", "signer.role"}


@pytest.mark.both_databases
def test_a_body_that_is_not_a_sound_json_object_is_refused_cleanly(api):
    for body, status in [
        (b"{", 400),
        (b"", 400),
        (b"[]", 400),
        (b"null", 400),
        (b"\xff\xfe{}", 400),
        (b'{"table": "AR1", "chips": {"25": 80, "25": 8}}', 400),
        (b'{"table": "AR1", "chips": {"25": NaN}}', 400),
        (b'{"table": "AR1", "chips": {"25": 1e999}}', 400),
        (b'{"table": "AR1", "chips": {"25": ' + b"9" * 5000 + b"}}", 400),
        (b'{"table": "AR1", "chips": {"25": 80}, "period": ' + b"9" * 40 + b"}", 400),
        (b'{"table": "AR1\\u0000", "chips": {"25": 80}}', 400),
        (b'{"\\ud800": 1}', 400),
        (b'{"chips": ' + b"[" * 50 + b"]" * 50 + b"}", 400),
        (b"[" * 200_000, 400),
        (json.dumps(FILL | {"reason": "x" * 3_000_000}).encode(), 413),
    ]:
        response = api.send("101", "fills", body)
        assert (response.status_code, set(response.json())) == (status, {"code", "detail", "errors"}), body[
            :80
        ]
    assert fills() == 0


@pytest.mark.both_databases
@pytest.mark.slow
def test_every_write_refuses_values_of_the_wrong_kind_in_all_its_fields(api, house):
    house.add_person("999", *WORKERS)
    inputs = {
        entry.path: entry.Input for entry in (*SUBMISSIONS.values(), *ACTIONS.values(), Sign, Acknowledge)
    }
    for route, given in inputs.items():
        for value in (None, -(10**30), [[None]], [{"id": []}], {"staff": [1], "pin": {}}, "\x00", "x" * 3000):
            response = api.send("999", route, dict.fromkeys(given().fields, value))
            assert response.status_code in (400, 403, 409), (route, value)


def test_only_json_is_taken(api):
    response = api.client("101").post("/api/v1/fills/", {"table": "AR1"}, headers={"Idempotency-Key": "k"})
    assert response.status_code == 415


def test_an_amount_that_may_have_been_rounded_is_refused(api):
    for amount in (12.5, "12.505", "1,250"):
        assert "amount" in api.post("101", "clicks", 400, table="AR1", amount=amount)["errors"]


def test_a_write_needs_a_token_and_the_role(api):
    assert Client().post("/api/v1/fills/", FILL, "application/json").status_code == 401
    for number in ("301", "401", "801", "901"):
        assert api.post(number, "fills", 403, **FILL)["code"] == "forbidden"


def test_a_browsers_session_cannot_write_without_its_csrf_token():
    browser = signed_in("101")
    browser.handler.enforce_csrf_checks = True
    response = browser.post("/api/v1/fills/", FILL, "application/json", headers={"Idempotency-Key": "k"})
    assert (response.status_code, fills()) == (403, 0)


def test_one_pin_signs_several_records_or_none(api):
    first, second = api.post("101", "fills", **FILL), api.post("101", "fills", **FILL)
    stale = shown(first, second | {"digest": "0" * 64})
    api.post("101", "signatures", 409, records=stale, place="pit_boss", signer=signer("101"))
    signed = api.post(
        "101", "signatures", records=shown(first, second), place="pit_boss", signer=signer("101")
    )
    assert [record["places"][0]["signature"]["staff"] for record in signed["records"]] == ["101", "101"]


def test_a_wrong_pin_signs_nothing(api):
    fill, wrong = api.post("101", "fills", **FILL), {"staff": "101", "pin": "0000"}
    assert (
        api.post("101", "signatures", 403, records=shown(fill), place="pit_boss", signer=wrong)["code"]
        == "wrong_pin"
    )
    assert api.get("101", f"records/{fill['id']}")["places"][0]["signature"] is None


def test_a_void_slip_keeps_its_number_and_names_its_void(api):
    fill = api.post("101", "fills", **FILL)
    void = api.post("401", "voids", record=fill["id"], reason="Written in error", signer=signer("401"))
    api.sign(void, witness="101")
    voided = api.get("101", f"records/{fill['id']}")
    assert (voided["serial"], voided["status"], voided["voided_by"]) == (1, "void", void["id"])
    assert void["details"] == {"target": {"id": fill["id"], "name": "Fill 1"}}


def test_a_place_can_be_marked_nobody_available_or_attested_and_a_manager_acknowledges_each(api):
    fill = api.sign(api.post("101", "fills", **FILL), pit_boss="101", cashier="401")
    common = {"records": shown(fill), "reason": "Gone home"}
    api.post("101", "nobody-available", place="inspector", signer=signer("101"), **common)
    vouchers = {"manager": signer("601"), "witness": signer("102")}
    (fill,) = api.post("101", "attestations", place="dealer", absent="301", **vouchers, **common)["records"]
    assert fill["status"] == "in_effect"
    assert [p["signature"]["manner"] for p in fill["places"]] == ["signed", "signed", "attested", "nobody"]

    nobody, attested = api.get("601", "waiting")["notices"]
    api.post("101", "acknowledgements", 403, notice=nobody["id"])
    done = api.post("601", "acknowledgements", notice=nobody["id"], note="Seen")
    assert (done["acknowledgement"]["by"], done["acknowledgement"]["note"]) == ("Musa Shayo (601)", "Seen")
    assert api.get("601", "waiting")["notices"] == [attested]


def test_a_managers_override_changes_who_finishes_a_form(api, pit):
    opening = pit.open("AR2", sign=False, dealer=pit.person("303"))
    api.post(
        "101", "overrides", record=opening.pk, place="dealer", staff="302", reason="Ill", signer=signer("601")
    )
    assert api.get("101", f"records/{opening.pk}")["places"][0]["kept_for"] == "302"


def test_a_time_of_day_with_an_offset_is_refused_and_not_moved(api):
    assert "starts" in api.post("701", "setup/shifts", 400, name="Dawn", starts="05:00Z")["errors"]
    assert api.post("701", "setup/shifts", name="Dawn", starts="05:00")["starts"] == "05:00:00"
