"""The desk's count against what moved. Every expected figure is worked from the chips in the story."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.db import connection

from casino.records.moments import Moment
from casino.records.operations import Paper
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from floats.desk import operations, queries
from floats.desk.queries import Stock
from office.setup.operations import chips as setup
from tests.desk.cage import AT_DESK, IN_FLOATS, OWNED, Cage, usd
from tests.pit import DAY, faces

AR1 = {1: 200, 5: 300, 25: 200, 100: 100, 500: 20}


@pytest.fixture
def cage(pit):
    return Cage(pit).begin()


def a_night(pit):
    """AR1 takes 80 25s and sends back ten 100s. Players leave it with 100 25s, and have lost it no chips."""
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 80})
    pit.credit("AR1", {100: 10})
    closing = pit.close("AR1", AR1 | {25: 180, 100: 90})
    pit.put_to_bed("AR1")
    return fill, closing


@pytest.mark.both_databases
def test_chips_paid_out_at_a_table_and_not_cashed_are_outstanding(pit, cage):
    assert (cage.latest.outstanding, cage.latest.moved, cage.latest.basis) == ({}, None, "counted")
    a_night(pit)
    cage.count({25: 1000 - 80 - 20 + 70, 100: 500})
    position = cage.latest
    assert (position.moved.fills, position.moved.credits) == (usd({25: -80}), usd({100: 10}))
    assert (position.moved.exchanges, position.moved.floats) == (usd({25: -20, 100: -10}), {})
    assert (position.from_players, position.floats) == (usd({25: 70}), usd(IN_FLOATS))
    assert (position.outstanding, position.basis) == (usd({25: 30}), "counted")
    assert verify().findings == []


def test_outstanding_is_unknown_until_the_stock_is_stated_and_is_then_worked_back(pit):
    cage = Cage(pit)
    cage.count(AT_DESK | {25: 990})
    assert (cage.latest.outstanding, cage.latest.basis) == (None, "pending")
    cage.stock("bought", {25: 500})
    cage.stock("owned", OWNED | {25: 1860})
    assert cage.latest.outstanding == usd({25: 10})


def test_a_slip_voided_reissued_or_corrected_later_stays_in_its_own_day(pit, cage):
    fill, _ = a_night(pit)
    cage.count({25: 970, 100: 500})
    pit.at(15, 13)
    cage.count({25: 970, 100: 500})

    def fills():
        return [position.moved.fills for position in cage.positions()[:2]]

    corrected = pit.fill("AR1", {25: 60}, replaces=pit.fresh(fill), reason="Miswritten")
    assert fills() == [{}, usd({25: -60})]
    pit.void(corrected)
    assert fills() == [{}, {}]
    pit.fill("AR1", {25: 40}, replaces=pit.fresh(corrected), reason="It did move")
    assert fills() == [{}, usd({25: -40})]
    assert [position.outstanding for position in cage.positions()] == [usd({25: 30}), usd({25: 30}), {}]


def test_a_corrected_closing_count_changes_what_was_outstanding(pit, cage):
    _, closing = a_night(pit)
    cage.count({25: 970, 100: 500})
    pit.at(15, 13)
    pit.correct(closing, AR1 | {25: 185, 100: 90})
    assert cage.latest.outstanding == usd({25: 25})


def test_a_desk_count_is_corrected_in_its_place_or_voided_by_a_manager(pit, cage):
    a_night(pit)
    wrong = cage.count({25: 790, 100: 500})
    pit.open("AR1")
    pit.fill("AR1", {25: 20})
    right = cage.count({25: 970, 100: 500}, replaces=wrong, reason="Figures transposed")
    assert right.place_codes == "manager witness"
    assert (len(cage.positions()), cage.latest.outstanding, cage.latest.basis) == (
        2,
        usd({25: 30}),
        "counted",
    )
    assert pit.void(right).place_codes == "manager witness"
    assert len(cage.positions()) == 1
    assert verify().findings == []


def test_a_fill_moves_when_the_cashier_signs_and_tables_in_play_make_an_estimate(pit, cage):
    pit.open("AR1")
    pit.shift_count("AR1", AR1 | {25: 150})
    handed_over = pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")
    pit.sign(handed_over, "cashier", "401")
    only_asked_for = pit.fill("AR1", {25: 20}, sign=False)
    cage.count({25: 920, 100: 500})
    pit.finish(handed_over)
    pit.finish(only_asked_for)
    position = cage.latest
    assert (position.moved.fills, position.from_players) == (usd({25: -80}), {})
    assert (position.outstanding, position.basis) == (usd({25: 50}), "estimated")
    since = queries.moved_since(queries.counts_in(cage.currency).first(), cage.currency)
    assert since.net == usd({25: -20})


def test_a_slip_from_paper_falls_before_a_count_that_was_entered_first(pit, cage):
    pit.open("AR1")
    pit.at(14, 15)
    on_paper = Paper("P7", pit.now - timedelta(hours=1))
    cage.count({25: 920, 100: 500})
    pit.fill("AR1", {25: 80}, act=pit.act(paper=on_paper))
    assert (cage.latest.moved.fills, cage.latest.outstanding) == (usd({25: -80}), {})


def test_a_blind_closing_count_does_not_show_through_the_floats(pit, cage):
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", AR1 | {25: 173}, "101")
    cage.count(AT_DESK)
    assert (cage.latest.floats, cage.latest.basis) == (usd(IN_FLOATS), "estimated")


def test_floats_made_up_and_broken_up_move_chips_and_leave_none_outstanding(pit, cage):
    act = pit.house.act
    spare = setup.add_float(act, currency=cage.currency, par=faces({25: 100}))
    pit.house.add_table("AR9", par={25: 200})
    pit.open("AR9")
    pit.close("AR9", {25: 190})
    cage.count({25: 710, 100: 500})
    setup.change_float(act, float=spare, par=faces({25: 60}))
    cage.count({25: 750, 100: 500})
    setup.change_float(act, float=spare, active=False)
    cage.count({25: 810, 100: 500})
    cage.count({25: 810, 100: 500})
    found = [(p.moved.floats, p.from_players, p.outstanding) for p in reversed(cage.positions()[:4])]
    assert found == [
        (usd({25: -300}), usd({25: 10}), {}),
        (usd({25: 40}), {}, {}),
        (usd({25: 60}), {}, {}),
        ({}, {}, {}),
    ]


def test_chips_bought_and_destroyed_change_the_stock_and_the_desk_alike(pit, cage):
    cage.stock("bought", {25: 500})
    with pytest.raises(Invalid, match="reason"):
        cage.stock("destroyed", {100: 40})
    with pytest.raises(Invalid, match="more 100s than the house owns"):
        cage.stock("destroyed", {100: 661}, reason="Worn")
    destroyed = cage.stock("destroyed", {100: 40}, reason="Worn")
    assert destroyed.place_codes == "cashier manager surveillance"
    cage.count({25: 1500, 100: 460})
    assert (cage.latest.from_players, cage.latest.outstanding) == ({}, {})
    pit.void(destroyed)
    assert (cage.latest.from_players, cage.latest.outstanding) == (usd({100: -40}), usd({100: 40}))


def test_more_chips_than_the_house_owns_is_an_exception(pit, cage):
    assert pit.exceptions() == []
    cage.count({25: 900, 100: 503})
    (notice,) = pit.exceptions()
    assert "more USD chips than the house owns: 100 × 3." in notice.text


def test_a_count_needs_every_value_one_at_a_time_and_in_the_order_of_the_days(pit, cage):
    with pytest.raises(Invalid, match="Give a figure for the 500s"):
        operations.count_desk(pit.act("401"), currency=cage.currency, chips=faces(AT_DESK))
    with pytest.raises(Invalid, match="14 March 2026 or 13 March 2026"):
        cage.count(AT_DESK, date=DAY + timedelta(days=1))
    with pytest.raises(Invalid, match="Desk count 1 is for 14 March 2026"):
        cage.count(AT_DESK, date=DAY - timedelta(days=1))
    pit.at(15, 12, 10)
    cage.count(AT_DESK, date=DAY, sign=False)
    with pytest.raises(Refused, match="was first, with Desk count 2"):
        cage.count(AT_DESK)


def play_days(pit, cage, days, luck, desk, with_players):
    """Chips move at random, and the story keeps its own tally of the desk's and the players'."""
    for day in days:
        pit.at(day, 13)
        pit.start_day(DAY.replace(day=day))
        pit.open("AR1")
        filled, paid = 20 * luck.randint(1, 3), luck.randint(20, 60)
        pit.fill("AR1", {25: filled})
        pit.close("AR1", AR1 | {25: 200 + filled - paid})
        pit.put_to_bed("AR1")
        cashed = luck.randint(0, with_players + paid)
        desk, with_players = desk - paid + cashed, with_players + paid - cashed
        cage.count({25: desk, 100: 500})
        yield desk, with_players, cashed


def steps_to(read):
    """SQLite's own count of the work that it does, which no other load on the machine changes."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 10)
    try:
        read()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(steps)


