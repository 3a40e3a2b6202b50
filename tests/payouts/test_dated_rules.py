"""House games, and the rules that a table played at any moment."""

from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from casino.records.models import SetupChange
from casino.records.operations import OperationContext
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.setup.operations.floor import change_table
from office.setup.operations.games import change_game, copy_game
from tables.payouts.models import TableRules
from tables.payouts.queries import RulesHistory, game_of, rules_at
from tests.api.caller import Caller, signed_in
from tests.house import FOUNDED, PIN
from tests.pages.posting import OWN_PIN


def day(number):
    return FOUNDED + timedelta(days=number)


def on(house, number):
    return OperationContext(house.staff["701"], now=day(number))


@pytest.fixture
def salon(house):
    return copy_game(house.act, based_on="roulette", name="salon", currency=house.currencies["USD"])


def test_a_table_plays_the_usual_rules_of_its_game_and_another_game_has_none(house):
    house.add_table("PB1", "other")
    played = {name: (rules := rules_at(table)) and rules.game.name for name, table in house.tables.items()}
    assert played == {"AR1": "roulette", "AR2": "roulette", "BJ1": "blackjack", "PB1": None}


@pytest.mark.both_databases
def test_a_round_is_judged_by_what_was_in_force_when_it_was_played(house, salon):
    table = house.tables["AR1"]
    change_table(on(house, 1), table=table, maximum=Decimal(50))
    change_table(on(house, 2), table=table, rules="salon")
    change_game(on(house, 3), game=salon, straight=34, smallest_chip=Decimal("0.50"))
    expected = {
        -1: (35, 2500, 1),
        0.9: (35, 2500, 1),
        1: (35, 5000, 1),
        2.9: (35, 5000, 1),
        3: (34, 5000, 50),
    }
    history = RulesHistory()
    for find in (rules_at, history.at):
        for number, figures in expected.items():
            rules = find(history.table(" ar1"), day(number))
            assert (
                rules.game.straight,
                rules.conditions.limits.maximum,
                rules.conditions.smallest_chip,
            ) == figures
    assert rules_at(house.tables["AR2"]).game.straight == 35
    assert SetupChange.objects.filter(subject="Game salon", text="Straight: 35 → 34").exists()
    assert verify().findings == []


def test_a_change_that_touches_neither_rules_nor_limits_is_not_dated(house, salon):
    table = change_table(house.act, table=house.tables["AR1"], rules="salon")
    before = TableRules.objects.count()
    change_table(house.act, table=table, tip_box=True, rules="salon")
    change_game(house.act, game=salon, straight=35, maximum_return="0.973", smallest_chip=None)
    assert TableRules.objects.count() == before


def test_new_rules_are_the_latest_even_if_the_clock_was_put_back(house):
    table = change_table(on(house, 5), table=house.tables["AR1"], rules="roulette-half")
    change_table(on(house, 4), table=table, rules="ultra-roulette")
    assert rules_at(table).game.name == "ultra-roulette"


def test_card_roulette_has_cards_and_no_wheel(house):
    table = house.add_table("CR1", rules="card-roulette")
    assert (table.has_wheel, table.packs) == (False, 1)
    with pytest.raises(Refused, match="has no wheel"):
        change_table(house.act, table=table, has_wheel=True)
    change_table(house.act, table=table, rules="live-roulette", has_wheel=False, packs=1)
    assert (table.has_wheel, table.packs) == (True, 0)


def test_an_open_table_may_change_its_rules_but_not_its_wheel_for_cards(pit):
    pit.open("AR1")
    assert (
        change_table(pit.act("701"), table=pit.table("AR1"), rules="roulette-half").rules == "roulette-half"
    )
    with pytest.raises(Refused, match="Close it first"):
        change_table(pit.act("701"), table=pit.table("AR1"), rules="card-roulette")


def test_a_new_game_brings_its_usual_rules(house):
    table = change_table(house.act, table=house.tables["AR1"], game="blackjack", rules="roulette")
    assert rules_at(table).game.name == "blackjack"
    assert rules_at(change_table(house.act, table=table, game="other")) is None


@pytest.mark.parametrize(("table", "rules"), [("BJ1", "salon"), ("AR2", "salon"), ("AR1", "craps")])
def test_a_table_plays_only_rules_of_its_own_game_and_currency(house, salon, table, rules):
    with pytest.raises(Refused, match=r"cannot play .* Choose from"):
        change_table(house.act, table=house.tables[table], rules=rules)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"straight": 0}, "odds of the straight"),
        ({"decks": 2}, "no such option"),
        ({"double_zero": True}, "Announced bets follow"),
        ({"dozen_minimum": Decimal(5)}, "both the minimum and the maximum"),
        ({"dozen_minimum": Decimal(5), "dozen_maximum": Decimal(4)}, "below the minimum"),
        ({"smallest_chip": Decimal(0)}, "above 0"),
        ({"maximum_return": "1/0"}, "not clear"),
        ({"active": False}, "AR1 plays salon"),
    ],
)
def test_a_game_that_could_not_be_played_is_refused(house, salon, change, message):
    change_table(house.act, table=house.tables["AR1"], rules="salon")
    with pytest.raises(Refused, match=message):
        change_game(house.act, game=salon, **change)


def test_only_a_manager_copies_a_game_and_never_under_a_name_in_use(house):
    copy = {"based_on": "blackjack", "currency": house.currencies["USD"]}
    with pytest.raises(Forbidden):
        copy_game(OperationContext(house.staff["101"]), name="mine", **copy)
    with pytest.raises(Refused, match="already a game roulette"):
        copy_game(house.act, name="Roulette", **copy)


def test_a_program_copies_a_game_changes_it_and_reads_what_a_table_has_played(house):
    api = Caller()
    api.post("701", "setup/games", based_on="blackjack", name="short", currency="USD")
    changed = api.post(
        "701", "setup/game-changes", game="short", blackjack_odds="6 to 5", smallest_chip="0.5"
    )
    assert (changed["game"]["blackjack_odds"], changed["smallest_chip"]) == ("6/5", "0.50")
    assert api.post("701", "setup/table-changes", table="BJ1", rules="short")["rules"] == "short"
    now, first = api.rows("301", "table-rules", table="BJ1")
    assert (now["name"], first["name"], now["maximum"]) == ("short", "blackjack", "200.00")
    assert any("Blackjack pays 6 to 5" in line for line in now["sign"])
    assert api.rows("301", "house-games") == [changed]
    assert "ultra-roulette" in [game["name"] for game in api.rows("301", "games")]


def test_a_games_page_offers_its_own_options_and_keeps_those_left_alone(house):
    own = copy_game(house.act, based_on="blackjack", name="short", currency=house.currencies["USD"])
    client = signed_in("701")
    form = client.get("/do/change-game/?game=short").context["form"]
    assert "straight" not in form.controls
    sent = form.typed | {"decks": "8", OWN_PIN: PIN, "_shown": " ".join(form.controls)}
    assert client.post("/do/change-game/?game=short", sent).url == "/setup/games/"
    own.refresh_from_db()
    assert (game_of(own).decks, game_of(own).blackjack_odds, own.active) == (8, Fraction(3, 2), True)
