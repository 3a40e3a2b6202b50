"""A block of plain rows is passed on unexamined. That must never change what a file is read as."""

from io import BytesIO
from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from casino.rounds import log
from casino.tabular import Importer, Table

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
