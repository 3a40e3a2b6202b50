"""The same figures in every kind of file."""

from datetime import date
from decimal import Decimal

import pytest

from casino.records import verification
from casino.refusals import Invalid
from office.reports.exports.files import export
from office.reports.queries.days import find_shift
from tests import worked_day
from tests.logbook import desk
from tests.reports.reading import csv_rows, data, pages, sheet, words
from tests.worked_day import COLUMNS, PERIODS, TABLES, TOTALS, assert_exceptions

TOTAL_COLUMNS = ("drop", "win", "hold", "tips")


def figures(row, columns):
    return tuple(row[column] for column in columns)


def assert_worked_day(periods, tables, totals, exceptions):
    assert {(row["table"], row["shift"]): figures(row, COLUMNS) for row in periods} == PERIODS
    assert {row["table"]: figures(row, COLUMNS) for row in tables} == TABLES
    assert {row["currency"]: figures(row, TOTAL_COLUMNS) for row in totals} == TOTALS
    assert_exceptions([row["text"] for row in exceptions])
    assert {row["acknowledged_by"] for row in exceptions} == {"Neema Mwakyusa (701)"}


def printed(*plain):
    return " ".join(text if text.isalpha() else f"{Decimal(text):,}".replace("-", "−") for text in plain)


def as_typed(rows):
    """Excel's numbers with the decimals that the worked day gives them. Text would not format."""
    for row in rows:
        decimals = {"USD": 2, "TZS": 0}[row["currency"]]
        amounts = {
            key: f"{row[key]:.{decimals}f}" for key in (*COLUMNS[:-1], "tips") if row.get(key, "") != ""
        }
        yield row | amounts | {"hold": f"{row['hold']:.1f}"}


@pytest.mark.both_databases
def test_json_csv_and_excel_show_the_worked_day(worked):
    report = data(worked)
    assert_worked_day(*figures(report, ("periods", "tables", "totals", "exceptions")))
    assert figures(report, ("day", "shift", "provisional", "revision")) == ("2026-03-14", None, False, 1)
    assert verification.verify(report["anchor"]).ok

    rows = csv_rows(export(worked, kind="csv"))
    assert_worked_day(
        *([r for r in rows if r["row"] == k] for k in ("period", "table", "total", "exception"))
    )
    assert {row["anchor"] for row in rows} == {report["anchor"]}

    book = export(worked, kind="xlsx")
    assert_worked_day(
        *(as_typed(sheet(book, name)) for name in ("Periods", "Tables", "Totals")), sheet(book, "Exceptions")
    )
    assert {"report": "Journal anchor", "value": report["anchor"]} in sheet(book, "Report")


@pytest.mark.slow
def test_the_first_page_holds_the_results_the_exceptions_and_the_signatures(worked):
    first, *rest = every = pages(export(worked))
    for (table, shift), (*amounts, basis) in PERIODS.items():
        assert f"{table} {shift} {printed(*amounts)}" in first
        assert basis in first
    for table in ("AR1", "AR2"):
        assert f"{table} Day {printed(*TABLES[table][:-1])}" in first
    assert "USD 12,850.00 −413.50 −3.2% 95.00 Counted" in first
    assert "TZS 6,390,000 2,540,000 39.7% 0 Counted" in first
    assert all(word in first for exception in worked_day.EXCEPTIONS for word in exception)
    assert all(
        name in first.split("Signatures")[1] for name in ("Amina Juma", "Baraka Mushi", "Neema Mwakyusa")
    )

    anchor = data(worked)["anchor"]
    for number, page in enumerate(every, 1):
        assert f"Journal {anchor}" in page
        assert f"Page {number} of {len(every)}" in page
    assert all("Day report, 14 March 2026, revision 1" in page for page in rest)
    detail = " ".join(rest)
    for text in (
        "Year to date",
        "Void: see Void 1",
        "Replaces Fill 2",
        "004479",
        "P-118",
        "AR2-1",
    ):
        assert text in detail
    # Under the values 500, 100, 25, 5, 2.50 and 1: the sheet that miscounted the 25s, and the right ones.
    assert "What it says 500 100 25 5 2.50 1 Amount" in detail
    assert (detail.count(" 9 96 178 322 214 20,374.00"), detail.count(" 9 96 187 322 214 20,599.00")) == (
        1,
        2,
    )
    assert not any(seal in detail for seal in ("004475", "004476", "004477", "004478"))


