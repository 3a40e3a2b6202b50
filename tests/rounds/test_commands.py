import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from office.cli import main
from tests.commands.running import PITBOOK, ROOT, environment
from tests.rounds.logs import HEADER

CASES = ROOT / "tests" / "cases"
WRONG = HEADER + "1,Al,17,10,17,170\n"


def run(*arguments, log=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=log, catch_exceptions=False)


def answer(*arguments, log=None, status=0):
    done = run(*arguments, "--json", log=log)
    assert done.exit_code == status, done.output
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((game, ["--game", game]) for game in ("roulette", "ultra-roulette", "card-roulette")),
        ("roulette-limits-1-25", ["--game", "roulette", "--limits", "1-25"]),
    ],
)
def test_every_worked_case_is_correct(name, options):
    path = CASES / f"{name}.csv"
    bets = len(path.read_text().splitlines()) - 1
    assert [row["verdict"] for row in answer("audit", path, *options)["rows"]] == ["correct"] * bets
    assert answer("audit", path, *options, "--summary")["summary"]["correct"] == bets


def test_a_side_bet_that_lacks_its_suits_is_never_passed_over():
    log = "stake,cards,dealer_cards,insurance,sevens,net\n"
    log += "10,A K,A K,Even Money,,10\n10,T 9,A K,5,0,0\n10,7 7,T 8,,1,40"
    found = answer("audit", "-", "--game=blackjack", log=log, status=1)["rows"]
    assert [(row["verdict"], row["cell"]) for row in found] == [("correct", None)] * 2 + [
        ("unreadable", "B4")
    ]


def test_a_piped_log_is_audited_without_a_home_or_django(tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-P", *PITBOOK, "audit", "-", "--game=roulette", "--json"],
        input=WRONG,
        env=environment(PITBOOK_HOME=tmp_path / "home"),
        capture_output=True,
        text=True,
    )
    printed = json.loads(done.stdout)
    assert (
        printed["rows"][0].items()
        >= {"line": 2, "verdict": "underpaid", "due": "350.00", "recorded": "170.00"}.items()
    )
    assert printed["summary"] == {
        "correct": 0,
        "overpaid": 0,
        "underpaid": 1,
        "settled": 0,
        "irregular": 0,
        "unreadable": 0,
    }
    assert (done.returncode, "django" in done.stderr, list(tmp_path.iterdir())) == (1, False, [])


def test_the_help_loads_neither_django_nor_a_heavy_library():
    command = [sys.executable, "-X", "importtime", "-P", *PITBOOK, "--help"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"django", "numpy", "scipy", "waitress", "cryptography", "paramiko", "minio"}


def test_the_table_names_the_slip_and_shows_a_logs_text_as_it_is(tmp_path):
    done = run(
        "audit",
        "-",
        "--game=roulette",
        "--findings",
        tmp_path / "f.csv",
        log=WRONG + "3,Al,17,1,5,-1\n" * 5 + "2,Al,[red]\x1b[2J,1,5,0",
    )
    assert all(text in done.stdout for text in ("17 to 1", "underpaid by 180.00", "[red]?[2J"))
    assert len((tmp_path / "f.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("options", "due"), [([], "7.50"), (["--decimals=0"], "7"), (["--smallest-chip=5"], "5.00")]
)
def test_a_payout_rounds_down_to_the_currency_and_the_chip(options, due):
    [row] = answer("audit", "-", "--game=blackjack", *options, log="stake,cards,dealer_cards\n5,A K,9")[
        "rows"
    ]
    assert (row["verdict"], row["due"], row["recorded"]) == ("settled", due, None)


def test_a_changed_game_comes_from_a_file(tmp_path):
    (game := tmp_path / "ours.json").write_text('{"based_on": "roulette", "straight": 17}')
    assert answer("audit", "-", "--game", game, log=WRONG)["summary"]["correct"] == 1
    assert answer("edge", game)["edge"] == round(19 / 37, 6)
    for text in ('{"based_on": "roulette", "strait": 17}', "[]", "{"):
        game.write_text(text)
        assert run("edge", game).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("audit - --game craps", "craps"),
        ("audit missing.csv --game roulette", "cannot be read"),
        ("audit - --game blackjack", "another game"),
        ("audit - --game roulette --limits 25-1", "--limits"),
        ("audit - --game roulette --smallest-chip 0", "--smallest-chip"),
        ("audit - --game roulette --findings missing/f.csv", "cannot be written"),
        ("edge roulette --bet 3/4", "not a bet"),
        ("edge roulette --log -", "no multipliers"),
        ("edge ultra-roulette --log -", "a multipliers column"),
        ("edge ultra-roulette --spread lots", "not clear"),
        ("edge blackjack --bet red", "for roulette"),
    ],
)
def test_refused_input_exits_with_2_and_prints_no_json(arguments, message):
    done = run(*arguments.split(), "--json", log=WRONG)
    assert (done.exit_code, done.stdout, message in done.stderr) == (2, "", True)


def test_a_log_refused_midway_leaves_no_half_answer(tmp_path):
    log = WRONG * 300 + "2,Al,17,1,5,-1\n" * 10_001
    done = run(
        "audit",
        "-",
        "--game=roulette",
        "--json",
        "--findings",
        tmp_path / "f.csv",
        log=log.replace("\n1,", "\n,"),
    )
    assert (done.exit_code, done.stdout, list(tmp_path.iterdir())) == (2, "", [])


def test_findings_never_overwrite_the_log(tmp_path):
    (log := tmp_path / "log.csv").write_text(WRONG)
    assert (run("audit", log, "--game=roulette", "--findings", log).exit_code, log.read_text()) == (2, WRONG)


def test_edges_are_the_known_ones():
    assert answer("edge", "roulette").items() >= {"edge": 0.027027, "sd": 5.8378}.items()
    assert answer("edge", "roulette-half", "--bet=red")["edge"] == 0.013514
    assert "7.895%" in run("edge", "card-roulette", "--bet=0/00/1/2/3").stdout
    assert answer("edge", "blackjack")["edge"] == pytest.approx(0.00518, abs=0.0002)
    assert "hard 16" in run("edge", "blackjack", "--strategy").stdout


def test_a_spread_that_returns_more_than_the_published_maximum_is_a_finding():
    # A straight returns 31, and each multiplied number adds its excess over 31 once in 37 rounds.
    within = answer("edge", "ultra-roulette", "--spread", "2 of 100")
    assert within["return"] == round((31 + 2 * 69 / 37) / 37, 6)
    log = "round,multipliers\n1,17x50 5x50\n1,17x50 5x50\n2,3x500\n"
    observed = answer("edge", "ultra-roulette", "--log", "-", log=log, status=1)
    assert observed["spread"] == {"numbers": 1.5, "mean": 200, "rounds": 2}
