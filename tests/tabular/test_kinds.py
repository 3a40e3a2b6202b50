"""Each kind of awkward file, tried against every reader. `Reader.read` also checks that no row goes missing.

Only logs, tallies and results have amounts, and only logs, results and rotas have dates. The other readers
are given the nearest thing that their files can hold.
"""

import io
from datetime import date
from zipfile import ZipFile

import pytest

from tests.tabular.files import ABOVE, FORMATS, LEFT, UNCALCULATED, Hidden, Sheet, saved
from tests.tabular.kinds import (
    assert_clean,
    assert_refused,
    every_workbook,
    readers,
    with_amounts,
    with_money,
)
from tests.tabular.readers import IVAN, LOG, RESULTS, ROTA, SPELLINGS, SPINS, STAFF, spelt

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unpacked_here")]


@readers()
@pytest.mark.parametrize("kind", FORMATS)
def test_a_table_below_a_merged_title_and_beside_a_margin(api, reader, kind):
    rows = [[None, "Bahari Casino", LEFT, LEFT], [], *([None, *row] for row in reader.table())]
    found = reader.read(api, rows, kind)
    assert_clean(found, reader)
    assert (found.file["header_row"], found.left_out("above the header")) == (3, ["Row 1"])


@readers()
@pytest.mark.parametrize("separator", ",;\t")
def test_a_row_with_more_cells_than_the_header_is_refused(api, reader, separator):
    rows = reader.table()
    rows[2].insert(2, rows[2][1])
    found = reader.read(api, rows, saving={"separator": separator})
    assert_refused(found, reader, 3, f"Row 3: This row has {len(rows[2])} cells", f"header {len(rows[0])}")


@with_amounts
@pytest.mark.parametrize("remarks", [["Seen"], [None], []], ids=["filled", "empty", "absent"])
def test_unquoted_thousands_are_refused_even_where_they_spill_into_a_spare_column(api, reader, remarks):
    rows, at = (
        [list(reader.columns), *([*row, *remarks] for row in reader.rows)],
        reader.at(reader.amounts[0]),
    )
    rows[2][at : at + 1] = [11, 250]
    assert_refused(reader.read(api, rows), reader, 3, "Row 3", "quotation marks")


@readers()
def test_n_a_in_one_needed_cell_is_refused_by_that_cell(api, reader):
    rows = reader.table()
    rows[4][reader.at(reader.needed)] = "N/A"
    assert_refused(reader.read(api, rows), reader, 5, reader.cell(reader.needed, 5), "N/A")


@pytest.mark.parametrize("cells", [["N/A", "N/A"], ["n/a", None], [None, None]], ids=str)
def test_a_table_with_neither_figure_was_closed(api, cells):
    found = RESULTS.read(api, [*RESULTS.table(), [date(2025, 3, 15), "AR1", "Late", *cells]])
    assert_clean(found, RESULTS)
    assert found.left_out() == ["Row 6"]


@readers(LOG, SPINS, STAFF, ROTA, RESULTS)
@every_workbook
def test_a_merged_cell_holds_its_value_throughout(api, reader, kind):
    """A tally has no cell that another row may share: its merges are those of amounts."""
    rows = reader.table()
    for row, at in ((row, at) for row in (4, 3, 2) for at in range(len(rows[0]))):
        rows[row][at] = ABOVE if rows[row][at] == rows[row - 1][at] else rows[row][at]
    if reader is ROTA:
        rows[3][3:5] = LEFT, LEFT
    assert any(ABOVE in row[:-1] for row in rows)
    assert_clean(reader.read(api, rows, kind), reader)


@readers()
@every_workbook
def test_headings_may_be_merged_across_and_down(api, reader, kind):
    header, *rows = ([row[0], LEFT, *row[1:]] for row in reader.table())
    below = [ABOVE, None, *[ABOVE] * (len(header) - 2)]
    assert_clean(reader.read(api, [header, below, *rows], kind), reader)


@with_amounts
@every_workbook
def test_a_merged_amount_is_refused_by_its_cell(api, reader, kind):
    rows, heading = reader.table(), reader.amounts[0]
    rows[2][reader.at(heading)] = ABOVE
    found = reader.read(api, rows, kind)
    assert [problem.partition(":")[0] for problem in found.file["problems"]] == [
        reader.cell(heading, row) for row in (2, 3)
    ]
    assert "merged" in found.said
    assert found.rows == reader.meaning(reader.rows[2:])


