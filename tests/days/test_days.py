from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from casino.house.models import ShiftPattern
from casino.house.queries import clock_day
from casino.records import journal, signing
from casino.records.models import Revision
from casino.records.notices import open_notices
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.days.models import OpenItem
from office.days.operations import sign_off, start_day
from tests.pit import DAY

NEXT_DAY = date(2026, 3, 15)


def revisions():
    return [(r.day.date.day, r.shift and r.shift.name, r.number) for r in Revision.objects.order_by("pk")]


def finish_table(pit, table, chips=None, notes=None):
    pit.close(table, chips)
    pit.put_to_bed(table)
    pit.soft_count(table, notes or {})


def test_a_table_that_closes_after_the_cut_over_stays_in_its_own_day(pit):
    with journal.writing("test", by=None, now=pit.now):
        journal.put(ShiftPattern.objects.first(), starts=time(6))
    pit.open("AR1")
    pit.at(15, 5, 59)
    fill = pit.fill("AR1", {25: 20})
    pit.at(15, 6, 10)
    closing = pit.close("AR1")
    assert clock_day(pit.now) == NEXT_DAY
    assert fill.shift.day.date == closing.shift.day.date == DAY


def test_los_angeles_at_eight_in_the_evening_is_in_its_own_day(pit):
    pit.house.change(time_zone="America/Los_Angeles")
    pit.now = datetime(2026, 3, 14, 20, tzinfo=ZoneInfo("America/Los_Angeles")).astimezone(UTC)
    assert pit.now.date() == NEXT_DAY
    assert start_day(pit.act()).date == DAY


def test_a_day_starts_once_and_not_far_ahead_of_the_clock(pit):
    pit.start_day()
    with pytest.raises(Refused, match="already in Early"):
        pit.start_day()
    with pytest.raises(Refused, match="cannot begin yet"):
        pit.start_day(date(2026, 3, 16))


def test_a_handover_gathers_what_is_open(pit):
    pit.open("AR1")
    pit.open("AR2")
    pit.shift_count("AR2")
    pit.fill("AR1", {25: 20}, sign=False)
    pit.hand_over()
    assert [(item.subject, item.text) for item in OpenItem.objects.order_by("pk")] == [
        ("Fill 1", "Waiting for signatures at AR1"),
        ("AR1", "Open; still to count"),
        ("AR2", "Open; counted into the next shift"),
    ]
    assert (pit.pit().shift.name, pit.pit().boss.number) == ("Late", "102")


def test_a_table_is_never_counted_more_than_one_shift_ahead_of_its_pit(pit):
    pit.open("AR1")
    pit.shift_count("AR1")
    with pytest.raises(Refused, match="has been counted into Late"):
        pit.shift_count("AR1")


def test_a_day_is_signed_off_by_a_manager_once_its_tables_and_forms_are_done(pit):
    pit.open("AR1")
    with pytest.raises(Refused, match="AR1 is still open"):
        pit.sign_off()
    pit.close("AR1")
    pit.put_to_bed("AR1")
    count = pit.soft_count("AR1", {100: 1}, sign=False)
    with pytest.raises(Refused, match="Soft count 1 is unsigned"):
        pit.sign_off()
    pit.finish(count)
    with pytest.raises(Refused, match=r"each exception first: AR1 Early drop differs .* \(over 100"):
        sign_off(pit.act("701"), day=pit.day(), signer=pit.signer("701"))
    with pytest.raises(Forbidden):
        pit.sign_off(by="101")
    pit.sign_off()
    assert not open_notices().exists()
    assert revisions() == [(14, None, 1), (14, "Early", 1), (14, "Late", 1)]
    with pytest.raises(Refused, match="has been signed off"):
        pit.open("AR2")


def test_an_unsealed_wheel_and_an_uncounted_box_are_exceptions_and_a_late_count_revises_the_day(pit):
    pit.open("AR1")
    pit.close("AR1")
    pit.sign_off()
    assert [notice.kind for notice in pit.exceptions()] == ["unsealed", "uncounted_box"]
    count = pit.soft_count("AR1", {})
    assert count.signatures.filter(place="manager").exists()
    assert revisions()[3:] == [(14, None, 2), (14, "Early", 2)]


def test_a_wheel_left_unsealed_overnight_is_reported_although_it_opens_before_the_sign_off(pit):
    pit.open("AR1")
    pit.close("AR1")
    pit.at(15, 12)
    pit.start_day(NEXT_DAY)
    pit.open("AR1")
    assert [(notice.kind, notice.day.date) for notice in pit.exceptions()] == [("unsealed", DAY)]


