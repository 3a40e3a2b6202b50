"""With `stay_put`, people keep one post between breaks, or the answer says why not."""

from itertools import pairwise
from random import Random

import pytest

from tests.planner import pits
from tests.planner.checker import faults
from tests.planner.pits import all_round, planned


def moves(answer, first=1):
    return {
        (name, slot)
        for name, row in answer["plan"].items()
        for slot, pair in enumerate(pairwise(row), 1)
        if slot >= first and len(set(pair) - {"break", "off"}) == 2
    }


def reasons(pit):
    return [move["why"] for move in planned(pit)["moves"]]


@pytest.mark.parametrize(("dealers", "tables"), [(16, 11), (13, 9), (9, 6), (41, 30)])
@pytest.mark.parametrize("change", ["sick", "latecomer", "new table"])
@pytest.mark.slow
def test_a_re_plan_moves_nobody_between_tables(dealers, tables, change):
    pit = all_round(dealers, tables, stay_put=True)
    pit |= {"previous": planned(pit)["plan"], "now": 4}
    if change == "sick":
        pit["staff"][0]["on"] = [0, 4]
    else:
        pit["staff"].append({"name": "Late", "skills": {"roulette": 1}, "on": [4, 24]})
    if change == "new table":
        pit["tables"].append({"name": "New", "game": "roulette", "grade": 1, "open": [6, 24]})
    answer = planned(pit)
    assert (faults(pit, answer), moves(answer, first=5)) == ([], set())
    assert len(answer["uncovered"]) == len(planned(pit | {"stay_put": False})["uncovered"])


def test_turning_it_on_settles_the_rest_of_the_shift_and_leaves_the_present_slot_alone():
    pit = all_round(8, 6)
    answer = planned(pit | {"previous": planned(pit)["plan"], "now": 6, "stay_put": True})
    assert moves(answer, first=7) == set()
    assert min(change["slot"] for change in answer["changes"]) == 7


def test_staying_comes_before_strength_but_not_before_keeping_a_trainee_from_the_biggest_action():
    pit = all_round(8, 6, stay_put=True)
    pit["tables"][4]["action"] = 1
    for grade, person in enumerate(pit["staff"], 1):
        person["skills"]["roulette"] = grade
    assert moves(planned(pit)) == set()
    pit["staff"][0]["trainee"] = True
    assert "T4" not in planned(pit)["plan"]["D0"]


def test_a_move_names_its_cause():
    pit = all_round(1, 2, slots=2, stay_put=True)
    pit["tables"][0]["open"], pit["tables"][1]["open"] = [0, 1], [1, 2]
    assert reasons(pit) == ["T0 closes."]
    pit["tables"][0]["open"] = [0, 2]
    pit["staff"].append({"name": "New", "skills": {"roulette": 1}, "on": [1, 2], "barred": ["T1"]})
    assert reasons(pit) == ["A relative or friend of New plays at T1."]


@pytest.mark.slow
def test_every_move_that_remains_has_a_cause_and_no_rule_is_broken_to_save_one():
    for seed in range(40):
        luck, pit = Random(seed), pits.varied(seed) | {"stay_put": True}
        first = planned(pit)
        again = pit | {"previous": first["plan"], "now": luck.randrange(1, pit["slots"])}
        again["staff"] = [pit["staff"][0] | {"on": [0, again["now"]]}, *pit["staff"][1:]]
        for asked, answer in ((pit, first), (again, planned(again))):
            assert [fault for fault in faults(asked, answer) if "opening" not in fault] == []
            assert {(m["name"], m["slot"]) for m in answer["moves"]} == moves(answer, asked.get("now", 1))
            assert [m for m in answer["moves"] if "no need for this move" in m["why"]] == []
