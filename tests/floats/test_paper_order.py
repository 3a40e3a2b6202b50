"""The order in which paper is entered changes no figure. AR1's par is 26,700."""

from random import Random

import pytest

from casino.records.models import Record, Status
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from floats.count.queries import clicked_into, periods_under
from floats.results.queries.board import running_results
from floats.sheets.queries import as_last_left
from floats.slips.queries import slips_in
from tables.floor.models import Box
from tests.desk.cage import AT_DESK, Cage, usd
from tests.pages.posting import chips, visit
from tests.pit import DAY, paper

PAR = {1: 200, 5: 300, 25: 200, 100: 100, 500: 20}


def hundreds(pieces):
    return PAR | {100: pieces}


def on(pit, *written):
    return pit.act(paper=paper(*written))


def by_period(pit, day=DAY):
    return [
        (
            row.shift.name,
            *(figure and figure // 100 for figure in (row.fills, row.credits, row.drop, row.win)),
        )
        for row in pit.results(day).periods
    ]


OUTAGE = {
    "box B on": lambda pit: pit.change_box("AR1", box="B", act=on(pit, "1", 14, 21)),
    "early drop": lambda pit: pit.click("AR1", 200, act=on(pit, "2", 14, 21, 30)),
    "count": lambda pit: pit.shift_count("AR1", hundreds(95), act=on(pit, "3", 14, 22)),
    "handover": lambda pit: pit.hand_over(act=on(pit, "4", 14, 22, 5)),
    "fill": lambda pit: pit.fill("AR1", {100: 5}, act=on(pit, "5", 14, 22, 30)),
    "late drop": lambda pit: pit.click("AR1", 300, act=on(pit, "6", 14, 23)),
    "box C on": lambda pit: pit.change_box("AR1", box="C", act=on(pit, "7", 14, 23, 30)),
    "credit": lambda pit: pit.credit("AR1", {100: 2}, act=on(pit, "8", 14, 23, 45)),
    "last drop": lambda pit: pit.click("AR1", 400, act=on(pit, "9", 15, 1)),
    "close": lambda pit: pit.close("AR1", hundreds(97), paper=paper("10", 15, 2)),
}
ORDERS = [list(OUTAGE), list(OUTAGE)[::-1], *(Random(n).sample(list(OUTAGE), len(OUTAGE)) for n in range(6))]


@pytest.mark.both_databases
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.slow
def test_an_outage_across_a_shift_count_gives_the_same_figures_in_any_order(pit, order):
    pit.open("AR1", box="A")
    pit.click("AR1", 1000)
    pit.at(15, 3)
    for name in order:
        OUTAGE[name](pit)
    # Early: 1,200 dropped and 500 gone. Late: 700 dropped, 300 net sent in, and 200 more at the end.
    assert by_period(pit) == [("Early", 0, 0, 1200, 700), ("Late", 500, 200, 700, 600)]
    boxes = {
        str(box): (
            clicked_into(box) // 100,
            [slip.paper_number for slip in slips_in(box)],
            [period.shift.name for period in periods_under(box)],
        )
        for box in pit.boxes("AR1")
    }
    assert boxes == {
        "A": (1000, [], ["Early"]),
        "B": (500, ["5"], ["Early", "Late"]),
        "C": (400, ["8"], ["Late"]),
    }
    assert {box.stage for box in pit.boxes("AR1")} == {Box.Stage.WAITING}
    assert running_results()[pit.table("AR1").pk][:2] == (1900_00, 1300_00)
    assert as_last_left(pit.table("AR1").float) == usd(hundreds(97))
    pit.put_to_bed("AR1")
    assert verify().findings == []


def test_play_that_went_on_before_the_paper_count_was_entered_moves_into_the_new_day(pit):
    pit.open("AR1")
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 13)
    click, fill = pit.click("AR1", 700), pit.fill("AR1", {100: 5})
    count = pit.shift_count("AR1", act=on(pit, "3", 15, 12))
    assert count.place_codes.endswith("manager")
    assert [row.fills for row in pit.results().tables] == [0]
    assert by_period(pit, pit.table("AR1").period.shift.day.date) == [("Early", 500, 0, 700, None)]
    assert (pit.fresh(click).status, pit.fresh(fill).status) == (Status.VOID, Status.VOID)
    assert clicked_into(pit.table("AR1").box) == 700_00
    moved = [notice.text for notice in pit.exceptions() if notice.kind == "moved"]
    assert [text.partition(": ")[2] for text in moved] == [
        "Clicker entry 1 is now Clicker entry 2; Fill 1 is now Fill 2."
    ]
    assert "Its signatures are on Fill 1" in visit("601", Record.objects.get(replaces=fill)).text
    pit.close("AR1")
    assert "Fill 2 (written as Fill 1)" in visit("801", f"/do/soft-count/?box={pit.boxes('AR1')[-1].pk}").text


