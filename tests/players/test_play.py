from decimal import Decimal

import pytest

from casino.records import journal
from casino.records.models import Revision
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tables.floor.queries.people import players_at_tables
from tables.players.operations import book, play
from tables.players.queries import activity
from tables.players.queries.play import rated_play
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk


def seated(pit):
    return {table.name: players_at_tables().get(table.pk) for table in pit.house.tables.values()}


@pytest.mark.both_databases
def test_a_rating_gives_the_result_and_the_theoretical_win(pit, desk, wong):
    pit.at(14, 14)
    desk.sit(wong, "AR1", chips_in=500)
    desk.buy(wong, "AR1", 2000)
    desk.buy(wong, "AR1", 1000, kind="plaques")
    pit.at(14, 16)
    desk.rate(wong, "AR1", chips_out=9000, average_bet=185)
    (rated,) = rated_play(DAY, DAY)
    # Two hours at 38 spins, and a single-zero wheel keeps 1 in 37: 185 × 76 ÷ 37.
    assert (rated.minutes, rated.rounds, rated.theoretical_win) == (120, 76, 380_00)
    assert (rated.bought, rated.result) == (3000_00, 5500_00)
    assert desk.plays()["Wong"].is_large
    assert "Large winners Wong USD +5,500.00 Large losers None" in visit("201", "/players/").text
    assert verify().findings == []


def test_counted_rounds_or_the_houses_own_pace_are_used_and_old_ratings_keep_theirs(pit, desk):
    first = desk.rate(ana := desk.add("A"), "AR1", average_bet=37, minutes=60)
    desk.rate(NewPlayer("B"), "AR1", average_bet=37, minutes=60, rounds=10)
    play.set_pace(pit.act("601"), game="roulette", rounds_an_hour=50)
    desk.rate(NewPlayer("C"), "AR1", average_bet=37, minutes=60)
    desk.rate(ana, "AR1", average_bet=74, replaces=first, reason="Two boxes")
    assert {name: p.theoretical_win for name, p in desk.plays().items()} == {"A": 7600, "B": 1000, "C": 5000}


def test_a_game_with_no_edge_says_so(pit, desk, wong):
    pit.house.add_table("T1", "other")
    pit.open("T1")
    desk.rate(wong, "T1", chips_out=0, average_bet=50, minutes=30)
    assert desk.plays()["Wong"].theoretical_win is None
    assert "The game on T1 has no known house edge." in visit("101", wong).text


def test_chips_out_that_nobody_saw_are_unknown_and_not_a_loss(desk, wong):
    desk.buy(wong, "AR1", 6000)
    desk.rate(wong, "AR1")
    assert (desk.plays()["Wong"].result, desk.plays()["Wong"].unsettled) == (None, 6000_00)
    desk.buy(wong, "BJ1", 1000)
    desk.rate(wong, "BJ1", chips_out=0)
    assert (desk.plays()["Wong"].result, desk.plays()["Wong"].unsettled) == (-1000_00, 6000_00)


def test_the_average_bet_is_weighted_by_time(desk, wong):
    desk.rate(wong, "AR1", average_bet=100, minutes=90)
    desk.rate(wong, "BJ1", average_bet=20, minutes=30)
    assert (desk.plays()["Wong"].average_bet, desk.plays()["Wong"].time) == (80_00, "2 h 00")


