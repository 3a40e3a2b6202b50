import re
from datetime import date
from decimal import Decimal
from functools import cache
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from casino.house.models import Day
from casino.records.models import Notice, Record
from casino.records.verification import verify
from floats.results.operations import read_float
from office.reports.figures import Span
from office.safeguards.models import Safeguard, SecondCopy
from tests import worked_day
from tests.analysis.history import bring_in
from tests.api.caller import Caller, signed_in
from tests.browsing import findings_in_both_themes, sign_in_as
from tests.clock import set_clock
from tests.house import PIN
from tests.pages.posting import OWN_PIN, visit
from tests.pit import DAY


@pytest.fixture
def played(pit):
    worked_day.play(pit)
    return pit


def overview(currency="USD", **asked):
    found = next(
        c for c in Caller().get("701", "overview", **asked)["currencies"] if c["currency"] == currency
    )
    return found | {k: {n["name"]: n for n in found[k]} for k in ("headlines", "tables", "games", "shifts")}


def card(code):
    """The words of one period on the home."""
    html = re.search(f'(?s)<section[^>]* id="{code}".*?</section>', signed_in("701").get("/overview/").text)
    return " ".join(unescape(strip_tags(html[0])).split())


def three(total):
    return total["drop"], total["win"], total["hold"]


def assert_equal_to_the_reports(day):
    api = Caller()
    report = api.get("701", f"days/{day}/report")
    overview_of = cache(overview)
    for line in report["holds"]:
        if line["span"] != "day":
            found = overview_of(line["currency"], span=line["span"])
            key, name = next(
                ((f"{by}s", line[by]) for by in ("table", "game") if line[by]), ("headlines", line["span"])
            )
            assert three(found[key][name]["now"]) == three(line), line
    for shift in ("Early", "Late"):
        listed = api.rows("701", "daily-results", since=day, until=day, shift=shift)
        tables = api.get("701", f"days/{day}/report", shift=shift)["tables"]
        assert [(r["table"], *three(r), r["basis"]) for r in listed] == [
            (r["table"], *three(r), r["basis"]) for r in tables
        ]


@pytest.mark.both_databases
def test_the_worked_day_by_currency_table_game_and_shift(played):
    usd, tzs = overview(), overview("TZS")
    for span in ("today", "month", "year"):
        assert three(usd["headlines"][span]["now"]) == worked_day.TOTALS["USD"][:3]
        assert three(tzs["headlines"][span]["now"]) == worked_day.TOTALS["TZS"][:3]
    assert three(usd["tables"]["AR1"]["now"]) == ("11000.00", "3899.00", "35.4")
    assert three(usd["games"]["blackjack"]["now"]) == ("1850.00", "-4312.50", "-233.1")
    assert three(usd["shifts"]["Late"]["now"]) == ("9350.00", "-693.50", "-7.4")
    assert [part["basis"] for part in tzs["shifts"]["Early"]["now"]["parts"]] == ["estimated"]
    assert [three(step) for step in usd["steps"]] == [(None,) * 3] * 13 + [worked_day.TOTALS["USD"][:3]]


@pytest.mark.both_databases
@pytest.mark.slow
def test_it_follows_a_correction_of_a_day_whose_figures_were_kept(played):
    assert_equal_to_the_reports(DAY)
    sheet = Record.objects.in_effect().get(form="closing_sheet", table__name="AR1")
    played.correct(sheet, worked_day.CLOSINGS["AR1"] | {500: 10})
    assert three(overview()["tables"]["AR1"]["now"])[1] == "4399.00"
    assert_equal_to_the_reports(DAY)
    assert verify().findings == []


@pytest.mark.slow
def test_counted_estimated_pending_and_imported_are_kept_apart(played):
    bring_in(played, "2026-03-02,AR1,1000,100")
    played.at(15, 12)
    played.start_day(date(2026, 3, 15))
    for table in ("AR1", "BJ1"):
        played.open(table)
        played.click(table, 700)
    played.close("AR1")
    lines = overview()["headlines"]
    assert (three(lines["today"]["now"]), lines["today"]["now"]["pending"]) == (
        ("1400.00", "700.00", None),
        1,
    )
    assert three(lines["month"]["now"]) == ("13850.00", "-313.50", "-2.3")

    played.close("BJ1")
    played.house.add_table("AR3")
    played.open("AR3")
    played.close("AR3")
    played.at(16, 12)
    played.start_day(date(2026, 3, 16))
    month = overview()["headlines"]["month"]["now"]
    assert [(part["basis"], part["results"], part["win"]) for part in month["parts"]] == [
        ("counted", 2, "-413.50"),
        ("estimated", 2, "1400.00"),
        ("imported", 1, "100.00"),
        ("pending", 1, None),
    ]
    assert three(month) == ("15250.00", "1086.50", None)
    assert "Estimated USD win ≈ +1,086.50 Drop 15,250.00 1 result not in yet" in card("month")
    detail = visit("701", "/overview/month/").text
    assert "All USD partly imported, without 1 pending≈ 15,250.00≈ 1,086.50–" in detail