def test_two_paper_counts_go_into_their_own_shifts_whichever_is_entered_first(pit):
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.at(15, 13)
    pit.click("AR1", 50, act=on(pit, "1", 15, 2))
    pit.shift_count("AR1", hundreds(92), act=on(pit, "2", 15, 12))
    pit.shift_count("AR1", hundreds(95), act=on(pit, "3", 14, 22))
    assert by_period(pit) == [("Early", 0, 0, 1000, 500), ("Late", 0, 0, 50, -250)]
    assert str(pit.table("AR1").period.shift) == "Early, 15 March 2026"
    pit.click("AR1", 100)
    pit.close("AR1", hundreds(91))
    assert as_last_left(pit.table("AR1").float) == usd(hundreds(91))


def test_a_paper_count_waits_for_an_unsigned_form_that_it_would_move(pit):
    pit.open("AR1")
    pit.at(14, 23)
    click = pit.click("AR1", 700)
    pit.click("AR1", 70, replaces=click, reason="It was seventy", sign=False)
    with pytest.raises(Refused, match=r"Clicker entry 2 \(AR1\) is unsigned"):
        pit.shift_count("AR1", act=on(pit, "3", 14, 22))


def test_drops_entered_before_a_paper_close_and_reopening_move_into_the_second_period(pit):
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.at(14, 20)
    pit.click("AR1", 300)
    closing = pit.close("AR1", hundreds(95), paper=paper("1", 14, 15))
    assert closing.place_codes.endswith("manager")
    assert "Clicker entry 2 is timed later" in " ".join(notice.text for notice in pit.exceptions())
    pit.open("AR1", act=on(pit, "2", 14, 18))
    pit.close("AR1", hundreds(94))
    assert by_period(pit) == [("Early", 0, 0, 1000, 500), ("Early", 0, 0, 300, 200)]


def test_a_table_opened_and_closed_on_paper_is_entered_after_it_has_played_again(pit):
    pit.start_day()
    pit.at(14, 18)
    pit.open("AR1", hundreds(90), reason="It played during the outage")
    pit.click("AR1", 300)
    pit.at(14, 20)
    pit.close("AR1", hundreds(89))
    pit.open("AR1", PAR, act=on(pit, "1", 14, 13))
    with pytest.raises(Refused, match="open only for its papers"):
        pit.click("AR1", 50)
    pit.click("AR1", 1500, act=on(pit, "2", 14, 14))
    with pytest.raises(Invalid, match="has its own last count"):
        pit.close("AR1", hundreds(90), paper=paper("3", 14, 19))
    pit.close("AR1", hundreds(90), paper=paper("3", 14, 15))
    assert by_period(pit) == [("Early", 0, 0, 1500, 500), ("Early", 0, 0, 300, 200)]
    assert as_last_left(pit.table("AR1").float) == usd(hundreds(89))
    assert pit.exchange("AR1").pieces("issued") == usd({100: 11})


def test_cards_checked_for_today_do_not_hold_up_yesterdays_opening_from_paper(pit):
    pit.start_day()
    pit.at(14, 22)
    pit.hand_over()
    pit.at(15, 12, 30)
    pit.hand_over()
    pit.prepare("BJ1")
    assert pit.open("BJ1", act=on(pit, "1", 14, 23)).shift.day.date == DAY


