from datetime import date

import pytest

from casino.records.models import Notice, SetupChange
from casino.records.players import NewPlayer
from casino.refusals import Invalid, Refused
from tables.staffing.operations import grades
from tables.staffing.queries.grades import abilities, connections
from tests.api.caller import Caller, signed_in
from tests.pit import DAY


def ability(pit, number):
    return abilities([pit.person(number)])[pit.person(number).pk]


def test_once_graded_in_one_game_someone_deals_only_what_they_are_graded_in(pit):
    caller = Caller()
    caller.post("101", "grade-changes", grades=[{"staff": "301", "game": "roulette", "grade": 4}])
    caller.post("101", "table-grade-changes", table="AR1", grade=3)
    caller.post("101", "trainee-changes", staff="302", trainee=True)
    found = caller.get("901", "grades")
    people = {
        p["staff"]: (p["grades"]["roulette"], p["grades"]["blackjack"], p["trainee"]) for p in found["staff"]
    }
    assert (people["301"], people["302"]) == ((4, 0, False), (1, 1, True))
    assert found["tables"] == {"AR1": 3, "BJ1": 1, "AR2": 1}
    assert SetupChange.objects.filter(text="Roulette grade: none → 4").exists()


def test_a_game_not_dealt_for_a_year_is_rusty(pit):
    for game, day in (("roulette", date(2025, 3, 14)), ("blackjack", date(2025, 3, 15))):
        grades.set_last_dealt(pit.act(), staff=pit.person("301"), game=game, day=day)
    assert ability(pit, "301").rusty(DAY) == {"roulette"}
    assert not ability(pit, "301").graded
    with pytest.raises(Invalid, match="not come yet"):
        grades.set_last_dealt(pit.act(), staff=pit.person("301"), game="roulette", day=date(2026, 4, 1))


def test_a_declaration_tells_the_managers_and_one_of_them_may_withdraw_it(pit):
    faraji = pit.person("301")
    declared = grades.declare_connection(pit.act(), staff=faraji, player=NewPlayer("Ana Ruiz"), kind="friend")
    assert connections() == {faraji.pk: {declared.player_id}}
    assert Notice.objects.get().addressees == {"casino_manager", "duty_manager"}
    with pytest.raises(Refused, match="already declared"):
        grades.declare_connection(pit.act(), staff=faraji, player=declared.player, kind="relative")
    caller = Caller()
    caller.post("601", "connection-withdrawals", connection=declared.pk, reason="Another Ana")
    assert connections() == {}
    assert [(row["player_name"], row["active"]) for row in caller.rows("501", "connections")] == [
        ("Ana Ruiz", False)
    ]


def test_a_bad_grade_on_the_sheet_saves_nothing_and_keeps_what_was_typed(pit):
    key, browser = pit.person("301").pk, signed_in("101")
    sheet = {"game": ["roulette", "blackjack"], f"was:{key}": ","}
    refused = browser.post("/grades/", sheet | {f"row:{key}": ["3", "9"]})
    assert (refused.status_code, ability(pit, "301").given) == (400, {})
    assert "Faraji Said (301), Blackjack: give a grade" in refused.text
    assert 'value="9"' in refused.text
    assert signed_in("901").post("/grades/", sheet | {f"row:{key}": ["3", "2"]}).status_code == 403
    browser.post("/grades/", sheet | {f"row:{key}": ["3", "2"]})
    assert ability(pit, "301").given == {"roulette": 3, "blackjack": 2}
