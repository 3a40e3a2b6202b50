from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest

from casino.records import journal
from casino.records.models import Status
from casino.records.operations import Paper
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from floats.tills.operations import deals
from tables.floor import operations as floor
from tables.floor.models import Phase, Table
from tables.players.queries import activity
from tables.players.queries.cash import reports_due
from tests.api.caller import Caller, signed_in
from tests.pages.posting import visit
from tests.pit import DAY, ZONE

NEXT_DAY = date(2026, 3, 15)


@pytest.mark.both_databases
def test_ten_thousand_at_three_tables_is_logged_and_one_more_is_flagged(desk, wong):
    for table, amount in (("AR1", 4000), ("BJ1", 3500), ("AR3", 2500)):
        desk.buy(wong, table, amount)
    assert desk.log() == {"Wong": (10_000, 0, False)}
    assert (desk.due(), desk.alerts("cash_flag")) == ([], [])
    desk.buy(wong, "AR3", 1)
    assert desk.log() == {"Wong": (10_001, 0, True)}
    assert desk.due() == [("Wong", DAY)]
    desk.buy(wong, "AR3", 100)
    (alert,) = desk.alerts("cash_flag")
    assert "Wong has USD 10,001.00 cash in" in alert.text


def test_the_log_starts_at_three_thousand_exactly(desk, wong):
    desk.buy(wong, "AR1", "2999.99")
    assert desk.log() == {}
    desk.buy(wong, "AR1", "0.01")
    assert desk.log() == {"Wong": (3000, 0, False)}


def test_in_and_out_are_neither_added_nor_set_against_each_other(desk, wong):
    desk.buy(wong, "AR1", 6000)
    desk.cash_out(wong, 6000)
    assert desk.log() == {"Wong": (6000, 6000, False)}
    desk.cash_out(wong, 4001, operation=deals.desk_buy_in)
    assert desk.log() == {"Wong": (10_001, 6000, True)}


def test_plaques_chips_and_cheques_are_not_cash(desk, wong):
    desk.sit(wong, "AR1", chips_in=15_000)
    desk.buy(wong, "AR1", 20_000, kind="plaques")
    desk.rate(wong, "AR1", chips_out=50_000)
    desk.cash_out(wong, 50_000, means="other")
    # A cheque that large is listed, beside no cash.
    assert (desk.log(), desk.due()) == ({"Wong": (0, 0, False)}, [])


def test_cash_before_and_after_the_cut_over_makes_two_days(pit, desk, wong):
    pit.at(15, 11, 59)
    desk.buy(wong, "AR1", 6000)
    pit.at(15, 12)
    after = desk.buy(wong, "AR1", 7000)
    assert after.shift.day.date == DAY, "the table itself has not moved on"
    assert desk.log(DAY) == {"Wong": (6000, 0, False)}
    assert desk.log(NEXT_DAY) == {"Wong": (7000, 0, False)}
    assert desk.due() == []


def test_a_paper_entry_counts_on_the_day_that_it_happened(pit, desk, wong):
    pit.at(15, 13)
    paper = Paper("7", datetime(2026, 3, 15, 2, tzinfo=ZONE))
    floor.click(pit.act(paper=paper), table=pit.table("AR1"), amount=Decimal(4000), player=wong)
    assert (desk.log(DAY), desk.log(NEXT_DAY)) == ({"Wong": (4000, 0, False)}, {})


@pytest.mark.both_databases
def test_a_cash_in_of_9500_corrected_to_10500_says_so_everywhere_and_is_flagged(pit, desk, wong):
    wrong = desk.buy(wong, "AR1", 9500)
    desk.rate(wong, "AR1", chips_out=0)
    pit.at(15, 14)
    right = desk.buy(wong, "AR1", 10_500, replaces=wrong, reason="A bundle was missed", sign=False)
    assert desk.log() == {"Wong": (9500, 0, False)}, "not until a manager and a witness have signed"
    pit.finish(right)

    assert (desk.log(DAY), desk.log(NEXT_DAY)) == ({"Wong": (10_500, 0, True)}, {})
    assert desk.due() == [("Wong", DAY)]
    assert len(desk.alerts("cash_flag")) == 1
    (row,) = activity.in_report(pit.day().shifts.all(), as_of=journal.head().entry)
    assert row.line == (
        "Wong at AR1: bought USD 10,500.00, lost USD 10,500.00. Flagged: USD 10,500.00 cash in."
    )
    assert [each.line for each in activity.for_handover(pit.pit())] == [row.line]
    for address in (f"/cash-log/?day={DAY}", f"/players/?day={DAY}"):
        text = visit("101", address).text
        assert ("10,500.00" in text, "9,500" in text) == (True, False)
    totals, _, forms = visit("101", wong).text.partition("Forms Form")
    assert ("10,500.00" in totals, "9,500" in totals, "9,500.00 Void" in forms) == (True, False, True)
    api = Caller()
    assert api.rows("101", "cash-log", day=DAY)[0]["cash_in"] == "10500.00"
    assert api.rows("101", "reports-due")[0]["cash_in"] == "10500.00"
    assert api.rows("101", "play", day=DAY)[0]["result"] == "-10500.00"
    file = api.client("101").get(f"/api/v1/cash-log.csv?day={DAY}").content.decode()
    assert (file.endswith("10500.00,,10500.00,0.00,yes,,,\r\n"), "9500" in file) == (True, False)
    assert verify().findings == []


