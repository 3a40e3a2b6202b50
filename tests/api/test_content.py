import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.records.content import blank, content_of, contents_of
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES


def facts(record):
    return {fact.label: fact.text for fact in content_of(record).facts}


def test_pieces_are_listed_largest_first_with_their_worth_and_total(pit):
    pit.open("BJ1")
    (grid,) = content_of(pit.fill("BJ1", {"2.50": 73, 100: 1200})).grids
    assert grid.rows == [("100", "1,200", "120,000.00"), ("2.50", "73", "182.50")]
    assert grid.foot == ("Total", "", "120,182.50")


def test_facts_are_in_words_in_the_houses_time_and_number_format(house, pit):
    house.change(number_format="1.234,56")
    pit.open("AR1")
    pit.at(15, 1, 30)
    assert facts(pit.click("AR1", 2000, "plaques")) == {
        "Table": "AR1",
        "Gaming day": "14 March 2026",
        "Shift": "Early",
        "Time": "15 March 2026, 01:30",
        "Written by": "Amina Juma (101)",
        "Dropped": "Plaques",
        "Drop box": "AR1-1",
        "Amount": "USD 2.000,00",
    }
    assert facts(pit.lid("AR1", True))["Locked"] == "Yes"
    assert facts(pit.lid("AR1", False))["Locked"] == "No"


def test_a_record_is_read_as_it_stands_now_and_not_as_its_caller_last_saw_it(pit):
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 20}, sign=False)
    assert fill.status == "pending"
    pit.finish(fill)
    content = content_of(fill)
    assert content.record.status == "in_effect"
    assert [view.signature.staff_number for view in content.slots] == ["101", "401", "301", "201"]


@pytest.mark.slow
def test_many_records_take_no_more_queries_than_one_of_each_form(house, pit):
    def measure():
        with CaptureQueriesContext(connection) as queries:
            contents_of(Record.objects.all())
        return len(queries)

    def play(table):
        pit.open(table)
        pit.void(pit.click(table, 100))
        pit.close(table)
        pit.put_to_bed(table)

    play("AR1")
    before = measure()
    for name in ("AR3", "AR4"):
        house.add_table(name)
        play(name)
    assert measure() == before


def test_a_blank_form_has_the_places_of_this_house(house):
    house.change(signers="small")
    form = blank(RECORD_TYPES["fill"])
    assert [place.label for place in form.slots] == ["Pit boss", "Cashier", "Dealer"]
    assert [(grid.columns, grid.rows) for grid in form.grids] == [(("Value", "Pieces", "Worth"), [])]
