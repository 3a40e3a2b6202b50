import csv
import io
import re
from decimal import Decimal

import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from casino.backup.verify_export import as_csv
from casino.rounds.verdicts import kept_as_text
from casino.tabular.writer import csv_bytes, xlsx_bytes
from tests.reports.reading import csv_rows, sheet

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "\r=1+1", "\n=1+1", "＝1+1"]
PIECES = [*FORMULAS, *'",; \r\n\x00\ufeff\uffff_', "\r\n", "0417", "5/8", "_x0041_", "_x0041", "#N/A", "<b>&"]
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
minors = st.integers(-(2**63), 2**63 - 1) | st.integers(-(10**15), 10**15)
amounts = st.builds(lambda minor, decimals: Decimal(minor).scaleb(-decimals), minors, st.integers(0, 3))
any_cell = st.none() | texts | minors | amounts
tables = st.integers(2, 5).flatmap(
    lambda width: st.lists(st.lists(any_cell, min_size=width, max_size=width), min_size=1, max_size=6)
)


def read_csv(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True))


def is_formula(text):
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))


def lines(text):
    """XML reads every kind of line break as a line feed."""
    return re.split("\r\n|\r|\n", text)


@seed(1)
@given(tables)
@example([[piece, None] for piece in PIECES])
def test_any_table_reads_back_from_csv_as_the_same_text_and_exact_figures(table):
    for row, found in zip(table, read_csv(csv_bytes(table)), strict=True):
        for cell, text in zip(row, found, strict=True):
            if cell is None:
                assert text == ""
            elif isinstance(cell, str):
                assert text == (f"'{cell}" if is_formula(cell) else cell)
            else:
                assert Decimal(text).as_tuple() == Decimal(cell).as_tuple()


@seed(2)
@given(tables)
@example([[piece, None] for piece in PIECES])
@example([["_x0041\x00", "_x0041_x0042_"]])
@example([[10**18, Decimal("92233720368547.70")], [123456789012345 * 10**4, Decimal("0.07")]])
def test_any_table_reads_back_from_excel_as_the_same_text_and_exact_figures(table):
    found = load_workbook(io.BytesIO(xlsx_bytes({"S": table})))["S"]
    for number, row in enumerate(table, 1):
        for column, cell in enumerate(row, 1):
            read = found.cell(number, column)
            if cell in (None, ""):
                assert read.value is None
            elif isinstance(cell, str):
                assert (lines(unescape(read.value)), read.data_type) == (lines(cell), "s")
            else:
                assert Decimal(str(read.value)) == cell


@seed(3)
@given(tables)
@example([[piece, None] for piece in PIECES])
def test_the_auditors_script_which_cannot_import_the_writer_writes_the_same_cells(table):
    assert read_csv(b"".join(as_csv(table))) == read_csv(csv_bytes(table))


def cells(*row):
    return next(load_workbook(io.BytesIO(xlsx_bytes({"S": [["h"], row]})))["S"].iter_rows(min_row=2))


@pytest.mark.parametrize("text", FORMULAS)
def test_in_csv_a_formula_is_disarmed_and_a_loss_stays_a_number(text):
    content = csv_bytes([["remark", "result"], [text, -500]])
    assert csv_rows(content) == [{"remark": f"'{text}", "result": "-500"}]
    assert content.endswith(b",-500\r\n")


@pytest.mark.parametrize("text", ["=1+1", "004471", "5/8", "#N/A", "TRUE", "1e5"])
def test_in_excel_text_stays_text_and_a_loss_stays_a_number(text):
    remark, result = cells(text, -500)
    assert (remark.value, remark.data_type, remark.number_format) == (text, "s", "@")
    assert (result.value, result.data_type) == (-500, "n")


def test_csv_quotes_a_seal_number_and_leaves_unknown_empty():
    row = ["004471", None, Decimal("-413.50"), Decimal("4.5E+9")]
    assert csv_bytes([row]) == b'\xef\xbb\xbf"004471",,-413.50,4500000000\r\n'


def test_excel_shows_an_amount_with_the_decimals_of_its_currency():
    assert [cell.number_format for cell in cells(Decimal("2.50"), Decimal(2500), 7)] == [
        "#,##0.00",
        "#,##0",
        "0",
    ]


def test_a_figure_too_long_for_excel_is_written_as_text_and_not_rounded():
    assert cells(Decimal("12345678901234.567"))[0].value == "12345678901234.567"


@given(st.integers(-(10**15) + 1, 10**15 - 1), st.integers(0, 3))
def test_any_amount_reads_back_exactly(minor, decimals):
    amount = Decimal(minor).scaleb(-decimals)
    rows = [["amount"], [amount]]
    assert Decimal(csv_rows(csv_bytes(rows))[0]["amount"]) == amount
    assert Decimal(str(sheet(xlsx_bytes({"S": rows}), "S")[0]["amount"])) == amount


@pytest.mark.parametrize("text", ['a "quote", a comma', "two\nlines", "陳美玲 عائشة", "_x0041_", "bell\x07"])
def test_awkward_text_reads_back_as_it_was(text):
    rows = [["text"], [text]]
    assert csv_rows(csv_bytes(rows)) == sheet(xlsx_bytes({"S": rows}), "S") == [{"text": text}]


def test_a_sheet_may_be_given_a_name_that_excel_would_refuse():
    book = load_workbook(io.BytesIO(xlsx_bytes({"Fills/credits: " + "x" * 40: []})))
    assert book.sheetnames == ["Fills credits  " + "x" * 16]


@pytest.mark.parametrize(
    "text",
    [
        "x" * 32_767,
        "x" * 32_768,
        "word " * 20_000,
        "😀" * 20_000,
        "\x01_x0041_" * 9000,
        "a" * 32_767 + "=1+1",
    ],
    ids=["full", "one over", "words", "emoji", "escapes", "formula"],
)
def test_text_too_long_for_a_cell_goes_on_in_columns_after_the_last(text):
    book = load_workbook(io.BytesIO(xlsx_bytes({"S": [["a", "b", "c"], [text, text, 7], ["short"]]})))
    headings, row, short = book["S"].iter_rows()
    assert ([cell.value for cell in headings[:3]], row[2].value) == (["a", "b", "c"], 7)
    assert [cell.value for cell in short if cell.value] == ["short"]
    for name in "ab":
        parts = [
            cell for heading, cell in zip(headings, row, strict=True) if heading.value.split()[0] == name
        ]
        assert "".join(unescape(cell.value) for cell in parts) == text
        assert {cell.data_type for cell in parts} == {"s"}
        # Excel counts an emoji as two characters.
        assert max(len(cell.value.encode("utf-16-le")) // 2 for cell in parts) <= 32_767
    assert (len(headings) == 3) == (text == "x" * 32_767)


@pytest.mark.parametrize("bet", ["5/8", "13-18", "00", "17,20", "5, 6"])
def test_among_findings_a_bet_that_looks_like_a_date_or_a_figure_stays_text(bet):
    assert kept_as_text("bet", bet) == f"'{bet}"
