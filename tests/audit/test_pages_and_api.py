import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from surveillance.audit import imports, tasks
from surveillance.audit.models import RoundLog
from tests.api.caller import Caller, queries_for, signed_in, signer
from tests.audit.desk import NIGHT, UNDERPAID, csv
from tests.board.reading import links
from tests.browsing import assert_accessible
from tests.pages.driver import Tablet
from tests.reports.reading import csv_rows


def test_a_log_is_uploaded_followed_and_decided_through_the_api(desk):
    api = Caller()

    def upload(content):
        file, key = SimpleUploadedFile("night.csv", content), {"Idempotency-Key": "k"}
        return api.client("501").post("/api/v1/round-log-uploads/", {"file": file}, headers=key).json()

    assert "stake" in upload(b"name,age\nAnn,30")["errors"]["file"]
    first = upload(csv(*NIGHT))
    assert (first["repeated"], first["log"]["stage"], first["log"]["counts"]) == (False, "queued", None)
    tasks.sweep_logs()
    again = upload(csv(*NIGHT))
    assert (again["repeated"], again["log"]["id"], again["log"]["waiting"]) == (True, first["log"]["id"], 3)
    (finding,) = api.rows("901", "findings", status="waiting", verdict="underpaid")
    assert [finding[key] for key in ("due", "recorded", "difference")] == ["350.00", "170.00", "-180.00"]
    body = {"findings": [finding["id"]], "reason": "Seen", "signer": signer("501")}
    (record,) = api.post("501", "finding-confirmations", key="once", **body)["records"]
    assert api.post("501", "finding-confirmations", key="once", **body)["records"] == [record]
    api.post("501", "finding-dismissals", status=409, **body)
    assert api.get("701", f"round-logs/{first['log']['id']}")["waiting"] == 2
    assert api.post("501", "round-log-audits", log=first["log"]["id"])["stage"] == "queued"
    other = upload(csv(UNDERPAID))["log"]["id"]
    assert api.post("501", "round-log-removals", log=other, reason="Twice") == {"removed": other}


def test_logs_are_listed_a_page_at_a_time_latest_first(desk, monkeypatch):
    def listed(query=""):
        return list(dict.fromkeys(re.findall(r"night-\d", signed_in("501").get(f"/audit/{query}").text)))

    monkeypatch.setattr("surveillance.audit.views.LOGS_A_PAGE", 2)
    for count in (1, 2, 3):
        desk.upload(csv(*NIGHT[:count]), name=f"night-{count}.csv")
    older = links("501", "/audit/")["Older"]
    assert (listed(), listed(older)) == (["night-3", "night-2"], ["night-1"])


def test_a_refused_upload_keeps_what_was_chosen_and_a_second_one_says_so(desk):
    client = signed_in("501")

    def upload(**fields):
        file = SimpleUploadedFile("bare.csv", b"bet,stake,result,net\n17,1,17,35")
        return client.post("/audit/", {"file": file, **fields}, follow=True)

    refused = upload(table="AR2", day="")
    assert (refused.status_code, "Say which gaming day" in refused.text) == (400, True)
    assert 'selected value="AR2"' in refused.text
    shown = upload(table="AR2", day="2026-03-14").text
    sent = dict(re.findall(r'name="(_key|digest|seen|import)" value="([^"]+)"', shown))
    client.post("/audit/", sent | {"table": "AR2", "day": "2026-03-14"})
    assert "for AR2, 14 March 2026. It counts once" in upload(table="AR1").text
    assert signed_in("901").post("/audit/").status_code == 403


def test_the_csv_keeps_text_as_text_and_says_what_it_leaves_out(desk, monkeypatch):
    monkeypatch.setattr(imports, "MOST_ERRORS", 1)
    log = desk.audit("AR1,2,2026-03-14 14:02,301,=1+1,8/11,10,8,180", UNDERPAID.replace("AR1,2", "AR1,3"))
    client = signed_in("701")
    row, note = csv_rows(client.get(f"/audit/logs/{log.pk}/findings.csv").content)
    assert [row[key] for key in ("due", "difference", "player", "bet")] == [
        "170.00",
        "10.00",
        "'=1+1",
        "'8/11",
    ]
    assert note["explanation"] == "Findings counted and not kept: 1."
    assert "1 more finding is counted above" in client.get(log.get_absolute_url()).text