@pytest.mark.slow
def test_a_part_of_a_month_is_compared_with_the_same_days_before(played):
    days = ("2026-02-14", "2026-02-15", "2025-03-14", "2025-03-15", "2025-01-01")
    bring_in(played, *(f"{day},AR1,1000,{2**n}" for n, day in enumerate(days)))
    lines = overview()["headlines"]
    assert (lines["month"]["before"]["win"], lines["month"]["change"]) == ("1.00", "-414.50")
    assert (lines["year"]["now"]["win"], lines["year"]["before"]["win"]) == ("-410.50", "20.00")
    assert overview(against="last_year")["headlines"]["month"]["before"]["win"] == "4.00"
    assert overview("TZS")["headlines"]["month"]["change"] is None
    february = overview(month="2026-02")["headlines"]
    assert (list(february), february["month"]["now"]["win"]) == (["month", "year"], "3.00")


@pytest.mark.parametrize(
    ("until", "months", "before"),
    [("2026-03-30", 1, "2026-02-28"), ("2026-02-28", 1, "2026-01-31"), ("2024-02-29", 12, "2023-02-28")],
)
def test_months_of_different_lengths(until, months, before):
    day = date.fromisoformat(until)
    assert Span(day.replace(day=1), day).months_back(months).until.isoformat() == before


@pytest.mark.slow
def test_every_figure_opens_what_is_behind_it(played):
    bring_in(played, "2026-03-02,AR1,1000,100", "2026-02-02,AR1,500,50")
    client = signed_in("901")
    month = "".join(client.get(f"/overview/month/?by={by}").text for by in ("summary", "table", "day"))
    figures = re.findall(r'<a href="([^"]+)">(?:≈ )?<span class="[^"]*">([^<]+)<', month)
    assert len(figures) > 40
    home = re.findall(
        r'(?s)<a href="([^"]+)">\s*<span class="win">(.*?)<small>Drop', client.get("/overview/").text
    )
    assert len(home) == 6
    figures += [(link, strip_tags(win).split()[-1].lstrip("+")) for link, win in home]
    pages = {link: client.get(unescape(link)).text for link in dict(figures)}
    for link, figure in figures:
        assert ("Closing sheet" if link.startswith("/registers/") else figure) in pages[link], link


@pytest.mark.slow
def test_an_exception_is_acknowledged_on_the_home(pit):
    worked_day.play(pit, sign_off=False)
    client, first = signed_in("701"), Notice.objects.filter(is_exception=True).earliest("pk")
    action = re.search(r'action="(/waiting/notices/[^"]+)"', client.get("/overview/").text)[1]
    assert client.post(action, {"note": "Seen", OWN_PIN: PIN}).url == "/overview/"
    assert first.acknowledgement.note == "Seen"
    assert Caller().get("701", "overview")["open_exceptions"] == len(worked_day.EXCEPTIONS) - 1
    assert "Acknowledge<" not in signed_in("901").get("/overview/").text


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/overview/month/?month=March", "not a month"),
        ("/overview/month/?month=0001-01", "not a month"),
        ("/overview/month/?month=2026-04", "has not begun"),
        ("/overview/month/?span=week", "not a valid choice"),
        ("/overview/results/?since=2024-01-01", "366 days"),
        ("/overview/results/?since=9999-12-31&until=9999-12-31", "first day"),
        ("/overview/2026-13/report.xlsx", "not a month"),
        ("/luck/?month=2026-3", "not a month"),
    ],
)
def test_a_bad_address_is_explained(pit, address, words):
    pit.start_day()
    response = signed_in("701").get(address)
    assert (response.status_code, words in response.text) == (400, True)


@pytest.mark.parametrize("query", ["", "month/?month=1970-01&span=year", "month/?span=year&currency=XXX"])
def test_a_new_house_has_an_empty_home(pit, query):
    assert "No results up to" in signed_in("701").get(f"/overview/{query}").text


@pytest.mark.slow
def test_the_first_day_of_a_month_that_is_still_being_played(pit):
    pit.now = pit.now.replace(month=4, day=1)
    bring_in(pit, "2026-03-31,AR1,1000,100")
    pit.start_day(date(2026, 4, 1))
    pit.open("AR1")
    pit.click("AR1", 300)
    assert Decimal(overview()["headlines"]["month"]["now"]["win"]) == 100
    april = overview(month="2026-04")["headlines"]
    assert (april["today"]["now"]["drop"], april["month"]["now"]["parts"]) == ("300.00", [])
    assert april["month"]["before"]["parts"] == []
    for address in (
        "/overview/",
        "/overview/month/?month=2026-04",
        "/overview/2026-04/report.xlsx",
        "/luck/?month=2026-04",
    ):
        assert signed_in("701").get(address).status_code == 200


