import os
import re

import pytest
from django.db import connection
from django.test import Client

from casino.house.models import ApiToken
from casino.records import inbox, journal
from casino.web import pdf
from office.board.queries.tiles import whole_floor
from tests.api.caller import Caller, signed_in
from tests.browsing import findings_in_both_themes, sign_in_as
from tests.pages.posting import OWN_PIN
from tests.whole.roles import PUBLIC
from tests.whole.tour import PEOPLE, routes, tour_of
from tests.whole.who_may import WHO_MAY

# The pages are looked at in this many tests, so that several processes can share them.
SHARES = 3
# Of a page, before it is compressed.
MOST_BYTES = 100_000
# Pages that have nothing to show in the tour, or that only take a POST.
REFUSED_IN_THE_TOUR = {"/do/sign-off/", "/do/withdraw-day/", "/do/month-close/"}
NOT_PAGES = ("/api/", "/sign-", "/join/", "/first-start/", "/trust/", "/account/tokens/", "/waiting/notices/")
# Parts of a page, which are looked at where they are shown.
FRAGMENTS = ("/players/find/",)


@pytest.fixture
def tour(pit):
    return tour_of(pit)


@pytest.fixture
def _no_pdfs(tour, monkeypatch):
    """As on a machine without Pango. Drawing each PDF for each role would take minutes."""
    monkeypatch.setattr(pdf, "_has_pango", [False])


def outcome(client, address):
    """Let in means past the sign-in and the role, to be answered or refused on its merits."""
    response = client.get(address)
    if response.status_code == 405:
        response = client.post(address, {}, "application/json", headers={"Idempotency-Key": "k"})
    assert response.status_code != 500, address
    if response.status_code == 404:
        return "not found"
    if response.status_code == 403 and f'name="{OWN_PIN}"' in response.text:
        return "let in"
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in/")
    return "kept out" if response.status_code in (401, 403) or sent_to_sign_in else "let in"


def chosen(routes):
    """While working on a few pages, ROUTES=pattern tries only those."""
    pattern = os.environ.get("ROUTES", "")
    assert not (pattern and os.environ.get("CI")), "CI tries every route. Unset ROUTES."
    return {route: value for route, value in routes.items() if re.search(pattern, route)}


def spare_token(number):
    """Only its owner can find a token."""
    Caller().client(number)
    return ApiToken.objects.latest("pk")


def someone_who_may(route):
    return next(number for role, number in PEOPLE.items() if role in WHO_MAY[route])


def count_queries(client, address):
    """Django's own log of queries would also write each one out, with its values."""
    statements = []

    def note(execute, sql, *more):
        statements.append(sql)
        return execute(sql, *more)

    with connection.execute_wrapper(note):
        client.get(address)
    return len(statements)


def test_the_table_of_roles_names_every_route():
    assert set(WHO_MAY) == routes()


@pytest.mark.usefixtures("_no_pdfs")
@pytest.mark.slow
def test_an_id_too_large_for_any_column_is_not_found(house):
    manager = signed_in("701")
    with_ids = [route for route in routes() if re.fullmatch("[^{]*{(id|pk)}[^{]*", route)]
    answers = {route: manager.get(route.format(id=2**63, pk=2**63)).status_code for route in with_ids}
    assert "/api/v1/tip-share-outs/{id}/payroll.csv" in answers
    assert answers == dict.fromkeys(with_ids, 404)


def test_every_route_against_every_role(tour):
    addresses, caller = tour.addresses(), Caller()
    closed = {route: roles for route, roles in chosen(WHO_MAY).items() if roles is not PUBLIC}
    stranger = Client()
    wrong = [(route, "nobody") for route in closed if outcome(stranger, addresses[route]) != "kept out"]
    for role, number in PEOPLE.items():
        browser, program = signed_in(number), caller.client(number)
        addresses["/account/tokens/{pk}/revoke/"] = f"/account/tokens/{spare_token(number).pk}/revoke/"
        for route, roles in closed.items():
            client = program if route.startswith("/api/") else browser
            if route == "/waiting/notices/{pk}/" and role in roles:
                continue  # Open to every worker, and then only its addressee may end a notice.
            if (found := outcome(client, addresses[route])) != ("let in" if role in roles else "kept out"):
                wrong.append((route, role.value, found))
    assert wrong == [], "\n".join(map(str, wrong))


@pytest.mark.usefixtures("_no_pdfs")
@pytest.mark.slow
def test_no_page_or_read_makes_more_queries_as_tables_and_history_grow(tour):
    def measure():
        counts = {}
        for route, address in chosen(addresses).items():
            if WHO_MAY[route] is not PUBLIC and route != "/api/v1/schema/":
                client = clients[someone_who_may(route)]
                whole_floor.clear()
                inbox.as_of.cache_clear()
                counts[route] = count_queries(client, address.replace("2026-03-14", "2026-03-15"))
        return counts

    clients = {number: signed_in(number) for number in PEOPLE.values()}
    addresses = tour.addresses()
    tour.grow("10")
    measure()
    before = measure()
    for name in ("11", "12", "13"):
        tour.grow(name)
    assert {route: (before[route], now) for route, now in measure().items() if now > before[route]} == {}


@pytest.mark.parametrize("share", range(SHARES))
def test_every_page_opens_changes_nothing_and_passes_axe(tour, page, site, share):
    found, number = [], None
    addresses, anchor = tour.addresses(), journal.anchor()
    page.goto("/sign-in/")
    found += findings_in_both_themes(page)
    for route, address in sorted(chosen(addresses).items())[share::SHARES]:
        if route.startswith(NOT_PAGES + FRAGMENTS) or route.endswith(
            ("{kind}", ".csv", ".pdf", ".xlsx", "/file/", "/pdf/", "{code}/", "/link/")
        ):
            continue
        if someone_who_may(route) != number:
            number = someone_who_may(route)
            sign_in_as(page, site, tour.pit.person(number).account)
        answer = page.goto(address)
        if (size := len(answer.body())) > MOST_BYTES:
            found.append(f"{address}: {size} bytes")
        status = answer.status
        if (status == 200) == (route in REFUSED_IN_THE_TOUR):
            found.append(f"{address}: {status}")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{address}: wider than the screen")
        found += [f"{address}: {finding}" for finding in findings_in_both_themes(page)]
    assert found == []
    assert journal.anchor() == anchor
