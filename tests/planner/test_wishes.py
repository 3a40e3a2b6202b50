from itertools import pairwise

from tests.planner.checker import faults
from tests.planner.pits import all_round, planned


def stays(answer):
    pairs = [pair for row in answer["plan"].values() for pair in pairwise(row) if "break" not in pair]
    return {first == second for first, second in pairs}


def test_dealers_move_round_and_see_every_table():
    answer = planned(all_round(8, 6))
    assert stays(answer) == {False}
    assert min(len(set(row) - {"break"}) for row in answer["plan"].values()) == 6


def test_a_house_may_keep_them_in_one_place_between_breaks():
    assert stays(planned(all_round(8, 6, stay_put=True))) == {True}


def test_the_strongest_at_work_has_the_biggest_action():
    pit = all_round(8, 6)
    pit["tables"][4]["action"] = 5000
    for grade, person in enumerate(pit["staff"], 1):
        person["skills"]["roulette"] = grade
    rows = planned(pit)["plan"]
    for slot in range(24):
        strongest = max(name for name, row in rows.items() if row[slot] != "break")
        assert strongest in ("D6", "D7")
        assert rows[strongest][slot] == "T4"


def test_a_trainee_is_kept_from_the_biggest_action():
    pit = all_round(4, 3)
    pit["tables"][0]["action"], pit["staff"][2]["trainee"] = 1, True
    assert set(planned(pit)["plan"]["D2"]) == {"T1", "T2", "break"}


def test_a_game_not_dealt_for_long_is_avoided_and_else_warned_of():
    pit = all_round(2, 2, slots=3)
    pit["tables"][1]["game"] = "blackjack"
    for person in pit["staff"]:
        person["skills"]["blackjack"] = 1
    pit["staff"][0]["rusty"] = ["roulette"]
    assert planned(pit)["plan"]["D0"] == ["T1"] * 3
    pit["staff"][1]["barred"] = ["T0"]
    assert {breach["rule"] for breach in planned(pit)["breaches"]} == {"rusty"}


def test_breaks_follow_the_hours_worked():
    pit = all_round(6, 2, slots=24)
    for person, hours in zip(pit["staff"][2:], ([0, 12], [0, 12], [12, 24], [12, 24]), strict=True):
        person["on"] = hours
    assert [row.count("break") for row in planned(pit)["plan"].values()] == [12, 12, 6, 6, 6, 6]


def test_when_short_a_chipper_goes_first_and_then_the_quietest_table():
    pit = all_round(2, 3, slots=2)
    for table, action in zip(pit["tables"], (2, 1, 3), strict=True):
        table["action"] = action
    pit["tables"][2]["chipper"] = True
    for person in pit["staff"]:
        person["jobs"] = ["dealer", "chipper"]
    assert {gap["table"] for gap in planned(pit)["uncovered"]} == {"T1", "T2 chip"}


def test_an_inspector_watches_several_tables_on_a_longer_run():
    pit = all_round(6, 4, slots=6, tables_per_inspector=2)
    inspector = {"jobs": ["inspector"], "skills": {"roulette": 1}, "on": [0, 6], "max_run": 6}
    pit["staff"] += [{"name": "I0", "barred": ["T1"], **inspector}, {"name": "I1", **inspector}]
    answer = planned(pit)
    assert (faults(pit, answer), answer["uncovered"]) == ([], [])
    assert answer["plan"]["I0"] == ["T2+T3 insp"] * 6


def test_whoever_is_owed_an_early_finish_goes_home_first():
    for owed in range(4):
        pit = all_round(4, 3, slots=8)
        pit["staff"][owed]["owed"] = 1
        assert planned(pit)["finishing"][0] == {"name": f"D{owed}", "slot": 7}