def test_two_tablets_cannot_rate_one_departure_twice(pit, desk, wong):
    pit.at(14, 13)
    desk.buy(wong, "AR1", 1000)
    pit.at(14, 14)
    first = desk.rate(wong, "AR1", chips_out=5000)
    for figures in ({}, {"minutes": 60}):
        with pytest.raises(Refused, match="has already rated Wong here, with Rating 1 at 14:00"):
            desk.rate(wong, "AR1", chips_out=5000, **figures)
    pit.void(first)
    assert seated(pit)["AR1"] == {wong.pk}
    desk.rate(wong, "AR1", chips_out=500)
    assert (desk.plays()["Wong"].result, desk.plays()["Wong"].minutes) == (-500_00, 60)


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({}, "was not noted at AR1, so give the minutes"),
        ({"minutes": 0}, "from 1 to 2,880 minutes"),
        ({"minutes": 5, "chips_out": -1}, "cannot be negative"),
        ({"minutes": 5, "average_bet": 0}, "leave it blank"),
        ({"minutes": 5, "rounds": 10**9}, "from 1 to 20,000 rounds"),
    ],
)
def test_a_bad_rating_is_refused_and_adds_nobody(desk, figures, message):
    before = journal.anchor()
    with pytest.raises(Invalid, match=message):
        desk.rate(NewPlayer("Lee"), "AR1", **figures)
    assert journal.anchor() == before


def test_a_player_is_at_a_table_from_a_buy_in_until_rated_struck_out_or_closed(pit, desk, wong):
    pit.at(14, 13)
    struck = desk.buy(wong, "AR1", 100)
    desk.buy(wong, "BJ1", 100)
    desk.sit(wong, "AR3")
    assert seated(pit) == {"AR1": {wong.pk}, "BJ1": {wong.pk}, "AR3": {wong.pk}, "AR2": None}
    pit.void(struck)
    desk.rate(wong, "BJ1")
    pit.at(14, 14)
    pit.close("AR3")
    pit.put_to_bed("AR3")
    pit.open("AR3")
    assert players_at_tables() == {}
    pit.at(14, 15)
    desk.rate(wong, "AR3", chips_out=0)
    assert rated_play(DAY, DAY)[-1].minutes == 60, "until the close"


def test_a_stay_before_a_close_is_not_settled_by_the_next_one(pit, desk, wong):
    desk.buy(wong, "AR1", 2000)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.at(14, 18)
    pit.open("AR1")
    desk.buy(wong, "AR1", 100)
    desk.rate(wong, "AR1", chips_out=300)
    assert (desk.plays()["Wong"].result, desk.plays()["Wong"].unsettled) == (200_00, 2000_00)
    with pytest.raises(Refused, match="already rated"):
        desk.rate(wong, "AR1", chips_out=300)


def test_someone_unseen_for_twelve_hours_has_gone(pit, desk, wong):
    desk.buy(wong, "AR1", 100)
    pit.at(15, 1)
    desk.buy(lee := desk.add("Lee"), "AR1", 100)
    assert seated(pit)["AR1"] == {lee.pk}


def test_a_stay_across_a_shift_count_has_its_result_in_the_shift_that_ends_it(pit, desk, wong):
    desk.buy(wong, "AR1", 6000, kind="plaques")
    pit.at(14, 22)
    pit.shift_count("AR1")
    desk.rate(wong, "AR1", chips_out=0)
    early, late = (
        activity.in_report([shift], as_of=journal.head().entry) for shift in pit.day().shifts.order_by("pk")
    )
    assert [(row.bought, row.result, row.unsettled) for row in early + late] == [
        (6000_00, None, 0),
        (0, -6000_00, 0),
    ]


@pytest.mark.both_databases
def test_a_finished_report_is_not_changed_by_merges_names_voids_or_thresholds(pit, desk, wong):
    lee, twin = desk.add("Lee"), desk.add("Twin")
    struck = desk.buy(wong, "AR1", 6000)
    desk.buy(lee, "AR1", 4000)
    desk.buy(twin, "BJ1", 7000)
    desk.merge(twin, lee)
    desk.cash_out(desk.add("Desk only"), 3000)
    entry = journal.head().entry
    before = activity.in_report(pit.day().shifts.all(), as_of=entry)
    assert [row.line for row in before] == [
        "Lee at AR1, BJ1: bought USD 11,000.00, no chips out noted. Flagged: USD 11,000.00 cash in.",
        "Wong at AR1: bought USD 6,000.00, no chips out noted. Logged: USD 6,000.00 cash in.",
        "Desk only at the cash desk. Logged: USD 3,000.00 cash out.",
    ]
    desk.unmerge(twin)
    desk.merge(lee, wong)
    book.change_player(pit.act(), player=lee, name="Li")
    desk.bar(wong)
    desk.rate(wong, "AR1", chips_out=1)
    pit.void(struck)
    desk.set_thresholds("USD", 1, Decimal(2), 3)
    assert [r.line for r in activity.in_report(pit.day().shifts.all(), as_of=entry)] == [
        r.line for r in before
    ]


