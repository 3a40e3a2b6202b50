"""The reads that bypass the ORM give what it gives."""

import pytest

from casino.house import rows
from casino.house.models import Staff
from casino.records.models import Record
from casino.records.models.records import make_whole
from tests.logbook import desk

pytestmark = pytest.mark.both_databases


def test_a_collection_matches_any_of_its_values_and_an_empty_one_nothing(pit, django_assert_num_queries):
    first, _, third = Staff.objects.order_by("pk")[:3]
    assert rows.where(Staff, id={third.pk, first.pk}) == [first, third]
    assert rows.where(Staff, id=[first.pk, third.pk], number=third.number) == [third]
    with django_assert_num_queries(0):
        assert rows.where(Staff, id=[]) == []


def test_a_seal_in_place_is_masked(pit):
    pit.start_day()
    pit.record_seals("AR1", "0583126", "0583127")
    message = desk.write(pit, "Seal 0583126 looks worn")
    assert "Seal •••••• looks worn" in rows.by_key(Record, message.pk).summary


def test_records_are_made_whole_with_one_query_for_each_link(pit, django_assert_num_queries):
    pit.record_seals("AR2", "1", "2")
    pit.open("AR1")
    pit.fill("AR1", {25: 20}, sign=False)

    def links(record):
        return record.pk, record.status, record.shift and record.shift.day, record.table, record.currency

    expected = [links(record) for record in Record.objects.whole().order_by("pk")]
    assert {shift is None for _, _, shift, *_ in expected} == {True, False}
    found = rows.where(Record)
    with django_assert_num_queries(5):
        make_whole(found)
        assert [links(record) for record in found] == expected
