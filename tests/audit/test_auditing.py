import io
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone
from openpyxl import Workbook

from casino.records import journal
from casino.refusals import Invalid
from office.setup.operations.floor import change_table
from surveillance.audit import imports, tasks
from surveillance.audit.models import Finding, RoundLog
from surveillance.audit.operations import logs, readings, runs
from surveillance.audit.queries.errors import payout_errors
from surveillance.audit.queries.findings import SILENCE, due_logs
from tests.audit.desk import CORRECT, HEADER, NIGHT, OVERPAID, UNDERPAID, csv, listed
from tests.pit import DAY

BARE = "bet,stake,result,net"


def wrong(count):
    return [f"AR1,{n},2026-03-14 14:00,301,A,17,10,17,170" for n in range(count)]


@pytest.mark.both_databases
def test_each_row_gets_its_verdict_and_the_journal_hears_of_none(desk):
    anchor = journal.anchor()
    log = desk.audit(*NIGHT)
    assert {verdict: n for verdict, n in log.counts.items() if n} == dict.fromkeys(
        ["correct", "underpaid", "overpaid", "unreadable"], 1
    )
    assert listed(log, "line", "verdict", "due", "recorded", "cell", "shift__name", "dealer__number") == [
        (3, "underpaid", 350_00, 170_00, "", "Early", "301"),
        (4, "overpaid", 85_00, 90_00, "", "Late", "302"),
        (5, "unreadable", None, 85_00, "F5", "Late", "302"),
    ]
    first = log.findings.get(line=3)
    assert ("35 to 1" in first.explanation, "17 to 1" in first.slip) == (True, True)
    assert journal.anchor() == anchor


def test_a_round_is_held_against_the_limits_of_its_time_in_the_houses_zone(desk, pit):
    pit.at(14, 20)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    times = [
        "2026-03-14 19:59",
        "2026-03-14 20:01",
        "2026-03-14T16:59:00Z",
        "2026-03-14T17:01:00Z",
        "19:58",
        "01:00",
    ]
    log = desk.audit(*(f"AR1,{n},{at},301,A,17,50,17,1750" for n, at in enumerate(times)), day=DAY)
    # Before the change only 25 of the 50 played.
    assert listed(log, "line", "due") == [(2, 875_00), (4, 875_00), (6, 875_00)]


def test_rounds_with_no_time_on_a_day_of_changed_limits_are_not_judged_in_silence(desk, pit):
    pit.at(14, 20)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    log = desk.audit("17,50,17,1750", header=BARE, table="AR1", day=DAY)
    assert log.counts["correct"] == 1
    assert "limits of AR1 changed during 14 March 2026" in log.notes[0]


def test_the_small_hours_and_a_bare_date_belong_to_the_gaming_day(desk):
    log = desk.audit(
        *(f"AR1,{n},{at},,,17,10,17,170" for n, at in enumerate(["2026-03-15 03:00", "2026-03-14"]))
    )
    assert listed(log, "day", "shift__name") == [(DAY, "Late"), (DAY, None)]


def test_a_table_that_is_counted_late_keeps_its_shift_past_the_clock(desk, pit):
    pit.open("AR1")
    assert listed(desk.audit(OVERPAID), "shift__name") == ["Early"]


def test_each_table_has_its_own_game_and_currency(desk, pit):
    pit.house.add_table("TZ9", currency="TZS")
    log = desk.audit(
        "TZ9,17,1000,17,,,17000",
        "bj1,,10,,A K,9 8,10",
        "BJ1,,10,,T 9,T 6,10",
        header="table,bet,stake,result,cards,dealer_cards,net",
        day=DAY,
    )
    assert listed(log, "verdict", "currency__code", "due") == [
        ("underpaid", "TZS", 35_000),
        ("underpaid", "USD", 15_00),
        ("irregular", "USD", None),
    ]


def test_rows_of_an_unknown_table_or_game_are_reported_and_the_rest_audited(desk, pit):
    pit.house.add_table("PB1", "other")
    strays = [CORRECT.replace("AR1,1", f"{table},{n}") for table in ("ZZ9", "PB1") for n in range(3)]
    log = desk.audit(*strays, UNDERPAID, CORRECT.replace("2026", "9999"))
    assert (log.counts["unreadable"], listed(log, "line")) == (7, [2, 5, 8, 9])
    assert log.notes[0] == "No table is called “ZZ9”. 3 rows were not audited for that reason."
    assert "PB1 played a game whose rules" in log.notes[1]


def test_a_workbook_is_read_as_its_csv_is(desk):
    book, file = Workbook(), io.BytesIO()
    for row in (HEADER, *NIGHT):
        book.active.append(row.split(","))
    book.save(file)
    log = desk.upload(file.getvalue(), name="night.xlsx").log
    tasks.audit_log(log.pk)
    assert listed(log, "verdict") == ["underpaid", "overpaid", "unreadable"]


@pytest.mark.both_databases
def test_text_that_no_database_could_hold_is_kept_in_part(desk):
    log = desk.audit(f"AR1,2,2026-03-14 14:02,x\x01y,{'p' * 5000},17,10,17,170", name="a\x00b.csv")
    (record,) = desk.confirm(log, 2)
    assert (record.amount, len(log.findings.get().player)) == (-180_00, 200)


