"""A house game changes from a gaming day. AR1 plays it, and is open on 14 March. The cut-over is at noon."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from casino.records.verification import verify
from casino.refusals import Invalid
from casino.web import pdf
from office.setup.operations.floor import change_table
from office.setup.operations.games import change_game, copy_game
from tables.payouts.queries import RulesHistory, rules_at
from tests.api.caller import Caller, signed_in
from tests.audit.desk import Desk
from tests.pages.posting import visit
from tests.pit import ZONE


def march(day, hour=None, minute=0):
    return date(2026, 3, day) if hour is None else datetime(2026, 3, day, hour, minute, tzinfo=ZONE)


@pytest.fixture
def change(pit, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: pit.now)
    salon = copy_game(pit.house.act, based_on="roulette", name="salon", currency=pit.house.currencies["USD"])
    change_table(pit.house.act, table=pit.table("AR1"), rules="salon")
    pit.open("AR1")
    return lambda **given: change_game(pit.act("701"), game=salon, **given)


def straight(pit, moment=None, table="AR1"):
    rules = rules_at(pit.table(table), moment)
    assert moment is None or RulesHistory().at(pit.table(table), moment).row == rules.row
    return rules.game.straight


def roll_into_the_15th(pit, hour, minute, also=None):
    pit.at(14, 22)
    pit.hand_over()
    for table in filter(None, ("AR1", also)):
        pit.shift_count(table)
    pit.at(15, hour, minute)
    pit.hand_over()
    assert straight(pit) == 35
    pit.shift_count("AR1")


def close(pit):
    pit.close("AR1")
    pit.put_to_bed("AR1")


def test_a_change_leaves_a_table_in_play_alone_until_its_next_gaming_day(pit, change):
    seen = rules_at(pit.table("AR1")).row
    change(straight=34)
    assert (straight(pit), rules_at(pit.table("AR1")).row) == (35, seen)
    pit.at(15, 4)
    close(pit)
    assert straight(pit) == 35
    pit.at(15, 12)
    assert [straight(pit, at) for at in (None, march(14, 20), march(15, 12))] == [34, 35, 34]
    assert verify().findings == []


@pytest.mark.both_databases
@pytest.mark.parametrize("hour", [11, 12])
def test_the_count_that_rolls_the_table_brings_the_change_and_not_the_clock(pit, change, hour):
    change(straight=34)
    roll_into_the_15th(pit, hour, 30)
    assert [straight(pit, at) for at in (None, march(15, hour, 20), march(15, hour, 40))] == [34, 35, 34]


def test_a_log_with_dates_alone_is_held_against_each_gaming_days_rules(pit, change):
    change(straight=34)
    roll_into_the_15th(pit, 11, 30)
    rows = ("AR1,2026-03-14,17,1,17,35", "AR1,2026-03-15,17,1,17,34")
    log = Desk(pit).audit(*rows, header="table,date,bet,stake,result,net")
    assert (log.counts["correct"], log.notes) == (2, [])


def test_with_no_table_in_play_or_from_today_it_holds_at_once_but_never_backwards(pit, change):
    pit.at(14, 15)
    change(straight=34, from_day=march(14))
    assert (straight(pit), straight(pit, march(14, 14))) == (34, 35)
    close(pit)
    change(straight=33)
    assert straight(pit) == 33


@pytest.mark.parametrize(("day", "words"), [(march(13), "14 March 2026 or later"), (date.max, "a year")])
def test_a_day_that_is_over_or_far_off_is_refused(change, day, words):
    with pytest.raises(Invalid, match=words):
        change(straight=34, from_day=day)


def test_a_waiting_change_outlasts_new_limits_and_reaches_a_table_that_takes_up_the_game(pit, change):
    change(straight=34, from_day=march(20))
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    pit.house.add_table("AR3", rules="salon")
    close(pit)
    for table in ("AR1", "AR3"):
        assert [straight(pit, at, table) for at in (None, march(20, 11), march(20, 12))] == [35, 35, 34]
    assert rules_at(pit.table("AR1"), march(20, 12)).row.maximum == 50_00


def test_a_table_that_gives_up_the_game_never_gets_its_waiting_change(pit, change):
    change(straight=34)
    change_table(pit.act("701"), table=pit.table("AR1"), rules="roulette")
    close(pit)
    assert straight(pit, march(16, 12)) == 35


def test_a_waiting_change_can_be_added_to_put_off_and_undone(pit, change):
    close(pit)
    change(straight=34, from_day=march(16))
    change(split=16)
    assert [rules_at(pit.table("AR1"), march(day, 13)).game.split for day in (15, 16)] == [17, 16]
    change(from_day=march(18))
    assert [straight(pit, march(day, 13)) for day in (16, 17, 18)] == [35, 35, 34]
    change(straight=35, split=17)
    assert straight(pit, march(18, 13)) == 35
    assert Caller().rows("301", "table-rules", upcoming="true") == []
    change(straight=33)
    assert straight(pit) == 33


@pytest.mark.slow
def test_the_new_sign_prints_beforehand_and_is_reached_from_the_games(pit, change, monkeypatch):
    monkeypatch.setattr(pdf, "_has_pango", [False])
    api, client, table = Caller(), signed_in("701"), pit.table("AR1")
    change(straight=34, from_day=march(20))
    assert [row["game"]["straight"] for row in api.rows("301", "table-rules", table="AR1")] == [35, 35]
    [coming] = api.rows("301", "table-rules", upcoming="true")
    assert (coming["from_day"], datetime.fromisoformat(coming["since"])) == ("2026-03-20", march(20, 12))
    address = f"/payouts/{table.pk}/rules/pdf/?rules={coming['id']}"
    assert address in client.get("/setup/games/").text
    assert address in client.get(f"/payouts/{table.pk}/rules/").text
    sign = client.get(address).text
    assert "34 to 1" in sign
    assert "from the gaming day of 20 March 2026" in sign
    assert "35 to 1" in client.get(f"/payouts/{table.pk}/rules/pdf/").text


def test_a_program_may_name_the_day_or_leave_it_out(pit, change):
    api = Caller()
    for given, day in (({}, "2026-03-15"), ({"from_day": "2026-03-20"}, "2026-03-20")):
        changed = api.post("701", "setup/game-changes", game="salon", straight=34, **given)
        assert (changed["game"]["straight"], changed["from_day"]) == (34, day)
    bets = [{"bet": "17", "stake": "1"}]
    assert (
        api.post("201", "payout-checks", table="AR1", bets=bets, result="17", status=200)["paid"] == "35.00"
    )


def test_the_page_proposes_the_next_day_and_keeps_what_was_typed_when_it_refuses_one(pit, change):
    page = visit("701", "/do/change-game/?game=salon")
    assert (page["from_day"], page["smallest_chip"]) == ("2026-03-15", "")
    refused = page.send(straight="34", from_day="2026-03-13")
    assert (refused["straight"], "Choose 14 March 2026 or later" in refused.text) == ("34", True)
    assert "salon changes from the gaming day of 15 March 2026" in refused.send(from_day="2026-03-15").text
    assert straight(pit) == 35


def test_each_table_takes_a_change_when_it_reaches_the_day_itself(pit, change):
    pit.house.add_table("AR3", rules="salon")
    pit.open("AR3")
    change(straight=34)
    roll_into_the_15th(pit, 12, 30, also="AR3")
    change(straight=33)
    assert (straight(pit), straight(pit, table="AR3")) == (34, 35)
    pit.shift_count("AR3")
    assert straight(pit, table="AR3") == 34


def test_a_table_that_opens_late_into_the_day_before_plays_that_days_rules(pit, change):
    pit.house.add_table("AR3", rules="salon")
    change(straight=34)
    pit.at(15, 13)
    pit.open("AR3")
    assert straight(pit, table="AR3") == 35


def test_odds_that_were_never_confirmed_are_not_played_while_the_first_change_waits(pit, change):
    own = copy_game(
        pit.act("701"), based_on="caribbean-stud", name="own", currency=pit.house.currencies["USD"]
    )
    change_game(pit.act("701"), game=own, royal_flush=200, from_day=march(20))
    assert rules_at(pit.house.add_table("CS1", "caribbean-stud", rules="own")).game.royal_flush == 200