def test_one_amount_merged_across_two_columns_is_refused(api):
    rows = RESULTS.table()
    rows[2][RESULTS.at("Win")] = LEFT
    assert_refused(RESULTS.read(api, rows, "xlsx"), RESULTS, 3, "merged across D3:E3")


@readers()
@every_workbook
def test_a_hidden_row_is_named_and_the_user_says_whether_it_counts(api, reader, kind):
    rows = reader.table()
    rows[4] = Hidden(rows[4])
    found = reader.read(api, rows, kind)
    assert not found.ready
    assert "Row 5" in found.file["questions"]["hidden_rows"]
    if kind == "xlsx":
        assert_clean(reader.read(api, rows, kind, hidden_rows="count"), reader)
        assert_clean(found := reader.read(api, rows, kind, hidden_rows="leave_out"), reader, reader.rows[:3])
        assert found.left_out("hidden") == ["Row 5"]


@readers()
@every_workbook
def test_a_hidden_sheet_is_named_and_left_out(api, reader, kind):
    found = reader.read(api, reader.table(), kind, [Sheet(reader.table()[:2], "Draft", hidden=True)])
    assert_clean(found, reader)
    assert "Sheet “Draft” is hidden, and is left out." in found.file["notes"]


@readers()
def test_of_two_sheets_one_is_chosen_and_only_results_take_both(api, reader):
    header, *rows = reader.table()
    content = saved("xlsx", Sheet([header, *rows[:2]], "One"), Sheet([header, *rows[2:]], "Two"))
    found = reader.preview(api, content)
    if reader is RESULTS:
        assert_clean(found, reader)
    else:
        assert not found.ready
        assert "“One” and “Two”" in found.said
    assert found.file["sheets"] == ["One", "Two"]
    assert_clean(found := reader.preview(api, content, sheet="two"), reader, reader.rows[2:])
    assert "Sheet “One” is left out." in found.file["notes"]


def worded(reader, words):
    """The first rows with other words in them. A tally has words only in its remarks."""
    rows = [[322, IVAN, *"EELL"]] if reader is ROTA else [row[:] for row in reader.rows[:1]]
    if reader.words:
        rows[0][reader.at(reader.words)] = words
    return rows, [list(reader.columns), *([*row, words] for row in rows)]


@readers()
@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_cyrillic_is_read_without_being_told(api, reader, encoding):
    rows, table = worded(reader, IVAN)
    found = reader.read(api, table, saving={"encoding": encoding})
    assert_clean(found, reader, rows)
    assert found.file["columns"][-1]["example"] == IVAN
    assert any("Cyrillic" in note and "Иван" in note for note in found.file["notes"]) == (
        encoding == "cp1251"
    )


@readers()
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("koi8-r", IVAN),
        ("cp1250", "Łukasz Żak"),
        ("cp1253", "Νίκος"),
        ("cp932", "山田"),
        ("mac-roman", "Zoë"),
    ],
)
def test_a_stated_encoding_is_obeyed(api, reader, encoding, words):
    rows, table = worded(reader, words)
    found = reader.read(api, table, saving={"encoding": encoding}, encoding=encoding)
    assert (found.ready, found.file["columns"][-1]["example"]) == (True, words)
    assert found.rows == reader.meaning([[322, IVAN, *"EELL"]] if reader is ROTA else rows)
    found = reader.read(api, table, saving={"encoding": encoding}, encoding="utf-8")
    assert not found.ready
    assert "not utf-8" in found.said


@readers()
@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ("<html><body>", "utf-8"),
        ("\n<!DOCTYPE html>", "utf-8-sig"),
        ("", "utf-16"),
        ("<!-- Report -->", "ascii"),
    ],
)
def test_a_web_page_is_called_one(api, reader, start, encoding):
    rows = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in reader.table())
    found = reader.preview(api, f"{start}<table>{rows}</table>".encode(encoding, "xmlcharrefreplace"))
    assert not found.ready
    assert "web page" in found.said
    assert "save it as a workbook" in found.said


@readers()
@pytest.mark.parametrize("kind", FORMATS)
def test_an_error_or_an_uncalculated_formula_is_never_an_empty_cell(api, reader, kind):
    """In a column that may be empty, where the reader has one. xlwt gives its formulas the value ""."""
    rows, heading = reader.table(), reader.amounts[-1] if reader.amounts else reader.needed
    faults = ["#N/A", "#DIV/0!", UNCALCULATED if kind in ("xlsx", "ods") else "#REF!"]
    for row, fault in zip(rows[2:], faults, strict=True):
        row[reader.at(heading)] = fault
    rows[1][-1] = "#VALUE!"
    found = reader.read(api, rows, kind)
    assert found.rows == reader.meaning(reader.rows[:1])
    for number, (problem, fault) in enumerate(zip(found.file["problems"], faults, strict=True), 3):
        assert problem.startswith(
            f"{reader.cell(heading, number)}: “{fault.replace(UNCALCULATED, '#NOT CALC')}"
        )


