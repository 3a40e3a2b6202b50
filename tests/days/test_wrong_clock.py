"""A day begun 300 days ahead, and the clock put right."""

import csv
import io
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from casino.backup.exports import export
from casino.house.models import Day
from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from floats.results.queries.board import running_results
from office.reports.queries.reports import build_report
from tests.audit.desk import Desk as Surveillance
from tests.desk.cage import AT_DESK, Cage, usd
from tests.disputes.desk import Desk as Disputes
from tests.floats.test_paper_order import by_period, hundreds, on
from tests.logbook.desk import report
from tests.pages.posting import by, visit
from tests.pit import DAY
from tests.players.desk import Desk

pytestmark = pytest.mark.slow

NEXT, AHEAD = date(2026, 3, 15), timedelta(days=300)


@pytest.fixture
def played(pit, monkeypatch):
    """AR1 won 500 on the 14th, and closed at 16:00."""
    monkeypatch.setattr(timezone, "now", lambda: pit.now)
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.at(14, 16)
    pit.close("AR1", hundreds(95))
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 10})


def play_ahead(pit):
    """AR1 opens, takes 300 and is filled, all under the wrong clock. Returns that day's date."""
    pit.now += AHEAD
    wrong = pit.start_day(None, by="701").date
    pit.open("AR1")
    pit.click("AR1", 300)
    pit.fill("AR1", {100: 4})
    report(pit, table="AR1")
    pit.now -= AHEAD - timedelta(hours=1)
    return wrong


def test_a_day_over_thirty_days_from_the_last_one_played_is_started_by_a_manager(pit, played):
    pit.now += AHEAD
    with pytest.raises(Refused, match="8 January 2027 is 300 days from the last day played"):
        pit.start_day(None)
    assert "Check the clock" in visit("101", "/do/start-day/").text
    offered = {who: "start-day" in visit(who, "/board/").html for who in ("101", "701")}
    assert offered == {"101": False, "701": True}
    assert list(Day.objects.values_list("date", flat=True)) == [DAY]
    assert pit.start_day(DAY + timedelta(days=30)).date == DAY + timedelta(days=30)
    assert pit.start_day(None, by="701").date == DAY + AHEAD


@pytest.mark.both_databases
def test_a_withdrawn_day_becomes_the_true_one_where_that_has_not_begun(pit, played, tmp_path):
    pit.sign_off()
    pit.at(15, 13)
    wrong = play_ahead(pit)
    assert "9 January 2027 is ahead of the clock" in visit("101", "/board/").text
    for page in (f"/days/{wrong}/", "/waiting/"):
        link = next(link for link in visit("701", page).links if "withdraw-day" in link)
    after = visit("701", link.partition("&")[0]).send(reason="The clock was wrong", **by("701"))
    assert after.url == f"/days/{NEXT}/"
    assert "9 January 2027 withdrawn: it was 15 March 2026" in after.text
    assert (pit.table("AR1").period.shift.day.date, pit.pit().shift.day.date) == (NEXT, NEXT)
    assert "Tonight Sun 15 Mar 2026 USD win not known yet Drop 300.00" in visit("701", "/overview/").text
    pit.close("AR1")
    assert by_period(pit, NEXT) == [("Early", 400, 0, 300, -100)]
    assert export(tmp_path / "15.zip", NEXT, NEXT).findings == []
    with ZipFile(tmp_path / "15.zip") as package:
        assert "Fill 1" in package.read("records.csv").decode()
    assert verify().findings == []


@pytest.mark.both_databases
def test_a_withdrawn_day_joins_the_true_one_where_that_has_begun(pit, played, tmp_path):
    cage = Cage(pit).begin()
    wrong = play_ahead(pit)
    pit.withdraw_day(wrong)
    assert list(Day.objects.values_list("date", flat=True)) == [DAY]
    assert running_results()[pit.table("AR1").pk][:2] == (1300_00, 500_00)
    pit.click("AR1", 100)
    pit.credit("AR1", {100: 1}, act=on(pit, "5", 14, 16, 50))
    pit.close("AR1")
    pit.soft_count("AR1", {100: 4})
    assert by_period(pit) == [("Early", 0, 0, 1000, 500), ("Early", 400, 100, 400, 100)]
    assert {row.basis for row in pit.results().periods} == {"counted"}
    cage.count(AT_DESK | {100: 497})
    assert (cage.latest.outstanding, cage.latest.from_players) == (usd({100: 3}), {})
    pit.put_to_bed("AR1")
    pit.sign_off()
    assert "A chip on the floor" in str(build_report(pit.day()).pit)
    assert export(tmp_path / "14.zip", DAY, DAY).findings == []
    with ZipFile(tmp_path / "14.zip") as package:
        rows = list(csv.DictReader(io.StringIO(package.read("records.csv").decode("utf-8-sig"))))
    assert sorted(row["Status"] for row in rows if row["Form"] == "fill") == ["in_effect", "void"]
    assert verify().findings == []
    # When its date really comes, nothing of it is left there.
    pit.now += AHEAD
    assert not pit.results(pit.start_day(wrong, by="701").date).periods