@pytest.mark.parametrize(
    ("content", "options", "field", "cause"),
    [
        (b"", {}, "file", "empty"),
        (b"name,age\nAnn,30\n", {}, "file", "stake"),
        (b"%PDF-1.7\n\x00\x01", {}, "file", "neither CSV nor a workbook"),
        (csv("17,1,17,35", header=BARE), {"day": DAY}, "table", "no table column"),
        (csv("17,1,17,35", header=BARE), {"table": "AR1"}, "day", "no time column"),
        (csv(CORRECT), {"day": date(2027, 1, 1)}, "day", "has not"),
    ],
    ids=["empty", "other columns", "pdf", "no table", "no day", "day to come"],
)
def test_an_upload_that_cannot_be_audited_is_refused_at_once(desk, content, options, field, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        desk.upload(content, **options)
    assert (refusal.value.field, RoundLog.objects.count()) == (field, 0)


def test_a_file_past_the_limit_is_refused(desk):
    with pytest.raises(Invalid, match="over 9 MB"):
        desk.upload(csv(CORRECT).ljust(9 * 2**20 + 1, b"\n"))


def test_findings_past_the_cap_are_counted_and_come_once_the_first_are_decided(desk, monkeypatch):
    monkeypatch.setattr(imports, "MOST_ERRORS", 2)
    log = desk.audit(*wrong(3))
    assert (log.counts["underpaid"], log.left_out, listed(log, "line")) == (3, 1, [2, 3])
    desk.confirm(log, 2)
    log = desk.again(log)
    assert (log.left_out, listed(log, "status")) == (0, ["confirmed", "waiting", "waiting"])


@pytest.mark.both_databases
def test_an_audit_that_was_killed_half_way_is_finished_by_a_later_sweep(desk, monkeypatch):
    log = desk.upload(csv(*wrong(runs.BATCH + 5))).log
    keep = readings.save_findings

    def die_on_the_second_batch(*arguments):
        if Finding.objects.exists():
            raise MemoryError
        keep(*arguments)

    run = runs.AuditRun(log.pk)
    with monkeypatch.context() as patch:
        patch.setattr(readings, "save_findings", die_on_the_second_batch)
        assert run.claim()
        with pytest.raises(MemoryError):
            run.execute()
    tasks.sweep_logs()
    assert Finding.objects.count() == runs.BATCH, "it might still have been alive"
    RoundLog.objects.update(alive_at=timezone.now() - SILENCE - timedelta(seconds=1))
    tasks.sweep_logs()
    tasks.audit_log(log.pk)
    assert listed(log, "line") == list(range(2, runs.BATCH + 7))
    with pytest.raises(runs.Superseded):
        run.update(percent=1)


def test_a_log_whose_worker_was_last_heard_of_in_the_future_is_taken_up_again(desk):
    log = desk.audit(CORRECT)
    RoundLog.objects.update(stage="auditing", alive_at=timezone.now() + timedelta(days=300))
    assert list(due_logs()) == [log]


def test_a_log_that_keeps_killing_its_worker_is_given_up(desk):
    log = desk.upload(csv(*NIGHT)).log
    RoundLog.objects.update(attempts=runs.MOST_ATTEMPTS)
    tasks.sweep_logs()
    log.refresh_from_db()
    assert (log.stage, "cut off 3 times" in log.failure) == ("failed", True)
    assert desk.again(log).stage == "audited"


def test_a_date_column_decides_the_day_and_its_limits(desk, pit):
    pit.at(14, 20)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    rounds = ["2026-03-13,22:00,17,50,17,1750", "2026-03-14,22:00,17,50,17,1750"]
    log = desk.audit(*rounds, header=f"date,time,{BARE}", table="AR1", day=DAY)
    assert listed(log, "day", "due") == [(date(2026, 3, 13), 875_00)]


def test_a_round_that_has_not_been_played_yet_is_not_judged(desk):
    log = desk.audit(UNDERPAID.replace("2026-03-14", "12/03/2026"), date_order="month_first")
    assert (listed(log, "verdict"), "later than the upload" in log.notes[0]) == (["unreadable"], True)


def test_thousands_are_read_by_the_houses_format_where_the_file_shows_none(desk, pit):
    pit.house.add_table("TZ9", currency="TZS")
    log = desk.audit('17,"1,000",17,"17,000"', header=BARE, table="TZ9", day=DAY)
    assert listed(log, "due", "recorded") == [(35_000, 17_000)]
    assert "as the house writes them" in log.notes[0]


def test_a_round_in_another_currency_than_its_tables_is_given_no_amount(desk):
    rounds = ["17,10,17,170,EUR", "17,10,17,170,usd", "17,10,17,170,$"]
    log = desk.audit(*rounds, header=f"{BARE},currency", table="AR1", day=DAY)
    assert listed(log, "cell", "due") == [("E2", None), ("", 350_00), ("", 350_00)]


def test_a_row_is_confirmed_once_though_a_later_audit_finds_another_amount(desk, pit):
    log = desk.audit("17,50,17,1000", header=BARE, table="AR1", day=DAY)
    desk.confirm(log, 2)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    waiting = list(desk.again(log).findings.filter(status="waiting"))
    logs.confirm(pit.act("501"), findings=waiting, reason="Camera 4", signer=pit.signer("501"))
    assert [error.difference for error in payout_errors(DAY, DAY)] == [-750_00]


def test_a_confirmed_row_that_a_later_audit_finds_correct_waits_to_be_taken_back(desk, pit):
    log = desk.audit("17,50,17,1750", header=BARE, table="AR1", day=DAY)
    desk.confirm(log, 2)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    waiting = list(desk.again(log).findings.filter(status="waiting"))
    logs.confirm(pit.act("501"), findings=waiting, reason="Camera 4", signer=pit.signer("501"))
    assert (payout_errors(DAY, DAY), desk.again(log).findings.filter(status="waiting").count()) == (
        [],
        0,
    )