@pytest.mark.slow
def test_each_day_is_right_by_itself_and_costs_the_same_as_history_grows(pit, cage):
    costs = []
    story = play_days(pit, cage, range(14, 22), Random(7), 1000, 0)
    for day, (_, with_players, cashed) in enumerate(story, 14):
        read = lambda day=day: cage.positions(since=DAY.replace(day=day), days=0)  # noqa: E731
        assert (read()[0].outstanding, read()[0].from_players) == (usd({25: with_players}), usd({25: cashed}))
        if connection.vendor == "sqlite":
            costs.append(steps_to(read))
    assert not costs or costs[-1] <= costs[2] * 1.02


def test_the_stock_before_the_counts_that_are_shown_is_taken_as_one_statement():
    def moment(entry):
        return Moment(datetime(2026, 3, entry, tzinfo=UTC), entry)

    kinds = {1: ("owned", 100), 2: ("bought", 20), 3: ("destroyed", 3), 5: ("bought", 400)}
    whole = Stock([(moment(entry), kind, {25: pieces}) for entry, (kind, pieces) in kinds.items()])
    short = whole.for_counts([moment(4), moment(6)])
    assert len(short.changes) == 2
    assert [short.at(moment(4)), short.at(moment(6))] == [{25: 117}, {25: 517}]
    assert short.between("bought", moment(4), moment(6)) == {25: 400}
