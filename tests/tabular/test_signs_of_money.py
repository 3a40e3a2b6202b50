"""A currency or a percentage, wherever a file shows it, tried against every reader."""

import pytest

from tests.tabular.files import Formatted, Sheet, saved
from tests.tabular.kinds import (
    assert_clean,
    assert_refused,
    every_workbook,
    readers,
    with_amounts,
    with_money,
)
from tests.tabular.readers import ROTA, SPINS, STAFF, TALLY

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unpacked_here")]


def in_currency(reader, place, sign):
    """The table, saying in one place what its amounts are in."""
    rows, name = reader.table(), "Sheet1"
    for at in map(reader.at, reader.amounts):
        rows[0][at] += {"heading": f" ({sign})", "bare heading": f" {sign}"}.get(place, "")
        for row in rows[1:]:
            row[at] = {"before": f"{sign}{row[at]}", "after": f"{row[at]} {sign}"}.get(place, row[at])
    if place.endswith("column"):
        rows = [[*row, sign] for row in rows]
        rows[0][-1] = "Currency" if place == "column" else None
    above = {"title": [[f"All amounts in {sign}"]], "above the headings": [[*[None] * at, sign]]}
    below = {"footnote": [[], [f"Amounts are in {sign}"]]}
    rows = [*above.get(place, []), *rows, *below.get(place, [])]
    return Sheet(rows, f"March ({sign})" if place == "sheet name" else name)


@with_money
@pytest.mark.parametrize(
    "place",
    [
        *("heading", "bare heading", "title", "above the headings", "footnote", "sheet name"),
        *("column", "unheaded column", "before", "after"),
    ],
)
@pytest.mark.parametrize(("other", "own"), [("€", "$"), ("EUR", "USD")])
def test_a_currency_is_never_dropped_wherever_it_stands(api, reader, place, other, own):
    kind = "xlsx" if place == "sheet name" else "csv"
    found = reader.read(api, in_currency(reader, place, other), kind)
    assert (found.rows, found.file["refused"]) == ([], 4)
    assert all(other in problem and "USD" in problem for problem in found.file["problems"])
    found = reader.read(api, in_currency(reader, place, own), kind)
    assert_clean(found, reader)
    assert found.file["currencies"] == [own]


@with_money
@pytest.mark.parametrize("place", ["label", "amount", "format", "two cells", "header"])
def test_a_currency_in_a_row_that_is_left_out_is_not_left_out_with_it(api, reader, place):
    def with_last_row(sign):
        last, at = ["Total", *reader.sum_of(reader.rows)[1:]], reader.at(reader.amounts[0])
        if place == "header":
            last = [f"{cell} ({sign})" if cell in reader.amounts else cell for cell in reader.columns]
        elif place == "two cells":
            last = ["Currency:", sign]
        elif place == "label":
            last[0] = f"Total ({sign})"
        else:
            last[at] = f"{sign}{last[at]}" if place == "amount" else Formatted(last[at], f'"{sign}"0', "")
        return reader.read(api, [*reader.table(), last], "xlsx" if place == "format" else "csv")

    assert with_last_row("$").rows == reader.meaning()
    found = with_last_row("€")
    assert found.rows == []
    assert "given in €, and" in found.said


@with_money
def test_a_second_header_in_another_currency_refuses_the_file(api, reader):
    dollars, euros = (in_currency(reader, "heading", sign).rows for sign in "$€")
    assert (
        "Row 4 has headings" in reader.preview(api, saved("csv", [*dollars[:3], euros[0], *euros[3:]])).said
    )
    assert_clean(reader.read(api, [*dollars[:3], dollars[0], *dollars[3:]]), reader)


@with_amounts
@every_workbook
def test_a_percentage_is_no_amount(api, reader, kind):
    rows, heading = reader.table(), reader.amounts[0]
    rows[2][reader.at(heading)] = Formatted(2, "0%", "200%")
    assert_refused(reader.read(api, rows, kind), reader, 3, reader.cell(heading, 3), "%” is not an amount")


@with_money
@every_workbook
def test_a_currency_in_a_number_format_is_never_dropped(api, reader, kind):
    rows, at = reader.table(), reader.at(reader.amounts[0])
    formats = [("[$$-409]#,##0.00", "${}"), ("#,##0.00 [$€-407]", "{} €"), ("#,##0.00_ _€", "{}  ")]
    for row, (code, shown) in zip(rows[1:], formats, strict=False):
        row[at] = Formatted(row[at], code, shown.format(row[at]))
    assert_refused(reader.read(api, rows, kind), reader, 3, reader.cell(reader.amounts[0], 3), "€", "USD")


@readers()
def test_a_currency_over_a_column_that_is_not_read_changes_nothing(api, reader):
    rows = [[*row, 12] for row in reader.table()]
    rows[0][-1] = "Taxi (€)"
    found = reader.read(api, [*rows, rows[0], ["Total", *[None] * (len(rows[0]) - 2), "€48"]])
    assert_clean(found, reader)
    assert found.file["columns"][-1] | {"letter": ""} == {
        "letter": "", "heading": "Taxi (€)", "example": "12", "name": "",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("reader", "heading"), [(SPINS, "Result"), (TALLY, "Count"), (STAFF, "Roles"), (ROTA, 14)], ids=str
)
def test_where_no_money_belongs_an_amount_of_it_is_refused(api, reader, heading):
    rows = reader.table()
    rows[2][reader.at(heading)] = "€17"
    assert_refused(reader.read(api, rows), reader, 3, reader.cell(heading, 3), "€")
