"""A player's stay is rated rightly whatever the clock says, and whenever its paper is entered."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from casino.records import journal
from casino.records.models import Revision, Status
from casino.records.operations import Paper
from casino.records.verification import verify
from casino.refusals import Refused
from floats.tills.operations import deals
from tables.floor.queries.people import players_at_tables, taken_seats
from tables.players.operations import play
from tables.players.queries import activity
from tables.players.queries.play import rated_play
from tests.pages.posting import by, visit
from tests.pit import DAY, ZONE
from tests.players.desk import Desk

NEXT = date(2026, 3, 15)


def paper(pit, hour, minute=0, by="101"):
    return pit.act(by, paper=Paper(str(next(pit.numbers)), datetime(2026, 3, 14, hour, minute, tzinfo=ZONE)))


def rate_from_paper(pit, player, hour, chips_out, **more):
    table = pit.table("AR1")
    return play.rate(paper(pit, hour), table=table, player=player, chips_out=Decimal(chips_out), **more)


def results():
    return [each.result // 100 for each in rated_play(DAY, NEXT)]


def take_back_links():
    return [link for link in visit("201", "/players/").links if "/do/void/" in link]


@pytest.mark.both_databases
def test_a_player_who_sat_down_twice_is_put_right_by_a_link(pit, desk, wong):
    for _ in range(2):
        desk.sit(wong, "AR1", chips_in=500)
    assert taken_seats().get().chips_in == 1000_00
    visit("201", take_back_links()[-1]).send(by("201"), reason="Tapped twice")
    assert (taken_seats().get().chips_in, len(take_back_links())) == (500_00, 1)
    link = take_back_links()[0]
    desk.rate(wong, "AR1", chips_out=700)
    assert results() == [200]
    assert "Correct the chips brought on Rating 1" in visit("201", link).send(by("201"), reason="No").text
    assert verify().findings == []


def test_taking_back_the_only_sign_of_a_player_unseats_them(desk, wong):
    desk.sit(wong, "AR1")
    desk.sit(lee := desk.add("Lee"), "AR1", chips_in=100)
    desk.buy(lee, "AR1", 50)
    for link in take_back_links():
        visit("201", link).send(by("201"), reason="Another table")
    assert [(seat.player, seat.chips_in) for seat in taken_seats()] == [(lee, None)]


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("minutes", [{}, {"minutes": 20}])
def test_the_clock_steps_back_ten_minutes_after_a_700_buy_in(pit, desk, wong, minutes, closed):
    pit.at(14, 14)
    desk.buy(wong, "AR1", 700)
    pit.at(14, 13, 50)
    if closed:
        pit.close("AR1")
    desk.rate(wong, "AR1", chips_out=0, **minutes)
    assert (results(), desk.plays()["Wong"].unsettled, players_at_tables()) == ([-700], 0, {})
    pit.at(14, 13, 40)
    with pytest.raises(Refused, match="already rated"):
        desk.rate(wong, "AR1", chips_out=0, minutes=20)


def test_a_buy_in_after_a_rating_begins_a_new_stay_though_the_clock_went_back(pit, desk, wong):
    pit.at(14, 13)
    desk.buy(wong, "AR1", 100)
    pit.at(14, 14)
    desk.rate(wong, "AR1", chips_out=300)
    pit.at(14, 13, 50)
    desk.buy(wong, "AR1", 700)
    desk.rate(wong, "AR1", chips_out=0)
    assert results() == [200, -700]


def test_of_two_stays_ended_by_a_close_the_later_in_the_journal_is_rated(pit, desk, wong):
    for minute, amount in ((30, 100), (20, 700)):
        pit.at(14, 14, minute)
        desk.buy(wong, "AR1", amount)
        pit.close("AR1")
        pit.put_to_bed("AR1")
        pit.open("AR1")
    pit.at(14, 14, 40)
    desk.rate(wong, "AR1", chips_out=0)
    assert (results(), desk.plays()["Wong"].unsettled) == ([-700], 100_00)


@pytest.mark.both_databases
def test_a_rating_from_paper_counts_in_its_own_shift(pit, desk, wong):
    pit.at(14, 19)
    bought = desk.buy(wong, "AR1", 6000)
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(14, 23)
    rating = rate_from_paper(pit, wong, 21, 0)
    assert (rating.shift.name, rating.period, rating.status) == ("Early", bought.period, Status.IN_EFFECT)
    shifts, now = pit.day().shifts.order_by("pk"), journal.head().entry
    reported = [[(r.result, r.minutes) for r in activity.in_report([shift], as_of=now)] for shift in shifts]
    assert reported == [[(-6000_00, 120)], []]


@pytest.fixture
def next_day(pit):
    """Wong bought 6,000 on the 14th and was not rated. That day is signed off, and the next has begun."""
    pit.open("AR1")
    pit.at(14, 19)
    Desk(pit).buy(wong := Desk(pit).add("Wong"), "AR1", 6000)
    pit.at(14, 23)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    pit.at(15, 20)
    pit.start_day(NEXT)
    return wong


def test_into_a_day_that_is_signed_off_it_takes_a_manager_and_revises_the_report(pit, next_day):
    rating = rate_from_paper(pit, next_day, 21, 0)
    assert (rating.shift.day.date, rating.place_codes, results()) == (DAY, "manager", [])
    with pytest.raises(Refused, match="was first"):
        rate_from_paper(pit, next_day, 21, 0)
    pit.finish(rating)
    (rated,) = rated_play(DAY, DAY)
    assert (rated.result, rated.minutes) == (-6000_00, 120)
    assert Revision.objects.filter(shift=rating.shift).latest("number").cause == rating


@pytest.mark.parametrize(("deal", "logged"), [(deals.cash_out, (0, 4000)), (deals.desk_buy_in, (4000, 0))])
def test_a_desk_deal_from_paper_is_in_its_own_shift_and_day(pit, next_day, deal, logged):
    given = {"player": next_day, "currency": pit.house.currencies["USD"], "amount": Decimal(4000)}
    record = pit.finish(deal(paper(pit, 21, by="401"), **given))
    assert (record.shift.day.date, record.shift.name) == (DAY, "Early")
    assert Desk(pit).log(DAY) == {"Wong": (6000 + logged[0], logged[1], False)}
    assert Desk(pit).log(NEXT) == {}


def test_a_buy_in_from_paper_joins_the_stay_that_it_began(pit, desk, wong):
    pit.at(14, 15)
    desk.buy(wong, "AR1", 100)
    pit.at(14, 16)
    desk.rate(wong, "AR1", chips_out=0)
    desk.buy(wong, "AR1", 700, act=paper(pit, 14, 30))
    assert (results(), players_at_tables()) == ([-800], {})


@pytest.mark.parametrize("rated_first", [False, True])
def test_a_rating_from_paper_leaves_out_what_was_bought_after_it(pit, desk, wong, rated_first):
    pit.at(14, 14)
    desk.sit(wong, "AR1", chips_in=100)
    desk.buy(wong, "AR1", 4000)
    pit.at(14, 18)
    desk.buy(wong, "AR1", 7000)
    pit.at(14, 19)
    if rated_first:
        desk.rate(wong, "AR1", chips_out=0)
    rate_from_paper(pit, wong, 15, 5000)
    if not rated_first:
        desk.rate(wong, "AR1", chips_out=0)
    assert sum(results()) == -6100
    assert sorted(each.bought for each in rated_play(DAY, DAY)) == [4000_00, 7000_00]
    assert (desk.log(), len(desk.alerts("cash_flag"))) == ({"Wong": (11_000, 0, True)}, 1)
    assert (desk.alerts("cash_flag_lowered"), players_at_tables(), verify().findings) == ([], {}, [])


def test_paper_buy_ins_and_ratings_give_the_same_results_in_either_order(pit, desk, wong):
    pit.at(14, 22)
    pit.shift_count("AR1")
    for hour, amount in ((16, 300), (13, 100), (14, 200)):
        desk.buy(wong, "AR1", amount, act=paper(pit, hour))
    for hour, chips_out in ((15, 1000), (17, 0)):
        rate_from_paper(pit, wong, hour, chips_out)
    assert [(each.result, each.minutes) for each in rated_play(DAY, DAY)] == [
        (700_00, 120),
        (-300_00, 60),
    ]


@pytest.mark.both_databases
def test_what_a_late_shift_count_moves_is_the_same_cash_and_the_same_stay(pit, desk, wong):
    pit.at(14, 22)
    pit.hand_over()
    pit.at(14, 23)
    desk.sit(desk.bar(wong), "AR1", chips_in=100)
    desk.buy(wong, "AR1", 11_000)
    unnamed = desk.buy(None, "AR1", 15_000)
    desk.rate(wong, "AR1", chips_out=0)
    pit.at(15, 13)
    pit.shift_count("AR1", act=paper(pit, 22, 30))

    assert unnamed.replacements.get().shift.name == "Late"
    assert desk.log() == {"Nobody named": (15_000, 0, True), "Wong": (11_000, 0, True)}
    assert (len(desk.due()), results()) == (2, [-11_100])
    shifts, now = pit.day().shifts.order_by("pk"), journal.head().entry
    assert [[r.result for r in activity.in_report([each], as_of=now)] for each in shifts] == [
        [],
        [-11_100_00, None],
    ]
    desk.buy(desk.add("Lee"), "AR1", 15_000, replaces=unnamed.replacements.get(), reason="It was Lee")
    assert sorted(desk.due()) == [("Lee", DAY), ("Wong", DAY)]
    kinds = ("unnamed_cash", "cash_flag", "cash_flag_lowered", "barred_player")
    assert ([len(desk.alerts(kind)) for kind in kinds], verify().findings) == ([1, 1, 0, 2], [])