def test_a_running_audits_page_is_redrawn_only_as_it_gets_on_and_is_reloaded_at_the_end(desk):
    log, client = desk.upload(csv(*NIGHT)).log, signed_in("501")
    (url,) = re.findall(r'hx-get="(/audit/logs/[^"]+)"', client.get(log.get_absolute_url()).text)

    def refresh():
        return client.get(url, headers={"HX-Request": "true"})

    assert refresh().status_code == 204
    RoundLog.objects.update(percent=40, stage="auditing")
    assert ("Auditing: 40%" in refresh().text, "<h1>" in refresh().text) == (True, False)
    RoundLog.objects.update(stage="audited")
    assert refresh()["HX-Refresh"] == "true"


def test_a_bad_range_of_days_is_refused_with_its_cause(desk):
    client = signed_in("701")
    for query, cause in [
        ("since=soon", "not a date"),
        ("since=2026-03-15", "after the last"),
        ("since=2020-01-01", "366"),
        ("until=0001-01-01", "Check the year"),
    ]:
        answer = client.get(f"/audit/errors/?{query}")
        assert (answer.status_code, cause in answer.text) == (400, True)
    assert client.get("/audit/errors/?until=1970-01-01").status_code == 200
    assert client.get("/api/v1/payout-errors/?until=0001-01-01").status_code == 200


@pytest.mark.slow
def test_no_page_makes_more_queries_for_more_logs_and_errors(desk):
    def grow(round_):
        log = desk.audit(*(UNDERPAID.replace("AR1,2", f"AR1,{round_}{n}") for n in range(round_ + 1)))
        desk.confirm(log, *range(2, round_ + 2))
        paths = ["/audit/", "/audit/errors/", "/waiting/", "/api/v1/findings/", "/api/v1/round-logs/"]
        paths += [f"/audit/logs/{log.pk}/{more}" for more in ("", "?status=confirmed", "findings.csv")]
        return [queries_for(client, path) for path in [*paths, "/days/2026-03-14/"]]

    client = signed_in("501")
    assert grow(1) == grow(4)


def test_surveillance_uploads_a_log_watches_it_and_confirms_two_findings_with_one_pin(desk, page, site):
    def choose(content):
        page.get_by_label("File", exact=True).set_input_files(
            {"name": "night.csv", "mimeType": "text/csv", "buffer": content}
        )

    tablet = Tablet(page, site).sign_in("501")
    page.goto("/audit/")
    choose(b"\n" * (9 * 2**20 + 1))
    tablet.sees("The file is over 9 MB")
    choose(csv(*NIGHT))
    tablet.tap("Preview").tap("Upload and audit").sees("Queued")
    RoundLog.objects.update(stage="auditing", percent=40)
    tablet.sees("Auditing: 40%")
    RoundLog.objects.update(stage="queued")
    tasks.sweep_logs()
    tablet.sees("10 on 17, result 17")
    assert_accessible(page)

    page.goto("/waiting/")
    tablet.sees("1 overpaid, 1 underpaid, 1 unreadable")
    page.get_by_role("link", name="Decide").click()
    expect(page.get_by_role("button", name="Confirm")).to_be_disabled()
    page.get_by_label("All on this page").check()
    tablet.tap("Confirm 2").sees("Underpaid by USD 180.00")
    page.get_by_role("button", name="Seen on the recording").click()
    expect(page.get_by_label("Reason")).to_have_value("Seen on the recording")
    tablet.give_pin("501").submit().sees("Recorded: Audit decision 1 and Audit decision 2")
    page.goto("/audit/errors/")
    expect(page.get_by_role("region", name="Errors by dealer")).to_contain_text("Faraji Said (301)")
    assert_accessible(page)
