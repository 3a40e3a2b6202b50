"""Wherever a month or a year to date is given, it is the same sum of the same daily results."""

from datetime import date

import pytest

from casino.records import revisions
from casino.records.verification import verify
from tests.analysis.history import bring_in
from tests.api.caller import Caller, signed_in
from tests.board.reading import words
from tests.copies import played_once
from tests.pit import DAY
from tests.reports import reading

pytestmark = pytest.mark.both_databases

IMPORTS = (
    "2026-02-27,AR1,5000,-300,USD",
    "2026-03-02,AR1,10000,2500,USD",
    "2026-03-03,Old 9,4000,-900,USD",
)
# With the 14th, which drops 1,000 and wins 900.
MONTH, YEAR = (15000, 2500, 16.7), (20000, 2200, 11.0)


def play(pit, day=DAY):
    pit.start_day(day)
    pit.open("AR1")
    pit.close("AR1", pit.par("AR1") | {100: 99})
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 10})


@played_once
def import_and_play(pit):
    """Returns the import."""
    imported = bring_in(pit, *IMPORTS, header="Date,Table,Drop,Win,Currency")
    play(pit)
    return imported


def three(row):
    return tuple(float(row[name]) for name in ("drop", "win", "hold"))


def whole(holds, span):
    (row,) = (row for row in holds if row["span"] == span and not row["game"])
    return row


def headline(span):
    (usd,) = Caller().get("701", "overview")["currencies"]
    return next(line["now"] for line in usd["headlines"] if line["name"] == span)


def file(path):
    return signed_in("701").get(path).content


@pytest.mark.slow
def test_days_the_overview_and_both_reports_agree_on_a_month_with_imported_days(pit):
    import_and_play(pit)
    pit.sign_off()
    holds = reading.data(pit.day())["holds"]
    days_book, months_book = file(f"/days/{DAY}/report.xlsx"), file("/api/v1/months/2026-03/report.xlsx")
    for span, right in (("month", MONTH), ("year", YEAR)):
        (in_monthly,) = (row for row in reading.sheet(months_book, "Totals") if row["span"] == span)
        found = [
            headline(span),
            in_monthly,
            whole(holds, span),
            whole(reading.sheet(days_book, "Holds"), span),
        ]
        assert [three(row) for row in found] == [right] * 4
        assert len({(row["since"], row["until"]) for row in found}) == 1
    assert (whole(holds, "month")["basis"], whole(holds, "month")["imported"]) == ("imported", 2)
    by_table = {row["table"]: row["win"] for row in holds if row["span"] == "month" and row["table"]}
    (usd,) = Caller().get("701", "overview")["currencies"]
    assert by_table == {"AR1": "3400.00", "Old 9": "-900.00"}
    assert by_table == {line["name"]: line["now"]["win"] for line in usd["tables"] if line["now"]["win"]}
    for reader in ("701", "101"):
        page = words(reader, "/days/")
        assert "Month to date, 1–14 Mar 2026" in page
        assert "Drop 15,000.00 Win +2,500.00 Hold 16.7%" in page
        assert "2 imported results" in page
    printed = reading.words(file(f"/days/{DAY}/report.pdf"))
    assert "15,000.00 2,500.00 16.7%‡ 20,000.00 2,200.00 11.0%‡" in printed
    assert "Month to date 1–14 Mar 2026" in printed


@pytest.mark.slow
def test_a_day_joins_the_month_at_the_same_moment_on_every_page(pit):
    import_and_play(pit)
    assert headline("month")["win"] == "1600.00"
    assert "1–13 Mar 2026" in words("701", "/days/")
    assert "Win +1,600.00" in words("701", "/days/")
    # Its own report takes it in at once, and so gives that sum another name.
    printed = reading.words(file(f"/days/{DAY}/report.pdf"))
    assert ("Month with today" in printed, "Month to date" in printed) == (True, False)
    pit.at(15, 12)
    pit.start_day(date(2026, 3, 15))
    assert three(headline("month")) == three(whole(reading.data(pit.day(DAY))["holds"], "month")) == MONTH
    assert "Win +2,500.00" in words("701", "/days/")
    assert "Win +2,500.00" in words("701", "/days/?until=2026-04-30")
    assert "Win −300.00" in words("701", "/days/?until=2026-02-28")


@pytest.mark.slow
def test_a_day_with_no_result_yet_is_left_out_and_leaves_no_hold(pit):
    play(pit)
    pit.at(15, 12)
    pit.start_day(date(2026, 3, 15))
    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.at(16, 12)
    pit.start_day(date(2026, 3, 16))
    for row in (headline("month"), whole(reading.data(pit.day(date(2026, 3, 15)))["holds"], "month")):
        assert (row["drop"], row["win"], row["hold"], row["pending"]) == ("1000.00", "900.00", None, 1)
    assert "Incomplete: 1 result pending Drop 1,000.00 Win +900.00" in words("701", "/days/")


def test_a_signed_report_keeps_its_sums_when_imports_come_and_go(pit):
    first = import_and_play(pit)
    pit.sign_off()
    signed = reading.data(pit.day())
    pit.void(first, by="701")
    bring_in(pit, "2026-03-05,AR1,100,50")
    assert reading.data(pit.day()) == signed
    assert headline("month")["win"] == "950.00"
    assert "Win +950.00" in words("701", "/days/")
    assert verify().findings == []


@pytest.mark.slow
def test_a_revision_made_before_reports_took_in_imports_still_reads_as_it_was_signed(pit, monkeypatch):
    import_and_play(pit)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(revisions, "first_day", lambda: None)
        pit.sign_off()
    report = reading.data(pit.day())
    assert (three(whole(report["holds"], "month")), report["with_imports"]) == ((1000, 900, 90.0), False)
    assert "Month to date" not in reading.words(file(f"/days/{DAY}/report.pdf"))
    assert verify().findings == []