def test_a_correction_can_name_the_player_or_another(desk, wong):
    first = desk.buy(None, "AR1", 11_000)
    second = desk.buy(wong, "AR1", 11_000, replaces=first, reason="Seen on the tape")
    assert desk.due() == [("Wong", DAY)]
    desk.buy(desk.add("Lee"), "AR1", 11_000, replaces=second, reason="It was Lee")
    assert (desk.log(), desk.due()) == ({"Lee": (11_000, 0, True)}, [("Lee", DAY)])


def test_a_correction_through_the_api_keeps_the_player_unless_told(desk, wong):
    wrong = desk.buy(wong, "AR1", 9500)
    right = Caller().post("101", "clicks", table="AR1", amount="10500", replaces=wrong.pk, reason="Missed")
    assert "by Wong" in right["summary"]


def test_only_an_entry_in_effect_at_that_table_is_corrected(pit, desk, wong):
    first = desk.buy(wong, "AR1", 100)
    with pytest.raises(Invalid, match="not a clicker entry of BJ1"):
        desk.buy(wong, "BJ1", 200, replaces=first, reason="Wrong")
    pit.void(first)
    with pytest.raises(Refused, match="nothing to correct"):
        desk.buy(wong, "AR1", 200, replaces=first, reason="Wrong")


def test_striking_out_or_correcting_lowers_the_flag(pit, desk, wong):
    pit.void(desk.buy(wong, "AR1", 11_000))
    paid = desk.cash_out(wong, 12_000)
    desk.cash_out(wong, 1200, replaces=paid, reason="One nought too many")
    assert (desk.log(), desk.due(), desk.due_flags()) == ({}, [], 0)
    assert [n.text.partition(",")[0] for n in desk.alerts("cash_flag_lowered")] == [
        "Wong is no longer flagged in USD for 14 March 2026"
    ] * 2


def test_a_report_is_due_until_filed_and_again_if_its_figures_change(pit, desk, wong):
    with pytest.raises(Refused, match="No report is due"):
        desk.file(wong, 0)
    desk.buy(wong, "AR1", 11_000)
    assert reports_due()[0].file_by == date(2026, 3, 29)
    desk.file(wong, 11_000)
    assert desk.due() == []
    with pytest.raises(Refused, match="already marked this as filed"):
        desk.file(wong, 11_000)
    desk.cash_out(wong, 500)
    assert desk.due() == [("Wong", DAY)]
    amended = desk.file(wong, 11_000, 500)
    assert desk.due() == []
    pit.void(amended)
    assert desk.due() == [("Wong", DAY)]


def test_each_currency_has_its_own_thresholds_and_earlier_days_keep_theirs(pit, desk, wong):
    desk.cash_out(wong, 24_000_000, "TZS")
    assert desk.log() == {"Wong": (0, 24_000_000, False)}
    pit.at(15, 13)
    desk.cash_out(wong, 21_000_000, "TZS")
    desk.buy(desk.add("Lee"), "AR1", 100)
    desk.set_thresholds("TZS", 7_000_000, 20_000_000)
    assert desk.due() == [("Wong", NEXT_DAY)]
    assert desk.log(NEXT_DAY) == {"Wong": (0, 21_000_000, True)}
    with pytest.raises(Invalid, match="cannot be below"):
        desk.set_thresholds("USD", 3000, 2000)


