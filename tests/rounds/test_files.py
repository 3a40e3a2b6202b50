import io
import zipfile
from dataclasses import replace
from datetime import date

import pytest

from casino.rounds import BOUNDS, MAX_ROUND_ROWS, Audit, Unusable
from tests.rounds.logs import HEADER, opened, rows, rules, verdicts
from tests.tabular.files import workbook

CLEAN = HEADER + "1,Zoë,17,50,17,1750\n1,Zoë,red,7.50,17,-7.50\n2,Bo,5/8,10,8,100\n"
FOUND = [("correct", 175000), ("correct", -750), ("underpaid", 17000)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
CELLS = [
    HEADER.strip().split(","),
    [1, "Zoë", 17, 50, 17, 1750],
    [1, "Zoë", "red", 7.5, 17, -7.5],
    [2, "Bo", "5/8", 10, 8, 100],
]
SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "semicolons and decimal commas": EUROPEAN,
    "thousands and euros": EUROPEAN.replace("1750", "1.750 €").replace("-7,50", "−7,50 €").encode(),
    "accounting": CLEAN.replace("1750", '"$1,750.00"').replace("-7.50", "($7.50)"),
    "sep line": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "tabs under a title": "Table AR1, March\n\n" + CLEAN.replace(",", "\t"),
    "capitals and spaces": CLEAN.upper().replace(",", " , "),
    "old Mac": CLEAN.replace("\n", "\r") + "\x1a",
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "header again and a total": CLEAN.replace("2,Bo", HEADER + "2,Bo") + "Total,,,67.50,,1842.50",
    "quoted line break": CLEAN.replace("Bo", '"Bo,\nthe elder"'),
    "units and floats": CLEAN.replace("stake", "Stake (USD)").replace(",17,", ",17.0,"),
    "workbook": workbook(*CELLS),
    "workbook with margins": workbook(
        [],
        [None, "March"],
        *([None, *row] for row in CELLS),
        edit=lambda book: book.create_sheet("Notes", 0).append(["x"]),
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_log_gives_the_same_result_however_it_was_saved(how):
    assert [(row.verdict, row.due) for row in rows(SAVED[how])] == FOUND
    with opened(SAVED[how]) as audit:
        assert [row.due for row in audit.findings()] == [17000]
        assert audit.summary.rows == 3


@pytest.mark.parametrize(
    ("row", "cell", "cause"),
    [
        *(
            (f"2,Bo,{bet},10,8,170", "C3", "into the date")
            for bet in ("08-May", "Jan-18", "5/8/2026", "05. Aug")
        ),
        ("2,Bo,46150,10,8,170", "C3", "into a date"),
        ("2,Bo,3/4,10,8,170", "C3", "not a bet"),
        ('2,Bo,17,"1,250",8,-1250', "D3", "ambiguous"),
        ("2,Bo,17,,8,-10", "D3", "No stake"),
        ("2,Bo,17,-10,8,10", "D3", "more than nothing"),
        ("2,Bo,17,10,37,-10", "E3", "not a number of this game"),
        ("2,Bo,17,10", "E3", "No result"),
        ("2,Bo,17,10,8,#N/A", "F3", "not an amount"),
        ("2,Bo,17,$10,8,-€10", "F3", "The stake is in $"),
        ("2,Bo,17,7,50,8,-7,50", "", "8 cells"),
        ('2,"Bo,17,10,8,-10', "", "quotation mark"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_audited(row, cell, cause):
    log = f'{HEADER}1,Al,17,1,17,35\n{row}\n3,"Cy",17,1,5,-1\n'
    before, bad, after = rows(log)
    assert (before.verdict, bad.verdict, after.verdict) == ("correct", "unreadable", "correct")
    assert (bad.line, bad.cell, bad.due) == (3, cell, None)
    assert cause in bad.notes[0]
    assert list(opened(log).findings()) == [bad]


def test_a_workbook_date_is_never_taken_for_a_split():
    [row] = rows(workbook([], [None, "bet", "stake", "result"], [None, date(2026, 8, 5), 10, 8]))
    assert row.notes[0].startswith("Cell B3 (bet): A spreadsheet has turned this into the date 2026-08-05")


def test_a_workbook_cell_in_error_is_not_taken_for_an_empty_one():
    content = workbook(CELLS[0], *([None, "Al", 17, 1, 17, net] for net in ("#DIV/0!", "=D3*35", None)))
    assert verdicts(content) == ["unreadable", "unreadable", "settled"]


def test_a_wrong_payout_on_a_workbooks_zero_may_be_a_lost_double_zero():
    [row] = rows(workbook(CELLS[0], [1, "Al", "00", 1, 0, 35]), rules("card-roulette"))
    assert "may have been 00" in row.notes[-1]


def test_two_stray_quotes_do_not_swallow_the_rows_between_them():
    log = f'{HEADER}1,"Al,17,1,17,35\n2,Bo,17,1,17,99\n3,Cy",17,1,17,35\n'
    assert verdicts(log) == ["unreadable", "overpaid", "correct"]


def test_lines_and_cells_stay_right_after_many_quoted_line_breaks():
    found = rows(HEADER + ',"Al\nBo",17,1,17,35\n' * 3000 + ",Cy,x,1,17,35")
    assert [row.line for row in found] == list(range(2, 6003, 2))
    assert [row.cell for row in found if row.verdict != "correct"] == ["C3002"]


def test_what_is_no_round_log_or_too_large_is_refused_before_any_row():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(3 * 2**20))
    small = replace(BOUNDS, file_bytes=2**20, lines=100, unpacked_bytes=2**21)
    files = {
        "empty": " \n",
        "No header was found": "name,role\nAnn,dealer",
        "neither CSV nor a workbook": "%PDF-1.7",
        "no “stake” column": "bet,amount,result\n17,1,17",
        "another game": "stake,cards,dealer_cards\n10,A K,7",
        "two columns for “stake”": "bet,stake,Stake,result",
        "over 1 MB": CLEAN + "x" * 2**20,
        "over 100 lines": CLEAN * 26,
        "Line 5 is over 20,000": CLEAN + "x" * 20_001,
        "letters in this file": CLEAN.encode() + b"\x81",
        "far more than it may": bomb.getvalue(),
        "far too large|far more": workbook(*CELLS, edit=lambda book: book.active.cell(2**20, 2**14, "x")),
        "cannot be read as a spreadsheet": workbook(*CELLS)[:900],
    }
    for message, content in files.items():
        with pytest.raises(Unusable, match=message):
            opened(content, bounds=small)


def test_a_round_without_end_is_refused():
    assert opened(HEADER + "1,Al,17,1,5,-1\n" * MAX_ROUND_ROWS).summarise().rows == MAX_ROUND_ROWS
    with pytest.raises(Unusable, match="starts on line 2 has over 10,000 rows"):
        opened(HEADER + "1,Al,17,1,5,-1\n" * (MAX_ROUND_ROWS + 1)).summarise()


def test_a_round_just_past_the_limit_is_refused_though_another_follows_it():
    with pytest.raises(Unusable, match="starts on line 2 has over 10,000 rows"):
        opened(HEADER + "1,Al,17,1,5,-1\n" * (MAX_ROUND_ROWS + 1) + "2,Al,17,1,5,-1\n").summarise()


def test_of_two_logs_in_a_workbook_one_must_be_named():
    content = workbook(*CELLS, edit=lambda book: book.copy_worksheet(book.active).delete_rows(2, 2))
    with pytest.raises(Unusable, match="each hold a round log"):
        opened(content)
    assert verdicts(content, sheet="sheet copy") == ["underpaid"]


def test_the_first_row_is_judged_before_the_rest_of_the_file_is_read():
    file = io.BytesIO((HEADER + ",Al,17,1,5,-1\n" * 50_000).encode())
    next(Audit(file, rules()).rows())
    assert file.tell() < len(file.getvalue()) / 5
