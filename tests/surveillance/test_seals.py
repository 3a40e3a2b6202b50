from dataclasses import replace
from datetime import timedelta

import pytest

from casino.records.models import Notice, Record, Status
from casino.records.operations import OperationContext, Paper
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from surveillance.seals import operations, queries
from tests.surveillance.room import FIRST_DAY, exceptions, rows

WRONG = ("004473", "004479")


def why_not(room, name):
    return queries.why_not_open(room.table(name))


def mismatch(room):
    room.read("AR2", *WRONG)
    return room.read("AR2", *WRONG)


def test_a_table_opens_only_once_its_seal_removal_is_signed(room):
    assert "is sealed" in why_not(room, "AR1")
    removal = room.read("AR1", "004472", " 004471 ", "")
    assert "waiting for signatures" in why_not(room, "AR1")
    room.sign(removal)
    assert why_not(room, "AR1") == why_not(room, "BJ1") == ""
    assert exceptions() == []


def test_one_pin_signs_a_round_of_seals(room):
    room.sign(room.read("AR1", "004471", "004472"), room.read("AR2", "004473", "004474"))
    assert list(queries.states().values()) == ["unsealed", "unsealed"]


def test_leading_zeros_count(room):
    assert room.read("AR1", "4471", "4472").form == "seal_reading"


def test_a_right_second_reading_is_no_exception_and_both_are_kept(room):
    room.read("AR2", *WRONG)
    removal = room.unseal("AR2")
    assert (exceptions(), why_not(room, "AR2")) == ([], "")
    assert {("Read", "004479"), ("Read again", "004474")} <= set(rows(removal))


@pytest.mark.both_databases
def test_a_second_mismatch_stands_as_read_and_holds_the_table_until_a_manager_clears_it(room):
    removal = room.sign(mismatch(room))
    assert {("In the register", "004474"), ("Read", "004479"), ("Read again", "004479")} <= set(rows(removal))
    assert queries.states()[room.table("AR2").pk] == "held"
    assert "manager must clear" in why_not(room, "AR2")
    assert Notice.objects.get(is_exception=False).addressees == {"casino_manager"}
    with pytest.raises(Forbidden):
        room.clear("AR2", by="101")
    with pytest.raises(Invalid, match="reason"):
        room.clear("AR2", reason=" ")
    room.clear("AR2")
    assert why_not(room, "AR2") == ""
    (only,) = exceptions()
    assert "AR2" in only
    assert "seal" in only
    assert verify().findings == []


def test_a_first_reading_cannot_be_voided(room):
    with pytest.raises(Refused, match="Both readings are kept"):
        room.void(room.read("AR2", *WRONG))


def test_voiding_a_mismatch_neither_lifts_the_hold_nor_gives_another_guess(room):
    room.void(mismatch(room))
    assert "does not match" in exceptions()[0]
    with pytest.raises(Refused, match="manager must clear"):
        room.read("AR2", "004473", "004474")
    room.clear("AR2")
    assert room.read("AR2", "004473", "004478").form == "seal_removal"
    assert "is held" in why_not(room, "AR2")


def test_a_reading_sent_twice_does_not_use_up_the_re_read(room):
    act = room.act(key="double-tap")
    first, second = (operations.remove_seals(act, table=room.table("AR2"), numbers=WRONG) for _ in "12")
    assert (first, first.form) == (second, "seal_reading")


def test_no_reading_is_judged_while_a_removal_is_waiting(room):
    room.read("AR1", "004471", "004472")
    with pytest.raises(Refused, match="was first"):
        room.read("AR1", "1", "2")


def test_too_few_numbers_are_asked_for_and_use_no_reading(room):
    with pytest.raises(Invalid, match="AR1 has 2"):
        room.read("AR1", "004471")
    assert not Record.objects.filter(form="seal_reading").exists()


@pytest.mark.parametrize(
    ("condition", "numbers"), [("broken", ["004471", "004472"]), ("missing", ["004471"]), ("missing", [])]
)
def test_a_broken_or_missing_seal_holds_the_table(room, condition, numbers):
    room.sign(room.read("AR1", *numbers, condition=condition))
    assert exceptions() == [f"Seal removal 1: A seal on AR1 was {condition}."]
    assert "is held" in why_not(room, "AR1")


def test_a_misreading_and_its_re_read_share_one_paper_form(room):
    act = replace(room.act(), paper=Paper("77", room.now - timedelta(hours=1)))
    operations.remove_seals(act, table=room.table("AR2"), numbers=WRONG)
    room.sign(operations.remove_seals(act, table=room.table("AR2"), numbers=["004473", "004474"]))
    assert exceptions() == ["Seal removal 1 (AR2) was entered late, from paper no. 77."]


