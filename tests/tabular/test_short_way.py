"""A block of plain rows is passed on unexamined. That must never change what a file is read as."""

from io import BytesIO
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from casino.rounds import Audit, Rules, log
from casino.rules.roulette import GAMES
from casino.rules.settlement import Conditions
from casino.tabular import Importer, Table
from tests.tabular.files import ABOVE, Formatted, Hidden, workbook

HEADER = ["date", "round", "bet", "stake", "result", "net", "remark"]
# About four blocks.
ROWS = 2_000
CELLS = [
    *("", " ", "Total", "day TOTAL", "AR1 total", "Итого", "合计", "Summe", "Sum", "all", "All tables"),
    *(
        "AR1 Result",
        "Grand Sum",
        "#N/A",
        "Err:502",
        "###",
        "#4",
        "1,250",
        '"',
        '"a\nb"',
        '"a,b"',
        "€10",
        "bet",
    ),
]
LINES = ["", ",,,,,,", ",".join(HEADER), ",,,20,,20,", "Checked by the pit boss", "a,b", "a note,,,,,,"]
places = st.integers(1, ROWS)


def read(content):
    with Importer(BytesIO(content)) as importer:
        importer.table(log.LAYOUT).read(lambda row: dict(enumerate(row)), shown=2 * ROWS)
    return importer.report


@given(
    cells=st.lists(st.tuples(places, st.integers(0, 6), st.sampled_from(CELLS)), max_size=2),
    lines=st.lists(st.tuples(places, st.sampled_from(LINES)), max_size=1),
)
@example(cells=[(700, 1, "all"), (1_200, 0, "Sum"), (1_900, 1, "AR1 Result")], lines=[])
@example(cells=[(700, 6, "Итого"), (1_200, 5, "Err:502"), (1_900, 3, "#N/A")], lines=[])
@pytest.mark.slow
def test_the_short_way_and_the_long_way_agree(cells, lines):
    rows = [HEADER, *(["2026-03-14", str(n), "red", "10", "1", "10", "Seen"] for n in range(ROWS))]
    for row, at, cell in cells:
        rows[row][at] = cell
    for row, line in lines:
        rows.insert(row, [line])
    content = "\n".join(map(",".join, rows)).encode()
    with patch.object(Table, "_is_plain", return_value=False):
        long_way = read(content)
    assert read(content) == long_way


def test_plain_rows_do_take_the_short_way():
    content = "\n".join([",".join(HEADER), *["2026-03-14,1,red,10,1,10,A small call"] * ROWS]).encode()
    with patch.object(Table, "_sift", autospec=True, side_effect=Table._sift) as sift:
        assert read(content).used == ROWS
    assert sift.call_count < ROWS / 3


@pytest.mark.parametrize(
    "odd",
    [
        Hidden(["2026-03-14", 1, "red", 10, 1, 10, "Seen"]),
        ["2026-03-14", 1, "red", ABOVE, 1, 10, "Seen"],
        ["2026-03-14", 1, "red", Formatted(10, "0%", "1000%"), 1, 10, "Seen"],
        ["2026-03-14", 1, "red", 10, 1, "#N/A", "Seen"],
        ["2026-03-14", 1, "red", 10, 1, 10, "Total"],
    ],
    ids=["hidden", "merged", "format", "error", "total"],
)
@pytest.mark.slow
def test_a_workbook_takes_the_short_way_but_for_a_block_with_an_odd_row(odd):
    plain = [["2026-03-14", 1, "red", 10, 1, 10, "Seen"]] * 700
    content = workbook(HEADER, *plain, odd, *plain)
    with patch.object(Table, "_is_plain", return_value=False):
        long_way = read(content)
    with patch.object(Table, "_sift", autospec=True, side_effect=Table._sift) as sift:
        assert read(content) == long_way
    assert sift.call_count == 1_000


def test_a_preview_tells_a_workbooks_number_from_the_same_text():
    content = workbook(["bet", "stake", "result"], ["red", 1.125, 1], ["red", "1.125", 1])
    with Audit(
        BytesIO(content), Rules(GAMES["roulette"], Conditions(decimals=3)), decimal_mark="comma"
    ) as audit:
        audit.preview()
    assert [str(row["stake"]) for row in audit.report.rows] == ["1.125", "1125.000"]
