import json

import pytest
from click.testing import CliRunner

from office.cli import main
from tests.planner.checker import faults
from tests.planner.pits import all_round


def run(content, *options):
    return CliRunner().invoke(main, ["rota", "-", *options], input=content)


def changed(**changes):
    return json.dumps(all_round(2, 1, slots=4) | changes)


def person(**changes):
    return changed(staff=[{"name": "301", "skills": {"roulette": 1}, "on": [0, 4]} | changes])


def test_a_covered_pit_exits_with_0_and_gives_json_alone():
    pit = all_round(4, 3)
    done = run(json.dumps(pit | {"comment": "Friday"}), "--json")
    assert (done.exit_code, faults(pit, json.loads(done.stdout))) == (0, [])
    assert "“comment”" in done.stderr


def test_an_uncovered_table_exits_with_1_and_is_explained():
    done = run(person())
    assert done.exit_code == 1
    assert done.stdout.splitlines()[1].split() == ["301", "T0", "T0", "T0", "-", "1"]
    assert "T0, slot 3: 301 must have a break." in done.stdout


@pytest.mark.parametrize("changes", [{"staff": []}, {"tables": []}, {"staff": [], "tables": []}])
def test_an_empty_pit_is_planned(changes):
    done = run(changed(**changes))
    assert done.stdout.startswith("Slot")
    assert done.exit_code == (1 if "tables" not in changes else 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(encoding):
    text = json.dumps(json.loads(person(name="Zoë", on=[0.0, "4"])), ensure_ascii=False, indent=1)
    assert list(json.loads(run(text.replace("\n", "\r\n").encode(encoding), "--json").stdout)["plan"]) == [
        "Zoë"
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ('{"slots": 4,}', "line 1, column"),
        ("[]", "must be an object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * (5 * 2**20 + 1), "over 5 MB"),
        ('{"slots": 4, "slots": 5}', "“slots” is given twice"),
        (changed(slots=10**9), "from 1 to 288"),
        (changed(max_run=0), "“max_run” must be a whole number"),
        (changed(max_run=True), "not true"),
        (changed(now=2), "“now” needs “previous”"),
        (changed(tables=[{"name": "break", "game": "roulette"}]), "cannot be called “break”"),
        (changed(tables=[{"name": "A", "game": "roulette"}] * 2), "Two tables are called “A”"),
        (changed(locked=[{"name": "Nobody", "slot": 1, "post": "T0"}]), "outside the plan"),
        (person(bared=["T0"]), "Did you mean “barred”?"),
        (person(barred=["t0"]), "Did you mean “T0”?"),
        (changed(tables=[{"name": "A", "game": "Roulette."}]), "Did you mean “roulette”?"),
        (person(barred="T0"), "must be a list"),
        (person(on=[3, 1]), "ends before it starts"),
        (person(on=[0, 5]), "from 0 to 4"),
        (person(skills={"roulette": "good"}), "Person “301”: the skill in “roulette”"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pit_is_refused_in_words(content, message):
    done = run(content, "--json")
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
