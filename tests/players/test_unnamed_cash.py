"""Cash that nobody is named for, and cash that the desk pays under other forms."""

import pytest

from casino.records import journal
from casino.records.players import NewPlayer
from casino.records.verification import verify
from casino.refusals import Refused
from tables.colours.operations import debts
from tables.players.queries import activity
from tests.api.caller import Caller
from tests.colours.wheel import Wheel
from tests.disputes.desk import Desk as Disputes
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk

NOBODY = "Nobody named"
NAMING = ("/do/click/", "/do/dispute-note/", "/do/name-payee/")


def naming_link(number="101"):
    return next(link for link in visit(number, "/cash-log/").links if link.startswith(NAMING))


@pytest.fixture
def salon(pit):
    """A wheel whose colours can be marked at 100."""
    pit.house.add_table("VIP", limits=(1, 100))
    pit.open("VIP")
    return Wheel(pit, "VIP")


@pytest.mark.both_databases
def test_fifteen_thousand_with_nobody_named_alerts_and_is_due_until_a_player_is_named(pit, desk, wong):
    click = desk.buy(None, "AR1", 15_000)
    (alert,) = desk.alerts("unnamed_cash")
    assert "USD 15,000.00 cash in at AR1" in alert.text
    assert alert.addressees >= {"pit_boss", "duty_manager"}
    assert (desk.log(), desk.due(), desk.due_flags()) == ({NOBODY: (15_000, 0, True)}, [(NOBODY, DAY)], 1)
    (row,) = Caller().rows("101", "reports-due")
    assert (row["unnamed"], row["cash_in"], row["records"]) == (True, "15000.00", [click.pk])
    assert NOBODY in Caller().client("101").get(f"/api/v1/cash-log.csv?day={DAY}").content.decode()
    assert [each.line for each in activity.for_handover(pit.pit())] == [
        "Nobody named at AR1. Flagged: USD 15,000.00 cash in."
    ]

    visit("101", naming_link()).send(player=wong.pk, reason="Seen on the tape")
    assert desk.due() == [(NOBODY, DAY)], "not until a manager and a witness have signed"
    pit.finish(click.replacements.get())
    assert (desk.log(), desk.due(), desk.due_flags()) == ({"Wong": (15_000, 0, True)}, [("Wong", DAY)], 1)
    assert [len(desk.alerts(kind)) for kind in ("unnamed_cash", "cash_flag", "cash_flag_lowered")] == [
        1,
        0,
        0,
    ]
    assert verify().findings == []


def test_flagged_cash_with_nobody_named_is_in_the_days_report_and_the_message_book(desk):
    desk.buy(None, "AR1", 15_000)
    report = Caller().get("601", f"days/{DAY}/report")
    assert [(row["player"], row["name"], row["flagged"]) for row in report["players"]] == [
        (None, NOBODY, True)
    ]
    for address in (f"/days/{DAY}/", "/messages/"):
        assert "Flagged: USD 15,000.00 cash in" in visit("601", address).text


def test_unnamed_sums_are_logged_one_by_one_and_never_added(desk):
    for amount, kind in (("2999.99", "cash"), (3000, "cash"), (10_000, "cash"), (20_000, "plaques")):
        desk.buy(None, "AR1", amount, kind=kind)
    rows = Caller().rows("101", "cash-log", day=DAY)
    assert [(row["cash_in"], row["flagged"]) for row in rows] == [("10000.00", False), ("3000.00", False)]
    assert (desk.due(), desk.alerts("unnamed_cash")) == ([], [])


def test_a_corrected_click_is_the_same_cash_and_striking_it_out_tells_the_managers(pit, desk):
    first = desk.buy(None, "AR1", 15_000)
    pit.at(15, 14)
    second = desk.buy(None, "AR1", 16_000, replaces=first, reason="A bundle was missed")
    assert (desk.log(), desk.due()) == ({NOBODY: (16_000, 0, True)}, [(NOBODY, DAY)])
    assert (len(desk.alerts("unnamed_cash")), desk.alerts("cash_flag_lowered")) == (1, [])
    pit.void(second)
    assert (desk.due(), desk.due_flags(), len(desk.alerts("cash_flag_lowered"))) == ([], 0, 1)


def test_a_corrected_buy_in_by_a_barred_player_alerts_nobody_again(pit, desk, wong):
    first = desk.buy(desk.bar(wong), "AR1", 100)
    pit.at(15, 14)
    desk.buy(wong, "AR1", 200, replaces=first, reason="Two notes")
    assert len(desk.alerts("barred_player")) == 2, "one for the pit, one for surveillance"


def test_a_lower_threshold_flags_the_days_unnamed_cash(desk):
    desk.buy(None, "AR1", 2500)
    desk.set_thresholds("USD", 1000, 2000)
    assert (desk.due(), len(desk.alerts("unnamed_cash"))) == ([(NOBODY, DAY)], 1)


def test_a_cashier_sees_no_unnamed_cash_from_the_clicker(desk):
    desk.buy(None, "AR1", 15_000)
    assert "15,000" not in visit("401", f"/cash-log/?day={DAY}").text
    assert Caller().rows("401", "cash-log", day=DAY) == []


def test_a_dispute_paid_at_the_desk_to_nobody_named_is_due_until_it_is_written_up(pit, desk, wong):
    disputes = Disputes(pit)
    pit.finish(disputes.decide(disputes.open(), payment=11_000, paid_at="cash_desk"))
    assert (desk.log(), desk.due()) == ({NOBODY: (0, 11_000, True)}, [(NOBODY, DAY)])
    visit("101", naming_link()).send(player=wong.pk)
    assert (desk.log(), desk.due()) == ({"Wong": (0, 11_000, True)}, [("Wong", DAY)])
    assert desk.alerts("cash_flag_lowered") == []


@pytest.mark.both_databases
def test_twelve_thousand_of_colours_redeemed_at_the_desk_is_the_players_cash_out(pit, salon):
    desk = Desk(pit)
    salon.leave_short("red", 100, 121, player=NewPlayer("Wong"), proved=True)
    salon.redeem(1, "table")
    paid = salon.redeem(120, "desk")
    assert (desk.log(), desk.due()) == ({"Wong": (0, 12_000, True)}, [("Wong", DAY)])
    assert "Colour return 2, by Joyce Massawe (401)" in visit("401", f"/cash-log/?day={DAY}").text
    pit.void(paid)
    assert (desk.log(), desk.due()) == ({}, [])
    assert verify().findings == []


def test_colours_are_paid_to_whoever_brings_them(pit, salon):
    salon.leave_short("red", 100, 120, player=NewPlayer("Wong"), proved=True)
    salon.redeem(40, "desk", player=NewPlayer("Lee"))
    assert Desk(pit).log() == {"Lee": (0, 4000, False)}


def test_colours_paid_to_nobody_named_can_be_put_down_to_a_player(pit, salon):
    desk = Desk(pit)
    salon.leave_short("red", 100, 121, proved=True)
    at_the_table, _ = salon.redeem(1, "table"), salon.redeem(120, "desk")
    assert desk.due() == [(NOBODY, DAY)]
    before, wong = journal.head().entry, desk.add("Wong")
    visit("101", naming_link()).send(player=wong.pk)
    assert (desk.log(), desk.due()) == ({"Wong": (0, 12_000, True)}, [("Wong", DAY)])
    assert [row.person.name for row in activity.in_report([pit.pit().shift], as_of=before)] == [NOBODY]
    with pytest.raises(Refused, match="paid at the cash desk"):
        debts.name_payee(pit.act(), record=at_the_table, player=wong)
