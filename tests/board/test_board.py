import re
from html import unescape

import pytest
from django.utils import timezone

from casino.house.queries import clock_day
from casino.house.roles import Role
from tests import worked_day
from tests.api.caller import Caller, queries_for, signed_in
from tests.board.reading import links, text_of, words
from tests.clock import set_clock


@pytest.fixture
def early(pit):
    """The worked day up to its handover: AR1 has dropped 3,500.00 and won 280.00."""
    for table, numbers in worked_day.SEALS.items():
        pit.record_seals(table, *numbers)
    pit.start_day()
    worked_day.early(pit)
    return f"/board/tables/{pit.table('AR1').pk}/"


def test_each_role_has_its_home(house):
    house.add_person("803", Role.COUNT_TEAM, Role.DEALER)
    homes = {
        "/board/": ["101", "201", "301", "351", "803"],
        "/waiting/": ["401", "501", "801"],
        "/overview/": ["601", "701"],
        "/days/": ["901"],
    }
    for home, numbers in homes.items():
        for number in numbers:
            assert signed_in(number).get("/", follow=True).redirect_chain == [(home, 302)]


@pytest.mark.both_databases
def test_the_board_shows_drop_and_result_and_never_adds_currencies(early):
    board = words("101", "/board/")
    assert "USD Drop 3,500.00 Est. result +280.00" in board
    assert "TZS Drop 2,300,000 Est. result +1,160,000" in board


def test_a_result_not_yet_known_is_pending_and_its_total_says_so(early, pit):
    pit.open("BJ1")
    pit.click("BJ1", 1850)
    board = words("101", "/board/")
    assert "Drop 1,850.00 Est. result pending" in board
    assert "USD Drop 5,350.00 Est. result, 1 pending +280.00" in board


def test_figures_show_only_to_those_who_may_see_them_whoever_looked_first(early):
    api = Caller()
    for number, drop, result in [
        ("101", "3500.00", "280.00"),
        ("201", "3500.00", None),
        ("301", None, None),
        ("401", None, None),
    ]:
        for page in (words(number, "/board/"), words(number, early)):
            assert ("3,500.00" in page, "+280.00" in page) == (bool(drop), bool(result))
        tile = api.get(number, "board")["tables"][0]
        assert (tile["table"], tile["drop"], tile["result"]) == ("AR1", drop, result)
    for path in ("/board/", early):
        assert signed_in("801").get(path).status_code == 403


def test_a_blind_count_is_neither_on_the_board_nor_on_its_tables_page(early, pit):
    pit.write("AR1", "closing_sheet", worked_day.CLOSINGS["AR1"], "102")
    for page in (words("701", "/board/"), words("701", early)):
        assert "20,599" not in page
        assert "+280.00" in page


def test_yesterdays_figures_leave_a_closed_table_and_a_rolled_one_starts_from_nothing(early, pit):
    pit.close("AR2")
    pit.at(15, 12)
    pit.shift_count("AR1", change_box=True)
    pit.hand_over()
    tiles = {tile["table"]: (tile["drop"], tile["result"]) for tile in Caller().get("101", "board")["tables"]}
    assert tiles == {"AR1": ("0.00", None), "BJ1": (None, None), "AR2": (None, None)}


def test_a_change_of_number_format_redraws_every_tile(early, house):
    assert "Drop 3,500.00" in words("101", "/board/")
    house.change(number_format="1.234,56")
    assert "Drop 3.500,00" in words("101", "/board/")


def test_a_day_that_the_clock_has_left_behind_is_flagged(pit):
    assert "Start the day" in links("101", "/board/")
    pit.start_day()
    assert "Day overdue" in words("101", "/board/")
    pit.now = timezone.now()
    pit.start_day(clock_day(pit.now))
    assert "Day overdue" not in words("101", "/board/")
    assert "Start the day" not in links("101", "/board/")


def test_one_pit_can_be_shown_alone_and_its_links_come_back_to_it(house, pit):
    house.add_table("R&B 9", pit=house.add_pit("Salle & privé"))
    address = "/board/" + links("701", "/board/")["Salle & privé"]
    page = signed_in("701").get(address)
    assert "AR1" not in text_of(page)
    assert "R&amp;B 9" in page.text
    entry = signed_in("701").get(links("701", address)["Record seals"])
    assert entry.context["back"] == "/board/?pit=Salle+%26+priv%C3%A9"
    assert signed_in("701").get("/board/?pit=Nowhere").status_code == 400
    assert signed_in("701").get(f"/board/tables/{10**30}/").status_code == 404


@pytest.mark.slow
def test_nobody_is_offered_a_link_that_their_role_cannot_open(early, pit):
    pit.fill("AR2", {1000: 20}, sign=False)
    for number in ("701", "101", "201", "301", "351", "401", "501", "901"):
        client = signed_in(number)
        for path in ("/board/", early, "/waiting/"):
            for address in links(number, path).values():
                if not address.startswith("/records/") or path != early:
                    assert client.get(address, follow=True).status_code in (200, 409), (number, address)


def test_a_struck_clicker_entry_stays_on_the_tables_page_but_leaves_its_drop(early, pit):
    pit.void(pit.click("AR1", 777))
    page = signed_in("101").get(early)
    assert re.search(r'<tr class="void">(?:(?!</tr>).)*777\.00', page.text, re.DOTALL)
    assert "Drop 3,500.00" in text_of(page)
    assert "Fill 1" not in text_of(page)


def test_a_refresh_is_empty_until_something_has_happened(pit, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda now=timezone.now(): now)  # noqa: B008
    client, htmx = signed_in("101"), {"HX-Request": "true"}
    refresh = unescape(re.search('hx-get="([^"]*)"', client.get("/board/").text)[1])
    assert client.get(refresh, headers=htmx).status_code == 204
    pit.open("AR1")
    assert "1 of 3 in play" in text_of(client.get(refresh, headers=htmx))


@pytest.fixture
def one_minute(monkeypatch):
    """The floor is read afresh in each new minute, which would change a count of queries."""
    now = timezone.now()
    set_clock(monkeypatch, lambda: now)


def test_queries_do_not_grow_with_tables_or_history(house, pit, one_minute):
    def play(open_table, closed_table):
        for table in (open_table, closed_table):
            pit.open(table)
            pit.void(pit.fill(table, {25: 20}))
        pit.close(closed_table)
        pit.fill(open_table, {25: 20}, sign=False)

    def measure():
        pages = ("/board/", f"/board/tables/{house.tables['AR1'].pk}/", "/waiting/")
        return [queries_for(signed_in(number), page) for number in ("101", "701") for page in pages]

    play("AR1", "BJ1")
    pit.click("AR1", 100)
    before = measure()
    for n in (3, 5):
        play(house.add_table(f"AR{n}").name, house.add_table(f"AR{n + 1}").name)
        pit.click("AR1", 100)
    assert measure() == before


def test_screens_share_one_reading_until_something_changes_and_each_sees_only_its_part(
    early, pit, one_minute
):
    first, second = (queries_for(signed_in(number), "/api/v1/board/") for number in ("101", "701"))
    assert second < first / 2
    assert "3,500.00" not in words("301", "/board/")
    assert "Drop 3,500.00" in words("201", "/board/")
    pit.click("AR1", 100)
    assert "Drop 3,600.00" in words("201", "/board/")
