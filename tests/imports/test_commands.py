import json

import pytest

from tests.imports import files
from tests.rounds.test_commands import answer, run

COLUMNS = [part for each in files.GERMAN_COLUMNS for part in ("--columns", each)]
AUDIT = ("audit", "-", "--game", "roulette")
EDGE = ("edge", "ultra-roulette", "--log", "-")
ROWS = [
    ["round", "bet", "stake", "result", "multipliers"],
    [1, "17", 1, 17, "17x50"],
    [2, "5", 1, 8, "3x100"],
]


def test_a_preview_reads_as_a_page_does():
    done = run(*AUDIT, *COLUMNS, "--encoding", "cp1252", "--preview", log=files.GERMAN)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.exit_code == 0
    for line in ("Encoding Western European", "F Einsatz 10,00 stake", "2 20.00 520.00"):
        assert line in lines
    assert "Rows: 2 used, 0 left out, 0 refused." in lines


def test_a_refused_preview_shows_the_columns_and_says_why():
    done = run(*AUDIT, "--preview", "--json", log=files.GERMAN)
    found = json.loads(done.stdout)
    assert (done.exit_code, found["ready"], len(found["file"]["columns"])) == (2, False, 9)
    assert "No header was found" in found["file"]["problems"][0]
    assert done.stderr.endswith("Use --columns.\n")


@pytest.mark.parametrize("command", [AUDIT, ("wheel", "-"), EDGE], ids=lambda command: command[0])
def test_each_command_names_the_option_that_it_needs_and_gives_the_same_account(command):
    log, options = files.workbook({"One": ROWS, "Two": ROWS}, hidden=[3]), []
    for option, value in (("--sheet", "Two"), ("--hidden-rows", "leave-out")):
        done = run(*command, *options, log=log)
        assert (done.exit_code, done.stdout, done.stderr.endswith(f"Use {option}.\n")) == (2, "", True)
        options += [option, value]
    shown = answer(*command, *options, "--preview", log=log)
    whole = json.loads(run(*command, *options, "--json", log=log).stdout)
    for found in (shown["file"], whole["file"]):
        assert (found["sheets_read"], found["used"], found["left_out"][0]["count"]) == (["Two"], 1, 1)
    assert "Left out, as hidden" in run(*command, *options, log=log).stdout


@pytest.mark.parametrize(
    ("arguments", "log", "said"),
    [
        (("wheel", "-"), "Table,Result\nAR1,5\nAR2,7\n", "Use --table."),
        (("wheel", "-"), "17 00 5", "use --pockets 38."),
        (("wheel", "-"), "Number,Count\n17,1.250\n5,300\n", "Use --decimal-mark."),
        ((*AUDIT, "--encoding", "nonsense"), "", "--encoding: No encoding"),
        (("edge", "roulette", "--sheet", "One"), "", "--sheet is for reading a log"),
        (("rota", "-", "--encoding", "utf-8"), b'{"name": "\xe9"}', "Use --encoding."),
    ],
)
def test_a_refusal_names_its_option(arguments, log, said):
    done = run(*arguments, log=log)
    assert (done.exit_code, done.stdout, said in done.stderr) == (2, "", True), done.stderr


@pytest.mark.parametrize("options", [(), ("--preview",), ("--json", "--summary")])
def test_an_audit_names_the_option_that_would_settle_an_unreadable_amount(options):
    log = "bet,stake,result\n17,1.250,5\n"
    assert run(*AUDIT, *options, log=log).stderr.endswith("use --decimal-mark.\n")
    assert run(*AUDIT, *options, "--decimal-mark", "comma", log=log).stderr == ""