def test_a_corrected_shift_count_revises_both_its_periods_and_not_the_day_s_win(pit):
    pit.open("AR1")
    count = pit.shift_count("AR1", change_box=True)
    finish_table(pit, "AR1")
    pit.soft_count("AR1", {})
    pit.sign_off()
    pit.correct(count, pit.par("AR1") | {100: 103})
    assert [row.win for row in pit.results().periods] == [300_00, -300_00]
    assert pit.results().tables[0].win == 0
    assert revisions()[3:] == [(14, None, 2), (14, "Early", 2), (14, "Late", 2)]
    assert [row.win for row in pit.results(as_of=Revision.objects.first().entry).periods] == [0, 0]


def test_a_short_staffed_night(pit):
    """One pit boss, one dealer, a cashier and the duty manager: no inspector and no surveillance."""

    def without_inspector(record):
        pit.sign(record, "pit_boss", "101")
        by = {"shown": pit.shown(record), "signer": pit.signer("101")}
        signing.mark_nobody(pit.act(), place="inspector", reason="Nobody on duty", **by)
        return pit.finish(record, dealer="301")

    pit.start_day()
    pit.record_seals("AR1", "1", "2")
    removal = pit.unseal("AR1", sign={"surveillance": "601"})
    pit.issue_float("AR1")
    without_inspector(pit.open("AR1", sign=False))
    pit.click("AR1", 900)
    without_inspector(pit.fill("AR1", {25: 20}, sign=False))
    pit.hand_over(double_shift=True)
    sheet = pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    pit.write("AR1", "chip_summary", pit.par("AR1"), "301", reason="No inspector tonight")
    without_inspector(sheet)
    pit.return_float("AR1")
    pit.seal("AR1", sign={"surveillance": "601"})
    pit.soft_count("AR1", {100: 9})
    pit.sign_off()
    assert removal.signatures.get(place="surveillance").manner == "stood_in"
    assert pit.pit().boss.number == "101"
    assert pit.results().tables[0].win == 400_00
    assert sorted(notice.kind for notice in pit.exceptions()) == ["dealer_counted", *["nobody"] * 4]
    assert verify().findings == []


@pytest.mark.parametrize("table", ["AR1", "BJ1"])
def test_a_table_that_opens_twice_in_a_day(pit, table):
    par = pit.par(table)
    worth = pit.house.tables[table].home_float.par_total
    for drop, hundreds_gone in ((1000, 7), (500, 9)):
        pit.open(table)
        pit.click(table, drop)
        finish_table(pit, table, par | {100: par[100] - hundreds_gone}, {100: drop // 100})
    pit.sign_off()
    assert [row.win for row in pit.results().periods] == [300_00, -400_00]
    (day,) = pit.results().tables
    assert (day.opening, day.closing, day.drop, day.win) == (2 * worth, 2 * worth - 1600_00, 1500_00, -100_00)
    assert pit.exceptions() == []


@pytest.mark.slow
def test_a_house_with_two_pits_that_never_closes(pit):
    pit.house.add_table("AR7", pit=pit.house.add_pit("Salon"))
    par = pit.par("AR1")
    pit.open("AR1")
    pit.open("AR7")
    for day, hundreds in ((14, (98, 95)), (15, (101, 99))):
        pit.at(day, 22)
        for name, table in (("Main", "AR1"), ("Salon", "AR7")):
            pit.click(table, 400)
            pit.hand_over(name)
            pit.shift_count(table, par | {100: hundreds[0]}, change_box=False)
        pit.at(day + 1, 12)
        with pytest.raises(Refused, match="needs a change of box"):
            pit.shift_count("AR1", change_box=False)
        # One pit counts before its handover and the other after. The second is still in the old day.
        pit.shift_count("AR1", par | {100: hundreds[1]})
        pit.hand_over("Main")
        assert pit.click("AR7", 100).shift.day.date.day == day
        with pytest.raises(Refused, match="AR7 is still open"):
            pit.sign_off(DAY.replace(day=day))
        pit.hand_over("Salon")
        pit.shift_count("AR7", par | {100: hundreds[1]})
    for day in (DAY, NEXT_DAY):
        pit.soft_count("AR1", {100: 4})
        pit.soft_count("AR7", {100: 5})
        pit.sign_off(day)
    first, second = pit.results(DAY).tables, pit.results(NEXT_DAY).tables
    assert [(row.win, row.basis) for row in first] == [(-100_00, "counted"), (0, "counted")]
    assert [row.win for row in second] == [800_00, 900_00]
    assert [row.closing for row in first] == [row.opening for row in second]
    assert pit.table("AR1").phase == pit.table("AR7").phase == "open"
    assert pit.exceptions() == []
    assert verify().findings == []
