"""The books under each preset of signers, with rolling floats, and in a house that never closes."""

from datetime import timedelta

import pytest

from casino.records.verification import verify
from tests.books.desk import OVER_SHORT, TRANSIT, assert_books_balance
from tests.pit import DAY, faces

NEXT_DAY = DAY + timedelta(days=1)


@pytest.mark.parametrize(
    "settings",
    [{"signers": "independent"}, {"signers": "small"}, {"slips_in_box": False}, {"rolling_float": True}],
)
def test_a_night_in_each_kind_of_house(pit, closed, settings):
    pit.house.change(**settings)
    closed.open_books()
    pit.open("AR1")
    pit.lid("AR1", True)
    pit.lid("AR1", False)
    pit.fill("AR1", {100: 30})
    pit.credit("AR1", {100: 5})
    pit.close(
        "AR1",
        pit.par("AR1") | faces({100: 90}),
        second="301" if settings.get("signers") == "small" else "201",
    )
    is_rolling = "rolling_float" in settings
    pit.return_float("AR1") if is_rolling else pit.exchange("AR1")
    pit.soft_count("AR1", {100: 45})
    assert closed.out_by(closed.count(24_500, 47_500 if is_rolling else 46_500)) == {}
    assert closed.proof() == {"win": 1000, "chips": 3500}
    assert_books_balance()


def test_a_rolling_float_moves_to_another_table_and_its_count_is_corrected(pit, closed):
    pit.house.change(rolling_float=True)
    pit.house.add_table("AR3")
    closed.open_books()
    pit.open("AR1")
    left = pit.par("AR1") | faces({100: 90})
    sheet = pit.close("AR1", left)
    pit.return_float("AR1")
    pit.issue_float("AR3", float=pit.house.floats["1"])
    pit.open("AR3")
    pit.close("AR3", left | faces({100: 95}))
    pit.correct(sheet, left | faces({100: 91}))
    b = closed.balances()
    assert (b["Income:Win:AR1"], b["Income:Win:AR3"], b["Assets:Floats:1"], b[OVER_SHORT]) == (
        900,
        -500,
        26_200,
        100,
    )
    assert closed.held() == (20_000, 50_000)


@pytest.mark.parametrize("opens", ["today", "tomorrow", "mid-roll"])
def test_a_house_that_never_closes(pit, closed, opens):
    if opens != "mid-roll":
        closed.open_books(day=DAY if opens == "today" else NEXT_DAY)
    pit.open("AR1")
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 12)
    pit.hand_over()
    if opens == "mid-roll":
        closed.open_books()
    pit.fill("AR1", {100: 30})
    pit.shift_count("AR1", pit.par("AR1") | faces({100: 110}))
    pit.soft_count("AR1", {100: 45})
    pit.sign_off()
    pit.credit("AR1", {100: 5})
    pit.close("AR1", pit.par("AR1") | faces({100: 100}))
    pit.soft_count("AR1", {100: 10})
    assert closed.out_by(closed.count(25_500, 47_500)) == {}
    b = closed.balances()
    assert (b["Assets:Floats:1"], b[TRANSIT], b[OVER_SHORT]) == (26_700, 0, 0)
    assert closed.proof(NEXT_DAY)["win"] == 500
    assert verify().findings == []
