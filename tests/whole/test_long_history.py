"""No page or list reads what lies years back. SQLite counts the steps of its queries, so nothing is timed."""

import re

import pytest
from django.db import connection

from benchmarks import addresses, routine
from benchmarks.long_past import at_the_end
from benchmarks.repeated_week import forget_all_but
from office.board.queries.tiles import whole_floor
from tables.players.models import Rating
from tests.whole.tour import routes

# A query that walks through one form a day takes about 30 steps for each.
WEEKS_KEPT, WEEKS_FORGOTTEN, STEPS_A_TICK, MOST_STEPS_A_DAY = 8, 12, 50, 20
# An export is asked for all history. The others add up players' front money, from an index.
ASKED_FOR = re.compile("export|front-money|/debt-")
# These read what is seldom added to: changes of set-up, the chip stock, disputes and the book of players.
MAY_TAKE_MORE = dict.fromkeys(["/api/v1/months/2026-11/report/", "/desk-chips/", "/disputes/"], 60)
# It reads the book of players once for each kind of form that names one.
MAY_TAKE_MORE["/search/?q=004001"] = 80


def steps_of(client, address):
    ticks = []
    whole_floor.clear()
    connection.connection.set_progress_handler(lambda: ticks.append(None), STEPS_A_TICK)
    try:
        client.get(address)
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(ticks) * STEPS_A_TICK


@pytest.mark.slow
def test_no_page_or_list_reads_more_for_a_longer_past(transactional_db, monkeypatch):
    # So that the weeks which are kept fill it, as three months of a real casino do.
    monkeypatch.setattr("office.registers.queries.WINDOW", 2_000)
    week = routine.play(weeks=WEEKS_KEPT + WEEKS_FORGOTTEN, tables=2, apart=110, archives=False)
    plain = [
        r for r in sorted(routes()) if not ("{" in r or addresses.LEFT_OUT.search(r) or ASKED_FOR.search(r))
    ]
    pages = [f"{route}?limit=5" if route.startswith("/api/") else route for route in plain]
    pages += ["/board/tables/1/", "/days/2026-11-19/", "/api/v1/days/2026-11-19/report/", "/audit/wheels/1/"]
    pages += ["/api/v1/months/2026-11/report/", "/search/?q=004001", "/registers/?day=2026-11-19&table=AR1"]
    pages += [f"/players/{Rating.objects.latest('pk').player_id}/", "/api/v1/messages/?open=true"]
    with at_the_end():
        manager = addresses.signed_in()["701"]
        assert all(manager.get(page).status_code == 200 for page in pages[len(plain) :])
        with_all = {page: steps_of(manager, page) for page in pages}
        forget_all_but(week, WEEKS_KEPT)
        a_day = {page: (with_all[page] - steps_of(manager, page)) // (7 * WEEKS_FORGOTTEN) for page in pages}
    assert {
        page: steps for page, steps in a_day.items() if steps > MAY_TAKE_MORE.get(page, MOST_STEPS_A_DAY)
    } == {}
