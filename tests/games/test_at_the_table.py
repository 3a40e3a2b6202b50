from decimal import Decimal

import pytest

from casino.refusals import Forbidden, Invalid, Refused
from casino.rules import games
from office.demo import run
from office.demo.table_day import SAMPLE_HANDS
from office.setup.operations import floor
from office.setup.operations.games import change_game, confirm_pay_table, copy_game
from surveillance.audit.models import Finding
from tables.payouts import exports, queries, rounds
from tables.payouts.models import CheckedBet, CheckedRound
from tables.payouts.operations import save_round
from tables.payouts.queries import rules_at
from tables.payouts.rounds import Bet, Round
from tests.audit.desk import Desk
from tests.pit import DAY

FLUSH = Bet(stake=Decimal(10), cards="Qh 9h 7h 4h 2h", action="raise")
AGAINST = "Ac Kc 4d 3d 2c"


def add(house, name, game, rules=""):
    confirm_pay_table(house.act, built_in=rules or game)
    return house.add_table(name, game, rules=rules, limits=(5, 100))


def test_no_table_plays_by_a_pay_table_until_a_manager_has_confirmed_it(pit):
    house = pit.house
    assert queries.unconfirmed_games() == {"super-sevens", "pontoon", "caribbean-stud", "russian-poker"}
    with pytest.raises(Refused, match="tap Confirm beside pontoon"):
        house.add_table("PN1", "pontoon")
    with pytest.raises(Refused, match="not confirmed"):
        floor.change_table(house.act, table=pit.table("BJ1"), rules="super-sevens")
    with pytest.raises(Forbidden):
        confirm_pay_table(pit.act("101"), built_in="pontoon")
    assert add(house, "PN1", "pontoon").packs == 6
    with pytest.raises(Refused, match="already confirmed"):
        confirm_pay_table(house.act, built_in="pontoon")


def test_a_copy_is_confirmed_by_saving_it_and_is_paid_by_its_own_odds_and_cap(house):
    own = copy_game(house.act, based_on="caribbean-stud", name="salon", currency=house.currencies["USD"])
    with pytest.raises(Refused, match="open and save salon"):
        house.add_table("CS1", "caribbean-stud", rules="salon")
    with pytest.raises(Invalid, match="No hand pays less"):
        change_game(house.act, game=own, flush=8)
    change_game(house.act, game=own, flush=6, payout_cap=150)
    rules = rules_at(house.add_table("CS1", "caribbean-stud", rules="salon", limits=(5, 100)))
    for ante, wins in ((10, 130_00), (20, 170_00)):
        bet = Bet(stake=Decimal(ante), cards=FLUSH.cards, action="raise")
        assert rounds.check(rules, Round(bets=[bet], dealer_cards=AGAINST)).due == wins
    assert "caribbean-stud" in queries.unconfirmed_games()
    sign = exports.sign_context(rules)
    assert ("Flush", "6 to 1") in sign["pay_table"]
    assert "One raise wins 150 at most." in sign["lines"]
    assert "Flush pays 6 to 1." in games.sign(rules.game)


def test_the_packs_in_a_pouch_follow_the_game(pit):
    add(pit.house, "RP1", "russian-poker")
    table = floor.change_table(pit.house.act, table=pit.table("BJ1"), game="russian-poker")
    assert (table.rules, table.packs, table.has_wheel) == ("russian-poker", 1, False)


def test_a_side_bet_is_refused_where_the_table_does_not_offer_it(pit):
    played = Round(bets=[Bet(stake=Decimal(10), sevens=Decimal(5), cards="7 T")], dealer_cards="T 7")
    with pytest.raises(Invalid, match="takes no “sevens”"):
        rounds.check(rules_at(pit.table("BJ1")), played)
    assert rounds.check(rules_at(add(pit.house, "BJ2", "blackjack", "super-sevens")), played).due == 15_00


def test_a_saved_check_keeps_what_was_done_and_bought(pit):
    pit.start_day()
    table = add(pit.house, "RP1", "russian-poker")
    bet = Bet(stake=Decimal(10), cards=FLUSH.cards, action="raise", bought="exchange")
    played = Round(bets=[bet], dealer_cards=AGAINST, recorded=Decimal(110))
    signer = pit.signer("201")
    record = save_round(pit.act("201"), table=table, played=played, dealer=pit.person("301"), signer=signer)
    assert "overpaid by 10" in record.summary
    assert CheckedBet.objects.values_list("action", "bought").get() == ("raise", "exchange")


def test_one_uploaded_log_holds_each_table_to_its_own_game(pit):
    add(pit.house, "CS1", "caribbean-stud")
    add(pit.house, "PN1", "pontoon")
    header = "table,round,stake,cards,dealer_cards,action,net"
    lines = ["BJ1,1,10,T 9,T 9,,0", "PN1,1,10,T 9,T 9,,0", f"CS1,1,10,{FLUSH.cards},{AGAINST},raise,90"]
    tie, flush = Desk(pit).audit(*lines, header=header, day=DAY).findings.order_by("line")
    assert (tie.table.name, tie.difference, tie.action) == ("PN1", 10_00, None)
    assert (flush.slip, flush.play) == (
        "Flush was paid as straight.",
        f"10 on {FLUSH.cards} against {AGAINST}, raise",
    )


@pytest.mark.slow
def test_the_demo_deals_every_game_once_it_has_the_tables(db):
    run.play(days=1, tables=11)
    checked = CheckedRound.objects.filter(rules__name__in=SAMPLE_HANDS)
    assert set(checked.values_list("rules__name", "verdict")) == {(name, "correct") for name in SAMPLE_HANDS}
    found = Finding.objects.filter(log__name__startswith="poker").order_by("line")
    assert [(each.table.name, each.verdict) for each in found] == [("CS1", "underpaid"), ("RP1", "underpaid")]
