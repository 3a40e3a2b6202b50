"""A payout is made in the table's own chips. AR1 has 1, 5, 25, 100 and 500; BJ1 has 2.50, 5, 25 and 100."""

import random
from datetime import timedelta
from decimal import Decimal
from functools import cache

import pytest

from casino.records.operations import OperationContext
from casino.records.verification import verify
from casino.rules import games, roulette
from office.setup.operations.chips import add_denomination, change_float
from office.setup.operations.floor import add_table, change_table
from office.setup.operations.games import change_game, confirm_pay_table, copy_game
from tables.payouts import rounds
from tables.payouts.models import TableRules
from tables.payouts.queries import payout_errors, rules_at
from tables.payouts.rounds import Bet, Round
from tests.api.caller import Caller, signed_in, signer
from tests.audit.desk import Desk as AuditDesk
from tests.disputes.desk import Desk as DisputeDesk
from tests.house import FOUNDED
from tests.pit import faces

every_bet = cache(roulette.every_bet)
WITH_ONES = {1: 100, "2.50": 80, 5: 200, 25: 160}
VOISINS = {"table": "AR1", "bets": [{"bet": "voisins", "stake": "50"}], "result": "4", "recorded": "85"}


def blackjack(table="BJ1", **more):
    """On 12.50, which is 18.75 at 3 to 2."""
    played = {"bets": [{"stake": "12.50", "cards": "A K"}], "dealer_cards": "7"}
    return Caller().post("201", "payout-checks", table=table, **played, **more, status=200)


def test_an_announced_bets_pieces_are_whole_chips_and_no_error_is_saved(pit):
    pit.open("AR1")
    answer = Caller().post("201", "payout-checks", **VOISINS, status=200)
    assert (answer["verdict"], answer["paid"], answer["handed_back"]) == ("correct", "85.00", "5.00")
    Caller().post("201", "checked-rounds", **VOISINS, dealer="301", signer=signer("201"))
    assert payout_errors() == []


@pytest.mark.parametrize(
    ("par", "paid", "pieces"),
    [
        (WITH_ONES, "18.50", {"5.00": 3, "2.50": 1, "1.00": 1}),
        ({"2.50": 80, 5: 200}, "17.50", {"5.00": 3, "2.50": 1}),
        ({1: 100, 5: 200}, "18.00", {"5.00": 3, "1.00": 3}),
    ],
)
def test_a_payout_rounds_down_to_the_most_that_the_chips_can_make(house, par, paid, pieces):
    house.add_table("BJ2", "blackjack", par=par)
    answer = blackjack("BJ2", recorded=paid)
    assert (answer["verdict"], answer["chips"]["pieces"]) == ("correct", pieces)
    assert answer["notes"] == [
        f"The chips cannot make 18.75, so it rounds down to {paid.removesuffix('.00')}."
    ]


@pytest.mark.parametrize(("smallest", "paid"), [("5", "15.00"), ("0.25", "18.75"), ("0.01", "17.50")])
def test_a_games_own_smallest_chip_comes_before_the_pars_unless_it_is_the_minor_unit(house, smallest, paid):
    own = copy_game(house.act, based_on="blackjack", name="own", currency=house.currencies["USD"])
    change_game(house.act, game=own, smallest_chip=Decimal(smallest))
    table = change_table(house.act, table=house.tables["BJ1"], rules="own")
    answer = blackjack()
    assert (answer["paid"], answer["chips"]["remainder"]) == (paid, "0.00")
    sent = {"stake": "12.50", "cards": "A K", "dealer_cards": "7"}
    html = signed_in("201").post(f"/payouts/{table.pk}/", sent).json()["html"]
    assert f"<b>{paid.removesuffix('.00')}</b>" in html


def test_a_dispute_is_answered_in_the_tables_chips(pit):
    pit.open("AR1")
    desk = DisputeDesk(pit)
    dispute = desk.open()
    sent = {"do": "save", "bet": "voisins", "stake": "50", "result": "4", "recorded": "85", "dealer": "301"}
    sent |= {"signer": "201", "signer:pin": signer("201")["pin"]}
    signed_in("201").post(f"{desk.case(dispute).get_absolute_url()}check/", sent)
    assert (desk.case(dispute).check.verdict, desk.case(dispute).check.due) == ("correct", 85_00)


