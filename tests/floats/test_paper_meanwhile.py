"""What happens before, between and after the signatures of a paper count. AR1's par is 26,700."""

import pytest

from casino.records.verification import verify
from casino.refusals import Refused
from floats.sheets.queries import as_last_left
from office.reports.queries.reports import build_report
from tests.desk.cage import AT_DESK, Cage, usd
from tests.floats.test_paper_order import PAR, by_period, hundreds, on
from tests.pages.posting import visit
from tests.pit import DAY

NEXT = DAY.replace(day=15)


def into_the_late_shift(pit):
    pit.open("AR1", box="A")
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")


def test_a_paper_count_that_takes_a_box_into_another_day_is_signed_by_a_manager(pit):
    into_the_late_shift(pit)
    pit.at(15, 13)
    pit.change_box("AR1", box="C")
    count = pit.shift_count("AR1", box="B", act=on(pit, "1", 15, 12))
    assert {str(box): box.day.date for box in pit.boxes("AR1")} == {"A": DAY, "B": NEXT, "C": NEXT}
    assert count.place_codes.endswith("manager")


def test_a_paper_with_no_manager_moves_nothing_that_was_written_while_it_was_unsigned(pit):
    pit.open("AR1", box="A")
    pit.at(14, 20)
    change = pit.change_box("AR1", box="B", act=on(pit, "1", 14, 19), sign=False)
    pit.click("AR1", 700)
    with pytest.raises(Refused, match="now needs a manager"):
        pit.finish(change)
    pit.void(change)
    assert pit.change_box("AR1", box="B", act=on(pit, "1", 14, 19)).place_codes.endswith("manager")


def test_a_box_change_is_not_signed_into_a_period_that_a_paper_count_has_cut_short(pit):
    into_the_late_shift(pit)
    pit.at(15, 16)
    pit.close("AR1")
    change = pit.change_box("AR1", box="C", act=on(pit, "2", 15, 14), sign=False)
    pit.shift_count("AR1", box="B", act=on(pit, "1", 15, 12))
    with pytest.raises(Refused, match="no longer holds its time"):
        pit.finish(change)
    pit.void(change)
    pit.change_box("AR1", box="C", act=on(pit, "2", 15, 14))
    assert {str(box): box.day.date for box in pit.boxes("AR1")} == {"A": DAY, "B": NEXT, "C": NEXT}


@pytest.mark.both_databases
def test_a_revision_keeps_the_drop_of_a_box_that_later_goes_into_the_next_day(pit):
    into_the_late_shift(pit)
    pit.at(15, 13)
    pit.change_box("AR1", box="C")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 10})
    pit.soft_count("AR1", {100: 3})
    pit.sign_off()
    pit.shift_count("AR1", box="B", act=on(pit, "1", 15, 12))
    assert [build_report(pit.day(), revision=n).results.totals[0].drop for n in (1, 2)] == [1300_00, 1000_00]


def test_a_box_that_turns_out_to_have_been_on_in_two_days_is_not_counted_twice(pit):
    into_the_late_shift(pit)
    pit.click("AR1", 1000)
    pit.at(15, 11)
    pit.change_box("AR1", box="B")
    pit.at(15, 13)
    pit.change_box("AR1", box="A")
    pit.click("AR1", 300)
    pit.shift_count("AR1", box="C", act=on(pit, "1", 15, 12))
    pit.close("AR1")
    for notes in ({100: 13}, {}, {}):
        pit.soft_count("AR1", notes)
    assert [pit.results(day).totals[0].drop for day in (DAY, NEXT)] == [1000_00, 300_00]


def test_a_box_that_went_on_earlier_than_was_thought_and_is_counted_keeps_its_one_count(pit):
    pit.open("AR1", box="A")
    pit.click("AR1", 1000)
    pit.at(14, 20)
    pit.click("AR1", 300)
    pit.change_box("AR1", box="B")
    pit.close("AR1")
    pit.soft_count("AR1", {100: 10})
    pit.soft_count("AR1", {100: 3})
    pit.change_box("AR1", box="B", act=on(pit, "1", 14, 19))
    assert [(row.drop, row.basis) for row in pit.results().tables] == [(1300_00, "counted")]


@pytest.mark.parametrize("void_first", [True, False])
def test_a_reissue_goes_where_a_paper_count_has_shown_that_its_chips_moved(pit, void_first):
    into_the_late_shift(pit)
    pit.at(15, 13)
    fill = pit.fill("AR1", {100: 5})
    if void_first:
        pit.void(fill)
    pit.shift_count("AR1", act=on(pit, "1", 15, 12))
    if not void_first:
        pit.void(pit.fresh(fill).standing.voided_by)
    page = visit("101", f"/do/fill/?table=AR1&replaces={fill.pk}")
    pit.fill("AR1", {100: 4}, replaces=pit.fresh(fill), reason="It was four")
    assert [pit.results(day).tables[0].fills for day in (DAY, NEXT)] == [0, 400_00]
    assert "AR1 Early, 15 March 2026" in page.text.partition("Goes into")[2][:30]


@pytest.mark.both_databases
def test_a_paper_count_leaves_a_float_that_has_since_played_at_another_table_as_it_was_left(pit):
    cage = Cage(pit).begin()
    pit.open("AR1")
    pit.at(14, 23)
    pit.close("AR1", hundreds(90))
    pit.put_to_bed("AR1")
    chip_float = pit.house.floats["1"]
    pit.issue_float("BJ1", float=chip_float)
    pit.open("BJ1")
    pit.close("BJ1", hundreds(97))
    pit.shift_count("AR1", act=on(pit, "1", 14, 22))
    assert as_last_left(chip_float) == usd(hundreds(97))
    cage.count(AT_DESK | {100: 490})
    assert cage.latest.outstanding == usd({100: 13})
    assert pit.exchange("BJ1").pieces("issued") == usd({100: 3})
    assert verify().findings == []


def test_a_paper_count_is_not_lost_to_its_float_when_the_table_has_since_had_another(pit):
    pit.house.change(rolling_float=True)
    pit.open("AR1")
    pit.at(14, 23)
    pit.close("AR1", hundreds(90))
    pit.return_float("AR1")
    pit.issue_float("AR1", float=pit.house.floats["2"])
    pit.open("AR1")
    pit.shift_count("AR1", PAR, act=on(pit, "1", 14, 22))
    assert as_last_left(pit.house.floats["1"]) == usd(hundreds(90))


def test_a_paper_count_that_is_voided_half_signed_is_entered_again(pit):
    pit.open("AR1")
    pit.at(14, 23)
    pit.click("AR1", 700)
    count = pit.shift_count("AR1", act=on(pit, "1", 14, 22), sign=False)
    pit.void(pit.sign(count, "outgoing", "101"))
    pit.shift_count("AR1", hundreds(99), act=on(pit, "1", 14, 22))
    pit.close("AR1", PAR)
    assert by_period(pit) == [("Early", 0, 0, 0, -100), ("Late", 0, 0, 700, 800)]
