"""Files that are small on disk and vast when opened, or damaged, or only look as if they were."""

import io
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from casino.rounds.log import LAYOUT
from casino.tabular import Bounds, Importer, Report, Unusable
from tests.tabular.files import Sheet, saved

ROWS = [["bet", "stake", "result"], ["red", 10, 1]]
LAST_ROW, FAR = 2**20, [*[[]] * 60_000, [*[None] * 255, 1]]


def read(content):
    with Importer(io.BytesIO(content)) as importer:
        importer.table(replace(LAYOUT, bounds=Bounds())).read(lambda row: {"cells": row[:3]})
    return importer.report


def ending_with(kind, xml):
    """The workbook, with this after its last row."""
    source, end = (
        ZipFile(io.BytesIO(saved(kind, ROWS))),
        b"</table:table>" if kind == "ods" else b"</sheetData>",
    )
    with ZipFile(target := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(end, xml.encode() + end))
    return target.getvalue()


def repeated(columns, row="", cell=""):
    return ending_with(
        "ods",
        f'<table:table-row table:number-rows-repeated="{LAST_ROW - 2}" {row}>'
        f'<table:table-cell table:number-columns-repeated="{columns}" {cell}/></table:table-row>',
    )


def last_cell(cell):
    return ending_with("xlsx", f'<row r="{LAST_ROW}"><c r="XFD{LAST_ROW}" {cell}</c></row>')


ONE = 'office:value-type="float" office:value="1"'
HARMLESS = {
    "empty rows to the end": lambda: repeated(2**14),
    "hidden rows to the end": lambda: repeated(2**14, row='table:visibility="collapse"'),
    "a style in the last cell": lambda: last_cell('s="0">'),
    "a vast hidden sheet": lambda: saved("xls", ROWS, Sheet(FAR[50_000:], "Old", hidden=True)),
}
REFUSED = {
    "every cell filled": (lambda: repeated(2**14, cell=ONE), "far too large|far more"),
    "two columns filled": (lambda: repeated(2, cell=ONE), "1,500,000 cells"),
    "a number in the last cell": (lambda: last_cell("><v>1</v>"), "far too large|far more"),
    "an error in the last cell": (lambda: last_cell('t="e"><v>#N/A</v>'), "far too large|far more"),
    "a number far away": (lambda: saved("xls", ROWS + FAR), "1,500,000 cells"),
    "too many rows": (
        lambda: ending_with("xlsx", '<row r="400000"><c><v>1</v></c></row>'),
        "100,000 rows",
    ),
    "cut short": (lambda: saved("xls", ROWS)[:1_500], "damaged"),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_holds_no_value_in_sight_costs_nothing(name):
    report = read(HARMLESS[name]())
    assert (report.rows, report.questions) == ([{"row": 2, "cells": ["red", "10", "1"]}], {})
    assert not any("does not tell" in note for note in report.notes)


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.slow
def test_a_vast_or_damaged_workbook_is_refused_and_told_why(name):
    make, cause = REFUSED[name]
    with pytest.raises(Unusable, match=cause):
        read(make())


def test_the_word_that_shows_a_guessed_encoding_is_one_that_another_would_spell_otherwise():
    rows = [[*ROWS[0], "dealer"], [*ROWS[1], "Müller"], [*ROWS[1], "Łukasz Wałęsa, Świętokrzyska, Łódź"]]
    [note] = read(saved("csv", rows, encoding="cp1250")).notes
    assert "If “Łukasz” is wrong" in note


def test_a_report_lists_a_refusal_of_the_file_but_not_one_that_repeats_its_own_rows():
    report = Report()
    report.refuse("Row 2: No stake.")
    with pytest.raises(Unusable) as own:
        report.check()
    report.stop(own.value)
    assert report.problems == ["Row 2: No stake."]
    report.stop(Unusable("Row 2: No stake. The header is wrong too.", "header_row"))
    assert (len(report.problems), report.needs) == (2, ["header_row"])