def test_an_uploaded_log_is_held_against_each_tables_chips(pit):
    rows = [
        "AR1,2026-03-14 14:00,voisins,50,4,,,85",
        "AR1,2026-03-14 14:01,voisins,50,4,,,94.35",
        "BJ1,2026-03-14 14:02,,12.50,,A K,7,17.50",
    ]
    log = AuditDesk(pit).audit(*rows, header="table,time,bet,stake,result,cards,dealer_cards,paid")
    assert list(log.findings.values_list("line", "verdict")) == [(3, "overpaid")]


@pytest.mark.parametrize("stored_without_chips", [False, True])
def test_an_earlier_round_keeps_the_chips_of_its_time(house, stored_without_chips, monkeypatch):
    with monkeypatch.context() as patch:
        if stored_without_chips:
            patch.setattr("tables.payouts.queries.par_values", lambda table: None)
        table = house.add_table("BJ2", "blackjack")
    assert blackjack("BJ2")["paid"] == "17.50"
    later = OperationContext(house.staff["701"], now=FOUNDED + timedelta(days=9))
    change_float(later, float=table.home_float, par=faces(WITH_ONES))
    assert blackjack("BJ2")["paid"] == "18.50"
    assert blackjack("BJ2", at="2026-01-06T20:00:00Z")["paid"] == "17.50"
    assert verify().findings == []


def test_the_float_that_is_out_at_the_table_gives_the_chips(pit):
    pit.start_day()
    rows = TableRules.objects.count()
    pit.issue_float("AR2")
    assert TableRules.objects.count() == rows
    pit.issue_float("BJ1", float=pit.table("AR1").home_float)
    while_out = pit.act().now.isoformat()
    assert blackjack()["paid"] == "18.00"
    pit.return_float("BJ1")
    pit.issue_float("BJ1")
    assert (blackjack()["paid"], blackjack(at=while_out)["paid"]) == ("17.50", "18.00")


def test_at_a_table_with_no_float_no_chip_is_known_and_whole_units_are_correct_too(house):
    limits = {"minimum": Decimal(1), "maximum": Decimal(25)}
    add_table(
        house.act, name="AR9", pit=house.pit, game="roulette", currency=house.currencies["USD"], **limits
    )
    for recorded, verdict in (("85", "correct"), ("94.35", "correct"), ("90", "underpaid")):
        sent = VOISINS | {"table": "AR9", "recorded": recorded}
        assert Caller().post("201", "payout-checks", **sent, status=200)["verdict"] == verdict


# In cents. Each is a multiple of QUARTER, and 2, 3 and 20 defeat taking the highest chip first.
VALUES = (25, 50, 100, 200, 250, 300, 500, 1000, 2000, 2500, 10_000)
QUARTER = 25
HANDS = {
    "blackjack": [("A K", "7"), ("T 9", "T 8"), ("8 3 T* | 8 K", "T 7"), ("T 9", "A K"), ("7h 7s 5", "A 7")],
    "pontoon": [("7 7 7", "A"), ("2 3 2 3 4", "T 8"), ("A K", "9"), ("T 9", "T 9")],
    "poker": [("Ah 2d 3c 4s 5h", "9c 9d Kh 7s 2c"), ("8h 8d 8c Ks 3h", "Qc 9d 6h 7s 2c")],
}