def test_a_handover_has_its_own_pits_players_with_their_cash_in_the_whole_house(pit, desk, wong):
    pit.house.add_table("S1", pit=pit.house.add_pit("Salon"))
    pit.start_day(pit=pit.pit("Salon"))
    pit.open("S1")
    desk.buy(wong, "S1", 100)
    desk.buy(wong, "AR1", 10_000)
    desk.buy(desk.add("Lee"), "AR1", 6000)
    desk.buy(desk.add("Small"), "S1", 100)
    desk.buy(plaques := desk.add("Plaques"), "S1", 1000, kind="plaques")
    desk.cash_out(plaques, 12_000)
    assert [(row.bought, row.cash_note) for row in activity.for_handover(pit.pit("Salon"))] == [
        (1000_00, "Flagged: USD 12,000.00 cash out"),
        (100_00, "Flagged: USD 10,100.00 cash in"),
    ]


def test_a_rating_of_someone_who_was_never_there_leaves_no_seat_when_voided(pit, desk, wong):
    pit.void(desk.rate(wong, "AR1", chips_out=500, minutes=30))
    assert players_at_tables() == {}


def test_a_forgotten_buy_in_joins_the_players_only_stay_in_its_period(pit, desk, wong):
    period, lee = pit.table("AR1").period, desk.add("Lee")
    for hour, player in [(13, wong), (15, lee), (17, lee)]:
        pit.at(14, hour)
        desk.buy(player, "AR1", 1000)
        pit.at(14, hour + 1)
        desk.rate(player, "AR1", chips_out=6000)
    pit.at(14, 22)
    pit.shift_count("AR1")
    pit.at(14, 23)
    desk.buy(wong, "AR1", 100)
    desk.rate(wong, "AR1", chips_out=100)
    for player in (wong, lee):
        desk.buy(player, "AR1", 4000, period=period)
    found = {name: (each.result, each.unsettled) for name, each in desk.plays().items()}
    assert found == {"Wong": (1000_00, 0), "Lee": (10_000_00, 4000_00)}


@pytest.mark.parametrize("change", ["late", "void", "moved"])
def test_changing_a_buy_in_revises_the_later_shift_that_holds_its_rating(pit, change):
    pit.open("AR1")
    desk, period = Desk(pit), pit.table("AR1").period
    pit.at(14, 13)
    bought = desk.buy(wong := desk.add("Wong"), "AR1", 6000)
    pit.at(14, 22)
    pit.shift_count("AR1")
    rating = desk.rate(wong, "AR1", chips_out=0)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    if change == "late":
        desk.buy(wong, "AR1", 1000, period=period)
    elif change == "void":
        pit.void(bought, by="601")
    else:
        desk.buy(desk.add("Lee"), "AR1", 6000, replaces=bought, reason="It was Lee")
    assert rating.shift != bought.shift
    latest = Revision.objects.filter(shift=rating.shift).latest("number")
    lost = [row.result for row in activity.in_report([rating.shift], as_of=latest.entry)]
    assert lost == ([-7000_00] if change == "late" else [])


def test_a_correction_that_is_given_up_leaves_nobody_seated_by_it(pit, desk, wong):
    bought = desk.buy(wong, "AR1", 6000)
    pit.void(desk.buy(desk.add("Lee"), "AR1", 6000, replaces=bought, reason="It was Lee", sign=False))
    assert seated(pit)["AR1"] == {wong.pk}
