"""AR1's par is 26,700, and AR2's is TZS 16,800,000."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.records import journal
from casino.records.models import Record
from casino.records.operations import Paper
from casino.refusals import Invalid, Refused
from floats.results.operations import Reading, read_floats
from floats.results.queries.board import running_results
from floats.results.queries.float_levels import floats_now, open_periods
from floats.results.queries.hours import hour_of, in_report, table_report
from floats.slips.operations import request_fill
from tables.floor.models import Period
from tests.copies import undone
from tests.logbook.desk import hours, read
from tests.pit import DAY, ZONE, faces


def on_the_board(pit, table="AR1"):
    return running_results()[pit.table(table).pk]


def results(pit, table="AR1", **options):
    row = next(row for row in hours(pit, **options).tables if row.table.name == table)
    return {c.hour.astimezone(ZONE).hour: c.point.result // 100 for c in row.cells if c.point}


def float_now(pit, table="AR1"):
    return floats_now(Period.objects.filter(pk=pit.table(table).period_id))[0]


@pytest.mark.both_databases
def test_of_three_readings_the_latest_stands_and_they_are_never_added(pit):
    pit.open("AR1")
    pit.click("AR1", 3000)
    for hour, amount in ((13, 25_000), (14, 23_000), (15, 24_200)):
        pit.at(14, hour)
        last = read(pit, "AR1", amount)
    assert results(pit) == {13: 1300, 14: -700, 15: 500}
    assert [cell.change for cell in hours(pit).tables[0].cells] == [1300_00, -2000_00, 1200_00]
    assert on_the_board(pit) == (3000_00, 500_00, False)
    assert float_now(pit).left == 24_200_00
    pit.void(last, by="201")
    assert on_the_board(pit).result == -700_00
    assert pit.exceptions() == []


def test_a_second_reading_in_one_hour_takes_the_place_of_the_first(pit):
    pit.open("AR1")
    pit.at(14, 12, 55)
    read(pit, "AR1", 2_650)
    pit.at(14, 13, 10)
    read(pit, "AR1", 26_500)
    assert results(pit) == {13: -200}


def test_an_estimate_never_enters_counted_figures(pit):
    pit.open("AR1")
    pit.click("AR1", 1000)
    read(pit, "AR1", 99_000)
    (row,) = pit.results().tables
    assert (row.closing, row.win, row.basis) == (None, None, "pending")
    pit.close("AR1", pit.par("AR1") | faces({100: 92}))
    pit.soft_count("AR1", {100: 10})
    (row,) = pit.results().tables
    assert (row.closing, row.win, row.basis) == (25_900_00, 200_00, "counted")
    assert on_the_board(pit).result == 200_00


@pytest.mark.both_databases
def test_what_happens_after_a_reading_does_not_change_its_result(pit):
    pit.open("AR1")
    pit.click("AR1", 2000)
    asked = pit.fill("AR1", {100: 20}, sign=False)
    read(pit, "AR1", 25_000)
    pit.finish(asked)
    pit.click("AR1", 500)
    assert on_the_board(pit) == (2500_00, 300_00, False)
    assert results(pit) == {12: 300}
    assert float_now(pit).left == 26_500_00


@pytest.mark.both_databases
def test_putting_right_what_came_before_a_reading_changes_its_result(pit):
    pit.open("AR1")
    wrong, fill = pit.click("AR1", 9000), pit.fill("AR1", {100: 50})
    pit.at(14, 13)
    read(pit, "AR1", 27_000)
    pit.void(wrong, by="201")
    for pieces in (10, 5):
        fill = pit.fill("AR1", {100: pieces}, replaces=pit.fresh(fill), reason="Miswritten")
    paper = Paper("P7", pit.now - timedelta(minutes=20))
    pit.finish(request_fill(pit.act(paper=paper), table=pit.table("AR1"), chips=faces({25: 4})))
    assert on_the_board(pit).result == (27_000 - 26_700 - 500 - 100) * 100
    assert results(pit) == {13: -300}


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_board_and_the_tracker_follow_a_tray_through_random_play(pit, seed):
    luck, tray, won, read_at = Random(seed), 26_700, 0, None
    pit.open("AR1")
    for _ in range(25):
        pit.now += timedelta(minutes=luck.randint(1, 25))
        step, amount = luck.choice(["buy", "play", "fill", "credit", "read"]), 100 * luck.randint(1, 9)
        if step == "buy":
            pit.click("AR1", amount)
            tray -= amount
        elif step == "play":
            tray, won = tray + amount - 400, won + amount - 400
        elif step == "read":
            read(pit, "AR1", tray)
            read_at = won * 100
        else:
            getattr(pit, step)("AR1", {100: amount // 100})
            tray += amount if step == "fill" else -amount
        latest = hours(pit).tables[0].latest
        assert on_the_board(pit).result == (latest and latest.result) == read_at


def test_the_result_runs_on_through_a_shift_count_and_a_report_starts_from_its_shift(pit):
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.at(14, 22)
    pit.shift_count("AR1")
    pit.at(14, 23)
    reading = read(pit, "AR1", 26_400)
    assert results(pit) == {22: 1000, 23: 700}
    assert on_the_board(pit).result == 700_00
    late, fixed = [pit.table("AR1").period.shift], journal.head().entry
    before = in_report(late, as_of=fixed)
    assert [each.result for each in before.totals[0].sums] == [-300_00]
    pit.void(reading, by="201")
    read(pit, "AR1", 1)
    assert in_report(late, as_of=fixed) == before


def test_a_report_has_no_running_result_in_a_currency_whose_drop_was_never_clicked(pit):
    for table in ("AR1", "AR2"):
        pit.open(table)
        pit.at(14, 14)
        read(pit, table, 1000)
    pit.click("AR1", 100)
    shifts, fixed = [pit.pit().shift], journal.head().entry
    pit.click("AR2", 10_000)
    assert [series.currency.code for series in in_report(shifts, as_of=fixed).totals] == ["USD"]
    assert len(in_report(shifts, as_of=journal.head().entry).totals) == 2


def test_a_table_rolled_into_a_new_day_starts_again_from_that_count(pit):
    pit.open("AR1")
    for _ in range(2):
        pit.hand_over()
        pit.shift_count("AR1", pit.par("AR1") | faces({500: 30}))
    pit.at(15, 13)
    read(pit, "AR1", 31_000)
    assert on_the_board(pit) == (0, -700_00, False)
    assert results(pit, on=DAY.replace(day=15)) == {13: -700}


def test_totals_keep_currencies_apart_and_say_what_they_lack(pit):
    for table in ("AR1", "BJ1", "AR2"):
        pit.open(table)
    pit.at(14, 13)
    read(pit, "AR1", 26_900)
    pit.at(14, 15)
    read(pit, "BJ1", 11_150)
    read(pit, "AR2", 16_000_000)
    usd, tzs = ([(s.result, s.unknown, s.carried) for s in series.sums] for series in hours(pit).totals)
    assert usd == [(200_00, 1, 0), (200_00, 1, 1), (150_00, 0, 1)]
    assert tzs == [(None, 1, 0), (None, 1, 0), (-800_000, 0, 0)]


def test_an_hour_that_the_clock_repeats_is_two_hours_and_a_half_hour_zone_keeps_its_own():
    zone = ZoneInfo("America/Los_Angeles")
    first, second = (hour_of(datetime(2026, 11, 1, 1, 5, tzinfo=zone, fold=n), zone) for n in (0, 1))
    assert (first, second) == tuple(datetime(2026, 11, 1, hour, tzinfo=UTC) for hour in (8, 9))
    goa = ZoneInfo("Asia/Kolkata")
    assert hour_of(datetime(2026, 3, 14, 20, 50, tzinfo=goa), goa) == datetime(2026, 3, 14, 21, tzinfo=goa)


def test_a_pass_is_all_or_nothing_and_names_the_table_at_fault(pit):
    pit.open("AR1")

    def send(*names):
        return read_floats(pit.act(), readings=[Reading(pit.table(name), Decimal(100)) for name in names])

    with pytest.raises(Refused, match="BJ1 is closed") as refusal:
        send("AR1", "BJ1")
    assert refusal.value.field == "readings.BJ1"
    with pytest.raises(Invalid, match="AR1 is given twice"):
        send("AR1", "AR1")
    assert not Record.objects.filter(form="hourly_estimate").exists()


def test_a_reading_needs_one_figure_and_a_table_that_is_not_being_counted(pit):
    pit.open("AR1")
    with pytest.raises(Invalid, match="by value, or the float’s total"):
        read(pit, "AR1")
    with pytest.raises(Invalid, match="The chips come to 26,700"):
        read(pit, "AR1", 26_000, pit.par("AR1"))
    with pytest.raises(Invalid, match="Give a figure for the 500s"):
        read(pit, "AR1", chips={100: 3})
    assert read(pit, "AR1", 0).amount == 0
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    with pytest.raises(Refused, match="is closing"):
        read(pit, "AR1", 26_700)


def test_a_reading_outweighs_the_clicker_in_saying_that_a_float_is_low(pit):
    pit.open("AR1")
    pit.click("AR1", 20_000)
    assert on_the_board(pit).low
    read(pit, "AR1", 26_700)
    assert (on_the_board(pit).low, float_now(pit).fill) == (False, {})
    read(pit, "AR1", 13_350)
    assert not on_the_board(pit).low
    # Three fifths of the float have gone, so three fifths of each value are asked for, to the nearest stack.
    read(pit, "AR1", 10_680)
    assert on_the_board(pit).low
    assert float_now(pit).fill == {500_00: 20, 100_00: 60, 25_00: 120, 5_00: 180, 1_00: 120}


@pytest.mark.both_databases
def test_one_value_running_out_is_flagged_with_its_fill_until_that_comes(pit):
    pit.open("AR1")
    read(pit, "AR1", chips=pit.par("AR1") | faces({25: 40, 100: 140}))
    now = float_now(pit)
    assert (on_the_board(pit).low, now.low, now.values_low, now.fill) == (True, True, [25_00], {25_00: 160})
    fill = pit.fill("AR1", {25: 160}, sign=False)
    assert (float_now(pit).coming, float_now(pit).fill) == (4000_00, {})
    pit.finish(fill)
    assert not on_the_board(pit).low
    assert not float_now(pit).low


def test_a_fill_on_its_way_is_not_asked_for_again_however_much_has_been_dropped(pit):
    pit.open("AR1")
    pit.click("AR1", 60_000)
    assert float_now(pit).fill_total == 26_700_00
    pit.fill("AR1", pit.par("AR1"), sign=False)
    assert float_now(pit).fill == {}


def test_the_boards_figures_still_take_two_queries(pit):
    pit.open("AR1")
    read(pit, "AR1", 20_000)
    with CaptureQueriesContext(connection) as queries:
        running_results()
    assert len(queries) == 2


def plan_of(read):
    with CaptureQueriesContext(connection) as queries:
        read()
    with connection.cursor() as cursor:
        return [
            row[-1]
            for q in list(queries)
            for row in cursor.execute(f"EXPLAIN QUERY PLAN {q['sql']}").fetchall()
        ]


def test_the_tracker_the_low_floats_and_the_sheet_never_walk_through_the_history(pit):
    pit.open("AR1")
    table, day = pit.table("AR1"), pit.day()
    steps = plan_of(lambda: (hours(pit), floats_now(open_periods(None)), table_report(table, day)))
    with connection.cursor() as cursor:
        indexes = connection.introspection.get_constraints(cursor, Record._meta.db_table)
    by_table = [
        name for name, index in indexes.items() if index["index"] and index["columns"][0] == "table_id"
    ]
    assert by_table
    assert not [step for step in steps if any(walk in step for walk in ("form=", "SCAN record", *by_table))]


def instructions_for(read):
    """How many SQLite runs, whatever its tables and indexes are called."""
    run = []
    connection.connection.set_progress_handler(lambda: run.append(1), 1)
    try:
        read()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(run)


def test_a_busier_yesterday_is_no_more_work_for_the_tracker_the_low_floats_the_sheet_or_the_board(pit):
    def work_after(rounds):
        with undone(pit):
            for _ in range(rounds):
                pit.click("AR1", 100)
                pit.fill("AR1", {25: 20})
                read(pit, "AR1", 26_700)
            pit.close("AR1")
            pit.at(15, 13)
            pit.start_day(today := DAY + timedelta(days=1))
            pit.open("AR1")
            table, day = pit.table("AR1"), pit.day(today)
            reads = {
                "tracker": lambda: hours(pit, today),
                "low floats": lambda: floats_now(open_periods(None)),
                "sheet": lambda: table_report(table, day),
                "board": running_results,
            }
            # The first of two runs prepares the statements.
            return {name: (instructions_for(each), instructions_for(each))[1] for name, each in reads.items()}

    pit.open("AR1")
    assert work_after(5) == work_after(1)


def test_the_boards_queries_never_walk_through_the_history(db):
    steps = plan_of(running_results)
    assert {step.split()[1] for step in steps if step.startswith("SCAN")} == {"t", "every_t"}
    assert not [step for step in steps if "form=" in step or "AUTOMATIC" in step]