def test_a_day_that_was_signed_off_in_the_future_is_withdrawn_too(pit, played):
    pit.sign_off()
    wrong = play_ahead(pit)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 3})
    pit.sign_off(wrong)
    visit("701", "/overview/")
    pit.withdraw_day(wrong, date=DAY)
    assert build_report(pit.day()).results.totals[0].win == 400_00
    api = visit("701", "/api/v1/daily-results/?since=2026-03-01&until=2026-03-31").response.json()
    assert [row["win"] for row in api["results"]] == ["400.00"]


@pytest.mark.parametrize("true_date", [DAY, NEXT], ids=["merged", "given its date"])
def test_a_players_cash_under_the_wrong_clock_joins_the_true_day_and_is_flagged_there(pit, played, true_date):
    desk = Desk(pit)
    wong = desk.add("Wong")
    pit.at(true_date.day, 17)
    desk.cash_out(wong, 6000)
    pit.now += AHEAD
    wrong = pit.start_day(None, by="701").date
    pit.open("AR1")
    desk.buy(wong, "AR1", 700)
    desk.cash_out(wong, 5000)
    pit.now -= AHEAD
    assert desk.due() == []
    pit.withdraw_day(wrong, date=true_date)
    assert (desk.log(true_date), desk.log(wrong)) == ({"Wong": (700, 11_000, True)}, {})
    assert desk.due() == [("Wong", true_date)]
    assert verify().findings == []


def test_cards_checked_in_a_withdrawn_day_count_as_checked_in_the_true_one(pit, played):
    pit.now += AHEAD
    wrong = pit.start_day(None, by="701").date
    pit.prepare("BJ1")
    pit.now -= AHEAD
    pit.withdraw_day(wrong)
    assert pit.open("BJ1").shift.day.date == DAY


def test_only_a_manager_withdraws_a_day_and_never_one_that_stands(pit, played):
    pit.sign_off()
    wrong = play_ahead(pit)
    with pytest.raises(Forbidden):
        pit.withdraw_day(wrong, by="101")
    with pytest.raises(Refused, match="14 March 2026 is signed off, and AR1 is open"):
        pit.withdraw_day(wrong, date=DAY)
    with pytest.raises(Refused, match="AR1 was played in between, on 14 March 2026"):
        pit.withdraw_day(wrong, date=DAY - timedelta(days=1))
    with pytest.raises(Invalid, match="that day or an earlier one"):
        pit.withdraw_day(wrong, date=DAY + timedelta(days=5))
    with pytest.raises(Refused, match="cannot be withdrawn"):
        pit.withdraw_day(DAY)
    unsigned = pit.fill("AR1", {100: 1}, sign=False)
    with pytest.raises(Refused, match=f"{unsigned} is unsigned"):
        pit.withdraw_day(wrong)


def test_a_fill_that_was_voided_under_the_wrong_clock_is_reissued_into_the_true_day(pit, played):
    wrong = play_ahead(pit)
    fill = pit.fill("AR1", {100: 9})
    pit.void(fill)
    pit.withdraw_day(wrong)
    pit.fill("AR1", {100: 2}, replaces=pit.fresh(fill), reason="It was two")
    assert pit.results().tables[0].fills == 600_00


def test_the_float_is_as_the_later_of_two_wrong_days_left_it(pit, played):
    first = play_ahead(pit)
    pit.close("AR1", hundreds(90))
    pit.put_to_bed("AR1")
    pit.now += AHEAD + timedelta(days=1)
    second = pit.start_day(None, by="701").date
    pit.open("AR1")
    pit.close("AR1", hundreds(97))
    pit.now -= AHEAD
    pit.withdraw_day(first, date=DAY)
    pit.withdraw_day(second, date=NEXT)
    assert pit.exchange("AR1").pieces("issued") == usd({100: 3})


def test_what_stayed_in_a_withdrawn_day_follows_when_its_true_day_is_withdrawn_too(pit, played):
    pit.withdraw_day(play_ahead(pit))
    pit.withdraw_day(DAY, date=NEXT)
    assert "A chip on the floor" in str(build_report(pit.day(NEXT)).pit)


def test_what_stayed_in_a_withdrawn_day_is_voided_by_a_manager_once_the_true_day_is_signed_off(pit, played):
    pit.withdraw_day(play_ahead(pit))
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    voiding = pit.void(Record.objects.get(form="incident"))
    assert "manager" in voiding.place_codes
    assert build_report(pit.day()).revision.number == 2


@pytest.mark.both_databases
def test_a_desk_payment_that_was_voided_under_the_wrong_clock_is_reissued_into_the_true_day(pit, played):
    wrong, desk = play_ahead(pit), Disputes(pit)
    dispute, terms = desk.open(claimed=150), {"payment": 150, "paid_at": "cash_desk"}
    first = pit.finish(desk.decide(dispute, **terms))
    pit.void(first)
    pit.withdraw_day(wrong)
    again = pit.finish(desk.decide(dispute, **terms, replaces=pit.fresh(first)))
    assert again.shift.day == pit.day()


def test_a_log_of_the_true_day_is_placed_in_its_shift_and_not_in_the_withdrawn_one(pit, played):
    pit.withdraw_day(play_ahead(pit))
    log = Surveillance(pit).audit("AR1,2,2026-03-14,301,A,17,10,17,170")
    assert log.findings.get().shift == pit.day().shifts.first()