def test_the_cash_desk_pays_before_any_day_has_begun(pit):
    usd = pit.house.currencies["USD"]
    paid = Caller().post("401", "cash-outs", player={"card": "9"}, currency=usd.code, amount="50")
    assert paid["status"] == Status.IN_EFFECT


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_the_reports_due_match_a_plain_count_whatever_is_voided_merged_and_parted(pit, desk, seed):
    luck, entries = Random(seed), [desk.add(f"P{n}") for n in range(5)]
    into, sums = {}, {}

    def main(player):
        return main(into[player]) if player in into else player

    for _ in range(45):
        one, other = luck.sample(entries, 2)
        step, amount = luck.random(), luck.choice([2500, 5000, 7500])
        if step < 0.3:
            sums[desk.buy(one, "AR1", amount)] = (one, "in", amount)
        elif step < 0.45:
            sums[desk.cash_out(one, amount)] = (one, "out", amount)
        elif step < 0.65 and sums:
            pit.void(struck := luck.choice(list(sums)))
            del sums[struck]
        elif step < 0.85 and main(one) != main(other):
            desk.merge(one, other)
            into[main(one)] = main(other)
        elif into:
            desk.unmerge(parted := luck.choice(list(into)))
            del into[parted]
        totals = {}
        for player, way, cash_sum in sums.values():
            totals[main(player).name, way] = totals.get((main(player).name, way), 0) + cash_sum
        expected = {name for (name, _), total in totals.items() if total > 10_000}
        assert {name for name, _ in desk.due()} == expected
        assert desk.due_flags() == len(expected)
    assert verify().findings == []


def days_later(pit, days):
    for table in Table.objects.filter(phase=Phase.OPEN):
        pit.close(table.name)
        pit.put_to_bed(table.name)
    pit.now += DAY + timedelta(days=days) - pit.now.date()
    pit.start_day(DAY + timedelta(days=days), by="701")
    pit.open("AR1")
    return DAY + timedelta(days=days)


@pytest.mark.parametrize("at_the_table", [100, 10_001])
def test_a_cashiers_page_of_a_player_does_not_show_whether_a_report_is_due(pit, desk, wong, at_the_table):
    desk.buy(wong, "AR1", at_the_table)
    desk.cash_out(wong, 4000)
    later = days_later(pit, 95)
    desk.cash_out(wong, 50)
    recent, whole = (signed_in("401").get(wong.get_absolute_url(), asked) for asked in ({}, {"since": DAY}))
    assert [line.row.day for line in recent.context["cash"]] == [later]
    assert f'href="?since={DAY}"' in recent.text
    assert [line.row.day for line in whole.context["cash"]] == [later, DAY]


@pytest.mark.parametrize("route", ["play", "cash-log"])
@pytest.mark.parametrize("end", ["since", "until"])
def test_a_run_of_days_is_refused_without_a_player(pit, route, end):
    assert end in Caller().client("701").get(f"/api/v1/{route}/", {end: DAY}).json()["errors"]


def days_by_page(by, route, player, **asked):
    pages = Caller().pages(by, route, player=player.pk, **asked)
    return [[date.fromisoformat(row["day"]) for row in page] for page in pages]


@pytest.mark.parametrize("route", ["play", "cash-log"])
def test_the_api_gives_a_players_days_ninety_at_a_time_from_their_last_visit(pit, desk, wong, route):
    desk.buy(wong, "AR1", 100)
    for days in (200, 201, 290):
        days_later(pit, days)
        desk.buy(wong, "AR1", 100)
    days_later(pit, 500)
    first, second, third, last = (DAY + timedelta(days=days) for days in (0, 200, 201, 290))
    assert days_by_page("701", route, wong) == [[last, third], [second], [first]]
    assert days_by_page("701", route, wong, since=first) == [[last, third, second, first]]
    assert days_by_page("701", route, wong, since=second, until=third) == [[third, second]]
    assert days_by_page("701", route, wong, day=second) == [[second]]
    assert "until" in Caller().get("701", route, 400, player=wong.pk, since=last, until=first)["errors"]


def test_a_cashiers_pages_of_cash_do_not_show_when_a_player_bought_at_a_table(pit, desk, wong):
    desk.buy(wong, "AR1", 100)
    later = days_later(pit, 95)
    desk.cash_out(wong, 50)
    assert days_by_page("401", "cash-log", wong) == [[later]]
    assert days_by_page("701", "cash-log", wong) == [[later], [DAY]]


def test_a_players_page_has_ninety_days_and_any_report_that_is_due(pit, desk, wong):
    desk.buy(wong, "AR1", 10_001)
    later = days_later(pit, 90)
    desk.buy(wong, "AR1", 100)
    page = signed_in("701").get(wong.get_absolute_url()).context
    assert [each.bought for each in page["totals"]] == [100_00]
    assert [(line.row.day, line.row.is_due) for line in page["cash"]] == [(later, False), (DAY, True)]