def test_a_count_timed_where_the_table_was_not_is_refused(pit):
    pit.open("AR1")
    pit.at(14, 20)
    with pytest.raises(Invalid, match="AR1 was not open at 15:00 on 3 March"):
        pit.shift_count("AR1", act=on(pit, "1", 3, 15))
    with pytest.raises(Invalid, match="AR1 was not open at 15:00 on 3 March"):
        pit.close("AR1", paper=paper("1", 3, 15))
    pit.close("AR1")
    with pytest.raises(Invalid, match="was already open at 15:00 on 14 March"):
        pit.open("AR1", act=on(pit, "1", 14, 15))
    with pytest.raises(Invalid, match="not in a shift that AR1 can still open in"):
        pit.open("AR1", act=on(pit, "1", 3, 15))


def test_a_paper_that_has_been_corrected_is_not_entered_again(pit):
    pit.open("AR1")
    pit.at(14, 20)
    slip = pit.fill("AR1", {100: 5}, act=on(pit, "77", 14, 15))
    pit.fill("AR1", {100: 4}, replaces=slip, reason="It was four")
    with pytest.raises(Refused, match="already entered, as Fill 2"):
        pit.fill("AR1", {100: 5}, act=on(pit, "77", 14, 15))


def test_a_shift_count_from_paper_has_a_page_at_a_table_that_has_closed_since(pit):
    pit.open("AR1")
    pit.at(15, 2)
    pit.close("AR1")
    page = visit("101", "/do/shift-count/?table=AR1&paper=1")
    page.send(chips(hundreds(95)), paper_number="3", happened_at="2026-03-14T22:00")
    pit.finish(Record.objects.get(form="shift_count"))
    assert [(row.opening, row.closing) for row in pit.results().periods] == [
        (26_700_00, 26_200_00),
        (26_200_00, 26_700_00),
    ]


@pytest.mark.parametrize("desk_first", [True, False])
def test_a_desk_count_finds_a_float_where_an_opening_from_paper_had_put_it(pit, desk_first):
    cage = Cage(pit).begin()
    pit.prepare("AR1")
    pit.at(14, 20)
    steps = [
        lambda: cage.count(AT_DESK | {100: 490}),
        lambda: (
            pit.open("AR1", act=on(pit, "1", 14, 13)),
            pit.fill("AR1", {100: 10}, act=on(pit, "2", 14, 14)),
            pit.close("AR1", hundreds(107), paper=paper("3", 14, 15)),
        ),
    ]
    for step in steps if desk_first else steps[::-1]:
        step()
    position = cage.latest
    assert (position.outstanding, position.from_players, position.basis) == (usd({100: 3}), {}, "counted")


@pytest.mark.parametrize("desk_first", [True, False])
def test_a_desk_count_finds_a_float_in_the_period_that_a_paper_shift_count_began(pit, desk_first):
    cage = Cage(pit).begin()
    pit.open("AR1")
    pit.at(14, 23, 30)
    steps = [
        lambda: cage.count(AT_DESK | {100: 490}),
        lambda: (
            pit.shift_count("AR1", hundreds(96), act=on(pit, "1", 14, 22)),
            pit.fill("AR1", {100: 10}, act=on(pit, "2", 14, 23)),
        ),
    ]
    for step in steps if desk_first else steps[::-1]:
        step()
    assert (cage.latest.outstanding, cage.latest.from_players) == (usd({100: 4}), {})


def test_an_exchange_from_paper_is_entered_after_the_table_has_opened_again(pit):
    cage = Cage(pit).begin()
    pit.open("AR1")
    pit.at(14, 15)
    pit.close("AR1", hundreds(90))
    pit.at(14, 18)
    pit.open("AR1", PAR, reason="Its exchange is on paper")
    pit.exchange("AR1", {}, {100: 10}, act=on(pit, "1", 14, 15, 30))
    pit.close("AR1")
    cage.count(AT_DESK | {100: 490})
    assert (cage.latest.outstanding, cage.latest.from_players) == (usd({100: 10}), {})


def test_a_desk_count_follows_the_journal_when_the_clock_steps_back(pit):
    cage = Cage(pit).begin()
    pit.at(14, 20)
    pit.open("AR1")
    pit.fill("AR1", {100: 10})
    pit.at(14, 19, 50)
    cage.count(AT_DESK | {100: 490})
    assert (cage.latest.outstanding, cage.latest.from_players) == ({}, {})