def test_a_shift_report_has_only_its_own_periods_and_exceptions(worked):
    early = data(worked, shift=find_shift(worked, "early"))
    own = {table: row for (table, shift), row in PERIODS.items() if shift == "Early"}
    assert {row["table"]: figures(row, COLUMNS) for row in early["tables"]} == own
    assert [figures(total, ("win", "basis")) for total in early["totals"]] == [
        ("280.00", "counted"),
        ("1160000", "estimated"),
    ]
    assert len(early["exceptions"]) == 2
    assert data(worked, shift=find_shift(worked, "Late"))["signatures"] == early["signatures"]
    assert [row["number"] for row in early["signatures"]] == ["101", "102", "701"]
    assert {row["span"]: row["win"] for row in early["holds"] if row["table"] == "AR1"} == {
        "shift": "280.00",
        "day": "3899.00",
        "month": "3899.00",
        "year": "3899.00",
    }
    assert [figures(row, ("table", "entries", "cash", "plaques")) for row in early["clicker"]] == [
        ("AR1", 3, "1500.00", "2000.00"),
        ("AR2", 1, "2300000", "0"),
    ]


@pytest.mark.slow
def test_hold_to_date_starts_again_with_the_month_and_the_year(pit):
    for when, hundreds in (("2025-12-31", 1), ("2026-02-28", 2), ("2026-03-13", 4), ("2026-03-14", 8)):
        pit.start_day(date.fromisoformat(when), by="701")
        pit.open("AR1")
        pit.close("AR1", pit.par("AR1") | {100: 99})
        pit.put_to_bed("AR1")
        pit.soft_count("AR1", {100: hundreds})
    holds = [row for row in data(pit.day())["holds"] if (row["game"], row["table"]) == ("roulette", None)]
    assert [figures(row, ("span", "drop", "win", "hold")) for row in holds] == [
        ("day", "800.00", "700.00", "87.5"),
        ("month", "1200.00", "1000.00", "83.3"),
        ("year", "1400.00", "1100.00", "78.6"),
    ]


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_corrected_day_changes_later_holds_but_not_those_of_a_finished_report(pit):
    def month(day):
        (row,) = (row for row in data(pit.day(day))["holds"] if row["span"] == "month" and row["table"])
        return row["drop"]

    days, counts = [date(2026, 3, day) for day in (12, 13, 14)], []
    for day, hundreds in zip(days, (1, 2, 4), strict=True):
        pit.start_day(day)
        pit.open("AR1")
        pit.close("AR1")
        pit.put_to_bed("AR1")
        counts.append(pit.soft_count("AR1", {100: hundreds}))
    pit.sign_off(days[0])
    pit.sign_off(days[1])
    assert [month(day) for day in days] == ["100.00", "300.00", "700.00"]
    pit.soft_count(pit.boxes("AR1")[0], {100: 9}, replaces=counts[0], reason="A bundle was missed")
    assert [month(day) for day in days] == ["900.00", "300.00", "1500.00"]
    assert [month(day) for day in reversed(days)] == ["1500.00", "300.00", "900.00"]


@pytest.mark.slow
def test_a_fill_voided_and_reissued_counts_once_everywhere(pit):
    pit.open("AR1")
    wrong = pit.fill("AR1", {500: 10})
    pit.void(wrong, reason="=1+1", by="401")
    pit.fill("AR1", {500: 1}, replaces=pit.fresh(wrong))
    pit.close("AR1")
    pit.soft_count("AR1", {100: 0})
    day, report = pit.day(), data(pit.day())
    book, rows = export(day, kind="xlsx"), csv_rows(export(day, kind="csv"))

    assert figures(report["tables"][0], ("fills", "win")) == ("500.00", "-500.00")
    assert figures(rows[0], ("fills", "win")) == ("500.00", "-500.00")
    assert figures(sheet(book, "Tables")[0], ("fills", "win")) == (500, -500)
    assert "AR1 Early 26,700.00 500.00 0.00 26,700.00 0.00 −500.00" in words(export(day))
    fills = [figures(form, ("status", "amount")) for form in report["forms"] if form["form"] == "fill"]
    assert fills == [("void", "5000.00"), ("in_effect", "500.00")]
    assert [row["reason"] for row in sheet(book, "Forms") if row["form"] == "void"] == ["=1+1"]


