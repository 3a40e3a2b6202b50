import pytest

from casino.planner import BREAK, Person, Pit, Rule, Table, posts_for, shortfalls, would_break
from tests.planner import pits
from tests.planner.checker import faults
from tests.planner.exact import fewest_uncovered
from tests.planner.pits import all_round, planned


@pytest.mark.slow
def test_no_rule_is_broken_in_seeded_pits():
    """`benchmarks/rota.py` runs a thousand."""
    for seed in range(120):
        pit = pits.varied(seed)
        answer = planned(pit)
        assert (seed, faults(pit, answer), answer["breaches"]) == (seed, [], [])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda pit, rows: pit["staff"][0].update(skills={}), "grade"),
        (lambda pit, rows: pit["staff"][0].update(barred=["T0"]), "barred"),
        (lambda pit, rows: pit["staff"][0].update(on=[1, 4]), "hours"),
        (lambda pit, rows: pit.update(max_run=1), "run"),
        (lambda pit, rows: pit["tables"][0].update(steady=[2]), "opening or closing"),
        (lambda pit, rows: rows.update(D1=["T0"] * 4), "two at T0"),
        (lambda pit, rows: rows.update(D1=["break"] * 4), "uncovered"),
    ],
)
def test_the_checker_sees_each_broken_rule(change, fault):
    pit, rows = (
        all_round(2, 1, slots=4),
        {"D0": ["T0", "T0", "break", "break"], "D1": ["break"] * 2 + ["T0"] * 2},
    )
    assert faults(pit, {"plan": rows, "uncovered": []}) == []
    change(pit, rows)
    assert fault in " ".join(faults(pit, {"plan": rows, "uncovered": []}))


@pytest.mark.parametrize(("dealers", "breaks"), [(40, {6}), (44, {7, 8})])
def test_thirty_tables_are_covered_with_breaks_shared_evenly(dealers, breaks):
    pit = all_round(dealers, 30)
    answer = planned(pit)
    assert (faults(pit, answer), answer["uncovered"]) == ([], [])
    assert {row.count("break") for row in answer["plan"].values()} == breaks


@pytest.mark.slow
def test_tight_strings_with_scarce_skills_are_covered():
    assert sum(not planned(pits.strings(seed))["uncovered"] for seed in range(40)) >= 38


@pytest.mark.slow
def test_small_pits_are_covered_as_well_as_by_an_exact_solver():
    extra = []
    for pit in map(pits.scarce, range(100)):
        answer = planned(pit)
        assert faults(pit, answer) == []
        # A sound plan with no gap cannot be bettered, so the solver is asked only about the rest.
        extra.append(len(answer["uncovered"]) - (fewest_uncovered(pit) if answer["uncovered"] else 0))
    assert min(extra) == 0
    assert extra.count(0) >= 95


def test_the_same_pit_gives_the_same_plan():
    assert [planned(pits.varied(seed)) for seed in (3, 7)] == [planned(pits.varied(seed)) for seed in (3, 7)]


def test_a_lock_that_breaks_a_rule_stands_and_is_reported():
    pit = all_round(2, 1, slots=4, locked=[{"name": "D0", "slot": 2, "post": "T0"}])
    pit["staff"][0]["barred"] = ["T0"]
    answer = planned(pit)
    assert answer["plan"]["D0"] == ["break", "break", "T0", "break"]
    assert [(each["rule"], each["slot"]) for each in answer["breaches"]] == [("barred", 2)]


def test_a_break_is_given_ahead_of_a_locked_run():
    locked = [{"name": "D0", "slot": slot, "post": "Training"} for slot in (1, 2, 3)]
    answer = planned(all_round(2, 1, slots=5, locked=locked))
    assert answer["plan"]["D0"] == ["break", "Training", "Training", "Training", "break"]
    assert len(answer["uncovered"]) == 1


@pytest.mark.parametrize(
    ("first", "second", "cause", "remedy"),
    [
        ({"skills": {}}, {"skills": {}}, "grade", "Raise the grade of D0"),
        ({"barred": ["T0"]}, {"skills": {}}, "barred", "Ask the relative or friend of D0"),
        ({"on": [1, 2]}, {"on": [1, 2]}, "no_staff", "Bring D0 in one slot early"),
        ({"run_before": 3}, {"on": [1, 2]}, "breaks_due", "Let D0 work past the longest run"),
    ],
)
def test_an_uncovered_table_says_why_and_what_would_mend_it(first, second, cause, remedy):
    pit = all_round(2, 1, slots=2)
    pit["staff"][0].update(first)
    pit["staff"][1].update(second)
    gap = planned(pit)["uncovered"][0]
    assert (gap["table"], gap["slot"], gap["cause"]) == ("T0", 0, cause)
    assert any(each.startswith(remedy) for each in gap["remedies"])
    assert "Bring in one more dealer with grade 1 in roulette." in gap["remedies"]


def test_a_locked_break_is_named_as_the_cause():
    (gap,) = planned(all_round(1, 1, slots=1, locked=[{"name": "D0", "slot": 0, "post": "break"}]))[
        "uncovered"
    ]
    assert (gap["cause"], gap["remedies"][0]) == ("locked", "Unlock the cell of D0.")


PIT = Pit(
    6,
    2,
    [Table("AR1", "roulette", range(6), steady=[1]), Table("AR2", "roulette", range(4), grade=3)],
    [
        Person("301", {"roulette": 3}, range(6)),
        Person("302", {"roulette": 1}, range(5), rusty=["roulette"]),
        Person("303", {"roulette": 3}, range(6), barred=["AR2"]),
    ],
    locked={("303", 5): BREAK},
)
ROWS = {"301": ["AR1", "AR1", BREAK, BREAK, BREAK, BREAK], "302": [BREAK] * 5, "303": [BREAK] * 6}


@pytest.mark.parametrize(
    ("name", "slot", "cell", "rules"),
    [
        ("303", 3, "AR1", set()),
        ("301", 2, "AR1", {Rule.RUN}),
        ("302", 3, "AR2", {Rule.GRADE}),
        ("303", 3, "AR2", {Rule.BARRED}),
        ("302", 5, "AR1", {Rule.HOURS, Rule.RUSTY}),
        ("301", 4, "AR2", {Rule.CLOSED}),
        ("301", 1, BREAK, {Rule.STEADY}),
        ("303", 1, "AR1", {Rule.TAKEN, Rule.STEADY}),
        ("303", 5, "AR1", {Rule.LOCKED}),
    ],
)
def test_a_manual_cell_names_the_rules_that_it_would_break(name, slot, cell, rules):
    assert {breach.rule for breach in would_break(PIT, ROWS, name, slot, cell)} == rules


def test_a_person_is_offered_only_the_posts_that_they_may_take():
    offered = [[post.name for post in posts_for(PIT, name, 0)] for name in ("301", "302", "303")]
    assert offered == [["AR1", "AR2"], ["AR1"], ["AR1"]]


def test_a_gap_in_a_plan_made_by_hand_names_who_is_free():
    gap = next(gap for gap in shortfalls(PIT, ROWS) if (gap.post, gap.slot) == ("AR2", 3))
    assert (gap.cause, gap.remedies[0]) == ("unassigned", "Put 301 there.")
