"""Files that have been pasted together, retyped or cut short, and would give a wrong figure if believed."""

import io
from datetime import date

import pytest

from casino.rounds import Audit
from tests.rounds.logs import rules
from tests.tabular.files import Sheet, saved
from tests.tabular.kinds import assert_clean, readers, with_money
from tests.tabular.readers import LOG, RESULTS, ROTA, SPINS

HEADER = ["Date", "Table", "Drop", "Win"]


def results_of(*days):
    return [HEADER, *([day, "AR1", 950, 120] for day in days)]


@readers(LOG, SPINS, RESULTS)
def test_a_second_block_with_its_columns_in_another_order_refuses_the_file(api, reader):
    rows = reader.table()
    rows[3:] = ([*row[:-3], row[-2], row[-3], row[-1]] for row in [rows[0], *rows[3:]])
    found = reader.read(api, rows)
    assert (found.ready, "Row 4 has different headings" in found.said) == (False, True)


def test_a_second_row_of_headings_is_not_taken_for_a_total(api):
    rows = [
        ["Date", "Table", "Drop", None, None, "Win"],
        [None, None, "Cash", "Chips", "Total", None],
        ["2025-03-14", "AR1", 100, 200, 300, 40],
    ]
    found = RESULTS.read(api, rows)
    assert (found.ready, "Row 2 has more headings" in found.said) == (False, True)
    found = RESULTS.read(api, rows, header_row=2, columns=["date=A", "table=B", "drop=E", "win=F"])
    assert (found.ready, [row["drop"] for row in found.rows]) == (True, ["300"])


@pytest.mark.parametrize("heading", ["Drop (month to date)", "Drop (cumulative)", "Drop [running]"])
def test_a_running_figure_is_not_taken_for_the_days(api, heading):
    rows = [["Date", "Table", "Daily drop", heading, "Win"], ["2025-03-14", "AR1", 100, 900, 40]]
    assert "has no “drop” column" in RESULTS.read(api, rows).said


@pytest.mark.parametrize("heading", ["Table", "Shift"])
def test_averages_and_figures_brought_forward_are_left_out(api, heading):
    labels = ["B/F", "Brought forward", "Balance c/f", "Average", "AR1 avg.", "MTD", "Year to date"]
    rows = RESULTS.table()
    for n, label in enumerate(labels):
        rows.append([date(2025, 3, 14), "AR1", None, 7001 + n, 13, "Seen"])
        rows[-1][RESULTS.at(heading)] = label
    found = RESULTS.read(api, rows)
    assert_clean(found, RESULTS)
    assert len(found.left_out("averages")) == len(labels)


@pytest.mark.parametrize("order", ["", "day_first"])
def test_dates_that_a_spreadsheet_has_swapped_are_refused(api, order):
    """11 to 13 March, typed day first into a spreadsheet that puts the month first."""
    rows = results_of(date(2025, 11, 3), date(2025, 12, 3), "13/03/2025")
    found = RESULTS.read(api, rows, "xlsx", date_order=order)
    assert (found.ready, found.file["refused"]) == (False, 2)
    assert "Cell A2: “2025-11-03” may have had its day and month swapped" in found.said


def test_a_rotas_swapped_dates_are_refused(api):
    rows = [["Staff number", date(2026, 3, 3), date(2026, 12, 3), "13/03/2026"], [301, *"EEL"]]
    assert "day and month swapped" in ROTA.read(api, rows, "xlsx").said


@pytest.mark.parametrize(
    "days", [(date(2025, 3, 11), date(2025, 3, 12)), (date(2025, 11, 3), date(2025, 11, 14))]
)
def test_a_date_in_text_among_real_ones_is_no_sign_of_a_swap(api, days):
    found = RESULTS.read(api, results_of(*days, "13/03/2025"), "xlsx")
    assert [row["date"] for row in found.rows] == [*map(str, days), "2025-03-13"]


def test_a_short_year_that_comes_first_is_not_taken_for_the_day(api):
    rows = results_of("25-03-14", "25-03-15", "25-03-16")
    found = RESULTS.read(api, rows)
    assert (found.rows, "could have its year first" in found.said) == ([], True)
    assert RESULTS.read(api, rows, date_order="day_first").rows[0]["date"] == "2014-03-25"


def test_a_sheet_like_the_others_but_for_one_heading_is_not_passed_over(api):
    rows, other = results_of("2025-03-14"), results_of("2024-03-14")
    other[0] = [*HEADER[:3], "Hold"]
    found = RESULTS.read(api, rows, "xlsx", [Sheet(other, "2024")])
    assert (found.ready, "Sheet “2024” lacks" in found.said) == (False, True)
    assert RESULTS.read(api, rows, "xlsx", [Sheet(other, "2024")], sheet="Sheet1").ready
    assert RESULTS.read(api, rows, "xlsx", [[HEADER[1:], ["AR1", 950, 120]]]).ready


def test_a_last_line_that_is_cut_short_is_refused(api):
    rows = [[*row, "Hold"] for row in results_of(*(date(2025, 3, day) for day in range(1, 9)))]
    found = RESULTS.preview(api, saved("csv", rows).removesuffix(b"20,Hold\r\n"))
    assert (found.ready, "Row 9: The file ends in the middle" in found.said) == (False, True)
    rows[3].pop(), rows[-1].pop()
    assert RESULTS.read(api, rows).ready


def test_a_euro_sign_that_was_garbled_is_still_one(api):
    rows = results_of("2025-03-14")
    rows[0] = ["Date", "Table", "Drop (€)".encode().decode("cp1252"), "Win"]
    assert "AR1 is in USD" in RESULTS.read(api, rows).said


@pytest.mark.parametrize("heading", ["Stake (max 1000)", "Stake (max $5,000)", "Stake ($5-$1000)"])
def test_a_limit_in_a_heading_is_no_scale(api, heading):
    rows = LOG.table()
    rows[0][LOG.at("Stake")] = heading
    assert_clean(LOG.read(api, rows), LOG)


def test_an_amount_that_spills_into_a_spare_column_is_called_that(api):
    rows = [
        [*HEADER, "Note"],
        *results_of("2025-03-13", "2025-03-14")[1:],
        ["2025-03-15", "AR1", 11, 250, 30],
    ]
    assert "Row 4: An amount in this row seems to be cut in two." in RESULTS.read(api, rows).said


@with_money
def test_a_whole_row_that_is_left_out_for_an_unread_cell_says_how_to_keep_it(api, reader):
    rows = reader.table()
    rows[2][-1] = "Total"
    assert any("ignore that column" in note for note in reader.read(api, rows).file["notes"])
    assert_clean(reader.read(api, rows, columns=["ignore=Remark"]), reader)


def test_a_second_preview_gives_the_same_account():
    with Audit(io.BytesIO(saved("csv", LOG.table())), rules("roulette")) as audit:
        audit.preview()
        first = audit.report.as_json()
        audit.preview()
        assert audit.report.as_json() == first


@pytest.mark.parametrize(
    "days", [(12, 13, 14), ("12/03/2026", "13/03/2026", "14/03/2026"), ("13 Mar", "14 Mar")]
)
def test_a_date_for_a_rotas_title_is_no_sign_of_a_swap(api, days):
    rows = [[date(2026, 3, 1)], ["Staff number", *days], [301, *"E" * len(days)]]
    assert ROTA.read(api, rows, "xlsx").ready
