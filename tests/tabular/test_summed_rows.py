"""Totals and sums among the rows, tried against every reader."""

from datetime import date

import pytest

from tests.tabular.files import Hidden
from tests.tabular.kinds import assert_clean, assert_refused, readers, with_amounts, with_money
from tests.tabular.readers import LOG, RESULTS, ROTA, SPINS, STAFF

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unpacked_here")]


@readers()
@pytest.mark.parametrize("label", ["Total", "Day total", "SUB-TOTAL:", "Grand Total", "Итого"])
def test_a_row_labelled_as_a_total_in_any_column_is_left_out(api, reader, label):
    for at in range(len(reader.columns)):
        for others in (reader.sum_of(reader.rows[:2]), reader.table()[2]):
            rows = reader.table()
            rows.insert(3, [*others[:at], label, *others[at + 1 :]])
            found = reader.read(api, rows)
            assert_clean(found, reader)
            assert found.left_out("totals") == ["Row 4"]


@readers()
@pytest.mark.parametrize("label", ["AR1 Total", "Total for March", "AR1 Sum", "AR1 Result", "Grand Sum"])
def test_a_subtotal_that_names_its_group_is_left_out(api, reader, label):
    for at in (0, -1):
        rows = reader.table()
        rows.insert(2, reader.sum_of(reader.rows[:1]))
        rows[2][at] = label
        found = reader.read(api, rows)
        assert_clean(found, reader)
        assert found.left_out("totals") == ["Row 3"]


@with_money
def test_a_whole_row_that_speaks_of_a_total_and_is_one_is_asked_about(api, reader):
    rows = reader.table()
    sums = reader.sum_of(reader.rows[:2])
    rows.insert(
        3, [*(own if s is None else s for own, s in zip(rows[2][:-1], sums, strict=False)), "AR1 total"]
    )
    assert list(reader.read(api, rows).file["questions"]) == ["sum_rows"]
    assert_clean(reader.read(api, rows, sum_rows="leave_out"), reader)


@readers()
def test_a_remark_that_only_speaks_of_a_total_does_not_cost_its_row(api, reader):
    rows = reader.table()
    rows[2][-1] = "Total checked by the pit boss"
    assert_clean(reader.read(api, rows), reader)


@with_amounts
@pytest.mark.parametrize(("place", "summed"), [(1, 4), (1, 2), (3, 2), (5, 4)])
@pytest.mark.parametrize("label", [None, "Main pit"])
def test_an_unlabelled_sum_above_or_below_is_asked_about(api, reader, place, summed, label):
    rows = reader.table()
    rows.insert(place, reader.sum_of(reader.rows[:summed]))
    rows[place][reader.at(reader.real[0])] = label
    found = reader.read(api, rows)
    assert not found.ready
    assert f"Row {place + 1}" in found.file["questions"]["sum_rows"]
    found = reader.read(api, rows, sum_rows="leave_out")
    assert_clean(found, reader)
    assert found.left_out("sum") == [f"Row {place + 1}"]


@with_amounts
@pytest.mark.parametrize("place", [0, 2])
def test_a_sum_that_names_a_real_table_bet_or_number_counts(api, reader, place):
    real = {
        "log": [date(2026, 3, 14), "AR1", 9, "Al", "even", 35, 1, -15],
        "tally": [9, 580],
        "results": [date(2025, 3, 14), "BJ2", "Late", 1450, -190],
    }[reader.name]
    rows = [*reader.rows[:place], real, *reader.rows[place:]]
    assert_clean(reader.read(api, [list(reader.columns), *rows]), reader, rows)


def test_a_former_table_that_equals_a_sum_counts_once_the_user_says_so(api):
    rows = [*RESULTS.rows[:2], [date(2025, 3, 14), "AR9", "Late", 1450, -190]]
    table = [list(RESULTS.columns), *rows]
    assert list(RESULTS.read(api, table, currency="USD").file["questions"]) == ["sum_rows"]
    assert_clean(RESULTS.read(api, table, currency="USD", sum_rows="count"), RESULTS, rows)


@pytest.mark.parametrize(
    ("reader", "row"), [(SPINS, [None, None, 54]), (STAFF, [4]), (ROTA, [None, None, 3, 3, 2, 3])], ids=str
)
def test_without_amounts_a_row_of_counts_is_never_taken_for_a_spin_or_a_person(api, reader, row):
    found = reader.read(api, [*reader.table(), row])
    assert found.rows == reader.meaning()
    assert found.left_out() == ["Row 6"] or (not found.ready and "6:" in found.said)


@with_amounts
def test_a_sum_of_the_rows_that_a_filter_shows_is_asked_about(api, reader):
    rows = [*reader.table(), reader.sum_of([reader.rows[0], *reader.rows[2:]])]
    rows[2] = Hidden(rows[2])
    assert list(reader.read(api, rows, "xlsx", hidden_rows="count").file["questions"]) == ["sum_rows"]


def test_a_bet_that_lacks_a_cell_is_refused_whatever_its_remark_says(api):
    rows = LOG.table()
    rows[2][LOG.at("Stake")], rows[2][-1] = None, "Total not seen"
    assert_refused(LOG.read(api, rows), LOG, 3, "Cell F3")
