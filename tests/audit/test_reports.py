import json
from decimal import Decimal

import pytest

from casino.records.models import Revision
from office.reports.exports.files import export
from office.reports.queries.reports import annex_of
from surveillance.audit.operations import logs
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round
from tests.api.caller import Caller, signed_in
from tests.audit.desk import NIGHT, UNDERPAID
from tests.pit import DAY
from tests.reports.reading import csv_rows, sheet, words

REPORT = "/days/2026-03-14/report"


def play_and_sign_off(pit):
    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 2})
    pit.sign_off()


def save_a_check(pit, paid):
    played = Round(bets=[Bet(stake=Decimal(10), bet="17")], result="17", recorded=Decimal(paid), terms="paid")
    who = {"dealer": pit.person("301"), "signer": pit.signer("201")}
    return pit.finish(save_round(pit.act("201"), table=pit.table("AR1"), played=played, **who))


def test_errors_of_logs_and_of_checks_add_up_by_dealer_table_and_kind_with_currencies_apart(desk, pit):
    pit.house.add_table("TZ9", currency="TZS")
    pit.open("AR1")
    save_a_check(pit, 360)
    save_a_check(pit, 350)
    log = desk.audit(*NIGHT, "TZ9,1,2026-03-14 15:00,301,,17,1000,17,36000", UNDERPAID.replace("-14", "-13"))
    desk.confirm(log, 3, 4, 6, 7)
    found = Caller().get("701", "payout-errors", since=DAY, until=DAY)
    assert [tuple(row.values()) for row in found["by_dealer"]] == [
        ("Faraji Said (301)", "TZS", 1, "1000", "0"),
        ("Faraji Said (301)", "USD", 2, "10.00", "180.00"),
        ("Grace Mrema (302)", "USD", 1, "5.00", "0.00"),
    ]
    assert [(row["name"], row["count"]) for row in found["by_table"]] == [("TZ9", 1), ("AR1", 3)]
    assert [(row["name"], row["overpaid"]) for row in found["by_kind"]][1] == ("overpaid", "15.00")
    assert sorted(row["found_by"] for row in found["rows"]) == ["check", "log", "log", "log"]


def test_a_shifts_annex_has_its_own_errors_and_counts_those_of_no_known_shift(desk, pit):
    desk.confirm(desk.audit(*NIGHT, "AR1,7,2026-03-14,,,5,1,5,36"), 3, 4, 6)
    late = annex_of(pit.day(), pit.day().shifts.get(name="Late"))
    assert ([error.difference for error in late.breakdown.errors], late.unplaced) == ([5_00], 1)


def test_an_error_confirmed_after_sign_off_reaches_the_managers_and_changes_no_revision(desk, pit):
    play_and_sign_off(pit)
    before = export(pit.day(), kind="json"), Revision.objects.count()
    log, manager = desk.audit(*NIGHT), signed_in("701")
    (record,) = desk.confirm(log, 3)
    first = manager.get(f"{REPORT}.json?edition=managers").content
    assert [row["difference"] for row in json.loads(first)["annex"]["payout_errors"]["rows"]] == ["-180.00"]
    assert "confirmed after its sign-off" in manager.get("/waiting/").text
    assert "report.pdf?edition=managers" in manager.get("/days/2026-03-14/").text

    desk.confirm(log, 4)
    desk.void(record)
    latest = Caller().get("701", "days/2026-03-14/report", edition="managers")["annex"]
    assert (latest["number"], [row["difference"] for row in latest["payout_errors"]["rows"]]) == (3, ["5.00"])
    assert manager.get(f"{REPORT}.json?edition=managers&annex=1").content == first
    assert manager.get(f"{REPORT}.json?edition=managers&annex=4").status_code == 404
    assert (export(pit.day(), kind="json"), Revision.objects.count()) == before


@pytest.mark.slow
def test_every_format_of_the_managers_edition_has_the_error_and_the_pits_pdf_does_not(desk, pit):
    desk.confirm(desk.audit(*NIGHT), 3)
    play_and_sign_off(pit)
    manager = signed_in("701")
    pdf, xlsx, csv = (
        manager.get(f"{REPORT}.{k}?edition=managers&shift=Early").content for k in ("pdf", "xlsx", "csv")
    )
    assert "USD 180.00 Audit decision 1" in words(pdf)
    assert [(row["dealer_number"], row["difference"]) for row in sheet(xlsx, "Payout errors")] == [
        ("301", -180)
    ]
    assert [Decimal(row["difference"]) for row in csv_rows(csv) if row["row"] == "payout_error"] == [-180]
    common = words(signed_in("101").get(f"{REPORT}.pdf?shift=Early").content)
    assert [word for word in ("Audit", "Underpaid", "annex") if word in common] == []


@pytest.mark.slow
def test_the_pit_and_the_cash_desk_see_nothing_of_surveillances_findings(desk, pit):
    log = desk.audit(*NIGHT)
    confirmed, doubted = desk.confirm(log, 3, 4)
    voiding = pit.void(doubted, by="501", reason="Camera 4 again", sign=False)
    play_and_sign_off(pit)
    desk.dismiss(log, 5)
    closed = ["/audit/", "/audit/errors/", f"/audit/logs/{log.pk}/", f"/audit/logs/{log.pk}/findings.csv"]
    closed += [f"/api/v1/{route}/" for route in ("round-logs", "findings", "payout-errors")]
    closed += [
        f"/api/v1/round-logs/{log.pk}/findings.csv",
        f"/do/dismiss-findings/?findings={log.findings.first().pk}",
    ]
    closed += [
        f"{api}/records/{r.pk}/{pdf}"
        for api in ("", "/api/v1")
        for r in (confirmed, voiding)
        for pdf in ("", "pdf/")
    ]
    closed += [f"{api}{REPORT}.csv?edition=managers" for api in ("", "/api/v1")]
    closed += ["/days/2026-03-14/?edition=managers"]
    others = [
        "/waiting/",
        "/board/",
        f"/board/tables/{pit.table('AR1').pk}/",
        "/registers/",
        "/registers/export.csv",
    ]
    others += ["/days/", "/days/2026-03-14/", f"{REPORT}.json", "/api/v1/records/", "/api/v1/notices/"]
    for number in ("101", "201", "301", "401"):
        client = signed_in(number)
        assert [path for path in closed if client.get(path).status_code not in (403, 404)] == [], number
        for path in others:
            text = client.get(path).text.casefold()
            telltales = ("audit decision", "night.csv", "camera 4", "payout error")
            assert [words for words in telltales if words in text] == [], (number, path)


def test_only_confirmed_findings_add_up_in_the_registers_export_which_gives_each_outcome(desk, monkeypatch):
    log = desk.audit(*NIGHT, UNDERPAID.replace("AR1,2,", "AR1,9,"))
    desk.confirm(log, 3)
    (dismissal,) = desk.dismiss(log, 4)
    # Version 0.3.0 gave a dismissal its finding's amount.
    issue = logs.issue
    monkeypatch.setattr(logs, "issue", lambda *a, **k: issue(*a, **k | {"amount": -180_00}))
    desk.dismiss(log, 6)
    file = signed_in("501").get("/registers/export.csv?register=Payout+audit").content
    assert [(row["Outcome"], row["Amount in effect"]) for row in csv_rows(file)] == [
        ("Confirmed", "-180.00"),
        ("Dismissed", ""),
        ("Dismissed", ""),
    ]
    assert Caller().get("501", f"records/{dismissal.pk}")["amount"] is None
