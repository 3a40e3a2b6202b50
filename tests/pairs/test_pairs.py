from datetime import date

import pytest

from casino.house.roles import Role
from casino.records.models import Notice
from casino.records.queries import open_notices_for
from casino.records.verification import verify
from office.setup.operations.staff import change_staff
from surveillance.pairs import tasks
from surveillance.pairs.operations import raise_pair_alarms
from surveillance.pairs.queries import Floor
from tests.api.caller import Caller
from tests.browsing import findings_in_both_themes, sign_in_as
from tests.clock import set_clock
from tests.pages.posting import visit
from tests.pairs.nights import LAST, SPAN, post, twelve_nights
from tests.pit import DAY
from tests.players.desk import Desk

PAGE = "/pairs/?since={since}&until={until}".format(**SPAN)


@pytest.fixture
def sly(pit, monkeypatch):
    player = twelve_nights(pit)
    set_clock(monkeypatch, lambda: pit.now)
    return player


def leads(by="501", **days):
    return Caller().rows(by, "pairs", **SPAN | days)


@pytest.mark.both_databases
def test_a_player_who_follows_a_dealer_is_named_and_one_who_keeps_to_a_table_is_not(sly):
    (lead,) = leads()
    assert (lead["dealer"], lead["player"], lead["player_name"]) == ("301", sly.pk, "Mr Sly")
    # He uses the three tables alike, so each night he has one chance in three. That test has 90% of the risk.
    assert (lead["minutes"], lead["minutes_played"], lead["expected_minutes"]) == (720, 720, 240)
    assert lead["chance"] == pytest.approx(1 / 3**12 / 0.9)
    # 12 × 300 won, against 12 × 37 × 10 at an edge of 1 in 37.
    assert lead["apportioned"] == [{"currency": "USD", "result": "3600.00", "theoretical_win": "120.00"}]


def test_a_rating_is_shared_among_its_dealers_by_their_minutes(pit, sly):
    desk = Desk(pit)
    pit.at(LAST + 1, 20)
    post(pit, "R1", "301")
    desk.sit(sly, "R1", chips_in=1000)
    pit.at(LAST + 1, 20, 15)
    post(pit, "R1", "302")
    pit.at(LAST + 1, 21)
    rating = desk.rate(sly, "R1", chips_out=200, average_bet=40, rounds=37)

    def figures():
        (lead,) = leads(until="2026-03-26")
        (money,) = lead["apportioned"]
        return money["result"], money["theoretical_win"], lead["minutes"], lead["minutes_played"]

    # A quarter of a loss of 800, and of 40 in theory.
    assert figures() == ("3400.00", "130.00", 735, 780)
    pit.void(rating)
    assert figures()[:2] == ("3600.00", "120.00")


def test_an_hour_under_two_entries_that_were_merged_counts_once(pit, sly):
    desk = Desk(pit)
    double = desk.add("Sly, Mr")
    pit.at(LAST + 1, 20)
    post(pit, "R1", "301")
    desk.sit(sly, "R1")
    pit.at(LAST + 1, 20, 10)
    desk.sit(double, "R1")
    desk.merge(double, sly)
    pit.at(LAST + 1, 21)
    desk.rate(sly, "R1")
    assert [lead["minutes"] for lead in leads(until="2026-03-26")] == [780]


def test_a_few_nights_name_nobody(sly):
    assert leads(until="2026-03-16") == []
    assert "No pair stands out" in visit("501", "/pairs/?since=2026-03-14&until=2026-03-16").text


@pytest.mark.parametrize("days", [{"until": "2026-03-13"}, {"until": "2026-06-14"}, {"since": "soon"}])
def test_days_that_are_backwards_too_many_or_no_dates_are_refused(house, days):
    assert Caller().client("501").get("/api/v1/pairs/", SPAN | days).status_code == 400


def test_the_page_gives_it_as_a_lead_and_marks_the_money_as_apportioned(sly):
    text = visit("601", PAGE).text
    assert "Faraji Said (301) and Mr Sly" in text
    assert "It is a lead, and never proof." in text
    assert "Player’s result, USD, apportioned" in text
    assert text.count("1 h 00 together") == 12
    assert "Mrs Still" not in text


def test_the_timelines_run_from_an_hour_before_to_an_hour_after(pit, sly):
    nights = Floor(DAY, DAY.replace(day=LAST), pit.now).nights(pit.person("301").pk, sly.pk)
    assert [night.day.day for night in nights] == list(range(LAST, 13, -1))
    last = nights[0]
    assert last.dealer == last.player == last.together
    assert last.together == [(33.33, pytest.approx(33.33, abs=0.02), "R3", "20:00–21:00")]
    assert last.hours == [(33.33, "20:00"), (66.67, "21:00")]


def test_the_timelines_pass_axe(pit, sly, page, site):
    sign_in_as(page, site, pit.person("501").account)
    page.goto(PAGE)
    assert page.locator(".timelines > li").count() == 12
    assert findings_in_both_themes(page) == []


def test_nobody_is_shown_a_lead_about_themselves(pit, sly):
    change_staff(pit.act("701"), staff=pit.person("301"), roles=[Role.DEALER, Role.SURVEILLANCE])
    raise_pair_alarms(DAY.replace(day=LAST), pit.now)
    assert leads(by="301") == Caller().rows("301", "alarms") == []
    assert "Mr Sly" not in visit("301", PAGE).text
    assert Caller().get("301", "known-of", player=sly.pk)["pairs"] == []
    assert len(Caller().get("501", "known-of", player=sly.pk)["pairs"]) == 1


@pytest.mark.both_databases
def test_a_pair_raises_one_alarm_whose_notice_names_nobody(pit, sly):
    for day in (30, 31):
        pit.at(day, 13)
        tasks.check_pairs()
    raise_pair_alarms(date(2026, 4, 5), pit.now.replace(month=4, day=6))
    notice = Notice.objects.get(kind="pair")
    assert [n for n in ("101", "301", "501", "601", "701") if notice in open_notices_for(pit.person(n))] == [
        "501",
        "701",
    ]
    assert not any(word in notice.text for word in ("Faraji", "301", "Sly"))
    (alarm,) = Caller().rows("701", "alarms")
    assert (alarm["dealer"], alarm["player"]) == ("301", sly.pk)
    # The thirty days to the last Sunday.
    assert alarm["text"].startswith("From 28 February 2026 to 29 March 2026")
    (link,) = (link for link in visit("701", "/cases/").links if link.startswith("/pairs/?"))
    assert "1 h 00 together" in visit("701", link).text
    assert verify().findings == []
