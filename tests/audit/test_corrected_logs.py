"""A bet in a log is one bet, however often it is uploaded or corrected."""

import random

import pytest

from casino.records.models import Status
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.reports.queries.reports import annex_of
from surveillance.audit import tasks
from surveillance.audit.models import RoundLog
from surveillance.audit.operations import runs
from surveillance.audit.operations.logs import confirm, remove_log
from surveillance.audit.queries.errors import payout_errors
from surveillance.audit.queries.findings import queues, waiting
from tests.api.caller import Caller, signed_in
from tests.audit.desk import CORRECT, HEADER, NIGHT, OVERPAID, UNDERPAID, UNREADABLE, listed
from tests.pages.posting import visit
from tests.pit import DAY
from tests.reports.reading import csv_rows

pytestmark = pytest.mark.both_databases

# 10 on 17 is due 350, and was recorded as 170.
PAID_340, PAID_350 = UNDERPAID.replace(",170", ",340"), UNDERPAID.replace(",170", ",350")
BY_302 = UNDERPAID.replace(",301,", ",302,")
AT = {"table": "AR1", "day": DAY}


def charged():
    return [(error.dealer_number, (error.difference or 0) // 100) for error in payout_errors(DAY, DAY)]


def confirm_what_waits(desk):
    for finding in waiting().exclude(verdict="unreadable"):
        signer = desk.pit.signer("501")
        confirm(desk.pit.act("501"), findings=[finding], reason="Camera 4", signer=signer)


def without(columns, *rows):
    """The header and the rows, less these columns."""
    kept = [at for at, name in enumerate(HEADER.split(",")) if name not in columns.split()]
    header, *rest = (",".join(row.split(",")[at] for at in kept) for row in (HEADER, *rows))
    return rest, {"header": header, **AT}


def test_a_corrected_amount_replaces_the_earlier_reading_and_the_page_says_so(desk, pit):
    (first,) = desk.confirm(log := desk.audit(UNDERPAID), 2)
    later = desk.audit(PAID_340, name="corrected.csv")
    said = "line 2 of night.csv: underpaid by USD 180.00, dealt by Faraji Said (301). Confirming it replaces"
    page = visit("501", f"/do/confirm-findings/?findings={later.findings.get().pk}")
    assert [f"{said} Audit decision 1" in each.text for each in (page, visit("501", later))] == [True, True]
    assert ("this voids Audit decision 1" in page.text, charged()) == (True, [("301", -180)])
    page.sign("501", reason="Seen on the recording")

    assert (charged(), pit.fresh(first).status, verify().findings) == ([("301", -10)], Status.VOID, [])
    assert "A later reading of this bet is on line 2 of corrected.csv" in visit("501", log).text
    annexes = [annex_of(pit.day(), number=number).breakdown.totals for number in (1, 2)]
    assert [(total.errors, total.underpaid) for (total,) in annexes] == [(1, 180_00), (1, 10_00)]
    file = signed_in("501").get("/registers/export.csv?register=Payout+audit").content
    assert [(row["Amount in effect"], row["Replaces"]) for row in csv_rows(file)] == [
        ("", ""),
        ("-10.00", "Audit decision 1"),
    ]


def test_the_managers_hear_of_a_replacement_and_the_pit_does_not(desk, pit):
    desk.confirm(desk.audit(UNDERPAID), 2)
    desk.confirm(desk.audit(PAID_340), 2)
    assert "corrected by Audit decision 2" in visit("701", "/waiting/").text
    pit.sign_off()
    for path in ("/waiting/", "/days/2026-03-14/", "/days/2026-03-14/report.json", "/api/v1/notices/"):
        assert "Audit decision" not in signed_in("101").get(path).text, path


@pytest.mark.parametrize(
    ("around", "decided_first"), [((), True), ((CORRECT,), False)], ids=["alone, decided", "second, waiting"]
)
@pytest.mark.parametrize("missing", ["", "time", "round", "player", "round time player"])
@pytest.mark.parametrize(
    ("row", "expected"),
    [(BY_302, [("302", -180)]), (PAID_340, [("301", -10)]), (PAID_350, [])],
    ids=["dealer", "amount", "now correct"],
)
@pytest.mark.slow
def test_a_corrected_row_counts_once_whatever_columns_the_log_has(
    desk, row, expected, missing, around, decided_first
):
    for version in (UNDERPAID, row):
        rows, options = without(missing, *around, version)
        desk.audit(*rows, **options)
        if decided_first:
            confirm_what_waits(desk)
    confirm_what_waits(desk)
    assert charged() == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("AR1,2,2026-03-14 14:02,301,A,17,5,17,170", [("AR1", -5)]),
        ("AR1,2,2026-03-14 14:02,301,A,17,10,18,170", [("AR1", 180)]),
        ("AR1,2,2026-03-14 14:02,301,A,17/20,10,17,170", []),
        ("AR1,2,2026-03-14 14:02,301,Z,17,10,17,170", [("AR1", -180)]),
        ("AR1,2,2026-03-14 14:20,301,A,17,10,17,170", [("AR1", -180)]),
        ("AR1,22,2026-03-14 14:02,301,A,17,10,17,170", [("AR1", -180)]),
        ("AR9,2,2026-03-14 14:02,301,A,17,10,17,170", [("AR9", -180)]),
    ],
    ids=["stake", "result", "bet", "player", "time", "round", "table"],
)
@pytest.mark.slow
def test_any_cell_can_be_corrected(desk, pit, row, expected):
    pit.house.add_table("AR9")
    after = OVERPAID.replace(",90", ",85")
    desk.confirm(desk.audit(CORRECT, UNDERPAID, after), 3)
    desk.audit(CORRECT, row, after)
    confirm_what_waits(desk)
    assert [(error.table.name, error.difference // 100) for error in payout_errors(DAY, DAY)] == expected


@pytest.mark.parametrize(
    ("missing", "row"),
    [
        ("", PAID_340.replace(",A,", ",B,")),
        ("", "AR1,2,2026-03-14 14:02,301,A,red,10,17,10"),
        ("", PAID_340.replace(",2,2026-03-14 14:02", ",9,2026-03-14 14:30")),
        ("time", PAID_340.replace(",2,", ",9,")),
        ("time", "AR1,2,,302,A,17,10,4,10"),
    ],
    ids=["another player", "another position", "another round", "another number", "numbered afresh"],
)
@pytest.mark.slow
def test_another_bet_replaces_nothing(desk, missing, row):
    for version in (UNDERPAID, row):
        rows, options = without(missing, version)
        desk.confirm(desk.audit(*rows, **options), 2)
    assert len(charged()) == 2


def test_a_like_bet_that_was_paid_rightly_all_along_clears_nothing(desk):
    wrong, right = (row.replace(",A,", ",,") for row in (UNDERPAID, PAID_350))
    first = desk.audit(wrong, right)
    assert (listed(desk.audit(right), "status"), listed(first, "status")) == ([], ["waiting"])


def test_a_finding_that_a_later_log_puts_right_leaves_the_queue_until_that_log_is_removed(desk, pit):
    first = desk.audit(*NIGHT)
    later = desk.audit(CORRECT, PAID_350, OVERPAID, UNREADABLE.replace("14/19", "14/17"))
    assert listed(first, "status") == ["replaced", "waiting", "replaced"]
    assert listed(later, "status") == ["cleared", "repeat", "cleared"]
    with pytest.raises(Refused, match=r"needs no decision\. A later reading"):
        desk.confirm(first, 3)
    assert listed(desk.again(first), "status") == ["replaced", "waiting", "replaced"]
    remove_log(pit.act("501"), log=later, reason="The wrong file")
    assert listed(first, "status", "caution") == [("waiting", "")] * 3


def test_a_confirmed_error_stands_until_its_correct_reading_is_confirmed(desk):
    desk.confirm(desk.audit(UNDERPAID), 2)
    later = desk.audit(PAID_350)
    assert ([queue.in_words for queue in queues()], charged()) == (["1 now correct"], [("301", -180)])
    (dismissal,) = desk.dismiss(later, 2)
    assert charged() == [("301", -180)]
    desk.void(dismissal)
    desk.confirm(later, 2)
    assert (charged(), waiting().count(), verify().findings) == ([], 0, [])


def test_a_later_row_that_cannot_be_read_replaces_nothing(desk):
    first = desk.audit(CORRECT, UNDERPAID)
    desk.audit(CORRECT, UNDERPAID.replace(",170", ",lots"))
    assert listed(first, "status") == ["waiting"]


def test_a_later_log_that_names_no_dealer_keeps_the_one_who_was_named(desk):
    desk.confirm(desk.audit(UNDERPAID), 2)
    rows, options = without("dealer", PAID_340)
    desk.confirm(desk.audit(*rows, **options), 2)
    assert charged() == [("301", -10)]


def test_nobody_takes_an_error_off_their_own_name(desk, pit):
    pit.house.add_person("999", "dealer", "surveillance")
    desk.confirm(desk.audit(UNDERPAID.replace("301", "999")), 2)
    with pytest.raises(Forbidden, match="dealt that round"):
        desk.confirm(desk.audit(BY_302), 2, by="999")


def test_a_row_that_is_not_the_same_bet_is_kept_apart_for_good(desk):
    desk.confirm(desk.audit(UNDERPAID), 2)
    later = desk.audit(BY_302)
    (link,) = (each for each in visit("501", later).links if "separate-finding" in each)
    visit("501", link).send(reason="Two spins in one minute")
    desk.confirm(desk.again(later), 2)
    desk.audit(CORRECT, BY_302)
    assert (charged(), waiting().count()) == ([("301", -180), ("302", -180)], 0)
    again = {"finding": later.findings.get().pk, "reason": "Again"}
    assert "not been matched with a bet" in Caller().send("501", "finding-separations", again).text


@pytest.mark.parametrize(("row", "expected"), [(PAID_340, [("301", -10)]), (PAID_350, [])])
def test_logs_that_were_audited_by_an_earlier_version_are_compared_by_the_next_sweep(
    desk, monkeypatch, row, expected
):
    with monkeypatch.context() as patch:
        patch.setattr(runs.LogComparer, "compare", lambda *_, **__: None)
        for version in (UNDERPAID, row):
            desk.audit(version)
            confirm_what_waits(desk)
    assert charged() == [("301", -180), *expected]
    tasks.sweep_logs()
    assert "Confirming it replaces Audit decision 1" in waiting().get().caution
    confirm_what_waits(desk)
    assert (charged(), waiting().count(), verify().findings) == (expected, 0, [])


def test_a_corrected_dealer_that_an_earlier_version_took_for_a_repeat_waits(desk):
    (record,) = desk.confirm(desk.audit(UNDERPAID), 2)
    desk.audit(BY_302).findings.update(decision=record, status="confirmed")
    RoundLog.objects.update(covers=None)
    tasks.sweep_logs()
    confirm_what_waits(desk)
    assert charged() == [("302", -180)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_the_tally_is_that_of_the_last_upload_however_the_log_was_corrected(desk, seed):
    dice = random.Random(seed)
    missing = ["", "time", "round", "round time player"][seed]
    bets = [{"number": number, "dealer": "301", "over": 0} for number in dice.sample(range(1, 37), 12)]
    logs = []
    for upload in range(5):
        for bet in dice.sample(bets, 4):
            bet |= {"dealer": dice.choice(["301", "302"]), "over": dice.choice([0, -10, 5, upload + 1])}
        rows = [
            f"AR1,{at},2026-03-14 14:{at:02},{b['dealer']},A,{b['number']},10,{b['number']},{350 + b['over']}"
            for at, b in enumerate(bets)
        ]
        rows, options = without(missing, *rows)
        logs.append(desk.audit(*rows, *[""] * upload, **options))
        if dice.random() < 0.3:
            desk.again(dice.choice(logs))
        if dice.random() < 0.7 or upload == 4:
            confirm_what_waits(desk)
            assert sorted(charged()) == sorted((b["dealer"], b["over"]) for b in bets if b["over"])
