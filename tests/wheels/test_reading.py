import json
import os
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from casino.rounds.spins import Spins
from casino.rules.roulette.layout import WHEELS
from casino.tabular import Importer, Unusable
from office.cli import main
from tests.tabular.files import saved

SPINS = ["17", "0", "32", "5", "5", "36"]


def read(content, *arguments, **options):
    with Importer(BytesIO(content if isinstance(content, bytes) else content.encode())) as importer:
        spins = Spins(importer, *arguments, **options)
    importer.report.check()
    return spins.numbers


def wheel(*arguments, content=None):
    return CliRunner().invoke(main, ["wheel", *map(str, arguments)], input=content, catch_exceptions=False)


@pytest.mark.parametrize(
    "content",
    [
        "17,0,32\r\n5\r\n\r\n5,36,,\r\n",
        "17 0 32 05 5 36",
        "[17, 0, 32, 5, no spin, 5, 36]",
        'Table 1, March 2026\n\n"17";"0";"32"\n"5";"5";"36"',
        "Winning number\n17\n0\n32\n5\n5\n36",
        "17,0\n0,0\n32,0\n5,0\n5,0\n36,0",
        "17.00\t0.00\t32.00\t5.00\t5.00\t36.00",
        "17\n0\n32\n5\n5\n36".encode("utf-16"),
        "Wheel 4\nSpin;TIME;Number\n" + "\n".join(f"{at};21:0{at};{n},00" for at, n in enumerate(SPINS)),
        "round,bet,stake,result\n1,red,5,17\n1,17,5,17\n2,red,5,0\n3,red,5,no spin\n"
        "4,1,1,32\n5,1,1,5\n6,1,1,5\n7,1,1,36",
        saved("xlsx", [["Spins of wheel 4"], [17, 0, 32], [], [5, 5.0, "36"]]),
        saved("xlsx", [["notes"]], [["Day", "Result"], *([date(2026, 3, 14), int(n)] for n in SPINS)]),
    ],
    ids=range(12),
)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert read(content) == SPINS


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("17,0\n32,37", "Line 2: “37” is not a number of this wheel"),
        ("17, 2O, 5", "Line 1: “2O”"),
        ("l7, 20, 5\n1, 2", "Line 1: “l7”"),
        ("17 00 5", "00 is not on a wheel of 37 pockets"),
        ("17 -3 5", "“-3”"),
        ("17 3.5", "“3.5”"),
        ("day,result\n1,17\n2,05-Aug", "Cell B3: “05-Aug” is a date"),
        ("\n".join(f"{at},{n}" for at, n in enumerate(SPINS, 1)), "a table of several columns"),
        ("dealer,won\n" + "\n".join(f"3,{n}" for n in SPINS), "a table of several columns"),
        ("bet,stake,result\n17,5,17\nred,5,17", "needs a round column"),
        ("table,result\nAR1,17\nAR2,5", "more than one table: AR1, AR2"),
        ("result\n#N/A\n17", "Line 2: “#N/A”"),
        ("Spins\n", "no winning numbers"),
        (saved("xlsx", [[1, 2]], [[3, 4]]), "each hold a list of spins"),
        ("round,bet,stake,result\n1,red,5,17\n1,17,5,7", "Cell D3: round 1 already has the result 17"),
        ("round,bet,stake,result\n1,red,5,17\n,17,5,17", "Cell A3: this bet has no round number"),
    ],
    ids=range(16),
)
def test_what_is_not_clearly_a_spin_is_refused_at_its_place(content, said):
    with pytest.raises(Unusable, match=said):
        read(content)


def test_one_table_can_be_taken_from_a_file_of_several():
    content = "table,round,result\nAR1,1,17\nAR2,1,5\nar1,2,00"
    assert read(content, 38, table="AR1") == ["17", "00"]
    with pytest.raises(Unusable, match=r"no spins of AR3\. Its tables are: AR1, AR2"):
        read(content, 38, table="AR3")


def test_round_numbers_that_a_spreadsheet_has_shortened_do_not_join_spins():
    assert read("round,result\n1.77E+17,5\n1.77E+17,5\n1.77E+17,8") == ["5", "5", "8"]


def test_one_long_line_is_read():
    assert len(read("17 5 " * 100_000)) == 200_000


@given(st.text() | st.text('0123456789,;\t\n" result') | st.binary())
def test_nothing_crashes_the_reader(content):
    try:
        numbers = read(content)
    except Unusable:
        return
    assert set(numbers) <= set(WHEELS[False])


def test_the_command_exits_with_1_for_a_biased_wheel_and_2_for_a_refusal():
    biased = wheel("-", "--json", content="17 5 17 8 17 30 17 17 2 17 " * 4)
    assert (biased.exit_code, json.loads(biased.stdout)["suspects"][0]) == (1, 17)
    fair = wheel("-", "--pockets", 38, content="17 00 5")
    assert fair.exit_code == 0
    assert "after 3 spins only a gross bias" in fair.stdout
    refused = wheel("-", content="17 40")
    assert (refused.exit_code, refused.stdout) == (2, "")


def test_a_real_wheel_raises_no_alarm():
    """Spielbank Wiesbaden's results for its table 1, from meister245/roulette-backtest."""
    path = Path(os.environ.get("PUBLIC_TEST_DATA", "")) / "wiesbaden-table-1.txt"
    if not path.is_file():
        pytest.skip("Set PUBLIC_TEST_DATA to a folder that holds wiesbaden-table-1.txt.")
    done = wheel(path, "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["biased"], found["suspects"]) == (0, False, [])
    assert (found["spins"], found["chi_square"], round(found["p_value"], 3)) == (187_630, 53.26, 0.032)
    assert (found["hottest"]["pockets"], found["hottest"]["spins"]) == ([22], 5_269)
    assert found["hottest"]["p_value"] > 0.05
    assert "double entry" in found["notes"][0]
