"""AR1 plays 1-25 with chips of 1, 5, 25, 100 and 500; BJ1 plays 5-200 with 2.50, 5, 25 and 100."""

from datetime import timedelta
from decimal import Decimal

import pytest

from casino.records import journal
from casino.records.operations import OperationContext
from office.setup.operations.floor import change_table
from tests.api.caller import Caller, signed_in
from tests.house import FOUNDED


@pytest.fixture
def check(house):
    client = Caller().client("201")

    def send(bets, status=200, table="AR1", **more):
        if isinstance(bets, dict):
            bets = [{"bet": bet, "stake": str(stake)} for bet, stake in bets.items()]
        response = client.post(
            "/api/v1/payout-checks/", {"table": table, "bets": bets, **more}, "application/json"
        )
        assert response.status_code == status, response.content
        return response.json()

    return send


def test_parts_come_in_the_order_of_paying_and_nothing_is_saved(check):
    anchor = journal.anchor()
    answer = check({"17": 2, "14/17": 3, "5": 4, "13-18": 1, "black": 10, "column 2": 5}, result="17")
    assert [(part["label"], part["amount"]) for part in answer["parts"]] == [
        ("Column 2", "10.00"),
        ("Black", "10.00"),
        ("Six line 13-18", "5.00"),
        ("Split 14/17", "51.00"),
        ("Straight 17", "70.00"),
        ("Straight 5", "-4.00"),
    ]
    assert [answer[key] for key in ("verdict", "paid", "net", "returned")] == [
        "settled",
        "146.00",
        "142.00",
        "167.00",
    ]
    assert answer["chips"]["pieces"] == {"100.00": 1, "25.00": 1, "5.00": 4, "1.00": 1}
    assert journal.anchor() == anchor


def test_a_complete_bet_is_given_in_stations_and_can_be_paid_part_in_colour(check):
    answer = check({"complete 17": 40}, result="17", colour_value="1", colour_available=92)
    assert answer["paid"] == "392.00"
    assert "12 stations" in answer["notes"][0]
    assert answer["chips"] == {"colour_pieces": 92, "pieces": {"100.00": 3}, "remainder": "0.00"}


def test_the_players_bets_on_one_position_share_its_maximum(check):
    answer = check({"26": 20, "jeu 0": 40}, result="26")
    assert (answer["paid"], answer["handed_back"]) == ("875.00", "5.00")


@pytest.mark.parametrize(
    ("recorded", "verdict", "slip"),
    [
        ("87", "correct", ""),
        ("104", "overpaid", "A split was paid twice."),
        ("90", "overpaid", "The stake was counted in with the winnings."),
        ("35", "underpaid", "Paid on the next number: 25 (beside 17 on the wheel)."),
        ("50", "underpaid", ""),
    ],
)
def test_a_wrong_amount_names_the_slip_that_gives_it(check, recorded, verdict, slip):
    answer = check({"17": 2, "14/17": 1, "25": 1}, result="17", recorded=recorded)
    assert (answer["verdict"], answer["slip"] or "") == (verdict, slip)
    assert Decimal(answer["difference"]) == int(recorded) - 87


def test_a_loss_can_be_checked_as_a_net_amount(check):
    hand = [{"stake": "10", "cards": "T 9"}]
    answer = check(hand, table="BJ1", dealer_cards="T 9", terms="net", recorded="-10")
    assert (answer["verdict"], answer["slip"]) == ("underpaid", "A stand-off was taken.")


def test_what_the_tables_chips_cannot_make_is_not_due(check):
    answer = check([{"stake": "7.50", "cards": "A K"}], table="BJ1", dealer_cards="7")
    assert (answer["paid"], answer["chips"]["remainder"]) == ("10.00", "0.00")


def test_irregular_play_has_no_amount_due(check):
    answer = check([{"stake": "10", "cards": "T 9"}], table="BJ1", dealer_cards="T 6", recorded="10")
    assert [answer[key] for key in ("verdict", "paid", "difference", "chips")] == [
        "irregular",
        None,
        None,
        None,
    ]


def test_an_earlier_round_is_checked_under_the_limits_of_its_time(house, check):
    later = OperationContext(house.staff["701"], now=FOUNDED + timedelta(days=9))
    change_table(later, table=house.tables["AR1"], maximum=Decimal(50))
    assert check({"17": 50}, result="17")["paid"] == "1750.00"
    assert check({"17": 50}, result="17", at="2026-01-06T20:00:00Z")["paid"] == "875.00"


@pytest.mark.parametrize(
    ("bets", "more", "field", "words"),
    [
        ({"17": 1, "3/4": 1}, {}, "bets", "Bet 2: “3/4” is not a bet"),
        ({"17": 1}, {"result": "37"}, "result", "not a number of this game"),
        ({"17": "0.001"}, {}, "bets", "more decimals"),
        ({"17": 1}, {"multipliers": "17x50"}, "multipliers", "takes no “multipliers”"),
        ({"17": 1}, {"recorded": "-1"}, "recorded", "negative"),
        ({"17": 1}, {"payed": "35"}, "payed", "no such field"),
        ({"17": 10**13, "18": 10**13}, {}, "bets", "largest amount"),
        ({"17": 1}, {"at": "0001-01-01T00:00:00"}, "at", "Check the year"),
        ([], {}, "bets", "1 to 200"),
        ([{"bet": "17", "stake": "1"}] * 201, {}, "bets", "200"),
    ],
)
def test_bad_input_is_refused_at_its_field(check, bets, more, field, words):
    assert words in check(bets, 400, **{"result": "17", **more})["errors"][field]


def test_a_table_of_another_game_has_no_check_and_no_link_to_one(house, check):
    table, client = house.add_table("PB1", "other"), signed_in("201")
    assert "does not have" in check({"17": 1}, 409, table="PB1", result="17")["detail"]
    assert b"/payouts/" not in client.get(f"/board/tables/{table.pk}/").content


def test_the_page_reads_amounts_as_the_house_writes_them(house):
    house.change(number_format="1.234,56")
    sent = {"bet": "17", "stake": "2,50", "result": "17", "recorded": "1.000"}
    html = signed_in("201").post(f"/payouts/{house.tables['AR1'].pk}/", sent).json()["html"]
    assert "Overpaid by 913" in html
