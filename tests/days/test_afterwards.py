"""Nothing that happens to a day is left off its reports."""

from datetime import date

import pytest

from casino.refusals import Refused
from office.days.operations import move_back
from office.reports.exports.files import export
from office.reports.queries.reports import build_report
from tests.pit import DAY

NEXT_DAY = date(2026, 3, 15)


def reported(pit, on=DAY):
    return [raised.notice.kind for raised in build_report(pit.day(on)).exceptions]


def test_tidying_up_after_the_sign_off_reaches_the_report(pit):
    pit.open("BJ1")
    pit.close("BJ1", pit.par("BJ1") | {100: 10})
    pit.soft_count("BJ1", {})
    pit.sign_off()
    assert reported(pit) == ["cards_left_out", "float_left_out"]
    exchange = pit.exchange("BJ1")
    pit.check_cards("BJ1", occasion="close", seal="S1", missing=["AS"])
    assert exchange in [each.record for each in build_report(pit.day()).records]
    assert reported(pit)[2:] == ["cards"]


@pytest.mark.slow
def test_a_corrected_closing_revises_the_later_day_that_gets_the_variance(pit):
    closings = []
    for day in (DAY, NEXT_DAY):
        pit.at(day.day, 12)
        pit.start_day(day)
        pit.open("AR1")
        closings.append(pit.close("AR1"))
        pit.put_to_bed("AR1")
        pit.soft_count("AR1", {})
        pit.sign_off(day)
    pit.correct(closings[0], pit.par("AR1") | {100: 150})
    assert reported(pit, NEXT_DAY) == ["float_variance"]
    assert export(pit.day(NEXT_DAY), kind="pdf").startswith(b"%PDF")


def test_a_wheel_left_unsealed_over_a_handover_into_the_next_day_is_an_exception(pit):
    pit.open("AR1")
    pit.close("AR1")
    pit.hand_over()
    pit.at(15, 12)
    pit.hand_over()
    pit.seal("AR1")
    assert reported(pit) == ["unsealed"]


def test_a_manager_moves_a_pit_back_from_a_day_started_too_soon(pit):
    def back():
        move_back(pit.act("601"), pit=pit.pit(), date=DAY, reason="Wrong date")

    pit.start_day(NEXT_DAY)
    with pytest.raises(Refused, match="a manager can move it back"):
        pit.start_day()
    back()
    assert pit.open("AR1").shift.day.date == DAY
    assert reported(pit) == ["moved_back"]
    pit.hand_over()
    pit.shift_count("AR1")
    with pytest.raises(Refused, match="AR1 has been counted into Late"):
        back()