@pytest.mark.parametrize(
    ("numbers", "again", "message"),
    [
        (["005001", "005002"], ["005001", "5002"], "sets of numbers differ"),
        (["005001", "005001"], None, "given twice"),
        (["005001 005002"], None, "one number in each box"),
        ([" "], None, "number of each seal"),
        (list("123456789"), None, "at most 8"),
    ],
)
def test_a_placing_needs_good_numbers_typed_twice(room, numbers, again, message):
    room.unseal("AR1")
    with pytest.raises(Invalid, match=message) as refusal:
        room.place("AR1", *numbers, again=again)
    assert "500" not in refusal.value.message


def test_only_a_closed_unsealed_wheel_is_sealed(room):
    with pytest.raises(Refused, match="already sealed"):
        room.place("AR1", "1")
    with pytest.raises(Refused, match="no wheel"):
        room.place("BJ1", "1")
    room.unseal("AR1")
    placing = room.place("AR1", "1")
    room.open("AR1")
    with pytest.raises(Refused, match="not closed"):
        room.sign(placing)


def test_the_next_removal_is_held_against_the_seals_last_placed(room):
    room.unseal("AR1")
    room.sign(room.place("AR1", "a-1", "A-2", "A-3"))
    room.next_day()
    room.sign(room.read("AR1", "A-1", "a-3", "A-2"))
    assert (exceptions(), why_not(room, "AR1")) == ([], "")


@pytest.mark.parametrize("number", ["004471", "004473"], ids=["removed", "on another wheel"])
@pytest.mark.both_databases
def test_a_reused_number_is_recorded_and_holds_the_table(room, number):
    room.unseal("AR1")
    room.sign(room.place("AR1", number, "005002"))
    assert exceptions() == ["Seal placing 1: A seal put on AR1 has a number that was used before."]
    room.sign(room.read("AR1", number, "005002"))
    assert "is held" in why_not(room, "AR1")


def test_a_number_on_a_void_placing_was_never_used(room):
    room.unseal("AR1")
    room.void(room.place("AR1", "005001", "005009"))
    room.sign(room.place("AR1", "005001", "005002"))
    assert queries.states()[room.table("AR1").pk] == "sealed"


def test_set_up_records_a_wheel_once_and_takes_a_manager(house):
    table, manager = house.tables["AR1"], house.act
    assert "no seals for AR1" in queries.why_not_open(table)
    assert queries.states() == {}
    with pytest.raises(Forbidden):
        operations.record_seals(OperationContext(house.staff["101"]), table=table, no_seals=True)
    with pytest.raises(Invalid, match="number of each seal"):
        operations.record_seals(manager, table=table)
    assert operations.record_seals(manager, table=table, no_seals=True).status == Status.IN_EFFECT
    assert queries.why_not_open(table) == ""
    with pytest.raises(Refused, match="already has"):
        operations.record_seals(manager, table=table, numbers=["1"], again=["1"])


def test_a_closed_wheel_left_unsealed_is_reported_once_for_each_close(room):
    room.unseal("AR1")
    room.open("AR1")
    assert queries.loose_ends(room.day) == []
    room.close("AR1")
    (first,) = queries.loose_ends(room.day)
    assert "AR1 was left unsealed" in first.text
    room.next_day()
    assert queries.loose_ends(room.day) == [first]
    room.open("AR1")
    room.close("AR1")
    assert queries.loose_ends(first.shift.day) == []
    assert queries.loose_ends(room.day)[0].subject != first.subject
    room.sign(room.place("AR1", "1"))
    assert queries.loose_ends(room.day) == []


def test_a_misreading_that_is_walked_away_from_is_reported(room):
    room.read("AR2", *WRONG)
    assert "AR2 did not match" in queries.loose_ends(room.day)[0].text


def test_sealing_belongs_to_the_day_of_the_close_unless_the_wheel_was_unsealed_since(room):
    room.unseal("AR1")
    room.open("AR1")
    room.next_day()
    room.close("AR1")
    assert room.sign(room.place("AR1", "1")).shift.day.date == FIRST_DAY
    room.sign(room.read("AR1", "1"))
    assert room.place("AR1", "2").shift.day == room.day


def test_after_sign_off_a_wheel_can_be_sealed_but_not_unsealed(room):
    room.unseal("AR1")
    room.sign_off()
    assert room.sign(room.place("AR1", "1")).status == Status.IN_EFFECT
    for guess in ("1", "2"):
        with pytest.raises(Refused, match="Start the next day"):
            room.read("AR1", guess)