def can_be_made(chips, most):
    """Bit n is set if the chips make n quarters: every sum, by adding each chip in every number."""
    sums, mask = 1, (1 << most // QUARTER + 1) - 1
    for chip in chips:
        shift = chip // QUARTER
        while shift <= most // QUARTER:
            sums, shift = (sums | sums << shift) & mask, 2 * shift
    return lambda amount: amount % QUARTER == 0 and bool(sums >> amount // QUARTER & 1)


def random_round(chance, game, chips):
    def amount():
        in_chips = sum(chance.choices(chips, k=chance.randint(1, 6)))
        return Decimal(in_chips if chance.random() < 0.8 else chance.randint(1, 6000)) / 100

    if isinstance(game, roulette.Roulette):
        offered = every_bet(game)
        result = chance.choice(["0", *chance.sample(roulette.wheel(game), 3)])
        likely = [bet for bet in offered if result in bet.numbers or bet.kind == "even chance"]
        bets = [Bet(bet=bet.text, stake=amount() * bet.pieces + amount()) for bet in chance.sample(likely, 3)]
        return {"bets": bets, "result": result, "multipliers": f"{result}x50" * bool(game.most_multiplied)}
    family = games.family_of(game)
    cards, dealer = chance.choice(HANDS.get(family, HANDS["poker"]))
    more = {} if family in HANDS else {"action": "raise"}
    if (family == "blackjack" and dealer[0] == "A") or family == "russian-poker":
        more["insurance"] = amount()
    if getattr(game, "super_sevens", False):
        more["sevens"] = amount()
    return {"bets": [Bet(stake=amount(), cards=cards, **more)], "dealer_cards": dealer}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_what_is_due_can_always_be_made_from_the_tables_chips_and_paying_it_is_correct(house, seed):
    chance, usd = random.Random(seed), house.currencies["USD"]
    for value in set(VALUES) - {100, 250, 500, 2500, 10_000}:
        add_denomination(house.act, currency=usd, kind="chip", value=Decimal(value) / 100)
    for number, game in enumerate([*games.GAMES.values()] * 2):
        if number < len(games.GAMES) and games.pay_table(game):
            confirm_pay_table(house.act, built_in=game.name)
        chips = chance.sample(VALUES, chance.randint(1, 4))
        par = {Decimal(chip) / 100: 100 for chip in chips}
        table = house.add_table(
            f"T{number}", games.family_of(game), par=par, rules=game.name, limits=(1, 200)
        )
        rules = rules_at(table)
        for _ in range(15):
            played = random_round(chance, game, chips)
            if "bet" in rounds.fields_of(game) and chance.random() < 0.3:
                played |= {"colour_value": Decimal(chance.choice(VALUES)) / 100, "colour_available": 150}
            answer = rounds.check(rules, Round(**played))
            due, handed = answer.due, answer.chips
            made = can_be_made(chips, due + max(chips))
            assert made(due), (chips, played)
            assert {value for value, _ in handed.pieces} <= set(chips)
            assert handed.colour_value * handed.colour_pieces + sum(v * n for v, n in handed.pieces) == due
            for part in (part for part in answer.whole.parts if part.odds > 0):
                higher = range(part.amount + QUARTER, int(part.stake * part.odds) + 1, QUARTER)
                assert part.amount <= part.stake * part.odds
                assert not any(map(made, higher)), (chips, part)
            paid = rounds.check(rules, Round(**played, recorded=Decimal(due) / 100))
            assert paid.verdict == "correct"


@pytest.mark.parametrize(
    ("bet", "stake", "paid"), [("17", "2.50", "87.50"), ("odd", "12.50", "12.50"), ("17", "7.50", "262.50")]
)
def test_a_colour_marked_at_a_value_that_no_chip_has_is_paid_in_full(pit, bet, stake, paid):
    sent = {"table": "AR1", "bets": [{"bet": bet, "stake": stake}], "result": "17"}
    in_colour = Caller().post("201", "payout-checks", **sent, colour_value="2.50", status=200)
    assert (in_colour["paid"], in_colour["chips"]["remainder"]) == (paid, "0.00")
    for recorded in (paid, paid.replace(".50", "")):
        assert (
            Caller().post("201", "payout-checks", **sent, recorded=recorded, status=200)["verdict"]
            == "correct"
        )


def test_an_announced_bet_in_colour_is_placed_in_pieces_of_that_colour(pit):
    sent = {"table": "AR1", "bets": [{"bet": "tiers", "stake": "15"}], "result": "5", "colour_value": "2.50"}
    answer = Caller().post("201", "payout-checks", **sent, status=200)
    assert (answer["paid"], answer["handed_back"]) == ("42.50", "0.00")


def test_a_log_charges_no_dealer_for_paying_such_a_colour_in_full(pit):
    rows = [
        "AR1,2026-03-14 14:00,17,2.50,17,87.50",
        "AR1,2026-03-14 14:01,17,2.50,17,87",
        "AR1,2026-03-14 14:02,voisins,22.50,4,42.50",
        "AR1,2026-03-14 14:03,17,2.50,17,88",
    ]
    log = AuditDesk(pit).audit(*rows, header="table,time,bet,stake,result,paid")
    assert list(log.findings.values_list("line", "verdict")) == [(5, "overpaid")]