def test_no_query_of_the_home_walks_through_the_history(played):
    bring_in(played, "2026-03-01,AR1,100,10")
    with CaptureQueriesContext(connection) as queries:
        overview()
    # Imports are few, so they may be found by their form.
    reads = [q["sql"] for q in queries if re.match('SELECT (?!.*FROM "result_import".*"form" = )', q["sql"])]
    with connection.cursor() as cursor:
        steps = {row[-1] for sql in reads for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()}
    walks = (
        r"SCAN (record|standing|float_count|soft_count|click|kept_result|revision|imported_result|notice)\b",
        r"\(form=\?\)",
        r"standing_status.*\(status=\?\)",
        r"revision.*\(shift_id=\?\)",
        r"imported_result .*\(record_id=\?\)",
    )
    assert len(reads) > 20
    assert [step for step in steps if re.search("|".join(walks), step)] == []


def test_it_says_when_results_begin_within_the_period_before(played):
    bring_in(played, "2025-02-10,AR1,100,10")
    assert "Results begin on 10 February 2025" in signed_in("701").get("/overview/").content.decode()
    bring_in(played, "2025-01-01,AR1,100,10")
    assert "Results begin" not in signed_in("701").get("/overview/").content.decode()


def test_the_home_reads_the_nightly_run_and_the_second_copy_once(pit):
    client = signed_in("701")
    with CaptureQueriesContext(connection) as made:
        assert client.get("/overview/").status_code == 200
    for model in (Safeguard, SecondCopy):
        assert sum(f'FROM "{model._meta.db_table}"' in query["sql"] for query in made) == 1


def read(pit, table, amount):
    read_float(pit.act(), table=pit.table(table), amount=Decimal(amount))


def test_tonight_is_the_boards_estimate_and_what_is_unknown_is_not_zero(pit):
    for table, drop in (("AR1", 700), ("BJ1", 300)):
        pit.open(table)
        pit.click(table, drop)
    assert card("today") == "Tonight Sat 14 Mar 2026 USD win not known yet Drop 1,000.00"

    # Par is 26,700. The float is down by 200, and the box holds 700.
    read(pit, "AR1", 26_500)
    assert "Estimated USD win ≈ +500.00 Drop 1,000.00 1 table not in yet" in card("today")
    assert "+500.00" in visit("701", "/board/").text
    (behind,) = (link for link in visit("701", "/overview/").links if "running" in link)
    listed = visit("701", behind).text
    assert "Total, USD≈ 1,000.00≈ 500.00– without 1 pending" in listed
    assert re.search(r"AR1 Roulette 700.00\+500.00\S+ Estimated Forms", listed)

    # Closed at par, it has won what was clicked.
    pit.close("BJ1")
    assert card("today").endswith("Estimated USD win ≈ +800.00 Drop 1,000.00")
    assert overview()["headlines"]["today"]["now"]["win"] == "300.00"


def test_a_table_still_playing_yesterday_is_estimated_there_and_not_tonight(pit):
    pit.open("AR1")
    pit.click("AR1", 700)
    read(pit, "AR1", 26_500)
    pit.hand_over()
    pit.at(15, 12)
    pit.hand_over()
    assert card("today") == "Tonight Sun 15 Mar 2026 No play."
    assert "Estimated USD win ≈ +500.00 Drop 700.00" in card("yesterday")
    assert "Sign off 14 Mar" in visit("701", "/overview/").text
    assert "Sign off" not in visit("901", "/overview/").text


def test_a_phones_first_screen_has_tonight_yesterday_the_month_and_what_needs_them(
    pit, page, site, monkeypatch
):
    worked_day.play(pit, sign_off=False)
    pit.at(15, 12)
    set_clock(monkeypatch, lambda: pit.now)
    pit.start_day(date(2026, 3, 15))
    for table, drop, left in (("AR1", 700, 26_500), ("AR2", 9_000_000, 12_000_000)):
        pit.open(table)
        pit.click(table, drop)
        read(pit, table, left)
    sign_in_as(page, site, pit.person("701").account)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("/overview/")
    needs = page.get_by_role("navigation", name="What needs you")
    assert f"{len(worked_day.EXCEPTIONS)} exceptions" in " ".join(needs.inner_text().split())
    assert re.search(r"[1-9][0-9]*\s+waiting", needs.inner_text())
    periods = [
        page.get_by_role("region", name=name, exact=True) for name in ("Tonight", "Yesterday", "March")
    ]
    for each in periods:
        assert re.findall(r"([A-Z]{3}) win\s+≈?\s*[+−][0-9]", each.inner_text()) == ["USD", "TZS"]
    for each in (needs, *periods):
        box = each.bounding_box()
        assert box["y"] + box["height"] <= 844
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert findings_in_both_themes(page) == []


def test_tonight_is_not_a_day_that_only_an_unsigned_or_void_shift_count_leads_to(pit):
    pit.open("AR1")
    pit.hand_over()
    pit.shift_count("AR1")
    pit.click("AR1", 700)
    pit.at(15, 11)
    count = pit.shift_count("AR1", sign=False)
    assert Day.objects.count() == 2
    assert card("today").startswith("Tonight Sat 14 Mar 2026")
    pit.void(count)
    assert card("today").startswith("Tonight Sat 14 Mar 2026")
    pit.shift_count("AR1")
    assert card("today").startswith("Tonight Sun 15 Mar 2026")
