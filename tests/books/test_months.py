import json
from datetime import date, datetime, timedelta

from casino.records.verification import verify
from casino.web.pdf_workers import NotDrawn, Worker
from office.analysis.models import MonthRevision
from office.analysis.tasks import archive_months
from tests.api.caller import signed_in
from tests.books.test_tax import a_day_that_wins, enter_rule, make_return, recount
from tests.pages.posting import by, visit
from tests.pit import DAY, ZONE
from tests.reports.reading import words


def test_a_closed_months_report_is_fixed_until_a_correction_revises_it(pit, desk):
    desk.deposit(desk.player(), 700)
    count = a_day_that_wins(pit, 10_000, paid_at_desk=100)
    assert "March 2026 is not over" in visit("701", "/do/month-close/?month=2026-03").text
    desk.count(20_000 + 700 + 15_000 - 100 - 40, 45_000)
    pit.now += timedelta(days=20)
    assert "Closed by Month close 1" in visit("701", "/do/month-close/?month=2026-03").send(by("701")).text

    def fetch(kind, query=""):
        return signed_in("901").get(f"/overview/2026-03/report.{kind}{query}").content

    first = fetch("pdf")
    # No tips, the dispute, the count, the chips with players, and the deposit.
    assert "USD 0.00 −100.00 short 40.00 6,000.00 700.00" in words(first)
    pit.house.change(name="Another name")
    assert fetch("pdf") == first
    recount(pit, count, 151)
    archive_months()
    assert MonthRevision.objects.count() == 2
    assert ("Revision 2" in words(fetch("pdf")), "10,100.00" in words(fetch("pdf"))) == (True, True)
    assert fetch("pdf", "?revision=1") == first
    assert verify().findings == []


def busy(*_):
    raise NotDrawn("4 reports are waiting to be drawn.")


def test_a_month_closes_though_its_report_must_wait(pit, desk, monkeypatch):
    a_day_that_wins(pit, 10_000)
    desk.count(20_000 + 15_000, 45_000)
    pit.now += timedelta(days=20)
    monkeypatch.setattr(Worker, "run", busy)
    assert "Closed by Month close 1" in visit("701", "/do/month-close/?month=2026-03").send(by("701")).text
    assert not MonthRevision.objects.exists()


def test_rates_dated_earlier_amend_the_tax_and_revise_the_closed_month(pit, closed):
    closed.rates("TZS", "0.0004", "0.0004", "0.0004")
    enter_rule(pit, rate=10, period="month", since=date(2026, 3, 1))
    pit.open("AR2")
    pit.close("AR2")
    pit.put_to_bed("AR2")
    pit.soft_count("AR2", {10_000: 1000})
    pit.sign_off()
    pit.now += timedelta(days=20)
    assert make_return(pit).amount == 40_000
    visit("701", "/do/month-close/?month=2026-03").send(by("701"))
    better = closed.rates("TZS", "0.0005", "0.0005", "0.0005", day=DAY)
    assert make_return(pit).amount == 10_000
    assert "5,000.00" in words(signed_in("901").get("/overview/2026-03/report.pdf").content)
    assert "Win+5,000.00" in visit("701", "/days/2026-03-14/").text
    pit.void(better)
    assert make_return(pit).amount == -10_000


def test_the_months_over_or_short_is_pending_while_a_till_is_uncounted(pit, desk):
    a_day_that_wins(pit, 10_000)
    pit.now += timedelta(days=20)
    visit("701", "/do/month-close/?month=2026-03").send(by("701"))
    assert json.loads(bytes(MonthRevision.objects.get().json))["desk"][0]["pending"] is True
    text = words(signed_in("901").get("/overview/2026-03/report.pdf").content)
    assert "USD 0.00 0.00 pending pending" in text


def test_a_day_that_is_begun_in_a_closed_month_revises_it_once_it_is_signed_off(pit, desk):
    a_day_that_wins(pit, 10_000)
    pit.now = datetime(2026, 4, 1, 13, tzinfo=ZONE)
    visit("701", "/do/month-close/?month=2026-03").send(by("701"))
    pit.start_day(last := date(2026, 3, 31), by="701")
    pit.open("AR1")
    pit.fill("AR1", {100: 1})
    archive_months()
    assert MonthRevision.objects.count() == 1
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off(last)
    archive_months()
    assert MonthRevision.objects.count() == 2
