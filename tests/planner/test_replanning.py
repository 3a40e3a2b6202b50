from random import Random

import pytest

from tests.planner import pits
from tests.planner.checker import faults
from tests.planner.exact import fewest_moved
from tests.planner.pits import all_round, planned


def under_way(pit, now):
    return pit | {"previous": planned(pit)["plan"], "now": now}


def moved(answer):
    return {change["name"] for change in answer["changes"]}


def test_nothing_moves_when_nothing_has_changed():
    for seed in range(10):
        pit = under_way(pits.strings(seed, count=3), 5)
        assert planned(pit)["changes"] == []


@pytest.mark.parametrize(("dealers", "tables", "now"), [(13, 8, 8), (16, 10, 10), (16, 8, 12), (11, 7, 14)])
@pytest.mark.slow
def test_covering_for_a_sick_dealer_moves_as_few_people_as_an_exact_solver(dealers, tables, now):
    pit = under_way(all_round(dealers, tables), now)
    pit["staff"][0]["on"] = [0, now]
    answer = planned(pit)
    assert (answer["uncovered"], len(moved(answer) - {"D0"})) == ([], fewest_moved(pit))


def test_when_a_dealer_goes_sick_the_past_and_the_locks_stay_and_the_tables_are_covered():
    pit = under_way(all_round(44, 30), 12)
    pit["locked"] = [{"name": name, "slot": 14, "post": pit["previous"][name][14]} for name in ("D1", "D2")]
    pit["staff"][0]["on"] = [0, 12]
    answer = planned(pit)
    assert (faults(pit, answer), answer["uncovered"]) == ([], [])


def test_one_spare_dealer_takes_it_all_and_nobody_else_moves():
    pit = under_way(all_round(8, 6), 8)
    pit["staff"].append({"name": "Spare", "skills": {"roulette": 1}, "on": [0, 24]})
    pit["previous"]["Spare"] = ["break"] * 24
    pit["staff"][3]["on"] = [0, 8]
    answer = planned(pit)
    assert (moved(answer), answer["uncovered"]) == ({"D3", "Spare"}, [])


def test_a_table_that_closes_moves_only_those_who_were_to_deal_it():
    pit = under_way(all_round(8, 6), 20)
    pit["tables"][0]["open"] = [0, 20]
    assert {(change["was"], change["to"]) for change in planned(pit)["changes"]} == {("T0", "break")}


def test_a_table_that_opens_is_staffed_through_its_opening():
    pit = under_way(all_round(12, 6), 10)
    pit["tables"].append({"name": "New", "game": "roulette", "grade": 1, "open": [10, 24], "steady": [11]})
    answer = planned(pit)
    assert (faults(pit, answer), answer["uncovered"]) == ([], [])


def test_a_latecomer_relieves_the_others():
    pit = under_way(all_round(4, 3), 4)
    pit["staff"].append({"name": "Late", "skills": {"roulette": 1}, "on": [4, 24]})
    answer = planned(pit)
    assert (faults(pit, answer), answer["uncovered"]) == ([], [])
    assert 10 <= sum(cell.startswith("T") for cell in answer["plan"]["Late"]) <= 14
    assert {change["to"] for change in answer["changes"] if change["name"] != "Late"} == {"break"}


@pytest.mark.slow
def test_replanning_breaks_no_rule_and_covers_as_much_as_planning_afresh():
    for seed in range(40):
        luck, pit = Random(seed), pits.varied(seed)
        pit = under_way(pit, luck.randrange(pit["slots"]))
        luck.choice(pit["staff"])["on"] = [0, pit["now"]]
        luck.choice(pit["tables"])["open"] = [0, pit["slots"]]
        mended = planned(pit)
        forced = {breach["rule"] for breach in mended["breaches"]}
        assert forced <= {"steady"}
        assert [fault for fault in faults(pit, mended) if not (forced and "opening" in fault)] == []
        if mended["uncovered"]:
            assert len(mended["uncovered"]) <= len(planned(pit, afresh=True)["uncovered"])