@pytest.mark.slow
def test_a_total_with_a_pending_part_says_so(pit):
    pit.open("AR1")
    pit.open("BJ1")
    pit.close("AR1")
    pit.soft_count("AR1", {100: 2})
    day, report = pit.day(), data(pit.day())

    assert figures(report["totals"][0], ("win", "basis", "pending", "hold")) == ("200.00", "pending", 1, None)
    assert figures(report["tables"][1], ("closing", "drop", "win")) == (None, None, None)
    assert (report["provisional"], report["revision"]) == (True, None)
    blackjack = next(row for row in csv_rows(export(day, kind="csv")) if row["table"] == "BJ1")
    assert figures(blackjack, ("win", "basis", "provisional")) == ("", "pending", "yes")
    assert sheet(export(day, kind="xlsx"), "Tables")[1]["win"] == ""
    first = pages(export(day))[0]
    assert all(text in first for text in ("PROVISIONAL", "Incomplete: 1 result pending", "Not signed off"))


@pytest.mark.slow
def test_a_blind_count_is_in_no_kind_of_report(pit):
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", pit.par("AR1") | {25: 7391}, "101")
    day, book = pit.day(), export(pit.day(), kind="xlsx")
    report = data(day)
    del report["anchor"]
    texts = [report, [sheet(book, name) for name in ("Tables", "Forms", "Pieces")], words(export(day))]
    for text in map(str, texts):
        text = text.replace(data(day)["anchor"], "").replace(",", "")
        assert "7391" not in text
        assert "206475" not in text
    assert "A blind count" in texts[-1]


@pytest.mark.slow
def test_a_day_with_1760_count_lines_uses_them_all(pit):
    faces = range(1, 23)
    pit.house.add_currency("XTS", 0, dict.fromkeys(faces, "#ffffff"), 1000, [100])
    pit.house.add_table("B1", "other", "XTS", par=dict.fromkeys(faces, 100), limits=(1, 10), packs=0)
    for _ in range(20):
        pit.open("B1")
        pit.close("B1", dict.fromkeys(faces, 101))
        pit.exchange("B1")
        pit.soft_count("B1", {100: 1})
    # Each of the twenty periods wins one chip of every value, 253 in all, and a drop of 100.
    report = data(pit.day())
    assert report["totals"][0]["win"] == "7060"
    counts = ("opening", "closing_sheet", "chip_summary")
    assert sum(len(form["pieces"]) for form in report["forms"] if form["form"] in counts) == 1760
    lines = sheet(export(pit.day(), kind="xlsx"), "Pieces")
    assert sum(row["worth"] for row in lines if row["label"].startswith("Closing sheet")) == 20 * 101 * 253
    # Too many values to stand side by side, so each count is a table. Two sheets a period have 101 of 22.
    assert words(export(pit.day())).count("22 101 2,222") == 40


def test_an_unknown_kind_of_file_is_refused(pit):
    pit.start_day()
    with pytest.raises(Invalid, match="pdf, xlsx, csv, json"):
        export(pit.day(), kind="docx")


def test_an_incident_is_reported_with_its_whole_account(pit):
    pit.open("AR1")
    long = "A chip was found on the floor beside the wheel. " * 5 + "Nobody claimed it."
    desk.report(pit, account="A chip on the floor", table="AR1")
    desk.report(pit, account=long, table="AR1")
    desk.report(pit, account=long, pit=pit.pit())
    desk.report(pit, account="Two\nlines", table="AR1")
    for remarks in ("", "It hit a player", "left the wheel"):
        desk.no_spin(pit, "AR1", remarks=remarks)
    assert [row["text"] for row in data(pit.day())["incidents"]] == [
        "Irregularity at AR1: A chip on the floor",
        f"Irregularity at AR1: {long}",
        f"Irregularity in Main: {long}",
        "Irregularity at AR1: Two lines Two\nlines",
        "No-spin at AR1: The ball left the wheel",
        "No-spin at AR1: The ball left the wheel It hit a player",
        "No-spin at AR1: The ball left the wheel",
    ]