@readers()
def test_a_workbook_that_cannot_tell_its_errors_and_hidden_rows_says_so(api, reader):
    """Spoilt styles stand in for .xlsb, which nothing here can write: the values can be read."""
    source, target = ZipFile(io.BytesIO(saved("xlsx", reader.table()))), io.BytesIO()
    with ZipFile(target, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"</styleSheet>", b"</styleSheet><x"))
    found = reader.preview(api, target.getvalue())
    assert_clean(found, reader)
    assert any("does not tell" in note and "#N/A" in note for note in found.file["notes"])


def with_dates(reader, spell):
    """A rota's dates are its headings. A spin list or a staff list may have some, which are not read."""
    rows = reader.table()
    if reader is ROTA:
        rows[0][2:6] = (spell(date(2026, 3, day)) for day in rows[0][2:6])
    elif "Date" in reader.columns:
        rows[1:] = ([spell(row[0]), *row[1:]] for row in rows[1:])
    else:
        rows = [[*rows[0], "Date"], *([*row, spell(date(2026, 3, 14))] for row in rows[1:])]
    return rows


@readers()
def test_a_date_is_the_same_date_in_every_reader(api, reader):
    for spelling in SPELLINGS:
        found = reader.read(api, with_dates(reader, lambda day, way=spelling: spelt(day, way)))
        found.rows = [
            {name: cell.removesuffix(" 00:00:00") for name, cell in row.items()} for row in found.rows
        ]
        assert (spelling, found.said, found.rows) == (spelling, "", reader.meaning())


@with_money
def test_a_date_that_could_be_two_is_refused_until_its_order_is_stated(api, reader):
    rows = with_dates(reader, lambda day: f"03/04/{day.year}")[:2]
    assert "day or the month first" in reader.read(api, rows).said
    for order, day in (("day_first", "-04-03"), ("month_first", "-03-04")):
        assert reader.read(api, rows, date_order=order).rows[0]["date"].endswith(day)


@with_amounts
def test_an_amount_that_could_be_two_is_refused_until_its_mark_is_stated(api, reader):
    rows, heading = reader.table()[:2], reader.amounts[0]
    rows[1][reader.at(heading)] = "11.000"
    assert "ambiguous" in reader.read(api, rows).said
    for mark, amount in (("comma", "11000"), ("point", "11")):
        assert reader.read(api, rows, decimal_mark=mark).rows[0][reader.columns[heading]] == amount


def named(reader, place):
    """A choice for each column that is read. A rota's days are known by their headings alone."""
    names = {"spins": "count"}
    columns = enumerate(reader.columns.values())
    return [f"{names.get(name, name)}={place(at)}" for at, name in columns if name.isalpha()]


@readers()
@pytest.mark.parametrize("by", ["heading", "letter"])
def test_unfamiliar_headings_need_no_editing(api, reader, by):
    rows = [["Bahari Casino"], *reader.table()]
    rows[1] = [f"Spalte {'abcdefghi'[at]}" if isinstance(h, str) else h for at, h in enumerate(rows[1])]
    found = reader.preview(api, saved("csv", rows))
    assert not found.ready
    assert found.file["columns"][0]["heading"] == "Spalte a"
    columns = named(reader, rows[1].__getitem__ if by == "heading" else "ABCDEFGHI".__getitem__)
    assert_clean(reader.read(api, rows, columns=columns), reader)


@readers()
def test_a_file_with_no_header_never_loses_its_first_row(api, reader):
    """A rota cannot do without the row of its days, so it is told so."""
    rows, columns = reader.table()[1:], named(reader, "ABCDEFGHI".__getitem__)
    assert not reader.preview(api, saved("csv", rows)).ready
    assert not reader.preview(api, saved("csv", rows), columns=columns).ready
    found = reader.read(api, rows, columns=columns, header_row=0)
    if reader is ROTA:
        assert not found.ready
        assert "the days" in found.said
    else:
        assert_clean(found, reader)


@readers()
def test_a_header_far_down_is_found_by_its_row(api, reader):
    rows = [*[["Notes"]] * 70, *reader.table()]
    assert not reader.preview(api, saved("csv", rows)).ready
    assert_clean(reader.read(api, rows, header_row=71), reader)
