"""Several people at the same moment, each on a connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from casino.house.models import Account
from casino.records.models import Record, Signature
from casino.records.operations import OperationContext
from casino.records.pins import WrongPin, check_pin
from casino.records.verification import verify
from casino.refusals import Refused
from floats.sheets.operations.closings import write_closing
from floats.slips.operations import request_fill
from tests.pit import faces

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("transactional_db")]


def at_once(*jobs):
    """Each job's answer, or its refusal."""
    start = Barrier(len(jobs))

    def work(job):
        try:
            connection.ensure_connection()
            start.wait()
            return job()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(work, jobs))


def filling(pit, chips, key=None):
    act, table = OperationContext(pit.person("101"), key, now=pit.now), pit.table("AR1")
    return lambda: request_fill(act, table=table, chips=faces(chips))


def test_twenty_fills_at_once_with_one_failing_take_serials_1_to_19(pit):
    pit.open("AR1")
    answers = at_once(*(filling(pit, {7: 1} if n == 9 else {25: n}) for n in range(1, 21)))
    assert sorted(a.serial for a in answers if isinstance(a, Record)) == list(range(1, 20))
    assert verify().findings == []


def test_a_double_tap_makes_one_slip(pit):
    pit.open("AR1")
    answers = at_once(*(filling(pit, {25: 80}, key="tap") for _ in range(4)))
    assert answers == [Record.objects.get(form="fill")] * 4


def test_closing_from_two_tabs_gives_one_sheet_and_says_who_was_first(pit):
    pit.open("AR1")

    def tab(boss):
        count = {"table": pit.table("AR1"), "chips": pit.par("AR1"), "signer": pit.signer(boss)}
        act = pit.act(boss)
        return lambda: write_closing(act, sheet="closing_sheet", **count)

    answers = at_once(tab("101"), tab("102"))
    sheet = Record.objects.get(form="closing_sheet")
    (refusal,) = [answer for answer in answers if answer != sheet]
    assert f"{sheet.author_name} was first" in refusal.message


def test_two_people_signing_one_place_leave_one_signature(pit):
    pit.open("AR1")
    fill = pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")
    answers = at_once(lambda: pit.sign(fill, "dealer", "301"), lambda: pit.sign(fill, "dealer", "302"))
    assert sum(isinstance(answer, Refused) for answer in answers) == 1
    assert Signature.objects.filter(record=fill, place="dealer").count() == 1


def test_a_fill_and_a_count_at_once_never_both_go_through(pit):
    pit.open("AR1")
    answers = at_once(filling(pit, {25: 80}), lambda: pit.shift_count("AR1", sign=False))
    assert sum(isinstance(answer, Refused) for answer in answers) == 1


def test_wrong_pins_sent_side_by_side_all_count(pit):
    staff = pit.person("301")
    answers = at_once(*(lambda: check_pin(staff, "0000", now=pit.now) for _ in range(5)))
    assert all(isinstance(answer, WrongPin) for answer in answers)
    assert Account.objects.get(staff=staff).pin_locked
